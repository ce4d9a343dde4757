//! A folder or a source file in a drawn tree that is not on disk.

use super::{Contradiction, MAX_SUSPECTS, Subject};
use crate::drawing::{Drawing, Drawings, Node};
use crate::{Page, echoes, expected, repository, stance};
use base::path;
use base::text::excerpt;
use language::lists::{facts, stale};
use std::ops::Range;

const MANY: usize = 4;
/// The whole text is searched for this many of its missing names.
const MAX_SEARCHES: usize = 50;

pub(super) fn find(page: &Page) -> Vec<Contradiction> {
    let (drawings, mut searches) = (Drawings::of(page.document), MAX_SEARCHES);
    drawings
        .0
        .iter()
        .take(MAX_SUSPECTS)
        .flat_map(|drawing| missing(page, drawing, &mut searches))
        .take(MAX_SUSPECTS)
        .collect()
}

fn missing(page: &Page, drawing: &Drawing, searches: &mut usize) -> Vec<Contradiction> {
    let (project, document) = (page.project, page.document);
    let Some(places) = drawing.places(page) else {
        return Vec::from_iter(rootless(page, drawing).or_else(|| of_template(page, drawing)));
    };
    let places = places.as_deref().unwrap_or_default();
    // In a rule, a tree with "..." shows a pattern to follow.
    let is_sketch = !page.is_main && drawing.nodes.iter().any(|it| ["...", "…"].contains(&&document[it.name.clone()]));
    // With nothing in its place, the drawing may only leave out the levels above.
    let is_sketch = is_sketch || places[0] == page.base && !places[1..].iter().any(|it| project.files.exists(it));
    let is_hedged = |node: usize| {
        let note = &document[drawing.nodes[node].note.clone()];
        let note = note.trim_start_matches(['#', ' ', '/', '-']);
        stale::LEXICON.find_in_prose(note).has(stale::DOUBT | stale::NOT_NOW | stale::CREATION_AFTER)
            || stance::cues(note) & facts::UNBUILT != 0
    };
    let is_filled_at_run_time = |node: usize| {
        std::iter::once(node).chain(drawing.nodes[node].parent).any(|at| expected::is_filled_at_run_time(&places[at]))
    };
    let is_template = std::cell::LazyCell::new(|| expected::is_template(project));
    let contradiction = |(index, place): (usize, &String)| {
        let node = &drawing.nodes[index];
        let name = &document[node.name.clone()];
        let is_stem =
            || project.files.list(path::folder(place)).iter().any(|it| path::stem(&it.name).eq_ignore_ascii_case(name));
        // A note that wraps puts an ordinary word where a name would be.
        let runs_on = || {
            node.note.start == node.name.end + 1
                && document[node.note.clone()].starts_with(|c: char| c.is_ascii_alphabetic())
        };
        let is_bare = || name.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c)) && !is_stem() && !runs_on();
        let is_folder = || name.ends_with('/') || name.is_ascii() && drawing.has_children(index) || is_bare();
        let is_plain = markdown::is_spelled_as_path(name)
            && name.contains(char::is_alphanumeric)
            && !expected::is_placeholder(name);
        let is_first_missing =
            !project.files.exists(place) && node.parent.is_none_or(|it| project.files.is_folder(&places[it]));
        // `task-1.md` stands for a series.
        let is_numbered = path::stem(name).ends_with(|c: char| c.is_ascii_digit());
        let is_file = [name, path::stem(name)].into_iter().any(expected::has_file_extension) && !is_numbered
            // `a.ts/b.ts` is a choice, and a longer path may skip a level.
            && name.rsplit_once('/').is_none_or(|(folder, _)| !folder.contains('.') && !is_anywhere(page, name));
        if !is_first_missing
            || !is_plain
            || !(is_file || is_folder())
            || place.ends_with('…')
            || std::iter::once(index).chain(node.parent).any(is_hedged)
            || expected::is_absent_by_design(project, place)
        {
            return None;
        }
        let message = format!("{} is in this tree, but not on disk.", excerpt(&project.display(place), 160));
        let last = (index..places.len()).take_while(|at| path::is_within(&places[*at], place)).last().unwrap_or(index);
        let edits = vec![(document.whole_lines(node.name.start..drawing.nodes[last].name.end), String::new())];
        let is_doubtful = is_filled_at_run_time(index)
            || expected::is_log(name)
            || name.split_once('/').is_some_and(|(top, _)| expected::is_filled_at_run_time(top))
            || is_drawn_loosely(page, place);
        let edits = if is_doubtful { Vec::new() } else { edits };
        let echoes = drawing.nodes[index + 1..=last].iter().map(|it| it.name.clone());
        let echoes = echoes.chain(mentions_of(page, place)).collect();
        // A rule draws a test, or a file and its test, to show where tests go.
        let is_its_test = |other: &str| expected::is_test(other) && path::stem(path::stem(other)) == path::stem(name);
        let is_minor = is_sketch
            // Tests write into their fixtures.
            || path::below(place, page.base).is_some_and(|it| it.contains("fixtures/"))
            // A rule lays down folders that are made when first needed. So does a template.
            || !is_file && (!page.is_main || *is_template)
            || skips_source_folder(page, place)
            || last == index && has_alias(page, place)
            || !page.is_main
                && (expected::is_test(name) || drawing.nodes.iter().any(|it| is_its_test(&document[it.name.clone()])))
            || project.files.list(path::folder(place)).iter().any(|it| it.name.eq_ignore_ascii_case(path::name(place)));
        Some(Contradiction {
            subject: Subject::Layout,
            edits,
            echoes,
            is_minor,
            ..Contradiction::new(node.name.clone(), message, None)
        })
    };
    let mut found: Vec<Contradiction> = places.iter().enumerate().filter_map(contradiction).collect();
    let start = document.statements()[drawing.statement].range.start;
    // A name whose absence may have a reason is only listed after one that has none, or among many.
    found.sort_by_key(|it| (it.edits.is_empty(), it.is_minor));
    let is_sure = found.first().is_some_and(|it| !it.edits.is_empty()) || found.len() >= MANY;
    if stance::is_set_aside(document, start) {
        return Vec::new();
    }
    if !is_sure {
        // No program writes source or a tool's settings.
        let is_kept =
            |name: &str| expected::is_source(name) || ["ini", "toml"].map(Some).contains(&path::extension(name));
        found.retain(|it| is_kept(&document[it.range.clone()]) || it.echoes.len() > 2);
        found.iter_mut().for_each(|it| it.is_minor = true);
    }
    let described = (0..places.len()).filter(|at| !is_hedged(*at) && !is_filled_at_run_time(*at));
    let noted = described
        .filter(|at| project.files.is_folder(&places[*at]))
        .flat_map(|at| in_note(page, &drawing.nodes[at], &places[at]));
    found.extend(noted.take(MAX_SUSPECTS));
    if found.is_empty() {
        return found;
    }
    // A tree that has fallen behind is one fault, however many lines show it.
    let mut first = found[0].clone();
    if found.len() > 1 {
        let others: Vec<&str> = found[1..].iter().take(4).map(|it| &document[it.range.clone()]).collect();
        let more = if found.len() > 5 { format!(" and {} more", found.len() - 5) } else { String::new() };
        first.message += &format!(" Also missing: {}{more}.", excerpt(&others.join(", "), 160));
    }
    first.echoes.extend(found[1..].iter().flat_map(|it| std::iter::once(&it.range).chain(&it.echoes)).cloned());
    for name in found.iter().take(*searches).map(|it| &document[it.range.clone()]) {
        first.add_echoes(echoes::of_path(project, document, name));
    }
    *searches = searches.saturating_sub(found.len());
    first.edits = found.into_iter().flat_map(|it| it.edits).collect();
    vec![first]
}

