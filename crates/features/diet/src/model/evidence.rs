//! What the model sees of a document. Training gets the same, through the `section_evidence` example.

use crate::wording::heading::{Heading, Headings};
use crate::wording::{cues, name};
use base::ranges::starting_in;
use language::lists::diet::{OBLIGATION, UNIVERSAL};
use language::units::{self, Kind};
use markdown::{Document, StatementKind, fence};

/// Each sign's key, which has 24 bits, and its strength.
pub type Signs = Vec<(u32, f32)>;

/// Of a longer text, the start tells as much.
const READ_BYTES: usize = 4_000;
const CHILDREN: usize = 12;

/// The same word is another sign in each of these.
#[derive(Clone, Copy)]
enum Place {
    Heading,
    Parent,
    Children,
    Prose,
    Pair,
    Code,
    Form,
    Cue,
    Measure,
}

fn key(place: Place, hash: u64) -> u32 {
    (units::chain(units::chain(0, place as u64), hash) >> 40) as u32
}

fn named(place: Place, name: &str) -> u32 {
    key(place, units::fingerprint(0, name))
}

/// Each once, and together as strong however many they are.
fn bag(mut keys: Vec<u32>, strength: f32) -> impl Iterator<Item = (u32, f32)> {
    keys.sort_unstable();
    keys.dedup();
    let strength = strength / (keys.len() as f32 + 2.0).sqrt();
    keys.into_iter().map(move |key| (key, strength))
}

/// Stems and pairs of them. Two wide characters are a word rather than a pair, and all numbers are alike.
fn words(text: &str, is_code: bool) -> Vec<(Place, u64)> {
    const START: u64 = 1;
    const NUMBER: u64 = 2;
    const CODE: u64 = 3;
    let text = &text[..text.floor_char_boundary(READ_BYTES)];
    let (mut words, mut previous, mut follows_wide) = (Vec::new(), START, false);
    units::for_each(text, |unit| {
        let is_number = text[unit.range()].starts_with(|c: char| c.is_ascii_digit());
        let (stem, is_wide) = (if is_number { NUMBER } else { unit.stem(text) }, unit.kind == Kind::Character);
        let in_code = (is_code || unit.in_code) && !is_wide;
        words.push((if in_code { Place::Code } else { Place::Prose }, stem));
        let stem = if in_code { CODE } else { stem };
        words.push((if is_wide && follows_wide { Place::Prose } else { Place::Pair }, units::chain(previous, stem)));
        (previous, follows_wide) = (stem, is_wide);
    });
    words
}

/// The words of a heading, and what the word lists make of them.
fn heading_keys(place: Place, text: &str, heading: &Heading) -> Vec<u32> {
    let traits = [
        ("essential", heading.is_essential),
        ("everyday", heading.is_everyday),
        ("manner", heading.is_manner),
        ("rules", heading.names_rules),
        ("order", heading.is_order),
        ("two topics", heading.has_second_topic),
        ("compound", heading.is_compound),
        ("path", heading.names_path),
        ("testing", heading.is_testing),
        (["no own word", "one own word", "two own words", "own words"][heading.own_words.min(3)], true),
        (heading.topic.map_or("no topic", |topic| topic.name), true),
        (heading.plain_topic().map_or("", |topic| topic.label), true),
    ];
    let traits = traits.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| units::fingerprint(1, name));
    let words = words(text, false).into_iter().map(|(place, hash)| units::chain(place as u64, hash));
    traits.chain(words).map(|hash| key(place, hash)).collect()
}

