//! The lines of a file that stay resident whatever moves around them.

use super::Source;
use super::source::block;
use crate::wording::cues;
use analysis::references::ReferenceKind;
use analysis::{protection, references};
use base::ranges::{merged, overlaps};
use language::Found;
use language::lists::diet::{GATING, GOING_LIVE, HANDING_IN, MAIN_BRANCH, OBLIGATION};
use language::lists::protection::{ACT, LEXICON};
use markdown::{Document, StatementKind, fence};
use std::ops::Range;

pub struct Held {
    /// Whole lines, sorted and disjoint.
    lines: Vec<Range<usize>>,
    /// The protected and doubtful statements, in order.
    pub rules: Vec<usize>,
    /// The statements that forbid something and are free to move, in order.
    pub prohibitions: Vec<usize>,
}

impl Held {
    pub(super) fn of(source: &Source) -> Self {
        let (document, statements) = (&source.document, source.document.statements());
        let kept = protection::kept(source.project, document);
        let references = references::in_entry(source.project, &source.context, source.index);
        let orders = references.iter().filter(|reference| reference.kind == ReferenceKind::MandatoryPointer);
        let orders = orders.filter_map(|order| document.statement_at(order.range.start));
        let is_our_mark = |at: &usize| {
            statements[*at].kind == StatementKind::Comment && document.text_of(*at).contains("context-diet")
        };
        let orders = orders.chain((0..statements.len()).filter(|at| {
            is_gated_step(document, *at) || warns_of_shipping(document, *at) || governs_sending(document, *at)
        }));
        let others = orders.chain((0..statements.len()).filter(is_our_mark)).map(|at| with_its_list(document, at));
        let lines =
            merged(kept.iter().flat_map(|rule| crate::wording::readable(document, rule)).chain(others).collect());
        let is_free_ban =
            |at: &usize| protection::restrains(document, *at) && !overlaps(&lines, &statements[*at].range);
        let prohibitions = (0..statements.len()).filter(is_free_ban).collect();
        Self { lines, rules: kept.iter().map(|rule| rule.statement).collect(), prohibitions }
    }

    /// The held lines inside `range`.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.lines.partition_point(|lines| lines.end <= range.start);
        let overlapping = self.lines[first..].iter().take_while(move |lines| lines.start < range.end);
        overlapping.map(move |lines| lines.start.max(range.start)..lines.end.min(range.end))
    }
}

/// "Publish the gem after all tests pass" is worded as how-to, and is a gate all the same.
fn is_gated_step(document: &Document, statement: usize) -> bool {
    let is_gated = || {
        let found = cues::in_sentence(document.text_of(statement));
        found.has(HANDING_IN | GOING_LIVE) && found.has(GATING)
    };
    document.statements()[statement].kind == StatementKind::Item { numbered: true } && is_gated()
}

/// "A push to main deploys to production" bans nothing, and whoever pushes must know it.
fn warns_of_shipping(document: &Document, statement: usize) -> bool {
    let says_so = |found: Found| [MAIN_BRANCH, HANDING_IN, GOING_LIVE].iter().all(|list| found.has(*list));
    let (kind, text) = (document.statements()[statement].kind, document.text_of(statement));
    let is_drawing = kind == StatementKind::Code && fence::language(text).is_empty();
    if is_drawing {
        fence::lines(text).map(cues::in_sentence).any(says_so)
    } else {
        kind.is_prose() && says_so(cues::in_sentence(text))
    }
}

/// "A comment that you post must name its author" bans nothing, and a message that breaks it can't be called back.
fn governs_sending(document: &Document, statement: usize) -> bool {
    let text = document.text_of(statement);
    let sends = || {
        let found = LEXICON.find_in_prose(text);
        found.of(ACT).any(|act| LEXICON.tag(act.entry) == "outbound" && &text[act.range.clone()] != "POST")
    };
    let is_item = matches!(document.statements()[statement].kind, StatementKind::Item { .. });
    is_item && cues::in_sentence(text).has(OBLIGATION) && sends()
}

/// A statement's block, and the list or code that it introduces.
fn with_its_list(document: &Document, statement: usize) -> Range<usize> {
    let statements = document.statements();
    let own = block(document, statement);
    if !document.introduces(statement) {
        return own;
    }
    let belongs = |next: &usize| statements[*next].lead_in == Some(statement) || statements[*next].parent.is_some();
    let last = (statement + 1..statements.len()).take_while(belongs).last();
    own.start..last.map_or(own.end, |last| block(document, last).end)
}
