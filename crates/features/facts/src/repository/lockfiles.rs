//! Lockfiles run to megabytes, so they are searched for one package's entry and never parsed.

use super::{Ecosystem, named};
use crate::version::Version;
use analysis::project::Project;
use markdown::Document;
use std::ops::Range;
use std::rc::Rc;

pub struct Locked {
    pub path: Rc<str>,
    pub range: Range<usize>,
    pub version: Version,
}

/// Every version of a package that some lockfile has.
pub fn locked(project: &Project, ecosystem: Ecosystem, name: &str) -> Rc<Vec<Locked>> {
    let names: &[&str] = match ecosystem {
        Ecosystem::JavaScript => &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
        Ecosystem::Python => &["uv.lock", "poetry.lock", "pdm.lock"],
        Ecosystem::Rust => &["Cargo.lock"],
        Ecosystem::Go | Ecosystem::Other => &[],
    };
    project.files.memo(&format!("{ecosystem:?} {name} {}", project.root), || {
        named(project, names).iter().flat_map(|(path, document)| entries(path, document, name)).collect()
    })
}

fn entries(path: &Rc<str>, document: &Document, name: &str) -> Vec<Locked> {
    // What opens the package's entry, and what stands between that and its version.
    let (opening, label) = match base::path::name(path) {
        "package-lock.json" => (format!("\"node_modules/{name}\": {{"), "\"version\": \""),
        "pnpm-lock.yaml" | "bun.lock" => (format!("{name}@"), ""),
        "yarn.lock" => (format!("{name}@"), "  version"),
        _ => (format!("\nname = \"{}\"", name.to_lowercase()), "version = \""),
    };
    let text = document.text();
    let entry = |at: usize| {
        let before = text[..at].trim_end_matches(['"', '\'']);
        if opening.ends_with('@') && !before.ends_with([' ', '\n', '[']) && !before.ends_with(" /") {
            return None;
        }
        let rest = &text[at + opening.len()..text.floor_char_boundary(at + opening.len() + 300)];
        let number = rest.split_once(label)?.1.trim_start_matches([':', ' ', '"']);
        let start = number.as_ptr().addr() - text.as_ptr().addr();
        Version::read(number).map(|(version, length)| Locked {
            path: path.clone(),
            range: start..start + length,
            version,
        })
    };
    memchr::memmem::find_iter(text.as_bytes(), &opening).filter_map(entry).collect()
}
