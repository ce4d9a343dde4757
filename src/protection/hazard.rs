//! Finds an irreversible operation in part of a sentence: a verb, and the object that makes it matter.

use super::Category;
use super::lexicon::*;
use std::ops::Range;

/// How far, in terms, a verb and its object or cue may stand apart. It also keeps long sentences linear.
pub const REACH: usize = 24;

/// A verb that is hazardous only with one of these objects. The first match names the category.
const PAIRS: &[(Roles, Roles, Category)] = &[
    (EXPOSE | SEND | CHANGE | ERASE, SECRET, Category::Secrets),
    (EXPOSE, MAYBE_SECRET, Category::Secrets),
    (ERASE | CHANGE | COMMIT, BRANCH, Category::History),
    (ERASE | CHANGE, ACCESS, Category::Access),
    (ERASE, DATA | STORE | LIVE | PRODUCTION, Category::Delete),
    (CHANGE | RUN | STOP | SEND, LIVE | PRODUCTION, Category::Deploy),
    (CHANGE | RUN | SEND, MONEY, Category::Money),
    (SEND, AUDIENCE, Category::Outbound),
    (STOP, PROCESS, Category::Other),
    (CHANGE, STORE, Category::Delete),
];

/// One sentence, ending with its period.
#[derive(Clone, Copy)]
pub struct Sentence<'a> {
    pub terms: &'a [Term],
    pub script: Script,
}

/// An operation, as indexes of a sentence's terms.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub category: Category,
    pub action: usize,
    pub object: Option<usize>,
}

