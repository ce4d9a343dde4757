//! Trees of folders drawn in code blocks, and the places on disk that they stand for.

use crate::{Page, expected};
use base::path;
use markdown::{Document, StatementKind};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::rc::Rc;

/// A longer drawing is a tool's output.
const MAX_LINES: usize = 2_000;
/// How many folders are tried as a drawing's root.
const MAX_ROOTS: usize = 24;

pub struct Drawing {
    pub statement: usize,
    pub nodes: Vec<Node>,
    /// Whether some line is more than a node and the drawing's own strokes.
    pub has_other_text: bool,
}

pub struct Node {
    pub name: Range<usize>,
    /// What follows the name on its line.
    pub note: Range<usize>,
    pub parent: Option<usize>,
    column: usize,
}

pub struct Drawings(pub Vec<Drawing>);

impl Drawings {
    pub fn of(document: &Document) -> Rc<Self> {
        document.derived(|| {
            let blocks =
                (0..document.statements().len()).filter(|at| document.statements()[*at].kind == StatementKind::Code);
            Self(blocks.filter_map(|statement| Drawing::read(document, statement)).collect())
        })
    }
}

/// `📁 src/` is `src/`. A mark that says "wrong" or "to come" stays, so that its line names nothing.
fn without_icon(text: &str) -> &str {
    let is_icon = |c: char| c >= '\u{2600}' && !c.is_alphanumeric() && !"❌🚫🆕🚧✨".contains(c);
    text.trim_start_matches(is_icon).strip_prefix(' ').unwrap_or(text)
}

impl Drawing {
    fn read(document: &Document, statement: usize) -> Option<Self> {
        let (block, text) = (document.text_of(statement), document.text());
        let is_stroked = ["├", "└", "|--", "+--"].iter().any(|stroke| block.contains(stroke));
        let is_plain = ["", "text", "txt", "plaintext", "tree"].contains(&markdown::fence::language(block));
        if !(is_stroked || is_plain) || block.contains(['┐', '┘']) {
            return None;
        }
        let (mut nodes, mut open, mut others) = (Vec::<Node>::new(), Vec::<usize>::new(), 0);
        for line in markdown::fence::lines(block).take(MAX_LINES) {
            let rest = line.trim_start_matches(|c: char| c.is_whitespace() || "│├└─|+`-\\┃┣┗━".contains(c));
            // The plus of `+page.svelte` is no stroke.
            let is_signed = line[..line.len() - rest.len()].ends_with(" +") && !rest.is_empty();
            let (strokes, rest) = line.split_at(line.len() - rest.len() - usize::from(is_signed));
            let rest = without_icon(rest);
            others += usize::from(strokes.len() + rest.len() < line.len());
            let name = rest.split(|c: char| c.is_whitespace() || "#（←：".contains(c)).next().unwrap_or("");
            if name.is_empty() || strokes.trim_end().ends_with(['│', '|']) || name.starts_with("//") {
                others += usize::from(!rest.is_empty());
                continue;
            }
            let column = strokes.chars().count();
            while open.pop_if(|above| nodes[*above].column >= column).is_some() {}
            let start = name.as_ptr().addr() - text.as_ptr().addr();
            let note = base::text::trimmed(text, start + name.len()..start + rest.len());
            nodes.push(Node { name: start..start + name.len(), note, parent: open.last().copied(), column });
            open.push(nodes.len() - 1);
        }
        let count = |fits: fn(&str) -> bool| nodes.iter().filter(|node| fits(&text[node.name.clone()])).count();
        // What hangs from a file is what that file calls.
        let is_graph =
            nodes.get(1).is_some_and(|it| it.parent == Some(0)) && expected::is_source(&text[nodes[0].name.clone()]);
        let has_columns = nodes.iter().any(|it| text[it.note.clone()].contains("├─"));
        let is_tree = (nodes.len() > 2 || count(|name| name.ends_with('/')) == 2 && !is_stroked)
            && !has_columns
            && !is_graph
            && (is_stroked
                || count(|name| name.contains(['/', '.'])) * 2 > nodes.len() && count(|name| name.ends_with('/')) > 1);
        is_tree.then_some(Self { statement, nodes, has_other_text: others > 0 })
    }

    pub fn has_children(&self, node: usize) -> bool {
        self.nodes.get(node + 1).is_some_and(|next| next.parent == Some(node))
    }

