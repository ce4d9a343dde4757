//! Whether what stands around a rule now limits it: "On Fridays:", "These no longer apply:".

use crate::actions::diet::vocabulary::Vocabulary;
use crate::document::{Document, StatementKind};
use crate::protection::demands::{Words, words_of};
use std::sync::LazyLock;

/// These two keep the work for one rule constant.
const READ_BYTES: usize = 400;
const FOLLOWED: usize = 8;

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::in_files(&[include_str!("words.txt")], |_| true));

/// Whether a statement has been taken back, or put under a condition, since it was the `old` one.
pub fn is_narrowed(old: &Document, old_statement: usize, new: &Document, new_statement: usize) -> bool {
    let before: Vec<&str> = surroundings(old, old_statement).collect();
    let was = |list: &str| before.iter().any(|text| WORDS.find(text).has(list));
    let mut added = surroundings(new, new_statement).enumerate().filter(|(_, text)| !before.contains(text));
    added.any(|(distance, text)| {
        WORDS.find(text).has("withdrawn") && !was("withdrawn") || distance > 0 && sets_new_condition(text, &before)
    })
}

fn sets_new_condition(text: &str, before: &[&str]) -> bool {
    let last_sentence = crate::text::sentences(text).last().map_or(text, |sentence| &text[sentence]);
    let clause = last_sentence.split([',', '，', '、']).next().unwrap_or_default();
    let found = WORDS.find(clause);
    (found.opening == Some("opening") || found.has("condition")) && {
        let known: Words = before.iter().flat_map(|text| words_of(text)).collect();
        // Without spaces there are no words to take one by one, and the clause is a single piece.
        let mut pieces = clause.split(|c: char| c.is_whitespace() || c == '-');
        pieces.any(|piece| WORDS.find(piece).unlisted > 0 && !words_of(piece).is_subset(&known))
    }
}

/// The statement's own text, then that of the items, lead-ins and headings above it.
fn surroundings(document: &Document, statement: usize) -> impl Iterator<Item = &str> {
    let (statements, sections) = (document.statements(), document.sections());
    let text = |index: usize| &document[statements[index].range.clone()];
    let is_label = move |index: &usize| text(*index).trim_end_matches(['*', '_']).ends_with([':', '：']);
    let nesting = std::iter::successors(Some(statement), |at| statements[*at].parent).take(FOLLOWED);
    let introducers = nesting.flat_map(move |at| {
        let paragraph = at.checked_sub(1).filter(|above| statements[*above].kind == StatementKind::Paragraph);
        let is_bold = |index: &usize| text(*index).starts_with("**") && text(*index).ends_with("**");
        let lead_in = statements[at].lead_in.or(paragraph).filter(|above| is_label(above) || is_bold(above));
        [Some(at), lead_in].into_iter().flatten()
    });
    let enclosing = std::iter::successors(Some(statements[statement].section), |at| sections[*at].parent);
    let texts = introducers.map(text).chain(enclosing.map(|at| &document[sections[at].heading.clone()]));
    texts.map(|text| &text[text.ceil_char_boundary(text.len().saturating_sub(READ_BYTES))..])
}
