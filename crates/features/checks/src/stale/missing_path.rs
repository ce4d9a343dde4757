use super::absence::Absence;
use super::cues::Wording;
use super::reason::{is_listed, may_have_a_reason};
use super::standing::Standing;
use super::suggestion::Places;
use super::{bare_name, expected, misplaced, unmarked};
use crate::{Check, Diagnostic, ENOUGH, Related, Scan, Severity};
use agents::context::{Entry, Role};
use analysis::project::Project;
use analysis::read::names;
use analysis::read::names::Names;
use analysis::references;
use base::path;
use base::text::excerpt;
use diet::wording;
use markdown::{Document, Mention, MentionForm};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use std::rc::Rc;

pub static CHECK: Check = Check {
    code: "missing-path",
    severity: Severity::Warning,
    summary: "A pointer or a path names a file or a section that isn't there.",
    explanation:
        "The agent wastes turns looking for it, or goes on without the rules that it held. Links, code spans, \
bare paths, paths behind `@/` or `$lib/`, files in a diagram, and the scripts, tests and folders in commands are checked, and so is the \
`#anchor` of a Markdown target. The finding lists the other places in the file that name the same thing.

A path is not stale when it can be found from any folder of the project, when git ignores it, when it is a build \
output or in a submodule, or when it is a placeholder such as `path/to/file.md`. Nor is it when its sentence gives it \
as an example, says to create it, or doubts that it exists. Skills, commands and sub-agents are often written for any \
project, so only their links and their own folders are checked. A name without its folder is a warning \
where it heads an item among others that exist. So is a sub-folder's link that climbs above the repository for a file \
that is inside it.

It is a suggestion where the absence may have a reason:

- The path is an alias or a command's argument, leaves out `src/`, or starts with another project's name.
- It names data, a note or a hidden folder that a program may write, or follows \"a\", or is a folder in a list of \
proposals.
- The project has the name, but not in the folder that heads its list, or only in the package next door.
- A rule gives it among patterns such as `types/{name}.ts`.
- Its main file is in a sub-folder that holds only documents, other than `docs/`.
- It stands among the steps for adding something, or in the running text of an imported document.
- It is a folder that differs only in capitals.
- It stands in a dated entry of a history or a plan.
- Most of the folders that the file names are yet to be made.
- Someone else publishes the text: a skill, or a framework's `<name-guidelines>` block.
- The same file, or one that it mirrors, has the same fault already.

Fix: *Change the path*, when one file or section is clearly the one meant.",
    run,
};

