//! Which situational sections share a document, and by which method they leave.

use super::rulings::{DOCUMENT_TOKENS, Depth, Outcome, Ruled, Ruling, STANDALONE_TOKENS};
use super::{Lines, Method, Step, Verdict, choice};
use crate::moves::destination::Names;
use crate::moves::label::{self, Label};
use crate::moves::{Cut, Source, examples, residue, restated, scoped_rule, standing};
use crate::wording::name;
use crate::wording::occasions::{HISTORY, Occasions};
use edit::Refusal;
use std::ops::Range;

/// A shorter tree of folders helps every session find its way.
const TREE_TOKENS: usize = 400;
/// A shorter example costs little more than the line that would point to it.
const EXAMPLE_TOKENS: usize = 200;
/// Less is a note and no document, however many tokens its script takes.
const DOCUMENT_BYTES: usize = 650;
/// A pointer can name no more sections than this.
const SHARED: usize = 10;

/// Neighbouring cuts that share a destination, each with the ruling behind it.
pub struct Group<'a>(pub Vec<(Cut<'a>, &'a Ruling)>);

/// What the sections of one document have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bond {
    Stock(&'static str),
    /// Recipes that follow each other.
    Tasks,
    Examples,
    /// By its first byte.
    Alone(usize),
}

impl Group<'_> {
    /// An estimate, from the share of the bytes.
    pub fn leaving_tokens(&self) -> usize {
        let leaving = |(cut, ruling): &(Cut, &Ruling)| {
            if cut.method == Method::Examples {
                return example_tokens(cut.source, &cut.lines);
            }
            let staying: usize = residue::staying_lines(cut.source, &cut.lines, &cut.lift).iter().map(Range::len).sum();
            (ruling.tokens as u64 * cut.lines.len().saturating_sub(staying) as u64 / ruling.lines.len() as u64) as usize
        };
        self.0.iter().map(leaving).sum()
    }

    pub fn real(&self) -> &str {
        &self.0[0].0.source.real
    }

    /// Whether the rest of its file has a pointer with this stock phrase.
    pub fn is_pointed_to_already(&self, stock: &str) -> bool {
        let (Cut { source, lines, .. }, end) = (&self.0[0].0, self.0[self.0.len() - 1].0.lines.end);
        let (text, phrase) = (source.document.text(), source.phrases_at(lines.clone()).stock(stock));
        text[..lines.start].contains(phrase) || text[end..].contains(phrase)
    }

    /// That of its weakest part. A tree that leaves a section is a sure move.
    pub fn merit(&self) -> f32 {
        let merit = |(_, ruling): &(Cut, &Ruling)| {
            if let Outcome::Moves { merit, .. } = ruling.outcome { merit } else { choice::SURE }
        };
        self.0.iter().map(merit).fold(1.0, f32::min)
    }

    /// Whether a `ruling` whose cut has the bond `other` can join it.
    fn takes(&self, other: Bond, ruling: &Ruling) -> bool {
        let ((first, first_ruling), last) = (&self.0[0], self.0[self.0.len() - 1].1);
        let has_room = || {
            let sections: Vec<usize> =
                self.0.iter().map(|(_, it)| *it).chain([ruling]).map(|it| it.sections.start).collect();
            self.0.iter().map(|(_, it)| it.tokens).sum::<usize>() < DOCUMENT_TOKENS
                && self.0.len() < SHARED
                && !Occasions::of(&first.source.document, &sections).is_empty()
        };
        // A section that left from afar would vanish without a trace.
        let is_near = other == Bond::Examples || last.sections.end == ruling.sections.start;
        is_near
            && other == bond(first, first_ruling)
            && (matches!(other, Bond::Examples | Bond::Stock(HISTORY)) || has_room())
    }

    /// A log or a numbered procedure goes whole or not at all.
    fn is_patchy(&self) -> bool {
        let (Cut { source, .. }, Ruling { sections, .. }) = &self.0[0];
        let (document, end) = (&source.document, self.0[self.0.len() - 1].1.sections.end);
        let chapter = document.chapter(sections.start).map(|it| Occasions::in_place(document, it));
        // Entries that have no chapter over them open alike: "Session 7", "Fixed: …".
        let opening = |section: usize| source.heading_text(section).split([' ', ':', '：']).next();
        let beside =
            sections.start.checked_sub(1).into_iter().chain([end]).filter(|it| *it < document.sections().len());
        let mut beside =
            beside.map(|it| std::iter::successors(Some(it), |it| document.chapter(*it)).last().unwrap_or(it));
        self.only_stock() == Some(HISTORY) && beside.any(|it| opening(it) == opening(sections.start))
            || chapter.is_some_and(|chapter| chapter.is_log() || chapter.is_job() && source.is_numbered(sections.start))
    }

    /// A pointer that could only repeat its heading would never be followed.
    fn has_occasion(&self) -> bool {
        let (first, ruling) = &self.0[0];
        ruling.is_cold
            || matches!(first.method, Method::Rule | Method::Examples)
            || Label::of(first.source, &self.parts()).subject().occasion().is_some()
    }

    /// The stock phrase that is all of its pointer's condition.
    pub fn only_stock(&self) -> Option<&'static str> {
        let first = Some(&self.0[0].0).filter(|first| first.method == Method::Document)?;
        Label::of(first.source, &self.parts()).subject().occasions().only_stock()
    }

    fn parts(&self) -> Vec<Range<usize>> {
        self.0.iter().map(|(cut, _)| cut.lines.clone()).collect()
    }

    pub fn steps(&self, names: &mut Names) -> Result<Vec<Step>, Refusal> {
        let mut first = self.0[0].0.clone();
        first.complete_for(&self.parts(), names)?;
        first.title = label::common_name(first.source, &self.parts()).filter(|_| first.method == Method::Document);
        let each = |(cut, ruling): &(Cut, &Ruling)| {
            step(&Cut { lines: cut.lines.clone(), lift: cut.lift.clone(), ..first.clone() }, ruling)
        };
        Ok(self.0.iter().map(each).collect())
    }
}

