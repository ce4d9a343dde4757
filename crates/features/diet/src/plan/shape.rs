//! What a section is made of, whatever its heading says.

use crate::moves::Source;
use crate::wording::cues;
use analysis::references::ReferenceKind;
use analysis::{cost, references};
use base::ranges::starting_in;
use language::lists::diet::UNIVERSAL;
use markdown::{MentionForm, Statement, StatementKind, fence};
use std::ops::Range;

/// A longer statement has more to say than one pointer.
const SHORT_BYTES: usize = 300;

/// Sizes are in bytes, which follow tokens closely enough in every language.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub tokens: usize,
    pub bytes: usize,
    /// Code, tables, and statements that name files or identifiers.
    pub technical: usize,
    pub code: usize,
    /// Code blocks in a programming language, which may be a convention's example.
    pub samples: usize,
    /// Sentences that give orders: "Prefer named exports."
    pub directing: usize,
    /// Short statements that lead to other documents.
    pub pointing: usize,
    /// Statements about all work: "before every commit".
    pub universal: usize,
    /// Paragraphs and items that give an order.
    pub orders: usize,
    /// Commands that build, test, lint or format.
    pub routine_commands: usize,
    pub imports: usize,
    /// Pointers in the words that we write.
    pub signposts: usize,
}

/// Running totals, so that any run of sections is summed at once.
pub struct Shapes(Vec<Shape>);

impl Shapes {
    pub fn of(source: &Source) -> Self {
        let document = &source.document;
        let tokens = if source.entry().sent.losses.is_empty() {
            cost::section_tokens(source.project, &source.context, source.entry())
        } else {
            // What a cap cuts off today is sent once there is room, so it counts too.
            document.sections().iter().map(|section| source.tokens(&section.range)).collect()
        };
        let references = references::in_entry(source.project, &source.context, source.index);
        let imports: Vec<usize> = references
            .iter()
            .filter(|found| found.kind == ReferenceKind::Import)
            .map(|found| found.range.start)
            .collect();
        let mut totals = vec![Shape::default()];
        for (section, tokens) in document.sections().iter().zip(tokens) {
            let mut total = totals[totals.len() - 1];
            total.tokens += tokens;
            total.imports = imports.partition_point(|start| *start < section.range.end);
            document.statements()[section.statements.clone()].iter().for_each(|statement| total.add(source, statement));
            totals.push(total);
        }
        Self(totals)
    }

    pub fn sum(&self, sections: Range<usize>) -> Shape {
        let (before, after) = (self.0[sections.start], self.0[sections.end]);
        Shape {
            tokens: after.tokens - before.tokens,
            bytes: after.bytes - before.bytes,
            technical: after.technical - before.technical,
            code: after.code - before.code,
            samples: after.samples - before.samples,
            directing: after.directing - before.directing,
            pointing: after.pointing - before.pointing,
            universal: after.universal - before.universal,
            orders: after.orders - before.orders,
            routine_commands: after.routine_commands - before.routine_commands,
            imports: after.imports - before.imports,
            signposts: after.signposts - before.signposts,
        }
    }
}

impl Shape {
    /// Of whole `lines` that are less than a section. Any `@path` counts as an import.
    pub fn of_lines(source: &Source, lines: &Range<usize>) -> Self {
        let mentions = starting_in(source.document.mentions(), lines, |mention| mention.range.start);
        let imports = mentions.iter().filter(|mention| mention.form == MentionForm::At).count();
        let mut shape = Self { tokens: source.tokens(lines), imports, ..Self::default() };
        source.document.statements()[source.statements(lines)].iter().for_each(|it| shape.add(source, it));
        shape
    }

    /// Dense with code and names, with few orders and hardly a word about all work.
    pub fn is_reference(&self) -> bool {
        let is_dense = self.technical * 5 >= self.bytes * 2 && self.directs_at_most(30);
        (is_dense || self.technical * 8 >= self.bytes && self.directs_at_most(8)) && self.is_particular()
    }

    fn is_particular(&self) -> bool {
        self.universal * 800 <= self.tokens
    }

    /// Prose, tables, drawings and rare commands, which say how things are.
    pub fn only_describes(&self) -> bool {
        self.technical * 2 >= self.bytes
            && self.is_particular()
            && self.directs_at_most(10)
            && self.samples * 3 <= self.bytes
            && self.routine_commands * 500 <= self.tokens
    }

    fn directs_at_most(&self, percent: usize) -> bool {
        self.directing * 100 <= (self.bytes - self.code) * percent
    }

    fn add(&mut self, source: &Source, statement: &Statement) {
        let document = &source.document;
        let text = &document[statement.range.clone()];
        let spans = starting_in(document.code_spans(), &statement.range, |span| span.start);
        let mentions = starting_in(document.mentions(), &statement.range, |mention| mention.range.start);
        let is_technical = match statement.kind {
            StatementKind::Heading(_) | StatementKind::Comment => return,
            StatementKind::Code => {
                self.code += text.len();
                let is_sample =
                    !fence::is_shell(text) && !["text", "txt", "mermaid", "json"].contains(&fence::language(text));
                self.samples += if is_sample { text.len() } else { 0 };
                true
            }
            StatementKind::TableHeader | StatementKind::TableRow => true,
            _ => {
                self.universal += usize::from(cues::in_sentence(text).has(UNIVERSAL));
                let orders = language::sentences(text).filter(|sentence| cues::is_order(&text[sentence.clone()]));
                let directing: usize = orders.map(|sentence| sentence.len()).sum();
                self.directing += directing;
                self.orders += usize::from(directing > 0);
                !spans.is_empty() || !mentions.is_empty() || names_identifier(text)
            }
        };
        self.routine_commands += cues::routine_commands(document, statement);
        self.bytes += text.len();
        self.technical += if is_technical { text.len() } else { 0 };
        if text.len() <= SHORT_BYTES && mentions.iter().any(|mention| mention.names_document()) {
            self.pointing += text.len();
        }
        if mentions.first().is_some_and(|path| crate::wording::is_own_pointer(document, &path.range)) {
            self.signposts += 1;
        }
    }
}

/// `snake_case` or `camelCase` outside a code span.
fn names_identifier(text: &str) -> bool {
    let is_seam = |bytes: &[u8]| {
        bytes[0].is_ascii_lowercase()
            && (bytes[1] == b'_' || bytes[1].is_ascii_uppercase())
            && bytes[2].is_ascii_lowercase()
    };
    text.as_bytes().windows(3).filter(|bytes| is_seam(bytes)).nth(1).is_some()
}
