//! Where the pointer to a document stands, and what else is left in the places that its text came from.

use super::demote::{check_for_shim, fitted, parts};
use super::label::{self, Label};
use super::residue::{self, Signpost};
use super::{Cut, Method, Source};
use crate::wording::{self, trigger::Subject};
use edit::{Change, Refusal};
use std::ops::Range;

/// Replaces the lines of `cuts` by what stays of them. Each file gets one pointer. Wherever else part of a section
/// stays, a line says where the rest is, so that the part doesn't pass for the whole.
pub(super) fn leave(cuts: &[Cut], needs_pointer: bool, change: &mut Change) -> Result<(), Refusal> {
    cuts.iter().try_for_each(check_for_shim)?;
    for cuts in cuts.chunk_by(|earlier, later| earlier.source.real == later.source.real) {
        let (source, document) = (cuts[0].source, &cuts[0].source.document);
        let mut signpost = signpost(cuts, needs_pointer)?;
        let summary = cuts.iter().find_map(|cut| cut.summary.as_deref()).map(str::trim);
        let opening: Vec<String> = signpost.pointer.take().into_iter().chain(summary.map(str::to_owned)).collect();
        let mut pointer = (!opening.is_empty()).then(|| opening.join("\n\n"));
        // Without a title to stand under, a pointer to several sub-sections has the heading above them all.
        if let Some(chapter) = label::shared_chapter(source, &parts(cuts)).filter(|_| cuts[0].title.is_none())
            && let Some(pointer) = pointer.take()
        {
            let opening = source.content(document.sections()[chapter].range.clone());
            let end = base::text::trimmed(document.text(), opening).end;
            change.replace(&source.real, document, end..end, &wording::block_after(document, end, &pointer));
        }
        let follows = |earlier: &Cut, later: &Cut| {
            let between = document.text().get(earlier.lines.end..later.lines.start);
            between.is_some_and(|between| between.chars().all(|c| c.is_whitespace() || "-*_".contains(c)))
        };
        let main = main(cuts).lines.start;
        for run in cuts.chunk_by(follows) {
            let mut blocks = Vec::new();
            for cut in run {
                signpost.pointer = pointer.take_if(|_| cut.lines.start == main);
                let left = residue::of(source, &cut.lines, &signpost, &cut.lift);
                let is_bare =
                    left.is_empty() && source.headed(&cut.lines).is_none() && opens_section(source, &cut.lines);
                blocks.push(if is_bare && needs_pointer { signpost.see.clone() } else { left });
            }
            blocks.retain(|block| !block.is_empty());
            let (lines, text) = fitted(source, run[0].lines.start..run[run.len() - 1].lines.end, &blocks.join("\n\n"));
            change.replace(&source.real, document, lines, &text);
        }
    }
    Ok(())
}

/// The cut that gets the pointer. Our own words are about the first; a person or a model may gather any.
fn main<'a>(cuts: &'a [Cut]) -> &'a Cut<'a> {
    let own = cuts.iter().take_while(|cut| cut.source.real == cuts[0].source.real);
    let weight = |cut: &Cut| cut.pointer.as_ref().map(|_| (cut.source.headed(&cut.lines).is_some(), cut.lines.len()));
    own.fold(&cuts[0], |best, cut| if weight(cut) > weight(best) { cut } else { best })
}

pub(super) fn signpost(cuts: &[Cut], needs_pointer: bool) -> Result<Signpost, Refusal> {
    let (first, main, parts) = (&cuts[0], main(cuts), parts(cuts));
    let (source, path) = (first.source, first.source.pointer_to(first.destination.as_deref().unwrap_or_default()));
    let pointer = match cuts.iter().find_map(|cut| cut.pointer.as_deref().filter(|it| !it.trim().is_empty())) {
        Some(written) => wording::checked_pointer(written, &path).map_err(|why| first.refusal(&why))?,
        None => {
            let (label, (phrases, condition)) = (Label::of(source, &parts), first.when());
            let is_rest = label::shared_chapter(source, &parts).is_none() && residue::is_partial(main);
            let template = if is_rest { phrases.rest } else { phrases.pointer };
            template.sentence(&path, &condition, &Subject { phrases, ..label.subject() }.contents(&condition))
        }
    };
    let mut signpost = Signpost::to(first, &path);
    if first.method == Method::Skill {
        (signpost.see, signpost.rest) = (pointer.clone(), pointer.clone());
    }
    let title = first.title.clone().filter(|_| source.document.top_sections(&parts).len() > 1);
    Ok(Signpost { pointer: needs_pointer.then_some(pointer), title, ..signpost })
}

/// Whether they are all that stands under a heading or a lead-in, which would be left with nothing.
fn opens_section(source: &Source, lines: &Range<usize>) -> bool {
    let (document, own) = (&source.document, source.statements(lines));
    let Some(above) = own.start.checked_sub(1) else { return false };
    let section = &document.sections()[document.statements()[above].section];
    let is_under_heading = document.heading_of(document.statements()[above].section) == Some(above);
    let list_goes_on = document.statements().get(own.end).is_some_and(|next| next.lead_in == Some(above));
    is_under_heading && own.end >= section.statements.end || document.introduces(above) && !list_goes_on
}