/// Those that are worth a document. Where a budget presses, half the usual size will do.
pub fn groups<'a>(file: &'a Ruled<'a>) -> Vec<Group<'a>> {
    let (source, is_pressed) = (file.source, file.depth == Depth::Pressed);
    let mut groups = Vec::<Group>::new();
    for ruling in file.rulings.iter().filter(|_| file.is_editable) {
        let cut = match ruling.outcome.bar() {
            Some(_) => {
                let lift = standing::lines(source, &ruling.lines, ruling.is_job);
                Some(Cut { lift, ..Cut::new(source, ruling.lines.clone(), method(source, ruling)) })
            }
            None if is_pressed => long_tree(source, &ruling.lines).or_else(|| long_examples(source, &ruling.lines)),
            None if file.depth == Depth::Usual => long_tree(source, &ruling.lines),
            None => None,
        };
        let Some(cut) = cut else { continue };
        let own = bond(&cut, ruling);
        match groups.iter_mut().rev().take(SHARED).find(|group| group.takes(own, ruling)) {
            Some(group) => group.0.push((cut, ruling)),
            None => groups.push(Group(vec![(cut, ruling)])),
        }
    }
    // A pointer to several sections says what is in them, so none needs its opening paragraph left behind.
    for group in groups.iter_mut().filter(|group| group.0.len() > 1) {
        group.0.iter_mut().filter(|(_, ruling)| !ruling.is_job).for_each(|(cut, _)| cut.lift.clear());
    }
    let bar = |group: &Group| group.0.iter().filter_map(|(_, ruling)| ruling.outcome.bar()).min().unwrap_or_default();
    groups.retain(|group| group.leaving_tokens() >= bar(group) / (1 + usize::from(is_pressed)) && !group.is_patchy());
    groups.retain(|group| group.0.iter().map(|(cut, _)| cut.lines.len()).sum::<usize>() >= DOCUMENT_BYTES);
    groups.retain(Group::has_occasion);
    groups
}

fn bond(cut: &Cut, ruling: &Ruling) -> Bond {
    if cut.method == Method::Examples {
        return Bond::Examples;
    }
    let (source, document, section) = (cut.source, &cut.source.document, ruling.sections.start);
    // Numbered sections keep their headings, and each heading needs a pointer of its own.
    let is_whole = ruling.outcome.bar().is_some() && ruling.label.is_none();
    let can_share = cut.method == Method::Document && is_whole && !source.is_numbered(section) && !ruling.is_named;
    // A gathered section loses its heading, so the pointer must be able to name it, and it can keep no rules.
    let can_share = can_share
        && name::listable(&name::of(source.heading_text(section))).is_some()
        && source.held().within(cut.lines.clone()).next().is_none();
    // Some parts of a chapter would leave a hole in it, so each of those keeps its heading.
    if !can_share || document.chapter(section).is_some() {
        return Bond::Alone(cut.lines.start);
    }
    let own = Occasions::of(document, &[section]);
    match own.only_stock() {
        Some(stock) => Bond::Stock(stock),
        None if own.is_job() && own.stocks.is_empty() && ruling.tokens < STANDALONE_TOKENS => Bond::Tasks,
        None => Bond::Alone(cut.lines.start),
    }
}

