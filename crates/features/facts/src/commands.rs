//! Calls of package scripts and make targets in a document.

use crate::BLANKS;
use markdown::{Document, StatementKind};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Package,
    Make,
    Composer,
}

pub struct Call {
    pub runner: Runner,
    /// From the program to the end of the name.
    pub range: Range<usize>,
    pub name: Range<usize>,
    /// The whole code span, where it is in one.
    pub context: Range<usize>,
}

impl Call {
    /// `npm build`, where npm has no such command of its own.
    pub fn lacks_run(&self, document: &Document) -> bool {
        document[self.range.start..self.name.start].trim_end() == "npm" && &document[self.name.clone()] != "test"
    }
}

pub struct Calls(pub Vec<Call>);

/// Any other word after `pnpm`, `yarn` or `bun run` may be a built-in command, or a program that a dependency installs.
const USUAL_SCRIPTS: &str =
    "build test lint dev start format typecheck type-check check clean deploy preview e2e coverage";

pub fn find(document: &Document) -> Calls {
    let text = document.text();
    let mut calls = Vec::new();
    let mut read = 0;
    let finder = |word: &'static str| {
        memchr::memmem::find_iter(text.as_bytes(), word).filter(|at| text[at + word.len()..].starts_with(BLANKS))
    };
    let mut starts: Vec<usize> = ["npm", "yarn", "bun", "make", "composer"].into_iter().flat_map(finder).collect();
    starts.sort_unstable();
    for start in starts {
        let start = start - usize::from(text[..start].ends_with('p') && text[start..].starts_with("npm"));
        if start >= read
            && let Some(call) = call_at(document, start)
        {
            read = call.range.end;
            calls.push(call);
        }
    }
    Calls(calls)
}

fn call_at(document: &Document, start: usize) -> Option<Call> {
    let text = document.text();
    let statement = &document.statements()[document.statement_at(start)?];
    let span = document.code_span_at(start);
    let line = document.whole_lines(start..start);
    let bounds = span.cloned().unwrap_or(line);
    let before = &text[text.ceil_char_boundary(bounds.start.max(start.saturating_sub(200)))..start];
    let is_code = match statement.kind {
        StatementKind::Comment => return None,
        StatementKind::Code
            if !markdown::fence::is_shell(&document[statement.range.clone()]) || before.contains('#') =>
        {
            return None;
        }
        StatementKind::Code => true,
        _ => span.is_some(),
    };
    let opens = before.trim_end_matches(BLANKS);
    let last_word = opens.rsplit(BLANKS).next().unwrap_or("");
    let is_command = opens.is_empty() || opens.ends_with(['`', '$', '&', ';', '(']) || last_word.contains('=');
    if before.ends_with(|c: char| c.is_ascii_alphanumeric()) || is_code && !is_command || before.contains("cd ") {
        return None;
    }
    let rest = &text[start..text.floor_char_boundary(bounds.end.min(start + 300))];
    let rest = rest.split(['`', '\r', '\n', '#', '&', ';', '|', ')']).next()?;
    let words: Vec<&str> = rest.split_whitespace().collect();
    let elsewhere = ["--if-present", "--prefix", "-C", "--cwd", "--dir", "-f"];
    if words.iter().any(|word| elsewhere.iter().any(|flag| word.starts_with(flag))) {
        return None;
    }
    let is_usual = |name: &str| name.contains(':') || USUAL_SCRIPTS.split(' ').any(|usual| usual == name);
    let (runner, name) = match *words.as_slice() {
        ["npm", "run" | "run-script", name, ..] | ["pnpm", "run", name, ..] => (Runner::Package, name),
        ["yarn" | "bun", "run", name, ..] if is_usual(name) => (Runner::Package, name),
        ["npm", name @ "test", ..] if is_code => (Runner::Package, name),
        ["npm", name, ..] if is_code && is_usual(name) && name != "start" => (Runner::Package, name),
        ["composer", "run" | "run-script", name, ..] if is_code => (Runner::Composer, name),
        ["composer", name, ..] if is_code && is_usual(name) && name != "check" => (Runner::Composer, name),
        ["pnpm", "deploy", ..] | ["yarn", "check", ..] => return None,
        ["pnpm" | "yarn", name, ..] if is_code && is_usual(name) => (Runner::Package, name),
        ["make", name, ..] if is_code && !["sure", "a", "the", "it", "changes"].contains(&name) => (Runner::Make, name),
        _ => return None,
    };
    let name =
        if is_code { name } else { name.split(|c: char| !c.is_ascii()).next()?.trim_end_matches(['.', ',', ':']) };
    // `build:win/mac` is a choice of two.
    let name = name.split_once('/').filter(|(first, _)| first.contains(':')).map_or(name, |(first, _)| first);
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
    let name_start = name.as_ptr().addr() - text.as_ptr().addr();
    let (range, name) = (start..name_start + name.len(), name_start..name_start + name.len());
    is_plain.then(|| Call { runner, context: span.cloned().unwrap_or(range.clone()), range, name })
}
