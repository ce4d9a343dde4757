use super::{is_plain_rule, pointed};
use crate::{Check, Diagnostic, MAX_PER_FILE, Scan, Severity};
use agents::context::Load;
use analysis::compare::{Demands, likeness};
use analysis::protection;
use analysis::protection::Rule;
use base::text::excerpt;
use markdown::Document;
use rustc_hash::{FxHashMap, FxHashSet};

pub static CHECK: Check = Check {
    code: "protected-rule-drift",
    severity: Severity::Warning,
    summary: "The resident copy of a protected rule differs from the rule in the file that it came from.",
    explanation: "When an import becomes a pointer, its protected rules are copied next to that pointer. If only one \
of the two is edited later, the agent acts on the resident one until it happens to read the other.

Make both say the same. Where the two were worded apart, it is a suggestion.",
    run,
};

/// How much of their demands, in percent, two rules share if one is an edited copy of the other.
const COPY: usize = 66;

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    for (context, index, entry) in scan.entries().filter(|(.., entry)| entry.load == Load::Always) {
        let (holder, mut seen, mut by_section) = (&entry.document, FxHashSet::default(), FxHashMap::default());
        for (pointer, real) in pointed(scan.project, context, index) {
            let section = holder.section_at(pointer.range.start);
            if seen.len() >= MAX_PER_FILE || seen.contains(&(section, real.clone())) {
                continue;
            }
            let beside = || Vec::from_iter(holder.sections()[section].statements.clone());
            let rules =
                by_section.entry(section).or_insert_with(|| protection::rules_among(scan.project, holder, &beside()));
            let copies: Vec<&Rule> = rules.iter().take(MAX_PER_FILE).collect();
            if copies.is_empty() {
                continue;
            }
            seen.insert((section, real.clone()));
            if !copies.iter().any(|copy| is_plain_rule(holder, copy)) {
                continue;
            }
            let Ok(target) = scan.project.files.read(&real) else { continue };
            let originals = protection::rules(scan.project, &target);
            let originals: Vec<&Rule> = originals.iter().take(MAX_PER_FILE).collect();
            let changed = unmatched(&target, &originals, holder, &copies);
            for copy in
                unmatched(holder, &copies, &target, &originals).into_iter().filter(|copy| is_plain_rule(holder, copy))
            {
                let words = Demands::of(holder, copy.statement).words();
                let alike = changed
                    .iter()
                    .map(|rule| (likeness(&words, &Demands::of(&target, rule.statement).words()), rule.statement));
                let Some((_, original)) = alike.filter(|(percent, _)| *percent >= COPY).max() else { continue };
                let there = target.statements()[original].range.clone();
                let (file, line) = (excerpt(&scan.project.display(&real), 160), target.line(there.start));
                let text = excerpt(&target[there.clone()], 120);
                let message = format!(
                    "This protected rule differs from its copy in {file}:{line}: “{text}”. Make both say the same."
                );
                let here = holder.statements()[copy.statement].range.clone();
                let level = if is_copied(&holder[here.clone()], &target[there.clone()]) {
                    Severity::Warning
                } else {
                    Severity::Info
                };
                let diagnostic = CHECK.diagnostic(&entry.real, here, message).at_level(level);
                found.push(diagnostic.related_to(&real, there, "The other copy"));
            }
        }
    }
}

/// An edit leaves the start and the end of a copy as they were. Two authors' own words for one rule share less.
fn is_copied(own: &str, other: &str) -> bool {
    // Authors label their rules alike.
    let [own, other] = [own, other].map(|it| {
        it.split_once([':', '：']).filter(|(label, rule)| label.len() < rule.len()).map_or(it, |(_, rule)| rule)
    });
    let start = own.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = own.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    (start + end) * 2 > own.len().min(other.len())
}

/// The `rules` of `document` that none of the `others` states too.
fn unmatched<'a>(
    document: &Document,
    rules: &[&'a Rule],
    other_document: &Document,
    others: &[&Rule],
) -> Vec<&'a Rule> {
    let is_matched = |rule: &Rule| {
        let demands = Demands::of(document, rule.statement);
        others.iter().any(|other| {
            let other = Demands::of(other_document, other.statement);
            demands.keeps(&other) && other.keeps(&demands)
        })
    };
    rules.iter().copied().filter(|rule| !is_matched(rule)).collect()
}
