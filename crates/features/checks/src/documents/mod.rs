//! Large documents that are read in pieces: instruction files, and the files that resident text points to.

mod duplicate_anchor;
mod missing_entry;
mod restated_source;

use super::{Check, Scan};
use crate::stale::expected;
use agents::context::Load;
use analysis::references;
use base::path;
use markdown::Document;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub static CHECKS: &[&Check] = &[&missing_entry::CHECK, &duplicate_anchor::CHECK, &restated_source::CHECK];

type File = (Rc<str>, Rc<Document>);

/// The project's Markdown files that are resident, or that resident text points to, whether wanted or not.
fn near(scan: &Scan) -> Rc<Vec<File>> {
    struct Near(Rc<Vec<File>>);
    let project = scan.project;
    let find = || {
        let (mut seen, mut written, mut files) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        let entries = scan.contexts.iter().flat_map(|context| &context.entries);
        for entry in entries.filter(|entry| entry.load == Load::Always && written.insert(&entry.real)) {
            let mentions = entry.document.mentions().iter().filter(|mention| mention.names_document());
            let targets =
                mentions.map(|mention| project.files.real(&references::resolve(project, &entry.path, mention)));
            for real in std::iter::once(entry.real.clone()).chain(targets) {
                if real.ends_with(".md") && path::is_within(&real, &project.root) && seen.insert(real.clone()) {
                    files.extend(project.files.read(&real).map(|document| (real, document)));
                }
            }
        }
        Near(Rc::new(files))
    };
    project.derived(find).0.clone()
}

/// Those of them and of the instruction files that are wanted.
fn wanted(scan: &Scan) -> Vec<File> {
    let own = scan.files().filter(|entry| markdown::is_document(&entry.real));
    let mut files: Vec<File> = own.map(|entry| (entry.real.clone(), entry.document.clone())).collect();
    if scan.focus.is_none() || files.is_empty() {
        let known: FxHashSet<Rc<str>> = files.iter().map(|(real, _)| real.clone()).collect();
        let is_kept = |real: &str| scan.wants(real) && !expected::is_record(scan.project, real);
        files.extend(near(scan).iter().filter(|(real, _)| is_kept(real) && !known.contains(real)).cloned());
    }
    files
}
