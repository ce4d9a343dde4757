//! What is left of a file when Claude Code sends it: no front matter, no top-level comments.

use std::ops::Range;

use memchr::memmem;

use super::blocks::around_comments;

/// JavaScript's `\s`, which the client trims and splits on.
pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || c.is_whitespace() && c != '\u{85}'
}

/// The YAML of the front matter, and where the body starts. It ends at the next `---` anywhere.
pub fn front_matter(text: &str) -> Option<(Range<usize>, usize)> {
    let rest = text.strip_prefix('\u{feff}').unwrap_or(text).strip_prefix("---")?;
    let gap = &rest[..rest.len() - rest.trim_start_matches(is_space).len()];
    let start = text.len() - rest.len() + gap.rfind('\n')? + 1;
    let end = start + memmem::find(&text.as_bytes()[start..], b"---")?;
    Some((start..end, text.len() - text[end + 3..].trim_start_matches(is_space).len()))
}

/// The ranges of `text` that are sent, in order.
pub fn sent(text: &str, body: usize, comments: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut at = body;
    for comment in comments {
        let end = text.len() - text[comment.end..].trim_start_matches(['\r', '\n']).len();
        let rest = around_comments(text, comment.start..end);
        pieces.push(at..comment.start.max(at));
        if rest.iter().any(|piece| !text[piece.clone()].trim_matches(is_space).is_empty()) {
            pieces.extend(rest);
        }
        at = end;
    }
    let stripped = at > body;
    pieces.push(at..text.len());
    if stripped {
        pieces = pieces.into_iter().flat_map(|piece| without_carriage_returns(text, piece)).collect();
    }
    trim(text, pieces)
}

/// Removing a comment makes the client rebuild the file from its lexer's tokens, which have no CRLF.
fn without_carriage_returns(text: &str, piece: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = piece.start;
    let returns = memmem::find_iter(&text.as_bytes()[piece.clone()], "\r\n").map(move |at| piece.start + at);
    returns.chain([piece.end]).map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

fn trim(text: &str, mut pieces: Vec<Range<usize>>) -> Vec<Range<usize>> {
    for piece in &mut pieces {
        piece.start = piece.end - text[piece.clone()].trim_start_matches(is_space).len();
        if piece.start < piece.end {
            break;
        }
    }
    for piece in pieces.iter_mut().rev() {
        piece.end = piece.start + text[piece.clone()].trim_end_matches(is_space).len();
        if piece.start < piece.end {
            break;
        }
    }
    pieces.retain(|piece| piece.start < piece.end);
    pieces
}
