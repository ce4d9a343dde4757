//! Replace a section that restates a skill or a document with one line that names it.
//!
//! ```text
//! ## Releasing
//! (the steps that `docs/release.md` also lists)
//! ```
//! becomes
//! ```text
//! ## Releasing
//!
//! Read `docs/release.md` when preparing a release.
//! ```

use super::{Cut, Source, demote, residue};
use agents::context::Load;
use analysis::duplicates::Library;
use base::path;
use edit::{Change, Refusal};
use std::ops::Range;
use std::rc::Rc;

/// The file that says what `lines` say, and the few blocks of them that it lacks.
pub fn find(source: &Source, lines: &Range<usize>) -> Option<(Rc<str>, Vec<Range<usize>>)> {
    let project = source.project;
    let found = project.derived(|| Library::of(project)).restated(&source.real, &source.document, lines.clone())?;
    let lacking = found.missing.iter().filter_map(|part| source.document.statement_at(part.start));
    let lacking = base::ranges::merged(lacking.map(|statement| source.block(statement)).collect());
    let is_for_all_readers = project.is_committed(&found.path) || !project.is_committed(&source.real);
    let is_nearly_all_there = lacking.iter().map(Range::len).sum::<usize>() * 5 <= lines.len();
    // Another agent's copy of the instructions is slimmed along with them, and the text would be in neither.
    let is_mirror =
        |twin: Source| twin.entry().load == Load::Always || path::folder(&twin.real) == path::folder(&source.real);
    let stays = || !Source::of(project, &found.path).is_ok_and(is_mirror);
    (is_for_all_readers && is_nearly_all_there && !source.is_outside_project() && stays())
        .then_some((found.path, lacking))
}

pub(super) fn build(cut: &Cut, change: &mut Change) -> Result<(), Refusal> {
    let source = cut.source;
    let (twin, lacking) = find(source, &cut.lines).ok_or_else(|| cut.refusal("restates no skill or document"))?;
    demote::check_for_shim(cut)?;
    let signpost = super::leave::signpost(&[Cut { destination: Some(twin.to_string()), ..cut.clone() }], true)?;
    let text = residue::of(source, &cut.lines, &signpost, &[lacking, cut.lift.clone()].concat());
    let (lines, text) = demote::fitted(source, cut.lines.clone(), &text);
    change.rewrite(&source.real, &source.document, lines, &text);
    Ok(())
}
