//! Lines, and the positions that editors use.

use super::Document;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use tsify::Tsify;

/// As in the Language Server Protocol: both count from 0, `character` in UTF-16 units, and a BOM is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

/// Adds the start of the line after each line ending in `range`.
pub(super) fn add_starts(text: &str, range: Range<usize>, starts: &mut Vec<usize>) {
    let bytes = text.as_bytes();
    for end in memchr::memchr2_iter(b'\n', b'\r', &bytes[range.clone()]) {
        let next = range.start + end + 1;
        if bytes[next - 1] == b'\n' || bytes.get(next) != Some(&b'\n') {
            starts.push(next);
        }
    }
}

impl Document {
    pub(super) fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![self.bom_length()];
            add_starts(&self.text, 0..self.text.len(), &mut starts);
            starts
        })
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start <= offset).max(1)
    }

    /// The last line that `range` covers, counted from 1.
    pub fn last_line(&self, range: &Range<usize>) -> usize {
        self.line(range.end.saturating_sub(1).max(range.start))
    }

    /// Line `line`, counted from 1, with its line ending. Empty past the end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = |index: usize| self.line_starts().get(index).copied().unwrap_or(self.text.len());
        start(line.saturating_sub(1))..start(line)
    }

    /// `range` widened to whole lines, with the last line's ending.
    pub fn whole_lines(&self, range: Range<usize>) -> Range<usize> {
        self.line_range(self.line(range.start)).start..self.line_range(self.last_line(&range)).end
    }

    /// The line ending that this file uses.
    pub fn newline(&self) -> &'static str {
        match self.text.find('\n') {
            Some(end) if self.text[..end].ends_with('\r') => "\r\n",
            None if self.text.contains('\r') => "\r",
            _ => "\n",
        }
    }

    /// `text` with this file's line endings.
    pub fn with_own_newlines(&self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', self.newline())
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line(offset);
        let start = self.line_range(line).start;
        let before = &self.text[start..self.text.floor_char_boundary(offset.max(start))];
        Position {
            line: line - 1,
            character: if before.is_ascii() { before.len() } else { before.encode_utf16().count() },
        }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let range = self.line_range(position.line.saturating_add(1));
        let line = self[range.clone()].trim_end_matches(['\r', '\n']);
        let mut units = 0;
        let past = line.char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character
        });
        range.start + past.map_or(line.len(), |(index, _)| index)
    }
}