/// What is wrong with a mention.
pub struct Stale {
    severity: Severity,
    /// The part to correct: the path, or the anchor.
    pub range: std::ops::Range<usize>,
    problem: String,
    pub meant: Option<String>,
}

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let imports = scan.imports().map(|(_, holder, import)| (&*holder.real, import.range.start + 1));
    let imports = LazyCell::new(|| imports.collect::<FxHashSet<_>>());
    for entry in super::pages(scan).iter().filter(|entry| super::is_prose(entry) && may_name_a_path(&entry.document)) {
        let unmarked = (!super::is_portable(entry)).then(|| super::unmarked(&entry.document));
        let mentions = entry.document.mentions().iter().chain(unmarked.iter().flat_map(|it| &it.0));
        let mentions = mentions.filter(|mention| {
            let is_import = || imports.contains(&(&*entry.real, mention.written.start));
            !(entry.document[0..mention.written.start].ends_with('@') && is_import())
        });
        let suspects = mentions.clone().filter_map(|mention| Some((mention, suspect(scan.project, entry, mention)?)));
        let mut bare_names = 0;
        let stale = suspects
            // Each bare name is weighed against the others, so fewer of them are looked at.
            .filter(|(mention, _)| {
                let is_bare = bare_name::is_suspect(scan.project, mention);
                bare_names += usize::from(is_bare);
                !is_bare || bare_names <= ENOUGH
            })
            .take(super::MAX_SUSPECTS)
            .filter_map(|(mention, target)| Some((mention, verdict(scan.project, entry, mention, &target)?, target)));
        let mut by_folder = FxHashMap::<String, usize>::default();
        let stale: Vec<_> = stale.take(ENOUGH).collect();
        let flagged = base::ranges::merged(stale.iter().map(|(mention, ..)| mention.range.clone()).collect());
        let unflagged = mentions.filter(|it| !base::ranges::overlaps(&flagged, &it.range));
        let strays = misplaced::find(scan.project, entry, unflagged).map(|(mention, folder)| {
            let (name, folder) = (excerpt(&mention.path, 160), scan.project.display(&folder));
            let message = format!("{name} is not in {folder}. Correct it or remove it.");
            CHECK.diagnostic(&entry.real, mention.range.clone(), message).at_level(Severity::Info)
        });
        found.extend(strays);
        let mut echoed = FxHashSet::default();
        for (mention, stale, target) in stale {
            let is_gone = stale.range == mention.written && echoed.insert(&mention.path);
            let echoes = is_gone.then(|| facts::echoes::of_path(scan.project, &entry.document, &mention.path));
            let echoes = echoes.into_iter().flatten().filter(|it| !base::ranges::overlaps(&flagged, it));
            let echoes =
                echoes.map(|range| Related { path: entry.real.clone(), range, message: "Here too.".to_owned() });
            // A folder that is gone is one fault, however many of its files are named.
            let folder = path::folder(&target);
            if stale.severity == Severity::Warning && stale.meant.is_none() && !scan.project.files.exists(folder) {
                let first = *by_folder.entry(folder.to_owned()).or_insert(found.len());
                if let Some(first) = found.get_mut(first) {
                    let message = "In the same missing folder.".to_owned();
                    first.related.push(Related { path: entry.real.clone(), range: mention.range.clone(), message });
                    first.related.extend(echoes);
                    continue;
                }
            }
            let advice =
                stale.meant.map_or(" Correct it or remove it.".to_owned(), |it| format!(" Did you mean {it}?"));
            let diagnostic = CHECK.diagnostic(&entry.real, mention.range.clone(), stale.problem + &advice);
            found.push(Diagnostic { related: echoes.collect(), ..diagnostic.at_level(stale.severity) });
        }
    }
}

/// Far quicker than finding the mentions.
fn may_name_a_path(document: &Document) -> bool {
    let body = &document.text().as_bytes()[document.body_start()..];
    let opens_extension = |dot: usize| body.get(dot + 1).is_some_and(u8::is_ascii_alphabetic);
    memchr::memchr3_iter(b'/', b']', b'.', body).any(|at| body[at] != b'.' || opens_extension(at))
}

pub fn judge(project: &Project, entry: &Entry, mention: &Mention) -> Option<Stale> {
    verdict(project, entry, mention, &suspect(project, entry, mention)?)
}

/// The target of a mention that is missing, or whose anchor may be.
fn suspect(project: &Project, entry: &Entry, mention: &Mention) -> Option<String> {
    if let Some(target) = overshot(project, entry, mention) {
        return Some(target);
    }
    let is_place = mention.path.trim_end_matches('/').contains('/') || mention.names_document();
    let is_checked = !mention.path.is_empty() && (is_place || mention.form == MentionForm::Link)
        || !super::is_portable(entry) && bare_name::is_suspect(project, mention);
    let target = is_checked.then(|| references::resolve(project, &entry.path, mention))?;
    (mention.anchor.is_some() || !project.files.exists(&target)).then_some(target)
}

/// The file that a sub-folder's link would reach if it stopped climbing at the root. What lies above has no say.
fn overshot(project: &Project, entry: &Entry, mention: &Mention) -> Option<String> {
    let is_climbing = mention.form == MentionForm::Link && mention.path.starts_with("../");
    let folder = path::folder(&entry.real);
    (is_climbing && entry.role == Role::Instructions && *folder != *project.root).then_some(())?;
    let meant = path::join(&project.root, mention.path.trim_start_matches("../"));
    let is_inside = |it: &str| path::is_within(it, &project.root);
    let is_overshot = is_inside(folder) && is_inside(&meant) && !is_inside(&path::join(folder, &mention.path));
    (is_overshot && project.files.is_file(&meant) && meant != *entry.real).then_some(meant)
}

