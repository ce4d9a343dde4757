//! "There are no tests" in a project that has some.

use super::{Contradiction, Evidence};
use crate::{Page, expected, stance};
use base::path;
use language::lists::facts::{ASIDE, LEXICON, UNTESTED};

/// In bytes. A longer statement tells what exactly has no tests.
const BRIEF: usize = 200;

pub(super) fn find(page: &Page) -> Vec<Contradiction> {
    let document = page.document;
    let statements = document.statements().iter().filter(|it| it.kind.is_prose() && it.range.len() < BRIEF);
    let claims = statements.filter_map(|statement| {
        let text = &document[statement.range.clone()];
        let phrase = LEXICON.find_in_prose(text).of(UNTESTED).next()?.range.clone();
        let (before, after) = (&text[..phrase.start], &text[phrase.end..]);
        // A name or a condition narrows it.
        let is_general = !before.contains(['`', '/', '|'])
            && !after.trim_start().starts_with("for ")
            && stance::cues(before) & ASIDE == 0
            && !stance::is_set_aside(document, statement.range.start);
        is_general.then_some(statement.range.start + phrase.start..statement.range.start + phrase.end)
    });
    let claims: Vec<_> = claims.take(8).collect();
    let is_test = |name: &str| {
        expected::is_source(name)
            && (expected::is_test(name) || name.starts_with("test_") || name.ends_with("_test.go"))
    };
    let contradiction = |range| {
        let tree = page.project.files.tree(&page.project.root);
        let mut tests = tree.files.iter().filter(|it| path::is_within(it, page.base) && is_test(path::name(it)));
        let evidence = Evidence::new(tests.find(|it| page.answers_to(it))?, 0..0);
        let message = format!("The project does have tests, such as {}.", evidence.cited(page.project));
        Some(Contradiction { is_minor: true, ..Contradiction::new(range, message, Some(evidence)) })
    };
    claims.into_iter().filter_map(contradiction).collect()
}
