//! From steps to a Change. Steps that share a destination are built together, as a bundle.

use super::{Method, Step, Verdict, description, mirrored, repeated_facts, reworded, settings};
use crate::moves::destination::Names;
use crate::moves::{Cut, Source, demote};
use crate::{convert_import, moves};
use agents::context::Role;
use analysis::project::Project;
use analysis::references;
use analysis::references::ReferenceKind;
use audit::memory;
use base::{path, text};
use edit::action::{Arguments, Place};
use edit::removal::Removal;
use edit::{Change, Consent, Refusal};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

pub struct Bundle {
    /// Indexes of its steps, in the order of their lines.
    pub steps: Vec<usize>,
    pub change: Result<Change, Refusal>,
}

pub fn bundles(project: &Project, steps: &[Step], consent: &Consent) -> Vec<Bundle> {
    let mut sources = FxHashMap::default();
    let mut names = Names::default();
    let mut shared: FxHashMap<(Method, String), usize> = FxHashMap::default();
    let mut members: Vec<Vec<usize>> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let key = match (step.verdict, step.method.unwrap_or_default()) {
            (Verdict::Demote, Method::Settings) => Some((Method::Settings, project.locate(&step.path))),
            (Verdict::Demote, method @ (Method::Document | Method::Examples | Method::Rule | Method::Skill)) => {
                step.destination.as_ref().map(|destination| (method, project.locate(destination)))
            }
            _ => None,
        };
        key.iter().for_each(|(_, destination)| names.reserve(destination));
        let bundle = key.map_or(members.len(), |key| *shared.entry(key).or_insert(members.len()));
        members.resize(members.len().max(bundle + 1), Vec::new());
        members[bundle].push(index);
        if step.method != Some(Method::Settings) {
            for path in step.mirrors.iter().chain([&step.path]) {
                sources.entry(&**path).or_insert_with(|| allowed_source(project, path, consent));
            }
        }
    }
    let bundle = |mut members: Vec<usize>| {
        sort_by_place(&mut members, steps);
        let own: Vec<&Step> = members.iter().map(|index| &steps[*index]).collect();
        if let Some((change, _)) = description::change(project, own[0]) {
            return Bundle { change: Ok(change), steps: members };
        }
        let plain = change(project, &own, &sources, &mut names);
        Bundle { change: plain.and_then(|plain| finished(plain, &own, &sources, consent)), steps: members }
    };
    members.into_iter().map(bundle).collect()
}

pub fn sort_by_place(indexes: &mut [usize], steps: &[Step]) {
    indexes.sort_unstable_by_key(|index| (&steps[*index].path, steps[*index].line, *index));
}

pub fn merged<'a>(changes: impl Iterator<Item = &'a Change>) -> Change {
    let mut all = Change::default();
    for change in changes {
        let mut change = change.clone();
        // Every bundle of personal text brings the same ignore file.
        let is_repeat =
            |real: &Rc<str>| path::name(real) == ".gitignore" && all.files.iter().any(|file| file.path == *real);
        change.files.retain(|file| !is_repeat(&file.path));
        all.merge(change);
    }
    all
}

/// A file of the user's own counts as outside even when the project is their home folder.
pub fn is_allowed(source: &Source, consent: &Consent) -> bool {
    let is_under = |root: &String| path::is_within(&source.real, root) || path::is_within(&source.entry().path, root);
    !source.is_outside_project() || consent.roots.iter().any(is_under)
}

pub fn removals(project: &Project) -> Rc<Vec<Removal>> {
    project.derived(|| edit::removal::safe_removals(project))
}

pub fn allowed_source<'a>(project: &'a Project, shown: &str, consent: &Consent) -> Result<Source<'a>, Refusal> {
    let source = Source::of(project, &project.files.real(&project.locate(shown)))?;
    if !is_allowed(&source, consent) {
        return Err(Refusal(format!(
            "{} is outside the project. Allow it with --user or --allow.",
            text::printable(shown)
        )));
    }
    Ok(source)
}

type Sources<'a> = FxHashMap<&'a str, Result<Source<'a>, Refusal>>;

/// With the wordings in place of the moved text, and the edits in each mirror too.
fn finished(mut change: Change, steps: &[&Step], sources: &Sources, consent: &Consent) -> Result<Change, Refusal> {
    if steps[0].method == Some(Method::Settings) {
        return Ok(change);
    }
    let source_of = |path: &str| sources[path].as_ref().map_err(Clone::clone);
    if steps.iter().any(|step| step.verdict == Verdict::Demote && step.wording.is_some()) {
        let own: Vec<&Source> = steps.iter().map(|step| source_of(&step.path)).collect::<Result<_, _>>()?;
        change = reworded::moved(&own, steps, change, consent)?;
    }
    for step in steps {
        for mirror in &step.mirrors {
            mirrored::replay(source_of(&step.path)?, source_of(mirror)?, &mut change)?;
        }
    }
    Ok(change)
}

