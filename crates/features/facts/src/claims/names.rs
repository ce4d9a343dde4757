//! The products that a document names, and the names that it gives a version.

use crate::BLANKS;
use crate::products::Product;
use crate::version::Version;
use language::lists::facts::{COUNTED, LEXICON};
use markdown::{Document, StatementKind};
use std::ops::Range;
use std::rc::Rc;

pub struct Name {
    pub range: Range<usize>,
    pub product: Option<&'static Product>,
    pub version: Option<Stated>,
}

pub struct Stated {
    pub version: Version,
    pub range: Range<usize>,
    /// A minimum, or one of several: "3.9+", "18 or 20", or a cell that has one for each name before it.
    pub is_open: bool,
    pub is_minimum: bool,
}

/// In order.
pub struct Names(pub Vec<Name>);

impl Names {
    pub fn of(document: &Document) -> Rc<Self> {
        document.derived(|| Self::new(document))
    }

    pub fn new(document: &Document) -> Self {
        let statements = document.statements().iter().enumerate();
        let read = statements.filter(|(index, statement)| match statement.kind {
            StatementKind::Code => match markdown::fence::language(document.text_of(*index)) {
                // A list of requirements is often fenced as Python.
                "python" => markdown::fence::lines(document.text_of(*index))
                    .all(|line| line.starts_with('#') || !line.trim().contains(['(', ':']) && !line.contains(" = ")),
                language => ["", "text", "txt", "yaml", "json", "toml"].contains(&language),
            },
            kind => kind.is_prose(),
        });
        let mut names = Vec::new();
        read.for_each(|(_, statement)| find(document.text(), statement.range.clone(), &mut names));
        Self(names)
    }

    pub fn within(&self, range: &Range<usize>) -> &[Name] {
        base::ranges::starting_in(&self.0, range, |name| name.range.start)
    }
}

fn find(text: &str, statement: Range<usize>, names: &mut Vec<Name>) {
    let (text, mut at) = (&text[..statement.end], statement.start);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./@".contains(byte);
    while let Some(skipped) =
        text.as_bytes()[at..].iter().position(|byte| byte.is_ascii_alphanumeric() || *byte == b'@')
    {
        let start = at + skipped;
        let word = &text[start..start + text.as_bytes()[start..].iter().take_while(|byte| is_in_word(byte)).count()];
        // Not the "react" of `react-dom` or `react.config.js`, but each of "Jest/Vitest" and "Vue3".
        let stands_alone = |(_, length): &(_, usize)| match &text.as_bytes()[start + length..] {
            [b'-' | b'_' | b'.', next, ..] => !next.is_ascii_alphanumeric(),
            [b'/', ..] => word.starts_with(char::is_uppercase),
            _ => true,
        };
        let product = Product::starting(&text[start..]).filter(stands_alone).filter(|_| !text[..start].ends_with('.'));
        let own_length = || word.rfind('@').filter(|at| *at > 0).unwrap_or(word.trim_end_matches('.').len());
        at = start + product.map_or_else(own_length, |(_, length)| length).max(1);
        let version = stated(text, at, product.is_some()).filter(|_| !word.starts_with(|c: char| c.is_ascii_digit()));
        if product.is_some() || version.is_some() {
            let range = start..at;
            at = version.as_ref().map_or(at, |stated| stated.range.end);
            names.push(Name { range, product: product.map(|(product, _)| product), version });
        }
    }
}

/// The version after the name that ends at `end`. Only a product's may be a lone number.
fn stated(text: &str, end: usize, is_product: bool) -> Option<Stated> {
    let rest = &text[end..];
    // `uvicorn[standard]==0.30`.
    let extras =
        rest.strip_prefix('[').map(|it| it.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ','));
    let rest = extras.and_then(|it| it.strip_prefix(']')).unwrap_or(rest);
    // Nearly every word is followed by another.
    if matches!(rest.as_bytes(), [b' ', next, ..] if next.is_ascii_alphabetic() && !b"vV".contains(next)) {
        return None;
    }
    let is_gap = |c: char| {
        BLANKS.contains(&c)
            || matches!(c, '*' | '`' | '"' | ':' | '：' | '|' | '(' | '（' | '@' | '=' | '^' | '~' | '>' | '≥')
    };
    let marked = rest.trim_start_matches(is_gap);
    let number = marked.strip_prefix("version ").unwrap_or(marked).trim_start_matches(['v', 'V']);
    let (version, length) = Version::read(number)?;
    let (gap, after) = (&rest[..rest.len() - marked.len()], &number[length..]);
    let tail = after.trim_start_matches(".x").trim_start_matches(".*");
    let is_marked = number.len() < marked.len() || tail.len() < after.len() || gap.contains(['@', '^']);
    let is_sure = is_marked || version.0.len() > 1;
    let is_year = (2015..2040).contains(&version.0[0]);
    let is_plausible = (1..100).contains(&version.0[0]) || is_year;
    let is_counted = || {
        LEXICON
            .find(&tail[..tail.floor_char_boundary(24)])
            .matches
            .first()
            .is_some_and(|it| it.is(COUNTED) && it.range.start < 2)
    };
    let runs_on = tail.starts_with(|c: char| c.is_ascii_alphanumeric() || "%:_".contains(c))
        || tail.starts_with(['.', ',']) && tail[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_number = !is_sure && (!is_product || !is_plausible || gap.contains(['(', '（']));
    if is_number || runs_on || gap.matches('|').count() > 1 || !is_marked && version.0.len() < 3 && is_counted() {
        return None;
    }
    let next = tail.trim_start_matches(|c| BLANKS.contains(&c) || "*`".contains(c));
    let another = next
        .trim_start_matches(['-', '–', '~', '〜', '～', '/', ',', '、', ' ', '&', '`', '^'])
        .trim_start_matches("and ")
        .trim_start_matches("to ");
    let is_minimum = gap.contains(['>', '≥']) || tail.trim_start_matches(['*', '`']).starts_with(['+', '＋']);
    let is_open = is_minimum
        || another.len() < next.len() && another.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let start = text.len() - number.len();
    Some(Stated { version, range: start..start + length, is_open, is_minimum })
}
