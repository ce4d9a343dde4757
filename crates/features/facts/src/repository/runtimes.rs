//! The versions of Node.js, Python, Rust, Go, package managers and a few frameworks that the repository asks for.

use super::manifests::Manifests;
use super::{named, place_of, values};
use crate::version::{Requirement, Version};
use analysis::project::Project;
use markdown::Document;
use std::ops::Range;
use std::rc::Rc;

pub struct Declared {
    pub path: Rc<str>,
    pub range: Range<usize>,
    pub written: String,
    pub requirement: Requirement,
    /// Whether it chooses the version, rather than allowing some.
    pub is_pin: bool,
}

/// A runtime, a manifest's key for it, the operator of a bare number there, and what comes before the number.
const KEYS: [(&str, &str, &str, &str); 14] = [
    ("node", "/volta/node", "=", ""),
    ("node", "/engines/node", "=", ""),
    ("pnpm", "/packageManager", "=", "pnpm@"),
    ("pnpm", "/engines/pnpm", "=", ""),
    ("yarn", "/packageManager", "=", "yarn@"),
    ("yarn", "/engines/yarn", "=", ""),
    ("bun", "/packageManager", "=", "bun@"),
    ("bun", "/engines/bun", "=", ""),
    ("python", "/project/requires-python", "=", ""),
    ("python", "/tool/poetry/dependencies/python", "=", ""),
    ("rust", "/package/rust-version", ">=", ""),
    ("rust", "/workspace/package/rust-version", ">=", ""),
    ("edition", "/package/edition", "=", ""),
    ("edition", "/workspace/package/edition", "=", ""),
];

const JVM_BUILDS: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"];

/// A framework, the files that have its version, and the letters right before that number, in lower case.
const MARKS: [(&str, &[&str], &str); 3] = [
    (
        "spring-boot",
        JVM_BUILDS,
        "springboot springbootversion springframeworkbootversion bootstarterparentartifactidversion",
    ),
    ("kotlin", JVM_BUILDS, "kotlin kotlinversion kotlinjvmversion kotlinandroidversion kotlingradleplugin"),
    ("laravel", &["composer.json"], "laravelframework"),
];

/// The dotted numbers after one of `marks`, each with its operator.
fn marked<'a>(text: &'a str, marks: &'a str) -> impl Iterator<Item = &'a str> {
    let mut letters = String::new();
    text.split(['"', '\'', '<', '>', ':', '\n']).map(str::trim).filter(move |piece| {
        if piece.contains('.') && Version::read(piece.trim_start_matches(['^', '~'])).is_some() {
            let before = std::mem::take(&mut letters);
            return marks.split(' ').any(|mark| before.ends_with(mark));
        }
        letters.extend(piece.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()));
        false
    })
}

pub fn declared(project: &Project, runtime: &str) -> Rc<Vec<Declared>> {
    project.files.memo(&format!("{runtime} {}", project.root), || {
        let mut all = Vec::new();
        let mut add = |path: &Rc<str>, document: &Document, key: &str, written: &str, bare: &str| {
            let is_pin = bare == "=" && written.starts_with(|c: char| c.is_ascii_digit() || c == 'v');
            let (range, requirement) = (place_of(document, key, written), Requirement::parse(written, bare));
            all.push(Declared { path: path.clone(), range, written: written.to_owned(), requirement, is_pin });
        };
        let own_files: &[&str] = match runtime {
            "node" => &[".nvmrc", ".node-version"],
            "python" => &[".python-version"],
            "rust" => &["rust-toolchain"],
            "go" => &[".go-version"],
            "bun" => &[".bun-version"],
            _ => &[],
        };
        for (path, document) in named(project, own_files) {
            let lines =
                document.unmarked_text().lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
            lines.for_each(|line| add(&path, &document, line, line, "="));
        }
        for (path, document) in named(project, &[".tool-versions", "go.mod"]) {
            for (tool, version) in document.unmarked_text().lines().filter_map(|line| line.trim().split_once(' ')) {
                match (tool, runtime) {
                    ("go", "go") if path.ends_with("go.mod") => add(&path, &document, tool, version.trim(), ">="),
                    ("toolchain", "go") => add(&path, &document, tool, version.trim().trim_start_matches("go"), "="),
                    ("nodejs", "node") | ("golang", "go") => add(&path, &document, tool, version.trim(), "="),
                    _ if tool == runtime => add(&path, &document, tool, version.trim(), "="),
                    _ => {}
                }
            }
        }
        for (path, document) in named(project, &["mise.toml", ".mise.toml", "rust-toolchain.toml"]) {
            let values = values(&path, &document);
            let channel = values.pointer("/toolchain/channel").filter(|_| runtime == "rust").map(|it| ("channel", it));
            if let Some((key, value)) = channel.or(values["tools"].get(runtime).map(|it| (runtime, it))) {
                add(&path, &document, key, value.as_str().unwrap_or(""), "=");
            }
        }
        for (_, files, marks) in MARKS.iter().filter(|(name, ..)| *name == runtime) {
            for (path, document) in named(project, files) {
                marked(document.text(), marks).take(8).for_each(|number| add(&path, &document, number, number, "="));
            }
        }
        for manifest in &Manifests::of(project).all {
            for (_, pointer, bare, prefix) in KEYS.iter().filter(|(name, ..)| *name == runtime) {
                if let Some(written) = manifest.text(pointer).as_deref().and_then(|text| text.strip_prefix(prefix)) {
                    let written = written.split('+').next().unwrap_or(written);
                    add(&manifest.path, &manifest.document, base::path::name(pointer), written, bare);
                }
            }
        }
        all
    })
}
