//! The word lists in `words/`, and the one pass that finds their phrases in a text.
//!
//! A list is a `[name]` line over comma-separated phrases. The longest phrase wins. Text after the name is
//! for writing in that file's language: a topic's condition, or a sentence.

use crate::text::{Language, is_han, is_kana};
use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const FILES: [(Language, &str); 4] = [
    (Language::English, include_str!("words/en.txt")),
    (Language::SimplifiedChinese, include_str!("words/zh-hans.txt")),
    (Language::TraditionalChinese, include_str!("words/zh-hant.txt")),
    (Language::Japanese, include_str!("words/ja.txt")),
];

/// Some lists, searched together.
pub struct Vocabulary {
    phrases: AhoCorasick,
    lists: Vec<&'static str>,
}

/// What a text holds of a [`Vocabulary`].
#[derive(Debug, Default)]
pub struct Found {
    /// The list of each phrase, in order.
    pub lists: Vec<&'static str>,
    /// Words in no list. Two CJK characters make a word.
    pub unlisted: usize,
    /// The list of the phrase that the text starts with.
    pub opening: Option<&'static str>,
}

impl Found {
    pub fn has(&self, list: &str) -> bool {
        self.lists.contains(&list)
    }
}

impl Vocabulary {
    pub fn of(is_wanted: impl Fn(&str) -> bool) -> Self {
        Self::in_files(&FILES.map(|(_, file)| file), is_wanted)
    }

    /// A phrase that several of the lists hold belongs to the first in the files.
    pub fn in_files(files: &[&'static str], is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut phrases = Vec::new();
        let mut lists = Vec::new();
        let mut list = "";
        for line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
            if let Some((name, _)) = header(line) {
                list = name;
            } else if is_wanted(list) {
                phrases.extend(line.split(',').map(normalized).filter(|phrase| !phrase.is_empty()));
                lists.resize(phrases.len(), list);
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        Self { phrases: builder.build(phrases).expect("the lists are small"), lists }
    }

    pub fn find(&self, text: &str) -> Found {
        let text = normalized(text);
        let mut found = Found::default();
        let words = |gap: &str| gap.matches('<').count() + gap.chars().filter(|c| !c.is_ascii()).count() / 2;
        let mut end = 0;
        for phrase in self.phrases.find_iter(&text) {
            let list = self.lists[phrase.pattern()];
            found.opening = found.opening.or((phrase.start() == 0).then_some(list));
            found.lists.push(list);
            found.unlisted += words(&text[end..phrase.start()]);
            end = phrase.end();
        }
        found.unlisted += words(&text[end..]);
        found
    }
}

fn header(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix('[')?.split_once(']').map(|(name, rest)| (name, rest.trim()))
}

/// The text that stands after a list's name. Empty when there is none.
pub fn phrase(list: &str, language: Language) -> &'static str {
    static PHRASES: LazyLock<[FxHashMap<&str, &str>; 4]> =
        LazyLock::new(|| FILES.map(|(_, file)| file.lines().filter_map(header).collect()));
    let file = FILES.iter().position(|(known, _)| *known == language);
    file.and_then(|file| PHRASES[file].get(list).copied()).unwrap_or_default()
}

/// The lists that are looked for in sentences, rather than in headings.
pub fn in_sentence(text: &str) -> Found {
    static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
        let lists = ["obligation", "universal", "gate", "limit", "hazard", "order", "directive", "for-people"];
        Vocabulary::of(|list| lists.contains(&list))
    });
    WORDS.find(text)
}

/// Whether a text names something that is hard to get back, beside a word on how to behave.
pub fn guards_stake(text: &str) -> bool {
    static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::of(|list| list == "stake" || list == "norm"));
    let found = WORDS.find(text);
    found.has("stake") && found.has("norm")
}

/// Whether prose is in a language that no list covers.
pub fn is_foreign(text: &str) -> bool {
    static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::of(|list| list == "foreign"));
    let is_other_script = |c: &char| c.is_alphabetic() && *c > 'ɏ' && *c != 'ー' && !is_han(*c) && !is_kana(*c);
    text.chars().filter(is_other_script).nth(5).is_some() || WORDS.find(text).lists.len() >= 2
}

/// Whether a line of shell builds, tests, lints or formats.
pub fn is_routine_command(line: &str) -> bool {
    static WORDS: LazyLock<Vocabulary> =
        LazyLock::new(|| Vocabulary::of(|list| list == "runner" || list.starts_with("routine")));
    let command = line.trim_matches(['`', ' ', '$']).split('#').next().unwrap_or_default();
    let found = WORDS.find(&command[..command.floor_char_boundary(60)]);
    command.contains(char::is_whitespace)
        && match found.opening {
            Some("runner") => found.has("routine") || found.has("routine-tool"),
            opening => opening == Some("routine-tool"),
        }
}

/// Latin words as `<stem>`, other letters as they are, and nothing else. Numbers say nothing of a topic.
fn normalized(text: &str) -> String {
    let mut plain = String::with_capacity(text.len() + 8);
    let mut word = String::new();
    for c in text.chars().chain([' ']).filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_ascii_alphanumeric() {
            word.push(c.to_ascii_lowercase());
            continue;
        }
        if word.contains(|c: char| c.is_ascii_alphabetic()) {
            plain.extend(["<", stem(&word), ">"]);
        }
        word.clear();
        if c.is_alphabetic() {
            plain.push(c);
        }
    }
    plain
}

fn stem(word: &str) -> &str {
    let without = |word: &'_ str, ending: &str, least: usize| {
        word.strip_suffix(ending).filter(|stem| stem.len() >= least).map_or(word.len(), str::len)
    };
    let word = if word.ends_with("ss") { word } else { &word[..without(word, "s", 2)] };
    &word[..without(word, "ing", 4).min(without(word, "ed", 4)).min(without(word, "e", 4))]
}
