//! "Jest for tests" in a project that has Vitest, and a listed library that no manifest has.

use super::names::{Name, Names};
use super::{Contradiction, Evidence, MAX_SUSPECTS, versions};
use crate::products::{Presence, Product};
use crate::repository::Ecosystem::JavaScript;
use crate::repository::manifests::{Manifests, key};
use crate::repository::{ToolFiles, lockfiles, place_of, sources};
use crate::{Page, expected, stance};
use base::path;
use language::lists::facts::{DEPENDENCIES, FILLER, USE};
use markdown::{Statement, StatementKind};
use rustc_hash::FxHashSet;
use std::ops::Range;

pub(super) fn find(page: &Page) -> Vec<Contradiction> {
    let names = Names::of(page.document);
    let products =
        names.0.iter().filter_map(|name| Some((name, name.product.filter(|it| it.presence != Presence::Runtime)?)));
    let undeclared = products.filter(|(name, _)| !is_declared(page, name)).take(MAX_SUSPECTS);
    let mut all: Vec<Contradiction> =
        undeclared.filter_map(|(name, product)| absent(page, &names, name, product)).collect();
    // Advice that is written for any project names more libraries that this one lacks than it names others.
    let distinct = |names: &mut dyn Iterator<Item = &Name>| {
        names.filter_map(|it| Some(it.product?.name())).collect::<FxHashSet<_>>().len()
    };
    let lacking = distinct(&mut all.iter().flat_map(|it| names.within(&it.range)));
    if lacking > 2 && lacking > distinct(&mut names.0.iter().filter(|name| is_declared(page, name))) {
        all.iter_mut().for_each(|it| it.is_minor = true);
    }
    all.extend(listed(page, &names).into_iter().chain(spelled(page, &names)));
    all
}

fn is_declared(page: &Page, name: &Name) -> bool {
    !versions::declarations(page, &Manifests::of(page.project), name).is_empty()
}

fn absent(page: &Page, names: &Names, name: &Name, product: &Product) -> Option<Contradiction> {
    let (document, manifests) = (page.document, Manifests::of(page.project));
    let mut own = manifests.all.iter().filter(|it| page.answers_to(&it.path));
    let at_home = own.clone().find(|it| it.ecosystem == product.ecosystem || product.presence == Presence::Service);
    // A project that has left a language has none of its tools.
    let home = at_home.or_else(|| own.next().filter(|_| !sources::has_code_in(page.project, product.ecosystem)))?;
    if is_traced(page, product.name(), product.traces()) {
        return None;
    }
    let (written, sentence) = (&document[name.range.clone()], stance::sentence(document, &name.range));
    let kind = stance::kind_at(document, name.range.start)?;
    let is_listed = page.lists_its_stack_at(name.range.start) && sentence.len() < 200;
    let is_used =
        || sentence.len() < 120 && kind != StatementKind::Code && stance::cues(&document[sentence.clone()]) & USE != 0;
    let is_amid_words = [Presence::Named, Presence::Service].contains(&product.presence)
        && !matches!(kind, StatementKind::Heading(_))
        && document[sentence.start..name.range.start].contains(char::is_alphabetic);
    let is_name =
        !Product::is_ordinary_word(written) || (is_listed || is_amid_words) && written.starts_with(char::is_uppercase);
    let is_rival =
        |other: &&Product| !product.job.is_empty() && (other.job, other.ecosystem) == (product.job, product.ecosystem);
    let rival = Product::all().filter(is_rival).filter(|other| can_replace(other, product)).find_map(|other| {
        let mut declared = other.packages().flat_map(|package| manifests.declaring(package));
        Some((other, declared.find(|(manifest, _)| page.answers_to(&manifest.path))?))
    });
    // Products that head the columns of a table are being compared.
    if !is_name
        || kind == StatementKind::TableHeader
        || sentence.len() >= 200
        || !stance::is_asserted(document, &name.range)
    {
        return None;
    }
    let is_locked = || product.packages().any(|it| !lockfiles::locked(page.project, home.ecosystem, it).is_empty());
    let is_false = match rival {
        Some(_) if is_listed || is_used() => true,
        _ if product.presence == Presence::Optional && at_home.is_some()
            || kind == StatementKind::Code && !is_listed
            || is_locked() =>
        {
            false
        }
        _ => {
            is_listed
                && at_home.is_some()
                && product.presence == Presence::Declared
                && is_among_true_ones(page, names, name)
                || sources::lack(page.project, product.traces())
        }
    };
    is_false.then_some(())?;
    let Some((rival, (manifest, dependency))) = rival else {
        let found = missing(page, name.range.clone(), product.name(), Evidence::new(&home.path, 0..0));
        // A server in another language may have a repository of its own.
        let is_remote = at_home.is_none() && (product.presence != Presence::Optional || !is_listed && !is_used());
        let is_minor = !page.is_main && !is_listed || is_remote || may_be_elsewhere(page, names, name, &home.path);
        return Some(Contradiction { is_minor, ..found });
    };
    // "Jest/Vitest" leaves the choice open, and "Ruff (Black style)" explains.
    let line = document.whole_lines(name.range.clone());
    let around = sentence.start.min(line.start)..sentence.end.max(line.end);
    if names.within(&around).iter().take(50).any(|other| other.product.is_some_and(|it| std::ptr::eq(it, rival))) {
        return None;
    }
    let evidence = Evidence::new(&manifest.path, place_of(&manifest.document, &dependency.name, &dependency.written));
    let message =
        format!("The project doesn't use {}: {} has {}.", product.name(), evidence.cited(page.project), rival.name());
    // The rival's version, flags and commands are its own.
    let can_rename = name.version.is_none() && document.code_span_at(name.range.start).is_none();
    let edits = can_rename.then(|| (name.range.clone(), rival.name().to_owned())).into_iter().collect();
    Some(Contradiction { edits, ..Contradiction::new(name.range.clone(), message, Some(evidence)) })
}

