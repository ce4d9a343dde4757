//! A file that text is moved out of: who reads it, and how it is laid out.

use super::held::Held;
use super::residue::Citations;
use super::standing::Firm;
use crate::wording;
use crate::wording::Phrases;
use crate::wording::heading::{Heading, Headings};
use agents::Agent;
use agents::context::{Context, Entry, Load, Reach, Role, Scope};
use analysis::project::Project;
use analysis::references::ImportGraph;
use base::{path, text};
use edit::Refusal;
use markdown::{Document, StatementKind};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub struct Source<'a> {
    pub project: &'a Project,
    pub context: Rc<Context>,
    /// Its entry in `context`.
    pub index: usize,
    pub real: Rc<str>,
    pub document: Rc<Document>,
    /// Every agent in use that is sent its text.
    pub readers: Vec<&'static Agent>,
    /// The folder that its instructions are for.
    pub base: String,
    pub phrases: &'static Phrases,
    held: OnceCell<Held>,
    firm: OnceCell<Firm>,
    citations: OnceCell<Citations>,
    document_folder: OnceCell<String>,
}

impl<'a> Source<'a> {
    pub fn of(project: &'a Project, real: &str) -> Result<Self, Refusal> {
        let found = Self::within(project, real, Reach::Start).or_else(|| Self::within(project, real, Reach::Tree));
        found.ok_or_else(|| Refusal(format!("No agent loads {} by itself.", text::printable(&project.display(real)))))
    }

    fn within(project: &'a Project, real: &str, reach: Reach) -> Option<Self> {
        let mut readers: Vec<&'static Agent> = Vec::new();
        let mut first = None;
        for agent in project.agents().into_iter().chain(project.agents_in_use()) {
            let context = project.context(agent, reach);
            let is_sent = |index: &usize| {
                let Entry { load, role, .. } = &context.entries[*index];
                matches!(load, Load::Always | Load::OnPath) || *role == Role::Memory
            };
            let index = ImportGraph::of(project, &context).entries_for(real).iter().copied().find(is_sent);
            if let Some(index) = index.filter(|_| readers.iter().all(|reader| reader.id != agent.id)) {
                readers.push(agent);
                first = first.or(Some((context, index)));
            }
        }
        let (context, index) = first?;
        let Entry { real, document, .. } = context.entries[index].clone();
        let base = base_folder(project, &context.entries[context.import_chain(index).last()?]);
        let phrases = Phrases::for_document(&document, &document);
        let (held, firm, citations, document_folder) = Default::default();
        Some(Self {
            project,
            context,
            index,
            real,
            document,
            readers,
            base,
            phrases,
            held,
            firm,
            citations,
            document_folder,
        })
    }

    pub fn entry(&self) -> &Entry {
        &self.context.entries[self.index]
    }

    /// A user-level file counts, even where it is a link into the project.
    pub fn is_outside_project(&self) -> bool {
        matches!(self.entry().scope, Scope::User | Scope::Managed) || !path::is_within(&self.real, &self.project.root)
    }

    /// Whether it is a project's or user's main instructions, and no rule file or imported document.
    pub fn is_main(&self) -> bool {
        agents::MAIN_FILE_NAMES.contains(&path::name(&self.real))
            || !matches!(self.entry().role, Role::Rule | Role::Import)
    }

    pub fn can_edit(&self, lines: &Range<usize>) -> bool {
        edit::check_editable(self.project, &self.real, &self.document, lines).is_ok()
    }

    pub fn tokens(&self, range: &Range<usize>) -> usize {
        analysis::cost::fragment_tokens(self.project, &self.context, &self.document[range.clone()])
    }

    pub fn held(&self) -> &Held {
        self.held.get_or_init(|| Held::of(self))
    }

    pub fn firm(&self) -> &Firm {
        self.firm.get_or_init(|| Firm::of(self))
    }

    /// Where documents made of its text go.
    pub fn document_folder(&self) -> &str {
        self.document_folder.get_or_init(|| super::destination::document_folder(self))
    }

    pub(super) fn citations(&self) -> &Citations {
        self.citations.get_or_init(|| Citations::of(self))
    }

    /// Whether a link or a "§3.6" outside `lines` leads to a section.
    pub fn is_cited(&self, section: usize, lines: &Range<usize>) -> bool {
        self.citations().cite_from_outside(self, section, lines)
    }

    pub fn heading(&self, section: usize) -> Heading {
        Headings::of(&self.document).0[section]
    }

