//! Text as it reads in its new file.

use super::{Source, starting_in};
use crate::actions::wording::{self, Imports};
use crate::change::section_number;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// `lines` for the file at `to`, with `\n` line endings and none at the end. Its highest heading gets `level`.
pub(super) fn text(source: &Source, lines: &Range<usize>, to: &str, level: u8) -> String {
    let document = &source.document;
    let mut edits = wording::rebasing(source.project, &source.real, document, lines.clone(), to, Imports::Kept);
    let sections = &document.sections()[document.section_at(lines.start)..=document.section_at(lines.end - 1)];
    let headed = || sections.iter().filter(|section| section.level > 0 && section.range.start >= lines.start);
    let highest = headed().map(|section| section.level).min().unwrap_or(level);
    for section in headed() {
        let marks = "#".repeat(usize::from((section.level - highest + level).min(6)));
        let title = &section.heading;
        // Underlined and bold headings become plain ones, since only those have every level.
        edits.push((section.range.start..title.start.max(section.range.start), marks + " "));
        edits.extend((!title.is_empty()).then(|| (title.end..section.body_start.min(lines.end), "\n".to_owned())));
    }
    let numbers = |sections: &mut dyn Iterator<Item = &crate::document::Section>| -> FxHashSet<String> {
        sections.filter_map(|section| section_number(&document[section.heading.clone()])).collect()
    };
    if document[lines.clone()].contains('§') {
        let left_behind = &numbers(&mut document.sections().iter()) - &numbers(&mut headed());
        let origin = source.pointer_to(&source.real) + " ";
        for sign in document[lines.clone()].match_indices('§').map(|(sign, _)| lines.start + sign) {
            if section_number(&document[sign..lines.end]).is_some_and(|number| left_behind.contains(&number)) {
                edits.push((sign..sign, origin.clone()));
            }
        }
    }
    let text = wording::spliced(document, lines.clone(), edits).trim_end().to_owned() + &definitions(source, lines);
    text.replace("\r\n", "\n")
}

/// The definitions, from elsewhere in the file, of the web links in `lines`. Local links are rebased inline.
fn definitions(source: &Source, lines: &Range<usize>) -> String {
    let document = &source.document;
    let destinations =
        starting_in(document.links(), lines, |link| link.range.start).iter().map(|link| &link.destination);
    let elsewhere = destinations.filter(|at| !lines.contains(&at.start) && document[(*at).clone()].contains(':'));
    let defining = super::held::merged(elsewhere.map(|at| document.whole_lines(at.clone())).collect());
    let copies: String = defining.into_iter().map(|line| format!("\n{}", document[line].trim())).collect();
    if copies.is_empty() { copies } else { format!("\n{copies}") }
}
