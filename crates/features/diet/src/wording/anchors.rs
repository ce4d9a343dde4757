//! What the agent has in front of it when it needs some text: the paths and commands in that text.

use super::trigger::Subject;
use super::{cues, name};
use analysis::references;
use base::path;
use base::ranges::starting_in;
use markdown::{Statement, StatementKind, fence};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// Of each kind, in one pointer.
const NAMED: usize = 3;
/// Enough to tell what a text is about.
const SAMPLED: usize = 100;
/// A longer item says more than what a file is for.
const ENTRY_BYTES: usize = 300;
/// Folders that hold nearly all code, and so tell no task from another.
const CODE_ROOTS: [&str; 7] = ["", "src", "lib", "app", "apps", "packages", "crates"];

impl Subject<'_> {
    /// The few files or folders that the text is about. They are in its heading, or bear its name.
    pub(super) fn places(&self) -> Vec<String> {
        let (project, document) = (self.project, self.document);
        let mentions = self.parts.iter().flat_map(|part| starting_in(document.mentions(), part, |it| it.range.start));
        let code = mentions.filter(|mention| !mention.names_document() && !mention.path.is_empty()).take(SAMPLED);
        let heading = self.parts.first().and_then(|part| document.heading_of(document.section_at(part.start)));
        let (mut paths, mut titular) = (Vec::new(), Vec::new());
        for mention in code {
            let real = references::resolve(project, self.real, mention);
            let Some(below) = path::below(&real, &project.folder).filter(|_| project.files.exists(&real)) else {
                continue;
            };
            let shown = [below, if project.files.is_folder(&real) { "/" } else { "" }].concat();
            let is_in_heading = self.parts.len() == 1 && document.statement_at(mention.range.start) == heading;
            if is_in_heading { &mut titular } else { &mut paths }.push(shown);
        }
        let is_telling = |place: &str| !CODE_ROOTS.contains(&place.trim_end_matches('/')) && !place.contains('`');
        let is_titular = !titular.is_empty();
        paths = if is_titular { titular } else { paths };
        paths.retain(|path| is_telling(path));
        let folder = |path: &str| path.rfind('/').map_or(0, |slash| slash + 1);
        let has_sibling =
            |path: &str| paths.iter().any(|other| other != path && other[..folder(other)] == path[..folder(path)]);
        let is_gathered = |path: &&str| has_sibling(path) && is_telling(&path[..folder(path)]);
        let gathered = paths.iter().map(String::as_str);
        let gathered = gathered.map(|path| if is_gathered(&path) { &path[..folder(path)] } else { path });
        let mut places = by_frequency(gathered);
        let holds = |outer: &str, inner: &str| outer.ends_with('/') && inner.starts_with(outer) || outer == inner;
        let is_namesake = |place: &str| name::is_taken_up(self.name, path::name(place.trim_end_matches('/')));
        places.retain(|place| is_namesake(place) || is_titular);
        let mut named: Vec<&str> = Vec::new();
        for place in places {
            if named.len() < NAMED && named.iter().all(|other| !holds(other, place) && !holds(place, other)) {
                named.push(place);
            }
        }
        named.into_iter().map(quoted).collect()
    }

    fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.parts.iter().flat_map(|part| starting_in(self.document.statements(), part, |it| it.range.start))
    }

    /// Whether it shows where things are: most of its statements open with a path.
    pub(super) fn is_map(&self) -> bool {
        let document = self.document;
        let statements = self.statements();
        let listed: Vec<&Statement> = statements
            .filter(|it| !matches!(it.kind, StatementKind::Heading(_) | StatementKind::TableHeader))
            .take(SAMPLED)
            .collect();
        let has_path = |statement: &&&Statement| {
            let mentions = starting_in(document.mentions(), &statement.range, |it| it.range.start);
            matches!(statement.kind, StatementKind::Item { numbered: false } | StatementKind::TableRow)
                && statement.range.len() <= ENTRY_BYTES
                && mentions.first().is_some_and(|it| {
                    !it.names_document()
                        && document[statement.range.start..it.range.start].trim_matches(['|', '*', '`', ' ']).is_empty()
                })
        };
        !listed.is_empty() && listed.iter().filter(has_path).count() * 3 >= listed.len() * 2
    }

    /// The drawing of folders that is most of it.
    pub(super) fn tree(&self) -> Option<&str> {
        let [part] = self.parts else { return None };
        let statements = starting_in(self.document.statements(), part, |it| it.range.start);
        let is_most = |block: &&Statement| block.kind == StatementKind::Code && block.range.len() * 3 >= part.len() * 2;
        statements.iter().filter(is_most).map(|it| &self.document[it.range.clone()]).find(|it| cues::draws_folders(it))
    }

    /// The commands that its shell blocks are about, everyday ones aside.
    pub(super) fn commands(&self) -> Vec<String> {
        let document = self.document;
        let statements = self.statements();
        let blocks = statements.filter(|it| it.kind == StatementKind::Code).map(|it| &document[it.range.clone()]);
        let lines = blocks.filter(|block| fence::is_shell(block) && !fence::language(block).is_empty());
        let lines = lines.flat_map(fence::lines).filter(|line| !cues::is_routine_command(line));
        let commands: Vec<&str> = lines.filter_map(cues::command_name).take(SAMPLED).collect();
        let ranked = by_frequency(commands.iter().copied());
        // To name a few of many would hide the others.
        if ranked.len() > NAMED { Vec::new() } else { ranked.into_iter().map(quoted).collect() }
    }

    /// Whether the rest of the file runs a command too, which then is no sign of this text's subject.
    pub(super) fn is_used_elsewhere(&self, command: &str) -> bool {
        let (text, command) = (self.document.text(), command.trim_matches('`'));
        let is_run = |at: &usize| text[..*at].ends_with(['`', '\n']) && text[at + command.len()..].starts_with(' ');
        let mut uses = text.match_indices(command).map(|(at, _)| at).filter(is_run);
        uses.any(|at| !self.parts.iter().any(|part| part.contains(&at)))
    }
}

/// Each once: the most frequent first, and among equals the earliest.
fn by_frequency<'a>(all: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut ranks: FxHashMap<&str, (Reverse<usize>, usize)> = FxHashMap::default();
    for (at, item) in all.enumerate() {
        ranks.entry(item).or_insert((Reverse(0), at)).0.0 += 1;
    }
    let mut ranked: Vec<&str> = ranks.keys().copied().collect();
    ranked.sort_unstable_by_key(|item| ranks[item]);
    ranked
}

fn quoted(code: &str) -> String {
    format!("`{code}`")
}
