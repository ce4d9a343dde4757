//! Whether words state something of this project as it is now.

use crate::cues::Wording;
use language::lists::facts::*;
use language::{Lists, negation, sentence_around};
use markdown::{AboveKind, Document, StatementKind};
use std::ops::Range;

/// How much of a sentence or a heading is read, in bytes.
const REACH: usize = 240;
/// In English, what takes a statement back comes soon after it: "Webpack 4 (legacy)".
const TRAILING_REACH: usize = 32;
/// In bytes.
const LONG_STATEMENT: usize = 300;

pub fn cues(text: &str) -> Lists {
    LEXICON.find_in_prose(text).matches.iter().fold(0, |lists, found| lists | found.entry.lists)
}

pub fn kind_at(document: &Document, offset: usize) -> Option<StatementKind> {
    document.statement_at(offset).map(|statement| document.statements()[statement].kind)
}

/// A long statement names much that it doesn't claim.
pub fn is_in_long_statement(document: &Document, offset: usize) -> bool {
    document.statement_at(offset).is_some_and(|at| document.text_of(at).len() > LONG_STATEMENT)
}

/// The sentence around `range`, or in a code block its line.
pub fn sentence(document: &Document, range: &Range<usize>) -> Range<usize> {
    let whole = match kind_at(document, range.start) {
        Some(StatementKind::Code | StatementKind::TableRow) => document.whole_lines(range.clone()),
        _ => sentence_around(document, range),
    };
    let text = document.text();
    let start = text.ceil_char_boundary(whole.start.max(range.start.saturating_sub(REACH)));
    start.min(range.start)..text.floor_char_boundary(whole.end.min(range.end + REACH)).max(range.end)
}

/// False for history, goals, conditions, examples and what is named only to be rejected.
pub fn is_asserted(document: &Document, range: &Range<usize>) -> bool {
    let sentence = sentence(document, range);
    let (before, after) = (document.ending(sentence.start..range.start, REACH), &document[range.end..sentence.end]);
    let after = if after.is_ascii() { after.get(..TRAILING_REACH).unwrap_or(after) } else { after };
    let after =
        if document.code_span_at(range.end).is_some() { after.split_once('`').map_or("", |it| it.1) } else { after };
    let is_changing = ["→", "->", "=>", "~~", "[ ]"].iter().any(|mark| before.contains(mark) || after.contains(mark));
    // A denial reaches over the commas of a list: "Never use npm, Yarn or Bun", `npm`、`yarn` は使わない.
    let is_denied =
        negation::denies(before) && !before.contains(['|', ';', '—']) || !after.is_ascii() && negation::denies(after);
    !matches!(kind_at(document, range.start), None | Some(StatementKind::Comment))
        && !is_changing
        && !is_denied
        && !is_in_rejected_column(document, range.start)
        && (cues(before) | cues(after)) & ASIDE == 0
        && !is_set_aside(document, range.start)
        && !Wording::around(document, document.code_span_at(range.end).unwrap_or(range)).is_hedged
}

/// Under a table's "Not" or "Before".
fn is_in_rejected_column(document: &Document, offset: usize) -> bool {
    let title = || {
        let upwards = document.statements()[..=document.statement_at(offset)?].iter().rev().take(REACH);
        let header = upwards.clone().find(|it| it.kind != StatementKind::TableRow)?;
        let before = document.ending(upwards.clone().next()?.range.start..offset, 4 * REACH);
        let titles =
            (header.kind == StatementKind::TableHeader).then(|| document.ending(header.range.clone(), REACH))?;
        titles.split('|').nth(before.matches('|').count())
    };
    title().is_some_and(|it| negation::denies(it) || LEXICON.exactly(it) & REJECTED != 0)
}

/// Whether a heading or an introduction makes history, a plan or an example of what is at `offset`.
pub fn is_set_aside(document: &Document, offset: usize) -> bool {
    let Some(statement) = document.statement_at(offset) else { return true };
    // "Implemented" ends the reach of a "Phase 1" above it.
    let is_current = |above: &markdown::Above| {
        above.kind == AboveKind::Heading
            && cues(document.ending(above.range.clone(), REACH)) & (CURRENT | ASIDE_HEADINGS) == CURRENT
    };
    document.above(statement).take_while(|above| !is_current(above)).any(|above| {
        let is_title = document.statements()[above.statement].kind == StatementKind::Heading(1) && above.statement < 2;
        let lists = if above.kind == AboveKind::Heading { ASIDE_HEADINGS } else { ASIDE | ASIDE_HEADINGS };
        let is_lead = above.kind != AboveKind::LeadIn
            || markdown::Opening::of(&document[above.range.clone()]) != markdown::Opening::Plain;
        !is_title && is_lead && cues(document.ending(above.range, REACH)) & lists != 0
            || above.kind == AboveKind::Heading && !is_title && is_unbuilt_status(document, above.statement + 1)
    })
}

/// Under a dated heading of a history or a plan, which tells how things stood on that day.
pub fn is_in_dated_entry(document: &Document, offset: usize) -> bool {
    let above = document.statement_at(offset).into_iter().flat_map(|at| document.above(at));
    let mut headings = above.filter(|it| it.kind == AboveKind::Heading);
    headings.any(|it| has_date(document.ending(it.range, REACH))) && is_set_aside(document, offset)
}

/// `2024-03-09`, `2024/3/9` or `2024年3月9日`.
fn has_date(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit() && !"-/年月".contains(c)).any(|word| {
        let mut numbers = word.split(['-', '/', '年', '月']).filter(|it| !it.is_empty());
        [2000..=2099, 1..=12, 1..=31]
            .iter()
            .all(|range| numbers.next().and_then(|it| it.parse::<u16>().ok()).is_some_and(|it| range.contains(&it)))
    })
}

/// "Status: planned", which speaks for the section that it opens.
fn is_unbuilt_status(document: &Document, statement: usize) -> bool {
    let text = document.statements().get(statement).map(|it| &document[it.range.clone()]).filter(|it| it.len() < REACH);
    text.and_then(|it| it.split_once([':', '：']))
        .is_some_and(|(label, value)| LEXICON.exactly(label) & STATUS != 0 && cues(value) & UNBUILT != 0)
}

/// The lists that the nearest headings and introductions hold, and the label of the statement: "Tests: …".
pub fn topics(document: &Document, offset: usize) -> Lists {
    let Some(statement) = document.statement_at(offset) else { return 0 };
    let own = document.ending(sentence(document, &(offset..offset)).start..offset, REACH);
    let label = own.trim_start_matches('|').split_once([':', '：', '|']).map_or("", |(label, _)| label);
    let is_short = |range: &Range<usize>| range.len() < 80;
    let above = document.above(statement).take(3).map(|above| above.range).filter(is_short);
    above.fold(if label.len() < 40 { cues(label) } else { 0 }, |lists, range| lists | cues(&document[range]))
}
