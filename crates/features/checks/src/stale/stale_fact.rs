use crate::fixes::{Fix, change, offer, touches};
use crate::{Check, Diagnostic, Scan, Severity};
use analysis::project::Project;
use edit::action::{Action, Place};
use facts::{Contradiction, Subject};

pub static CHECK: Check = Check {
    code: "stale-fact",
    severity: Severity::Warning,
    summary: "The repository contradicts a stated version, tool, setting or tree.",
    explanation:
        "Agents believe the text over the code: told \"React 17\", \"Jest\" and `npm install`, they write for \
those. Versions, package managers, dependencies, test runners and formatter settings are held against the manifests, \
lockfiles and settings of JavaScript, Python, Rust and Go, and a drawn tree against the disk. So are the versions of Spring Boot, Kotlin and Laravel. A well-known library, or a \
name spelled like a package, is also looked for in the source, if that is at most 2,500 files.

History, goals, examples, generic patterns, quotes for a special string and a table's \"Not\" column are passed, and so is whatever holds for any package of the repository. \
Skills, commands and sub-agents are not checked. It is a suggestion when a version differs only in the third \
number or within the manifest's range, for \"no tests\" where there are some, for a template's bare `src/` and `tests/`, for folders in a project whose README calls it a template, for a listed minimum that a manifest contradicts, when a library may belong to another system or to one not yet built, for a rule's tree that has `...` or lacks only folders, for a \
tree whose root is gone or whose folders all lie deeper, for a fixture, and for a file that only a folder's note names.

Fix: *Say what the repository has*, wherever the file states the fact.",
    run,
};

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let pages = super::pages(scan);
    facts::read_ahead(scan.project, &pages);
    for entry in &pages {
        for Contradiction { range, message, evidence, echoes, is_minor, .. } in
            facts::contradictions(scan.project, entry)
        {
            let mut diagnostic = CHECK.diagnostic(&entry.real, range, message + " Correct it or remove it.");
            if let Some(evidence) = evidence {
                diagnostic = diagnostic.related_to(&evidence.path, evidence.range, "What the repository has.");
            }
            let diagnostic =
                echoes.into_iter().fold(diagnostic, |it, echo| it.related_to(&entry.real, echo, "Here too."));
            found.push(diagnostic.at_level(if is_minor { Severity::Info } else { Severity::Warning }));
        }
    }
}

/// `React 17` becomes `React 19`, and `npm install` becomes `pnpm install`.
pub static ACTION: Action = Action {
    id: "correct-fact",
    fixes: Some("stale-fact"),
    saves: false,
    offers: |project, place| offer(project, place, fix(project, place)),
    build: |project, place, _| change(place, fix(project, place)),
};

fn fix(project: &Project, place: &Place) -> Option<Fix> {
    let entry = &super::page_at(project, place)?;
    let is_here = |found: &Contradiction| found.echoes.iter().chain([&found.range]).any(|range| touches(place, range));
    let found = facts::contradictions(project, entry).into_iter().find(is_here)?;
    let title = match found.subject {
        Subject::Tools => "Say what the repository has",
        Subject::Layout => "Remove what is missing from the tree",
    };
    (!found.edits.is_empty()).then(|| Fix { title: title.to_owned(), edits: found.edits })
}