/// Whether it may belong to another system, or to one that is yet to be built.
fn may_be_elsewhere(page: &Page, names: &Names, name: &Name, manifest: &str) -> bool {
    let document = page.document;
    let is_in_passing = stance::is_in_long_statement(document, name.range.start);
    let beside = names.within(&stance::sentence(document, &name.range));
    let beside = || beside.iter().filter(|it| it.product.is_some_and(|it| it.presence != Presence::Runtime));
    let is_foreign = beside().count() > 1 && !beside().any(|it| is_declared(page, it));
    // Advice from elsewhere stands among no library that the project has.
    let section = &document.sections()[document.section_at(name.range.start)].range;
    let is_borrowed = !page.is_main && !names.within(section).iter().take(50).any(|it| is_declared(page, it));
    // "Redis/Memcached" gives the kind of thing.
    let is_choice = document.text()[name.range.end..].starts_with('/');
    // "(Stripe, Notion, Figma)" names companies.
    let is_company = name.product.is_some_and(|it| it.presence == Presence::Service)
        && beside().count() == 1
        && document[0..name.range.start].ends_with(['(', '（'])
        && document.text()[name.range.end..].starts_with([',', '、']);
    is_in_passing
        || is_company
        || is_choice
        || is_foreign
        || is_borrowed
        || !sources::is_written(page.project, path::folder(manifest))
}

/// Among linters and formatters only those that do both stand in for another: ESLint and Prettier go together.
fn can_replace(rival: &Product, product: &Product) -> bool {
    let does_both = |it: &Product| ["Biome", "Ruff"].contains(&it.name());
    match product.job {
        "linting" => does_both(rival) || product.name() == "Biome",
        _ => product.presence == Presence::Declared || product.job == "types",
    }
}

fn missing(page: &Page, range: Range<usize>, name: &str, evidence: Evidence) -> Contradiction {
    let message =
        format!("{name} is no dependency: it is not in {}, nor in any other manifest.", evidence.cited(page.project));
    Contradiction::new(range, message, Some(evidence))
}

