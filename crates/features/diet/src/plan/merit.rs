//! How likely an owner is to merge a move as it is. The weights are rounded from a fit to reviews of single moves.

use super::choice;
use super::shape::Shape;
use crate::model::{self, Readings};
use crate::moves::{Source, standing};
use crate::wording::heading::Need;
use crate::wording::occasions::Occasions;
use agents::context::Role;
use analysis::protection;
use std::ops::Range;

/// The stock phrases of these are often too narrow for all that their sections hold.
const NARROW: [&str; 9] =
    ["release", "deployment", "setup", "ci", "pull-requests", "documentation", "performance", "history", "examples"];
/// A shorter account of the architecture, or of a part, helps every session find its way.
const SHORT_TOKENS: usize = 400;

/// For a `section` and all below it, which are `lines`, with the chance that they can be `spare`d.
pub fn of(
    source: &Source,
    section: usize,
    lines: &Range<usize>,
    shape: &Shape,
    occasions: &Occasions,
    spare: f32,
) -> f32 {
    let (Occasions { stocks, subjects, chance, .. }, document) = (occasions, &source.document);
    let (heading, stock) = (source.heading(section), stocks.first().copied().unwrap_or_default());
    // Text on errors or on history is not read in time for a rule, and nor is what one looks up.
    let is_read_first = occasions.is_job() && !occasions.is_log() && stock != "troubleshooting" || stock == "testing";
    let is_free = |at: &usize| source.held().within(document.statements()[*at].range.clone()).next().is_none();
    let is_rule = |at: usize| {
        standing::is_stressed_rule(document, at) || stock == "layout" && protection::restrains(document, at)
    };
    let hides_rule = !is_read_first && source.statements(lines).filter(is_free).any(is_rule);
    let is_plain_job = heading.topic.is_some_and(|topic| {
        let is_said = Some(topic) == occasions.topic() && heading.own_words <= 1 || !occasions.tasks.is_empty();
        topic.need == Need::Rare && is_said && !heading.is_compound
    });
    if is_plain_job && !hides_rule {
        return choice::SURE;
    }
    let signs = [
        (-2.0, source.entry().role == Role::Rule && !occasions.is_job()),
        (-1.2, source.held().within(lines.clone()).next().is_some()),
        (if subjects.is_empty() { -3.5 } else { -0.7 }, hides_rule),
        (-1.5, stocks.len() > 1),
        (-0.8, subjects.len() > 1),
        (-0.7, NARROW.contains(&stock)),
        (-0.4, !stocks.is_empty() && heading.own_words > 0),
        (-0.8, shape.tokens < SHORT_TOKENS && (stock == "architecture" || !subjects.is_empty())),
        (-0.7, source.is_numbered(section)),
        (-0.6, document.chapter(section).is_some()),
        (-0.3, heading.is_manner || heading.names_rules),
        (-0.3, shape.routine_commands > 0 && stock != "testing"),
    ];
    let signs: f32 = signs.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum();
    let duty = Readings::of(document).duties[source.statements(lines)].iter().copied().fold(0.0, f32::max);
    model::chance(signs - 0.6 + spare + 2.7 * chance - 2.1 * duty - 0.11 * shape.orders.min(4) as f32)
}
