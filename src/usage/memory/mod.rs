//! Memory files, such as MEMORY.md. Each section with text of its own is an entry.

mod stamps;

pub use stamps::{Stamping, created, is_stamp, stamp};

use super::evidence::{Evidence, SectionUse, Status};
use crate::context::{Entry, Reach, Role};
use crate::document::{self, Document};
use crate::path;
use crate::plan::{Step, Verdict};
use crate::project::Project;
use std::rc::Rc;

pub fn is_memory(entry: &Entry) -> bool {
    entry.role == Role::Memory
}

pub struct MemoryFile<'a> {
    pub real: Rc<str>,
    pub document: Rc<Document>,
    /// Each entry's section, and what the audit found.
    pub entries: Vec<(usize, &'a SectionUse)>,
}

/// The memory files that `evidence` covers.
pub fn files<'a>(project: &Project, evidence: &'a Evidence) -> Vec<MemoryFile<'a>> {
    let wikis = &project.config.audit;
    let mut files: Vec<MemoryFile> = Vec::new();
    for context in project.agents().iter().map(|agent| project.context(agent, Reach::Start)) {
        for Entry { real, document, .. } in context.entries.iter().filter(|entry| is_memory(entry)) {
            let is_entry = |section: &document::Section| {
                let is_title = section.level == 0 || section.level == 1 && section.end > section.range.end;
                let points_to = |wiki: &str| document[section.range.clone()].contains(wiki);
                // What a move leaves behind: the heading and a pointer.
                let has_moved =
                    section.statements.len() == 2 && (points_to(&wikis.private_wiki) || points_to(&wikis.shared_wiki));
                !is_title && !has_moved && section.statements.len() > 1
            };
            let sections = document.sections().iter().enumerate().filter(|(_, section)| is_entry(section));
            let entries =
                sections.filter_map(|(index, _)| Some((index, evidence.section(project, real, document, index)?)));
            let entries: Vec<_> = entries.collect();
            if !entries.is_empty() && files.iter().all(|known| known.real != *real) {
                files.push(MemoryFile { real: real.clone(), document: document.clone(), entries });
            }
        }
    }
    files
}

/// The wiki page for an entry of the memory file at `real`: in the shared wiki if the config routes its heading
/// there, and else in the private one.
pub fn destination(project: &Project, real: &str, heading: &str) -> String {
    let config = &project.config.audit;
    // A heading is not a path, so a slash in it must not stop a `*`.
    let plain = |text: &str| text.to_lowercase().replace('/', " ");
    let is_shared = config.shared.iter().any(|pattern| fast_glob::glob_match(plain(pattern), plain(heading)));
    let wiki = if is_shared { beside(project, real, &config.shared_wiki) } else { private_wiki(project, real) };
    let slug = document::slug(heading);
    let words: Vec<&str> = slug[..slug.floor_char_boundary(80)].split('-').filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "entry".to_owned() } else { words.join("-") };
    path::join(&wiki, &(name + ".md"))
}

pub fn private_wiki(project: &Project, real: &str) -> String {
    beside(project, real, &project.config.audit.private_wiki)
}

fn beside(project: &Project, real: &str, folder: &str) -> String {
    path::expand(path::folder(real), &project.environment.home, folder)
}

/// A plan step for each cold entry, with its sub-sections.
pub fn cold_steps(project: &Project, evidence: &Evidence) -> Vec<Step> {
    let mut steps = Vec::new();
    for MemoryFile { real, document, entries } in files(project, evidence) {
        let mut covered = 0;
        for (index, found) in entries.into_iter().filter(|(_, found)| found.status == Status::Cold) {
            let section = &document.sections()[index];
            if section.range.start < covered {
                continue;
            }
            covered = section.end;
            steps.push(Step {
                verdict: Verdict::Demote,
                path: found.path.clone(),
                heading: found.heading.clone(),
                line: document.line(section.range.start),
                end_line: document.last_line(&(section.range.start..section.end)),
                tokens: found.tokens,
                reason: format!("It is {}.", found.summary()),
                destination: Some(project.display(&destination(project, &real, &found.heading))),
                ..Step::default()
            });
        }
    }
    steps
}