/// Whether a manifest, a workflow or a file's name shows it in use after all.
fn is_traced(page: &Page, name: &str, traces: impl Iterator<Item = String>) -> bool {
    struct IsTraced(bool);
    struct FileNames(String);
    let project = page.project;
    let file_names = || {
        let tree = project.files.tree(&project.root);
        let files = tree.files.iter().filter(|file| !markdown::is_document(file)).chain(&tree.folders[1..]);
        FileNames(files.map(|file| format!("/{}", path::name(file).trim_start_matches('.').to_lowercase())).collect())
    };
    let find = || {
        let traces: Vec<String> = traces.collect();
        let is_file_name =
            || project.files.memo(&project.root, file_names).0.contains(&format!("/{}", name.to_lowercase()));
        let is_in_tool_file = |trace: &String| ToolFiles::of(project).after(trace).next().is_some();
        IsTraced(
            traces.iter().any(|it| Manifests::of(project).mention(it))
                || is_file_name()
                || traces.iter().any(is_in_tool_file),
        )
    };
    project.files.memo(&format!("{name} {}", project.root), find).0
}

/// A list that is mostly untrue describes a plan, or another project.
fn is_among_true_ones(page: &Page, names: &Names, name: &Name) -> bool {
    let section = &page.document.sections()[page.document.section_at(name.range.start)];
    let ecosystem = name.product.map(|product| product.ecosystem);
    let is_peer = |it: &&Name| {
        it.product.is_some_and(|it| {
            Some(it.ecosystem) == ecosystem && ![Presence::Runtime, Presence::Service].contains(&it.presence)
        })
    };
    let peers: Vec<&Name> = names.within(&section.range).iter().filter(is_peer).take(50).collect();
    peers.iter().filter(|peer| is_declared(page, peer)).count() * 2 > peers.len()
}

/// In a list of dependencies, the packages that no manifest has.
fn listed(page: &Page, names: &Names) -> Vec<Contradiction> {
    let (document, mut found) = (page.document, Vec::new());
    for section in document.sections() {
        let heads: Vec<Range<usize>> =
            document.statements()[section.statements.clone()].iter().filter_map(|it| head(page, it)).collect();
        if heads.len() < 4 || stance::cues(document.ending(section.heading.clone(), 80)) & DEPENDENCIES == 0 {
            continue;
        }
        let manifests = Manifests::of(page.project);
        let declarer =
            |head: &Range<usize>| manifests.declaring(&document[head.clone()]).next().map(|(manifest, _)| manifest);
        let others: Vec<&Range<usize>> = heads.iter().filter(|head| declarer(head).is_none()).collect();
        let Some(home) = heads.iter().find_map(declarer).filter(|_| others.len() * 3 <= heads.len()) else { continue };
        let is_false = |head: &&Range<usize>| {
            let name = &document[(*head).clone()];
            let spellings = [name.to_owned(), name.replace('-', "_"), name.replace('_', "-"), key(name)];
            // Without a version or a scope it may be a program, or part of the standard library.
            let is_package = name.contains(['@', '-']) || names.within(head).iter().any(|it| it.version.is_some());
            is_package
                && names.within(head).iter().all(|it| it.product.is_none())
                && !is_traced(page, path::name(name), spellings.into_iter())
                && stance::is_asserted(document, head)
        };
        let false_ones = others.into_iter().take(MAX_SUSPECTS).filter(is_false);
        found.extend(
            false_ones
                .map(|head| missing(page, head.clone(), &document[head.clone()], Evidence::new(&home.path, 0..0))),
        );
    }
    found
}

