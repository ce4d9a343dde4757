//! Compares where words stand. Two statements cut from one template differ by a word put in
//! another's place, or by two words changing places; a rewording adds, drops or moves words.

use super::lexicon::{Class, Lexicon, Tag};
use super::reading::{Reading, Role};
use super::terms::Term;

/// Both open with one command or path and go on to describe it, so other words are no other subject.
fn define_same_thing(a: &Reading, b: &Reading) -> bool {
    let defined = |reading: &Reading| {
        let mut terms = reading.terms.iter().skip_while(|term| term.class.is_punctuation());
        let span = terms.next().filter(|term| term.class == Class::Literal)?.span;
        matches!(terms.find(|term| term.span != span)?.class, Class::Break | Class::Colon).then_some(span)
    };
    defined(a).is_some() && !a.is_directive() && !b.is_directive() && defined(a) == defined(b)
}

pub fn in_same_order(a: &Reading, b: &Reading) -> bool {
    fn common<'a>(own: &'a Reading, other: &'a Reading) -> impl Iterator<Item = u32> {
        own.terms
            .iter()
            .filter(|term| term.class.is_key() && other.mention(term.meaning).is_some())
            .map(|term| term.meaning)
    }
    common(a, b).eq(common(b, a))
}

/// Whether a substitution may be a synonym after all. Statements cut from one template agree in everything
/// else, while a rewording also moves words or touches many places.
pub fn may_be_reworded(a: &Reading, b: &Reading) -> bool {
    let shared_keys =
        a.mentions.iter().filter(|mention| mention.class.is_key() && b.mention(mention.meaning).is_some());
    let shared_weight: u32 = shared_keys.map(|mention| mention.weight()).sum();
    is_rebuilt(a, b)
        || (shared_weight >= 24 && places_touched(a, b) + places_touched(b, a) >= 6)
        || (shared_weight >= 32 && places_restyled(a, b) + places_restyled(b, a) >= 2)
        || (shared_weight >= 40 && only_label_varies(a, b))
}

/// How many words of grammar, or synonyms, `own` has that `other` lacks. Filling in a template leaves those alone.
fn places_restyled(own: &Reading, other: &Reading) -> usize {
    let is_style =
        |term: &&Term| !term.class.is_punctuation() && (!term.class.is_key() || other.mention(term.meaning).is_some());
    own.terms.iter().filter(is_style).filter(|term| other.terms.iter().all(|theirs| theirs.stem != term.stem)).count()
}

/// The word that an English order opens with.
pub fn verb(reading: &Reading) -> Option<u32> {
    let clause = reading.clauses.iter().find(|clause| clause.role == Role::Main && !clause.bracketed)?;
    let first = reading.terms_of(clause).iter().find(|term| term.class.is_content())?;
    matches!(first.class, Class::Word | Class::Light).then_some(first.meaning)
}

/// Whether `one` gives the verb of one of the two rules in `both` to the object of the other.
pub fn mixes_rules(both: &Reading, one: &Reading) -> bool {
    let mut rules = both.clauses.iter().filter(|clause| clause.role == Role::Main && !clause.bracketed);
    let (Some(first), Some(second), None) = (rules.next(), rules.next(), rules.next()) else { return false };
    let words = |clause| both.terms_of(clause).iter().filter(|term| term.class.is_content()).map(|term| term.meaning);
    let is_shared = |word: u32| one.mention(word).is_some();
    let takes_over = |giver, taker| {
        let is_own_rule = |word| first.sentence != second.sentence || Lexicon::get().is_polar(word);
        words(giver).next().is_some_and(|verb| !is_shared(verb) && is_own_rule(verb))
            && words(giver).any(|word| is_shared(word) && words(taker).all(|other| other != word))
            && words(taker).next().is_some_and(|first| verb(one) == Some(first))
    };
    first.negated == second.negated && (takes_over(first, second) || takes_over(second, first))
}

/// How many runs of words `own` has that `other` lacks.
fn places_touched(own: &Reading, other: &Reading) -> usize {
    let is_new =
        |term: &Term| !term.class.is_punctuation() && other.terms.iter().all(|theirs| theirs.stem != term.stem);
    own.terms.chunk_by(|a, b| is_new(a) == is_new(b)).filter(|run| is_new(&run[0])).count()
}

