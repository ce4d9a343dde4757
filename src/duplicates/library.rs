//! Whether a passage restates a skill or a document that the agent can read on demand.

use super::index::Index;
use super::passage::Spot;
use super::sketch::{Sketch, UnitKind};
use super::{judge, matching};
use crate::context::{Load, Reach, Role};
use crate::document::Document;
use crate::project::Project;
use crate::references::{self, ReferenceKind};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

pub struct Library {
    /// By real path.
    files: Vec<(Rc<str>, Rc<Document>)>,
    sketches: Vec<Rc<Sketch>>,
    index: Index,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restatement {
    /// The real path of the file that says it already.
    pub path: Rc<str>,
    /// The section there that holds the first of it.
    pub section: usize,
    /// The passage's statements that the file doesn't say in full.
    pub missing: Vec<Range<usize>>,
}

impl Library {
    /// The project's skills, and the documents that resident text points to.
    pub fn of(project: &Project) -> Self {
        let mut files = BTreeMap::new();
        for agent in project.agents() {
            let context = project.context(agent, Reach::Tree);
            for (number, entry) in context.entries.iter().enumerate() {
                if entry.role == Role::Skill && entry.load == Load::OnDemand {
                    files.insert(entry.real.clone(), entry.document.clone());
                } else if entry.load == Load::Always {
                    let pointers = references::in_entry(project, &context, number)
                        .into_iter()
                        .filter(|found| found.kind != ReferenceKind::Import);
                    let targets = pointers.map(|pointer| project.files.real(&pointer.target)).filter(|real| {
                        crate::path::is_within(real, &project.root)
                            && context.entries_for(real).all(|entry| context.entries[entry].load != Load::Always)
                    });
                    files.extend(targets.filter_map(|real| Some((real.clone(), project.files.read(&real).ok()?))));
                }
            }
        }
        let files: Vec<_> = files.into_iter().collect();
        let sketches: Vec<_> = files.iter().map(|(_, document)| Sketch::of_body(document)).collect();
        Self { index: Index::new(&sketches), files, sketches }
    }

    /// The one file that has at least two thirds of the statements in `range`.
    pub fn restated(&self, real: &str, document: &Document, range: Range<usize>) -> Option<Restatement> {
        let sketch = Sketch::of_body(document);
        let from = sketch.units.partition_point(|unit| unit.range.start < range.start);
        let units: Vec<_> = sketch.units[from..]
            .iter()
            .take_while(|unit| unit.range.start < range.end)
            .filter(|unit| unit.kind != UnitKind::Sentence)
            .collect();
        // For each file, the units it has: their position, the section there, and whether it says all of it.
        let mut found = BTreeMap::<usize, Vec<(usize, usize, bool)>>::new();
        let mut texts = Vec::new();
        for (position, unit) in units.iter().enumerate() {
            self.index.search(unit, sketch.keys(unit), &mut texts);
            let text = &document[unit.range.clone()];
            for occurrence in
                texts.iter().flat_map(|text| self.index.occurrences(*text).iter().take(matching::MOST_OCCURRENCES))
            {
                let file = occurrence.sketch as usize;
                let (path, other) = &self.files[file];
                let twin = Spot::new(path, other, &self.sketches[file].units[occurrence.unit as usize]);
                if **path != *real && matching::compare((unit.kind, text), (twin.kind, twin.text())).is_duplicate() {
                    let is_complete = unit.kind == UnitKind::Code || judge::covers(twin.statement_text(), text);
                    found.entry(file).or_default().push((position, twin.section().unwrap_or(0), is_complete));
                }
            }
        }
        for said in found.values_mut() {
            said.sort_by_key(|(position, _, is_complete)| (*position, !is_complete));
            said.dedup_by_key(|(position, ..)| *position);
        }
        let (file, said) = found
            .into_iter()
            .max_by_key(|(_, said)| said.len())
            .filter(|(_, said)| said.len() >= 2 && said.len() * 3 >= units.len() * 2)?;
        let is_said =
            |position: usize| said.binary_search_by_key(&position, |found| found.0).is_ok_and(|at| said[at].2);
        let missing = (0..units.len())
            .filter(|position| !is_said(*position))
            .map(|position| units[position].range.clone())
            .collect();
        Some(Restatement { path: self.files[file].0.clone(), section: said[0].1, missing })
    }
}
