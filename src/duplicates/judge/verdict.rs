//! Decides how two statements relate. Sharing words makes a candidate; any one sign that they name
//! different things, or take different stances, then rules a duplicate out.

use super::lexicon::{Class, Lexicon, Rivalry, Tag};
use super::reading::{Clause, Mention, Reading, Role, stance, wording};
use super::slots;
use super::terms::Term;

/// Longer statements are duplicates only when they are the same up to formatting.
pub const MAX_TERMS: usize = 300;

/// Percentages of a statement's weight that the other must share.
const SHARE_OF_SHORTER: u32 = 66;
const SHARE_OF_LONGER: u32 = 40;
const SHARE_OF_MUCH_LONGER: u32 = 25;
const SHARE_WHEN_EDITED: u32 = 80;
/// Two full words.
const LEAST_SHARED_WEIGHT: u32 = 16;
const FEW_WORDS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The same up to formatting.
    Same,
    Edited,
    Reworded,
    /// Shares most of the shorter one's words and shows no difference, but that is also how two remarks on one topic look.
    Loose,
    Contradiction,
    /// Alike, but about another command, path, number or subject.
    Different,
    Unrelated,
}

impl Verdict {
    pub fn is_duplicate(self) -> bool {
        self <= Verdict::Loose
    }
}

/// What one statement has that the other lacks.
struct Side<'a> {
    own: &'a Reading,
    other: &'a Reading,
    extra: Vec<&'a Mention>,
}

