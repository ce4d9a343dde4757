//! What the words around a name say about whether the thing exists.

use crate::expected::{has_file_extension, is_filled_at_run_time, is_source};
use base::memo::{self, Memo};
use language::lists::stale::*;
use language::{Lists, negation, sentence_around};
use markdown::{AboveKind, Document, StatementKind};
use std::ops::Range;

/// How much of a line or an introduction is read, in bytes.
const REACH: usize = 240;

#[derive(Clone, Copy)]
pub struct Wording {
    /// It sends the reader there: "see", 详见, を参照.
    pub points: bool,
    pub is_example: bool,
    /// Its own sentence says that it may be absent.
    pub is_doubted: bool,
    /// It is an example, may be absent, is gone, or is named only to be rejected.
    pub is_hedged: bool,
    /// Someone is to write it.
    pub is_to_be_made: bool,
    /// It stands among the steps for adding something, which may show them on a made-up name.
    pub is_in_recipe: bool,
}

impl Wording {
    pub fn around(document: &Document, name: &Range<usize>) -> Self {
        static KNOWN: Memo<Wording> = Memo::new(4096);
        let statements = document.statements();
        let Some(at) = document.statement_holding(name).filter(|at| statements[*at].kind != StatementKind::Code) else {
            return Self::read(document, name);
        };
        let place = [name.start - statements[at].range.start, name.len()].map(|it| it as u64);
        let above = document.above(at).map(|above| statements[above.statement].hash ^ above.kind as u64);
        let key = place.into_iter().chain(above).fold(statements[at].hash, memo::combine);
        KNOWN.get_or(key, || Self::read(document, name))
    }

    fn read(document: &Document, name: &Range<usize>) -> Self {
        let (text, statement) = (document.text(), document.statement_at(name.start));
        let sentence = match statement {
            Some(index) if document.statements()[index].kind != StatementKind::Code => sentence_around(document, name),
            _ => document.whole_lines(name.clone()),
        };
        let before = document.ending(sentence.start.min(name.start)..name.start, REACH);
        let after = &text[name.end..text.floor_char_boundary(sentence.end.clamp(name.end, name.end + REACH))];
        let above: Vec<_> = statement.into_iter().flat_map(|statement| document.above(statement)).collect();
        let depth = if above.first().is_some_and(|it| it.kind == AboveKind::Parent) { 1 } else { 2 };
        let leads = above.iter().take(depth).filter(|it| !matches!(it.kind, AboveKind::Tag | AboveKind::Heading));
        let last_sentences = leads.map(|lead| {
            let end = text.floor_char_boundary(lead.range.end.saturating_sub(1))..lead.range.end;
            document.ending(sentence_around(document, &end), REACH)
        });
        let heading = above.iter().find(|above| above.kind == AboveKind::Heading);
        let heading = heading.map_or("", |heading| document.ending(heading.range.clone(), REACH));
        let introduction = last_sentences.fold(0, |lists, it| lists | cues(it) & !REMOVAL | LEXICON.exactly(it));
        let written = text[name.clone()].trim_matches('`');
        let is_code =
            is_source(written) || written.ends_with('/') && !is_filled_at_run_time(&written[..written.len() - 1]);
        Self::of(before, after, introduction, cues(heading), is_code)
    }

