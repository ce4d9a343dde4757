//! Split a large reference into a short index and one file per topic.
//!
//! ```text
//! ## Services
//! ### Billing
//! …
//! ### Search
//! …
//! ```
//! becomes
//! ```text
//! ## Services
//!
//! Before working on one of these topics, read its file:
//!
//! - Billing → `agent-docs/services/billing.md`
//! - Search → `agent-docs/services/search.md`
//! ```

use super::destination::Names;
use super::label::Label;
use super::residue::{self, Signpost};
use super::{Cut, demote, moved};
use crate::wording::name;
use edit::{Change, Refusal};

pub const MIN_TOPICS: usize = 3;

pub(super) fn build(cut: &Cut, change: &mut Change) -> Result<(), Refusal> {
    let (source, document, folder) = (cut.source, &cut.source.document, cut.target()?);
    let whole = source.headed(&cut.lines).filter(|section| source.subtree(*section) == cut.lines);
    let topics =
        whole.map(|section| source.document.children(section).collect::<Vec<_>>()).filter(|topics| topics.len() > 1);
    let topics = topics.ok_or_else(|| cut.refusal("is not one section with several sub-sections"))?;
    demote::check_for_shim(cut)?;
    let mut names = Names::default();
    let (mut entries, mut remains) = (Vec::new(), Vec::new());
    for topic in &topics {
        let lines = source.subtree(*topic);
        let label = Label::of(source, std::slice::from_ref(&lines));
        let own = Some(name::of(source.heading_text(*topic))).filter(|own| !own.is_empty());
        let own = own.unwrap_or_else(|| label.name.clone());
        let target = names.free(source.project, &folder, &[name::slug(&own)], ".md");
        let text = moved::text(source, &lines, &target, 1);
        let (title, body) = text.split_once('\n').unwrap_or((&text, ""));
        let text = format!("{title}\n\n{}\n\n{}", cut.phrase("single-source"), body.trim_start_matches('\n'));
        demote::write(source, &target, text.trim_end(), change)?;
        let path = source.pointer_to(&target);
        entries.push(format!("- {own}{} → {path}", label.subject().contents("")));
        remains.push(residue::of(source, &lines, &Signpost::to(cut, &path), &[]));
    }
    let index = [cut.phrase("index-lead-in").to_owned(), entries.join("\n")];
    let blocks: Vec<String> = index.into_iter().chain(remains).filter(|block| !block.is_empty()).collect();
    let lines = document.sections()[topics[0]].range.start..cut.lines.end;
    let (lines, text) = demote::fitted(source, lines, &blocks.join("\n\n"));
    change.replace(&source.real, document, lines, &text);
    Ok(())
}