fn suggestion(range: Range<usize>, name: &str) -> Contradiction {
    let message = format!("{} is in this tree, but not on disk.", excerpt(name, 160));
    Contradiction { subject: Subject::Layout, is_minor: true, ..Contradiction::new(range, message, None) }
}

/// A drawing of one folder, which is gone from a place that is still there. It may be a plan.
fn rootless(page: &Page, drawing: &Drawing) -> Option<Contradiction> {
    let (project, (root, inside)) = (page.project, drawing.nodes.split_first()?);
    let label = page.document[root.name.clone()].strip_suffix('/').filter(|it| it.contains('/'))?;
    let place = path::join(page.base, label);
    let is_gone = inside.iter().all(|it| it.parent.is_some())
        && path::is_within(&place, page.base)
        && project.files.is_folder(path::folder(&place))
        && !project.files.exists(&place)
        && !expected::is_placeholder(label)
        && !expected::is_filled_at_run_time(label)
        && !expected::is_absent_by_design(project, &place)
        && !stance::is_set_aside(page.document, root.name.start);
    let echoes = inside.iter().map(|it| it.name.clone());
    is_gone.then(|| Contradiction { echoes: echoes.collect(), ..suggestion(root.name.clone(), label) })
}

/// A template's bare list of top folders, which nobody fitted to the project.
fn of_template(page: &Page, drawing: &Drawing) -> Option<Contradiction> {
    let (project, document) = (page.project, page.document);
    let is_bare = |it: &Node| it.parent.is_none() && it.note.is_empty() && document[it.name.clone()].ends_with('/');
    let name = |node: &Node| document[node.name.clone()].trim_end_matches('/');
    let is_usual = |it: &Node| ["src", "tests", "backend", "frontend"].contains(&name(it));
    (page.is_main && drawing.nodes.iter().all(|it| is_bare(it) && is_usual(it))).then_some(())?;
    let mut gone = drawing.nodes.iter().filter(|it| !project.files.exists(&path::join(page.base, name(it))));
    let first = gone.next().filter(|it| !stance::is_set_aside(document, it.name.start))?;
    let echoes = gone.map(|it| it.name.clone()).collect();
    crate::is_written(project, page.base)
        .then(|| Contradiction { echoes, ..suggestion(first.name.clone(), name(first)) })
}

