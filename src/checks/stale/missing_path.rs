use super::cues::Wording;
use super::expected;
use super::suggestion::{self, Places};
use crate::actions::wording;
use crate::checks::{Check, Diagnostic, MAX_PER_FILE, Scan, Severity};
use crate::context::{Entry, Role};
use crate::document::{Document, Mention, MentionForm};
use crate::project::Project;
use crate::read::names::{self, Names};
use crate::text::excerpt;
use crate::{path, references};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;
use std::rc::Rc;

pub static CHECK: Check = Check {
    code: "missing-path",
    severity: Severity::Warning,
    summary: "A pointer or a path names a file or a section that isn't there.",
    explanation: "The agent wastes turns looking for it, or goes on without the rules that it held. Links, code spans \
and bare paths are checked, and so is the `#anchor` of a Markdown target.

A path is not stale when it can be found from any folder of the project, when git ignores it, when it is a build \
output or in a submodule, or when it is a placeholder such as `path/to/file.md`. Nor is it when its sentence gives it \
as an example, says to create it, or doubts that it exists. Skills, commands and sub-agents are often written for any \
project, so only their links and their own folders are checked.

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
    let imports = scan.imports().map(|(_, holder, import)| (&*holder.real, import.range.start));
    let imports: FxHashSet<_> = imports.collect();
    for entry in scan.files().filter(|entry| is_prose(entry)) {
        let mentions = entry.document.mentions().iter();
        let mentions =
            mentions.filter(|mention| !imports.contains(&(&*entry.real, mention.written.start.saturating_sub(1))));
        let stale = mentions.filter_map(|mention| Some((mention, judge(scan.project, entry, mention)?)));
        for (mention, stale) in stale.take(MAX_PER_FILE) {
            let advice =
                stale.meant.map_or(" Correct it or remove it.".to_owned(), |it| format!(" Did you mean {it}?"));
            found.push(
                CHECK.diagnostic(&entry.real, mention.range.clone(), stale.problem + &advice).at_level(stale.severity),
            );
        }
    }
}

/// An imported `package.json` or source file gives no instructions.
pub(super) fn is_prose(entry: &Entry) -> bool {
    (entry.role != Role::Import || crate::document::is_document(&entry.real)) && entry.document.is_text()
}

pub fn judge(project: &Project, entry: &Entry, mention: &Mention) -> Option<Stale> {
    let is_link = mention.form == MentionForm::Link;
    if mention.path.is_empty()
        || !is_link && !mention.path.trim_end_matches('/').contains('/') && !mention.names_document()
    {
        return None;
    }
    let target = references::resolve(project, &entry.path, mention);
    if project.files.exists(&target) {
        return missing_anchor(project, &entry.document, mention, &target);
    }
    let severity = certainty(project, entry, mention)?;
    let moved = path::is_within(&target, &project.root).then(|| suggestion::moved(project, &target)).flatten();
    let spelled = |moved: Rc<str>| match is_link {
        true => wording::link_path(&entry.real, &moved),
        false => wording::pointer_path(project, &entry.real, &moved),
    };
    Some(Stale {
        severity,
        range: mention.written.clone(),
        problem: format!("{} does not exist.", excerpt(&mention.path, 160)),
        meant: moved.filter(|moved| *moved != entry.real).map(spelled),
    })
}

