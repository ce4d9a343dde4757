//! What each reference to another file does: paste it in, name it, or say when to read it.

use crate::context::Context;
use crate::document::{Mention, MentionForm};
use crate::path;
use crate::project::Project;
use serde::Serialize;
use std::ops::Range;
use std::rc::Rc;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ReferenceKind {
    Import,
    Pointer,
    /// A pointer that says when to read its target.
    ConditionalPointer,
    /// A pointer that orders its target read on every task: an import in all but name.
    MandatoryPointer,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub kind: ReferenceKind,
    pub range: Range<usize>,
    /// A pointer's target may be missing.
    pub target: Rc<str>,
    pub anchor: Option<String>,
}

/// The working imports, and the pointers to documents, in the text sent for one entry, in order.
pub fn in_entry(project: &Project, context: &Context, entry: usize) -> Vec<Reference> {
    let holder = &context.entries[entry];
    let mut references: Vec<Reference> = Vec::new();
    for import in context.imports.iter().filter(|import| import.holder == entry && import.entry().is_some()) {
        let (range, target) = (import.range.clone(), import.target.clone());
        references.push(Reference { kind: ReferenceKind::Import, range, target, anchor: None });
    }
    for mention in holder.document.mentions().iter().filter(|mention| mention.names_document()) {
        if mention.form != MentionForm::At {
            let target = resolve(project, &holder.path, mention).into();
            let (range, anchor) = (mention.range.clone(), mention.anchor.clone());
            references.push(Reference { kind: ReferenceKind::Pointer, range, target, anchor });
        }
    }
    references.sort_by_key(|reference| reference.range.start);
    references
}

/// The file that a mention in `holder` means: the first that exists of its readings, else the likeliest.
pub fn resolve(project: &Project, holder: &str, mention: &Mention) -> String {
    let real = project.files.real(holder);
    if mention.path.is_empty() {
        return real.to_string();
    }
    let (beside, beside_link) = (path::folder(&real), path::folder(holder));
    // People write links from the file, and other paths from where they work.
    let bases = match mention.form {
        MentionForm::Link | MentionForm::At => [beside, beside_link, &project.folder, &project.root],
        MentionForm::Code | MentionForm::Bare => [&project.folder, beside, beside_link, &project.root],
    };
    let reading = |base: &str| path::expand(base, &project.environment.home, &mention.path);
    let from_root = mention.path.strip_prefix('/').map(|rest| path::join(&project.root, rest.trim_start_matches('/')));
    let mut readings = from_root.into_iter().chain(bases.into_iter().map(reading));
    readings.find(|path| project.files.exists(path)).unwrap_or_else(|| reading(bases[0]))
}

/// Whether an import hands over the project's main instructions, and so must stay.
pub fn is_shim(_project: &Project, _context: &Context, import: &crate::context::Import) -> bool {
    path::name(&import.target) == "AGENTS.md"
}
