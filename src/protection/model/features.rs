//! What the model sees of a sentence: its words, its terms' roles and what the word lists made of it.
//!
//! A feature is a hash. After any change here, or to the word lists, train again: see docs/protection.md.

use crate::protection::frame::Frame;
use crate::protection::lexicon::*;
use crate::protection::reading::{Reading, Verdict};
use crate::protection::sentence::{Hazard, Sentence};
use crate::protection::units::{Unit, fingerprint};
use std::ops::Range;

#[derive(Clone, Copy)]
enum Family {
    Shape,
    Word,
    Stem,
    Pair,
    Triple,
    BoundWord,
    Role,
    NextRole,
    BoundRole,
    CueAndRole,
    VerbAndObject,
    Lists,
    ListsWord,
    ListsRole,
    WordAbove,
    RoleAbove,
}

pub struct Feature {
    /// 24 bits.
    pub key: usize,
    /// The words that it stands for, if any.
    pub words: Range<usize>,
}

fn key(family: Family, a: u64, b: u64) -> usize {
    let mixed = (a.wrapping_add(family as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ b)
        .wrapping_mul(0xd6e8_feb8_6659_fd93);
    (mixed >> 40) as usize
}

fn each(mut roles: Roles) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (roles != 0).then(|| u64::from(roles.trailing_zeros()));
        roles &= roles.wrapping_sub(1);
        bit
    })
}

fn folded(roles: Roles) -> u64 {
    roles as u64 ^ ((roles >> 64) as u64).rotate_left(17)
}

/// Whatever can name an operation, or what it acts on.
pub const OPERATION: Roles = GRAVE | FINAL | VERB | OBJECT;

/// Only this many units of a sentence count, and this many of the statement above.
const LONGEST: usize = 160;
const LONGEST_ABOVE: usize = 24;

/// Two CJK characters count as a word.
pub fn half_words(unit: &Unit) -> u32 {
    u32::from(unit.is_word) + u32::from(unit.is_latin)
}

/// Visits the words, or CJK character pairs, of `units`.
fn for_each_word(units: &[Unit], mut visit: impl FnMut(u64, Range<usize>)) {
    for (at, unit) in units.iter().enumerate().filter(|(_, unit)| unit.is_word) {
        match units.get(at + 1) {
            _ if unit.is_latin => visit(unit.hash, unit.start as usize..unit.end as usize),
            Some(next) if next.is_word && !next.is_latin => {
                visit(unit.hash.rotate_left(23) ^ next.hash, unit.start as usize..next.end as usize)
            }
            _ => {}
        }
    }
}

/// What the features need of a heading, lead-in, parent item or table header.
pub struct Above {
    words: Vec<u64>,
    roles: Roles,
    /// A heading, or a bold line that serves as one.
    pub is_heading: bool,
}

impl Above {
    pub fn new(text: &str, is_heading: bool) -> Self {
        let reading = Reading::new(&text[text.ceil_char_boundary(text.len().saturating_sub(1000))..]);
        let units = &reading.units[reading.units.len().saturating_sub(LONGEST_ABOVE)..];
        let start = units.first().map_or(0, |unit| unit.start as usize);
        let terms = reading.terms.iter().filter(|term| term.range.start >= start);
        let roles = terms.fold(0, |all, term| all | term.roles) & (CUE | OPERATION | PERMIT | HUMAN | HARMLESS);
        let mut words = Vec::new();
        for_each_word(units, |word, _| words.push(word));
        Self { words, roles, is_heading }
    }

    /// Visits what it adds to a sentence under it.
    pub(super) fn features(&self, outline: &Outline, visit: &mut impl FnMut(Feature)) {
        let mut add = |family, a, b| visit(Feature { key: key(family, a, b), words: 0..0 });
        let state = u64::from(outline.hazard.is_some()) << 1 | u64::from(outline.binds());
        for word in &self.words {
            add(Family::WordAbove, *word, 4);
            add(Family::WordAbove, *word, state);
        }
        each(self.roles).for_each(|role| add(Family::RoleAbove, role, state));
    }
}

/// A sentence, with all that is known of its statement.
pub struct Subject<'a> {
    pub sentence: Sentence<'a>,
    pub units: &'a [Unit],
    /// The word lists' verdict on the whole statement.
    pub verdict: &'a Verdict,
    pub frame: Frame,
    pub is_row: bool,
}