/// A drawing of the project's folders, with its lead-in, in a section that stays.
fn long_tree<'a>(source: &'a Source<'a>, lines: &Range<usize>) -> Option<Cut<'a>> {
    let (document, statements) = (&source.document, source.document.statements());
    let is_long_tree = |at: &usize| {
        source.is_tree(*at)
            && !standing::is_stressed_rule(document, *at)
            && source.tokens(&statements[*at].range) >= TREE_TOKENS
    };
    let tree = source.statements(lines).find(is_long_tree)?;
    let lead_in = statements[tree].lead_in.filter(|lead_in| document.introduces(*lead_in));
    let is_label = lead_in.is_none_or(|lead_in| language::sentences(document.text_of(lead_in)).count() == 1);
    let own = source.block(lead_in.unwrap_or(tree)).start..source.block(tree).end;
    let is_free = source.held().within(own.clone()).next().is_none() && source.can_edit(&own);
    (is_label && is_free).then(|| Cut::new(source, own, Method::Document))
}

/// The code that ends a section whose sentences stay. Text after an example may lean on it.
fn long_examples<'a>(source: &'a Source<'a>, lines: &Range<usize>) -> Option<Cut<'a>> {
    let [example] = &examples::find(source, lines)[..] else { return None };
    let is_last = source.statements(&example.lines).end == source.statements(lines).end;
    let is_long = source.tokens(&example.lines) >= EXAMPLE_TOKENS;
    (is_last && is_long && source.can_edit(lines)).then(|| Cut::new(source, lines.clone(), Method::Examples))
}

fn example_tokens(source: &Source, lines: &Range<usize>) -> usize {
    examples::find(source, lines).iter().map(|example| source.tokens(&example.lines)).sum()
}

fn method(source: &Source, ruling: &Ruling) -> Method {
    let cut = Cut::new(source, ruling.lines.clone(), Method::Document);
    let names_files = || !scoped_rule::patterns_in_heading(source, ruling.sections.start).is_empty();
    if ruling.label.is_some() {
        Method::Document
    } else if restated::find(source, &ruling.lines).is_some() {
        Method::Restated
    } else if !ruling.is_job && names_files() && scoped_rule::folder(&cut).is_ok() {
        Method::Rule
    } else {
        Method::Document
    }
}

fn step(cut: &Cut, ruling: &Ruling) -> Step {
    let (source, project) = (cut.source, cut.source.project);
    let original = (cut.method == Method::Restated).then(|| restated::find(source, &cut.lines)).flatten();
    let (reason, tokens) = match (&original, ruling.outcome.bar()) {
        (Some((original, _)), _) => (format!("{} says it already.", project.display(original)), ruling.tokens),
        (None, None) if cut.method == Method::Examples => {
            ("Its sentences stay; its long examples are seldom needed.".to_owned(), example_tokens(source, &cut.lines))
        }
        (None, None) => {
            ("Its text stays; its long tree of folders is seldom needed.".to_owned(), source.tokens(&cut.lines))
        }
        (None, Some(_)) => (ruling.reason.clone(), ruling.tokens),
    };
    let document = &source.document;
    let lines = |lines: &Range<usize>| Lines { line: document.line(lines.start), end_line: document.last_line(lines) };
    let step = Step {
        verdict: if original.is_some() { Verdict::Delete } else { Verdict::Demote },
        method: Some(cut.method),
        tokens,
        reason,
        destination: cut.destination.as_deref().map(|destination| project.display(destination)),
        condition: cut.condition.clone(),
        title: cut.title.clone(),
        patterns: cut.patterns.clone(),
        lift: cut.lift.iter().map(lines).collect(),
        ..Step::keeping(source, &cut.lines)
    };
    let label = ruling.label.map(|label| source.document.text_of(label));
    Step { heading: label.map_or(step.heading, str::to_owned), ..step }.with_rules_of(source, &cut.lines)
}
