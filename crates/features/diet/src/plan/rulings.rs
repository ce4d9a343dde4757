//! Whether each section of a file is needed in most work. In doubt it is.

use super::shape::{Shape, Shapes};
use super::spare::{SURE_BAR, Spare};
use super::ties::Ties;
use super::{build, choice, imports, merit, obstacles};
use crate::moves::label::Label;
use crate::moves::passages::Passage;
use crate::moves::{Source, passages};
use crate::wording::heading::{Heading, Topic};
use crate::wording::name;
use crate::wording::occasions::Occasions;
use agents::context::Role;
use audit::{Evidence, SectionUse, Status};
use edit::Consent;
use std::ops::Range;

/// The merit below which a move is not considered: as a rule, and where a budget presses.
const MERIT: f32 = 0.42;
const PRESSED_MERIT: f32 = 0.1;
/// An agent should not have to read more than this for one subject.
pub const DOCUMENT_TOKENS: usize = 4_000;
/// In a chapter that is taken apart, a section this long gets a document of its own.
pub const STANDALONE_TOKENS: usize = 700;

pub const UNSURE: &str = "It could move, but saves too little for a pointer that may need editing.";
pub const OUTSIDE: &str = "It is outside the project. Plan with --user to slim your own files too.";

/// A verdict on a section alone, or on it and all below it.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub sections: Range<usize>,
    pub lines: Range<usize>,
    pub tokens: usize,
    pub outcome: Outcome,
    pub reason: String,
    /// For a passage of a file without headings: its label, a statement.
    pub label: Option<usize>,
    /// Whether it leaves as the text of one job.
    pub is_job: bool,
    /// Whether the last audit found it unused.
    pub is_cold: bool,
    /// Whether a sentence elsewhere names its heading, which must then stay.
    pub is_named: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Stays,
    /// It can go, if its document gets `bar` tokens from it and its like. `merit` is the chance that its owner agrees.
    Moves {
        bar: usize,
        merit: f32,
    },
}

impl Outcome {
    pub fn bar(self) -> Option<usize> {
        if let Self::Moves { bar, .. } = self { Some(bar) } else { None }
    }
}

/// How much a plan dares.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Depth {
    /// The instructions are short, so only jobs move.
    Light,
    Usual,
    /// The usual cuts fall short of a budget.
    Pressed,
}

/// A resident file with the rulings on its sections.
pub struct Ruled<'a> {
    pub source: &'a Source<'a>,
    pub rulings: Vec<Ruling>,
    pub depth: Depth,
    /// Whether sections may be cut out of it.
    pub is_editable: bool,
    /// Whether the user lets us write to it at all.
    pub is_allowed: bool,
}

impl<'a> Ruled<'a> {
    pub fn of(source: &'a Source<'a>, depth: Depth, consent: &Consent) -> Self {
        let (shapes, ties, evidence) = (&Shapes::of(source), &Ties::of(source), &*Evidence::stored(source.project));
        let spare = Spare::of(source, shapes, |section| audited(source, evidence, section, Status::Cold).is_some());
        let reader = Reader { source, shapes, ties, spare, depth, evidence };
        let mut rulings = reader.rulings();
        let is_allowed = build::is_allowed(source, consent);
        let lock = why_locked(source, is_allowed);
        for (ruling, reason) in rulings.iter_mut().zip(lock.iter().cycle()) {
            ruling.reason.clone_from(reason);
            ruling.outcome = Outcome::Stays;
        }
        Self { source, rulings, depth, is_editable: lock.is_none(), is_allowed }
    }
}

fn why_locked(source: &Source, is_allowed: bool) -> Option<String> {
    let reason = if !is_allowed {
        OUTSIDE
    } else if source.entry().role == Role::Memory {
        "It is the agent's memory, which moves only once `context-diet audit` has found it cold."
    } else if !source.entry().is_certain {
        "How this agent loads it is not known for sure."
    } else if !language::is_mostly_readable(&source.document) {
        "It is not in English, Chinese or Japanese, so its rules can't be told from the rest."
    } else if !source.is_main()
        && source.entry().role == Role::Import
        && source.document.is_title(1)
        && source.heading(1).is_manner
    {
        "It is a guide to how all work is done, so it is not cut up."
    } else if imports::is_for_people(source) {
        "It is not only an instruction file, so it is not cut up."
    } else {
        return edit::check_editable(source.project, &source.real, &source.document, &(0..0)).err().map(|why| why.0);
    };
    Some(reason.to_owned())
}