fn verdict(project: &Project, entry: &Entry, mention: &Mention, target: &str) -> Option<Stale> {
    if expected::describes_another_state(project, entry) {
        return None;
    }
    if overshot(project, entry, mention).is_some() {
        let problem = format!("{} is outside the repository.", excerpt(&mention.path, 160));
        let meant = Some(wording::link_path(&entry.real, target));
        return Some(Stale { severity: Severity::Warning, range: mention.written.clone(), problem, meant });
    }
    if project.files.exists(target) {
        let stale = missing_anchor(project, &entry.document, mention, target)?;
        let severity = if expected::is_published_skill(project, &entry.real) { Severity::Info } else { stale.severity };
        return Some(Stale { severity, ..stale });
    }
    if is_fragment(&entry.document, mention) {
        return None;
    }
    let stale = |severity, meant| {
        let problem = format!("{} does not exist.", excerpt(&mention.path, 160));
        Stale { severity, range: mention.written.clone(), problem, meant }
    };
    let is_own = path::is_within(&entry.path, &project.root);
    // A memory index links to the files beside it.
    if !is_own && entry.role == Role::Memory && mention.form == MentionForm::Link && !mention.path.contains('/') {
        return mention.names_document().then(|| stale(Severity::Warning, None));
    }
    if bare_name::is_suspect(project, mention) {
        let (severity, meant) =
            (is_own && !super::is_portable(entry)).then(|| bare_name::judge(project, entry, mention))??;
        return Some(stale(severity, meant));
    }
    if !is_own || mention.path.starts_with('~') {
        // A user's own file speaks of whichever project is open, and a project's of whichever user opens it.
        let says_where = !is_own && mention.path.starts_with("~/") && mention.names_document();
        let wording = says_where.then(|| Wording::around(&entry.document, &mention.range))?;
        let is_sure = wording.points && !wording.is_hedged && !expected::is_placeholder(&mention.path);
        return is_sure.then(|| stale(Severity::Warning, None));
    }
    let is_link = mention.form == MentionForm::Link;
    let written = mention.path.trim_start_matches("./").trim_matches('/');
    let absence = Absence::of(project, &entry.real, written, target, is_link && !mention.path.starts_with('/'));
    let absence = (*absence).as_ref()?;
    let spelled = |moved: &Rc<str>| match is_link {
        true => wording::link_path(&entry.real, moved),
        false => wording::pointer_path(project, &entry.real, moved),
    };
    let severity = certainty(project, entry, mention, absence)?;
    let is_doubtful = severity == Severity::Warning && may_have_a_reason(project, entry, mention, absence);
    let severity = if is_doubtful { Severity::Info } else { severity };
    let moved =
        absence.moved.as_ref().filter(|it| **it != entry.real && !unmarked::starts_elsewhere(&entry.document, mention));
    Some(stale(severity, moved.map(spelled)))
}

