use crate::{Check, Diagnostic, Scan, Severity};
use agents::context::Load;
use analysis::cost;
use analysis::references::{self, ReferenceKind};
use base::path;
use base::text::{counted, excerpt};
use facts::cues::Wording;
use language::lists::{facts::ALL_FILES, references::READ};
use language::{lists, sentence_around};
use markdown::Document;
use std::ops::Range;

pub static CHECK: Check = Check {
    code: "folder-read",
    severity: Severity::Warning,
    summary: "An order to read a whole folder, for every task.",
    explanation: "\"Read all files in `docs/` before any work\" costs as much as importing them all, and grows with the \
folder. It is a suggestion from 5,000 tokens, and a warning from 10,000. Name the files that matter, each with when to read it.",
    run,
};

const FEWEST_TOKENS: usize = 5_000;
/// More are not counted: the order is costly already.
const MAX_FILES: usize = 50;

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let project = scan.project;
    for (context, _, entry) in scan.entries().filter(|(.., it)| it.load == Load::Always && crate::stale::is_prose(it)) {
        struct Orders(Vec<(Range<usize>, String)>);
        for (range, written) in entry.document.derived(|| Orders(orders(&entry.document))).0.iter().take(10) {
            let (folder, tree) = (path::join(&project.folder, written), project.files.tree(&project.root));
            let is_loaded = |file: &str| context.resident().any(|entry| *entry.real == *file);
            let inside = tree.files.iter().filter(|file| path::is_within(file, &folder) && markdown::is_document(file));
            let documents: Vec<_> = inside
                .filter(|file| !is_loaded(file))
                .take(MAX_FILES)
                .filter_map(|file| project.files.read(file).ok())
                .collect();
            let tokens = documents.iter().map(|it| cost::text_tokens(project, context.family, it.text())).sum();
            if tokens >= FEWEST_TOKENS {
                let (cost, files) = (cost::figure(project, context, tokens), counted(documents.len(), "document"));
                let more = if documents.len() == MAX_FILES { "more than " } else { "" };
                let message = format!(
                    "Reading all of {} costs {more}{cost} in every session, for {more}{files}. Name the ones that matter, and say when.",
                    excerpt(written, 120)
                );
                let level = if tokens < FEWEST_TOKENS * 2 { Severity::Info } else { Severity::Warning };
                found.push(CHECK.diagnostic(&entry.real, range.clone(), message).at_level(level));
            }
        }
    }
}

/// Each folder, or pattern such as `docs/*.md`, that is to be read whole whatever the task.
fn orders(document: &Document) -> Vec<(Range<usize>, String)> {
    let text = document.text();
    let is_in_path = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
    let order = |slash: usize| {
        let is_pattern = text[slash + 1..].starts_with('*') && !text[slash + 1..].starts_with("** ");
        let rest = text[slash + 1..text.floor_char_boundary(slash + 200)].split([' ', '`', '\n', ')']).next()?;
        let goes_on = rest.starts_with(is_in_path) || !is_pattern && rest.contains(".md");
        if goes_on || !document.statements()[document.statement_at(slash)?].kind.is_prose() {
            return None;
        }
        let start = text[..slash].trim_end_matches(is_in_path).len();
        let range = document.code_span_at(slash).cloned().unwrap_or(start..slash + 1);
        let sentence = (start < slash).then(|| &document[sentence_around(document, &range)])?;
        // In a long sentence, the reading may be of something else.
        let is_order = sentence.chars().count() < 200
            && lists::references::LEXICON.find_in_prose(sentence).has(READ)
            && match references::pointer_kind(document, &range) {
                ReferenceKind::ConditionalPointer => false,
                ReferenceKind::MandatoryPointer if is_pattern => true,
                _ => lists::facts::LEXICON.find_in_prose(sentence).has(ALL_FILES),
            }
            && !Wording::around(document, &range).is_hedged
            && !language::negation::denies(sentence);
        is_order.then(|| (range, text[start..=slash].to_owned()))
    };
    memchr::memchr_iter(b'/', text.as_bytes()).filter_map(order).collect()
}
