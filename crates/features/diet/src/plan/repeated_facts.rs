//! Steps that delete what only repeats the repository.

use super::rulings::Ruled;
use super::{Step, Verdict, mirrors};
use crate::moves::{Cut, Source};
use facts::Repeat;
use markdown::StatementKind;
use std::ops::Range;

/// A shorter run of lines is not worth a step for someone to read.
const FEWEST_TOKENS: usize = 15;

pub struct Repeated<'a> {
    pub source: &'a Source<'a>,
    repeat: Repeat,
}

/// Those that may be edited, and that hold nothing which must stay.
pub fn find<'a>(files: &[Ruled<'a>]) -> Vec<Repeated<'a>> {
    let in_file = |source: &'a Source<'a>| {
        let is_free = move |Repeat { lines, .. }: &Repeat| {
            source.tokens(lines) >= FEWEST_TOKENS
                && source.can_edit(lines)
                && source.held().within(lines.clone()).next().is_none()
        };
        facts::repeats(source.project, source.entry())
            .into_iter()
            .filter(is_free)
            .map(move |repeat| Repeated { source, repeat })
    };
    files.iter().filter(|file| file.is_editable).flat_map(|file| in_file(file.source)).collect()
}

/// Whether a cut would file away little but what can be deleted.
pub fn make_up_most_of(all: &[Repeated], cut: &Cut) -> bool {
    let own = all.iter().filter(|it| it.source.real == cut.source.real).map(Repeated::lines);
    let shared: usize = own.map(|it| it.end.min(cut.lines.end).saturating_sub(it.start.max(cut.lines.start))).sum();
    shared * 5 > cut.lines.len() * 4
}

impl Repeated<'_> {
    pub fn lines(&self) -> Range<usize> {
        self.repeat.lines.clone()
    }

    pub fn step(&self) -> Step {
        let Self { source, repeat: Repeat { lines, reason, see } } = self;
        Step {
            verdict: Verdict::Delete,
            tokens: source.tokens(lines),
            reason: (*reason).to_owned(),
            see: Some(see.clone()),
            mirrors: mirrors::holding(source, &[&source.document[lines.clone()]]),
            ..Step::keeping(source, lines)
        }
    }
}

/// What takes the place of several items that a `step` deletes from a list, whose others would pass for all of it.
pub fn note(source: &Source, lines: &Range<usize>, step: &Step) -> Option<String> {
    let see = source.project.locate(step.see.as_deref().filter(|see| !markdown::is_document(see))?);
    let (statements, own) = (source.document.statements(), source.statements(lines));
    let is_item = |at: usize| statements.get(at).is_some_and(|it| it.kind == StatementKind::Item { numbered: false });
    let is_part = own.len() > 1 && is_item(own.start) && (is_item(own.start.wrapping_sub(1)) || is_item(own.end));
    let is_evidence = source.project.files.exists(&see) && source.project.is_committed(&see);
    (is_part && is_evidence && base::path::is_within(&see, &source.project.root)).then(|| {
        let marker = &source.document[lines.start..statements[own.start].range.start];
        marker.to_owned()
            + &source.phrases_at(lines.clone()).word("see-others").replace("{path}", &source.pointer_to(&see))
    })
}
