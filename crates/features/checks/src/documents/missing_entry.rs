use crate::stale::expected;
use crate::{Check, Diagnostic, ENOUGH, Scan, Severity};
use analysis::read::names::Names;
use analysis::read::pieces::PieceKind;
use analysis::read::{names, pieces};
use base::text::excerpt;
use language::lists::conventions::{CONTENTS, LEXICON};
use markdown::{Document, Statement, StatementKind};
use rustc_hash::FxHashSet;
use std::ops::Range;

pub static CHECK: Check = Check {
    code: "missing-entry",
    severity: Severity::Warning,
    summary: "A table of contents lists an entry that the document doesn't have.",
    explanation:
        "An agent that reads a large document in pieces trusts its table of contents. Every id there, such as \
`ADR-017`, needs a heading, an anchor or a table row of its own, and every `[link](#anchor)` needs its target. Checked \
in instruction files and in the documents that resident text points to, except changelogs and archives.

Three or more ids without an entry are one suggestion: a summary often has rows that need no more said.",
    run,
};

/// From this many on, the document gives entries to only some of its ids on purpose.
const MANY: usize = 3;

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    struct Missing(Vec<Range<usize>>);
    let (wanted, missing) = (super::wanted(scan), |document: &Document| Missing(ids_without_entry(document)));
    Document::derive_ahead(&Vec::from_iter(wanted.iter().map(|(_, document)| &**document)), |it, _| missing(it));
    for (real, document) in wanted {
        let ids = &document.derived(|| missing(&document)).0;
        let each = |id: &Range<usize>| {
            let message =
                format!("{} is listed here, but has no entry. Add it, or remove this line.", &document[id.clone()]);
            CHECK.diagnostic(&real, id.clone(), message)
        };
        if ids.len() < MANY {
            found.extend(ids.iter().map(each));
        } else {
            let (first, others) = (each(&ids[0]).at_level(Severity::Info), ids[1..].iter().take(ENOUGH));
            found.push(others.fold(first, |it, id| it.related_to(&real, id.clone(), "Nor has this one.")));
        }
        let links = links_without_target(&document).take(ENOUGH);
        found.extend(links.map(|(range, message)| CHECK.diagnostic(&real, range, message)));
    }
}

fn links_without_target(document: &Document) -> impl Iterator<Item = (Range<usize>, String)> {
    let mentions =
        if memchr::memmem::find(document.text().as_bytes(), b"](#").is_some() { document.mentions() } else { &[] };
    mentions.iter().filter(|mention| mention.path.is_empty()).filter_map(|link| {
        let anchor =
            link.anchor.as_deref().filter(|it| !["top", "readme"].contains(it) && !expected::is_placeholder(it))?;
        // `#138` and `#17/#21` are the numbers of issues.
        let is_link = anchor.contains(char::is_alphabetic);
        (is_link && Names::of(document).find(anchor).is_empty()).then(|| {
            let meant = names::likeliest(document, anchor);
            let advice = meant.map_or(String::new(), |name| format!(" Did you mean #{}?", excerpt(&name, 80)));
            (link.range.clone(), format!("This file has no section #{}.{advice}", excerpt(anchor, 80)))
        })
    })
}

/// A list is a table of contents when it comes first and most of its ids have entries, or its heading says so and some have.
fn ids_without_entry(document: &Document) -> Vec<Range<usize>> {
    let (statements, pieces) = (document.statements(), pieces::of(document));
    if pieces.0.iter().all(|piece| piece.id.is_empty()) {
        return Vec::new();
    }
    let is_listed = |it: &&Statement| matches!(it.kind, StatementKind::Item { .. } | StatementKind::TableRow);
    let listed = statements.iter().filter(is_listed);
    let listed: Vec<_> = listed.filter_map(|it| Some((it, pieces::leading_id(document, it.range.clone())?))).collect();
    let is_contents = |section: usize| {
        let heading =
            document[document.sections()[section].heading.clone()].trim_end_matches(|c: char| !c.is_alphanumeric());
        LEXICON.find(heading).of(CONTENTS).any(|title| title.range.end == heading.len())
    };
    let has_contents = listed.iter().any(|(it, _)| is_contents(it.section));
    let entries = pieces.0.iter().filter(|piece| match piece.kind {
        PieceKind::Row(header) => has_contents && !is_contents(statements[header].section),
        _ => true,
    });
    let first_entry =
        entries.clone().filter(|piece| !piece.id.is_empty()).map(|piece| piece.id.start).min().unwrap_or(0);
    let entries: FxHashSet<String> = entries.map(|piece| document[piece.id.clone()].to_uppercase()).collect();
    let has_entry = |id: &Range<usize>| entries.contains(&document[id.clone()].to_uppercase());
    let mut missing = Vec::new();
    for list in listed.chunk_by(|a, b| (a.0.section, a.0.kind) == (b.0.section, b.0.kind)) {
        let present = list.iter().filter(|(_, id)| has_entry(id)).count();
        // Notes about the entries name some of them twice.
        let distinct: FxHashSet<&str> = list.iter().map(|(_, id)| &document[id.clone()]).collect();
        let is_index = distinct.len() == list.len()
            && present > 1
            && present * 3 >= list.len() * 2
            && list[0].0.range.start < first_entry;
        if present > 0 && is_contents(list[0].0.section) || is_index {
            // A link says where the entry is, and is checked as a link.
            let unlinked = list
                .iter()
                .filter(|(it, _)| !["](", ".md"].iter().any(|link| document[it.range.clone()].contains(link)));
            missing.extend(unlinked.map(|(_, id)| id.clone()).filter(|id| !has_entry(id)));
        }
    }
    missing
}
