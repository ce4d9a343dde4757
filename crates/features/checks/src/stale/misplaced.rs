//! A name that the project may have, but not in the folder that the page speaks of.

use super::bare_name::heads_a_description;
use super::cues::Wording;
use super::expected;
use super::standing::SAMPLE;
use super::suggestion::Places;
use agents::context::{Entry, Role};
use analysis::project::Project;
use base::path;
use base::ranges::starting_in;
use markdown::{Document, Mention, MentionForm};
use std::ops::Range;
use std::rc::Rc;

/// Each such name of a main file, with the folder that lacks it.
pub fn find<'a>(
    project: &'a Project,
    entry: &'a Entry,
    mentions: impl Iterator<Item = &'a Mention>,
) -> impl Iterator<Item = (&'a Mention, Rc<str>)> {
    let (document, home) = (&entry.document, path::folder(&entry.real));
    let is_checked = entry.role == Role::Instructions
        && path::is_within(home, &project.root)
        && !expected::describes_another_state(project, entry);
    mentions.take(if is_checked { SAMPLE } else { 0 }).filter_map(move |mention| {
        let written = mention.path.trim_start_matches("./");
        let is_name = expected::has_file_extension(written) || written.contains('/');
        (is_name && mention.form != MentionForm::Link && !written.starts_with(['/', '~']) && !written.contains("../"))
            .then_some(())?;
        let folder = of_list(project, document, mention).or_else(|| of_package(project, entry, mention))?;
        let mut bases = path::ancestors(home).take_while(|it| path::is_within(it, &project.root));
        let wording = Wording::around(document, &mention.range);
        let is_excused = wording.is_hedged
            || wording.is_to_be_made
            || expected::is_placeholder(written)
            || expected::is_filled_at_run_time(written.trim_end_matches('/'))
            || bases.any(|base| project.files.exists(&path::join(base, written)))
            || expected::is_absent_by_design(project, &path::join(&folder, written))
            || facts::is_set_aside(document, mention.range.start);
        (!is_excused).then_some((mention, folder))
    })
}

/// The folder that introduces its list, and holds others of that list.
fn of_list(project: &Project, document: &Document, mention: &Mention) -> Option<Rc<str>> {
    // Without an ending it may be a class or a module.
    let is_whole = expected::has_file_extension(&mention.path) || mention.path.ends_with('/');
    (is_whole && heads_a_description(document, mention)).then_some(())?;
    let lead = document.above(document.statement_at(mention.range.start)?).next()?;
    let [named] = &within(document, &lead.range)[..] else { return None };
    let folders = named.path.ends_with('/').then(|| places_of(project, named))?;
    let is_in = |mention: &Mention, folder: &str| {
        places_of(project, mention).iter().any(|it| path::below(it, folder).is_some())
    };
    if folders.len() > 3 || folders.iter().any(|folder| is_in(mention, folder)) {
        return None;
    }
    let section = &document.sections()[document.section_at(mention.range.start)].range;
    let others = within(document, &(lead.range.end..section.end.max(lead.range.end)));
    folders.into_iter().find(|folder| others.iter().any(|it| it.path != named.path && is_in(it, folder)))
}

/// The page's own package, when only its neighbours have the file and its section names none of them.
fn of_package(project: &Project, entry: &Entry, mention: &Mention) -> Option<Rc<str>> {
    let (document, home) = (&entry.document, path::folder(&entry.real));
    (*home != *project.root && !path::name(home).starts_with('.') && !mention.names_document()).then_some(())?;
    let places = places_of(project, mention);
    let is_claimed = || match mention.path.trim_start_matches("./").trim_end_matches('/').split_once('/') {
        Some((top, _)) => project.files.is_folder(&path::join(home, top)),
        None => super::reason::is_listed(document, mention) || expected::is_tool_settings(&mention.path),
    };
    let is_named = |place: &Rc<str>| {
        let section = &document.sections()[document.section_at(mention.range.start)].range;
        let text =
            document.ending(section.start..document.whole_lines(mention.range.clone()).end, 1_000).to_lowercase();
        let other = path::relative(home, place).to_lowercase();
        other.split('/').find(|name| *name != "..").is_some_and(|name| text.contains(name))
    };
    // A page that was copied from the package next door still names that one's files.
    let is_next_door = |place: &Rc<str>| {
        let rest = path::below(place, path::folder(home)).and_then(|it| it.split_once('/'));
        rest.is_some_and(|(_, rest)| rest == mention.path.trim_start_matches("./").trim_end_matches('/'))
    };
    let is_foreign = places.iter().any(is_next_door)
        && !places.iter().any(|it| path::is_within(it, home))
        && is_claimed()
        && !places.iter().any(is_named);
    is_foreign.then(|| home.into())
}

fn within(document: &Document, range: &Range<usize>) -> Vec<Mention> {
    let all = [document.mentions(), &super::unmarked(document).0];
    all.into_iter().flat_map(|all| starting_in(all, range, |it| it.range.start)).take(20).cloned().collect()
}

fn places_of(project: &Project, mention: &Mention) -> Vec<Rc<str>> {
    let tail = format!("/{}", mention.path.trim_start_matches("./").trim_end_matches('/'));
    Places::of(project).named(path::name(&tail)).iter().filter(|it| it.ends_with(&tail)).cloned().collect()
}
