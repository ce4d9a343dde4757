//! One cause gives one finding.

use super::{Diagnostic, Related, Scan, Severity};
use agents::context::{Entry, Load, Role};
use base::path;
use base::ranges::{merged, overlaps};
use markdown::{Above, AboveKind, Document};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A cause, and the checks that only see its effects at the same place.
const CAUSES: [(&str, &[&str]); 5] = [
    ("stale-fact", &["missing-path"]),
    ("link-as-text", &["unconditional-pointer", "missing-path"]),
    ("windows-path", &["missing-path", "broken-import", "unconditional-pointer"]),
    ("personal-path", &["missing-path"]),
    ("broken-import", &["missing-path", "unconditional-pointer", "personal-path"]),
];

pub fn keep_causes(diagnostics: &mut Vec<Diagnostic>) {
    for (cause, effects) in CAUSES {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for found in diagnostics.iter().filter(|found| found.code == cause) {
            let echoes = found.related.iter().filter(|it| it.path == found.path).map(|it| it.range.clone());
            places
                .entry((found.path.clone(), found.severity == Severity::Info))
                .or_default()
                .extend(echoes.chain([found.range.clone()]));
        }
        for ((path, is_suggestion), ranges) in places {
            let ranges = merged(ranges);
            let is_effect =
                |it: &Diagnostic| it.path == path && effects.contains(&it.code) && overlaps(&ranges, &it.range);
            // A suggestion stands in for no warning.
            diagnostics.retain(|it| !is_effect(it) || is_suggestion && it.severity != Severity::Info);
        }
    }
}

/// A stale name is a warning where a file first has it, and a stale line in the first of the files that mirror it.
pub fn lower_repeated(scan: &Scan, diagnostics: &mut [Diagnostic]) {
    let (mut said, mut originals) = (FxHashMap::default(), FxHashMap::default());
    for index in 0..diagnostics.len() {
        let found = &diagnostics[index];
        if found.severity != Severity::Warning || crate::stale::CHECKS.iter().all(|check| check.code != found.code) {
            continue;
        }
        let document = scan.project.files.read(&found.path).unwrap_or_default();
        let line = document[document.whole_lines(found.range.clone())].trim();
        let is_boilerplate = is_boilerplate(&document, found.range.start);
        let is_filed_away = crate::stale::expected::is_filed_away(scan.project, &found.path);
        let earlier = originals.entry(found.path.clone()).or_insert_with(|| earlier_mirrors(scan, &found.path));
        let first = *said.entry((found.path.clone(), found.message.clone())).or_insert(index);
        let echo = Related { path: found.path.clone(), range: found.range.clone(), message: "Here too.".to_owned() };
        // Each agent that loads the file finds the same place.
        if diagnostics[first].range != echo.range && diagnostics[first].related.iter().all(|it| it.range != echo.range)
        {
            diagnostics[first].related.push(echo);
        }
        if first != index || is_boilerplate || is_filed_away || earlier.iter().any(|it| it.text().contains(line)) {
            diagnostics[index].severity = Severity::Info;
        }
    }
}

/// The files that come before `real` and serve other agents in its place.
fn earlier_mirrors(scan: &Scan, real: &str) -> Vec<Rc<Document>> {
    let entries = || scan.contexts.iter().flat_map(|context| &context.entries);
    let is_resident = entries().any(|it| *it.real == *real && it.load == Load::Always);
    let rank = |file| (!agents::MAIN_FILE_NAMES.contains(&path::name(file)), file);
    let is_mirror = |it: &&Entry| {
        it.role == Role::Instructions
            && path::is_within(&it.real, &scan.project.root)
            && (is_resident && it.load == Load::Always || path::folder(&it.real) == path::folder(real))
    };
    entries().filter(is_mirror).filter(|it| rank(&it.real) < rank(real)).map(|it| it.document.clone()).collect()
}

/// A framework writes the same `<name-guidelines>` block into every project, and would undo an edit.
fn is_boilerplate(document: &Document, offset: usize) -> bool {
    let is_tagged = |it: Above| it.kind == AboveKind::Tag && document[it.range].ends_with("-guidelines");
    document.statement_at(offset).is_some_and(|at| document.above(at).any(is_tagged))
}
