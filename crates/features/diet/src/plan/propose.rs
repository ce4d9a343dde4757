//! The default plan: from the rulings on each resident file to steps.

use super::moves::{self, Group};
use super::rulings::{Depth, Ruled, Ruling, UNSURE};
use super::{Method, Plan, Quote, Step, Verdict, build, candidates, choice, focused, imports, mirrors, repeated_facts};
use crate::moves::Source;
use crate::moves::destination::Names;
use crate::wording::cues;
use agents::Agent;
use agents::context::{Context, Load, Role};
use analysis::cost;
use analysis::project::Project;
use audit::Evidence;
use base::ranges::{merged, overlaps, starting_in};
use base::text::excerpt;
use edit::removal::Removal;
use edit::{Consent, Refusal};
use markdown::StatementKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Below this, only what is plainly a rare job moves.
const HEAVY_TOKENS: usize = 2_000;
/// A plan is for reading. The largest cuts come first, and the next plan takes the rest.
const MAX_CUTS: usize = 200;

/// Proposes a diet for the project's first agent. Files outside the project change only as far as `consent` allows.
pub fn propose(project: &Project, consent: &Consent) -> Result<Plan, Refusal> {
    propose_for(project, None, consent)
}

pub fn propose_for(project: &Project, agent: Option<&'static Agent>, consent: &Consent) -> Result<Plan, Refusal> {
    propose_within(project, agent, None, consent)
}

/// Aims at `budget` resident tokens, by default the config's. If the usual cuts fall short, smaller and less sure ones are made too.
pub fn propose_within(
    project: &Project,
    agent: Option<&'static Agent>,
    budget: Option<usize>,
    consent: &Consent,
) -> Result<Plan, Refusal> {
    let (project, context) = &focused(project, agent, None);
    let budget = budget.or(project.config.budgets.resident).or_else(|| cap(project, context));
    let mut plan = draft(project, context, false, consent)?;
    if budget.is_some_and(|budget| plan.after > budget) {
        plan = draft(project, context, true, consent)?;
    }
    let shortfall = budget.map(|budget| plan.after.saturating_sub(budget)).filter(|shortfall| *shortfall > 0);
    Ok(Plan { budget, shortfall, ..plan })
}

/// An agent that cuts text off takes as many tokens as it is sent now.
fn cap(project: &Project, context: &Context) -> Option<usize> {
    super::settle::is_capped(context).then(|| cost::resident_tokens(project, context))
}

fn draft(project: &Project, context: &Context, is_pressed: bool, consent: &Consent) -> Result<Plan, Refusal> {
    let mut seen = FxHashSet::default();
    let resident = context.entries.iter().filter(|entry| entry.load == Load::Always && seen.insert(&entry.real));
    let sources: Vec<Source> = resident.filter_map(|entry| Source::of(project, &entry.real).ok()).collect();
    let total: usize = sources.iter().map(|source| cost::entry_tokens(project, context, source.entry())).sum();
    let unpressed = if total >= HEAVY_TOKENS { Depth::Usual } else { Depth::Light };
    let depth = if is_pressed { Depth::Pressed } else { unpressed };
    let mut files: Vec<Ruled> = sources.iter().map(|source| Ruled::of(source, depth, consent)).collect();

    let (mut steps, converted) = imports::steps(&files, MAX_CUTS);
    files.retain(|file| !converted.contains(&file.source.real));
    let mut groups: Vec<Group> = files.iter().flat_map(moves::groups).collect();
    let repeated = repeated_facts::find(&files);
    groups.iter_mut().for_each(|group| group.0.retain(|(cut, _)| !repeated_facts::make_up_most_of(&repeated, cut)));
    groups.retain(|group| !group.0.is_empty());
    if !is_pressed {
        choice::keep_best(&mut groups, &files, steps.iter().map(|step| step.tokens).sum());
    }
    if groups.len() > MAX_CUTS {
        let mut sizes: Vec<usize> = groups.iter().map(Group::leaving_tokens).collect();
        sizes.sort_unstable();
        groups.retain(|group| group.leaving_tokens() >= sizes[sizes.len() - MAX_CUTS]);
        groups.truncate(MAX_CUTS);
    }
    let mut names = Names::default();
    let mut moving: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    for group in &groups {
        let mirrors = mirrors::of(group);
        steps.extend(group.steps(&mut names)?.into_iter().map(|step| Step { mirrors: mirrors.clone(), ..step }));
        group.0.iter().for_each(|(cut, _)| moving.entry(&cut.source.real).or_default().push(cut.lines.clone()));
    }
    let cold = super::cold_memory::steps(project, &Evidence::stored(project));
    let has_cold_memory = !cold.is_empty();
    for step in cold {
        let real = project.files.real(&project.locate(&step.path));
        if let Some(Source { real, document, .. }) = sources.iter().find(|source| source.real == real) {
            let lines = document.line_range(step.line).start..document.line_range(step.end_line).end;
            moving.entry(real).or_default().push(lines);
        }
        steps.push(step);
    }
    for repeated in repeated.iter().take(MAX_CUTS) {
        let (leaving, lines) = (moving.entry(&repeated.source.real).or_default(), repeated.lines());
        if leaving.iter().all(|other| other.end <= lines.start || lines.end <= other.start) {
            steps.push(repeated.step());
            leaving.push(lines);
        }
    }
    moving.values_mut().for_each(|ranges| *ranges = merged(std::mem::take(ranges)));
    let is_left_in_place = |real: &str, range: &Range<usize>| {
        !converted.contains(real) && moving.get(real).is_none_or(|moving| !overlaps(moving, range))
    };

    let editable: FxHashMap<&str, &Source> =
        files.iter().filter(|file| file.is_editable).map(|file| (&*file.source.real, file.source)).collect();
    let removals = build::removals(project);
    let removals = removals.iter().filter(|Removal { path, range, twin, .. }| {
        is_left_in_place(path, range) && is_left_in_place(&twin.0, &twin.1)
    });
    steps.extend(removals.filter_map(|removal| duplicate_step(editable.get(&*removal.path)?, removal)).take(MAX_CUTS));
    for file in &files {
        let left = file.rulings.iter().filter(|ruling| is_left_in_place(&file.source.real, &ruling.lines));
        steps.extend(left.map(|ruling| kept_step(file.source, ruling)));
    }
    let mut plan = if has_cold_memory { Plan::new } else { Plan::worthwhile }(project, steps, consent)?;
    plan.candidates = candidates::find(project, files.iter().filter(|file| file.is_editable).map(|file| file.source));
    Ok(plan)
}