/// How sure it is that the author takes a missing path for present.
fn certainty(project: &Project, entry: &Entry, mention: &Mention) -> Option<Severity> {
    let written = mention.path.trim_start_matches("./").trim_matches('/');
    if is_fragment(&entry.document, mention) || expected::is_placeholder(written) {
        return None;
    }
    let wording = LazyCell::new(|| Wording::around(&entry.document, &mention.range));
    if !path::is_within(&entry.path, &project.root) {
        // A user's own file speaks of whichever project is open, unless it says where.
        let says_where = mention.path.starts_with("~/") && mention.names_document();
        return (says_where && wording.points() && !wording.is_hedged()).then_some(Severity::Warning);
    }
    let is_rooted = mention.path.starts_with('/');
    if mention.path.starts_with('~') || !path::is_within(&path::join(path::folder(&entry.real), written), &project.root)
    {
        return None;
    }
    let bases = path::ancestors(path::folder(&entry.real)).chain([&*project.folder]);
    let bases: Vec<&str> = bases.filter(|base| path::is_within(base, &project.root)).collect();
    let is_link = mention.form == MentionForm::Link && !is_rooted;
    let mut readings = bases.iter().map(|base| path::join(base, written));
    if !is_link && is_found_elsewhere(project, written)
        || readings.any(|reading| project.files.exists(&reading) || expected::is_absent_by_design(project, &reading))
    {
        return None;
    }
    let is_file = expected::has_file_extension(written);
    let depth = bases.iter().map(|base| known_folders(project, base, written)).max().unwrap_or(0);
    if is_link {
        let is_page = !is_file && (depth == 0 || is_found_elsewhere(project, written));
        return (!is_page && !wording.is_example() && !is_template(project, entry)).then_some(Severity::Warning);
    }
    let depth = depth.max(if is_file { known_folders_elsewhere(project, written) } else { 0 });
    let severity = match depth {
        _ if is_template(project, entry) => return None,
        _ if super::is_portable(entry) => {
            let is_bundled = entry.role == Role::Skill && is_file && is_bundled(project, entry, written);
            if !is_bundled && (depth < 2 || !is_file) {
                return None;
            }
            if is_bundled { Severity::Warning } else { Severity::Info }
        }
        _ if is_rooted && (!is_file || depth == 0) => return None,
        0 if written.starts_with("../") => return None,
        0 if mention.names_document() && (mention.form == MentionForm::At || wording.points()) => Severity::Warning,
        0 if is_file && written.contains('/') && !written.starts_with(char::is_uppercase) => Severity::Info,
        0 => return None,
        // Git drops a folder with its last file, so one near the top may only be empty for now.
        _ if is_file || depth > 1 && mention.path.ends_with('/') => Severity::Warning,
        _ => Severity::Info,
    };
    (!wording.is_hedged() && !wording.is_to_be_made()).then_some(severity)
}

/// Whether it is only the part of a path that follows or precedes a variable: `{root}/docs/a.md`.
fn is_fragment(document: &Document, mention: &Mention) -> bool {
    mention.form == MentionForm::Bare
        && (document[0..mention.range.start].ends_with(['}', '>', ']', ')', '$', '*', '\\'])
            || document.text()[mention.range.end..].starts_with(['{', '<', '$', '*', '\\']))
}

/// An instruction file that is to be copied into other projects.
fn is_template(project: &Project, entry: &Entry) -> bool {
    let folders = path::below(path::folder(&entry.real), &project.folder).unwrap_or("");
    folders.split('/').any(|name| ["template", "templates", "fixtures", "__fixtures__", "testdata"].contains(&name))
}

/// Whether a skill names one of its own files.
fn is_bundled(project: &Project, entry: &Entry, written: &str) -> bool {
    let is_known = |base: &str| known_folders(project, base, written) > 0;
    is_known(path::folder(&entry.real)) && !is_known(&project.root) || written.starts_with("references/")
}

/// How many of a path's folders are there below `base`. They show that it speaks of this project.
fn known_folders(project: &Project, base: &str, written: &str) -> usize {
    let folders = written.match_indices('/').map(|(slash, _)| &written[..slash]).filter(|it| !it.ends_with(".."));
    folders.take_while(|folder| project.files.is_folder(&path::join(base, folder))).count()
}

/// The same below any folder, as in a monorepo whose root file speaks of its main package.
fn known_folders_elsewhere(project: &Project, written: &str) -> usize {
    let folder = written.rsplit_once('/').map_or("", |(folder, _)| folder);
    if folder.contains('/') && is_found_elsewhere(project, folder) { folder.split('/').count() } else { 0 }
}

/// People write a path from whichever folder they have in mind, and a module without its extension.
fn is_found_elsewhere(project: &Project, written: &str) -> bool {
    let (places, tail) = (Places::of(project), format!("/{}", written.trim_start_matches("../")));
    let endings: &[&str] = match path::extension(written) {
        Some(_) if expected::has_file_extension(written) => &[""],
        _ => &["", ".md", ".ts", ".tsx", ".js", ".py", ".rs", ".go", ".rb", ".vue"],
    };
    endings
        .iter()
        .map(|ending| format!("{tail}{ending}"))
        .any(|tail| places.named(path::name(&tail)).iter().any(|place| place.ends_with(&tail)))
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
    let meant = names::nearest(&document, anchor, 1).pop().filter(|(_, likeness)| *likeness > 0.7);
    let rest = &holder.text()[mention.written.end..];
    let length = rest.find(|c: char| c.is_whitespace() || ")>`".contains(c)).unwrap_or(rest.len());
    let length = if mention.form == MentionForm::Link { length } else { 1 + anchor.len() };
    Some(Stale {
        severity: Severity::Warning,
        range: mention.written.end..mention.written.end + length,
        problem: format!("{} has no section #{}.", excerpt(&mention.path, 160), excerpt(anchor, 80)),
        meant: meant
            .filter(|_| rest.starts_with('#') && project.is_committed(target))
            .map(|(name, _)| format!("#{name}")),
    })
}
