//! Headings as names: for a pointer to quote, and for a file.

use super::cues;
use super::heading::{Heading, Need, Topic};
use base::ranges::starting_in;
use language::lists::wording::{BACKGROUND, EMPTY, GENRE, LEXICON, PRONOUN, SENTENCE_WORD, STEP};
use markdown::Document;
use pulldown_cmark::{Event, Parser};
use std::ops::Range;

/// In columns, of which a Han character takes two. Anything longer is a sentence.
const NAME_WIDTH: usize = 52;
const NUMERALS: &str = "一二三四五六七八九十";
const SLUG_WORDS: usize = 6;
const LISTED: usize = 10;
const LISTED_WIDTH: usize = 44;

/// "## 3. 🚨 IMPORTANT: Packaging (v2)" names "Packaging". Empty when a heading names nothing.
pub fn of(heading: &str) -> String {
    // `{#anchor}` is an attribute in some dialects.
    let heading = heading.rsplit_once(" {#").map_or(heading, |(text, _)| text);
    let plain = without_asides(&plain(heading).replace("）- ", "） - "));
    // A heading in two languages says one thing twice.
    let halves = plain.split_once(" / ").or(plain.split_once(" | ")).filter(|(a, b)| a.is_ascii() != b.is_ascii());
    let plain = halves.map_or(&*plain, |(first, _)| first);
    let marks = [" - ", " – ", " — ", "——", " · ", " | ", ": ", "："];
    let parts = marks.iter().fold(vec![plain], |parts, mark| parts.iter().flat_map(|part| part.split(mark)).collect());
    let parts = parts.into_iter().map(|part| without_numbering(part.trim_matches([' ', ':', '-', '.', '?', '!', '·'])));
    let parts: Vec<&str> = parts.filter(|part| !is_empty(part) && part.matches('`').count() % 2 == 0).collect();
    let whole = parts.join(if plain.contains('：') { "：" } else { ": " });
    if width(&whole) <= NAME_WIDTH { whole } else { parts[0].to_owned() }
}

/// Whether a name tells its subject without the heading above it, as "Usage" and "How to add one" don't.
pub fn stands_alone(name: &str) -> bool {
    let heading = Heading::read(name);
    let has_subject = heading.own_words > 0 || heading.is_everyday || heading.topic.is_some();
    !name.is_empty() && has_subject && !LEXICON.find_in_prose(name).has(PRONOUN)
}

/// Whether a task can be about it: "Billing" or "Configuration", but not "Key components" or "Best practices".
pub fn is_subject(name: &str) -> bool {
    let heading = Heading::read(name);
    let is_form = |topic: &Topic| topic.need == Need::Orientation || ["examples", "references"].contains(&topic.name);
    heading.own_words > 0 || heading.topic.is_some_and(|topic| !is_form(topic))
}

/// Whether it can stand in a list of things. "Versions live in the catalog" has no word that gives it away, but a long
/// English name is in Title Case.
pub fn is_noun(name: &str) -> bool {
    let is_long = name.is_ascii() && name.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() > 3;
    !is_long && width(name) <= LISTED_WIDTH && !is_sentence(name) && !name.contains([':', '：', ',', '，'])
}

/// One works on "Billing", not on the "Billing guide".
pub fn without_genre(name: &str) -> &str {
    let genre = LEXICON
        .find_in_prose(name)
        .of(GENRE)
        .filter(|genre| genre.range.end == name.len())
        .min_by_key(|genre| genre.range.start)
        .cloned();
    let rest = genre.map_or(name, |genre| name[..genre.range.start].trim_end_matches([' ', 'の', '的', ':', '：']));
    let is_half_a_pair = [" and", " &", "与", "與", "和", "と", "・"].iter().any(|and| rest.ends_with(and));
    if is_half_a_pair || !stands_alone(rest) || LEXICON.exactly(rest) & EMPTY != 0 { name } else { rest }
}

/// Whether a pointer can say it as a task: "Adding a provider", "How to sign a build" or 新增渠道.
pub fn is_task(name: &str) -> bool {
    let (lower, heading) = (name.to_lowercase(), Heading::read(name));
    // "Working agreement" is none, so a word in -ing needs the word lists or the next word to show that it is a verb.
    let is_verb = match lower.split(' ').collect::<Vec<_>>()[..] {
        ["how", "to", _, _, ..] | ["working", "with" | "on", _, ..] => true,
        [verb, "a" | "an" | "the" | "new", _, ..] => verb.ends_with("ing"),
        _ if name.is_ascii() => {
            lower.split(' ').next().is_some_and(|it| it.ends_with("ing")) && cues::opens_with_task(name)
        }
        _ => heading.own_words > 0 && is_noun(name) && heading.topic.is_some_and(Topic::is_job),
    };
    is_verb && stands_alone(name)
}

/// "When the build hangs" says by itself when it applies, and "When to use it" doesn't.
pub fn is_condition(name: &str) -> bool {
    let words: Vec<String> = name.split(' ').map(str::to_lowercase).collect();
    words.len() > 2 && words[0] == "when" && words[1] != "to"
}

/// "Workflow 2" is only one of several.
pub fn is_counted(name: &str) -> bool {
    name.rsplit(' ').next().is_some_and(|last| last.parse::<u32>().is_ok()) || name.ends_with(|c| NUMERALS.contains(c))
}

pub fn is_overview(heading: &str) -> bool {
    LEXICON.find_in_prose(heading).has(BACKGROUND) && Heading::read(heading).topic.is_none()
}

