//! The manifests and settings of the repository. Each is read when first asked for, and parsed once for each text.

pub mod formatters;
pub mod lockfiles;
pub mod manifests;
pub mod runtimes;
pub mod scripts;
pub mod sources;

use analysis::project::Project;
use base::path;
use markdown::Document;
use serde_json::Value;
use std::ops::Range;
use std::rc::Rc;

/// Of the files that only excuse a suspect line, no more are read.
const MAX_TOOL_FILES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ecosystem {
    JavaScript,
    Python,
    Rust,
    Go,
    /// Its manifests are only searched for a few versions.
    Other,
}

pub type File = (Rc<str>, Rc<Document>);

/// The readable files with one of these names, anywhere in the repository.
pub fn named(project: &Project, names: &[&str]) -> Vec<File> {
    let tree = project.files.tree(&project.root);
    read_all(project, names.iter().flat_map(|name| tree.named(name)))
}

fn read_all<'a>(project: &Project, files: impl Iterator<Item = &'a Rc<str>>) -> Vec<File> {
    files.filter_map(|file| Some((file.clone(), project.files.read(file).ok()?))).collect()
}

/// Workflows, images, task runners and pages, in lower case. What they name is in use, though no manifest has it.
pub struct ToolFiles(Vec<String>);

impl ToolFiles {
    pub fn of(project: &Project) -> Rc<Self> {
        const STARTS: &str = "Dockerfile docker-compose compose. Makefile justfile Taskfile .pre-commit-config tox.ini \
            noxfile setup.cfg setup.py environment.y Pipfile deno.json .gitlab-ci devcontainer.json flake.nix lefthook";
        project.files.memo(&project.root, || {
            let tree = project.files.tree(&project.root);
            let is_tool_file = |file: &&Rc<str>| {
                STARTS.split(' ').any(|start| path::name(file).starts_with(start))
                    || file.contains("/.github/workflows/")
            };
            let pages = tree.files.iter().filter(|file| sources::is_page(file)).take(MAX_TOOL_FILES / 10);
            let files = tree.files.iter().filter(is_tool_file).take(MAX_TOOL_FILES).chain(pages);
            Self(read_all(project, files).iter().map(|(_, document)| document.text().to_lowercase()).collect())
        })
    }

    /// The rest of each line that holds `words`.
    pub fn after<'a>(&'a self, words: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().flat_map(move |text| {
            let starts = memchr::memmem::find_iter(text.as_bytes(), words);
            let starts = starts.filter(|at| !text[..*at].ends_with(|c: char| c.is_ascii_alphabetic()));
            starts.map(|at| {
                text[at + words.len()..text.floor_char_boundary(at + words.len() + 100)].lines().next().unwrap_or("")
            })
        })
    }
}

/// A JSON or TOML file's values. `Null` when it doesn't parse.
pub fn values(file: &str, document: &Document) -> Rc<Value> {
    document.derived(|| match file.ends_with(".toml") {
        true => toml::from_str(document.unmarked_text()).unwrap_or_default(),
        false => loose_json(document.unmarked_text()),
    })
}

/// With comments, bare keys and single quotes, so that a plain object in JavaScript passes too.
fn loose_json(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default()
}

/// Where a key is written. The parsers keep no places, so this is its first line that also holds `value`.
pub fn place_of(document: &Document, key: &str, value: &str) -> Range<usize> {
    let text = document.text();
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_/@".contains(c);
    let places = text.match_indices(key).map(|(at, _)| at..at + key.len());
    let mut whole =
        places.filter(|it| !text[..it.start].ends_with(is_in_name) && !text[it.end..].starts_with(is_in_name));
    let first = whole.clone().next();
    whole.find(|it| document[document.whole_lines(it.clone())].contains(value)).or(first).unwrap_or(0..0)
}