impl<'a> Side<'a> {
    fn new(own: &'a Reading, other: &'a Reading) -> Side<'a> {
        Side {
            own,
            other,
            extra: own.mentions.iter().filter(|mention| other.mention(mention.meaning).is_none()).collect(),
        }
    }

    /// The percentage of this statement that the other shares.
    fn share(&self) -> u32 {
        100 - 100 * self.extra.iter().map(|mention| mention.weight()).sum::<u32>() / self.own.weight().max(1)
    }

    fn key_extras(&self) -> impl Iterator<Item = &'a Mention> {
        self.extra.iter().copied().filter(|mention| mention.class.is_key() && !mention.aside)
    }

    fn is_one_shared_literal(&self) -> bool {
        self.extra.is_empty() && self.own.has(Class::Literal) && self.other.weight() <= 2 * self.own.weight()
    }

    fn adds(&self, class: Class) -> bool {
        self.key_extras().any(|mention| mention.class == class)
    }

    /// Commands, paths and numbers that the other statement doesn't have. Examples may vary.
    fn own_literals(&self) -> impl Iterator<Item = &'a [Term]> {
        let (own, other) = (self.own, self.other);
        let clauses = own.clauses.iter().filter(|clause| clause.role != Role::Example);
        let spans = clauses.flat_map(move |clause| own.terms_of(clause).chunk_by(|a, b| a.span == b.span));
        spans.filter(move |span| span[0].span != 0 && !has_literal(other, span))
    }

    /// Whether it has a negation, or a word such as "skip", that the other has nothing to match.
    fn turns_round(&self) -> bool {
        let bans = |mention: &Mention| mention.stance & stance::BANNED != 0;
        let other_bans = self.other.mentions.iter().any(bans);
        let reverses = |mention: &&Mention| mention.class == Class::Reversal && (!bans(mention) || other_bans);
        let negations = |reading: &Reading| {
            let negates = |term: &Term| matches!(term.class, Class::Not | Class::Instead | Class::Without);
            reading.clauses.iter().filter(|clause| reading.terms_of(clause).iter().any(negates)).count()
        };
        let is_gated = self.own.mentions.iter().any(|mention| mention.stance == stance::GATED);
        let negates_own_words = self.extra.iter().any(|mention| mention.class.is_key() && bans(mention));
        // The other only bans what this one names as its topic.
        let is_banned = other_bans
            && self.other.mentions.iter().filter(|mention| mention.stance != 0).all(bans)
            && !self.own.mentions.iter().any(bans);
        self.extra.iter().any(reverses)
            || is_banned
            || (negations(self.own) > negations(self.other) && !is_gated && !negates_own_words)
    }

    /// Whether the word that gives it its direction is gone from the other, which has an unknown one of its own.
    fn loses_direction(&self, other: &Side) -> bool {
        let lexicon = Lexicon::get();
        let has_kin =
            |ours: &Mention| self.other.mentions.iter().any(|theirs| lexicon.are_kin(ours.meaning, theirs.meaning));
        let is_few = |side: &Side| (1..=FEW_WORDS).contains(&side.key_extras().map(Mention::weight).sum());
        let gives_direction = |ours: &Mention| {
            let is_unknown_verb =
                slots::verb(self.own) == Some(ours.meaning) && lexicon.entry(ours.meaning).meaning == 0;
            lexicon.is_polar(ours.meaning) || is_unknown_verb
        };
        is_few(self) && is_few(other) && self.key_extras().any(|ours| gives_direction(ours) && !has_kin(ours))
    }

    /// Whether it permits what the other demands, or keeps to some cases what the other wants in all.
    fn loosens(&self) -> bool {
        let adds = |class| self.own.has(class) && !self.other.has(class);
        let in_all_cases = self.other.terms.iter().any(|term| {
            Lexicon::get().has(Tag::Universal, term.stem) && self.own.terms.iter().all(|own| own.stem != term.stem)
        });
        let drops_leave = self.other.mentions.iter().any(|mention| {
            Lexicon::get().has(Tag::Gate, mention.meaning)
                && !mention.aside
                && self.own.mention(mention.meaning).is_none()
        });
        (drops_leave && self.extra.iter().any(|mention| !mention.aside))
            || adds(Class::May)
            || (adds(Class::Can)
                && self.other.has(Class::Must)
                && !self.own.has(Class::Must)
                && !self.own.has(Class::Only))
            || (adds(Class::Only) && in_all_cases)
    }

    /// Whether it lengthens a command of the other: `npm test` to `npm test --coverage`.
    fn extends_command(&self) -> bool {
        self.own_literals().any(|span| {
            let (known, new): (Vec<&Term>, Vec<&Term>) =
                span.iter().partition(|term| self.other.mention(term.meaning).is_some());
            let is_main = |term: &&Term| self.own.mention(term.meaning).is_some_and(|mention| !mention.aside);
            new.iter().any(|term| term.flag && is_main(term) && (span.len() == 1 || !known.is_empty()))
        })
    }
}

/// A literal is matched by the very same text, or by the same words outside a code span.
fn has_literal(reading: &Reading, span: &[Term]) -> bool {
    let spelled = |window: &[Term]| window.iter().zip(span).all(|(ours, theirs)| ours.stem == theirs.stem);
    let is_bare = |term: &Term| term.span == 0 || term.span == term.meaning;
    reading.terms.iter().any(|term| term.span == span[0].span)
        || reading.terms.windows(span.len()).any(|window| spelled(window) && window.iter().all(is_bare))
}