/// The last audit's figures, if it found the section to have this status.
fn audited(source: &Source, evidence: &Evidence, section: usize, status: Status) -> Option<String> {
    let found = evidence.section(source.project, &source.real, &source.document, section);
    found.filter(|found| found.status == status).map(SectionUse::summary)
}

struct Reader<'a> {
    source: &'a Source<'a>,
    shapes: &'a Shapes,
    ties: &'a Ties,
    spare: Spare<'a>,
    depth: Depth,
    evidence: &'a Evidence,
}

impl Reader<'_> {
    fn rulings(&self) -> Vec<Ruling> {
        let mut rulings = vec![self.ruling(0..1, Outcome::Stays, "It opens the file.".to_owned())];
        let mut section = 1;
        while section < self.source.document.sections().len() {
            self.rule(section, &mut rulings);
            section = self.source.document.after(section);
        }
        let mut rulings: Vec<Ruling> = rulings.into_iter().flat_map(|ruling| self.by_passages(ruling)).collect();
        rulings.retain(|ruling| ruling.tokens > 0 && !ruling.lines.is_empty());
        rulings
    }

    /// A ruling to stay, with the passages in its lines that can move cut out of it.
    fn by_passages(&self, ruling: Ruling) -> Vec<Ruling> {
        let (source, passages) = (self.source, passages::of(&self.source.document));
        let is_open = ruling.outcome.bar().is_none() && self.audited(ruling.sections.start, Status::Hot).is_none();
        let part = |lines: Range<usize>| Ruling { tokens: source.tokens(&lines), lines, ..ruling.clone() };
        let (mut parts, mut start) = (Vec::new(), ruling.lines.start);
        for Passage { statements, heading } in passages.iter().filter(|_| is_open) {
            let lines = source.content(source.block(statements.start).start..source.block(statements.end - 1).end);
            let is_inside = ruling.lines.contains(&lines.start);
            if let Some(topic) = is_inside.then(|| self.situational_passage(&lines, heading)).flatten() {
                parts.push(part(source.content(start..lines.start)));
                start = lines.end;
                parts.push(Ruling {
                    outcome: Outcome::Moves { bar: SURE_BAR, merit: choice::SURE },
                    reason: self.moving_reason(ruling.sections.start, topic.label),
                    label: Some(statements.start),
                    is_job: topic.is_job(),
                    ..part(lines)
                });
            }
        }
        parts.push(if parts.is_empty() { ruling.clone() } else { part(source.content(start..ruling.lines.end)) });
        parts
    }

    /// The model reads only sections. A label must name a topic and nothing else.
    fn situational_passage(&self, lines: &Range<usize>, label: &Heading) -> Option<&'static Topic> {
        let shape = Shape::of_lines(self.source, lines);
        let is_spare = |topic: &&Topic| topic.is_job() || self.depth > Depth::Light && shape.only_describes();
        let is_held = label.is_essential || label.is_order || shape.imports > 0 || shape.pointing * 2 > shape.bytes;
        label
            .plain_topic()
            .filter(is_spare)
            .filter(|_| !is_held && !obstacles::leaves_scraps(self.source, lines) && self.source.can_edit(lines))
    }

    fn audited(&self, section: usize, status: Status) -> Option<String> {
        audited(self.source, self.evidence, section, status)
    }

    fn rule(&self, section: usize, rulings: &mut Vec<Ruling>) {
        let whole = section..self.source.document.after(section);
        let bar = self.spare.bar(&whole).filter(|_| !self.is_title(section) && !self.is_too_long(section));
        let reason = match bar.map(|bar| self.moving(whole, bar)) {
            Some(Ok(ruling)) => return rulings.push(ruling),
            Some(Err(obstacle)) => obstacle,
            None if self.spare.is_needed(section) => "It reads as text that most work needs.".to_owned(),
            None => "Too little shows that it is seldom needed.".to_owned(),
        };
        rulings.push(self.ruling(section..section + 1, Outcome::Stays, reason));
        self.source.document.children(section).for_each(|child| self.rule(child, rulings));
    }

    /// The ruling to move `sections` as one, or why they can't.
    fn moving(&self, sections: Range<usize>, bar: usize) -> Result<Ruling, String> {
        let (&Self { source, shapes, ties, depth, .. }, lines) = (self, self.lines(&sections));
        edit::check_editable(source.project, &source.real, &source.document, &lines).map_err(|refusal| refusal.0)?;
        if let Some(figures) = sections.clone().find_map(|section| self.audited(section, Status::Hot)) {
            return Err(format!("The last audit found it {figures}."));
        }
        let occasions = Label::of(source, std::slice::from_ref(&lines)).subject().occasions();
        if let Some(obstacle) = obstacles::first(source, shapes, ties, &sections, &lines, &occasions) {
            return Err(obstacle.to_owned());
        }
        let is_cold = self.audited(sections.start, Status::Cold).is_some();
        let (shape, spare) = (shapes.sum(sections.clone()), self.spare.chance(&sections));
        let merit =
            if is_cold { choice::SURE } else { merit::of(source, sections.start, &lines, &shape, &occasions, spare) };
        // A pointer that only repeats its heading is seldom followed.
        let is_rash = match depth {
            Depth::Pressed => merit < PRESSED_MERIT,
            _ => merit < MERIT || occasions.entry.is_some() && !is_cold,
        };
        let why = if depth == Depth::Light && !occasions.is_job() && !is_cold {
            "The instructions are short, so only occasional jobs move."
        } else if occasions.is_empty() && !is_cold {
            "No pointer could say when to read it."
        } else if is_rash {
            UNSURE
        } else {
            let other = if occasions.is_job() { "one kind of task" } else { "one part of the project" };
            let reason = self.moving_reason(sections.start, occasions.topic().map_or(other, |topic| topic.label));
            return Ok(Ruling {
                is_job: occasions.is_job(),
                ..self.ruling(sections, Outcome::Moves { bar, merit }, reason)
            });
        };
        Err(why.to_owned())
    }

    fn is_too_long(&self, section: usize) -> bool {
        let document = &self.source.document;
        let tokens = |section: usize| self.shapes.sum(section..document.after(section)).tokens;
        let long_parts = || document.children(section).filter(|child| tokens(*child) >= STANDALONE_TOKENS);
        tokens(section) > DOCUMENT_TOKENS
            && long_parts().count() > 1
            && !Occasions::in_place(document, section).is_log()
    }

    /// A heading over most of a file is its title, even "Extending the app". A rule file about one job can still go.
    fn is_title(&self, section: usize) -> bool {
        let (source, document) = (self.source, &self.source.document);
        let is_most = source.subtree(section).len() * 3 > document.text().len() * 2;
        let has_parts = document.children(section).nth(1).is_some();
        // As where one project's guide was pasted after another's.
        let is_overview = |child: usize| name::is_overview(source.heading_text(child));
        let is_title = document.is_title(section)
            || is_most && section == 1 && !source.is_main()
            || document.sections()[section].level == 1
                && (is_most && has_parts || document.children(section).any(is_overview));
        let is_job = || source.heading(section).plain_topic().is_some_and(Topic::is_job);
        is_title && !(source.entry().role == Role::Rule && is_job())
    }

    fn moving_reason(&self, section: usize, covers: &str) -> String {
        match self.audited(section, Status::Cold) {
            Some(figures) => format!("It covers {covers}, and the last audit found it {figures}."),
            None => format!("It covers {covers}, which most sessions don't need."),
        }
    }

    fn lines(&self, sections: &Range<usize>) -> Range<usize> {
        let all = self.source.document.sections();
        self.source.content(all[sections.start].range.start..all[sections.end - 1].range.end)
    }

    fn ruling(&self, sections: Range<usize>, outcome: Outcome, reason: String) -> Ruling {
        Ruling {
            lines: self.lines(&sections),
            tokens: self.shapes.sum(sections.clone()).tokens,
            sections: sections.clone(),
            outcome,
            reason,
            label: None,
            is_job: false,
            is_cold: self.audited(sections.start, Status::Cold).is_some(),
            is_named: self.ties.name(sections.start),
        }
    }
}
