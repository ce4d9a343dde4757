//! What a Context costs.

use crate::context::{Context, Entry};
use crate::project::Project;
use crate::tokens::Family;

/// Tokens in `text`. The project supplies the table of a family that is loaded on demand.
pub fn text_tokens(_project: &Project, _family: Family, _text: &str) -> usize {
    unimplemented!()
}

/// Tokens in the text sent for an entry, without its wrapper.
pub fn entry_tokens(project: &Project, context: &Context, entry: &Entry) -> usize {
    text_tokens(project, context.family, &entry.text())
}

/// Everything that the user's files add to every session: text, wrappers and listings.
pub fn resident_tokens(project: &Project, context: &Context) -> usize {
    let count = |text: &String| text_tokens(project, context.family, text);
    let entries = context.resident().map(|entry| entry_tokens(project, context, entry) + count(&entry.wrapper));
    entries.chain(context.overhead.iter().map(count)).sum()
}