pub fn judge(a: &Reading, b: &Reading) -> Verdict {
    let same_wording = wording(&a.terms) == wording(&b.terms);
    if a.terms.len().max(b.terms.len()) > MAX_TERMS {
        let spans = |reading: &Reading| {
            reading.terms.iter().map(|term| term.span).filter(|span| *span != 0).collect::<Vec<_>>()
        };
        return if same_wording && spans(a) == spans(b) { Verdict::Same } else { Verdict::Unrelated };
    }
    let sides = [Side::new(a, b), Side::new(b, a)];
    let other_literals = sides.iter().all(|side| side.own_literals().next().is_some());
    if same_wording && !other_literals && !disagree(a, b) {
        return Verdict::Same;
    }
    let (least, most) = (sides[0].share().min(sides[1].share()), sides[0].share().max(sides[1].share()));
    if contradict(&sides) {
        return Verdict::Contradiction;
    }
    if most < SHARE_OF_LONGER {
        return Verdict::Unrelated;
    }
    let shared = |side: &Side| side.own.weight() * side.share() / 100;
    let alike = most >= SHARE_OF_SHORTER
        && (least >= SHARE_OF_LONGER || (least >= SHARE_OF_MUCH_LONGER && most >= 75))
        && sides
            .iter()
            .any(|side| shared(side) + 1 >= LEAST_SHARED_WEIGHT || least >= 75 || side.is_one_shared_literal());
    if !alike
        || other_literals
        || slots::differ_in_one_spot(a, b)
        || slots::change_sides(a, b)
        || names_other_things(&sides)
        || takes_other_stance(&sides)
    {
        Verdict::Different
    } else if slots::substituted(a, b) {
        let replaces_name = sides.iter().any(|side| {
            side.adds(Class::Name)
                || side.own.terms.iter().any(|term| term.is_choice && side.other.mention(term.meaning).is_none())
                || (side.adds(Class::Literal) && (most < 90 || side.other.weight() < 80))
        });
        if !replaces_name && slots::may_be_reworded(a, b) { Verdict::Loose } else { Verdict::Different }
    } else if sides.iter().all(|side| side.extra.iter().any(|mention| mention.class == Class::Light))
        && sides.iter().all(|side| side.own.weight() < 24)
    {
        // In so short a statement even "file" or "task" can be the subject.
        Verdict::Loose
    } else if least >= SHARE_WHEN_EDITED && slots::in_same_order(a, b) {
        Verdict::Edited
    } else if is_close(&sides, least, most) {
        Verdict::Reworded
    } else {
        Verdict::Loose
    }
}

/// Whether little is added on either side, and no occasion.
fn is_close(sides: &[Side; 2], least: u32, most: u32) -> bool {
    let adds_occasion = |side: &Side| {
        side.key_extras().filter(|mention| matches!(mention.role, Role::If | Role::Before | Role::After)).count() > 1
    };
    let is_contained = least >= 50 && most == 100 && sides.iter().all(|side| side.own.weight() >= 24);
    ((least >= 66 && most >= 80) || is_contained) && !sides.iter().any(adds_occasion)
}

fn shared<'a>(a: &'a Reading, b: &'a Reading) -> impl Iterator<Item = (&'a Mention, &'a Mention)> {
    a.mentions.iter().filter_map(|ours| Some((ours, b.mention(ours.meaning)?)))
}

fn clash(ours: &Mention, theirs: &Mention, bits: u8) -> bool {
    let as_often = ours.count == theirs.count;
    let (ours, theirs) = (ours.stance & bits, theirs.stance & bits);
    ours != 0 && theirs != 0 && (ours & theirs == 0 || (as_often && (ours ^ theirs) & stance::BANNED != 0))
}

/// Whether they take opposite stances on something that both name.
pub fn disagree(a: &Reading, b: &Reading) -> bool {
    let has_stance = |mention: &Mention| mention.stance & stance::POLARITY != 0;
    let any_key =
        shared(a, b).any(|(ours, theirs)| ours.class.is_key() && !ours.aside && has_stance(ours) && has_stance(theirs));
    shared(a, b).any(|(ours, theirs)| (ours.class.is_key() || !any_key) && clash(ours, theirs, stance::POLARITY))
        && !only_object_moves(a, b)
}