/// Both open with a label that starts alike, and say the same after it.
fn only_label_varies(a: &Reading, b: &Reading) -> bool {
    let parts = |reading: &Reading| {
        let end = reading.terms.iter().take(10).rposition(|term| matches!(term.class, Class::Colon | Class::Break))?;
        let mut keys = reading.terms.iter().enumerate().filter(|(_, term)| term.class.is_key());
        let first = keys.next().filter(|(at, _)| *at < end)?.1.meaning;
        Some((first, keys.filter(|(at, _)| *at > end).map(|(_, term)| term.meaning).collect::<Vec<_>>()))
    };
    parts(a).is_some_and(|(_, body)| body.len() >= 3) && parts(a) == parts(b)
}

/// Whether the words that both have first turn up in another order.
fn is_rebuilt(a: &Reading, b: &Reading) -> bool {
    let firsts = |own: &Reading, other: &Reading| {
        let mut seen = Vec::new();
        for term in own.terms.iter().filter(|term| term.class.is_key() && other.mention(term.meaning).is_some()) {
            if !seen.contains(&term.meaning) {
                seen.push(term.meaning);
            }
        }
        seen
    };
    let (ours, theirs) = (firsts(a, b), firsts(b, a));
    // One word alone moves when it is replaced in one place and used in another.
    let only_moves =
        |moved: &u32| ours.iter().filter(|word| *word != moved).eq(theirs.iter().filter(|word| *word != moved));
    let first_difference = ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs);
    first_difference.is_some_and(|(ours, theirs)| !only_moves(ours) && !only_moves(theirs))
}

/// The words that fill slots, between two edges.
fn fillers(reading: &Reading, least: Class) -> Vec<Term> {
    let terms = reading
        .clauses
        .iter()
        .filter(|clause| !clause.is_aside() || (least != Class::Act && clause.role != Role::Example))
        .flat_map(|clause| reading.terms_of(clause));
    let words = terms.filter(|term| term.class >= least).copied();
    [Term::default()].into_iter().chain(words).chain([Term::default()]).collect()
}

/// Whether one has a word of its own in the place of a word of the other.
pub fn substituted(a: &Reading, b: &Reading) -> bool {
    if define_same_thing(a, b) {
        return false;
    }
    // Weaker words may stand in a slot, or beside one and hide it.
    [Class::Act, Class::Light, Class::And].into_iter().any(|least| {
        let (ours, theirs) = (fillers(a, least), fillers(b, least));
        replaces((&ours, a), (&theirs, b)) || replaces((&theirs, b), (&ours, a))
    })
}

/// Whether `own` has new words between two neighbours where `other` has something else.
fn replaces((own, own_reading): (&[Term], &Reading), (other, other_reading): (&[Term], &Reading)) -> bool {
    let is_new =
        |term: &Term| term.class.is_content() && term.meaning != 0 && other_reading.mention(term.meaning).is_none();
    let count = |terms: &[Term], term: &Term| terms.iter().filter(|each| each.meaning == term.meaning).count();
    let is_spare = |term: &Term| count(other, term) > count(&own_reading.terms, term);
    let mut at = 0;
    own.chunk_by(|a, b| is_new(a) == is_new(b)).any(|run| {
        at += run.len();
        if !is_new(&run[0]) || !run.iter().any(|term| term.class.is_key()) {
            return false;
        }
        let (left, right) = (own[at - run.len() - 1].meaning, own[at].meaning);
        let starts = (0..other.len() - 1).filter(|&start| other[start].meaning == left);
        let mut slots = starts.filter_map(|start| {
            let rest = &other[start + 1..];
            Some(&rest[..rest.iter().position(|term| term.meaning == right)?])
        });
        // A weak word is replaced by one word. A whole phrase in its place is a rewording.
        let is_one_word = run.len() == 1 || (run.len() == 2 && run.iter().all(|term| term.class == Class::Character));
        let is_taken = |slot: &[Term]| {
            slot.iter().any(|term| term.class.is_key() || is_one_word || term.class == Class::Must && right == 0)
        };
        // The word replaced may turn up elsewhere: "commit messages" against "PR messages ... commit".
        let is_inner = left != 0 && right != 0 && is_one_word;
        slots.any(|slot| {
            is_taken(slot)
                && (slot.iter().all(is_spare)
                    || (is_inner
                        && slot.len() == 1
                        && slot[0].class.is_key()
                        && !is_beside(own, slot[0].meaning, [left, right])))
        })
    })
}

fn is_beside(terms: &[Term], meaning: u32, neighbours: [u32; 2]) -> bool {
    terms.windows(2).any(|pair| {
        [0, 1].iter().any(|side| pair[*side].meaning == meaning && neighbours.contains(&pair[1 - side].meaning))
    })
}

