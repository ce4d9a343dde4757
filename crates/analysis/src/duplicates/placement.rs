//! Whether two statements that read alike are one statement where they stand, and worth a report.

use super::passage::Spot;
use super::sketch::UnitKind;
use crate::compare::surroundings::{continues_previous, ending, lead};
use crate::compare::{self, Class, Reading, Surroundings};
use markdown::{StatementKind, fence};

/// In bytes. A path or a name of this length says enough by itself.
const LONG_LITERAL: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Nothing above them gives either a subject of its own.
    SameSubject,
    /// They stand under other subjects, but mean the same anywhere.
    Independent,
    /// What stands above them makes them two statements.
    Apart,
}

impl Placement {
    pub fn of(a: &Spot, b: &Spot) -> Self {
        let (ours, theirs) = (a.surroundings(), b.surroundings());
        let have_subjects = [ours.has_own_subject(&theirs), theirs.has_own_subject(&ours)];
        let opens_with_itself =
            |it: &Surroundings| it.own.terms.first().is_some_and(|term| term.class == Class::Itself);
        let describes_its_place =
            opens_with_itself(&ours) && opens_with_itself(&theirs) && a.section() > Some(0) && !ours.own.is_directive();
        let describes_its_place = describes_its_place || is_file_field(a) && is_file_field(b);
        let fill_template =
            a.path == b.path && (are_parallel(a, b, have_subjects == [true; 2]) || is_blank(a) && is_blank(b));
        let is_restated = a.path != b.path && have_subjects != [true; 2] && a.is_step() == b.is_step();
        if ours.frame() != theirs.frame() || describes_its_place || fill_template {
            Self::Apart
        } else if have_subjects == [false; 2] {
            Self::SameSubject
        } else if ours.have_other_subjects(&theirs) {
            Self::Apart
        } else if is_restated || (stands_alone(a, &ours.own) && stands_alone(b, &theirs.own)) {
            Self::Independent
        } else {
            Self::Apart
        }
    }
}

/// "**Applies to:** `src/**`", right below a file's title, is about that file.
fn is_file_field(spot: &Spot) -> bool {
    let opens_file = |at: usize| at == 1 && matches!(spot.document.statements()[0].kind, StatementKind::Heading(_));
    let is_labelled =
        spot.text().starts_with("**") && ["**:", ":**", "**：", "：**"].iter().any(|end| spot.text().contains(end));
    spot.statement.is_some_and(opens_file) && is_labelled && !spot.surroundings().own.is_directive()
}

/// "Cause: [what went wrong]" and "<lesson 1>" are for someone to fill in.
fn is_blank(spot: &Spot) -> bool {
    let text = spot.text();
    let value = text.split_once([':', '：']).map_or(text, |(_, value)| value).trim_start_matches(['*', ' ']);
    [('[', ']'), ('<', '>'), ('{', '}')].iter().any(|(open, close)| value.starts_with(*open) && value.ends_with(*close))
}

/// Whether a statement means something by itself, unlike a label, a step or a cell.
fn stands_alone(spot: &Spot, reading: &Reading) -> bool {
    let weight = reading.weight();
    let is_enough = weight >= 32 || (weight >= 16 && (reading.is_directive() || reading.has(Class::Literal)));
    spot.kind != UnitKind::Code
        && !spot.is_step()
        && !spot.is_lead_in()
        && !continues_previous(spot.text())
        && is_enough
}

/// Whether two statements of one document fill the same place in a repeated template.
fn are_parallel(a: &Spot, b: &Spot, both_have_subjects: bool) -> bool {
    let (Some(ours), Some(theirs)) = (a.statement, b.statement) else { return false };
    let (document, statements) = (&a.document, a.document.statements());
    let [our_section, their_section] = [ours, theirs].map(|each| &document.sections()[statements[each].section]);
    let text =
        |statement: Option<usize>| statement.map(|statement| ending(&document[statements[statement].range.clone()]));
    let (our_lead, their_lead) = (lead(document, ours), lead(document, theirs));
    if statements[ours].section == statements[theirs].section {
        let table = |each: usize| statements[each].parent.filter(|_| statements[each].kind == StatementKind::TableRow);
        return our_lead != their_lead
            || table(ours) != table(theirs)
            || (a.is_step() && statements[ours].kind != StatementKind::TableRow)
            || a.kind == UnitKind::Code;
    }
    let same_heading =
        ending(&document[our_section.heading.clone()]) == ending(&document[their_section.heading.clone()]);
    let deep_siblings = our_section.parent == their_section.parent && our_section.level > 2;
    (both_have_subjects
        && (same_heading || deep_siblings || (our_lead.is_some() && text(our_lead) == text(their_lead))))
        || (!same_heading && (a.is_step() || b.is_step()))
}

pub fn have_same_heading(a: &Spot, b: &Spot) -> bool {
    let [ours, theirs] = [a, b]
        .map(|spot| spot.section().map(|section| &spot.document[spot.document.sections()[section].heading.clone()]));
    ours.zip(theirs).is_some_and(|(ours, theirs)| compare::compare(ending(ours), ending(theirs)).is_duplicate())
}

/// Whether a copy of this alone is worth a warning, unlike a label, a lead-in, a tag or a short command.
pub fn is_worth_reporting(spot: &Spot) -> bool {
    let text = spot.text();
    match spot.kind {
        UnitKind::Code => fence::lines(text).count() >= 3,
        _ if spot.is_lead_in() || (text.starts_with('<') && text.ends_with('>') && text.matches('<').count() == 1) => {
            false
        }
        // An entry in a table of contents.
        _ if text.starts_with('[') && text.ends_with(')') && text.contains("](#") => false,
        _ => {
            let reading = compare::reading(text);
            let words = reading.terms.iter().filter(|term| !term.class.is_punctuation()).count();
            reading.weight() >= 12 || (reading.weight() >= 8 && (words >= 2 || text.len() >= LONG_LITERAL))
        }
    }
}

/// Whether they stand under the same heading, or under none but their files' titles.
pub fn have_same_topic(a: &Spot, b: &Spot) -> bool {
    [a, b].iter().all(|spot| spot.surroundings().headings.is_empty()) || have_same_heading(a, b)
}
