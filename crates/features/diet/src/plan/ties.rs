//! Sentences that are true only while a section stays where it is: "see Caching below", "add it here, in AGENTS.md".

use crate::moves::Source;
use crate::wording::{cues, name};
use base::path;
use std::ops::Range;

/// How many headings are looked for, and the length from which one can't be in a sentence by chance.
const HEADINGS: usize = 200;
const TELLING_BYTES: usize = 10;
/// How far from a name its "above" may stand.
const REACH_BYTES: usize = 30;

/// Pairs of a section, and another that it names as above or below it.
pub struct Ties(Vec<[usize; 2]>);

impl Ties {
    pub fn of(source: &Source) -> Self {
        let (document, statements) = (&source.document, source.document.statements());
        let named = (1..document.sections().len()).take(HEADINGS).map(|at| (at, name::of(source.heading_text(at))));
        let named: Vec<(usize, String)> = named.filter(|(_, name)| name.len() >= TELLING_BYTES).collect();
        let referring = (0..statements.len()).filter(|at| cues::refers_nearby(document.text_of(*at)));
        let pairs = referring.take(HEADINGS).flat_map(|at| {
            let meant = named.iter().filter(move |(_, name)| places_nearby(document.text_of(at), name));
            meant.map(move |(section, _)| [statements[at].section, *section])
        });
        Self(pairs.collect())
    }

    /// Whether moving `sections` would take away a heading that a sentence names, which the first keeps. Or whether
    /// they, which are `lines`, would no longer be where they say that they are.
    pub fn hold(&self, source: &Source, sections: &Range<usize>, lines: &Range<usize>) -> bool {
        let (document, own_name) = (&source.document, path::name(&source.real));
        let mentions = base::ranges::starting_in(document.mentions(), lines, |mention| mention.range.start);
        let holders =
            mentions.iter().filter(|it| it.path == own_name).filter_map(|it| document.statement_at(it.range.start));
        self.0.iter().any(|[from, to]| !sections.contains(from) && sections.contains(to) && *to != sections.start)
            || holders.map(|at| document.text_of(at)).any(cues::says_here)
    }

    /// Whether a sentence elsewhere names this section's heading.
    pub fn name(&self, section: usize) -> bool {
        self.0.iter().any(|[from, to]| *to == section && from != to)
    }
}

fn places_nearby(text: &str, name: &str) -> bool {
    text.find(name).is_some_and(|at| {
        let (start, end) = (at.saturating_sub(REACH_BYTES), at + name.len() + REACH_BYTES);
        cues::refers_nearby(&text[text.floor_char_boundary(start)..text.floor_char_boundary(end)])
    })
}
