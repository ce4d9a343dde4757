//! `@docs/rules.md` on a line of its own, in a file whose readers all take it for plain text.

use super::broken::{CHECK, expects_expansion, stands_alone};
use crate::{Diagnostic, Scan, Severity};
use agents::context::Role;
use analysis::references;
use base::text::excerpt;
use markdown::MentionForm;
use rustc_hash::FxHashSet;

pub(super) fn find(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let project = scan.project;
    let expands = |id: &str| agents::by_id(id).is_some_and(|agent| agent.abilities.expands_imports);
    // Cursor attaches the files that its rules name.
    let served = scan
        .entries()
        .filter(|(context, _, entry)| expands(context.agent) || entry.real.ends_with(".mdc") || !entry.is_certain);
    let served: FxHashSet<&str> = served.map(|(.., entry)| &*entry.real).collect();
    for (context, _, entry) in scan.entries().filter(|(.., it)| matches!(it.role, Role::Instructions | Role::Rule)) {
        if served.contains(&*entry.real) || !entry.document.text().contains('@') {
            continue;
        }
        let mut imports = entry.document.mentions().iter().filter(|mention| {
            let target = || project.files.real(&references::resolve(project, &entry.path, mention));
            mention.form == MentionForm::At
                && mention.names_document()
                && stands_alone(&entry.document, &mention.range)
                && project.files.is_file(&target())
                && !context.resident().any(|loaded| loaded.real == target())
        });
        let Some(first) = imports.next() else { continue };
        let (written, agent) = (excerpt(&entry.document[first.range.clone()], 120), agents::name(context.agent));
        let message =
            format!("{written} loads nothing: {agent} doesn't expand imports. Drop the @ and say when to read it.");
        let severity =
            if expects_expansion(&entry.document, &first.range) { Severity::Warning } else { Severity::Info };
        let diagnostic = CHECK.diagnostic(&entry.real, first.range.clone(), message).at_level(severity);
        found.push(
            imports.fold(diagnostic, |it, other| it.related_to(&entry.real, other.range.clone(), "Nor does this.")),
        );
    }
}
