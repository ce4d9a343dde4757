//! AGENTS.md gains "Read `billing/AGENTS.md` when working on “billing/”."

use super::{add_to_opening, main_file};
use crate::protection::hard_rules;
use crate::stale::expected;
use crate::{Check, Diagnostic, Scan, Severity, fixes};
use agents::context::{Context, Entry, Load, Role};
use analysis::project::Project;
use analysis::protection::Rule;
use analysis::references::{self, ImportGraph};
use base::path;
use diet::wording::{self, Phrases};
use edit::action::{Action, Arguments, Offer, Place};
use edit::survival::statement_range;
use edit::{Change, Refusal};
use markdown::{Document, StatementKind};
use std::rc::Rc;

pub static CHECK: Check = Check {
    code: "protected-rule-never-loaded",
    severity: Severity::Warning,
    summary: "A sub-folder's file has a protected rule, and no agent in use loads it.",
    explanation:
        "Started at the root, Codex loads no `AGENTS.md` below it. The file is not reported when another agent \
in use loads it, when the instructions above it mention it or such files in general, directly or through a file \
beside it, or when it is a template or a \
fixture.

Fix: *Point to this file* adds a conditional pointer to the main file.",
    run,
};

pub static ACTION: Action = Action { id: "point-to-file", fixes: Some(CHECK.code), saves: false, offers, build };

/// The indexes of those entries.
struct AlwaysLoaded(Vec<usize>);

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    for (context, _, entry) in scan.entries() {
        if let Some(rule) = stranded_rule(scan.project, &scan.contexts, context, entry) {
            let (agent, folder) = (agents::name(context.agent), scan.project.display(path::folder(&entry.path)));
            let message = format!(
                "{agent} gets this protected rule only when started in {}, and nothing points to its file. Add a pointer.",
                base::text::excerpt(&folder, 160)
            );
            found.push(CHECK.diagnostic(&entry.real, statement_range(&entry.document, rule.statement), message));
        }
    }
}

/// The first hard rule of a file that nothing leads to.
fn stranded_rule(project: &Project, contexts: &[Rc<Context>], context: &Context, entry: &Entry) -> Option<Rule> {
    if (entry.load, entry.role) != (Load::OnDemand, Role::Instructions) {
        return None;
    }
    let folder = path::below(path::folder(&entry.path), &project.folder).filter(|folder| !folder.is_empty())?;
    let is_loaded = |other: &Rc<Context>| {
        ImportGraph::of(project, other)
            .entries_for(&entry.real)
            .iter()
            .any(|at| other.entries[*at].load < Load::OnDemand)
    };
    // Deep in the documentation, it is a page about agents.
    let is_for_others = folder.starts_with("docs/") || expected::is_sample(project, &entry.path);
    let mut holders = path::ancestors(folder).filter(|holder| !holder.is_empty());
    let is_in_skill =
        holders.any(|holder| project.files.exists(&path::join(&project.folder, &format!("{holder}/SKILL.md"))));
    if is_for_others || is_in_skill || contexts.iter().any(is_loaded) {
        return None;
    }
    let graph = ImportGraph::of(project, context);
    let namesakes =
        path::ancestors(path::folder(&entry.path)).skip(1).map(|it| path::join(it, path::name(&entry.path)));
    let namesakes = namesakes.flat_map(|file| graph.entries_for(&file).to_vec());
    let always = context.layout.derived(|| {
        AlwaysLoaded((0..context.entries.len()).filter(|at| context.entries[*at].load == Load::Always).collect())
    });
    let mut above = always.0.iter().copied().chain(namesakes).map(|at| &context.entries[at]);
    if above.any(|other| leads_to(&other.document, entry)) {
        return None;
    }
    let rule = hard_rules(project, &entry.document).into_iter().next()?;
    // The file beside it may hand over to it.
    let is_relayed = |at: &usize| {
        references::in_entry(project, context, *at).iter().any(|it| {
            path::folder(&it.target) == path::folder(&entry.path)
                && project.files.read(&it.target).is_ok_and(|relay| leads_to(&relay, entry))
        })
    };
    let is_editable = edit::check_editable(project, &entry.real, &entry.document, &rule.lines).is_ok();
    (is_editable && !always.0.iter().any(is_relayed)).then_some(rule)
}

/// By its path, or by its bare name: "Each package has its own AGENTS.md."
fn leads_to(document: &Document, nested: &Entry) -> bool {
    let name = path::name(&nested.path);
    document.text().match_indices(name).any(|(at, _)| {
        let is_title = |index: usize| matches!(document.statements()[index].kind, StatementKind::Heading(_));
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "-_./@".contains(c);
        let before = &document.text()[..at];
        let folders = before[before.trim_end_matches(is_in_path).len()..].trim_start_matches(['.', '/', '@']);
        !document.statement_at(at).is_some_and(is_title) && nested.path.ends_with(&format!("/{folders}{name}"))
    })
}

fn offers(project: &Project, place: &Place) -> Vec<Offer> {
    let title = |(_, main): (_, Entry)| format!("Point to this file from {}", project.display(&main.real));
    stranded_at(project, place).map(|it| Offer { title: title(it), ..Offer::default() }).into_iter().collect()
}

fn build(project: &Project, place: &Place, _: &Arguments) -> Result<Change, Refusal> {
    let (file, main) = stranded_at(project, place).ok_or_else(|| Refusal("This file needs no pointer.".to_owned()))?;
    let phrases = Phrases::for_document(&main.document, &place.document);
    let written = wording::pointer_path(project, &main.real, &file);
    let condition = phrases.frame("editing", &format!("`{}/`", path::folder(&written)));
    let mut change = Change::default();
    add_to_opening(&mut change, &main, &phrases.pointer.fill(&format!("`{written}`"), &condition));
    Ok(change)
}

/// The file's path, and the file that should point to it.
fn stranded_at(project: &Project, place: &Place) -> Option<(Rc<str>, Entry)> {
    let contexts = fixes::contexts(project);
    contexts.iter().find_map(|context| {
        let entry = &context.entries[context.entries_for(&place.real).next()?];
        stranded_rule(project, &contexts, context, entry).filter(|rule| rule.lines.contains(&place.range.start))?;
        Some((entry.path.clone(), main_file(project, context, entry)?.clone()))
    })
}
