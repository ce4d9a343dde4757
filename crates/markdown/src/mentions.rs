//! Text that is written like a local path. Whether the file exists, and what the sentence wants of it, comes later.

use super::Document;
use base::path;
use base::ranges::{covers, starting_in};
use percent_encoding::percent_decode_str;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionForm {
    /// A link, an image or a link definition.
    Link,
    Code,
    Bare,
    /// `@path`: an import for some agents, a plain name for the others.
    At,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub form: MentionForm,
    /// With its backticks, brackets or `@`.
    pub range: Range<usize>,
    /// The path as written, without any `#anchor` or `:line`.
    pub written: Range<usize>,
    /// Decoded. Empty in a link to an anchor of the same file.
    pub path: String,
    pub anchor: Option<String>,
}

const DOCUMENT_EXTENSIONS: [&str; 7] = ["md", "mdc", "mdx", "markdown", "txt", "rst", "adoc"];

impl Mention {
    /// Whether it names prose to read rather than code, data or a folder.
    pub fn names_document(&self) -> bool {
        is_document(&self.path)
    }
}

pub fn is_document(path: &str) -> bool {
    path::extension(path).is_some_and(|found| DOCUMENT_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Those in `part`, which cuts no statement.
pub(super) fn find(document: &Document, part: Range<usize>) -> Vec<Mention> {
    let text = document.text();
    let code_spans = starting_in(document.code_spans(), &part, |span| span.start);
    let in_comment = |offset: usize| covers(document.comments(), offset);
    let mut mentions: Vec<Mention> = Vec::new();
    let mut taken: Vec<Range<usize>> = code_spans.to_vec();
    let mut links: Vec<Range<usize>> = Vec::new();
    for link in starting_in(document.links(), &part, |link| link.range.start) {
        if links.last().is_none_or(|outer| outer.end <= link.range.start) {
            links.push(link.range.clone());
        }
        if !has_scheme(&text[link.destination.clone()]) && !link.destination.is_empty() {
            mentions.push(mention(text, MentionForm::Link, link.range.clone(), link.destination.clone()));
        }
    }
    for span in code_spans.iter().filter(|span| !covers(&links, span.start)) {
        let written = &text[span.clone()];
        if memchr::memchr2(b'.', b'/', written.as_bytes()).is_some() {
            let start = span.end - written.trim_start_matches(['`', ' ']).trim_start_matches('@').len();
            let inner = start..(span.start + written.trim_end_matches(['`', ' ']).len()).max(start);
            let found = mention(text, MentionForm::Code, span.clone(), inner);
            let is_package = text[..start].ends_with('@') && !found.names_document();
            mentions.extend((looks_like_path(&found.path) && !is_package).then_some(found));
        }
    }
    taken.retain(|span| !covers(&links, span.start));
    taken.extend(links);
    taken.sort_by_key(|range| range.start);
    for statement in starting_in(document.statements(), &part, |statement| statement.range.start) {
        if statement.kind.is_prose() {
            bare(text, statement.range.clone(), &taken, &mut mentions);
        }
    }
    mentions.retain(|mention| !in_comment(mention.range.start));
    mentions.sort_by_key(|mention| mention.range.start);
    mentions
}

/// Paths in running text. Only a word with a file extension counts: `and/or` and `CI/CD` are prose.
fn bare(text: &str, statement: Range<usize>, taken: &[Range<usize>], mentions: &mut Vec<Mention>) {
    let is_path_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-/~@#:+%=".contains(byte);
    let bytes = &text.as_bytes()[..statement.end];
    let mut end = statement.start;
    for dot in memchr::memchr_iter(b'.', &bytes[statement.start..]).map(|dot| statement.start + dot) {
        if dot < end || !bytes.get(dot + 1).is_some_and(u8::is_ascii_alphabetic) || covers(taken, dot) {
            continue;
        }
        let start = dot - bytes[end..dot].iter().rev().take_while(|byte| is_path_byte(byte)).count();
        let start = widened_over_wide_name(text, end, start);
        end = dot + bytes[dot..].iter().take_while(|byte| is_path_byte(byte)).count();
        let word = text[start..end].trim_end_matches(['.', ':', '_', '~']);
        let range = start..start + word.len();
        let (form, inner) = match word.strip_prefix('@') {
            Some(_) => (MentionForm::At, start + 1..range.end),
            None => (MentionForm::Bare, range.clone()),
        };
        let found = mention(text, form, range, inner);
        let is_file = found.names_document() || found.path.contains('/') && path::extension(&found.path).is_some();
        if is_file && looks_like_path(&found.path) {
            mentions.push(found);
        }
    }
}

/// `docs/规则.md` has letters that end an ASCII word. They belong to the path when a `/` comes just before them.
fn widened_over_wide_name(text: &str, floor: usize, start: usize) -> usize {
    let before = text[floor..start].trim_end_matches(|c: char| !c.is_ascii() && c.is_alphanumeric());
    let folders = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._-/~@".contains(c));
    let is_name = before.len() < start - floor && before[folders.len()..].contains('/') && !before.ends_with(".md");
    if is_name { floor + folders.len() } else { start }
}

fn mention(text: &str, form: MentionForm, range: Range<usize>, inner: Range<usize>) -> Mention {
    let decoded = |part: &str| match form {
        MentionForm::Link => percent_decode_str(part).decode_utf8_lossy().into_owned(),
        _ => part.to_owned(),
    };
    let whole = &text[inner.clone()];
    let (path, anchor) = whole.split_once('#').map_or((whole, None), |(path, anchor)| (path, Some(anchor)));
    let is_line = |suffix: &str| !suffix.is_empty() && suffix.bytes().all(|byte| b"0123456789-:,L".contains(&byte));
    let path = path.split_once(':').filter(|(_, suffix)| is_line(suffix)).map_or(path, |(path, _)| path);
    let path = if form == MentionForm::Link { path.split('?').next().unwrap_or(path) } else { path };
    let anchor = anchor.filter(|anchor| !anchor.is_empty()).map(decoded);
    Mention { form, range, written: inner.start..inner.start + path.len(), path: decoded(path), anchor }
}

fn has_scheme(destination: &str) -> bool {
    let scheme = destination.split_once(':').map_or("", |(scheme, _)| scheme);
    destination.starts_with("//")
        || !is_document(scheme)
            && scheme.len() > 1
            && scheme.bytes().all(|b| b.is_ascii_alphanumeric() || b"+-".contains(&b))
}

/// Whether it has only the characters of ordinary names. `app/(shop)/cart` has a group of routes.
pub fn is_spelled_as_path(path: &str) -> bool {
    let mut names = path.split('/').map(|it| it.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(it));
    names.all(|name| name.chars().all(|c| c.is_alphanumeric() || "._-~+".contains(c)))
}

/// Rules out commands, calls, globs, addresses and host names.
fn looks_like_path(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || path::extension(first).is_some_and(|domain| ["com", "org", "net", "io", "dev", "ai"].contains(&domain));
    let has_file_name = path::extension(path).is_some_and(|extension| {
        (1..=8).contains(&extension.len())
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    is_spelled_as_path(path)
        && path.contains(char::is_alphabetic)
        && (has_file_name || path.contains('/'))
        && !is_host
        && !path.contains("//")
}
