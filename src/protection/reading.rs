//! Judges one statement's text, under the force that it inherits from what stands above it.

use super::force::Restraint;
use super::hazard::{Hazard, Sentence};
use super::lexicon::{self, *};
use super::{Category, Force};
use std::ops::Range;

/// Why a text is a protected rule. Ranges are in that text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub category: Category,
    pub force: Force,
    /// The words that bind, unless they stand in a heading, lead-in or table header.
    pub cue: Option<Range<usize>>,
    /// The words that name the operation, unless they stand there.
    pub action: Option<Range<usize>>,
    pub object: Option<Range<usize>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Free,
    /// Forbids something that can be undone, such as a style.
    Prohibition,
    /// Restrains an operation that may or may not be reversible.
    Unsure,
    Protected(Finding),
}

impl Verdict {
    /// The stronger of the two.
    pub fn or(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Protected(_), _) | (_, Self::Free) | (Self::Unsure, Self::Prohibition) => self,
            _ => other,
        }
    }

    /// For a text that starts `by` bytes into its statement.
    pub fn shifted(mut self, by: usize) -> Self {
        if let Self::Protected(Finding { cue, action, object, .. }) = &mut self {
            [cue, action, object].into_iter().flatten().for_each(|range| *range = range.start + by..range.end + by);
        }
        self
    }
}

/// How plainly a text introduces what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Heading,
    Colon,
    Plain,
}

impl Opening {
    pub fn of(text: &str) -> Self {
        let bare = text.trim_end_matches(|c: char| c.is_whitespace() || "*_".contains(c));
        if bare.ends_with([':', '：']) { Self::Colon } else { Self::Plain }
    }
}

/// What a heading, lead-in, parent item or table header passes to the statements under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// "Never:", "Ask first".
    pub force: Option<Force>,
    /// The verbs still waiting for an object: "Never commit:".
    pub verbs: Roles,
    /// The frame is a whole rule, and what follows is its list: "Do not delete:".
    pub covers: Option<Category>,
    /// The operation that "this" would mean: "Deploying".
    pub topic: Option<Category>,
    /// "Do freely" ends the force of the frames above.
    pub permits: bool,
}

/// A text, split into the phrases that the word lists know.
pub struct Reading {
    terms: Vec<Term>,
    script: Script,
}

impl Reading {
    pub fn new(text: &str) -> Self {
        let script = lexicon::script(text);
        Reading { terms: lexicon::terms(text, script), script }
    }

