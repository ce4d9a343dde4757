//! A file name and a condition for some sections, drawn from their headings.

use super::Source;
use super::topic::{Need, Topic};
use crate::actions::wording;
use crate::path;

const MAX_NAME_WORDS: usize = 5;

/// The topic that all of `sections` are about.
pub fn shared_topic(source: &Source, sections: &[usize]) -> Option<&'static Topic> {
    let topic = source.heading(*sections.first()?).topic?;
    sections.iter().all(|section| source.heading(*section).topic == Some(topic)).then_some(topic)
}

/// Without an extension. It is ASCII unless the heading gives no Latin word and no known topic.
pub fn file_name(source: &Source, sections: &[usize]) -> String {
    let topic = shared_topic(source, sections);
    let first = sections.first().copied().unwrap_or_default();
    let named = match (sections.len(), topic) {
        (2.., Some(topic)) => return topic.name.to_owned(),
        (2.., None) => source.chapter(first).unwrap_or(first),
        _ => first,
    };
    let heading = source.heading(named);
    let subject = subject(source, &[named]).unwrap_or_else(|| path::stem(&source.real).to_owned()).to_lowercase();
    let words = |is_letter: fn(char) -> bool| -> Vec<&str> {
        let is_telling = |word: &&str| word.contains(char::is_alphabetic) && !["a", "an", "the"].contains(word);
        subject.split(|c| !is_letter(c)).filter(is_telling).take(MAX_NAME_WORDS).collect()
    };
    let mut name = words(|c| c.is_ascii_alphanumeric());
    if subject.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) {
        name.extend(heading.topic.map(|topic| topic.name).filter(|topic| !name.contains(topic)));
    }
    if name.is_empty() {
        name = words(char::is_alphanumeric);
    }
    while name.pop_if(|word| ["and", "or", "in", "of", "for", "with", "to", "vs"].contains(word)).is_some() {}
    let name: String = name.join("-").chars().take(48).collect();
    if name.is_empty() { "notes".to_owned() } else { name }
}

/// When the agent should read `sections`, in the file's language.
pub fn condition(source: &Source, sections: &[usize]) -> String {
    let is_plain = |section: &usize| source.heading(*section).own_words == 0 && !source.heading(*section).is_compound;
    let topic = shared_topic(source, sections).filter(|_| sections.iter().all(is_plain));
    let is_job = topic.is_some_and(|topic| topic.need <= Need::Occasional);
    let known = topic.map(|topic| source.phrase(topic.name)).filter(|condition| !condition.is_empty());
    match known.filter(|_| is_job || sections.iter().all(|section| telling_children(source, *section).is_empty())) {
        Some(condition) => source.phrases.condition(condition),
        None => source.phrases.condition_about(&keywords(source, sections)),
    }
}

/// What `sections` are about, with their sub-sections where those say more.
pub fn keywords(source: &Source, sections: &[usize]) -> String {
    let mut named = sections.to_vec();
    if let [only] = sections {
        named.extend(telling_children(source, *only));
    }
    let enclosing = std::iter::successors(sections.first().copied(), |inner| source.document.sections()[*inner].parent);
    let mut subjects = std::iter::once(subject(source, &named)).chain(enclosing.map(|outer| subject(source, &[outer])));
    subjects.find_map(|subject| subject).unwrap_or_else(|| path::stem(&source.real).to_owned())
}

/// The steps of a job tell nothing about when it is done.
fn telling_children(source: &Source, section: usize) -> Vec<usize> {
    if source.heading(section).topic.is_some_and(|topic| topic.need <= Need::Occasional) {
        return Vec::new();
    }
    let is_telling = |child: &usize| source.heading(*child).own_words > 0 || source.heading(*child).topic.is_some();
    source.children(section).filter(is_telling).collect()
}

fn subject(source: &Source, sections: &[usize]) -> Option<String> {
    let headings: Vec<&str> = sections.iter().map(|section| source.heading_text(*section)).collect();
    wording::topic(source.phrases.language(), &headings, &source.document)
}