fn kept_step(source: &Source, ruling: &Ruling) -> Step {
    let reason = if ruling.outcome.bar().is_some() { UNSURE } else { &ruling.reason };
    Step { reason: reason.to_owned(), tokens: ruling.tokens, ..Step::keeping(source, &ruling.lines) }
}

fn duplicate_step(source: &Source, removal: &Removal) -> Option<Step> {
    let (project, (twin, twin_range)) = (source.project, &removal.twin);
    let twin_line = project.files.read(twin).ok()?.line(twin_range.start);
    // What is said twice for emphasis, or as a step or a part of something, is missed where it stood.
    let (document, section) = (&source.document, source.document.section_at(removal.range.start));
    let first = document.statements().get(source.statements(&removal.range).start)?;
    let mut above = std::iter::successors(Some(section), |inner| source.document.chapter(*inner));
    let is_stressed = above.any(|it| source.heading(it).is_essential || source.is_numbered(it));
    let is_stressed = is_stressed || cues::is_stressed(&document[removal.range.clone()]);
    // Two things of one kind may each have the same line in their description.
    let may_be_parallel = *twin == source.real && source.heading(section).own_words > 0;
    let is_loose = match first.kind {
        StatementKind::Heading(_) => source.document.chapter(section).is_none(),
        StatementKind::Item { numbered } => !numbered && first.lead_in.is_none() && !may_be_parallel,
        kind => kind == StatementKind::Paragraph,
    };
    // A pointer is repeated wherever its target is of use.
    let mentions = starting_in(document.mentions(), &removal.range, |mention| mention.range.start);
    let is_loose = is_loose && !mentions.iter().any(|mention| mention.names_document());
    // An imported document should stay readable by itself.
    (is_loose && !is_stressed && (source.entry().role != Role::Import || source.is_main())).then(|| Step {
        verdict: Verdict::Delete,
        method: Some(Method::Duplicate),
        tokens: source.tokens(&removal.range),
        reason: format!("Also in {}:{twin_line}.", project.display(twin)),
        ..Step::keeping(source, &removal.range)
    })
}

impl Step {
    pub(super) fn keeping(source: &Source, lines: &Range<usize>) -> Self {
        let document = &source.document;
        Self {
            path: source.project.display(&source.entry().path),
            heading: source.heading_text(document.section_at(lines.start)).to_owned(),
            line: document.line(lines.start),
            end_line: document.last_line(lines),
            ..Self::default()
        }
    }

    /// Lists the bans among the `lines` that leave, each with its fate.
    pub(super) fn with_rules_of(mut self, source: &Source, lines: &Range<usize>) -> Self {
        let document = &source.document;
        let range = |statement: &usize| document.statements()[*statement].range.clone();
        let quote =
            |range: Range<usize>| Quote { line: document.line(range.start), text: excerpt(&document[range], 200) };
        let quotes = |statements: &[usize]| {
            starting_in(statements, lines, |statement| range(statement).start)
                .iter()
                .map(range)
                .map(quote)
                .collect::<Vec<_>>()
        };
        self.staying_rules.extend(quotes(&source.held().rules));
        self.moving_prohibitions.extend(quotes(&source.held().prohibitions));
        self
    }
}
