//! Why text that most sessions can spare may have to stay all the same.

use super::shape::Shapes;
use super::ties::Ties;
use crate::moves::{Source, residue, standing};
use crate::wording;
use crate::wording::heading::Need;
use crate::wording::occasions::Occasions;
use analysis::protection::{self, Level};
use base::ranges::starting_in;
use language::negation::denies;
use markdown::{Document, StatementKind, fence};
use std::ops::Range;

/// A section that has a pointer of ours has been slimmed before, and must have grown back this much.
const REGROWN_TOKENS: usize = 400;

/// What keeps `sections`, which are `lines`, from going as one.
pub fn first(
    source: &Source,
    shapes: &Shapes,
    ties: &Ties,
    sections: &Range<usize>,
    lines: &Range<usize>,
    occasions: &Occasions,
) -> Option<&'static str> {
    let shape = shapes.sum(sections.clone());
    let elsewhere = shapes.sum(0..source.document.sections().len()).routine_commands - shape.routine_commands;
    Some(if has_broken_fences(&source.document, sections) {
        "Its code fences don't pair up, so it may be part of an example."
    } else if shape.imports > 0 {
        "It imports a file, which has verdicts of its own."
    } else if shape.routine_commands > elsewhere && occasions.topic().is_none_or(|it| it.need != Need::Rare) {
        "It holds everyday commands."
    } else if shape.signposts > 0 && shape.tokens < REGROWN_TOKENS * sections.len() {
        "It has been slimmed already."
    } else if shape.pointing * 2 > shape.bytes {
        "It is mostly pointers already."
    } else if ties.hold(source, sections, lines) {
        "A sentence says that it stands above, below or in this file."
    } else if standing::buries_duty(source, lines) {
        "It lays down a duty, which an agent would not know to look up."
    } else if sections.clone().skip(1).any(|part| source.is_cited(part, lines)) {
        "Links lead to its parts, whose headings would stay behind empty."
    } else if leaves_scraps(source, lines) {
        "It has lines that must stay resident, and they need the text around them."
    } else {
        return None;
    })
}

/// After a block inside a block, or a fence that was made a heading, code and prose have changed places.
fn has_broken_fences(document: &Document, sections: &Range<usize>) -> bool {
    let all = document.sections();
    let mut near = all[sections.start - 1].statements.start..all[sections.end - 1].statements.end;
    near.any(|at| match (document.statements()[at].kind, document.text_of(at)) {
        (StatementKind::Code, block) => fence::holds_opening(block),
        (kind, text) => matches!(kind, StatementKind::Heading(_)) && text.starts_with("```"),
    })
}

/// Whether some lines would leave rules behind without what explains them. A few that read by themselves can stay.
pub fn leaves_scraps(source: &Source, lines: &Range<usize>) -> bool {
    let document = &source.document;
    let rules = starting_in(&source.held().rules, lines, |rule| document.statements()[*rule].range.start);
    residue::staying_lines(source, lines, &[]).iter().map(Range::len).sum::<usize>() * 3 > lines.len()
        || !rules.iter().all(|rule| is_plain_rule(document, *rule))
}

/// A doubtful bullet that forbids nothing is mostly a description, which looks lost without its list.
pub fn is_plain_rule(document: &Document, rule: usize) -> bool {
    let is_bullet = document.statements()[rule].kind == StatementKind::Item { numbered: false };
    wording::reads_alone(document, rule)
        && (!is_bullet || denies(document.text_of(rule)) || protection::level(document, rule) == Level::Protected)
}
