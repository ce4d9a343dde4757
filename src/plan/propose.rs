//! The default plan: from the rulings on each resident file to steps.

use super::imports::{self, Judged};
use super::judge::{Judge, Outcome, Ruling};
use super::shape::Shapes;
use super::{Method, Plan, Quote, Step, Verdict, candidates, focused};
use crate::actions::diet::destination::Names;
use crate::actions::diet::topic::Need;
use crate::actions::diet::{
    Cut, Source, comment, examples, index, label, residue, restated, scoped_rule, skill, starting_in,
};
use crate::change::{self, Consent, Refusal};
use crate::context::{Load, Role};
use crate::project::Project;
use crate::references::overlaps;
use crate::text::excerpt;
use crate::usage::{Evidence, Status};
use crate::{cost, duplicates, path};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// From here on, sections about one subsystem move too.
const HEAVY_TOKENS: usize = 2_000;
/// What must leave, beyond the rules that stay, to pay for a pointer and a file.
const WORTHWHILE_TOKENS: usize = 100;
/// A section this long gets a document of its own.
const STANDALONE_TOKENS: usize = 500;
const MAX_SHARING: usize = 6;
/// An agent should not have to read more than this for one topic.
const INDEX_TOKENS: usize = 2_500;
/// A plan is for reading. The largest cuts come first, and the next plan takes the rest.
const MAX_CUTS: usize = 200;

/// Proposes a diet for the project's first agent. Files outside the project change only as far as `consent` allows.
pub fn propose(project: &Project, consent: &Consent) -> Result<Plan, Refusal> {
    let (project, context) = &focused(project, None)?;
    let mut seen = FxHashSet::default();
    let resident = context.entries.iter().filter(|entry| entry.load == Load::Always && seen.insert(&entry.real));
    let sources: Vec<Source> = resident.filter_map(|entry| Source::of(project, &entry.real).ok()).collect();
    let total: usize = sources.iter().map(|source| cost::entry_tokens(project, context, source.entry())).sum();
    let files: Vec<Judged> = sources.iter().map(|source| judged(source, total >= HEAVY_TOKENS, consent)).collect();

    let (mut steps, converted) = imports::steps(&files);
    let files: Vec<&Judged> = files.iter().filter(|file| !converted.contains(&file.source.real)).collect();
    let mut groups: Vec<Vec<(Cut, &Ruling)>> = files.iter().flat_map(|file| cuts(file)).collect();
    if groups.len() > MAX_CUTS {
        groups.sort_by_key(|group| std::cmp::Reverse(group.iter().map(|(_, ruling)| ruling.tokens).sum::<usize>()));
        groups.truncate(MAX_CUTS);
    }
    let mut names = Names::default();
    let mut example_files = FxHashMap::default();
    let mut moving: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    for group in groups {
        moving.entry(&group[0].0.source.real).or_default().extend(group.iter().map(|(cut, _)| cut.lines.clone()));
        steps.extend(group_steps(group, &mut names, &mut example_files)?);
    }
    moving.values_mut().for_each(|ranges| ranges.sort_by_key(|lines| lines.start));
    let is_left_in_place = |real: &str, range: &Range<usize>| {
        !converted.contains(real) && moving.get(real).is_none_or(|moving| !overlaps(moving, range))
    };
    steps.extend(duplicate_steps(project, &files, is_left_in_place));
    for file in &files {
        let left = file.rulings.iter().filter(|ruling| is_left_in_place(&file.source.real, &ruling.lines));
        for ruling in left {
            let reason = if ruling.outcome == Outcome::Moves { "Too little of it can move." } else { &ruling.reason };
            steps.push(Step {
                reason: reason.to_owned(),
                tokens: ruling.tokens,
                ..step_at(file.source, &ruling.lines)
            });
            steps.extend(note_steps(file, ruling));
        }
    }
    let mut plan = Plan::worthwhile(project, steps, consent)?;
    plan.candidates =
        files.iter().filter(|file| file.is_editable).flat_map(|file| candidates::find(file.source)).collect();
    Ok(plan)
}

fn judged<'a>(source: &'a Source<'a>, is_heavy: bool, consent: &Consent) -> Judged<'a> {
    let Source { project, context, document, .. } = source;
    let tokens = if source.entry().sent.losses.is_empty() {
        cost::section_tokens(project, context, source.entry())
    } else {
        // What a cap cuts off today is sent once there is room, so it counts too.
        let count = |section: &crate::document::Section| {
            cost::fragment_tokens(project, context, &document[section.range.clone()])
        };
        document.sections().iter().map(count).collect()
    };
    let evidence = Evidence::stored(project);
    let usage = |section| {
        let found = evidence.section(project, &source.real, document, section)?;
        matches!(found.status, Status::Hot | Status::Cold).then(|| (found.status == Status::Hot, found.summary()))
    };
    let judge = Judge { source, shapes: Shapes::of(source, &tokens), is_heavy, usage: &usage };
    let (mut rulings, whole) = (judge.rulings(), judge.shapes.sum(0..tokens.len()));
    let lock = why_locked(source, consent);
    if let Some(reason) = &lock {
        for ruling in &mut rulings {
            ruling.reason.clone_from(reason);
            ruling.outcome = if ruling.outcome == Outcome::Moves { Outcome::Stays } else { ruling.outcome };
        }
    }
    Judged {
        source,
        rulings,
        whole,
        is_editable: lock.is_none(),
        is_allowed: super::build::is_allowed(source, consent),
    }
}