/// How a sentence binds, and the operation that it names, each judged without the other.
pub struct Outline {
    /// The bytes that each ban covers.
    pub bans: Vec<Range<usize>>,
    pub gate: Option<usize>,
    pub hazard: Option<Hazard>,
}

impl Outline {
    pub fn binds(&self) -> bool {
        !self.bans.is_empty() || self.gate.is_some()
    }
}

impl Subject<'_> {
    pub fn outline(&self) -> Outline {
        let (sentence, terms) = (self.sentence, self.sentence.terms);
        let bytes = |scope: Range<usize>| {
            let start = scope.start.checked_sub(1).map_or(0, |before| terms[before].range.end);
            start..terms.get(scope.end).map_or(usize::MAX, |after| after.range.start)
        };
        Outline {
            bans: sentence.bans().take(4).map(|ban| bytes(ban.scope)).collect(),
            gate: sentence.gate(),
            hazard: sentence.hazard(sentence.all()).or_else(|| sentence.guarded_object(sentence.all())),
        }
    }

    pub fn is_question(&self) -> bool {
        self.sentence.written(self.sentence.terms.len() - 1).starts_with(['?', '？'])
    }

    /// Whether the word lists' finding lies in this sentence.
    pub fn holds_finding(&self) -> bool {
        let Verdict::Protected(finding) = self.verdict else { return false };
        let place = finding.cue.as_ref().or(finding.action.as_ref());
        place.is_none_or(|place| self.sentence.terms.iter().any(|term| term.range == *place))
    }

    /// 0 for a sentence with no cue, and more the more plainly the words at `at` are bound.
    fn binding(&self, outline: &Outline, at: usize) -> u64 {
        match () {
            _ if outline.bans.iter().any(|ban| ban.contains(&at)) => 3,
            _ if outline.gate.is_some() || self.frame.force.is_some() && outline.bans.is_empty() => 2,
            _ => u64::from(self.sentence.has(CUE)),
        }
    }

    /// The units that count. A closing mark doesn't.
    pub fn counted_units(&self) -> &[Unit] {
        let units = &self.units[..self.units.len().min(LONGEST)];
        &units[..units.iter().rposition(|unit| unit.is_word).map_or(0, |last| last + 1)]
    }

    /// Visits the features that come from roles and from the word lists' verdict. One may come more than once.
    pub fn analysis(&self, outline: &Outline, visit: &mut impl FnMut(Feature)) {
        let mut add = |family, a, b, words| visit(Feature { key: key(family, a, b), words });
        self.role_features(outline, &mut add);
        self.list_features(outline, &mut |family, a, b| add(family, a, b, 0..0));
    }

    /// Visits the features that come from words. One may come more than once.
    pub fn wording(&self, outline: &Outline, visit: &mut impl FnMut(Feature)) {
        let mut add = |family, a, b, words| visit(Feature { key: key(family, a, b), words });
        let units = self.counted_units();
        add(Family::Shape, 0, 0, 0..0);
        for (at, unit) in units.iter().enumerate() {
            let since = |back: usize| units[at.saturating_sub(back)].start as usize..unit.end as usize;
            let before = |back: usize| at.checked_sub(back).map_or(0, |at| units[at].hash);
            add(Family::Word, unit.hash, 0, since(0));
            add(Family::Pair, before(1), unit.hash, since(1));
            if !unit.is_latin {
                add(Family::Triple, before(2).rotate_left(23) ^ before(1), unit.hash, since(2));
            } else if let Some(stem) = self.sentence.text[since(0)].as_bytes().first_chunk::<5>() {
                let stem = stem.iter().fold(0, |stem, byte| stem << 8 | u64::from(byte.to_ascii_lowercase()));
                add(Family::Stem, stem, 0, since(0));
            }
        }
        add(Family::Pair, units.last().map_or(0, |unit| unit.hash), 0, 0..0);
        for_each_word(units, |word, words| match self.binding(outline, words.start) {
            0 => {}
            binding => add(Family::BoundWord, word, u64::from(binding > 1), words),
        });
    }

    fn role_features(&self, outline: &Outline, add: &mut impl FnMut(Family, u64, u64, Range<usize>)) {
        const TELLING: Roles = CUE | OPERATION | HARMLESS | PERMIT | HUMAN | FIGURATIVE;
        let terms = &self.sentence.terms[..self.sentence.terms.len().min(LONGEST)];
        for (at, term) in terms.iter().enumerate() {
            let (words, weak) = (|| term.range.clone(), u64::from(term.is(WEAK)));
            let before = at.checked_sub(1).map_or(0, |before| folded(terms[before].roles));
            add(Family::NextRole, before, folded(term.roles) ^ u64::from(term.gap > 0) << 63, words());
            for role in each(term.roles & !PUNCTUATION & !WEAK) {
                add(Family::Role, role, weak << 8 | term.form as u64, words());
            }
            if !term.is(OPERATION | HARMLESS) {
                continue;
            }
            let binding = self.binding(outline, term.range.start);
            if let Some(category) = term.category {
                add(Family::BoundRole, 200 + category as u64, binding << 1 | weak, words());
            }
            let near = |terms: &[Term]| terms.iter().fold(0, |all, term| all | term.roles) & TELLING;
            let earlier = near(&terms[at.saturating_sub(4)..at]);
            let later = near(&terms[at + 1..terms.len().min(at + 5)]);
            for role in each(term.roles & (OPERATION | HARMLESS)) {
                add(Family::BoundRole, role, binding << 1 | weak, words());
                each(earlier & CUE).for_each(|cue| add(Family::CueAndRole, role << 1 | weak, cue, words()));
                each(later & CUE).for_each(|cue| add(Family::CueAndRole, role << 1 | weak, cue + 128, words()));
            }
            for verb in each(term.roles & VERB) {
                let objects = each((earlier | later) & (OBJECT | HARMLESS));
                objects.for_each(|object| add(Family::VerbAndObject, verb, object, words()));
            }
        }
    }

    fn list_features(&self, outline: &Outline, add: &mut impl FnMut(Family, u64, u64)) {
        let (sentence, frame) = (self.sentence, self.frame);
        let inherited = frame.force.map_or(0, |force| force as u64 + 1);
        let level = match self.verdict {
            Verdict::Free => 0,
            Verdict::Prohibition => 1,
            Verdict::Unsure => 2,
            Verdict::Protected(_) => 3 + u64::from(self.holds_finding()),
        };
        let words = self.units.iter().map(half_words).sum::<u32>();
        let hazard =
            outline.hazard.map_or(0, |hazard| 1 + 2 * hazard.category as u64 + u64::from(sentence.is_weak(&hazard)));
        let binding = u64::from(!outline.bans.is_empty()) | u64::from(outline.gate.is_some()) << 1;
        if self.is_question() {
            add(Family::Shape, 3, 0);
        }
        add(Family::Shape, 1, u64::from((words / 4 + 1).ilog2()) << 1 | u64::from(level == 4));
        add(Family::Shape, 2, u64::from(self.is_row) << 3 | level);
        add(Family::Lists, 0, level);
        add(Family::Lists, 1, hazard << 2 | binding);
        add(Family::Lists, 2, hazard << 2 | inherited);
        add(Family::Lists, 3, inherited << 3 | level);
        add(Family::Lists, 4, u64::from(sentence.harm().is_some()) << 2 | binding);
        add(Family::Lists, 5, u64::from(hazard > 0) << 2 | binding);
        if let Some(restraint) = sentence.restraint() {
            add(Family::Lists, 6, restraint.force as u64);
        }
        if let (Verdict::Protected(finding), true) = (self.verdict, self.holds_finding()) {
            let parts = [&finding.cue, &finding.action, &finding.object];
            let named = parts.iter().fold(0, |named, part| named << 1 | u64::from(part.is_some()));
            add(Family::Lists, 7, (finding.force as u64) << 3 | finding.category as u64);
            add(Family::Lists, 8, (finding.force as u64) << 3 | named);
            for (part, place) in (0..).zip(parts) {
                let Some(term) = sentence.terms.iter().find(|term| Some(&term.range) == place.as_ref()) else {
                    continue;
                };
                add(Family::ListsWord, fingerprint(0, &sentence.text[term.range.clone()]), part);
                each(term.roles).for_each(|role| add(Family::ListsRole, role, part));
            }
        }
    }
}