/// How sure it is that the author takes a missing path for present.
fn certainty(project: &Project, entry: &Entry, mention: &Mention, absence: &Absence) -> Option<Severity> {
    let Absence { is_file, depth, is_bundled, .. } = *absence;
    let wording = LazyCell::new(|| Wording::around(&entry.document, &mention.range));
    let written = mention.path.as_str();
    let is_folder = written.strip_suffix('/').is_some_and(|it| !expected::is_filled_at_run_time(it));
    let is_out_of_source = || {
        let rest = written.strip_prefix("src/").map(|rest| path::join(&project.root, rest));
        rest.is_some() && rest.as_deref() == absence.moved.as_deref()
    };
    let severity = match depth {
        // From the root of a site or of a disk.
        1.. if written.starts_with('/')
            && is_folder
            && mention.form == MentionForm::Link
            && !super::is_portable(entry) =>
        {
            Severity::Info
        }
        _ if written.starts_with('/') && (!is_file || depth == 0 || written.starts_with("/api/")) => return None,
        // A command has no files of its own, so this is a sample of what it writes. So is a skill's list of tasks.
        0 if mention.form == MentionForm::Link
            && !written.contains('/')
            && (entry.role == Role::Command
                || entry.role == Role::Skill && entry.document[0..mention.range.start].ends_with("[ ] ")) =>
        {
            return None;
        }
        _ if mention.form == MentionForm::Link => {
            return ((is_file || depth > 0) && !wording.is_example).then_some(Severity::Warning);
        }
        _ if entry.role == Role::Skill && is_file && is_bundled => Severity::Warning,
        2.. if super::is_portable(entry) && is_file => Severity::Info,
        _ if super::is_portable(entry) => return None,
        0 if written.starts_with("../") && expected::is_source(written) && entry.role == Role::Instructions => {
            Severity::Info
        }
        0 if written.starts_with("../") || written.contains('[') => return None,
        _ if entry.role != Role::Instructions && unmarked::is_argument(&entry.document, mention) => return None,
        0 if mention.names_document() && (mention.form == MentionForm::At || wording.points) => Severity::Warning,
        0 if (absence.has_siblings || written.starts_with("./") && written.ends_with(".sh"))
            && Standing::of_files(project, entry.document.mentions()).is_inventory() =>
        {
            Severity::Warning
        }
        0 if is_out_of_source() => Severity::Warning,
        0 if is_file && written.contains('/') && !written.starts_with(char::is_uppercase) => Severity::Info,
        0 if unmarked::is_aliased(&entry.document, mention) => Severity::Info,
        0 if (is_file || is_folder) && entry.role == Role::Instructions => {
            let is_known = |name: &str| Places::of(project).named(name).iter().any(|it| path::name(it) == name);
            let is_stated = match is_known(written.split('/').next().unwrap_or(written)) {
                // With both of its ends known, it is only written with a level left out.
                true => !is_known(path::name(written.trim_end_matches('/'))),
                false => wording.points || bare_name::heads_a_description(&entry.document, mention),
            };
            (is_stated && facts::is_written(project, &project.root)).then_some(Severity::Info)?
        }
        0 => return None,
        _ if is_file => Severity::Warning,
        // Git drops a folder with its last file, so it may only be empty for now, unless a map lists it.
        _ if is_folder && is_listed(&entry.document, mention) => Severity::Warning,
        2.. if is_folder && Standing::of_folders(project, entry.document.mentions()).is_inventory() => {
            Severity::Warning
        }
        _ => Severity::Info,
    };
    (!wording.is_hedged && !wording.is_to_be_made).then_some(severity)
}

/// Whether it is only the part of a path that follows or precedes a variable: `{root}/docs/a.md`. Or a value in
/// a sample call: `out='docs/a.md'`.
fn is_fragment(document: &Document, mention: &Mention) -> bool {
    mention.form == MentionForm::Bare
        && (document[0..mention.range.start].ends_with(['}', '>', ']', ')', '$', '*', '\\'])
            || document[0..mention.range.start].ends_with("='")
            || document.text()[mention.range.end..].starts_with(['{', '<', '$', '*', '\\']))
}

fn missing_anchor(project: &Project, holder: &Document, mention: &Mention, target: &str) -> Option<Stale> {
    let anchor =
        mention.anchor.as_deref().filter(|_| path::extension(target).is_some_and(|it| ["md", "mdc"].contains(&it)))?;
    let is_line = anchor.starts_with('L') && anchor.bytes().all(|byte| b"L-C0123456789".contains(&byte));
    let is_inside = path::is_within(&project.files.real(target), &project.root);
    if is_line
        || !is_inside
        || ["top", "readme", "anchor", "section"].contains(&anchor)
        || expected::is_placeholder(anchor)
    {
        return None;
    }
    let document = project.files.read(target).ok()?;
    // Outside a link, an anchor with a space in it is cut short.
    let opens_heading = || {
        mention.form == MentionForm::Bare
            && document.sections().iter().any(|it| document[it.heading.clone()].starts_with(anchor))
    };
    if !Names::of(&document).find(anchor).is_empty() || opens_heading() {
        return None;
    }
    let meant = names::likeliest(&document, anchor);
    let rest = &holder.text()[mention.written.end..];
    let length = rest.find(|c: char| c.is_whitespace() || ")>`".contains(c)).unwrap_or(rest.len());
    let length = if mention.form == MentionForm::Link { length } else { 1 + anchor.len() };
    Some(Stale {
        severity: Severity::Warning,
        range: mention.written.end..mention.written.end + length,
        problem: format!("{} has no section #{}.", excerpt(&mention.path, 160), excerpt(anchor, 80)),
        meant: meant.filter(|_| rest.starts_with('#') && project.is_committed(target)).map(|name| format!("#{name}")),
    })
}
