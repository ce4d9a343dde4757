//! What stands above a statement: its headings, its lead-in and the items it is nested in. The same
//! words can be an order under one heading and a ban under another, or be about another subject.

use super::judge::{self, Class, Lexicon, Reading, Rivalry};
use super::passage::Spot;
use super::sketch::UnitKind;
use crate::document::{Document, StatementKind};
use std::rc::Rc;

/// Nesting deeper than this says nothing more about the subject.
const DEPTH: usize = 4;

/// A word that names a subject, by its meaning.
type Subject = (u32, Class);

pub struct Setting {
    /// The lead-in and the enclosing items, nearest first.
    leads: Vec<Rc<Reading>>,
    /// Nearest first, without the document's title.
    headings: Vec<Rc<Reading>>,
    own: Rc<Reading>,
}

/// The paragraph or item that a statement continues.
pub fn lead(document: &Document, statement: usize) -> Option<usize> {
    let own = &document.statements()[statement];
    let introduces = |lead_in: &usize| {
        let text = &document[document.statements()[*lead_in].range.clone()];
        own.kind == StatementKind::Code
            || text.trim_end_matches(['*', '_']).ends_with([':', '：'])
            || text.ends_with("**")
    };
    own.lead_in.filter(introduces).or(own.parent.filter(|_| own.kind != StatementKind::TableRow))
}

impl Setting {
    pub fn of(spot: &Spot) -> Setting {
        let document = &*spot.document;
        let own = judge::reading(spot.text());
        let Some(statement) = spot.statement else { return Setting { leads: Vec::new(), headings: Vec::new(), own } };
        let statements = document.statements();
        let leads = std::iter::successors(lead(document, statement), |above| lead(document, *above));
        let sections =
            std::iter::successors(Some(statements[statement].section), |section| document.sections()[*section].parent);
        let is_title = |section: usize| {
            section == 1 && document.sections()[1].end == document.text().len() && document.sections()[1].level == 1
        };
        let headings = sections.filter(|section| *section > 0 && !is_title(*section));
        Setting {
            leads: leads.take(DEPTH).map(|above| judge::reading(&document[statements[above].range.clone()])).collect(),
            headings: headings
                .take(DEPTH)
                .map(|section| judge::reading(&document[document.sections()[section].heading.clone()]))
                .collect(),
            own,
        }
    }

    fn all(&self) -> impl Iterator<Item = &Rc<Reading>> {
        self.leads.iter().chain(&self.headings)
    }

    fn names(&self, meaning: u32) -> bool {
        self.all().chain([&self.own]).any(|reading| reading.mention(meaning).is_some())
    }

    /// The words of `readings` that name a subject which `other` doesn't.
    fn subjects<'a>(readings: &'a [Rc<Reading>], other: &'a Setting) -> impl Iterator<Item = Subject> {
        let mentions = readings.iter().flat_map(|reading| &reading.mentions);
        let is_subject =
            |meaning, class: Class| class.is_key() && class != Class::Number && !Lexicon::get().is_general(meaning);
        mentions
            .map(|mention| (mention.meaning, mention.class))
            .filter(move |(meaning, class)| is_subject(*meaning, *class) && !other.names(*meaning))
    }

    fn own_subjects(&self, other: &Setting) -> Vec<Subject> {
        Self::subjects(&self.leads, other).chain(Self::subjects(&self.headings, other)).take(32).collect()
    }

    /// Whether it turns a plain statement into a ban: "Never:", "## Anti-patterns".
    fn forbids(&self) -> bool {
        let is_negative = |reading: &Reading| reading.has(Class::Not) || reading.has(Class::Instead);
        let bans = |reading: &Rc<Reading>| {
            let last = reading.clauses.iter().rev().find(|clause| !clause.is_aside());
            last.is_some_and(|clause| clause.negated)
                || reading.mentions.iter().any(|mention| Lexicon::get().is_warning(mention.meaning))
        };
        !is_negative(&self.own) && self.leads.iter().chain(self.headings.first()).any(bans)
    }

    /// Whether the statement holds only in some case that `other` doesn't name: "If CI fails:".
    fn has_own_case(&self, other: &Setting) -> bool {
        let is_case = |reading: &Reading| {
            [Class::If, Class::Unless, Class::Before, Class::After].iter().any(|class| reading.has(*class))
        };
        self.all()
            .any(|reading| is_case(reading) && Self::subjects(std::slice::from_ref(reading), other).next().is_some())
    }

    /// Whether a reader of this statement learns all that a reader of the one in `other` does, given
    /// that the statements themselves say the same.
    pub fn serves_for(&self, other: &Setting) -> bool {
        let cues = |setting: &Setting| {
            let classes = [
                Class::Not,
                Class::May,
                Class::Should,
                Class::Only,
                Class::If,
                Class::Unless,
                Class::Before,
                Class::After,
            ];
            classes.map(|class| setting.all().any(|reading| reading.has(class) && !setting.own.has(class)))
        };
        self.forbids() == other.forbids()
            && cues(self) == cues(other)
            && self.own_subjects(other).is_empty()
            && Self::subjects(&other.leads, self).next().is_none()
    }
}

/// How far two statements can be taken for one, where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footing {
    /// Nothing above them gives either a subject of its own.
    Common,
    /// They stand under other subjects, but mean the same anywhere.
    Independent,
    /// What stands above them makes them two statements.
    Apart,
}

