use crate::{Check, Diagnostic, ENOUGH, Scan, Severity};
use agents::context::Entry;
use analysis::project::Project;
use base::path;
use base::text::excerpt;
use facts::cues::Wording;
use facts::expected;
use std::ops::Range;
use std::rc::Rc;

pub static CHECK: Check = Check {
    code: "personal-path",
    severity: Severity::Warning,
    summary: "A committed file has a path in one person's home folder.",
    explanation:
        "`/Users/kim/code/shop/docs/api.md` exists on one machine. In any other checkout or worktree the agent \
finds nothing there, or edits the wrong copy. Write the path from the project's root, or from `~/`.

It is a warning in the first file where such a path leads into this project. It is a suggestion otherwise, and in an \
example or a long account.",
    run,
};

/// Placeholders, and the accounts of servers and containers.
const NOBODY: &str = "user username users name me you yourname dev developer example john jane alice bob shared public \
    runner ubuntu node app appuser vscode deploy ec2-user linuxbrew pi admin jovyan vagrant coder claude agent sandbox www";

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let project = scan.project;
    // One habit leaves such paths in many files, so the one that loads first stands for all.
    let first = std::cell::LazyCell::new(|| {
        let entries = scan.contexts.iter().flat_map(|context| &context.entries);
        let faulty = entries.filter(|entry| inside(project, entry, &committed_homes(project, entry).0).is_some());
        faulty.min_by_key(|entry| (entry.load, &entry.real)).map(|entry| &entry.real)
    });
    for entry in scan.files() {
        let homes = committed_homes(project, entry);
        let (range, advice, is_warning) = match inside(project, entry, &homes.0) {
            Some((range, place)) => (range, format!("Write {}.", excerpt(&place, 120)), *first == Some(&entry.real)),
            None if homes.0.is_empty() => continue,
            None => (&homes.0[0], "Write it from the project's root, or from ~/.".to_owned(), false),
        };
        let message = format!("This path is in one person's home folder, so it fails in any other checkout. {advice}");
        let others = homes.0.iter().filter(|other| *other != range);
        // A long account tells what was done on one machine.
        let statement = entry.document.statement_at(range.start).map(|at| &entry.document.statements()[at]);
        let is_told =
            statement.is_some_and(|it| it.kind.is_prose()) && facts::is_in_long_statement(&entry.document, range.start);
        let is_warning = is_warning && !Wording::around(&entry.document, range).is_example && !is_told;
        let severity = if is_warning { Severity::Warning } else { Severity::Info };
        let diagnostic = CHECK.diagnostic(&entry.real, range.clone(), message).at_level(severity);
        found.push(others.fold(diagnostic, |it, other| it.related_to(&entry.real, other.clone(), "Here too.")));
    }
}

#[derive(Default)]
struct Homes(Vec<Range<usize>>);

fn committed_homes(project: &Project, entry: &Entry) -> Rc<Homes> {
    let homes = entry.document.derived(|| Homes(homes(entry.document.text())));
    let is_shared = || {
        crate::stale::is_prose(entry)
            && path::is_within(&entry.real, &project.root)
            && project.is_committed(&entry.real)
    };
    if homes.0.is_empty() || is_shared() { homes } else { Rc::default() }
}

/// The first of `homes` that leads into this project, and where to.
fn inside<'a>(project: &Project, entry: &Entry, homes: &'a [Range<usize>]) -> Option<(&'a Range<usize>, String)> {
    homes.iter().find_map(|range| Some((range, place_in_project(project, &entry.document[range.clone()])?)))
}

fn homes(text: &str) -> Vec<Range<usize>> {
    let in_home = |(at, folder): (usize, &str)| {
        let has_drive = text[..at].ends_with(':') && !text[..at - 1].ends_with(|c: char| c.is_ascii_lowercase());
        let start = if has_drive { text.floor_char_boundary(at.saturating_sub(2)) } else { at };
        let rest = &text[at + folder.len()..text.floor_char_boundary(at + 300)];
        let tail =
            rest.split(|c: char| c.is_whitespace() || "`\"')>,;:|，。）".contains(c)).next()?.trim_end_matches('.');
        let (user, _) = tail.split_once(['/', '\\'])?;
        let is_person = !user.is_empty()
            && !expected::is_placeholder(user)
            && !NOBODY.split(' ').any(|it| it.eq_ignore_ascii_case(user));
        // Not in an address, nor on another host.
        let opens = !text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || ":.~}".contains(c));
        (is_person && opens).then_some(start..at + folder.len() + tail.len())
    };
    let places = |folder: &'static str| memchr::memmem::find_iter(text.as_bytes(), folder).map(move |at| (at, folder));
    let mut all: Vec<_> =
        ["/Users/", "/home/", "\\Users\\"].into_iter().flat_map(places).filter_map(in_home).take(ENOUGH).collect();
    all.sort_by_key(|range| range.start);
    all
}

/// The end of `written` that is a path of this project. A lone name, or a tool's own folder, could be anywhere.
fn place_in_project(project: &Project, written: &str) -> Option<String> {
    let parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !part.is_empty() && !part.ends_with(':')).collect();
    let below_home = parts.get(2..).filter(|parts| parts.first().is_some_and(|top| !top.starts_with('.')))?;
    let mut tails = (1..below_home.len().saturating_sub(1)).map(|start| below_home[start..].join("/"));
    tails.find(|tail| !tail.contains("..") && project.files.exists(&path::join(&project.root, tail)))
}