/// The source files that a folder's note lists and the project has nowhere, and the listed folders that it lacks.
fn in_note(page: &Page, node: &Node, place: &str) -> Vec<Contradiction> {
    let (note, tree) = (&page.document[node.note.clone()], page.project.files.tree(&page.project.root));
    let is_inside = |name: &str| page.project.files.exists(&path::join(place, name));
    let is_folder = |name: &&str| name.strip_suffix('/').is_some_and(|it| it.chars().all(char::is_alphanumeric));
    let lists_folders =
        note.split([',', ' ', '、']).filter(is_folder).filter(|it| it.len() > 1 && is_inside(it)).count() > 1;
    let is_gone = |name: &&str| {
        lists_folders
            && is_folder(name)
            && name.len() > 1
            && !is_inside(name)
            && !expected::is_absent_by_design(page.project, &path::join(place, name))
            || expected::is_source(name)
                && name.starts_with(char::is_alphabetic)
                && !name.ends_with(".js")
                && !name.contains('/')
                && !expected::is_placeholder(name)
                && tree.named(name).is_empty()
    };
    let names = note.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/*<>{}".contains(c)).filter(is_gone);
    let range = |name: &str| node.note.start + name.as_ptr().addr() - note.as_ptr().addr();
    let found: Vec<_> = names
        .take(MANY)
        .filter(|name| !expected::is_short_for_a_file(page.project, name))
        .map(|name| suggestion(range(name)..range(name) + name.len(), name))
        .collect();
    if found.is_empty() || stale::LEXICON.find_in_prose(note).has(stale::EXAMPLE) { Vec::new() } else { found }
}

/// Where the text names `place` too, with one of its folders or more.
fn mentions_of(page: &Page, place: &str) -> Vec<Range<usize>> {
    let names_it = |written: &str| {
        written.contains('/') && place.strip_suffix(written).is_some_and(|folder| folder.ends_with('/'))
    };
    let mentions = page.document.mentions().iter().take(MAX_SUSPECTS);
    mentions.filter(|it| names_it(it.path.trim_end_matches('/'))).map(|it| it.range.clone()).collect()
}

fn is_anywhere(page: &Page, name: &str) -> bool {
    page.project.files.tree(&page.project.root).named(path::name(name)).iter().any(|it| it.ends_with(name))
}

/// People leave out a level, or slip by one when they draw.
fn is_drawn_loosely(page: &Page, place: &str) -> bool {
    let (files, name, folder) = (&page.project.files, path::name(place), path::folder(place));
    let is_beside = *folder != *page.project.root && files.exists(&path::join(path::folder(folder), name));
    let is_common =
        ["index", "mod", "main", "__init__", "README", "types", "utils", "tests"].contains(&path::stem(name));
    !is_common && (is_beside || skips_source_folder(page, place))
}

fn skips_source_folder(page: &Page, place: &str) -> bool {
    page.project.files.exists(&path::join(path::folder(place), &format!("src/{}", path::name(place))))
}

/// A folder that the compiler's settings make room for may only be empty for now.
fn has_alias(page: &Page, place: &str) -> bool {
    repository::named(page.project, &["tsconfig.json"]).iter().any(|(file, settings)| {
        path::below(place, path::folder(file)).is_some_and(|folder| settings.text().contains(&format!("{folder}/*\"")))
    })
}