    pub fn heading_text(&self, section: usize) -> &str {
        &self.document[self.document.sections()[section].heading.clone()]
    }

    pub fn is_numbered(&self, section: usize) -> bool {
        let heading = self.heading_text(section).trim_start_matches(|c: char| !c.is_alphanumeric());
        wording::name::without_numbering(heading).len() < heading.len() || wording::name::is_step(heading)
    }

    /// The section whose heading `lines` start with.
    pub fn headed(&self, lines: &Range<usize>) -> Option<usize> {
        let section = self.document.section_at(lines.start);
        (section > 0 && self.document.sections()[section].range.start == lines.start).then_some(section)
    }

    /// The lines of a section and its descendants.
    pub fn subtree(&self, section: usize) -> Range<usize> {
        let section = &self.document.sections()[section];
        self.content(section.range.start..section.end)
    }

    /// The indexes of the statements that start in `range`.
    pub fn statements(&self, range: &Range<usize>) -> Range<usize> {
        let first_from = |offset| self.document.statements().partition_point(|found| found.range.start < offset);
        first_from(range.start)..first_from(range.end)
    }

    pub fn block(&self, statement: usize) -> Range<usize> {
        block(&self.document, statement)
    }

    /// `range` as whole blocks, less the blank lines around it and the dividers and marks that lead to what follows.
    pub fn content(&self, range: Range<usize>) -> Range<usize> {
        let (document, statements) = (&self.document, self.document.statements());
        let start = range.start.max(document.body_start());
        let range = text::trimmed(document.text(), start..range.end.max(start));
        if range.is_empty() {
            return range;
        }
        let lines = document.whole_lines(range);
        let first = statements.partition_point(|statement| statement.range.end < lines.start);
        let leads_on = |index: &usize| {
            statements[*index].kind == StatementKind::Comment
                || ["<a id=", "<a name="].iter().any(|tag| document[statements[*index].range.clone()].starts_with(tag))
        };
        let mut inside = first..self.statements(&lines).end;
        let Some(last) = inside.rfind(|index| !leads_on(index)) else { return lines };
        self.block(first).start.min(lines.start)..self.block(last).end
    }

    /// How this file names `target` for an agent, with backticks.
    pub fn pointer_to(&self, target: &str) -> String {
        let project = self.project;
        // Whoever starts in the file's own folder reads it too.
        let is_above = self.entry().scope != Scope::User && path::is_within(&project.folder, &self.base);
        let written = if is_above && path::is_within(target, &project.root) {
            path::relative(&self.base, target)
        } else {
            wording::pointer_path(project, if self.entry().scope == Scope::User { "" } else { &self.real }, target)
        };
        format!("`{written}`")
    }

    /// In the language of the place where `lines` stand.
    pub fn phrases_at(&self, lines: Range<usize>) -> &'static Phrases {
        self.phrases.at(&self.document, lines)
    }

    /// Whether a statement is a drawing of folders.
    pub fn is_tree(&self, statement: usize) -> bool {
        let (own, text) = (&self.document.statements()[statement], self.document.text_of(statement));
        own.kind == StatementKind::Code && own.parent.is_none() && crate::wording::cues::draws_folders(text)
    }

    pub fn refusal(&self, lines: &Range<usize>, why: &str) -> Refusal {
        let file = self.project.display(&self.real);
        Refusal(format!("{}:{} {why}.", text::printable(&file), self.document.line(lines.start)))
    }
}

/// `.claude/rules/style.md` speaks for the folder that holds `.claude`.
fn base_folder(project: &Project, found: &Entry) -> String {
    let folder = path::folder(&found.path);
    let top = if found.scope == Scope::User { &project.environment.home } else { &*project.root };
    let below_top = path::ancestors(folder).take_while(|above| above.len() > top.len());
    let hidden = below_top.filter(|above| path::name(above).starts_with('.') && path::name(above) != ".config").last();
    match hidden {
        Some(hidden) if found.scope == Scope::User => hidden.to_owned(),
        Some(hidden) if !path::is_within(&project.folder, hidden) => path::folder(hidden).to_owned(),
        _ => folder.to_owned(),
    }
}

/// The lines of the outermost item or table that holds a statement, or else its own.
pub(super) fn block(document: &Document, statement: usize) -> Range<usize> {
    let statements = document.statements();
    let outermost = std::iter::successors(Some(statement), |inner| statements[*inner].parent).last();
    let outermost = &statements[outermost.unwrap_or(statement)];
    document.whole_lines(outermost.range.start..outermost.end)
}
