//! How the config and comments silence a diagnostic or change its severity.

use super::{Diagnostic, Severity, invalid_config};
use crate::document::{Document, StatementKind};
use crate::project::Project;
use crate::{config, path};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// `<!-- context-diet: VERB WORDS -- a reason -->`
pub struct Directive<'a> {
    pub range: Range<usize>,
    pub verb: &'a str,
    pub words: Vec<&'a str>,
}

pub fn directives(document: &Document) -> impl Iterator<Item = Directive<'_>> {
    let comments = if memchr::memmem::find(document.text().as_bytes(), b"context-diet").is_some() {
        document.comments()
    } else {
        &[]
    };
    comments.iter().filter_map(|range| {
        let inner = document[range.clone()].strip_prefix("<!--")?.trim_end_matches("-->").trim();
        let rest = inner.strip_prefix("context-diet")?.trim_start().strip_prefix([':', '：'])?;
        let words = rest.split(|c: char| c.is_whitespace() || ",，、".contains(c)).filter(|word| !word.is_empty());
        let mut words = words.take_while(|word| *word != "--");
        Some(Directive { range: range.clone(), verb: words.next()?, words: words.collect() })
    })
}

/// The sorted, disjoint ranges in which each code is silenced. The empty code stands for all.
struct Silenced(FxHashMap<String, Vec<Range<usize>>>);

impl Silenced {
    fn of(document: &Document) -> Self {
        let mut silenced: FxHashMap<String, Vec<Range<usize>>> = FxHashMap::default();
        for directive in directives(document) {
            let range = match directive.verb {
                "ignore" => reach(document, &directive.range),
                "ignore-file" => 0..document.text().len() + 1,
                _ => continue,
            };
            for code in if directive.words.is_empty() { vec![""] } else { directive.words } {
                let ranges = silenced.entry(code.to_owned()).or_default();
                let mut range = range.clone();
                while let Some(touching) = ranges.pop_if(|last| last.end >= range.start) {
                    range = touching.start.min(range.start)..touching.end.max(range.end);
                }
                ranges.push(range);
            }
        }
        Self(silenced)
    }

    fn holds(&self, found: &Diagnostic) -> bool {
        ["", found.code].iter().filter_map(|code| self.0.get(*code)).any(|ranges| {
            let next = ranges.partition_point(|range| range.end <= found.range.start);
            ranges.get(next).is_some_and(|range| range.start <= found.range.start)
        })
    }
}

/// A comment inside a statement covers that statement. One on lines of its own covers the next.
fn reach(document: &Document, comment: &Range<usize>) -> Range<usize> {
    let statements = document.statements();
    let own = document.statement_at(comment.start);
    let is_alone = own.is_none_or(|own| statements[own].kind == StatementKind::Comment);
    let shares_line = || !document[document.whole_lines(comment.clone())].trim().starts_with("<!--");
    let covered = match own {
        Some(own) if !is_alone => Some(statements[own].range.clone()),
        _ if shares_line() => None,
        _ => {
            let later = &statements[statements.partition_point(|statement| statement.range.start < comment.end)..];
            // The bound keeps a long run of comments linear.
            let next = later.iter().take(16).find(|statement| statement.kind != StatementKind::Comment);
            next.map(|next| comment.start..next.end)
        }
    };
    document.whole_lines(covered.unwrap_or_else(|| comment.clone()))
}

pub fn apply(project: &Project, diagnostics: &mut Vec<Diagnostic>) {
    let config = &project.config;
    let mut files = FxHashMap::default();
    diagnostics.retain_mut(|found| {
        // Otherwise a typo could hide itself.
        if found.code == invalid_config::CHECK.code {
            return true;
        }
        let (is_ignored, silenced) = files.entry(found.path.clone()).or_insert_with(|| {
            let document = project.files.read(&found.path).ok();
            let silenced = document.map(|document| document.derived(|| Silenced::of(&document)));
            (config::matches(&config.ignore, &project.root, &found.path), silenced)
        });
        let Some(severity) = config.severity.get(found.code).map_or(Some(found.severity), |level| level.severity())
        else {
            return false;
        };
        // One person's own files must not fail a check that passes for everyone else.
        let is_inside = path::is_within(&found.path, &project.root);
        found.severity = if is_inside { severity } else { severity.max(Severity::Warning) };
        !*is_ignored && !silenced.as_ref().is_some_and(|silenced| silenced.holds(found))
    });
}