/// Names in backticks that can only be a package's: `@scope/name`, or `two-words` that something is done with.
fn spelled(page: &Page, names: &Names) -> Vec<Contradiction> {
    let document = page.document;
    let package = |span: Range<usize>| {
        let written = document[span.clone()].trim_matches('`');
        let name = &written[..written.rfind('@').filter(|at| *at > 0).unwrap_or(written.len())];
        let start = span.start + document[span.clone()].find(name)?;
        let range = start..start + name.len();
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let is_scoped =
            name.strip_prefix('@').and_then(|it| it.split_once('/')).is_some_and(|(a, b)| is_word(a) && is_word(b));
        let has_version =
            written[name.len()..].trim_start_matches(['@', '^', '~']).starts_with(|c: char| c.is_ascii_digit());
        let is_listed = || page.lists_its_stack_at(start);
        let is_means = || {
            ["with ", "using ", "via "].iter().any(|word| document[0..span.start].ends_with(word))
                && !qualifies_a_noun(&document.text()[span.end..])
        };
        let is_plain = is_word(name) && name.contains('-') && !name.contains(char::is_uppercase);
        let is_package = match () {
            // ESLint's rules are spelled alike, and an MCP server is run without being a dependency.
            _ if is_scoped => !name.contains("eslint") && !name.contains("mcp") && (has_version || is_listed()),
            _ => is_plain && (has_version || is_means() && is_listed()),
        };
        (is_package && !expected::is_placeholder(name)).then_some(range)
    };
    let contradiction = |range: Range<usize>| {
        let (name, manifests) = (&document[range.clone()], Manifests::of(page.project));
        let home = manifests.all.iter().find(|it| it.ecosystem == JavaScript && page.answers_to(&it.path))?;
        let spellings = || [name.to_lowercase(), name.replace('-', "_")].into_iter();
        let is_false = names.within(&range).iter().all(|it| it.product.is_none())
            && !is_traced(page, path::name(name), spellings())
            && stance::sentence(document, &range).len() < 200
            && stance::is_asserted(document, &range)
            && lockfiles::locked(page.project, JavaScript, name).is_empty()
            && sources::lack(page.project, spellings());
        // What the reader is told to install by hand is in no manifest.
        let is_installed = |line: &str| {
            line.contains(name)
                && ["pip install", "pipx ", "brew ", "cargo install", " -g "].iter().any(|it| line.contains(it))
        };
        is_false.then(|| Contradiction {
            is_minor: stance::is_in_long_statement(document, range.start) || document.text().lines().any(is_installed),
            ..missing(page, range.clone(), name, Evidence::new(&home.path, 0..0))
        })
    };
    let is_bare = |name: &&Name| {
        document[name.range.clone()].starts_with('@') && document.code_span_at(name.range.start).is_none()
    };
    let bare = names.0.iter().filter(is_bare).map(|name| name.range.clone());
    document
        .code_spans()
        .iter()
        .cloned()
        .chain(bare)
        .chain(document.statements().iter().filter_map(|it| head(page, it)))
        .filter_map(package)
        .take(MAX_SUSPECTS)
        .filter_map(contradiction)
        .collect()
}

/// "`cache-first` policy" is a policy, whatever its name looks like. `rest` follows the name.
fn qualifies_a_noun(rest: &str) -> bool {
    let next = rest.strip_prefix(' ').and_then(|it| it.split(|c: char| !c.is_ascii_alphabetic()).next());
    next.is_some_and(|word| !word.is_empty() && stance::cues(word) & (FILLER | DEPENDENCIES) == 0)
}

/// The name that an item or a row opens with, in backticks or bold, if it is spelled like a package's.
fn head(page: &Page, statement: &Statement) -> Option<Range<usize>> {
    matches!(statement.kind, StatementKind::Item { .. } | StatementKind::TableRow).then_some(())?;
    let marked = page.document[statement.range.clone()].trim_start_matches(['|', ' ']);
    let text = marked.trim_start_matches(['`', '*']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "@/-_.".contains(c));
    let is_name = text.len() < marked.len() && text.len() > rest.len() + 1 && rest.starts_with(['`', '*']);
    (is_name && !text[..text.len() - rest.len()].ends_with(['/', '-']))
        .then(|| statement.range.end - text.len()..statement.range.end - rest.len())
}