    /// The path of each node, from the folder where most of them exist. `None` when the drawing fits no folder.
    pub fn places(&self, page: &Page) -> Option<Rc<Option<Vec<String>>>> {
        let (project, document) = (page.project, page.document);
        let key = format!("{} {} {:?}", document.statements()[self.statement].hash, page.base, self.named_root(page));
        let places = project.files.memo(&key, || {
            let found = |places: &Vec<String>| places.iter().filter(|place| project.files.exists(place)).count();
            let readings = self.readings(page).into_iter().map(|places| (found(&places), places));
            let (found, places) = readings.rev().max_by_key(|(found, _)| *found)?;
            // A missing folder counts once, whatever is drawn in it.
            let is_judged = |node: &&Node| {
                !expected::is_placeholder(&document[node.name.clone()])
                    && node.parent.is_none_or(|parent| project.files.exists(&places[parent]))
            };
            let judged = self.nodes.iter().filter(is_judged).count();
            // Where its first line names this very folder, a drawing is of it however little is left.
            let label = document[self.nodes[0].name.clone()].trim_matches('/');
            let is_headed_by_home =
                places[0] == page.base && (label == "." || label.len() > 3 && page.base.ends_with(label));
            let is_anchored = is_headed_by_home && found > 2
                || self.named_root(page).is_some_and(|root| path::is_within(&places[0], &root));
            let least = if self.is_spelled_as_paths(document) { 2 } else { 4 };
            let is_mostly_there = found >= least && found * 5 >= judged * 2
                || (found > 1 || is_headed_by_home)
                    && (found + self.moved_deeper(page, &places)) * 4 >= judged.max(5) * 3;
            (is_mostly_there || is_anchored && found > 0).then_some(places)
        });
        places.is_some().then_some(places)
    }

    /// How many missing folders are further down in the first one, as after they were grouped.
    fn moved_deeper(&self, page: &Page, places: &[String]) -> usize {
        let (files, tree) = (&page.project.files, page.project.files.tree(&page.project.root));
        let inside: FxHashSet<&str> =
            tree.folders.iter().filter(|it| path::is_within(it, &places[0])).map(|it| path::name(it)).collect();
        places.iter().filter(|place| !files.exists(place) && inside.contains(path::name(place))).count()
    }

    /// A tree of bare words may show schemas, classes or menus, of which a few share a folder's name.
    fn is_spelled_as_paths(&self, document: &Document) -> bool {
        self.nodes.iter().any(|node| document[node.name.clone()].contains(['/', '.']))
    }

    /// The folder that the line or heading above the drawing names.
    fn named_root(&self, page: &Page) -> Option<String> {
        let (project, document) = (page.project, page.document);
        let above = &document.statements()[self.statement.checked_sub(1)?].range;
        let spans = base::ranges::starting_in(document.code_spans(), above, |span| span.start);
        let written = spans.iter().map(|span| document[span.clone()].trim_matches('`')).rfind(|it| it.contains('/'))?;
        let mut readings = [page.base, &project.root].into_iter().map(|base| path::join(base, written));
        readings.find(|it| path::is_within(it, &project.root) && project.files.is_folder(it))
    }

    fn readings(&self, page: &Page) -> Vec<Vec<String>> {
        let (project, document) = (page.project, page.document);
        let name = |node: &Node| document[node.name.clone()].trim_matches('/').to_owned();
        let from = |base: &str, label: Option<&str>| {
            let mut places: Vec<String> = Vec::new();
            for node in &self.nodes {
                let place = path::join(node.parent.map_or(base, |parent| &places[parent]), &name(node));
                let place = label.filter(|_| places.is_empty()).map_or(place, str::to_owned);
                // A drawing of the home folder or of a server is not looked up.
                places.push(if path::is_within(&place, &project.root) { place } else { path::join(base, "…") });
            }
            places
        };
        let mut readings = Vec::new();
        let first = &self.nodes[0];
        let is_labelled = self.nodes[1..].iter().all(|node| node.parent.is_some());
        let label = &document[first.name.clone()];
        // `plugins/my-plugin/` heads a pattern to follow, and `<project-root>/` this project.
        let is_pattern =
            expected::is_placeholder(label) && !label.contains("root") && !page.base.ends_with(label.trim_matches('/'));
        // A submodule that isn't checked out shows nothing.
        let own = path::join(page.base, &name(first));
        let is_unseen = is_labelled && project.files.is_folder(&own) && project.files.list(&own).is_empty();
        if is_pattern || is_unseen || label.starts_with('~') {
            return readings;
        }
        let named_root = self.named_root(page);
        for base in [page.base, &project.root].into_iter().chain(named_root.as_deref()) {
            readings.push(from(base, None));
            // The first line may be the project's own name.
            readings.extend(is_labelled.then(|| from(base, Some(base))));
        }
        let (tree, tail) = (project.files.tree(&project.root), format!("/{}", name(first)));
        let namesakes =
            tree.folders.iter().filter(|folder| folder.ends_with(&tail) && path::is_within(folder, page.base));
        readings.extend(namesakes.take(MAX_ROOTS).map(|folder| from(&folder[..folder.len() - tail.len()], None)));
        readings
    }
}
