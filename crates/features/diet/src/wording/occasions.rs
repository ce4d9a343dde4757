//! When sections are needed, from the model's triggers: stock phrases, and headings that name a thing or a task.

use super::heading::{Heading, Headings, Need, Topic};
use super::{cues, name};
use crate::model::{Reading, Readings, Trigger};
use markdown::Document;
use std::ops::Range;

/// The chance from which a trigger speaks for a section alone, and from which it does if the word lists agree.
pub const SURE: f32 = 0.7;
const POSSIBLE: f32 = 0.4;
/// From this chance on a heading names a thing, if its text takes that up, and from the next whatever the text says.
const THING: f32 = 0.6;
const PLAIN_THING: f32 = 0.85;
/// The model has learnt triggers only from text that can move.
const KNOWN: f32 = 0.45;
/// More than this is a list, and no sentence.
const CLAUSES: usize = 2;
const NAMES: usize = 6;
/// A shorter sub-section is an aside, which the pointer's list of contents covers.
const ASIDE_BYTES: usize = 250;
/// It has no stock phrase: the pointer names the commands.
pub const TOOLING: &str = "tooling";
pub const HISTORY: &str = "history";
/// The words of these occur in text on many other things.
const LOOSE: [&str; 5] = ["performance", "documentation", "examples", "references", "configuration"];
/// These say too little of what their sub-sections are about.
const SURVEYS: [&str; 5] = ["architecture", "layout", TOOLING, "depending", "references"];
/// A sub-section on one of these is needed apart from its chapter, however short it is.
pub const OPERATIONS: [&str; 3] = ["release", "deployment", "migrations"];
/// These are parts of whatever stands around them.
const ASPECTS: [&str; 4] = ["architecture", "layout", "examples", "references"];

#[derive(Clone, Debug, Default)]
pub struct Occasions {
    /// The names of stock phrases.
    pub stocks: Vec<&'static str>,
    pub subjects: Vec<String>,
    pub tasks: Vec<String>,
    /// Where there is none of those: a heading that can at least be looked up.
    pub entry: Option<String>,
    /// That the first of them is the right one.
    pub chance: f32,
}

impl Occasions {
    pub fn stock(name: &'static str) -> Self {
        Self { stocks: vec![name], chance: 1.0, ..Self::default() }
    }

    /// Of sections with all below them. Empty if one sentence can't speak for nearly all of their text.
    pub fn of(document: &Document, sections: &[usize]) -> Self {
        let (mut all, mut bytes, mut unspoken) = (Self::default(), 0, 0);
        for section in sections {
            let whole = &document.sections()[*section];
            bytes += whole.end.max(whole.range.end) - whole.range.start;
            unspoken += all.gather(document, *section, Self::in_place(document, *section), false);
        }
        let clauses = all.stocks.len() + usize::from(!all.subjects.is_empty()) + usize::from(!all.tasks.is_empty());
        match sections {
            _ if clauses <= CLAUSES && all.subjects.len() + all.tasks.len() <= NAMES && unspoken * 8 <= bytes => all,
            [section] => Self::entry(document, *section),
            _ => Self::default(),
        }
    }

    /// Of the sections in `parts`, or else of the one that they are a part of.
    pub fn of_parts(document: &Document, parts: &[Range<usize>]) -> Self {
        match &document.top_sections(parts)[..] {
            [] => Self::in_place(document, document.section_at(parts[0].start)),
            sections => Self::of(document, sections),
        }
    }

    /// The entries of a log are history, whatever they are about. "Configuration" under "Billing" is billing's, so
    /// that no stock phrase fits it.
    pub fn in_place(document: &Document, section: usize) -> Self {
        let own = Self::own(document, section);
        let is_known = |chapter: &usize| Readings::of(document).sections[*chapter].spare >= KNOWN;
        match document.chapter(section).filter(is_known).map(|chapter| Self::in_place(document, chapter)) {
            Some(chapter) if chapter.is_log() => chapter,
            Some(chapter) if chapter.names_its_own() && !own.names_its_own() && !own.is_job() => Self::default(),
            _ => own,
        }
    }

    fn own(document: &Document, section: usize) -> Self {
        let (name, heading) = (name_of(document, section), Headings::of(document).0[section]);
        let reading = &Readings::of(document).sections[section];
        let is_task = name::is_task(&name) && (reading.trigger().0 == Trigger::Task || cues::opens_with_task(&name));
        if name.is_empty() {
            Self::default()
        } else if is_task || name::is_condition(&name) {
            Self { tasks: vec![name], chance: reading.chance_of(Trigger::Task).max(SURE), ..Self::default() }
        } else if let Some((stock, chance)) = stock_of(&heading, reading) {
            Self { chance, ..Self::stock(stock) }
        } else {
            let chance = reading.chance_of(Trigger::Subject);
            Self {
                subjects: subject_of(document, section, &name, chance).into_iter().collect(),
                chance,
                ..Self::default()
            }
        }
    }

    fn entry(document: &Document, section: usize) -> Self {
        let name = name_of(document, section);
        let entry = name::listable(name::without_genre(&name)).filter(|entry| !name::is_counted(entry));
        let chance = Readings::of(document).sections[section].chance_of(Trigger::Subject);
        Self { entry: entry.map(str::to_owned), chance, ..Self::default() }
    }

