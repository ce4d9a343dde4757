//! What the repository itself shows, and the instructions that contradict it or only repeat it.

pub mod commands;
pub mod cues;
pub mod echoes;
pub mod expected;

mod claims;
mod drawing;
mod products;
mod repeats;
mod repository;
mod stance;
mod version;

pub use claims::{Contradiction, Evidence, Subject, contradictions, read_ahead};
pub use repeats::{Repeat, repeats};
pub use repository::manifests::is_dependency;
pub use repository::scripts::{Defined, package_lacks, script_names};
pub use repository::sources::is_written;
pub use stance::{is_in_dated_entry, is_in_long_statement, is_set_aside};

use agents::context::{Entry, Role};
use analysis::project::Project;
use base::path;
use drawing::Drawings;
use language::lists::facts::{DEPENDENCIES, STACK};
use markdown::Document;

/// Pasted text has no-break spaces, and Japanese has wide ones.
const BLANKS: [char; 3] = [' ', '\u{A0}', '\u{3000}'];

/// An instruction file that speaks of this repository.
struct Page<'a> {
    project: &'a Project,
    document: &'a Document,
    /// The folder that it speaks for.
    base: &'a str,
    /// False for rules and imports, which are often carried from one project to the next.
    is_main: bool,
}

impl<'a> Page<'a> {
    /// `None` for skills, commands and a user's own files, which are often written for any project.
    fn of(project: &'a Project, entry: &'a Entry) -> Option<Self> {
        let is_instructions = matches!(entry.role, Role::Instructions | Role::Rule)
            || entry.role == Role::Import && markdown::is_document(&entry.real);
        let folder = path::folder(&entry.real);
        let is_own = path::is_within(&entry.path, &project.root) && path::is_within(folder, &project.root);
        let is_sample = path::below(folder, &project.folder).is_some_and(|below| below.contains("_template"));
        if !is_instructions || !is_own || is_sample || expected::describes_another_state(project, entry) {
            return None;
        }
        // `.claude/rules/style.md` speaks for the folder that holds `.claude`.
        let below_root = path::ancestors(folder).take_while(|above| above.len() > project.root.len());
        let hidden = below_root.filter(|above| path::name(above).starts_with('.')).last();
        let own = hidden.map_or(folder, path::folder);
        let is_far_import = entry.role == Role::Import && entry.load.is_resident();
        let base = if is_far_import { &project.folder } else { own };
        Some(Self { project, document: &entry.document, base, is_main: entry.role == Role::Instructions })
    }

    /// In a list of what the project is built with, or in a note beside a folder of its tree.
    fn lists_its_stack_at(&self, offset: usize) -> bool {
        let is_in_note = || {
            let (drawings, statement) = (Drawings::of(self.document), self.document.statement_at(offset)?);
            let drawing = &drawings.0[drawings.0.binary_search_by_key(&statement, |it| it.statement).ok()?];
            drawing.nodes.iter().find(|node| node.note.contains(&offset))?;
            drawing.places(self)
        };
        stance::topics(self.document, offset) & (STACK | DEPENDENCIES) != 0 || is_in_note().is_some()
    }

    /// Whether a file of the repository can prove this page wrong: it lies above or below it, and is no sample.
    fn answers_to(&self, file: &str) -> bool {
        const SAMPLES: [&str; 12] = [
            "example",
            "examples",
            "samples",
            "template",
            "templates",
            "fixtures",
            "__fixtures__",
            "testdata",
            "vendor",
            "third_party",
            "archive",
            "skills",
        ];
        let folder = path::folder(file);
        let is_own = |rest: &str| !rest.split('/').any(|name| name.starts_with('.') || SAMPLES.contains(&name));
        path::is_within(self.base, folder) || path::below(folder, self.base).is_some_and(is_own)
    }
}
