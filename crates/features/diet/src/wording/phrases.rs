//! Pointer sentences in each language.

use super::heading::Topic;
use base::ranges::starting_in;
use base::script::{is_han, is_kana};
use language::lists::diet;
use language::lists::wording::{CLAUSE_END, CLAUSE_START, LEXICON, PREPOSITION};
use language::{Language, units};
use markdown::{Document, StatementKind};
use std::ops::Range;
use std::sync::LazyLock;

/// Words with places for `{path}` and `{when}`.
#[derive(Clone, Copy)]
pub struct Template(&'static str);

pub struct Phrases {
    language: Language,
    /// A whole sentence.
    pub pointer: Template,
    /// The same, after the lines of a section that stay.
    pub rest: Template,
    /// After a label and its colon.
    pub after_label: Template,
    /// A sentence after one that has named the file.
    pub follow_up: Template,
    /// Where a sentence doesn't fit: a fragment, a heading, a table cell.
    pub aside: Template,
    /// Introduces the rules copied from a file.
    pub rules_lead_in: Template,
    pub colon: &'static str,
}

impl Phrases {
    pub fn of(language: Language) -> &'static Self {
        static ALL: LazyLock<[Phrases; Language::ALL.len()]> = LazyLock::new(|| Language::ALL.map(Phrases::new));
        &ALL[language as usize]
    }

    fn new(language: Language) -> Self {
        let template = |name| Template(LEXICON.wording(name, language));
        Self {
            language,
            pointer: template("pointer"),
            rest: template("rest"),
            after_label: template("after-label"),
            follow_up: template("follow-up"),
            aside: template("aside"),
            rules_lead_in: template("rules-lead-in"),
            colon: template("colon").0,
        }
    }

    /// In the language of a document's prose, or of `fallback`'s when it has next to none.
    pub fn for_document(document: &Document, fallback: &Document) -> &'static Self {
        let wide = |document: &Document| document.text().chars().filter(|c| is_wide(*c)).take(200).collect::<String>();
        Self::of(
            match Language::of_document(document).or(Language::of_document(fallback)).unwrap_or(Language::English) {
                // A few Han characters could be any of three languages.
                Language::SimplifiedChinese if wide(document).chars().count() < 10 => {
                    Language::of(&(wide(document) + &wide(fallback)))
                }
                language => language,
            },
        )
    }

    /// In the language of the prose around `place`, where that differs plainly from these, the file's.
    pub fn at(&'static self, document: &Document, place: Range<usize>) -> &'static Self {
        let sections = document.sections();
        let around = sections[document.section_at(place.start)].range.start..place.end;
        let statements = starting_in(document.statements(), &around, |statement| statement.range.start);
        let prose = statements.iter().filter(|statement| statement.kind.is_prose()).take(20);
        let (headings, body): (Vec<_>, Vec<_>) = prose.partition(|it| matches!(it.kind, StatementKind::Heading(_)));
        let [headings, body] = [headings, body].map(|statements| {
            statements.iter().map(|statement| &document[statement.range.clone()]).collect::<Vec<_>>().join("\n")
        });
        let has_english = || units::prose(&body).iter().filter(|unit| unit.is_word()).count() > 1;
        match self.language {
            Language::English => Self::of(Language::of(&(headings + &body))),
            _ if !headings.contains(is_wide) && !body.contains(is_wide) && has_english() => Self::of(Language::English),
            _ => self,
        }
    }

    /// These, unless the user's `words` are in another language.
    pub fn for_words(&'static self, words: &str) -> &'static Self {
        if words.trim().is_empty() || self.suits(words) { self } else { Self::of(Language::of(words)) }
    }

    pub(super) fn suits(&self, words: &str) -> bool {
        // A quoted name may be in any language: the words around it decide.
        let words: String = words.split(['“', '”', '「', '」']).step_by(2).collect();
        match (self.language, Language::of(&words)) {
            (Language::English, own) => own == Language::English,
            (_, Language::English) => words.contains(is_wide) || !words.trim().contains(' '),
            (Language::Japanese, _) => true,
            (_, own) => own != Language::Japanese,
        }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn word(&self, name: &str) -> &'static str {
        LEXICON.wording(name, self.language)
    }

    /// The frame of that name around `topic`, with a space where Latin letters would touch wide ones.
    pub fn frame(&self, name: &str, topic: &str) -> String {
        let (before, after) = self.word(name).split_once("{topic}").unwrap_or_default();
        let is_latin = |c: char| c.is_ascii_graphic();
        let gap = |needed: bool| if needed { " " } else { "" };
        let left = gap(before.ends_with(is_wide) && topic.starts_with(is_latin));
        let right = gap(after.starts_with(is_wide) && topic.ends_with(is_latin));
        [before, left, topic, right, after].concat()
    }

    /// Two conditions as one.
    pub(super) fn either(&self, first: &str, second: &str) -> String {
        self.word("and-when").replace("{when}", first) + second
    }

    /// Several conditions as one.
    pub(super) fn any_of(&self, conditions: impl IntoIterator<Item = String>) -> Option<String> {
        conditions.into_iter().reduce(|first, second| self.either(&first, &second))
    }

    /// The stock phrase of a topic, or of everyday work.
    pub fn stock(&self, name: &str) -> &'static str {
        if Topic::named(name).is_some() { diet::LEXICON.wording(name, self.language) } else { self.word(name) }
    }

    /// "a, b or c".
    pub(super) fn alternatives(&self, names: &[String]) -> String {
        match names.split_last() {
            Some((last, others)) if !others.is_empty() => {
                [&others.join(self.word("comma")), self.word("or"), last].concat()
            }
            _ => names.concat(),
        }
    }

    /// Any words that say when, on one line and fit for the templates.
    pub fn condition(&self, words: &str) -> String {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let words = words.trim_end_matches(['.', ',', '。', '，', '、', ':', '：']);
        let found = LEXICON.find(words);
        let is_clause = found.opens_with(CLAUSE_START | PREPOSITION);
        match self.language {
            Language::English => self.english_condition(words, is_clause),
            Language::Japanese => self.japanese_condition(words),
            _ if is_clause || found.of(CLAUSE_END).any(|end| end.range.end == words.len()) => words.to_owned(),
            _ if words.ends_with(['时', '時', '前', '后', '後']) => words.to_owned(),
            _ => self.frame("completion", words),
        }
    }

    fn english_condition(&self, words: &str, is_clause: bool) -> String {
        let (first, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
        let first = first.to_lowercase();
        if is_clause {
            first + rest
        } else if first.ends_with("ing") || ["you", "you're", "we", "i", "asked"].contains(&&*first) {
            format!("when {first}{rest}")
        } else {
            // "Tests fail" is a clause and "test failures" is not, and only this frame takes both.
            self.frame("completion", words)
        }
    }

    fn japanese_condition(&self, words: &str) -> String {
        let is_occasion = ["とき", "時", "際", "場合"].iter().any(|ending| words.ends_with(ending));
        match words.chars().last() {
            _ if is_occasion => format!("{words}は"),
            Some('は' | 'に' | 'ば' | 'ら' | 'で' | 'も') => words.to_owned(),
            Some('前' | '後') => format!("{words}に"),
            _ if words.ends_with("たび") => format!("{words}に"),
            Some('る' | 'う' | 'く' | 'す' | 'む' | 'ぶ' | 'ぐ' | 'つ' | 'た' | 'だ' | 'い' | 'な') => {
                format!("{words}ときは")
            }
            _ => self.frame("completion", words),
        }
    }
}

/// A pointer in someone's own words, on one line. It must name `path`, or have `{path}` in its place.
pub fn checked_pointer(written: &str, path: &str) -> Result<String, String> {
    let sentence = written.replace("{path}", path).split_whitespace().collect::<Vec<_>>().join(" ");
    let bare = path.trim_matches('`');
    let is_named = sentence.contains(bare) && !sentence.contains(&format!("@{bare}"));
    if is_named { Ok(sentence) } else { Err(format!("needs a pointer that names {path}, without an @")) }
}

/// Whether the statement that names a file at `path` is a pointer as a diet writes it, in any language.
pub fn is_own_pointer(document: &Document, path: &Range<usize>) -> bool {
    let Some(text) = document.statement_at(path.start).map(|at| document.text_of(at)) else { return false };
    let mut templates = Language::ALL.into_iter().map(Phrases::of).flat_map(|phrases| [phrases.pointer, phrases.rest]);
    templates.any(|template| template.matches(text, &document[path.clone()]))
}

fn is_wide(c: char) -> bool {
    is_han(c) || is_kana(c)
}

impl Template {
    /// `path` comes as it should appear, with its backticks.
    pub fn fill(self, path: &str, condition: &str) -> String {
        let parts: Vec<String> = self.0.split("{when}").map(|part| part.replace("{path}", path)).collect();
        parts.join(condition)
    }

    /// A whole pointer. `contents` go before its full stop.
    pub fn sentence(self, path: &str, condition: &str, contents: &str) -> String {
        let mut sentence = self.fill(path, condition);
        sentence.insert_str(sentence.floor_char_boundary(sentence.len() - 1), contents);
        sentence
    }

    /// Whether all of `text` is this template, filled with `path` and some condition.
    pub fn matches(self, text: &str, path: &str) -> bool {
        let filled = self.0.replace("{path}", path);
        // In Chinese and Japanese, the contents come between the template's last word and its full stop.
        let contents = text.strip_suffix("）。").and_then(|text| text.rfind('（'));
        let text = &*contents.map_or_else(|| text.to_owned(), |start| format!("{}。", &text[..start]));
        match filled.split_once("{when}") {
            Some((before, after)) => {
                text.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).is_some_and(|when| !when.is_empty())
            }
            None => text == filled,
        }
    }
}