/// A statement's form and cues, and then its words. Both are empty for a heading or a comment.
fn statement_keys(document: &Document, statement: usize) -> [Vec<u32>; 2] {
    let (own, text) = (&document.statements()[statement], document.text_of(statement));
    let form = match own.kind {
        StatementKind::Heading(_) | StatementKind::Comment => return Default::default(),
        StatementKind::Paragraph | StatementKind::Html => "paragraph",
        StatementKind::Item { numbered: true } => "step",
        StatementKind::Item { numbered: false } => "item",
        StatementKind::TableHeader | StatementKind::TableRow => "row",
        StatementKind::Code if cues::draws_folders(text) => "tree",
        StatementKind::Code if ["", "text", "txt", "mermaid"].contains(&fence::language(text)) => "drawing",
        StatementKind::Code if fence::is_shell(text) => "shell",
        StatementKind::Code => "sample",
    };
    let is_code = own.kind == StatementKind::Code;
    let prose = if is_code { "" } else { &text[..text.floor_char_boundary(READ_BYTES)] };
    let (found, spans) = (cues::in_sentence(prose), starting_in(document.code_spans(), &own.range, |span| span.start));
    let mentions = starting_in(document.mentions(), &own.range, |mention| mention.range.start);
    let cues = [
        ("universal", found.has(UNIVERSAL)),
        ("obligation", found.has(OBLIGATION)),
        ("order", language::sentences(prose).any(|sentence| cues::is_order(&prose[sentence]))),
        ("stress", cues::is_stressed(prose)),
        ("denial", language::negation::denies(prose)),
        ("routine", cues::routine_commands(document, own) > 0),
        ("code", !spans.is_empty()),
        ("document", mentions.iter().any(|mention| mention.names_document())),
        ("path", mentions.iter().any(|mention| !mention.names_document())),
    ];
    let cues = cues.into_iter().filter(|(_, holds)| *holds).map(|(cue, _)| named(Place::Cue, cue));
    let words = words(text, is_code).into_iter().map(|(place, hash)| key(place, hash));
    [std::iter::once(named(Place::Form, form)).chain(cues).collect(), words.collect()]
}

/// The signs of a section's own text under its heading, and those of each of its statements.
pub fn of_section(document: &Document, index: usize) -> (Signs, Vec<Signs>) {
    let (sections, headings) = (document.sections(), Headings::of(document));
    let section = &sections[index];
    let heading = |place, at: usize| heading_keys(place, &document[sections[at].heading.clone()], &headings.0[at]);
    let (chapter, children) = (document.chapter(index), document.children(index).take(CHILDREN));
    let mut signs: Signs = bag(heading(Place::Heading, index), 1.0).collect();
    signs.extend(bag(chapter.map(|chapter| heading(Place::Parent, chapter)).unwrap_or_default(), 0.5));
    signs.extend(bag(children.flat_map(|child| heading(Place::Children, child)).collect(), 0.5));

    let size =
        |at: usize| document.text_of(at).trim_end().chars().filter(|c| *c != '\r').map(char::len_utf8).sum::<usize>();
    let body = section.statements.clone().skip(usize::from(document.heading_of(index).is_some()));
    let bytes = body.map(size).sum::<usize>() as f32 + 1.0;
    let (mut all_words, mut statements) = (Vec::new(), Vec::new());
    for statement in section.statements.clone() {
        let [traits, words] = statement_keys(document, statement);
        let share = size(statement) as f32 / bytes / 2.0;
        signs.extend(traits.iter().map(|key| (*key, share)));
        all_words.extend_from_slice(&words);
        statements.push(traits.into_iter().map(|key| (key, 0.3)).chain(bag(words, 1.0)).collect());
    }
    signs.extend(bag(all_words, 1.3));
    let name = name::of(&document[section.heading.clone()]);
    let text = &document[section.body_start..section.end.max(section.body_start)];
    let measures = [
        ("size", bytes.ln() / 6.0),
        ("position", index as f32 / sections.len() as f32),
        ("in a chapter", f32::from(chapter.is_some()) / 2.0),
        ("taken up", f32::from(name::is_taken_up(&name, &text[..text.floor_char_boundary(READ_BYTES)])) / 2.0),
        ("noun", f32::from(name::is_noun(&name)) / 2.0),
    ];
    signs.extend(measures.map(|(name, measure)| (named(Place::Measure, name), measure)));
    (signs, statements)
}
