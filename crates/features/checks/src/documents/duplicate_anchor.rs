use crate::{Check, Diagnostic, Scan, Severity};
use analysis::read::pieces;
use analysis::read::pieces::{Piece, PieceKind};
use base::text::excerpt;
use markdown::Document;
use rustc_hash::FxHashMap;

pub static CHECK: Check = Check {
    code: "duplicate-anchor",
    severity: Severity::Warning,
    summary: "Two entries of one document have the same anchor or id.",
    explanation: "A pointer to `#ADR-017` then means two things. It covers anchors in comments and `<a id>` tags, ids \
that open a heading, and the rows of a table whose first column is an id. Plain headings may repeat.",
    run,
};

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    for (real, document) in super::wanted(scan) {
        let mut firsts = FxHashMap::default();
        for piece in pieces::of(&document).0.iter().filter(|piece| !piece.id.is_empty()) {
            let Some(among) = unique_among(&document, piece) else { continue };
            // `D-6'` is a variant of `D-6`.
            let rest = document.text()[piece.id.end..].trim_start_matches(['\'', '′', '’']);
            let name = &document[piece.id.start..document.text().len() - rest.len()];
            let first = firsts.entry((among, name.to_lowercase())).or_insert(&piece.id);
            if **first != piece.id {
                let (name, line) = (excerpt(name, 80), document.line(first.start));
                let message = format!("{name} is also on line {line}, so a pointer to it is ambiguous. Rename one.");
                let diagnostic = CHECK.diagnostic(&real, piece.id.clone(), message);
                found.push(diagnostic.related_to(&real, (*first).clone(), "It is first used here."));
            }
        }
    }
}

/// The group of pieces within which this one's id must be unique.
fn unique_among(document: &Document, piece: &Piece) -> Option<(u8, usize)> {
    let id = &document[piece.id.clone()];
    match piece.kind {
        PieceKind::Marked { deliberate } => deliberate.then_some((0, 0)),
        // `UTF-8 input` and `UTF-8 output` are not entries.
        PieceKind::Section(section) => {
            let section = &document.sections()[section];
            let rest = document[piece.id.end..section.heading.end].trim_start_matches(['*', ']', '`', ' ']);
            let is_label = id.contains("-0") || id.contains('-') && !rest.starts_with(char::is_alphanumeric);
            is_label.then_some((section.level, 0))
        }
        PieceKind::Row(header) => {
            let first =
                document[document.statements()[header].range.clone()].trim_start_matches('|').split('|').next()?;
            let first = first.trim_matches([' ', '*']).to_lowercase();
            ["id", "#", "no.", "编号", "編號", "番号"].contains(&first.as_str()).then_some((u8::MAX, header))
        }
    }
}