/// "Handle errors; never ignore them" and "Never ignore errors; handle them" name their object in different clauses.
fn only_object_moves(a: &Reading, b: &Reading) -> bool {
    let keys = || shared(a, b).filter(|(ours, _)| ours.class.is_key() && !ours.aside);
    let agree_on =
        |polarity| keys().any(|pair| [pair.0, pair.1].iter().all(|each| each.stance & stance::POLARITY == polarity));
    let moved = || keys().filter(|(ours, theirs)| clash(ours, theirs, stance::POLARITY));
    let is_object =
        |mention: &Mention| mention.class <= Class::Word && mention.count == 1 && mention.role == Role::Main;
    [a, b].iter().all(|reading| {
        !reading.has(Class::And) && !reading.has(Class::Or) && reading.has(Class::Not) && reading.clauses.len() <= 3
    }) && agree_on(stance::BANNED)
        && agree_on(stance::WANTED)
        && moved().all(|(ours, theirs)| is_object(ours) && is_object(theirs))
        && moved().map(|(ours, _)| ours.weight()).sum::<u32>() <= 8
}

/// One word may cross a "before" in a rewording; more than one, the only one, or "ask", reverses it.
fn reverse_order(a: &Reading, b: &Reading) -> bool {
    let keys = || shared(a, b).filter(|(ours, _)| ours.class.is_key());
    let agree = keys().any(|(ours, theirs)| ours.stance & theirs.stance & stance::ORDER != 0);
    let cues = |reading: &Reading| (reading.has(Class::Before), reading.has(Class::After));
    let other_cue = cues(a).0 != cues(a).1 && cues(a) == (cues(b).1, cues(b).0);
    keys().filter(|(ours, theirs)| clash(ours, theirs, stance::ORDER)).count() > usize::from(agree)
        || (other_cue && !agree)
        || keys()
            .any(|(ours, theirs)| Lexicon::get().has(Tag::Gate, ours.meaning) && clash(ours, theirs, stance::ORDER))
}

fn rivalry([a, b]: &[Side; 2]) -> Rivalry {
    let lexicon = Lexicon::get();
    // A word that both have may still have replaced its rival in one place.
    let surplus = |side: &Side| {
        let all = side.own.mentions.iter();
        all.filter(|ours| side.other.mention(ours.meaning).is_none_or(|theirs| theirs.count < ours.count))
            .copied()
            .collect::<Vec<_>>()
    };
    let (ours, theirs) = (surplus(a), surplus(b));
    let pairs = ours.iter().flat_map(|ours| theirs.iter().map(move |theirs| (ours, theirs)));
    pairs.map(|(ours, theirs)| lexicon.rivalry(ours.meaning, theirs.meaning)).max().unwrap_or(Rivalry::None)
}

fn names_other_things(sides: &[Side; 2]) -> bool {
    let own_condition = |side: &Side| {
        let mut conditions =
            side.own.mentions.iter().filter(|ours| ours.role == Role::If && ours.class.is_key() && !ours.aside);
        let is_in_other_case = |meaning| {
            let mut cases = side.other.clauses.iter().filter(|clause| clause.role == Role::If);
            cases.any(|clause| side.other.terms_of(clause).iter().any(|term| term.meaning == meaning))
        };
        conditions.any(|ours| !is_in_other_case(ours.meaning))
    };
    sides.iter().all(|side| side.adds(Class::Name) || side.adds(Class::Literal))
        || sides.iter().all(own_condition)
        || sides.iter().any(|side| side.extends_command() || side.adds(Class::Qualifier))
        || rivalry(sides) != Rivalry::None
}

fn takes_other_stance(sides: &[Side; 2]) -> bool {
    let (a, b) = (sides[0].own, sides[1].own);
    let is_sequence = |reading: &Reading| {
        reading.terms.iter().any(|term| term.is_arrow() || Lexicon::get().has(Tag::Sequence, term.meaning))
    };
    disagree(a, b)
        || reverse_order(a, b)
        || (is_sequence(a) && is_sequence(b) && !slots::in_same_order(a, b))
        || sides.iter().any(|side| side.turns_round() || side.loosens())
        || sides[0].loses_direction(&sides[1])
        || sides[1].loses_direction(&sides[0])
        || slots::mixes_rules(a, b)
        || slots::mixes_rules(b, a)
}

