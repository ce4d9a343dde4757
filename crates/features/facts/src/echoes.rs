//! Once words are known to be false, the owner wants every place that has them, however it is worded.

use crate::{expected, stance};
use analysis::project::Project;
use base::path;
use markdown::Document;
use std::ops::Range;

/// No reader looks at more.
const MAX_ECHOES: usize = 100;

/// Where `words` stand by themselves in `text`, which is the document's in some case.
pub fn of(document: &Document, text: &str, words: &str) -> Vec<Range<usize>> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let places = memchr::memmem::find_iter(text.as_bytes(), words).map(|at| at..at + words.len()).take(MAX_ECHOES);
    let is_mention = |it: &Range<usize>| {
        !text[..it.start].ends_with(is_in_word)
            && !text[it.end..].starts_with(is_in_word)
            && !stance::is_set_aside(document, it.start)
    };
    places.filter(is_mention).collect()
}

/// Where a missing path is written, or just its name if no file has that.
pub fn of_path(project: &Project, document: &Document, written: &str) -> Vec<Range<usize>> {
    let (text, name) = (document.text(), path::name(written));
    if expected::has_file_extension(name) && project.files.tree(&project.root).named(name).is_empty() {
        return of(document, text, name);
    }
    let mut places = if written.trim_matches('/').contains('/') { of(document, text, written) } else { Vec::new() };
    places.retain(|it| !text[..it.start].ends_with('/'));
    places
}
