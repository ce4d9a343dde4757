//! Text that only repeats what the repository shows. Whatever says something of its own is left alone.

use crate::claims::names::{Name, Names};
use crate::claims::styles::{self, Claims};
use crate::claims::versions::{self, Verdict};
use crate::commands::{self, Runner};
use crate::drawing::{Drawing, Drawings};
use crate::products::{Presence, Product};
use crate::repository::formatters;
use crate::repository::manifests::{Manifest, Manifests};
use crate::repository::runtimes;
use crate::{Defined, Page, stance};
use agents::context::Entry;
use analysis::project::Project;
use analysis::protection;
use base::path;
use base::ranges::{overlaps, starting_in};
use language::lists::facts::*;
use language::{Lists, units};
use markdown::{Document, StatementKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Fewer items than this are a remark, not a list.
const MIN_ITEMS: usize = 3;
/// A library's role takes a few words: "Structured logging", 状态管理.
const MAX_ROLE_BYTES: usize = 48;
/// A shorter copy of the README is an introduction.
const MIN_COPIED_BYTES: usize = 300;
/// An agent needs these at hand, however plain they are.
const EVERYDAY: [&str; 10] = ["build", "test", "format", "fmt", "lint", "check", "install", "setup", "dev", "start"];

#[derive(Clone, Debug)]
pub struct Repeat {
    /// Whole lines.
    pub lines: Range<usize>,
    pub reason: &'static str,
    /// The file or folder that shows the same, as the project displays it.
    pub see: String,
}

/// In order, and not overlapping.
pub fn repeats(project: &Project, entry: &Entry) -> Vec<Repeat> {
    let Some(page) = Page::of(project, entry) else { return Vec::new() };
    let mut all: Vec<Repeat> = Drawings::of(page.document).0.iter().filter_map(|it| bare_tree(&page, it)).collect();
    all.extend(dependency_lists(&page));
    all.extend(runs(&page, MIN_ITEMS, "It adds nothing to the scripts' names.", |at| script_line(&page, at)));
    all.extend(runs(&page, 1, "The formatter enforces it.", |at| enforced_style(&page, at)));
    all.extend(readme_copies(&page, &entry.real));
    all.retain(|repeat| {
        !stance::is_set_aside(page.document, base::text::trimmed(page.document.text(), repeat.lines.clone()).end)
    });
    all.sort_by_key(|repeat| repeat.lines.start);
    all.dedup_by(|later, earlier| later.lines.start < earlier.lines.end);
    all
}

/// Whether `range` has no word outside `known` but for filler, words of `lists`, and the words of `name`.
fn adds_nothing(document: &Document, range: Range<usize>, known: &[Range<usize>], lists: Lists, name: &str) -> bool {
    let is_known = |at: usize| known.iter().any(|known| known.contains(&(range.start + at)));
    let text = document[range.clone()].char_indices().map(|(at, c)| if is_known(at) || c == '`' { ' ' } else { c });
    let text: String = text.collect();
    let name = name.replace(['/', '.', '_', '-', ':'], " ");
    let stems: FxHashSet<u64> = units::all(&name).iter().map(|unit| unit.stem(&name)).collect();
    let mut words = units::all(&text);
    words.retain(|unit| !stems.contains(&unit.stem(&text)));
    let found = LEXICON.find_among(&text, &words, FILLER | lists);
    let is_listed = |at: usize| found.matches.iter().any(|it| it.units.contains(&at));
    words.iter().enumerate().all(|(at, unit)| {
        is_listed(at)
            || unit.is_punctuation()
            || text[unit.range()].trim_matches(['+', '/', '&', '#', '^', '~', '@', '-', 'v', 'x']).is_empty()
    })
}

/// With the short line that introduces it, if that says no more than "Layout:".
fn with_lead_in(document: &Document, statement: usize, lines: Range<usize>) -> Option<Range<usize>> {
    let Some(lead_in) = document.statements()[statement].lead_in.filter(|it| document.introduces(*it)) else {
        return Some(lines);
    };
    let range = document.statements()[lead_in].range.clone();
    let is_label = range.len() < 48 && !protection::restrains(document, lead_in);
    is_label.then(|| document.whole_lines(range).start..lines.end)
}

fn bare_tree(page: &Page, drawing: &Drawing) -> Option<Repeat> {
    let (document, statement) = (page.document, &page.document.statements()[drawing.statement]);
    let names = Names::of(document);
    let is_bare = |node: &crate::drawing::Node| {
        let products: Vec<_> = names.within(&node.note).iter().map(|it| it.range.clone()).collect();
        adds_nothing(document, node.note.clone(), &products, GLOSS | STACK | DEPENDENCIES, &document[node.name.clone()])
    };
    if drawing.has_other_text || statement.parent.is_some() || !drawing.nodes.iter().all(is_bare) {
        return None;
    }
    let places = drawing.places(page)?;
    let places = places.as_deref()?;
    // A name that is not there may be a pattern to follow, or a folder to make.
    let is_shown = |place: &String| page.project.files.exists(place) || path::name(place) == "...";
    let top = if drawing.has_children(0) { &places[0] } else { path::folder(&places[0]) };
    let lines = with_lead_in(document, drawing.statement, document.whole_lines(statement.range.clone()))?;
    places.iter().all(is_shown).then(|| Repeat {
        lines,
        reason: "The disk shows this tree.",
        see: page.project.display(top) + "/",
    })
}

/// Neighbouring statements for which `evidence` names a file. A table or an introduced list goes whole or keeps a row.
fn runs(page: &Page, fewest: usize, reason: &'static str, evidence: impl Fn(usize) -> Option<String>) -> Vec<Repeat> {
    let (document, statements) = (page.document, page.document.statements());
    let is_free = |at: &usize| {
        let own = &statements[*at];
        let is_flat = own.parent.is_none() && statements.get(at + 1).is_none_or(|next| next.parent != Some(*at));
        own.kind == StatementKind::TableRow
            || is_flat
                && matches!(
                    own.kind,
                    StatementKind::Item { numbered: false } | StatementKind::Paragraph | StatementKind::Code
                )
    };
    let found: Vec<(usize, String)> =
        (0..statements.len()).filter(is_free).filter_map(|at| Some((at, evidence(at)?))).collect();
    let neighbours =
        |a: &(usize, String), b: &(usize, String)| a.0 + 1 == b.0 && statements[a.0].kind == statements[b.0].kind;
    let repeat = |run: &[(usize, String)]| {
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        let lines = document.whole_lines(statements[first].range.start..statements[last].range.end);
        let is_kin = |at: usize| {
            statements.get(at).is_some_and(|it| it.kind == statements[first].kind && it.kind != StatementKind::Code)
        };
        let is_whole = !is_kin(first.wrapping_sub(1)) && !is_kin(last + 1);
        let head = statements[first].parent.unwrap_or(first);
        let whole = document.whole_lines(statements[head].range.clone()).start..lines.end;
        let items = markdown::fence::lines(&document[lines.clone()]).count();
        let lines = if is_whole { with_lead_in(document, head, whole)? } else { lines };
        (items >= fewest).then(|| Repeat { lines, reason, see: page.project.display(&run[0].1) })
    };
    found.chunk_by(neighbours).filter_map(repeat).collect()
}

/// The rows of each list of dependencies that the manifests give, but for remarks. Plain rows that were left would
/// pass for the whole list.
fn dependency_lists(page: &Page) -> Vec<Repeat> {
    let (document, statements) = (page.document, page.document.statements());
    let is_row = |at: &usize| matches!(statements[*at].kind, StatementKind::Item { .. } | StatementKind::TableRow);
    let mut files = FxHashMap::default();
    for section in document.sections() {
        let rows: Vec<usize> = section.statements.clone().filter(is_row).collect();
        for list in rows.chunk_by(|a, b| a + 1 == *b) {
            let given: Vec<_> = list.iter().filter_map(|at| Some((*at, dependency_line(page, *at)?))).collect();
            let is_remark = |at: &usize| {
                let text = document.text_of(*at);
                text.split_whitespace().map(str::len).sum::<usize>() > MAX_ROLE_BYTES
                    || !text.contains(['|', ':', '：'])
                    || protection::restrains(document, *at)
                    || language::negation::denies(text)
            };
            let remarks =
                list.iter().filter(|at| given.binary_search_by_key(at, |(row, _)| row).is_err() && is_remark(at));
            if given.len() >= MIN_ITEMS && given.len() + remarks.count() == list.len() {
                files.extend(given);
            }
        }
    }
    runs(page, 1, "It lists what the manifest lists.", |at| files.get(&at).cloned())
}

/// "**Framework**: Next.js 15 + React 19", or "`cobra`: CLI framework".
fn dependency_line(page: &Page, statement: usize) -> Option<String> {
    let (document, all) = (page.document, Names::of(page.document));
    let range = document.statements()[statement].range.clone();
    if range.len() > 200 || stance::topics(document, range.start) & (STACK | DEPENDENCIES) == 0 {
        return None;
    }
    let manifests = Manifests::of(page.project);
    let source = |name: &Name| {
        let is_true =
            name.version.as_ref().is_none_or(|it| matches!(versions::verdict(page, name, &it.version), Verdict::True));
        match name.product.filter(|product| product.presence == Presence::Runtime) {
            _ if !is_true => None,
            // Which package manager to call is worth its line.
            Some(runtime) if ["pnpm", "Yarn", "Bun"].contains(&runtime.name()) => None,
            Some(runtime) => {
                runtimes::declared(page.project, runtime.packages().next()?).first().map(|it| it.path.to_string())
            }
            None => {
                let declared = versions::declarations(page, &manifests, name).first().map(|(manifest, _)| *manifest);
                // Radix UI is many packages.
                let scope = |product: &Product| format!("@{}/", product.packages().next().unwrap_or_default());
                let has_part = |it: &&Manifest| {
                    name.product
                        .map(scope)
                        .is_some_and(|scope| it.dependencies.iter().any(|it| it.name.starts_with(&scope)))
                };
                declared.or_else(|| manifests.all.iter().find(has_part)).map(|manifest| manifest.path.to_string())
            }
        }
    };
    let mut known = Vec::new();
    let mut sources = Vec::new();
    for part in parts(document, &range) {
        if let Some((manifest, _)) =
            manifests.declaring(&document[part.clone()]).next().filter(|_| document[part.clone()].is_ascii())
        {
            sources.push(manifest.path.to_string());
            known.push(part);
        }
    }
    for name in all.within(&range) {
        sources.push(source(name)?);
        known.push(name.range.start..name.version.as_ref().map_or(name.range.end, |it| it.range.end));
    }
    // One short part may say what the library is for, as its own page does.
    let is_told = |part: &Range<usize>| adds_nothing(document, part.clone(), &known, STACK | DEPENDENCIES | GLOSS, "");
    let own: Vec<Range<usize>> = parts(document, &range).into_iter().filter(|part| !is_told(part)).collect();
    let is_role = |part: &Range<usize>| {
        let text = &document[part.clone()];
        text.len() <= MAX_ROLE_BYTES
            && !overlaps(&base::ranges::merged(known.clone()), part)
            && !text.contains(|c: char| c.is_ascii_digit() || "/.=(（".contains(c))
            && document.code_span_at(part.start).is_none()
            && stance::cues(text) & (ASIDE | USE) == 0
    };
    let is_plain = own.len() < 2
        && own.iter().all(is_role)
        && !protection::restrains(document, statement)
        && !language::negation::denies(&document[range]);
    sources.into_iter().next().filter(|_| is_plain)
}

/// The cells of a row, or the label, names and description of an item, without their marks.
fn parts(document: &Document, range: &Range<usize>) -> Vec<Range<usize>> {
    let text = &document[range.clone()];
    let parts = text.split(['|', ':', '：', '`', '*', '—', '–']).flat_map(|part| part.split(" - ")).map(str::trim);
    let place = |part: &str| range.start + (part.as_ptr().addr() - text.as_ptr().addr());
    parts.filter(|part| !part.is_empty()).map(|part| place(part)..place(part) + part.len()).collect()
}

/// "`npm run storybook`: run Storybook".
fn script_line(page: &Page, statement: usize) -> Option<String> {
    let document = page.document;
    let range = document.statements()[statement].range.clone();
    let calls = document.derived(|| commands::find(document));
    let calls = starting_in(&calls.0, &range, |call| call.range.start);
    let is_plain = |call: &commands::Call| {
        let (name, line) = (&document[call.name.clone()], document.whole_lines(call.range.clone()));
        let line = line.start.max(range.start)..line.end.min(range.end);
        call.runner != Runner::Composer
            && !call.lacks_run(document)
            && Defined::of(page.project, call.runner).names.contains(name)
            && !EVERYDAY.iter().any(|word| name.contains(word))
            && adds_nothing(document, line, std::slice::from_ref(&call.range), GLOSS, name)
    };
    let file = if calls.first()?.runner == Runner::Make { "Makefile" } else { "package.json" };
    let file = path::join(page.base, file);
    let is_all = markdown::fence::lines(&document[range.clone()]).count() == calls.len();
    (is_all && calls.iter().all(is_plain) && page.project.files.is_file(&file)).then_some(file)
}

/// "Use single quotes and 2-space indentation."
fn enforced_style(page: &Page, statement: usize) -> Option<String> {
    let (document, claims) = (page.document, Claims::of(page.document));
    let range = document.statements()[statement].range.clone();
    let claims = starting_in(&claims.0, &range, |claim| claim.range.start);
    claims.first()?;
    let settings = formatters::settings(page.project);
    let enforcer =
        |claim| styles::decided(page, &settings, claim).filter(|it| it.is_enforced && it.style == claim.style);
    let enforcers: Vec<_> = claims.iter().map(enforcer).collect::<Option<_>>()?;
    let known: Vec<Range<usize>> = claims.iter().map(|claim| claim.range.clone()).collect();
    adds_nothing(document, range, &known, INDENT | LINE_LENGTH | STYLE, "no").then(|| enforcers[0].path.to_string())
}

/// Descriptions that the README has word for word. Its commands and orders stay.
fn readme_copies(page: &Page, real: &str) -> Vec<Repeat> {
    let (document, file) = (page.document, path::join(page.base, "README.md"));
    let files = &page.project.files;
    let Some(readme) = files.read(&file).ok().filter(|_| *files.real(&file) != *real) else { return Vec::new() };
    // Such a README is itself the copy.
    if readme.text().trim() == document.text().trim() {
        return Vec::new();
    }
    let copies: FxHashSet<&str> = (0..readme.statements().len()).map(|at| readme.text_of(at)).collect();
    let is_description = |at: usize| {
        let statement = &document.statements()[at];
        let has_command = starting_in(document.code_spans(), &statement.range, |it| it.start)
            .iter()
            .any(|it| document[it.clone()].contains(' '));
        statement.kind != StatementKind::Code
            && !has_command
            && !document.introduces(at)
            && !protection::restrains(document, at)
    };
    let is_introduction = |lines: &Range<usize>| {
        let mut paragraphs = document.statements().iter().filter(|it| it.kind == StatementKind::Paragraph).take(2);
        paragraphs.any(|it| overlaps(std::slice::from_ref(lines), &it.range))
    };
    let evidence = |at: usize| (copies.contains(document.text_of(at)) && is_description(at)).then(|| file.clone());
    let mut found = runs(page, 1, "The README says the same.", evidence);
    found.retain(|it| it.lines.len() >= MIN_COPIED_BYTES && !is_introduction(&it.lines));
    found
}