fn why_locked(source: &Source, consent: &Consent) -> Option<String> {
    let reason = if !super::build::is_allowed(source, consent) {
        "It is outside the project. Plan with --user to slim your own files too."
    } else if source.entry().role == Role::Memory {
        "The agent keeps this file itself. `context-diet audit` finds its stale entries."
    } else if !source.entry().is_certain {
        "How this agent loads it is not known for sure."
    } else if imports::is_for_people(source) {
        "It is not only an instruction file, so it is not cut up."
    } else {
        return change::check_editable(source.project, &source.real, &source.document, &(0..0)).err().map(|why| why.0);
    };
    Some(reason.to_owned())
}

/// The cuts in one file. Those of a group share a destination.
fn cuts<'a>(file: &'a Judged<'a>) -> Vec<Vec<(Cut<'a>, &'a Ruling)>> {
    let source = file.source;
    let mut groups: Vec<Vec<(Cut, &Ruling)>> = Vec::new();
    for ruling in file.rulings.iter().filter(|_| file.is_editable) {
        let method = if ruling.outcome == Outcome::Moves { method(source, ruling) } else { Method::Examples };
        let cut = Cut::new(source, ruling.lines.clone(), method);
        match groups.last_mut().filter(|group| method == Method::Document && can_join(source, group, ruling)) {
            Some(group) => group.push((cut, ruling)),
            None if leaving_tokens(&cut, ruling) > 0 => groups.push(vec![(cut, ruling)]),
            None => {}
        }
    }
    groups.retain(|group| {
        group.iter().map(|(cut, ruling)| leaving_tokens(cut, ruling)).sum::<usize>() >= WORTHWHILE_TOKENS
    });
    groups
}

/// An estimate, from the share of the bytes.
fn leaving_tokens(cut: &Cut, ruling: &Ruling) -> usize {
    let bytes = match cut.method {
        Method::Examples => examples::find(cut.source, &cut.lines).iter().map(|example| example.lines.len()).sum(),
        _ => cut.lines.len() - residue::staying_lines(cut.source, &cut.lines).iter().map(Range::len).sum::<usize>(),
    };
    (ruling.tokens as u64 * bytes as u64 / cut.lines.len().max(1) as u64) as usize
}

fn method(source: &Source, ruling: &Ruling) -> Method {
    let section = ruling.sections.start;
    let cut = Cut::new(source, ruling.lines.clone(), Method::Document);
    let is_job = source.heading(section).topic.is_some_and(|topic| topic.need <= Need::Occasional);
    let topics = if ruling.sections.len() > 1 { source.children(section).count() } else { 0 };
    if restated::find(source, &ruling.lines).is_some() {
        Method::Restated
    } else if is_job {
        // A project that has no skills yet has not asked for any.
        let has_skills = || skill::folder(&cut).is_ok_and(|folder| source.project.files.is_folder(&folder));
        let is_whole_job = source.chapter(section).is_none() && label::file_names(source, &[section])[0].is_ascii();
        if is_whole_job && skill::is_procedure(source, &ruling.lines) && has_skills() {
            Method::Skill
        } else {
            Method::Document
        }
    } else if !scoped_rule::patterns_in_heading(source, section).is_empty() && scoped_rule::folder(&cut).is_ok() {
        Method::Rule
    } else if topics >= index::MIN_TOPICS && ruling.tokens >= INDEX_TOKENS.max(topics * STANDALONE_TOKENS / 2) {
        Method::Index
    } else {
        Method::Document
    }
}

/// Neighbours share a document when they are about one topic, or are short parts of one chapter.
fn can_join(source: &Source, group: &[(Cut, &Ruling)], next: &Ruling) -> bool {
    let (cut, last) = &group[group.len() - 1];
    let pair = [last.sections.start, next.sections.start];
    let [parent, next_parent] = pair.map(|section| source.document.sections()[section].parent);
    let is_short =
        last.tokens.max(next.tokens) < STANDALONE_TOKENS || next.tokens.min(last.tokens) < WORTHWHILE_TOKENS * 2;
    cut.method == Method::Document
        && last.sections.end == next.sections.start
        && parent == next_parent
        && group.len() < MAX_SHARING
        && group.iter().map(|(_, ruling)| ruling.tokens).sum::<usize>() + next.tokens <= INDEX_TOKENS
        && (label::shared_topic(source, &pair).is_some() || source.chapter(pair[0]).is_some() && is_short)
}

