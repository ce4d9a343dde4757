//! Names of files, sections and scripts that are no longer there.

mod absence;
mod bare_name;
pub(crate) mod correct_path;
mod misplaced;
pub mod missing_path;
mod missing_script;
mod reason;
pub(crate) mod stale_fact;
mod standing;
pub mod suggestion;
mod unmarked;
pub(crate) mod windows_path;

pub use facts::script_names;
pub(crate) use facts::{cues, expected};

use super::{Check, Scan};
use crate::fixes::contexts;
use agents::context::{Entry, Load, Role};
use analysis::project::Project;
use analysis::references;
use base::path;
use diet::moves::destination::DEFAULT_FOLDERS;
use diet::wording::is_own_pointer;
use edit::action::Place;
use files::Tree;
use markdown::Document;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use unmarked::Unmarked;

pub static CHECKS: &[&Check] =
    &[&missing_path::CHECK, &missing_script::CHECK, &stale_fact::CHECK, &windows_path::CHECK];

/// Each missing name costs some searching and reading, so this many are looked at in one file.
const MAX_SUSPECTS: usize = 2_000;

fn tree(project: &Project) -> Rc<Tree> {
    project.files.tree(&project.root)
}

fn unmarked(document: &Document) -> Rc<Unmarked> {
    document.derived(|| Unmarked::find(document))
}

/// The wanted instruction files, and the documents that a diet made of their text.
fn pages(scan: &Scan) -> Vec<Entry> {
    let mut pages: Vec<Entry> = scan.files().map(as_page).collect();
    if scan.focus.is_none() || pages.is_empty() {
        pages.extend(Moved::of(scan.project).0.iter().filter(|page| scan.wants(&page.real)).cloned());
    }
    pages
}

/// An `AGENTS.md` is a main file, whichever agent gets it through a shim.
fn as_page(entry: &Entry) -> Entry {
    let is_main = entry.role == Role::Import && agents::MAIN_FILE_NAMES.contains(&path::name(&entry.real));
    Entry { role: if is_main { Role::Instructions } else { entry.role }, ..entry.clone() }
}

/// One that is imported beside the instructions, such as a plan, a log or a guide.
pub(crate) fn is_side_document(entry: &Entry) -> bool {
    entry.role == Role::Import
        && entry.importer.is_some()
        && !agents::MAIN_FILE_NAMES.contains(&path::name(&entry.real))
}

/// The page that a fix is asked for.
fn page_at(project: &Project, place: &Place) -> Option<Entry> {
    let contexts = contexts(project);
    let loaded = contexts.iter().find_map(|it| Some(as_page(&it.entries[it.entries_for(&place.real).next()?])));
    loaded.or_else(|| Moved::of(project).0.iter().find(|page| page.real == place.real).cloned())
}

/// Documents that are in a diet's own folder, or behind a pointer in its words. Each is read as if it were imported.
struct Moved(Vec<Entry>);

impl Moved {
    fn of(project: &Project) -> Rc<Self> {
        project.derived(|| {
            let contexts = contexts(project);
            let entries = || contexts.iter().flat_map(|context| &context.entries);
            let mut seen: FxHashSet<Rc<str>> = entries().map(|entry| entry.real.clone()).collect();
            let mut pages = Vec::new();
            for holder in entries().filter(|entry| entry.load == Load::Always) {
                for mention in holder.document.mentions().iter().filter(|mention| mention.names_document()) {
                    let real = project.files.real(&references::resolve(project, &holder.path, mention));
                    let Some(below) = path::below(&real, &project.root) else { continue };
                    let is_moved = below.split('/').any(|name| DEFAULT_FOLDERS.contains(&name))
                        || is_own_pointer(&holder.document, &mention.range);
                    if is_moved
                        && seen.insert(real.clone())
                        && let Ok(document) = project.files.read(&real)
                    {
                        pages.push(Entry {
                            path: real.clone(),
                            real,
                            document,
                            role: Role::Import,
                            importer: None,
                            ..holder.clone()
                        });
                    }
                }
            }
            Self(pages)
        })
    }
}

/// An imported `package.json` or source file gives no instructions.
pub(crate) fn is_prose(entry: &Entry) -> bool {
    entry.role != Role::Import || markdown::is_document(&entry.real)
}

/// Skills, commands and sub-agents are often written for any project, so what they name need not be in this one.
fn is_portable(entry: &Entry) -> bool {
    matches!(entry.role, Role::Skill | Role::Command | Role::SubAgent | Role::OutputStyle | Role::Memory)
}
