//! One file's text and structure. Everything is computed on first use, and nothing here can fail.

mod above;
mod ahead;
pub mod directives;
mod elements;
pub mod fence;
mod front_matter;
mod generated;
mod lines;
mod mentions;
mod outline;
mod prose;
mod revision;
mod sections;
mod statements;
pub mod yaml;

pub use above::{Above, AboveKind, Opening};
pub use elements::{Element, Footnote};
pub use front_matter::FrontMatter;
pub use lines::Position;
pub use mentions::{Mention, MentionForm, is_document, is_spelled_as_path};
pub use prose::Piece;
pub use sections::{Anchors, Section, slug};
pub use statements::{Link, Statement, StatementKind, bold_label};

use base::memo::Derived;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

/// Offsets are bytes of [`Document::text`], which is the file as saved: BOM and line endings included.
#[derive(Default)]
pub struct Document {
    parsed: Arc<Parsed>,
    derived: Derived,
}

/// The part of a [`Document`] that threads can share.
#[derive(Default)]
struct Parsed {
    text: String,
    lossy: bool,
    has_nul: OnceLock<bool>,
    line_starts: OnceLock<Vec<usize>>,
    front_matter: OnceLock<Option<FrontMatter>>,
    structure: OnceLock<Structure>,
    mentions: OnceLock<Vec<Mention>>,
    generated: OnceLock<Vec<Range<usize>>>,
}

#[derive(Default)]
struct Structure {
    statements: Vec<Statement>,
    sections: Vec<Section>,
    elements: Vec<Element>,
    links: Vec<Link>,
    code_spans: Vec<Range<usize>>,
    comments: Vec<Range<usize>>,
    has_definitions: bool,
}

impl Structure {
    fn with_sections(mut self, document: &Document) -> Self {
        self.elements = elements::find(document.text(), &self.statements);
        self.sections = sections::build(document, &mut self.statements, &self.elements);
        self.statements.shrink_to_fit();
        self.sections.shrink_to_fit();
        self.code_spans.shrink_to_fit();
        self
    }
}

impl Document {
    pub fn new(text: impl Into<String>) -> Self {
        Self::over(Arc::new(Parsed { text: text.into(), ..Parsed::default() }))
    }

    fn over(parsed: Arc<Parsed>) -> Self {
        Self { parsed, derived: Derived::default() }
    }

    /// Bytes that are not UTF-8 become U+FFFD, as they do for the agents.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let (text, lossy) = match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), true),
        };
        Self::over(Arc::new(Parsed { text, lossy, ..Parsed::default() }))
    }

    pub fn text(&self) -> &str {
        &self.parsed.text
    }

    /// The text after any BOM, for formats such as JSON.
    pub fn unmarked_text(&self) -> &str {
        &self.text()[self.bom_length()..]
    }

    pub fn bom_length(&self) -> usize {
        if self.text().starts_with('\u{FEFF}') { 3 } else { 0 }
    }

    /// False for a binary or non-UTF-8 file, which must never be rewritten.
    pub fn is_text(&self) -> bool {
        !self.parsed.lossy && !self.parsed.has_nul.get_or_init(|| memchr::memchr(0, self.text().as_bytes()).is_some())
    }

    pub fn front_matter(&self) -> Option<&FrontMatter> {
        self.parsed.front_matter.get_or_init(|| FrontMatter::find(self.text(), self.bom_length())).as_ref()
    }

    /// Where the Markdown starts: after the BOM and the front matter.
    pub fn body_start(&self) -> usize {
        self.front_matter().map_or(self.bom_length(), |front_matter| front_matter.range.end)
    }

    /// In order, and not overlapping.
    pub fn statements(&self) -> &[Statement] {
        &self.structure().statements
    }

    /// The index of the statement that holds `offset`.
    pub fn statement_at(&self, offset: usize) -> Option<usize> {
        let index = self.statements().partition_point(|statement| statement.range.start <= offset).checked_sub(1)?;
        (offset <= self.statements()[index].range.end).then_some(index)
    }

    /// The index of the statement that holds all of `range`.
    pub fn statement_holding(&self, range: &Range<usize>) -> Option<usize> {
        self.statement_at(range.start).filter(|index| range.end <= self.statements()[*index].range.end)
    }

    pub fn text_of(&self, statement: usize) -> &str {
        &self[self.statements()[statement].range.clone()]
    }

    /// The statement that heads a section, if one does.
    pub fn heading_of(&self, section: usize) -> Option<usize> {
        let section = &self.sections()[section];
        (section.level > 0 && section.body_start > section.range.start).then_some(section.statements.start)
    }

    /// Their own ranges tile the text. The first is the preamble, which may be empty.
    pub fn sections(&self) -> &[Section] {
        &self.structure().sections
    }

    pub fn section_at(&self, offset: usize) -> usize {
        self.sections().partition_point(|section| section.range.start <= offset).saturating_sub(1)
    }

    /// Links, images and link definitions, in order.
    pub fn links(&self) -> &[Link] {
        &self.structure().links
    }

    /// Inline code, backticks included, in order.
    pub fn code_spans(&self) -> &[Range<usize>] {
        &self.structure().code_spans
    }

    /// HTML comments outside code, block and inline alike, in order.
    pub fn comments(&self) -> &[Range<usize>] {
        &self.structure().comments
    }

    /// Everything outside code blocks and comments that is written like a local path, in order.
    pub fn mentions(&self) -> &[Mention] {
        self.parsed.mentions.get_or_init(|| mentions::find(self, 0..self.text().len()))
    }

    /// The parts that a tool writes and would overwrite, in order.
    pub fn generated(&self) -> &[Range<usize>] {
        self.parsed.generated.get_or_init(|| generated::find(self))
    }

    /// Caches a value of the caller's own type that depends on this text alone.
    pub fn derived<T: 'static>(&self, compute: impl FnOnce() -> T) -> Rc<T> {
        self.derived.get_or(compute)
    }

    fn structure(&self) -> &Structure {
        self.parsed.structure.get_or_init(|| statements::parse(self.text(), self.body_start()).with_sections(self))
    }
}

impl std::ops::Index<Range<usize>> for Document {
    type Output = str;

    fn index(&self, range: Range<usize>) -> &str {
        &self.text()[range]
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Document({:?})", base::text::excerpt(self.text(), 40))
    }
}