    fn sentences(&self) -> impl DoubleEndedIterator<Item = Sentence<'_>> {
        let sentences = self.terms.split_inclusive(|term| term.is(PERIOD));
        sentences
            .filter(|terms| terms.len() > 1 || terms[0].gap > 0)
            .map(|terms| Sentence { terms, script: self.script })
    }

    pub fn verdict(&self, frame: Frame) -> Verdict {
        if let Some(finding) =
            self.own_finding().or_else(|| self.explained_finding(frame)).or_else(|| self.inherited_finding(frame))
        {
            return Verdict::Protected(finding);
        }
        let mut verdict = Verdict::Free;
        for sentence in self.sentences() {
            let operation =
                GRAVE | FINAL | ACT | ERASE | RUN | STOP | SEND | SECRET | LIVE | PRODUCTION | MONEY | ACCESS;
            let restrains = |range: Range<usize>| {
                range.into_iter().any(|at| {
                    let term = &sentence.terms[at];
                    (term.is(operation) || term.is(CHANGE | COMMIT) && sentence.has(DATA | STORE))
                        && !sentence.is_harmless(at)
                })
            };
            let whole = (sentence.gate().is_some() || frame.force.is_some()).then(|| sentence.all());
            for scope in sentence.bans().map(|ban| ban.scope).chain(whole) {
                if restrains(scope) {
                    return Verdict::Unsure;
                }
                verdict = Verdict::Prohibition;
            }
        }
        verdict
    }

    fn own_finding(&self) -> Option<Finding> {
        self.sentences().find_map(|sentence| {
            let Restraint { force, cue, hazard } = sentence.restraint()?;
            Some(finding(force, Some(&sentence.terms[cue]), sentence, hazard))
        })
    }

    /// A restraint whose harm is told beside it: "Never run `reset.sh`. It wipes the database."
    fn explained_finding(&self, frame: Frame) -> Option<Finding> {
        let sentences: Vec<Sentence> = self.sentences().collect();
        sentences.iter().enumerate().find_map(|(index, &sentence)| {
            let mut near = sentences[index.saturating_sub(1)..sentences.len().min(index + 2)].iter().copied();
            let ban = sentence.bans().find(|ban| is_vague(sentence, ban.scope.clone()));
            let gate = || sentence.gate().filter(|_| is_vague(sentence, sentence.all()));
            let Some((force, cue)) =
                ban.map(|ban| (Force::Ban, ban.cue)).or_else(|| gate().map(|cue| (Force::Consent, cue)))
            else {
                let cue = sentence.bans().next().map(|ban| ban.cue).or_else(|| sentence.gate())?;
                let (other, action) = near.find_map(|other| Some((other, other.find(other.all(), FINAL)?)))?;
                let hazard = other.harm().unwrap_or(Hazard { category: Category::Other, action, object: None });
                return Some(finding(Force::Ban, Some(&sentence.terms[cue]), other, hazard));
            };
            let cue = &sentence.terms[cue];
            let told = near.find_map(|other| Some(finding(force, Some(cue), other, other.harm()?)));
            told.or_else(|| {
                let category = frame.topic.filter(|_| force == Force::Consent || sentence.has(PRONOUN | RUN))?;
                Some(Finding { category, force, cue: Some(cue.range.clone()), action: None, object: None })
            })
        })
    }

    fn inherited_finding(&self, frame: Frame) -> Option<Finding> {
        let force = frame.force?;
        let first = self.sentences().next()?;
        if first.terms[0].is(PERMIT) && first.terms[0].gap == 0 && frame.covers.is_none() {
            return None;
        }
        // What follows a dash or "instead" is the remedy, and a ban of its own has been judged already.
        let subject = 0..first.find(first.all(), PAUSE | TURN).unwrap_or(first.terms.len());
        let named = first.hazard(subject.clone(), subject.clone()).or_else(|| first.guarded_object(subject.clone()));
        let hazard = named
            .or_else(|| first.pair(frame.verbs, subject.clone(), None, false))
            .or_else(|| first.harm().filter(|_| first.terms[0].in_code || first.has(FINAL | GRAVE)));
        let listed = || Some(Finding { category: frame.covers?, force, cue: None, action: None, object: None });
        hazard.map(|hazard| finding(force, None, first, hazard)).or_else(listed)
    }

    pub fn opens_with_exception(&self) -> bool {
        self.terms.iter().take(3).take_while(|term| term.gap <= 2).any(|term| term.is(EXCEPT))
    }

    /// What this text passes down.
    pub fn frame(&self, opening: Opening) -> Frame {
        let Some(last) = self.sentences().next_back() else { return Frame::default() };
        let topic = last.hazard(last.all(), last.all()).or_else(|| last.guarded_object(last.all()));
        let mut frame = Frame { topic: topic.map(|hazard| hazard.category), ..Frame::default() };
        let ban = last.bans().last().map(|ban| (Force::Ban, ban.cue, ban.scope));
        let restraint = last.restraint();
        let bound = ban.or_else(|| last.gate().map(|cue| (Force::Consent, cue, last.all()))).or_else(|| {
            let danger = last
                .find(last.all(), GRAVE | FINAL)
                .filter(|&at| last.terms[at].category.is_none_or(|category| category == Category::Other));
            let before = last.find(last.all(), BEFORE).filter(|_| restraint.is_some());
            before.or(danger).map(|cue| (Force::Safeguard, cue, last.all()))
        });
        let Some((force, cue, scope)) = bound else {
            frame.permits = last.has(PERMIT);
            return frame;
        };
        let turns = last.find(cue..last.terms.len(), TURN | PERMIT | PAUSE).is_some() && last.script != Script::Kana;
        let waits = !scope.clone().any(|at| last.terms[at].is(OBJECT | HARMLESS | GRAVE))
            && scope.clone().chain([scope.end]).all(|at| last.terms.get(at).is_none_or(|term| term.gap <= 2));
        let is_label = last.terms[cue].is(BANNED | GATE | CONSENT | GRAVE | FINAL) && restraint.is_none();
        let points_on = last.has(FOLLOWING);
        let is_short = self.terms.iter().map(|term| term.gap + 1).sum::<u32>() <= 8 && !last.has(PRONOUN);
        let stands_alone =
            opening == Opening::Heading || is_short && self.terms.iter().filter(|term| term.is(PERIOD)).count() == 1;
        if !turns && (opening == Opening::Colon || points_on || stands_alone && (waits || is_label)) {
            frame.force = Some(force);
            frame.verbs = scope.map(|at| last.terms[at].roles & VERB).fold(0, |all, roles| all | roles);
            frame.covers = restraint.map(|restraint| restraint.hazard.category);
        }
        frame
    }
}

/// Whether a restraint leaves the harm unsaid: it names only a command, or "it".
fn is_vague(sentence: Sentence, scope: Range<usize>) -> bool {
    let names = |roles| sentence.find(scope.clone(), roles).is_some();
    let unlisted: u32 =
        scope.clone().chain([scope.end]).filter_map(|at| sentence.terms.get(at)).map(|term| term.gap).sum();
    !names(HARMLESS) && (names(RUN | PRONOUN | ERASE | COMMIT | CHANGE | EXPOSE) || unlisted <= 3) || names(RUN)
}

fn finding(force: Force, cue: Option<&Term>, sentence: Sentence, hazard: Hazard) -> Finding {
    let range = |at: usize| sentence.terms[at].range.clone();
    Finding {
        category: hazard.category,
        force,
        cue: cue.map(|term| term.range.clone()),
        action: Some(range(hazard.action)),
        object: hazard.object.filter(|&object| object != hazard.action).map(range),
    }
}
