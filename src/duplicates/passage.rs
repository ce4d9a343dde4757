//! Places in files.

use super::sketch::{Unit, UnitKind};
use crate::document::{Document, StatementKind};
use std::ops::Range;
use std::rc::Rc;

/// A statement, one of its sentences, or a description.
#[derive(Clone, Debug)]
pub struct Spot {
    /// A real path.
    pub path: Rc<str>,
    pub document: Rc<Document>,
    pub range: Range<usize>,
    pub(super) statement: Option<usize>,
    pub(super) kind: UnitKind,
}

impl Spot {
    pub(super) fn new(path: &Rc<str>, document: &Rc<Document>, unit: &Unit) -> Self {
        Self {
            path: path.clone(),
            document: document.clone(),
            range: unit.range.clone(),
            statement: unit.statement,
            kind: unit.kind,
        }
    }

    pub fn text(&self) -> &str {
        &self.document[self.range.clone()]
    }

    pub(super) fn statement_kind(&self) -> Option<StatementKind> {
        Some(self.document.statements()[self.statement?].kind)
    }

    pub(super) fn section(&self) -> Option<usize> {
        Some(self.document.statements()[self.statement?].section)
    }

    /// Whether it only introduces what follows: "Run the tests with:".
    pub(super) fn is_lead_in(&self) -> bool {
        self.text().trim_end_matches(['*', '_']).ends_with([':', '：'])
    }

    pub(super) fn is_generated(&self) -> bool {
        overlaps(self.document.generated(), &self.range)
    }
}

/// Whether any of the ordered `ranges` has a byte in common with `range`.
pub(super) fn overlaps(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    ranges.get(ranges.partition_point(|earlier| earlier.end <= range.start)).is_some_and(|next| next.start < range.end)
}
