//! Diagnostics. Each check is one file, and its reference page is generated from it.

pub mod duplicates;
pub mod protection;

use crate::context::{Context, Reach};
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::rc::Rc;
use tsify::Tsify;

static GROUPS: &[&[&Check]] = &[duplicates::CHECKS, protection::CHECKS];

pub struct Check {
    pub code: &'static str,
    pub severity: Severity,
    /// One line.
    pub summary: &'static str,
    /// Markdown for the reference: why it matters, an example, what to do.
    pub explanation: &'static str,
    pub run: fn(&Scan, &mut Vec<Diagnostic>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static str,
    pub severity: Severity,
    /// A real path.
    pub path: Rc<str>,
    pub range: Range<usize>,
    /// What it costs, why, and what to do, on one line.
    pub message: String,
    pub related: Vec<Related>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub path: Rc<str>,
    pub range: Range<usize>,
    pub message: String,
}

pub struct Scan<'a> {
    pub project: &'a Project,
    /// One for each checked agent, with the whole tree.
    pub contexts: Vec<Rc<Context>>,
    /// The one file being typed in. A check skips the work for all others, and must find the same for this one.
    pub focus: Option<&'a str>,
}

impl Scan<'_> {
    /// Whether diagnostics in the file at this real path are wanted.
    pub fn wants(&self, real: &str) -> bool {
        self.focus.is_none_or(|focus| focus == real)
    }
}

impl Check {
    pub fn diagnostic(&self, path: &Rc<str>, range: Range<usize>, message: String) -> Diagnostic {
        Diagnostic { code: self.code, severity: self.severity, path: path.clone(), range, message, related: Vec::new() }
    }
}

pub fn all() -> impl Iterator<Item = &'static Check> {
    GROUPS.iter().flat_map(|group| group.iter().copied())
}

/// The diagnostics of the whole tree, or of the one file at the real path `focus`, in order of file and place.
pub fn run(project: &Project, focus: Option<&str>) -> Vec<Diagnostic> {
    let contexts = project.checked_agents().into_iter().map(|agent| project.context(agent, Reach::Tree)).collect();
    let scan = Scan { project, contexts, focus };
    let mut diagnostics = Vec::new();
    all().for_each(|check| (check.run)(&scan, &mut diagnostics));
    diagnostics.retain(|diagnostic| scan.wants(&diagnostic.path));
    diagnostics.sort_by(|a, b| (&a.path, a.range.start, a.code).cmp(&(&b.path, b.range.start, b.code)));
    diagnostics.dedup_by(|a, b| (&a.path, &a.range, a.code) == (&b.path, &b.range, b.code));
    diagnostics
}