pub fn footing(a: &Spot, b: &Spot) -> Footing {
    let (ours, theirs) = (Setting::of(a), Setting::of(b));
    if ours.forbids() != theirs.forbids() {
        return Footing::Apart;
    }
    let (only_ours, only_theirs) = (ours.own_subjects(&theirs), theirs.own_subjects(&ours));
    let stand_alone = stands_alone(a, &ours) && stands_alone(b, &theirs);
    let opens_with_itself =
        |setting: &Setting| setting.own.terms.first().is_some_and(|term| term.class == Class::Itself);
    let describes_its_place =
        opens_with_itself(&ours) && opens_with_itself(&theirs) && a.section() > Some(0) && !ours.own.is_directive();
    if describes_its_place || (a.path == b.path && are_parallel(a, b, &only_ours, &only_theirs)) {
        return Footing::Apart;
    }
    if only_ours.is_empty() && only_theirs.is_empty() {
        return Footing::Common;
    }
    let is_specific =
        |subjects: &[Subject]| subjects.iter().any(|(_, class)| matches!(class, Class::Literal | Class::Qualifier));
    let is_rival = |(ours, _): &Subject| {
        only_theirs.iter().any(|(theirs, _)| Lexicon::get().rivalry(*ours, *theirs) != Rivalry::None)
    };
    let other_subjects = only_ours.iter().any(is_rival)
        || (is_specific(&only_ours) && is_specific(&only_theirs))
        || (ours.has_own_case(&theirs) && theirs.has_own_case(&ours));
    let is_restated =
        a.path != b.path && (only_ours.is_empty() || only_theirs.is_empty()) && a.is_step() == b.is_step();
    if !other_subjects && (stand_alone || is_restated) { Footing::Independent } else { Footing::Apart }
}

/// Whether a statement means something by itself, unlike a label, a step or a cell.
fn stands_alone(spot: &Spot, setting: &Setting) -> bool {
    let weight = setting.own.weight();
    let is_enough = weight >= 32 || (weight >= 16 && (setting.own.is_directive() || setting.own.has(Class::Literal)));
    spot.kind != UnitKind::Code && !spot.is_step() && !spot.is_lead_in() && is_enough
}

/// Whether two statements of one document fill the same place in a repeated template.
fn are_parallel(a: &Spot, b: &Spot, only_ours: &[Subject], only_theirs: &[Subject]) -> bool {
    let (Some(ours), Some(theirs)) = (a.statement, b.statement) else { return false };
    let (document, statements) = (&a.document, a.document.statements());
    let [our_section, their_section] = [ours, theirs].map(|each| &document.sections()[statements[each].section]);
    let text = |statement: Option<usize>| statement.map(|statement| &document[statements[statement].range.clone()]);
    let (our_lead, their_lead) = (lead(document, ours), lead(document, theirs));
    if statements[ours].section == statements[theirs].section {
        let table = |each: usize| statements[each].parent.filter(|_| statements[each].kind == StatementKind::TableRow);
        return our_lead != their_lead
            || table(ours) != table(theirs)
            || (a.is_step() && statements[ours].kind != StatementKind::TableRow)
            || a.kind == UnitKind::Code;
    }
    let same_heading = document[our_section.heading.clone()] == document[their_section.heading.clone()];
    let deep_siblings = our_section.parent == their_section.parent && our_section.level > 2;
    let both_have_subjects = !only_ours.is_empty() && !only_theirs.is_empty();
    (both_have_subjects
        && (same_heading || deep_siblings || (our_lead.is_some() && text(our_lead) == text(their_lead))))
        || (!same_heading && (a.is_step() || b.is_step()))
}

pub fn have_same_heading(a: &Spot, b: &Spot) -> bool {
    let [ours, theirs] = [a, b]
        .map(|spot| spot.section().map(|section| &spot.document[spot.document.sections()[section].heading.clone()]));
    ours.zip(theirs).is_some_and(|(ours, theirs)| judge::compare(ours, theirs).is_duplicate())
}

/// Whether a copy of this alone is worth a warning, unlike a label, a lead-in, a tag or a short command.
pub fn is_worth_reporting(spot: &Spot) -> bool {
    let text = spot.text();
    match spot.kind {
        UnitKind::Code => super::sketch::code_lines(text).count() >= 3,
        _ if spot.is_lead_in() || (text.starts_with('<') && text.ends_with('>') && text.matches('<').count() == 1) => {
            false
        }
        // An entry in a table of contents.
        _ if text.starts_with('[') && text.ends_with(')') && text.contains("](#") => false,
        _ => {
            let reading = judge::reading(text);
            reading.weight() >= 12
                || (reading.weight() >= 8
                    && reading.terms.iter().filter(|term| !term.class.is_punctuation()).count() >= 2)
        }
    }
}

/// Whether a statement leans on the one before it: "Except in tests."
pub fn continues_previous(text: &str) -> bool {
    let opener = judge::reading(text).terms.iter().map(|term| term.class).find(|class| !class.is_punctuation());
    matches!(opener, Some(Class::Unless | Class::But | Class::Then | Class::Because | Class::Example))
}

/// Whether they stand under the same heading, or under none but their files' titles.
pub fn have_same_topic(a: &Spot, b: &Spot) -> bool {
    [a, b].iter().all(|spot| Setting::of(spot).headings.is_empty()) || have_same_heading(a, b)
}
