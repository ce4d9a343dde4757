use super::File;
use crate::{Check, Diagnostic, Related, Scan, Severity};
use agents::context::Load;
use analysis::{duplicates, protection};
use base::path;
use base::ranges::overlaps;
use diet::moves::Source;
use language::lists::conventions::{ITSELF, LEXICON, SOLE};
use markdown::Document;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub static CHECK: Check = Check {
    code: "restated-source",
    severity: Severity::Warning,
    summary: "Text from a file that declares itself the single source is restated elsewhere.",
    explanation: "A file that opens with \"This file is the single source of truth\" (本文件是唯一來源, \
このファイルが唯一の情報源) expects to be the only place that is kept up to date, so a copy goes stale. Point to the \
section instead.

The source is a resident file, or one that resident text points to. A copy of a protected rule is passed: it must stay \
resident. What one file restates of one source is one finding, and a suggestion while it is under 400 bytes and a \
sixth of the source.",
    run,
};

/// A declaration stands at the top.
const OPENING_BYTES: usize = 1_500;
/// A pointer in place of less saves the reader nothing, unless that is a sixth of the source.
const LEAST_BYTES: usize = 400;

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let near = super::near(scan);
    let sources: Vec<&File> = near.iter().filter(|(_, document)| is_single_source(document)).collect();
    if sources.is_empty() {
        return;
    }
    let wanted = super::wanted(scan);
    duplicates::fingerprint_ahead(&Vec::from_iter(wanted.iter().map(|(_, document)| &**document)));
    let mut originals: FxHashMap<u32, (&File, Range<usize>)> = FxHashMap::default();
    for source in sources {
        for (range, fingerprint) in duplicates::fingerprints(&source.1) {
            originals.entry(fingerprint).or_insert((source, range));
        }
    }
    let entries = scan.contexts.iter().flat_map(|context| &context.entries);
    let resident: FxHashSet<_> = entries.filter(|entry| entry.load == Load::Always).map(|entry| &entry.real).collect();
    for (real, document) in wanted {
        // What a diet leaves resident on purpose is more than the protected rules.
        let protected = std::cell::LazyCell::new(|| match Source::of(scan.project, &real) {
            Ok(source) => source.held().within(0..usize::MAX).collect::<Vec<_>>(),
            Err(_) => protection::rules(scan.project, &document).iter().map(|rule| rule.lines.clone()).collect(),
        });
        // Between instruction files, a copy is a duplicate or a mirror for another agent.
        let is_loaded = scan.contexts.iter().any(|context| context.entries_for(&real).next().is_some());
        if is_single_source(&document) || !path::is_within(&real, &scan.project.root) {
            continue;
        }
        let mut by_source = FxHashMap::<&str, (usize, usize)>::default();
        for (range, fingerprint) in duplicates::fingerprints(&document) {
            let Some(((source, text), original)) = originals.get(&fingerprint) else { continue };
            if !(is_loaded && resident.contains(source)
                || overlaps(&protected, &range)
                || overlaps(document.generated(), &range))
            {
                let (first, bytes) = by_source.entry(source).or_insert((found.len(), 0));
                *bytes += range.len();
                if let Some(first) = found.get_mut(*first) {
                    first.related.push(Related { path: real.clone(), range, message: "Here too.".to_owned() });
                } else {
                    let (file, line) = (scan.project.display(source), text.line(original.start));
                    let message = format!(
                        "This restates {file}:{line}, which is the single source, and can drift from it. Point there instead."
                    );
                    found.push(CHECK.diagnostic(&real, range, message).related_to(
                        source,
                        original.clone(),
                        "The source.",
                    ));
                }
                let is_much = *bytes >= LEAST_BYTES.min(text.text().len() / 6);
                found[*first].severity = if is_much { Severity::Warning } else { Severity::Info };
            }
        }
    }
}

fn is_single_source(document: &Document) -> bool {
    struct Declares(bool);
    let opening = &document[0..document.text().floor_char_boundary(OPENING_BYTES)];
    let sentences = || language::sentences(opening).map(|sentence| &opening[sentence]);
    document.derived(|| Declares(LEXICON.find(opening).has(SOLE) && sentences().any(declares))).0
}

fn declares(sentence: &str) -> bool {
    let found = LEXICON.find_in_prose(sentence);
    let label = sentence.split([':', '：']).next().unwrap_or_default();
    // A heading "Source of truth" opens a section that says what the source is.
    let is_label = found.opens_with(SOLE) && label.len() < 60 && !label.contains(" is ") && !label.starts_with("##");
    // A sentence that names a file may be about that one.
    let names_file = sentence.contains(['`', '/']) || sentence.contains(".md");
    let is_denied = language::negation::denies(sentence) || sentence.ends_with("false");
    found.has(SOLE) && (found.has(ITSELF) || is_label) && !names_file && !is_denied
}