/// The words of each that remain when their common start and end are taken away.
fn middles(a: &Reading, b: &Reading) -> [Vec<Term>; 2] {
    let words = |reading: &Reading| {
        reading
            .terms
            .iter()
            .copied()
            .filter(|term| term.class != Class::Filler && term.class != Class::Stop)
            .collect::<Vec<_>>()
    };
    let (a, b) = (words(a), words(b));
    let same = |(ours, theirs): &(&Term, &Term)| ours.meaning == theirs.meaning;
    let start = a.iter().zip(&b).take_while(same).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(same).count();
    [a, b].map(|words| words[start..words.len() - end].to_vec())
}

/// Whether one small change is all that parts them, and it is one that changes the meaning.
pub fn differ_in_one_spot(a: &Reading, b: &Reading) -> bool {
    let [ours, theirs] = middles(a, b);
    let turns = |terms: &[Term]| {
        let turn = |term: &Term| match term.class {
            Class::Not | Class::Instead | Class::Without => Some(Class::Not),
            Class::Before | Class::After | Class::Unless | Class::May | Class::Only => Some(term.class),
            _ => None,
        };
        let mut all: Vec<Class> = terms.iter().filter_map(turn).collect();
        all.dedup();
        all
    };
    let is_bare = |terms: &[Term]| terms.iter().all(|term| !term.class.is_key());
    let is_brief = |terms: &[Term]| (1..=2).contains(&terms.iter().filter(|term| !term.class.is_punctuation()).count());
    let lacks_key_of = |own: &[Term], other: &[Term]| {
        other.iter().any(|key| key.class.is_key() && own.iter().all(|term| term.meaning != key.meaning))
    };
    let is_replaced = is_brief(&ours)
        && is_brief(&theirs)
        && (lacks_key_of(&ours, &theirs) || lacks_key_of(&theirs, &ours))
        && !ours.iter().any(|term| theirs.iter().any(|other| other.meaning == term.meaning));
    let is_emblem =
        |reading: &Reading| reading.terms.first().is_some_and(|term| Lexicon::get().has(Tag::Emblem, term.stem));
    let only_turns =
        is_bare(&ours) && is_bare(&theirs) && turns(&ours) != turns(&theirs) && is_emblem(a) == is_emblem(b);
    only_turns
        || (is_replaced && !only_label_varies(a, b) && a.clauses.iter().all(|clause| clause.role != Role::Example))
        || swapped(&ours, &theirs)
}

/// Whether two things stand on opposite sides of a "to" or "than" that each statement has once.
pub fn change_sides(a: &Reading, b: &Reading) -> bool {
    let around = |reading: &'_ Reading, link: u32| {
        let mut sides = reading
            .terms
            .split(|term| term.meaning == link)
            .map(|side| side.iter().filter(|term| term.class.is_key()).map(|term| term.meaning).collect::<Vec<_>>());
        Some([sides.next()?, sides.next()?]).filter(|_| sides.next().is_none())
    };
    a.terms.iter().filter(|term| term.class == Class::Glue).any(|link| {
        let (Some(ours), Some(theirs)) = (around(a, link.meaning), around(b, link.meaning)) else { return false };
        [0, 1].into_iter().all(|side| {
            ours[side].iter().any(|word| {
                !ours[1 - side].contains(word) && !theirs[side].contains(word) && theirs[1 - side].contains(word)
            })
        })
    })
}

/// Whether one reads "x link y" where the other reads "y link x", the link being more than "and".
fn swapped(a: &[Term], b: &[Term]) -> bool {
    let same = |ours: &[Term], theirs: &[Term]| {
        ours.iter().map(|term| term.meaning).eq(theirs.iter().map(|term| term.meaning))
    };
    let length = a.len();
    let is_phrase = |terms: &[Term]| {
        terms.iter().all(|term| !term.class.is_punctuation()) && terms.iter().any(|term| term.class.is_content())
    };
    let is_link = |terms: &[Term]| {
        terms.iter().any(|term| !term.class.is_punctuation() && !matches!(term.class, Class::And | Class::Or))
    };
    let is_list = |terms: &[Term]| {
        [terms.first(), terms.last()]
            .iter()
            .flatten()
            .all(|term| matches!(term.class, Class::Comma | Class::And | Class::Or | Class::Break))
    };
    length == b.len()
        && (1..length).filter(|&x| is_phrase(&a[..x]) && same(&a[..x], &b[length - x..])).any(|x| {
            (1..length - x).any(|y| {
                let link = &a[x..length - y];
                same(&a[length - y..], &b[..y])
                    && is_phrase(&b[..y])
                    && same(link, &b[y..length - x])
                    && is_link(link)
                    && !is_list(link)
            })
        })
}
