//! The word lists: what part each known word plays, and which words mean the same.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::{self, chain};

const LISTS: [&str; 3] = [include_str!("words/en.txt"), include_str!("words/zh.txt"), include_str!("words/ja.txt")];

/// What a prefix such as "un" changes in a meaning.
const NEGATION: u32 = 0x2D5A_96C3;

/// The part that a term plays. Those from `Light` on carry the subject matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Stop,
    Colon,
    Break,
    Comma,
    Open,
    Close,
    /// Says nothing: "the", "please".
    Filler,
    And,
    Or,
    But,
    /// "This file".
    Itself,
    /// Relates two things: "of", "from".
    Glue,
    /// Can put a setting in front of a rule: "in tests, …".
    Place,
    Means,
    Must,
    Should,
    May,
    Can,
    /// Negates its whole clause.
    Not,
    /// Negates one side of itself: "instead of".
    Instead,
    /// `Instead`, but only after "prefer".
    Over,
    Without,
    Only,
    If,
    Unless,
    Before,
    After,
    Then,
    Because,
    Example,
    /// Comes and goes in a rewording: "all", "file".
    Light,
    /// A verb that leaves the meaning to its object: "use", "run".
    Act,
    /// One Han character of a word that is in no list.
    Character,
    #[default]
    Word,
    Limit,
    /// Turns a rule round: "skip", "disable".
    Reversal,
    /// Narrows a rule to a part of the project: "integration", "production".
    Qualifier,
    /// Capitalised, or in a language without a list.
    Name,
    Number,
    /// A path, flag, identifier or address.
    Literal,
}

impl Class {
    fn named(name: &str) -> Option<Class> {
        Some(match name {
            "filler" => Class::Filler,
            "and" => Class::And,
            "or" => Class::Or,
            "but" => Class::But,
            "itself" => Class::Itself,
            "glue" => Class::Glue,
            "place" => Class::Place,
            "means" => Class::Means,
            "must" => Class::Must,
            "should" => Class::Should,
            "can" => Class::Can,
            "may" => Class::May,
            "not" => Class::Not,
            "instead" => Class::Instead,
            "over" => Class::Over,
            "without" => Class::Without,
            "only" => Class::Only,
            "if" => Class::If,
            "unless" => Class::Unless,
            "before" => Class::Before,
            "after" => Class::After,
            "then" => Class::Then,
            "because" => Class::Because,
            "example" => Class::Example,
            "light" => Class::Light,
            "act" => Class::Act,
            "word" => Class::Word,
            "limit" => Class::Limit,
            "reversal" => Class::Reversal,
            "qualifier" => Class::Qualifier,
            "number" => Class::Number,
            _ => return None,
        })
    }

    pub fn is_punctuation(self) -> bool {
        self < Class::Filler
    }

    pub fn gives_order(self) -> bool {
        matches!(self, Class::Must | Class::Should | Class::Not | Class::Only | Class::Limit)
    }

    pub fn is_content(self) -> bool {
        self >= Class::Light
    }

    /// Content that a rewording has to keep.
    pub fn is_key(self) -> bool {
        self >= Class::Character
    }
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// Shared by all words of the same meaning; 0 where this is only the start of a longer entry.
    pub meaning: u32,
    pub class: Class,
    pub trailing: bool,
    pub continues: bool,
    /// Is a later part of some longer entry.
    pub follows: bool,
    pub is_choice: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rivalry {
    None,
    /// Two different things: "push" and "pull".
    Distinct,
    /// Two parts of a project, each with its own rules: "staging" and "production".
    Subjects,
    /// Two answers to one question: "tabs" and "spaces".
    Exclusive,
}

/// A further fact about a word. `words/en.txt` explains each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tag {
    General,
    Topic,
    Gate,
    Sequence,
    Warning,
    Universal,
    Emblem,
    Pronoun,
    Preference,
}

#[derive(Default)]
pub struct Lexicon {
    entries: FxHashMap<u32, Entry>,
    rivals: FxHashMap<u32, Vec<(usize, Rivalry)>>,
    tags: FxHashSet<(Tag, u32)>,
    /// The ends of scales that a meaning stands at. The two ends of one scale differ in the last bit.
    poles: FxHashMap<u32, Vec<usize>>,
    scales: usize,
}

