//! Places in files.

use super::sketch::{Unit, UnitKind};
use crate::compare::Surroundings;
use base::ranges::starting_in;
use markdown::{Document, Mention, StatementKind};
use std::ops::Range;
use std::rc::Rc;

/// A statement, one of its sentences, or a description.
#[derive(Clone, Debug)]
pub struct Spot {
    /// A real path.
    pub path: Rc<str>,
    pub document: Rc<Document>,
    pub range: Range<usize>,
    pub statement: Option<usize>,
    pub kind: UnitKind,
}

impl Spot {
    pub(super) fn new(path: &Rc<str>, document: &Rc<Document>, unit: &Unit) -> Self {
        Self {
            path: path.clone(),
            document: document.clone(),
            range: unit.range(),
            statement: unit.statement(),
            kind: unit.kind,
        }
    }

    pub fn text(&self) -> &str {
        &self.document[self.range.clone()]
    }

    pub fn statement_kind(&self) -> Option<StatementKind> {
        Some(self.document.statements()[self.statement?].kind)
    }

    pub fn section(&self) -> Option<usize> {
        Some(self.document.statements()[self.statement?].section)
    }

    /// The text of the whole statement.
    pub fn statement_text(&self) -> &str {
        self.statement
            .map_or(self.text(), |statement| &self.document[self.document.statements()[statement].range.clone()])
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        starting_in(self.document.mentions(), &self.range, |mention| mention.range.start).iter()
    }

    pub fn surroundings(&self) -> Surroundings {
        // A file named in capitals, such as CLAUDE.md, is about the whole project. Others have a subject.
        let name = base::path::name(&self.path).split('.').next().unwrap_or_default();
        let is_main = name != "SKILL" && !name.contains(char::is_lowercase);
        let spans_file =
            self.document.sections().get(1).is_some_and(|it| it.level == 1 && it.end == self.document.text().len());
        let title = (is_main && spans_file).then(|| self.document.heading_of(1)).flatten();
        Surroundings::new(self.text(), &self.document, self.statement, title)
    }

    /// Whether it has its meaning from its place: a numbered step, a box to tick, a row.
    pub fn is_step(&self) -> bool {
        matches!(self.statement_kind(), Some(StatementKind::TableRow | StatementKind::Item { numbered: true }))
            || self.statement_text().starts_with("[ ] ")
    }

    /// Whether it only introduces what follows: "Run the tests with:".
    pub(super) fn is_lead_in(&self) -> bool {
        let is_followed = self.statement.is_some_and(|statement| statement + 1 < self.document.statements().len());
        is_followed && self.text().trim_end_matches(['*', '_']).ends_with([':', '：'])
    }

    pub(super) fn is_generated(&self) -> bool {
        base::ranges::overlaps(self.document.generated(), &self.range)
    }
}
