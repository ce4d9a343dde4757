//! Irreversible rules: those whose violation can't be undone.

use crate::document::Document;
use crate::project::Project;
use serde::Serialize;
use std::ops::Range;
use std::rc::Rc;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Delete,
    History,
    Deploy,
    Outbound,
    Access,
    Secrets,
    Money,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub category: Category,
    /// Its own whole lines.
    pub lines: Range<usize>,
    /// Whole lines that must stay with it, in order: the heading, lead-in, parent item or table header that gives it
    /// force, and its exceptions and lists. A heading that only names the topic is not among them.
    pub support: Vec<Range<usize>>,
    /// For a hover: why it is protected.
    pub reason: String,
}

/// The protected rules of the file at `path`, in order, by the detector, the file's marks and the project's config.
pub fn rules(_project: &Project, _path: &str, _document: &Document) -> Rc<[Rule]> {
    Rc::default()
}

/// Whether no tool may edit the file.
pub fn is_human_only(_project: &Project, _path: &str) -> bool {
    false
}
