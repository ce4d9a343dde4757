//! What the instructions state of the repository, held against it. Each kind of statement has a file.

mod dependencies;
mod folders;
mod managers;
pub(crate) mod names;
mod own_versions;
pub(crate) mod styles;
mod untested;
pub(crate) mod versions;

use crate::{Page, echoes};
use agents::context::Entry;
use analysis::project::Project;
use markdown::Document;
use std::ops::Range;
use std::rc::Rc;

/// Each suspect costs some reading, so this many of one kind are looked at in one file.
const MAX_SUSPECTS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Tools,
    Layout,
}

#[derive(Clone, Debug)]
pub struct Contradiction {
    pub subject: Subject,
    pub range: Range<usize>,
    /// What the repository shows instead, and where.
    pub message: String,
    pub evidence: Option<Evidence>,
    /// The other places in the file that say the same.
    pub echoes: Vec<Range<usize>>,
    /// What makes all of them true. Empty when that takes a person.
    pub edits: Vec<(Range<usize>, String)>,
    /// Whether it misleads little, as the last number of a version does.
    pub is_minor: bool,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub path: Rc<str>,
    pub range: Range<usize>,
}

impl Evidence {
    fn new(path: &Rc<str>, range: Range<usize>) -> Self {
        Self { path: path.clone(), range }
    }

    /// `package.json:12`, or the path alone when the whole file is meant.
    pub(crate) fn cited(&self, project: &Project) -> String {
        let document = (!self.range.is_empty()).then(|| project.files.read(&self.path).ok()).flatten();
        let line = document.map(|document| format!(":{}", document.line(self.range.start)));
        project.display(&self.path) + &line.unwrap_or_default()
    }
}

impl Contradiction {
    /// "React 17" and "React 18.2" are both refuted by one line.
    fn has_the_cause_of(&self, other: &Self) -> bool {
        let line = |it: &Self| it.evidence.clone().filter(|it| !it.range.is_empty()).map(|it| (it.path, it.range));
        self.message == other.message || line(self).is_some() && line(self) == line(other)
    }

    fn add_echoes(&mut self, places: Vec<Range<usize>>) {
        let known = base::ranges::merged(self.echoes.iter().chain([&self.range]).cloned().collect());
        self.echoes.extend(places.into_iter().filter(|it| !base::ranges::overlaps(&known, it)));
    }

    fn new(range: Range<usize>, message: String, evidence: Option<Evidence>) -> Self {
        Self {
            subject: Subject::Tools,
            range,
            message,
            evidence,
            echoes: Vec::new(),
            edits: Vec::new(),
            is_minor: false,
        }
    }
}

/// Works on every core towards the [`contradictions`] of these.
pub fn read_ahead(project: &Project, entries: &[Entry]) {
    let pages: Vec<_> = entries.iter().filter_map(|entry| Some(Page::of(project, entry)?.document)).collect();
    Document::derive_ahead(&pages, |document, _| names::Names::new(document));
    Document::derive_ahead(&pages, |document, _| styles::Claims::new(document));
}

/// In order of place. A false fact that the file states several times is one contradiction.
pub fn contradictions(project: &Project, entry: &Entry) -> Vec<Contradiction> {
    let Some(page) = Page::of(project, entry) else { return Vec::new() };
    let (named, others) = (
        [versions::find, own_versions::find, dependencies::find],
        [managers::find, styles::find, folders::find, untested::find],
    );
    let mut all = by_cause(named.iter().flat_map(|find| find(&page)).collect());
    let lowered = std::cell::LazyCell::new(|| page.document.text().to_ascii_lowercase());
    all.iter_mut()
        .for_each(|found| found.add_echoes(echoes::of(page.document, &lowered, &lowered[found.range.clone()])));
    all.extend(by_cause(others.iter().flat_map(|find| find(&page)).collect()));
    all.sort_by_key(|found| found.range.start);
    all
}

fn by_cause(mut each: Vec<Contradiction>) -> Vec<Contradiction> {
    each.sort_by_key(|found| found.range.start);
    each.dedup_by_key(|found| found.range.start);
    let mut all: Vec<Contradiction> = Vec::new();
    for found in each {
        match all.iter_mut().find(|first| first.has_the_cause_of(&found)) {
            Some(first) => {
                first.is_minor &= found.is_minor;
                first.echoes.push(found.range);
                first.edits.extend(found.edits);
            }
            None => all.push(found),
        }
    }
    all
}