    /// Adds a section's `own` and those of its parts. Returns the bytes that none of them speaks for.
    fn gather(&mut self, document: &Document, section: usize, own: Self, is_spoken_for: bool) -> usize {
        let is_spoken_for = is_spoken_for
            || !own.is_empty() && (own.stocks != [TOOLING] || document.children(section).next().is_none());
        let is_survey = own.stocks.iter().all(|stock| SURVEYS.contains(stock));
        let is_closed = own.names_its_own() || own.is_log();
        let mut unspoken = if is_spoken_for { 0 } else { document.sections()[section].range.len() };
        self.add(own);
        for child in document.children(section).filter(|_| !is_closed) {
            let (mut own, whole) = (Self::own(document, child), &document.sections()[child]);
            if !is_survey || is_spoken_for && whole.end - whole.range.start < ASIDE_BYTES {
                own.stocks.retain(|stock| OPERATIONS.contains(stock) && own.chance >= SURE);
                (own.subjects, own.tasks) = Default::default();
            }
            own.stocks.retain(|stock| !is_spoken_for || !ASPECTS.contains(stock));
            if is_survey {
                unspoken += self.gather(document, child, own, is_spoken_for);
            } else {
                self.add(own);
            }
        }
        unspoken
    }

    fn add(&mut self, other: Self) {
        fn unite<T: PartialEq>(all: &mut Vec<T>, more: Vec<T>) {
            for item in more {
                if all.len() <= NAMES && !all.contains(&item) {
                    all.push(item);
                }
            }
        }
        if self.is_empty() {
            self.chance = other.chance;
        }
        unite(&mut self.stocks, other.stocks);
        unite(&mut self.subjects, other.subjects);
        unite(&mut self.tasks, other.tasks);
    }

    pub fn is_empty(&self) -> bool {
        self.stocks.is_empty() && !self.names_its_own() && self.entry.is_none()
    }

    fn names_its_own(&self) -> bool {
        !self.subjects.is_empty() || !self.tasks.is_empty()
    }

    pub fn only_stock(&self) -> Option<&'static str> {
        self.stocks.first().copied().filter(|_| self.stocks.len() == 1 && !self.names_its_own())
    }

    pub fn is_log(&self) -> bool {
        self.only_stock() == Some(HISTORY)
    }

    pub fn topic(&self) -> Option<&'static Topic> {
        Topic::named(self.stocks.first()?)
    }

    pub fn is_job(&self) -> bool {
        self.topic().map_or(!self.tasks.is_empty(), Topic::is_job)
    }
}

/// "Step 2: Build" is nothing without the other steps.
fn name_of(document: &Document, section: usize) -> String {
    let written = &document[document.sections()[section].heading.clone()];
    if name::is_step(written) { String::new() } else { name::of(written) }
}

/// The stock phrase that the model, the word lists or both are sure enough of, with its chance.
fn stock_of(heading: &Heading, reading: &Reading) -> Option<(&'static str, f32)> {
    let (listed, plain) = (heading.topic.map(|topic| topic.name), heading.plain_topic());
    // One is wrong for "Pricing settings" more often than for "Settings".
    let least = |stock| match (listed == Some(stock) || stock == "testing" && heading.is_testing, heading.own_words) {
        (true, 0) => POSSIBLE,
        _ if LOOSE.contains(&stock) => 1.0,
        (true, _) | (_, 0) => POSSIBLE,
        _ => SURE,
    };
    // A changelog is either the log itself, or how to write it.
    let is_log = listed == Some("changelog") && reading.chance_of(Trigger::Stock(HISTORY)) * 2.0 >= POSSIBLE;
    let is_of_tests = heading.is_testing && heading.own_words == 0;
    match reading.trigger() {
        _ if is_log && plain.is_some() => Some((HISTORY, 1.0)),
        _ if is_of_tests && heading.topic.is_none_or(|it| it.need == Need::Orientation) => Some(("testing", SURE)),
        (Trigger::Stock(stock), chance) if chance >= least(stock) => Some((stock, chance)),
        _ => plain
            .filter(|it| it.is_job() && !["how-to", "performance"].contains(&it.name))
            .map(|it| (it.name, POSSIBLE)),
    }
}

/// One works on "Billing", and neither on "Billing checklist", nor on what was done on some day, nor on "Other useful
/// things", of which no text speaks.
fn subject_of(document: &Document, section: usize, name: &str, chance: f32) -> Option<String> {
    let (own, subject) = (&document.sections()[section], name::listable(name::without_genre(name))?);
    let (heading, text) = (Heading::read(subject), &document[own.body_start..own.end.max(own.body_start)]);
    let is_meant = chance >= PLAIN_THING || chance >= THING && heading.own_words > 0 && name::is_taken_up(name, text);
    let is_conduct = heading.names_rules || heading.is_manner || heading.is_essential || heading.is_order;
    let mut numbers = document[own.heading.clone()].split(|c: char| !c.is_ascii_digit());
    let is_dated = numbers.any(|number| number.len() == 4 && number.starts_with("202"));
    (is_meant && heading.plain_topic().is_none() && !is_conduct && !is_dated).then(|| subject.to_owned())
}
