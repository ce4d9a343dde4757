//! Walks along the heading tree.

use crate::Document;
use std::ops::Range;

impl Document {
    /// Whether a heading names the whole file rather than a part.
    pub fn is_title(&self, section: usize) -> bool {
        let sections = self.sections();
        let is_title = || sections[1].end == self.text().len() || sections[1].level == 1 && sections[2].level > 1;
        section == 1 && sections.len() > 2 && is_title()
    }

    /// The section after the last descendant of `section`.
    pub fn after(&self, section: usize) -> usize {
        let sections = self.sections();
        sections.partition_point(|other| other.range.start < sections[section].end).max(section + 1)
    }

    pub fn children(&self, section: usize) -> impl Iterator<Item = usize> {
        let end = self.after(section);
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(section + 1), move |child| inside(self.after(*child)))
    }

    /// The sections whose headings are in `parts`, without those below them.
    pub fn top_sections(&self, parts: &[Range<usize>]) -> Vec<usize> {
        let sections = self.sections();
        let tops = parts.iter().flat_map(|part| {
            let first = sections.partition_point(|section| section.range.start < part.start).max(1);
            let inside = |at: usize| sections.get(at).filter(|it| it.range.start < part.end).map(|_| at);
            std::iter::successors(inside(first), move |top| inside(self.after(*top)))
        });
        tops.collect()
    }

    /// The parent of a section, unless that is the title.
    pub fn chapter(&self, section: usize) -> Option<usize> {
        self.sections()[section].parent.filter(|parent| !self.is_title(*parent))
    }
}