/// Whether it says something, as "Why this exists" does, and so names no thing that one can work on.
pub fn is_sentence(name: &str) -> bool {
    let is_recipe = ["how to ", "when "].iter().any(|opening| name.to_lowercase().starts_with(opening));
    let has_sentence_word = || LEXICON.find_in_prose(name).has(SENTENCE_WORD);
    width(name) > NAME_WIDTH || language::negation::denies(name) || !is_recipe && has_sentence_word()
}

/// Whether `text` takes up one of the words that make `name` particular. Nothing under "Orientation" speaks of that.
pub fn is_taken_up(name: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    own_words(name).iter().any(|word| text.contains(word.as_str()))
}

/// In lower case, and cut short of their endings. Wide text has no spaces, so any two characters count.
pub fn own_words(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    let latin = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > 1).map(str::to_owned);
    let wide: Vec<char> = name.chars().collect();
    let pairs = wide.windows(2).filter(|pair| pair.iter().all(|c| c.is_alphabetic() && !c.is_ascii()));
    let words = latin.chain(pairs.map(String::from_iter)).filter(|word| Heading::read(word).own_words > 0);
    words.map(|word| word.trim_end_matches('s').chars().take(6).collect()).collect()
}

/// "Step 2: Build" is nothing without the other steps.
pub fn is_step(heading: &str) -> bool {
    let found = LEXICON.find(heading);
    let is_counted = |end: usize| heading[end..].trim_start().starts_with(|c: char| c.is_ascii_digit());
    found.opens_with(STEP) && found.of(STEP).next().is_some_and(|word| is_counted(word.range.end))
}

/// `Adding a New LLM Provider` as `adding-a-new-llm-provider`.
pub fn slug(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let mut words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.len() > SLUG_WORDS {
        words.retain(|word| !["a", "an", "the"].contains(word));
        words.truncate(SLUG_WORDS);
        while words.pop_if(|word| word.len() <= 3 && Heading::read(word).own_words == 0).is_some() {}
    }
    words.join("-").chars().take(60).collect()
}

/// What of a name can stand in a pointer's list of subjects: "Cache" of "Cache: keys and expiry".
pub fn listable(name: &str) -> Option<&str> {
    let name =
        name.split(": ").flat_map(|part| part.split('：')).next().filter(|first| stands_alone(first)).unwrap_or(name);
    (is_noun(name) && stands_alone(name) && !name.contains(".md")).then_some(name)
}

/// The main headings in `parts` that name something besides `own`. Empty if that would leave out much of them.
pub fn contents(document: &Document, parts: &[Range<usize>], own: &str) -> Vec<String> {
    let sections = parts.iter().flat_map(|part| starting_in(document.sections(), part, |it| it.range.start));
    let named = sections.take(200).map(|section| (section.level, of(&document[section.heading.clone()])));
    let mut named: Vec<(u8, String)> = named.filter(|(level, _)| *level > 0).collect();
    let has_title = named.len() > 1 && named[1..].iter().all(|(level, _)| *level > named[0].0);
    named.drain(..usize::from(has_title));
    named.retain(|(_, name)| !own.ends_with(name));
    let top = named.iter().map(|(level, _)| *level).min();
    named.retain(|(level, name)| Some(*level) <= top && (stands_alone(name) || is_sentence(name)));
    let mut names: Vec<String> = Vec::new();
    for name in named.iter().filter_map(|(_, name)| listable(name)).map(str::to_owned) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    if names.len() > LISTED || names.len() * 4 < named.len() * 3 { Vec::new() } else { names }
}

fn width(text: &str) -> usize {
    text.chars().map(|c| if c.len_utf8() > 2 { 2 } else { 1 }).sum()
}

/// Without emphasis, links and emoji, and with nothing that an agent would take for an import.
fn plain(heading: &str) -> String {
    let line = format!("# {}", heading[..heading.floor_char_boundary(300)].replace(['\n', '\r'], " "));
    let is_kept = |c: &char| c.is_alphanumeric() || " ._:：/&+#§↔'’-–—→()（）【】・、,，·|?".contains(*c);
    let piece = |event: Event| match event {
        Event::Text(text) => text.chars().filter(is_kept).collect(),
        Event::Code(code) => format!("`{}`", code.replace(['`', '@'], "")),
        _ => String::new(),
    };
    Parser::new(&line).map(piece).collect()
}

fn without_asides(text: &str) -> String {
    let (mut depth, mut in_code) = (0_usize, false);
    let is_outside = |c: &char| {
        in_code ^= *c == '`';
        let was_outside = depth == 0;
        match c {
            '(' | '（' | '【' if !in_code => depth += 1,
            ')' | '）' | '】' if !in_code => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    };
    text.chars().filter(is_outside).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn without_numbering(heading: &str) -> &str {
    if let [b'A'..=b'Z', b'.', b' ', ..] = heading.as_bytes() {
        return &heading[3..];
    }
    let heading = heading.trim_start_matches('§');
    let rest = heading.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || NUMERALS.contains(c));
    let number = &heading[..heading.len() - rest.len()];
    let is_numbering = !number.is_empty() && (rest.starts_with([' ', '、', ')']) || number.ends_with('.'));
    if is_numbering { rest.trim_start_matches([' ', '、', ')', '·']) } else { heading }
}

/// "Notes", "Step 2", "V16" or a date.
fn is_empty(part: &str) -> bool {
    let unnumbered = part.trim_end_matches(|c: char| c.is_ascii_digit() || " .:-".contains(c));
    unnumbered.chars().filter(|c| c.is_alphabetic()).count() < 2
        || LEXICON.exactly(unnumbered) & EMPTY != 0 && !unnumbered.contains('`')
}