fn change(project: &Project, steps: &[&Step], sources: &Sources, names: &mut Names) -> Result<Change, Refusal> {
    let first = steps[0];
    let refusal = |why: &str| Refusal(format!("{}:{} {why}.", text::printable(&first.path), first.line));
    if first.method == Some(Method::Settings) {
        let values: Option<Vec<_>> = steps.iter().map(|step| step.settings.as_ref()).collect();
        let values = values.ok_or_else(|| refusal("has no \"settings\""))?;
        return settings::change(project, &project.files.real(&project.locate(&first.path)), &values);
    }
    let source_of = |step: &Step| sources[&*step.path].as_ref().map_err(Clone::clone);
    let (source, mut change) = (source_of(first)?, Change::default());
    match (first.verdict, first.method) {
        (Verdict::Demote, Some(Method::Pointer)) => return convert(source, first),
        (Verdict::Delete, Some(Method::Duplicate)) => {
            let is_it = |removal: &&Removal| {
                removal.path == source.real && source.document.line(removal.range.start) == first.line
            };
            let removal = removals(project).iter().find(is_it).map(|removal| removal.change.clone());
            return removal.ok_or_else(|| refusal("is no duplicate that is safe to remove"));
        }
        (Verdict::Demote, _) | (Verdict::Delete, Some(Method::Restated)) => {
            let cut = |step: &&Step| {
                let source = source_of(step)?;
                let mut cut = Cut::new(source, lines(source, step)?, step.method.unwrap_or_default());
                cut.destination = step.destination.as_deref().map(|destination| project.locate(destination));
                if source.entry().role == Role::Memory {
                    let page = || memory::destination(project, &source.real, source.heading_text(cut.section()));
                    cut.destination = cut.destination.clone().or_else(|| Some(page()));
                }
                (cut.condition, cut.patterns) = (step.condition.clone(), step.patterns.clone());
                (cut.title, cut.pointer, cut.summary) =
                    (step.title.clone(), step.pointer.clone(), step.summary.clone());
                let line = |line| source.document.line_range(line);
                cut.lift = step.lift.iter().map(|lines| line(lines.line).start..line(lines.end_line).end).collect();
                cut.complete(names).map(|()| cut)
            };
            return moves::change(&steps.iter().map(cut).collect::<Result<Vec<_>, _>>()?);
        }
        (Verdict::Keep | Verdict::Delete, _) => {
            let lines = lines(source, first)?;
            let lines = lines.start.max(source.document.bom_length())..lines.end;
            let ending = &source.document[lines.clone()][source.document[lines.clone()].trim_end().len()..];
            let (lines, text) = match first.wording.as_deref().map(str::trim_end).filter(|wording| !wording.is_empty())
            {
                Some(wording) => (lines, [wording, ending].concat()),
                None if let Some(note) = repeated_facts::note(source, &lines, first) => (lines, note + ending),
                None => demote::fitted(source, lines, ""),
            };
            change.rewrite(&source.real, &source.document, lines, &text);
        }
    }
    Ok(change)
}

pub fn lines(source: &Source, step: &Step) -> Result<Range<usize>, Refusal> {
    let document = &source.document;
    if step.line == 0 || step.end_line < step.line || document.line_range(step.end_line).is_empty() {
        let file = text::printable(&step.path);
        return Err(Refusal(format!("{file} has no lines {} to {}.", step.line, step.end_line)));
    }
    Ok(document.line_range(step.line).start..document.line_range(step.end_line).end)
}

/// A line can hold several imports, and the destination tells which is meant.
fn convert(source: &Source, step: &Step) -> Result<Change, Refusal> {
    let (project, lines) = (source.project, lines(source, step)?);
    let target = step.destination.as_deref().map(|target| project.files.real(&project.locate(target)));
    let import = references::in_entry(project, &source.context, source.index).into_iter().find(|found| {
        found.kind == ReferenceKind::Import
            && lines.contains(&found.range.start)
            && target.as_ref().is_none_or(|target| project.files.real(&found.target) == *target)
    });
    let range = import.ok_or_else(|| source.refusal(&lines, "has no such import"))?.range;
    let place = Place { real: source.real.clone(), document: source.document.clone(), range };
    let arguments =
        Arguments { condition: step.condition.clone(), pointer: step.pointer.clone(), ..Arguments::default() };
    let lift: Vec<_> = step.lift.iter().map(|lines| lines.line..=lines.end_line).collect();
    convert_import::build_lifting(project, &place, &arguments, &lift, step.summary.as_deref())
}
