//! Which of the possible moves a plan makes. One step that its owner won't have can cost them the whole diff.

use super::moves::Group;
use super::rulings::Ruled;
use crate::wording;
use analysis::{cost, references};
use rustc_hash::FxHashSet;

/// A move of this merit is worth making whatever else the plan has.
pub const SURE: f32 = 0.85;

/// Keeps the moves that raise the saving which can be expected to be merged. `saved` tokens are at stake already.
pub fn keep_best(groups: &mut Vec<Group>, files: &[Ruled], saved: usize) {
    let mut at_stake = (saved + files.iter().map(moved_before).sum::<usize>()) as f32;
    let stakes: Vec<(f32, f32)> = groups.iter().map(|it| (it.leaving_tokens() as f32, it.merit())).collect();
    let worth = |at: &usize| stakes[*at].0 / (1.0 - stakes[*at].1.min(SURE));
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let (mut is_kept, mut occasions) = (vec![false; groups.len()], FxHashSet::default());
    for at in order {
        let (tokens, merit) = stakes[at];
        // Of two documents that are to be read on the same occasion, an agent could not tell which.
        let is_new = |stock| occasions.insert((groups[at].real(), stock)) && !groups[at].is_pointed_to_already(stock);
        is_kept[at] =
            (merit >= SURE || (at_stake + tokens) * merit > at_stake) && groups[at].only_stock().is_none_or(is_new);
        at_stake += if is_kept[at] { tokens } else { 0.0 };
    }
    let mut is_kept = is_kept.into_iter();
    groups.retain(|_| is_kept.next() == Some(true));
}

/// The tokens behind pointers in our own words. They count, or a second plan would make the moves that the first left.
fn moved_before(file: &Ruled) -> usize {
    let (source, project) = (file.source, file.source.project);
    let pointers = references::in_entry(project, &source.context, source.index).into_iter();
    let own = pointers.filter(|pointer| wording::is_own_pointer(&source.document, &pointer.range));
    let targets: FxHashSet<_> = own.map(|pointer| pointer.target).collect();
    let documents = targets.iter().filter_map(|target| project.files.read(target).ok());
    documents.map(|document| cost::fragment_tokens(project, &source.context, document.text())).sum()
}
