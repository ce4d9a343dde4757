//! Small facts about prose, and how figures and users' text are shown.

use std::borrow::Cow;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    SimplifiedChinese,
    TraditionalChinese,
    Japanese,
}

// Frequent characters that only one of the two scripts uses.
const SIMPLIFIED: &str =
    "这个们为时说对开关发后会过现动务码档测试须应该请见规则项构数据库设认证误处执环变进统类输运与从无单录参阅读详细";
const TRADITIONAL: &str =
    "這個們為時說對開關發後會過現動務碼檔測試須應該請見規則項構數據庫設認證誤處執環變進統類輸運與從無單錄參閱讀詳細";

impl Language {
    /// The language to write in beside `text`. Code and names are Latin in every language, so they weigh little.
    pub fn of(text: &str) -> Self {
        if text.is_ascii() {
            return Self::English;
        }
        let count = |test: &dyn Fn(char) -> bool| text.chars().filter(|c| test(*c)).count();
        let (kana, han) = (count(&is_kana), count(&is_han));
        let listed = |list: &str| {
            let list = list.as_bytes().as_chunks::<3>().0;
            count(&|c| {
                is_han(c) && c.encode_utf8(&mut [0; 4]).as_bytes().first_chunk().is_some_and(|c| list.contains(c))
            })
        };
        if (kana + han) * 12 <= count(&|c| c.is_ascii_alphabetic()) {
            Self::English
        } else if kana * 10 > han {
            Self::Japanese
        } else if listed(TRADITIONAL) > listed(SIMPLIFIED) {
            Self::TraditionalChinese
        } else {
            Self::SimplifiedChinese
        }
    }
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3134F}')
}

pub fn is_kana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30FA}' | 'ー' | '\u{FF66}'..='\u{FF9F}')
}

/// `text` with kana and their voicing marks joined, which text from a macOS file name or a PDF keeps apart.
pub fn composed(text: &str) -> Cow<'_, str> {
    let is_mark =
        |last: usize| text.get(last.saturating_sub(2)..).is_some_and(|it| it.starts_with(['\u{3099}', '\u{309A}']));
    match memchr::memchr2_iter(0x99, 0x9A, text.as_bytes()).any(is_mark) {
        true => text.nfc().collect(),
        false => Cow::Borrowed(text),
    }
}

/// The sentences of `text`, trimmed. A line break ends one.
pub fn sentences(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_sentence_bound_indices()
        .map(|(start, sentence)| trimmed(text, start..start + sentence.len()))
        .filter(|range| !range.is_empty())
}

/// The lines of `text` with their endings, which may be LF, CRLF or a lone CR.
pub fn lines_with_endings(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        let ending = memchr::memchr2(b'\n', b'\r', rest.as_bytes());
        let length = ending.map_or(rest.len(), |end| end + 1 + usize::from(rest[end..].starts_with("\r\n")));
        let line;
        (line, rest) = rest.split_at(length);
        (length > 0).then_some(line)
    })
}

/// [`str::lines`], where a lone CR ends a line too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines_with_endings(text).map(|line| line.trim_end_matches(['\r', '\n']))
}

/// `range` without the white space at its ends.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}

/// `2340` as `2,340`.
pub fn grouped(number: usize) -> String {
    let mut digits = number.to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

/// `1 token`, `2,340 tokens`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Users' text made safe for one line of a terminal: escapes and direction overrides are spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_to_print = |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(unsafe_to_print) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => safe.push(' '),
            '\r' => {}
            _ if unsafe_to_print(c) => safe.extend(c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    Cow::Owned(safe)
}

/// Users' text made safe inside one line of Markdown.
pub fn markdown_escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in printable(text).chars() {
        if c.is_ascii_punctuation() {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

/// The start of `text` on one line, at most `length` characters, for quoting in a message.
pub fn excerpt(text: &str, length: usize) -> String {
    let mut characters = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let start: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() { start.trim_end().to_owned() + "…" } else { start }
}