impl Lexicon {
    pub fn get() -> &'static Lexicon {
        static LEXICON: OnceLock<Lexicon> = OnceLock::new();
        LEXICON.get_or_init(|| {
            let mut lexicon = Lexicon::default();
            lexicon.entries.reserve(7000);
            LISTS.iter().for_each(|list| lexicon.add_list(list));
            let is_choice = |meaning| {
                lexicon
                    .rivals
                    .get(&meaning)
                    .is_some_and(|groups| groups.iter().any(|group| group.1 == Rivalry::Exclusive))
            };
            lexicon.entries.iter_mut().for_each(|(stem, entry)| {
                entry.is_choice = is_choice(if entry.meaning == 0 { *stem } else { entry.meaning })
            });
            lexicon
        })
    }

    pub fn entry(&self, stem: u32) -> Entry {
        self.entries.get(&stem).copied().unwrap_or_default()
    }

    /// The stem of an English word, and its entry. One that is in no list takes its meaning from its root.
    pub fn word(&self, word: &[u8]) -> (u32, Entry) {
        let stem = spelling::stem(word);
        if let Some(entry) = self.entries.get(&stem) {
            return (stem, *entry);
        }
        let derived = spelling::root(word).and_then(|(root, is_negated)| {
            let Entry { meaning, class, .. } = self.entry(root);
            let (meaning, class) = if meaning == 0 { (root, Class::Word) } else { (meaning, class) };
            let (meaning, class) = if is_negated { (meaning ^ NEGATION, Class::Word) } else { (meaning, class) };
            class.is_key().then_some(Entry { meaning, class, ..Entry::default() })
        });
        (stem, derived.unwrap_or_default())
    }

    fn poles(&self, meaning: u32) -> &[usize] {
        self.poles.get(&meaning).map_or(&[], Vec::as_slice)
    }

    /// Whether a word has an opposite, so that another word in its place may turn a rule round.
    pub fn is_polar(&self, meaning: u32) -> bool {
        !self.poles(meaning).is_empty()
    }

    /// Whether two words stand at the same end of a scale.
    pub fn are_kin(&self, a: u32, b: u32) -> bool {
        self.poles(a).iter().any(|pole| self.poles(b).contains(pole))
    }

    pub fn rivalry(&self, a: u32, b: u32) -> Rivalry {
        let are_opposites = a ^ b == NEGATION || self.poles(a).iter().any(|pole| self.poles(b).contains(&(pole ^ 1)));
        let least = if are_opposites && a != b { Rivalry::Distinct } else { Rivalry::None };
        let (Some(ours), Some(theirs)) = (self.rivals.get(&a), self.rivals.get(&b)) else { return least };
        let shared = ours.iter().filter(|group| a != b && theirs.contains(group));
        shared.map(|group| group.1).max().unwrap_or(least)
    }

    /// `word` is a meaning for `General`, `Topic`, `Gate` and `Sequence`, and a stem for the rest.
    pub fn has(&self, tag: Tag, word: u32) -> bool {
        self.tags.contains(&(tag, word))
    }

    #[inline(never)]
    fn add_list(&mut self, list: &str) {
        let mut section = "";
        for (number, line) in list.lines().enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']');
            } else if let Some(class) = Class::named(section.trim_end_matches(" trailing")) {
                self.add_synonyms(line, class, section.ends_with(" trailing"));
            } else if section == "opposites" {
                self.scales += 1;
                for (end, words) in line.split('|').enumerate() {
                    for word in words.split(',') {
                        let (_, meaning) = self.add_word(word);
                        self.poles.entry(meaning).or_default().push(self.scales * 2 + end);
                    }
                }
            } else {
                for word in line.split(',') {
                    let (stem, meaning) = self.add_word(word);
                    match section {
                        "general" => _ = self.tags.insert((Tag::General, meaning)),
                        "topics" => _ = self.tags.insert((Tag::Topic, meaning)),
                        "gates" => _ = self.tags.insert((Tag::Gate, meaning)),
                        "sequences" => _ = self.tags.insert((Tag::Sequence, meaning)),
                        "warnings" => _ = self.tags.insert((Tag::Warning, stem)),
                        "universals" => _ = self.tags.insert((Tag::Universal, stem)),
                        "emblems" => _ = self.tags.insert((Tag::Emblem, stem)),
                        "pronouns" => _ = self.tags.insert((Tag::Pronoun, stem)),
                        "preferences" => _ = self.tags.insert((Tag::Preference, stem)),
                        "subjects" => self.rivals.entry(meaning).or_default().push((number, Rivalry::Subjects)),
                        "choices" => self.rivals.entry(meaning).or_default().push((number, Rivalry::Exclusive)),
                        _ => self.rivals.entry(meaning).or_default().push((number, Rivalry::Distinct)),
                    }
                }
            }
        }
    }

    /// The stem and the meaning of a word that may have no class.
    fn add_word(&mut self, word: &str) -> (u32, u32) {
        let stem = self.add_path(word);
        let meaning = self.entries.entry(stem).or_default().meaning;
        (stem, if meaning == 0 { stem } else { meaning })
    }

    fn add_synonyms(&mut self, line: &str, class: Class, trailing: bool) {
        let (mut meaning, mut class) = (0, class);
        for word in line.split(',') {
            let stem = self.add_path(word);
            let entry = self.entries.entry(stem).or_default();
            if meaning == 0 {
                meaning = if entry.meaning == 0 { stem } else { entry.meaning };
                if entry.class == Class::Qualifier {
                    class = entry.class;
                }
            }
            if entry.meaning == 0 {
                *entry = Entry { meaning, class, trailing, ..*entry };
            }
        }
    }

    /// Marks every proper start of a phrase as continuing, and gives the stem of the whole.
    fn add_path(&mut self, phrase: &str) -> u32 {
        let mut path = 0;
        let mut step = |stem| {
            if path != 0 {
                self.entries.entry(path).or_default().continues = true;
                self.entries.entry(stem).or_default().follows = true;
            }
            path = if path == 0 { stem } else { chain(path, stem) };
        };
        for word in phrase.split_ascii_whitespace() {
            if !word.is_ascii() {
                word.chars().for_each(|letter| step(spelling::character(letter)));
            } else if spelling::is_plain(word.as_bytes()) {
                step(spelling::stem(word.as_bytes()));
            } else {
                step(spelling::exact(word.as_bytes()));
            }
        }
        path
    }
}