fn group_steps<'a>(
    mut group: Vec<(Cut<'a>, &Ruling)>,
    names: &mut Names,
    example_files: &mut FxHashMap<&'a str, String>,
) -> Result<Vec<Step>, Refusal> {
    let sections: Vec<usize> = group.iter().map(|(cut, _)| cut.section()).collect();
    let first = &mut group[0].0;
    let source = first.source;
    if first.method == Method::Examples {
        first.destination = example_files.get(&*source.real).cloned();
    }
    first.complete_for(&sections, names)?;
    if first.method == Method::Examples {
        example_files.extend(first.destination.clone().map(|destination| (&*source.real, destination)));
    }
    let Cut { method, destination, condition, patterns, .. } = first.clone();
    let step = |(cut, ruling): &(Cut, &Ruling)| {
        let original = (method == Method::Restated).then(|| restated::find(source, &cut.lines)).flatten();
        let reason = match (method, &original) {
            (Method::Examples, _) => "Its rules stay; its long examples are needed only now and then.".to_owned(),
            (_, Some((original, _))) => format!("{} says it already.", source.project.display(original)),
            _ => ruling.reason.clone(),
        };
        let quoted = |statements: &[usize]| {
            if method == Method::Examples { Vec::new() } else { quotes(source, statements, &cut.lines) }
        };
        Step {
            verdict: if original.is_some() { Verdict::Delete } else { Verdict::Demote },
            method: Some(method),
            tokens: ruling.tokens,
            reason,
            destination: destination.as_deref().map(|destination| source.project.display(destination)),
            condition: condition.clone(),
            patterns: patterns.clone(),
            staying_rules: quoted(&source.held().rules),
            moving_prohibitions: quoted(&source.held().prohibitions),
            ..step_at(source, &cut.lines)
        }
    };
    Ok(group.iter().map(step).collect())
}

/// A `keep` for `lines`.
pub(super) fn step_at(source: &Source, lines: &Range<usize>) -> Step {
    let document = &source.document;
    Step {
        path: source.project.display(&source.entry().path),
        heading: source.heading_text(document.section_at(lines.start)).to_owned(),
        line: document.line(lines.start),
        end_line: document.last_line(lines),
        ..Step::default()
    }
}

pub(super) fn quotes(source: &Source, statements: &[usize], lines: &Range<usize>) -> Vec<Quote> {
    let range = |statement: &usize| source.document.statements()[*statement].range.clone();
    let quote = |range: Range<usize>| Quote {
        line: source.document.line(range.start),
        text: excerpt(&source.document[range], 200),
    };
    starting_in(statements, lines, |statement| range(statement).start).iter().map(range).map(quote).collect()
}

fn duplicate_steps(
    project: &Project,
    files: &[&Judged],
    is_left_in_place: impl Fn(&str, &Range<usize>) -> bool,
) -> Vec<Step> {
    let editable: FxHashMap<&str, &Source> =
        files.iter().filter(|file| file.is_editable).map(|file| (&*file.source.real, file.source)).collect();
    let step = |removal: &duplicates::Removal| {
        let (source, (twin, twin_range)) = (editable.get(&*removal.path)?, &removal.twin);
        let twin_line = project.files.read(twin).ok()?.line(twin_range.start);
        // An imported document should stay readable by itself.
        let is_worth_a_gap = source.entry().role != Role::Import || removal.statements > 2;
        (is_worth_a_gap && is_left_in_place(&removal.path, &removal.range) && is_left_in_place(twin, twin_range)).then(
            || Step {
                verdict: Verdict::Delete,
                method: Some(Method::Duplicate),
                tokens: cost::fragment_tokens(project, &source.context, &source.document[removal.range.clone()]),
                reason: format!("Also in {}:{twin_line}.", project.display(twin)),
                ..step_at(source, &removal.range)
            },
        )
    };
    super::build::removals(project).iter().filter_map(step).take(MAX_CUTS).collect()
}

fn note_steps(file: &Judged, ruling: &Ruling) -> Vec<Step> {
    let source = file.source;
    let can_comment = file.is_editable && comment::is_stripped(source) && path::extension(&source.real) == Some("md");
    let notes =
        source.statements(&ruling.lines).filter(|note| can_comment && comment::is_note_for_people(source, *note));
    let step = |lines: Range<usize>| Step {
        verdict: Verdict::Demote,
        method: Some(Method::Comment),
        tokens: cost::fragment_tokens(source.project, &source.context, &source.document[lines.clone()]),
        reason: "It tells people about the file, and gives the agent nothing to do.".to_owned(),
        ..step_at(source, &lines)
    };
    notes.take(3).map(|note| step(source.block(note))).collect()
}
