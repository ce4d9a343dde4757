//! The lines of a moved section that an owner would still want read in every session, though they protect nothing.

use super::Source;
use super::source::block;
use crate::model::Readings;
use crate::wording::{cues, is_own_pointer};
use analysis::protection;
use base::ranges::{merged, overlaps, starting_in};
use base::script::{is_han, is_kana};
use language::lists::diet::OBLIGATION;
use language::lists::wording::{CLAUSE_START, LEXICON};
use markdown::{Document, Opening, StatementKind};
use std::ops::Range;

/// A longer opening paragraph is no summary.
const SUMMARY_BYTES: usize = 320;
/// From this chance on, a statement counts as a duty.
const DUTY: f32 = 0.55;

/// The passages of a file that hold a duty in most work. Sorted, and whole lines.
pub struct Firm(Vec<Range<usize>>);

impl Firm {
    pub(super) fn of(source: &Source) -> Self {
        let (document, duties) = (&source.document, &Readings::of(&source.document).duties);
        let mut passages: Vec<Range<usize>> = Vec::new();
        for (at, statement) in document.statements().iter().enumerate() {
            let is_ours = || {
                starting_in(document.mentions(), &statement.range, |it| it.range.start)
                    .iter()
                    .any(|path| is_own_pointer(document, &path.range))
            };
            if duties[at] >= DUTY && !is_ours() && passages.last().is_none_or(|last| last.end <= statement.range.start)
            {
                passages.push(passage(document, at));
            }
        }
        Self(merged(passages))
    }

    pub fn within(&self, lines: &Range<usize>) -> &[Range<usize>] {
        starting_in(&self.0, lines, |passage| passage.start)
    }
}

/// Chinese and Japanese have no capitals, and their words for "must" and "never" are stress enough.
pub fn is_stressed_rule(document: &Document, statement: usize) -> bool {
    let text = document.text_of(statement);
    let obliges = || cues::in_sentence(text).has(OBLIGATION) || protection::restrains(document, statement);
    match document.statements()[statement].kind {
        StatementKind::Paragraph | StatementKind::Item { .. } => {
            cues::is_stressed(text) || text.contains(|c| is_han(c) || is_kana(c)) && obliges()
        }
        // As in a tree's note, "DO NOT EDIT".
        StatementKind::Code => cues::draws_folders(text) && cues::is_stressed(text),
        _ => false,
    }
}

/// A statement with all that it can't be parted from: the whole of a numbered or announced list, and its lead-in.
fn passage(document: &Document, statement: usize) -> Range<usize> {
    let statements = document.statements();
    let top = std::iter::successors(Some(statement), |inner| statements[*inner].parent).last().unwrap_or(statement);
    let announces = |at: &usize| {
        statements[*at].kind == StatementKind::Paragraph && Opening::of(document.text_of(*at)) != Opening::Plain
    };
    let lead_in = Some(top).filter(announces).or(statements[top].lead_in.filter(announces));
    let is_step = |at: &usize| statements[*at].kind == StatementKind::Item { numbered: true };
    let belongs = |at: &usize| match lead_in {
        _ if statements[*at].parent.is_some() => true,
        Some(_) => statements[*at].lead_in == lead_in,
        None => is_step(&top) && is_step(at),
    };
    let first = lead_in.or_else(|| (0..top).rev().take_while(belongs).filter(is_step).last()).unwrap_or(top);
    let last = (top + 1..statements.len()).take_while(belongs).last().unwrap_or(top);
    block(document, first).start..block(document, last).end
}

/// What should stay of `lines`. The orders of a job are needed only in that job, so they go with it.
pub fn lines(source: &Source, lines: &Range<usize>, is_job: bool) -> Vec<Range<usize>> {
    let firm = if is_job { &[] } else { source.firm().within(lines) };
    let firm: Vec<Range<usize>> = firm.iter().map(|passage| passage.start..passage.end.min(lines.end)).collect();
    let opening = opening(source, lines, is_job).filter(|opening| !overlaps(&firm, opening));
    opening.into_iter().chain(firm).collect()
}

/// Whether `lines` hold a duty anywhere but in an opening paragraph that stays, or among the lines that must.
pub fn buries_duty(source: &Source, lines: &Range<usize>) -> bool {
    let is_held = |passage: &Range<usize>| source.held().within(passage.clone()).next().is_some();
    source.firm().within(lines).iter().any(|it| !is_held(it) && Some(it) != opening(source, lines, true).as_ref())
}

/// A section's first paragraph, if it tells the agent that the section applies: "Every user-facing change must have a
/// changeset". Of reference text, a short one also tells that the thing exists.
fn opening(source: &Source, lines: &Range<usize>, is_job: bool) -> Option<Range<usize>> {
    let document = &source.document;
    let opening = document.sections()[source.headed(lines)?].statements.clone().nth(1)?;
    let (text, block) = (document.text_of(opening), source.block(opening));
    let is_short = block.end <= lines.end && block.len() * 3 <= lines.len();
    let is_paragraph = document.statements()[opening].kind == StatementKind::Paragraph;
    let first_sentence = &text[language::sentences(text).next()?];
    let obliges = cues::in_sentence(first_sentence).has(OBLIGATION) || LEXICON.find(text).opens_with(CLAUSE_START);
    let is_summary = !is_job && text.len() <= SUMMARY_BYTES && text.ends_with(['.', '。']) && !cues::points_ahead(text);
    (is_short && is_paragraph && Opening::of(text) == Opening::Plain && (obliges || is_summary)).then_some(block)
}
