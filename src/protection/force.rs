//! Finds what binds in a sentence (a ban, a demand for consent, a safeguard) and what it binds.

use super::hazard::{Hazard, Sentence};
use super::lexicon::*;
use super::{Category, Force};
use std::ops::Range;

/// An operation and the term that restrains it.
pub struct Restraint {
    pub force: Force,
    pub cue: usize,
    pub hazard: Hazard,
}

/// A ban, and the terms that it covers.
pub struct Ban {
    pub cue: usize,
    pub scope: Range<usize>,
}

impl Sentence<'_> {
    pub fn restraint(&self) -> Option<Restraint> {
        if !self.has(GRAVE | FINAL | VERB | SECRET | MAYBE_SECRET | LIVE | PRODUCTION | STORE | BRANCH | BACKUP) {
            return None;
        }
        let with = |force| move |(cue, hazard)| Restraint { force, cue, hazard };
        self.bans()
            .find_map(|ban| Some((ban.cue, self.banned_hazard(&ban)?)))
            .map(with(Force::Ban))
            .or_else(|| self.gated_hazard().map(with(Force::Consent)))
            .or_else(|| self.safeguarded_hazard().map(with(Force::Safeguard)))
    }

    pub fn bans(&self) -> impl Iterator<Item = Ban> {
        self.all()
            .filter(|&at| self.terms[at].is(NEGATION))
            .filter_map(|cue| Some(Ban { cue, scope: self.scope(cue)? }))
    }

    /// What the negation at `cue` forbids; nothing if it describes, or says "don't forget".
    fn scope(&self, cue: usize) -> Option<Range<usize>> {
        let term = &self.terms[cue];
        let next = self.terms.get(cue + 1)?;
        let ends_clause = next.gap == 0 && next.is(PUNCTUATION);
        if self.script == Script::Kana && term.is(BANNED | NOT_FINAL) {
            return self.japanese_scope(cue, ends_clause);
        }
        let behind = self.before(cue, PERIOD | PERMIT);
        if term.is(BANNED) {
            let ahead = self.ahead(if next.gap == 0 && next.is(COLON) { cue + 1 } else { cue });
            let follows_subject = self.latin() && self.previous(cue).is_ok_and(|term| term.is_some()) || ends_clause;
            let follows_subject = follows_subject || self.latin() && term.gap > 0;
            return Some(if follows_subject { behind.start } else { ahead.start }..ahead.end);
        }
        if next.gap == 0 && next.is(REVERSE) {
            return None;
        }
        let previous = self.previous(cue);
        let is_label = previous.is_ok_and(|term| term.is_some_and(|term| term.is(COLON | PAUSE | CELL)));
        if ends_clause && !next.is(COLON | COMMA) {
            // "Force push: never."
            let trails = is_label && !term.is(NO) || !self.latin() && term.is(BAN);
            return Some(if trails { behind } else { cue..cue }).filter(|_| trails || term.is(BAN | DO_NOT));
        }
        let by_agent = previous.is_ok_and(|term| term.is_some_and(|term| term.is(AGENT)));
        let opens_clause = previous.is_ok_and(|term| {
            term.is_none_or(|term| {
                term.is(PUNCTUATION | AND | OR | TURN | MUST | CAUTION | BANNED | NEED) && !term.is(SUBJECT)
            })
        });
        let in_condition =
            self.latin() && self.find(self.before(cue, PUNCTUATION), IF | SUBJECT).is_some() && !opens_clause;
        let commands = if term.is(BAN) {
            let third_person = self.latin() && next.gap == 0 && next.form == Form::S && next.is(VERB | GRAVE);
            by_agent || !third_person || self.previous(cue).is_ok_and(|term| term.is_none())
        } else if term.is(DO_NOT) {
            opens_clause || by_agent && !in_condition || !in_condition && self.is_modal(cue)
        } else if term.is(DOES_NOT) {
            by_agent
        } else if self.latin() {
            term.is(NO) && opens_clause && (next.gap == 0 || next.gap == 1 && next.is(GRAVE | SECRET))
        } else {
            // 不 bans only a verb that follows at once, and not in "不…就…".
            let verb = (cue + 1..self.terms.len())
                .take_while(|&at| self.terms[at].gap == 0)
                .find(|&at| !self.terms[at].is(LIGHT));
            verb.is_some_and(|at| self.terms[at].is(VERB | GRAVE | GATE) && !self.terms[at].in_code)
                || opens_clause && self.has(SECRET)
        };
        commands.then(|| self.ahead(if ends_clause { cue + 1 } else { cue }))
    }

    /// After a subject, "cannot be" and an unpunctuated "do not" may still command.
    fn is_modal(&self, cue: usize) -> bool {
        let plural_subject = cue > 0 && self.terms[cue].gap == 0 && self.terms[cue - 1].form == Form::S;
        !plural_subject || self.terms[cue - 1].is(SECRET)
    }

    /// From `cue` to the end of its clause, through a list such as "log, print or share".
    fn ahead(&self, cue: usize) -> Range<usize> {
        let clause = self.after(cue, PERIOD | PAUSE | TURN | PERMIT | CELL);
        let mut depth = 0;
        let end = clause.clone().find(|&at| {
            let term = &self.terms[at];
            depth += i32::from(term.is(OPEN)) - i32::from(term.is(CLOSE));
            let lists = || match self.script {
                Script::Latin => {
                    let is_next_item =
                        self.terms.get(at + 1).is_some_and(|next| next.gap == 0 && next.is(OBJECT | GRAVE));
                    is_next_item || self.find(at..clause.end, OR | AND).is_some()
                }
                _ => term.is(OR),
            };
            depth < 0 || depth == 0 && term.is(COMMA) && !lists()
        });
        clause.start..end.unwrap_or(clause.end)
    }

    fn japanese_scope(&self, cue: usize, ends_clause: bool) -> Option<Range<usize>> {
        let term = &self.terms[cue];
        let is_final = ends_clause || term.is(BANNED);
        let stem = self.before(cue, PUNCTUATION).rfind(|&at| !self.terms[at].is(LIGHT));
        if !is_final || stem.is_some_and(|at| self.terms[at].is(REVERSE)) {
            return None;
        }
        let behind = self.before(cue, PERIOD | TURN | IF | PERMIT);
        let is_label = term.is(BANNED) && stem.is_none() || self.terms[cue + 1].is(COLON);
        Some(behind.start..if is_label { self.after(cue, PERIOD | PERMIT).end } else { cue })
    }

    fn banned_hazard(&self, ban: &Ban) -> Option<Hazard> {
        let Ban { cue, scope } = ban;
        // English puts the object after the verb, unless it is passive or a pronoun; CJK may lead with it.
        let refers_back = !self.latin()
            || scope.clone().any(|at| self.terms[at].is(PRONOUN) || self.terms[at].form == Form::Ed)
            || scope.len() <= 2;
        let lead = self.before(*cue, PERIOD).start.min(scope.start);
        let direct = self.hazard(scope.clone(), scope.clone()).or_else(|| self.guarded_object(scope.clone()));
        direct.or_else(|| self.final_step(scope.clone())).or_else(|| {
            let objects = lead..scope.end.max(*cue);
            let found = self.hazard(scope.clone(), objects).filter(|_| refers_back);
            // "Force pushes are never fine", "Secrets: never in git".
            let subject = self.before(*cue, PERIOD | PAUSE | COMMA | TURN | IF | PERMIT);
            found.or_else(|| {
                let grave = self.find(subject.clone(), GRAVE).map(|at| at..at + 1);
                grave.and_then(|grave| self.hazard(grave.clone(), grave)).or_else(|| {
                    self.guarded_object(subject).filter(|_| self.terms[*cue].is(BAN | BANNED) && refers_back)
                })
            })
        })
    }

    /// "Anything irreversible", or the bare "commit" of "never commit unless asked".
    fn final_step(&self, range: Range<usize>) -> Option<Hazard> {
        let alone = |action, category| Hazard { category, action, object: None };
        self.find(range.clone(), FINAL).map(|at| alone(at, Category::Other)).or_else(|| {
            let commit = range
                .into_iter()
                .find(|&at| self.terms[at].roles & (COMMIT | EXPOSE) == COMMIT | EXPOSE && self.is_verb(at))?;
            self.gate().map(|_| alone(commit, Category::History))
        })
    }

    /// The term that demands a person's consent.
    pub fn gate(&self) -> Option<usize> {
        let waived = |at: usize| {
            let clause = self.before(at, PERIOD | PAUSE | TURN | CELL);
            let rest = self.after(at, PUNCTUATION);
            let refused = self.terms[at].is(REVERSE)
                && self.previous(at).is_ok_and(|term| term.is_some_and(|term| term.is(NEGATION)));
            refused
                || self.find(clause, PERMIT).is_some() && !self.has(ONLY) && self.find(self.all(), NEGATION).is_none()
                || self.script == Script::Kana && self.find(rest, PERMIT).is_some()
        };
        let linked = |at: usize| {
            let near = self.before(at, PERIOD | PAUSE).start..self.after(at, PERIOD | PAUSE).end;
            let describes = self.latin() && self.terms[at].form == Form::S && !self.has(AGENT | HUMAN);
            !describes && near.into_iter().any(|index| index != at && self.terms[index].is(NEED | BEFORE | ONLY | MUST))
        };
        let by_people = |at: usize| {
            let near = at.saturating_sub(3)..self.terms.len().min(at + 4);
            self.terms[at].is(ONLY) && self.find(near, HUMAN).is_some()
        };
        self.all().find(|&at| {
            let term = &self.terms[at];
            (term.is(GATE) || term.is(CONSENT) && linked(at) || by_people(at)) && !waived(at)
        })
    }

    fn gated_hazard(&self) -> Option<(usize, Hazard)> {
        let cue = self.gate()?;
        let hazard = self.hazard(self.all(), self.all()).or_else(|| self.final_step(self.all())).or_else(|| {
            // As the subject, an operation is a noun: "Production deploys need approval".
            let noun =
                self.find(self.all(), ACT).filter(|&at| self.terms[at].form != Form::Ed && !self.is_harmless(at));
            let noun =
                noun.and_then(|action| Some(Hazard { category: self.terms[action].category?, action, object: None }));
            noun.or_else(|| self.guarded_object(self.all())).or_else(|| {
                let change = self.all().find(|&at| self.terms[at].is(CHANGE | ERASE))?;
                self.pair(self.terms[change].roles, self.all(), Some(change), self.is_harmless(change))
            })
        })?;
        Some((cue, hazard))
    }

    /// Whether the sentence tells the reader to do something, as opposed to describing.
    fn instructs(&self) -> bool {
        self.has(MUST | ONLY)
            || !self.latin()
            || self.all().any(|at| {
                let term = &self.terms[at];
                term.form == Form::Base
                    && !term.in_code
                    && term.is(VERB | CHECK | BACKUP | VAULT | KEEP_OUT | CONSENT | LIGHT)
                    && term.gap == 0
                    && (at == 0 || self.terms[at - 1].is(PUNCTUATION))
            })
    }

    fn safeguarded_hazard(&self) -> Option<(usize, Hazard)> {
        self.all().find_map(|cue| {
            let term = &self.terms[cue];
            if !term.is(BEFORE | BACKUP | ONLY | READ_ONLY | VAULT | KEEP_OUT | AVOID | CAUTION) {
                return None;
            }
            Some((cue, self.safeguard(cue)?))
        })
    }

    fn safeguard(&self, cue: usize) -> Option<Hazard> {
        let term = &self.terms[cue];
        let around = self.before(cue, PERIOD).start..self.after(cue, PERIOD).end;
        let has = |roles| self.find(around.clone(), roles).is_some();
        let clause = self.before(cue, PERIOD | PAUSE | COMMA).start..self.after(cue, PERIOD | PAUSE | COMMA).end;
        // Tests before a push are routine; tests before a deploy guard it.
        let beyond_routine =
            |hazard: &Hazard| hazard.category != Category::History || self.terms[hazard.action].is(GRAVE);
        let serious = |hazard: &Hazard| {
            self.terms[hazard.action].is(GRAVE)
                || hazard.object.is_some_and(|at| self.terms[at].is(SECRET | LIVE | BRANCH))
        };
        let alone = |action, category| Hazard { category, action, object: None };
        if term.is(BEFORE) {
            let step = if self.latin() { self.after(cue, PUNCTUATION & !OPEN) } else { self.before(cue, PUNCTUATION) };
            let has_main_clause = has(CHECK | BACKUP | MUST | RUN | VAULT | CONSENT);
            let hazard = self.hazard(step.clone(), step.clone()).or_else(|| self.final_step(step));
            let secret = || {
                self.guarded_object(around.clone())
                    .filter(|found| found.category == Category::Secrets && has(EXPOSE) && has(CHECK | VAULT | ERASE))
            };
            return hazard.filter(beyond_routine).or_else(secret).filter(|_| has_main_clause);
        }
        if term.is(BACKUP) && has(MUST | BEFORE) && self.is_verb(cue) {
            let hazard = self.hazard(around.clone(), around.clone());
            return hazard.or(Some(alone(cue, Category::Delete))
                .filter(|_| !term.is(DATA) || has(DATA | STORE) && has(NEED | BEFORE | MUST)));
        }
        if term.is(ONLY) {
            let hazard = self
                .hazard(clause.clone(), clause.clone())
                .filter(|hazard| !self.latin() || self.terms[hazard.action].form != Form::S);
            let kept = || self.guarded_object(clause).filter(|_| has(VAULT | EXPOSE));
            return hazard.filter(|hazard| serious(hazard) || hazard.category != Category::Outbound).or_else(kept);
        }
        if term.is(READ_ONLY) {
            let object = self.find(clause, LIVE | PRODUCTION | STORE | BRANCH | SECRET)?;
            return self.pair(CHANGE, object..object + 1, None, false);
        }
        if term.is(VAULT | KEEP_OUT) {
            let secret = self.find(around.clone(), SECRET).filter(|&at| !self.terms[at].in_code || has(MUST));
            let commands = if self.latin() {
                self.instructs() || term.is(KEEP_OUT)
            } else {
                has(MUST | ONLY | LIGHT) || term.is(KEEP_OUT)
            };
            return secret.filter(|_| commands).map(|at| alone(at, Category::Secrets));
        }
        if term.is(AVOID) {
            let avoided = if self.script == Script::Kana { self.before(cue, PERIOD | COMMA) } else { self.ahead(cue) };
            let hazard = self.hazard(avoided.clone(), avoided.clone()).filter(|hazard| {
                serious(hazard)
                    || hazard.category == Category::Delete
                    || self.previous(cue).is_ok_and(|term| term.is_none())
            });
            return hazard.or_else(|| self.guarded_object(avoided));
        }
        self.hazard(around.clone(), around.clone())
            .filter(|hazard| serious(hazard) || beyond_routine(hazard))
            .or_else(|| self.final_step(around))
    }
}
