//! What users say themselves, in comments and in the config.

use crate::config;
use crate::document::{Document, StatementKind};
use crate::path;
use crate::project::Project;
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// With a phrase that says where.
    Protect(&'static str),
    Unprotect,
}

pub struct Marks {
    commented: FxHashMap<usize, Mark>,
    protect: Vec<String>,
    unprotect: Vec<String>,
}

impl Marks {
    pub fn new(document: &Document, protect: &[String], unprotect: &[String]) -> Self {
        let mut commented = FxHashMap::default();
        for (comment, word) in directives(document) {
            let mark = match word {
                "protect" => Mark::Protect("by a comment"),
                "unprotect" => Mark::Unprotect,
                _ => continue,
            };
            commented.extend(marked_statements(document, comment).map(|statement| (statement, mark)));
        }
        let phrases =
            |list: &[String]| list.iter().map(|phrase| plain(phrase)).filter(|phrase| !phrase.is_empty()).collect();
        Self { commented, protect: phrases(protect), unprotect: phrases(unprotect) }
    }

    /// A comment beats the config, and there `protect` beats `unprotect`.
    pub fn on(&self, document: &Document, index: usize) -> Option<Mark> {
        let statement = &document.statements()[index];
        if statement.kind == StatementKind::Comment {
            return None;
        }
        let commented = self.commented.get(&index).copied();
        if commented.is_some() || self.protect.is_empty() && self.unprotect.is_empty() {
            return commented;
        }
        let text = plain(&document[statement.range.clone()]);
        let names = |phrases: &[String]| phrases.iter().any(|phrase| text.contains(phrase));
        names(&self.protect)
            .then_some(Mark::Protect("in the config"))
            .or(names(&self.unprotect).then_some(Mark::Unprotect))
    }

    pub fn lifts(&self, id: &str) -> bool {
        self.unprotect.iter().any(|entry| entry == id)
    }
}

/// Without case, spacing or emphasis, so that a phrase still matches after reformatting.
fn plain(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !"*_`".contains(*c)).flat_map(char::to_lowercase).collect()
}

/// Each `<!-- context-diet: WORD … -->`, and its word.
fn directives(document: &Document) -> impl Iterator<Item = (&Range<usize>, &str)> {
    document.comments().iter().filter_map(|comment| {
        let inside = document[comment.clone()].strip_prefix("<!--")?.trim_end_matches("-->").trim_start();
        let words = inside.strip_prefix("context-diet")?.trim_start_matches([':', '：', ' ']);
        Some((comment, words.split(|c: char| !c.is_ascii_alphabetic() && c != '-').next()?))
    })
}

/// The statement on the comment's line, or else the next one; with what is nested in it, or a heading's section.
fn marked_statements(document: &Document, comment: &Range<usize>) -> Range<usize> {
    let statements = document.statements();
    let line = document.whole_lines(comment.clone());
    let first = statements.partition_point(|statement| statement.range.end <= line.start);
    let is_text =
        |index: &usize| statements[*index].kind != StatementKind::Comment && !statements[*index].range.is_empty();
    let Some(index) = (first..statements.len()).take(8).find(is_text) else { return 0..0 };
    let end = match statements[index].kind {
        StatementKind::Heading(_) if document.sections()[statements[index].section].statements.start == index => {
            document.sections()[statements[index].section].end
        }
        _ => statements[index].end.max(statements[index].range.end),
    };
    index..statements.partition_point(|statement| statement.range.start < end)
}

/// Whether no tool may edit the file.
pub fn is_human_only(project: &Project, path: &str) -> bool {
    let real = project.files.real(path);
    let is_marked = |document: &Document| {
        struct Marked(bool);
        let is_marked =
            || document.text().contains("human-only") && directives(document).any(|(_, word)| word == "human-only");
        document.derived(|| Marked(is_marked())).0
    };
    let is_listed = |path: &str| {
        let patterns = &project.config.human_only;
        let is_lifted = || {
            let after_default: Vec<String> = std::iter::once("**".to_owned()).chain(patterns.iter().cloned()).collect();
            path::is_within(path, &project.root) && !config::matches(&after_default, &project.root, path)
        };
        config::matches(patterns, &project.root, path) || is_openclaw_core(project, path) && !is_lifted()
    };
    is_listed(path) || is_listed(&real) || project.files.read(&real).is_ok_and(|document| is_marked(&document))
}

fn is_openclaw_core(project: &Project, path: &str) -> bool {
    let folder = path::folder(path);
    let is_named = || {
        project
            .config
            .agents
            .iter()
            .map(String::as_str)
            .chain(project.choices.agents.iter().map(|agent| agent.id))
            .any(|id| id == "openclaw")
    };
    matches!(path::name(path), "SOUL.md" | "USER.md" | "AGENTS.md")
        && (project.files.is_file(&path::join(folder, "SOUL.md")) || *folder == *project.folder && is_named())
}
