//! The words of the source code. It is read only to excuse a library that the manifests and lockfiles lack.

use super::Ecosystem;
use crate::expected;
use analysis::project::Project;
use base::path;
use rustc_hash::FxHashSet;
use std::rc::Rc;

const EXTENSIONS: &str = "js jsx mjs cjs ts tsx mts cts vue svelte astro css scss py pyi rs go rb java kt cs swift \
    php dart ex c cc cpp h sh ps1 sql prisma graphql tf nix gradle yaml yml toml ini cfg example";
/// Pages and their templates, which may load a library from a CDN.
const PAGES: &str = "html htm ejs erb hbs njk jinja j2 liquid pug twig tmpl gohtml templ cshtml razor heex";
/// A repository with more is not read, and so proves nothing absent.
const MAX_FILES: usize = 2_500;
/// One with fewer is yet to be written.
const MIN_FILES: usize = 10;

/// Each distinct word or package name once, in lower case, on a line of its own.
struct Words(Option<String>);

/// Whether the whole source was read, and no file holds any of `names`, which are in lower case.
pub fn lack(project: &Project, mut names: impl Iterator<Item = String>) -> bool {
    let words = project.files.memo(&project.root, || Words(words(project)));
    words.0.as_ref().is_some_and(|words| {
        !names.any(|name| {
            // A longer name is found inside `StripeClient` too.
            let is_whole = |at: usize| {
                let is_letter = |c: char| c.is_ascii_alphabetic();
                name.len() > 5 || !words[..at].ends_with(is_letter) && !words[at + name.len()..].starts_with(is_letter)
            };
            memchr::memmem::find_iter(words.as_bytes(), &name).any(is_whole)
        })
    })
}

/// Whether `folder` holds enough source for an absence to mean something.
pub fn is_written(project: &Project, folder: &str) -> bool {
    let tree = project.files.tree(&project.root);
    tree.files.iter().filter(|it| path::is_within(it, folder) && expected::is_source(it)).nth(MIN_FILES - 1).is_some()
}

pub fn has_code_in(project: &Project, ecosystem: Ecosystem) -> bool {
    struct HasCode(bool);
    let extensions: &[&str] = match ecosystem {
        Ecosystem::JavaScript => &["js", "jsx", "mjs", "cjs", "ts", "tsx", "vue", "svelte", "html"],
        Ecosystem::Python => &["py", "ipynb"],
        Ecosystem::Rust => &["rs"],
        Ecosystem::Go => &["go"],
        Ecosystem::Other => &[],
    };
    let is_code = |file: &Rc<str>| path::extension(file).is_some_and(|it| extensions.contains(&it));
    let search = || HasCode(project.files.tree(&project.root).files.iter().any(is_code));
    project.files.memo(&format!("{ecosystem:?} {}", project.root), search).0
}

pub fn is_page(file: &str) -> bool {
    has_extension(file, PAGES)
}

fn has_extension(file: &str, extensions: &str) -> bool {
    path::extension(file).is_some_and(|own| extensions.split(' ').any(|known| known == own))
}

fn words(project: &Project) -> Option<String> {
    let tree = project.files.tree(&project.root);
    let is_source =
        |file: &&Rc<str>| (has_extension(file, EXTENSIONS) || is_page(file)) && !path::name(file).contains("-lock.");
    let files: Vec<&Rc<str>> = tree.files.iter().filter(is_source).collect();
    if tree.is_cut_short || !(MIN_FILES..=MAX_FILES).contains(&files.len()) {
        return None;
    }
    let documents: Vec<_> = files.into_iter().filter_map(|file| project.files.read(file).ok()).collect();
    let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"-_@/.".contains(byte);
    let all = documents.iter().flat_map(|document| document.text().as_bytes().split(is_gap));
    let distinct: FxHashSet<&[u8]> = all.filter(|word| (2..200).contains(&word.len())).collect();
    String::from_utf8(distinct.into_iter().collect::<Vec<_>>().join(&b'\n').to_ascii_lowercase()).ok()
}