impl Sentence<'_> {
    pub fn latin(&self) -> bool {
        self.script == Script::Latin
    }

    pub fn all(&self) -> Range<usize> {
        0..self.terms.len()
    }

    pub fn find(&self, range: Range<usize>, roles: Roles) -> Option<usize> {
        range.into_iter().find(|&at| self.terms[at].is(roles))
    }

    pub fn has(&self, roles: Roles) -> bool {
        self.find(self.all(), roles).is_some()
    }

    /// The terms after `at`, up to one with a role in `ends`.
    pub fn after(&self, at: usize, ends: Roles) -> Range<usize> {
        let limit = self.terms.len().min(at + 1 + REACH);
        at + 1..self.find(at + 1..limit, ends).unwrap_or(limit)
    }

    /// The terms before `at`, back to one with a role in `ends`.
    pub fn before(&self, at: usize, ends: Roles) -> Range<usize> {
        let limit = at.saturating_sub(REACH);
        (limit..at).rfind(|&index| self.terms[index].is(ends)).map_or(limit, |end| end + 1)..at
    }

    /// The term just before `at`, looking through words such as "ever" and "try to".
    /// `Err` when an unlisted word stands there, `Ok(None)` at the start.
    pub fn previous(&self, at: usize) -> Result<Option<&Term>, ()> {
        for index in (at.saturating_sub(REACH)..=at).rev() {
            if self.terms[index].gap > 0 {
                return Err(());
            }
            match index.checked_sub(1).map(|index| &self.terms[index]) {
                Some(term) if term.is(LIGHT) => {}
                other => return Ok(other),
            }
        }
        Err(())
    }

    /// Whether an English word stands where a verb would: "never release", not "the release".
    pub fn is_verb(&self, at: usize) -> bool {
        const OPENS_CLAUSE: Roles = NEGATION | AVOID | GATE | CONSENT | BEFORE | ONLY | MUST | CAUTION | AND | OR;
        let term = &self.terms[at];
        !self.latin()
            || term.in_code
            || term.form == Form::Ing
            || self.previous(at).is_ok_and(|term| {
                term.is_none_or(|term| term.is(OPENS_CLAUSE | PUNCTUATION | RUN | AGENT | HUMAN | NEED | PERMIT | TURN))
            })
    }

    /// Whether the verb at `at` acts on something like a comment or an import.
    pub fn is_harmless(&self, at: usize) -> bool {
        let noun = OBJECT | HARMLESS;
        let ahead = || {
            let range = self.after(at, PUNCTUATION & !OPEN | NEED | BEFORE | IF | GATE | TURN);
            let first = self.find(range.clone(), noun)?;
            // In "test files" the last noun is the object.
            let more =
                (first + 1..range.end).take_while(|&next| self.terms[next].gap == 0 && self.terms[next].is(noun));
            Some(more.last().unwrap_or(first))
        };
        let behind = || self.before(at, PUNCTUATION).rfind(|&index| self.terms[index].is(noun));
        let object = match self.script {
            Script::Latin if self.terms[at].form == Form::Ed => behind(),
            Script::Latin => ahead(),
            Script::Han => ahead().or_else(behind),
            Script::Kana => behind(),
        };
        object.is_some_and(|object| !self.terms[object].is(OBJECT))
    }

    /// The operation whose verb lies in `verbs` and whose object lies in `objects`.
    pub fn hazard(&self, verbs: Range<usize>, objects: Range<usize>) -> Option<Hazard> {
        let alone = |action: usize| {
            let category = self.terms[action].category?;
            Some(Hazard { category, action, object: None })
        };
        if let Some(grave) = self.find(verbs.clone(), GRAVE) {
            return alone(grave);
        }
        verbs.filter(|&at| self.terms[at].is(VERB) && self.is_verb(at)).find_map(|at| {
            let near = objects.start.max(at.saturating_sub(REACH))..objects.end.min(at + REACH);
            let harmless = self.is_harmless(at);
            let paired = self.pair(self.terms[at].roles, near, Some(at), harmless);
            match paired {
                Some(paired)
                    if self.terms[at].is(ACT) && paired.category != Category::Secrets && !self.terms[at].is(ERASE) =>
                {
                    Some(Hazard { object: paired.object, ..alone(at)? })
                }
                None if self.terms[at].is(ACT) && !(harmless && self.needs_real_object(at)) => alone(at),
                paired => paired,
            }
        })
    }

    /// Deploying or pushing code is a hazard; deleting or merging some is editing.
    fn needs_real_object(&self, at: usize) -> bool {
        let term = &self.terms[at];
        !matches!(term.category, Some(Category::Deploy))
            && !(term.is(EXPOSE) && term.category == Some(Category::History))
    }

    /// The first object in `objects` that makes a verb with these roles hazardous.
    pub fn pair(&self, verb: Roles, objects: Range<usize>, action: Option<usize>, harmless: bool) -> Option<Hazard> {
        PAIRS.iter().filter(|(verbs, ..)| verb & verbs != 0).find_map(|&(_, roles, category)| {
            let roles = if harmless { roles & (SECRET | LIVE | BRANCH) } else { roles };
            let object = objects.clone().find(|&at| Some(at) != action && self.terms[at].is(roles))?;
            Some(Hazard { category, action: action.unwrap_or(object), object: Some(object) })
        })
    }

    /// Something that is a hazard whatever is done with it: a secret, or a live system.
    pub fn guarded_object(&self, range: Range<usize>) -> Option<Hazard> {
        let action = self.find(range, SECRET | LIVE)?;
        let category = if self.terms[action].is(SECRET) { Category::Secrets } else { Category::Deploy };
        Some(Hazard { category, action, object: None })
    }

    /// Harm that the sentence describes, in any grammatical position: "it wipes the database".
    pub fn harm(&self) -> Option<Hazard> {
        let at = |action: usize, category| Hazard { category, action, object: None };
        if let Some(grave) = self.find(self.all(), GRAVE) {
            return Some(at(grave, self.terms[grave].category?));
        }
        let described = self.all().filter(|&index| self.terms[index].is(VERB)).find_map(|index| {
            let term = &self.terms[index];
            let objects = match self.script {
                Script::Kana => self.before(index, PERIOD | PAUSE | COMMA),
                _ => self.after(index, PERIOD | PAUSE | COMMA),
            };
            let is_action = !self.latin() || term.form == Form::S;
            let paired = self.pair(term.roles, objects, Some(index), self.is_harmless(index));
            let publishes =
                term.is(ACT) && matches!(term.category, Some(Category::Deploy | Category::Money)) && is_action;
            paired
                .filter(|hazard| {
                    hazard.object.is_some_and(|object| {
                        term.is(ERASE | SEND | STOP) || !self.terms[object].is(STORE | MAYBE_SECRET | ACCESS | BRANCH)
                    })
                })
                .or(term.category.filter(|_| publishes).map(|category| at(index, category)))
        });
        described
            .or_else(|| self.find(self.all(), FINAL).map(|index| at(index, Category::Other)))
            .or_else(|| self.guarded_object(self.all()))
    }
}
