//! How surely most sessions can do without a run of sections: the model's chances, weighed with what stands around.

use super::shape::Shapes;
use crate::model::Readings;
use crate::moves::Source;
use crate::wording::occasions::{OPERATIONS, Occasions};
use std::ops::Range;

/// From each chance, the fewest tokens that must leave to pay for a document.
const BARS: [(f32, usize); 3] = [(SURE, SURE_BAR), (LIKELY, 250), (0.4, 350)];
const LIKELY: f32 = 0.55;
const SURE: f32 = 0.7;
pub const SURE_BAR: usize = 200;
/// Below this chance a section is needed, and below the next nothing above it moves whole.
const NEEDED: f32 = 0.3;
const PINNING: f32 = 0.2;
/// The model knows main files. Another that always loads is likelier to hold conventions.
const OTHER_FILE_DISCOUNT: f32 = 0.15;
/// How far a sub-section's chance is drawn down to its chapter's.
const CHAPTER_SHARE: f32 = 0.3;
/// A shorter sub-section has too few words to be judged apart from its chapter.
const TELLING_TOKENS: usize = 40;
/// Dense reference text of this length is looked up, whatever its words.
const CATALOG_TOKENS: usize = 1_000;

pub struct Spare<'a> {
    source: &'a Source<'a>,
    shapes: &'a Shapes,
    /// Of each section's own text.
    chances: Vec<f32>,
    /// Running totals of each section's tokens times its chance.
    totals: Vec<f32>,
}

impl<'a> Spare<'a> {
    /// `is_cold` tells whether the last audit found a section unused.
    pub fn of(source: &'a Source<'a>, shapes: &'a Shapes, is_cold: impl Fn(usize) -> bool) -> Self {
        let discount = if source.is_main() { 0.0 } else { OTHER_FILE_DISCOUNT };
        let (mut chances, mut totals) = (Vec::new(), vec![0.0]);
        for (section, reading) in Readings::of(&source.document).sections.iter().enumerate() {
            let chance = reading.spare - discount;
            chances.push(if is_cold(section) && !source.heading(section).is_everyday { 1.0 } else { chance });
            totals.push(totals[section] + chances[section] * shapes.sum(section..section + 1).tokens as f32);
        }
        Self { source, shapes, chances, totals }
    }

    pub fn is_needed(&self, section: usize) -> bool {
        self.chances[section] < NEEDED
    }

    /// Each section counts by its size.
    pub fn chance(&self, sections: &Range<usize>) -> f32 {
        let shape = self.shapes.sum(sections.clone());
        let mean = (self.totals[sections.end] - self.totals[sections.start]) / shape.tokens.max(1) as f32;
        let is_catalog = shape.tokens >= CATALOG_TOKENS && shape.orders == 0 && shape.only_describes();
        // The model is slow to believe a heading that the word lists know for certain.
        let topic = self.source.heading(sections.start).plain_topic();
        let is_named = topic.is_some_and(|topic| topic.is_job() || shape.is_reference());
        mean.max(if is_catalog {
            SURE
        } else if is_named {
            LIKELY
        } else {
            0.0
        })
    }

    /// For a section and all below it. `None` if they are too likely to be needed.
    pub fn bar(&self, sections: &Range<usize>) -> Option<usize> {
        let (document, own) = (&self.source.document, self.chance(sections));
        let chapter = document.chapter(sections.start).map_or(own, |it| self.chance(&(it..document.after(it))));
        let chance = own - CHAPTER_SHARE * (own - chapter).max(0.0);
        let (_, bar) = BARS.into_iter().find(|(least, _)| chance >= *least)?;
        let is_log = chance >= SURE && Occasions::in_place(document, sections.start).is_log();
        let is_telling = |section: usize| self.shapes.sum(section..section + 1).tokens >= TELLING_TOKENS;
        let pins = |part: usize| !is_log && is_telling(part) && self.chances[part] < PINNING;
        (!self.is_claimed(sections.start) && !sections.clone().skip(1).any(pins)).then_some(bar)
    }

    /// Whether the author's headings say that all work needs it. A release's rules bind nobody else, however stern.
    fn is_claimed(&self, section: usize) -> bool {
        let (source, heading) = (self.source, self.source.heading(section));
        let is_bounded = heading.topic.is_some_and(|topic| OPERATIONS.contains(&topic.name)) && !heading.is_compound;
        let chapter = source.document.chapter(section).filter(|_| self.chances[section] < SURE);
        let is_stressed =
            heading.is_essential || heading.is_order || chapter.is_some_and(|it| source.heading(it).is_essential);
        let is_conduct = heading.is_manner && heading.own_words == 0 && heading.topic.is_none();
        is_stressed && !is_bounded || is_conduct || heading.is_everyday && heading.is_compound && heading.own_words == 0
    }
}