/// Only clear cases: the same rule, with nothing changed but its stance, its order, or one choice.
fn contradict(sides: &[Side; 2]) -> bool {
    let (a, b) = (sides[0].own, sides[1].own);
    let conditions = |reading: &Reading| [Class::If, Class::Unless, Class::Without].map(|class| reading.has(class));
    let other_case = |(ours, theirs): (&Mention, &Mention)| {
        (ours.role == Role::If || theirs.role == Role::If)
            && (ours.role != theirs.role || clash(ours, theirs, stance::POLARITY))
    };
    if sides.iter().any(|side| side.key_extras().count() > 1)
        || conditions(a) != conditions(b)
        || shared(a, b).any(other_case)
    {
        return false;
    }
    match sides.each_ref().map(|side| side.key_extras().next()) {
        [None, None] => {
            sides.iter().all(|side| side.share() >= 70 && side.own_literals().next().is_none()) && opposed(a, b)
        }
        [Some(ours), Some(theirs)] => {
            let is_wanted =
                |mention: &Mention| mention.role == Role::Main && mention.stance & stance::POLARITY == stance::WANTED;
            let has_subject = shared(a, b).any(|(ours, _)| ours.class.is_key() && !ours.aside);
            let directive = a.is_directive() && b.is_directive();
            let numbers = ours.class == Class::Number && theirs.class == Class::Number && has_subject && directive;
            let is_chosen_once = |reading: &Reading, choice: &Mention| {
                reading.terms.iter().filter(|term| term.meaning == choice.meaning).count() == 1
            };
            let choices = is_chosen_once(a, ours)
                && is_chosen_once(b, theirs)
                && Lexicon::get().rivalry(ours.meaning, theirs.meaning) == Rivalry::Exclusive
                && (has_subject || directive);
            let same_setting = sides.iter().all(|side| side.extra.len() <= 2);
            is_wanted(ours) && is_wanted(theirs) && same_setting && !disagree(a, b) && (numbers || choices)
        }
        _ => false,
    }
}

/// Whether two statements that name the same things ask for opposites.
fn opposed(a: &Reading, b: &Reading) -> bool {
    let forbids = |a, b| {
        shared(a, b).any(|(ours, theirs)| {
            let is_rule = |mention: &Mention| mention.class.is_key() && !mention.aside && mention.role == Role::Main;
            is_rule(ours)
                && is_rule(theirs)
                && ours.stance == stance::BANNED
                && theirs.stance & (stance::WANTED | stance::BANNED) == stance::WANTED
        })
    };
    let shape = |reading: &Reading| {
        let has_key = |clause: &&Clause| reading.terms_of(clause).iter().any(|term| term.class.is_key());
        let roles = reading
            .clauses
            .iter()
            .filter(has_key)
            .fold(0_u64, |roles, clause| roles.wrapping_add(1 << (6 * clause.role as u64)));
        (roles, reading.terms.iter().filter(|term| term.class.is_key()).count())
    };
    let negates = |a: &Reading, b: &Reading| {
        a.has(Class::Not) && !b.has(Class::Not) && !b.has(Class::Instead) && !b.has(Class::Only)
    };
    let keys = || shared(a, b).filter(|(ours, _)| ours.class.is_key());
    let is_reordered = keys().any(|(ours, theirs)| clash(ours, theirs, stance::ORDER))
        && keys().all(|(ours, theirs)| ours.stance & theirs.stance & stance::ORDER == 0);
    // Built otherwise, the two may only spread one ban over other words.
    let is_turned = (forbids(a, b) && (negates(a, b) || forbids(b, a))) || (forbids(b, a) && negates(b, a));
    let bans_one_thing = keys().any(|(ours, theirs)| ours.stance & theirs.stance & stance::BANNED != 0)
        && !slots::in_same_order(a, b)
        && a.has(Class::Not) != b.has(Class::Not);
    (is_turned && shape(a) == shape(b) && !bans_one_thing) || (is_reordered && !disagree(a, b))
}
