//! What the document made of some lines is called, and when it should be read.

use super::{Source, passages};
use crate::wording::heading::{Heading, Topic};
use crate::wording::occasions::Occasions;
use crate::wording::trigger::{self, Subject};
use crate::wording::{Phrases, name};
use base::path;
use std::ops::Range;

pub struct Label<'a> {
    source: &'a Source<'a>,
    parts: &'a [Range<usize>],
    /// The section that they are named after.
    section: usize,
    pub name: String,
}

impl<'a> Label<'a> {
    /// `parts` are in order, and not empty.
    pub fn of(source: &'a Source<'a>, parts: &'a [Range<usize>]) -> Self {
        let first = source.document.section_at(parts[0].start);
        let section = shared_chapter(source, parts).unwrap_or(first);
        let passage = passages::label_at(&source.document, parts[0].start).map(name::of);
        let name = passage.or_else(|| tree_name(source, parts)).or_else(|| common_name(source, parts));
        Self { source, parts, section, name: name.unwrap_or_else(|| full_name(source, section)) }
    }

    pub fn phrases(&self) -> &'static Phrases {
        self.source.phrases_at(self.parts[0].clone())
    }

    pub fn subject(&self) -> Subject<'_> {
        let Source { project, real, document, .. } = self.source;
        Subject { project, real, document, parts: self.parts, name: &self.name, phrases: self.phrases() }
    }

    /// The best first, without an extension.
    pub fn file_names(&self) -> Vec<String> {
        // Most projects name their files in ASCII, whatever language they write in.
        let topic = Heading::read(&self.name).plain_topic().filter(|_| !self.name.is_ascii());
        let latin = Some(name::slug(&self.name.replace(|c: char| !c.is_ascii(), " ")))
            .filter(|latin| latin.len() > 4 && Heading::read(latin).own_words > 0);
        let own = topic.map(|topic| topic.name.to_owned()).or(latin).unwrap_or_else(|| name::slug(&self.name));
        let own = if own.is_empty() { "notes".to_owned() } else { own };
        let chapter =
            self.source.document.chapter(self.section).map(|it| name::slug(&name::of(self.source.heading_text(it))));
        let placed = chapter.filter(|chapter| !chapter.is_empty()).map(|chapter| format!("{chapter}-{own}"));
        let others = [Some(name::slug(&self.name)).filter(|it| !it.is_empty()), placed, Some(format!("{own}-notes"))];
        std::iter::once(own).chain(others.into_iter().flatten()).collect()
    }
}

/// The chapter that `parts` are several whole sub-sections of, unless they have a topic of their own in common.
pub fn shared_chapter(source: &Source, parts: &[Range<usize>]) -> Option<usize> {
    let sections = several_sections(source, parts)?;
    let is_theirs =
        |chapter: &usize| shared_topic(source, parts).is_none_or(|it| source.heading(*chapter).topic == Some(it));
    let chapter = source.document.chapter(sections[0]).filter(is_theirs)?;
    sections.iter().all(|section| source.document.chapter(*section) == Some(chapter)).then_some(chapter)
}

fn several_sections(source: &Source, parts: &[Range<usize>]) -> Option<Vec<usize>> {
    let sections = source.document.top_sections(parts);
    (sections.len() > 1 && parts.iter().all(|part| source.headed(part).is_some())).then_some(sections)
}

fn shared_topic(source: &Source, parts: &[Range<usize>]) -> Option<&'static Topic> {
    let mut topics = several_sections(source, parts)?.into_iter().map(|section| source.heading(section).family());
    let first = topics.next()??;
    topics.all(|topic| topic == Some(first)).then_some(first)
}

/// Several recipes, or several entries of a log, which none of their headings can name.
pub fn common_name(source: &Source, parts: &[Range<usize>]) -> Option<String> {
    let sections = several_sections(source, parts).filter(|_| shared_chapter(source, parts).is_none())?;
    let are_recipes = shared_topic(source, parts).is_some_and(|topic| topic.name == "how-to");
    let is_log = || Occasions::of(&source.document, &sections).is_log();
    let title = if are_recipes { "tasks-title" } else { is_log().then_some("history-title")? };
    Some(source.phrases_at(parts[0].clone()).word(title).to_owned())
}

/// A drawing of folders is the layout, whatever section it is cut out of.
fn tree_name(source: &Source, parts: &[Range<usize>]) -> Option<String> {
    let last = source.statements(&parts[0]).last().filter(|_| source.headed(&parts[0]).is_none())?;
    source.is_tree(last).then(|| source.phrases_at(parts[0].clone()).word("layout-title").to_owned())
}

/// A heading that says nothing alone, or less than its chapter does, is named after that too.
fn full_name(source: &Source, section: usize) -> String {
    let own = name::of(source.heading_text(section));
    let above = std::iter::successors(source.document.chapter(section), |inner| source.document.chapter(*inner));
    let above = above.filter(|chapter| source.document.sections()[*chapter].level > 1 || !name::stands_alone(&own));
    let chapter = above.map(|chapter| name::of(source.heading_text(chapter))).find(|name| name::stands_alone(name));
    // "API" under "Billing" is billing's. "Releasing" under "Development" is the project's.
    let (heading, is_subject) =
        (Heading::read(&own), |it: Heading| it.own_words > 0 && it.topic.is_none() && !it.names_rules);
    let narrows = |chapter: &String| {
        heading.own_words == 0 && !chapter.contains([':', '：']) && is_subject(Heading::read(chapter))
    };
    match chapter.filter(|chapter| !name::stands_alone(&own) || narrows(chapter)) {
        Some(chapter) if own.is_empty() => chapter,
        Some(chapter) => [&chapter, source.phrases.colon, &own].concat(),
        None if own.is_empty() => {
            trigger::file_subject(&source.real, &source.document, path::name(&source.project.root))
        }
        None => own,
    }
}