    fn of(before: &str, after: &str, introduction: Lists, heading: Lists, is_code: bool) -> Self {
        let (found_before, found_after) = (LEXICON.find_in_prose(before), LEXICON.find_in_prose(after));
        let says = |lists| found_before.has(lists) || found_after.has(lists);
        // The verb is among the last three words, and in the last clause.
        let is_near = |rest: &str| {
            let words =
                rest.split_whitespace().filter(|word| word.contains(char::is_alphanumeric) && !word.contains('`'));
            words.count() < 3 && !rest.split(' ').next().unwrap_or_default().contains(['，', '、'])
        };
        let points = found_before.of(POINTING).any(|verb| is_near(&before[verb.range.end..]))
            || found_after.opens_with(POINTING_AFTER);
        // 如 is "such as" before a name, and the start of many other words.
        let is_before_name = |word: &language::Match| !before[word.range.end..].starts_with(base::script::is_han);
        let is_shown = found_before.has(EXAMPLE)
            || found_before.of(EXAMPLE_BEFORE_NAME).any(is_before_name)
            || before.ends_with(" as ")
            || before.trim_start_matches(['*', '_']).starts_with("Example ")
            || ["-style", "-like"].iter().any(|suffix| after.starts_with(suffix));
        // In "Log store: `log.py` - saved runs, etc." the other words tell what the code does.
        let label = label_of_entry(before, after).filter(|_| is_code);
        let next_word =
            after.trim_start_matches(['`', ' ', 'を']).split(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
        // 等 is "etc." by itself, and the start of many other words.
        let is_among_examples = (found_after.has(EXAMPLE_AFTER) || next_word == "等") && label.is_none()
            || introduction & EXAMPLE != 0
            || heading & EXAMPLE_HEADINGS != 0;
        let is_example = is_shown || !points && is_among_examples;
        // 原 is "the former" before a name, and part of many other words.
        let is_not_now = says(NOT_NOW)
            || before.trim_end().ends_with('原')
            || introduction & (DOUBT | NOT_NOW | REMOVAL) != 0
            || LEXICON.exactly(next_word) & REMOVAL != 0
            || becomes_another_file(after);
        // "x generates the client" takes it for granted that x is there.
        let is_added_to = found_before.has(ADDING) && before.ends_with(" to ");
        let is_made = match label {
            Some(label) => {
                let is_at_an_end = |it: &language::Match| {
                    after[..it.range.start].chars().filter(|c| c.is_alphanumeric()).count() < 5
                        || after[it.range.end..].starts_with([')', '）', 'さ'])
                };
                LEXICON.exactly(label) & CREATION != 0
                    || found_before.has(CREATION_AFTER)
                    || found_after.of(CREATION_AFTER).any(is_at_an_end)
            }
            None => {
                found_before.has(CREATION) && !is_added_to || before.ends_with("→ ") || found_after.has(CREATION_AFTER)
            }
        };
        Self {
            points,
            is_example,
            is_doubted: says(DOUBT),
            is_hedged: is_example || says(DOUBT) || !points && (is_not_now || is_rejected(before, after)),
            is_to_be_made: !points && (is_made || introduction & CREATION != 0),
            is_in_recipe: heading & RECIPE_HEADINGS != 0 && !points && !is_added_to && !says(EDITING),
        }
    }
}

/// The few words, or none, that stand before a name which is followed by its description or by nothing.
fn label_of_entry<'a>(before: &'a str, after: &str) -> Option<&'a str> {
    let (label, after) = (before.trim_matches(['*', ' ']), after.trim_start_matches(['*', ' ']));
    let is_described = after.starts_with(['-', '–', '—', ':', '：', '|', '←']);
    let is_label = label.ends_with([':', '：', '|']) && label.len() < 40 && label.split(' ').count() < 6;
    (label.is_empty() && is_described || is_label && (is_described || after.is_empty())).then_some(label)
}

fn cues(text: &str) -> Lists {
    LEXICON.find_in_prose(text).matches.iter().fold(0, |lists, found| lists | found.entry.lists)
}

/// "`cart.js` → `cart.ts`". `after` follows the first name.
fn becomes_another_file(after: &str) -> bool {
    let is_markup = |c: char| c.is_whitespace() || "`*".contains(c);
    let after = after.trim_start_matches(is_markup);
    let rest = ["→", "->", "=>"].iter().find_map(|arrow| after.strip_prefix(arrow));
    rest.and_then(|it| it.trim_start_matches(is_markup).split(is_markup).next()).is_some_and(has_file_extension)
}

fn is_rejected(before: &str, after: &str) -> bool {
    let marks = [',', ';', '，', '；', '、', '—'];
    let own = cues(before.rsplit(marks).next().unwrap_or_default());
    // Japanese puts its verb last.
    let is_edited =
        (own | cues(after.split(marks).next().filter(|it| !it.is_ascii()).unwrap_or_default())) & EDITING != 0;
    let is_denied = negation::is_negated(&format!("{before} x {after}"), before.len() + 1..before.len() + 2);
    (is_denied || own & REJECTION != 0) && !is_edited
}
