//! Compares where words stand. Two statements cut from one template differ by a word put in
//! another's place, or by two words changing places; a rewording adds, drops or moves words.

use super::lexicon::Class;
use super::reading::Reading;
use super::terms::Term;

pub fn differ(a: &Reading, b: &Reading) -> bool {
    (substituted(a, b) && !define_same_thing(a, b)) || swapped(a, b)
}

/// Both open with one command or path and go on to describe it, so other words are no other subject.
fn define_same_thing(a: &Reading, b: &Reading) -> bool {
    let defined = |reading: &Reading| {
        let mut terms = reading.terms.iter().skip_while(|term| term.class.is_punctuation());
        let span = terms.next().filter(|term| term.class == Class::Literal)?.span;
        matches!(terms.find(|term| term.span != span)?.class, Class::Break | Class::Colon).then_some(span)
    };
    defined(a).is_some() && defined(a) == defined(b)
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

/// The words that fill slots, between two edges.
fn fillers(reading: &Reading, least: Class) -> Vec<Term> {
    let terms = reading.clauses.iter().filter(|clause| !clause.is_aside()).flat_map(|clause| reading.terms_of(clause));
    let words = terms.filter(|term| term.class >= least).copied();
    [Term::default()].into_iter().chain(words).chain([Term::default()]).collect()
}

fn substituted(a: &Reading, b: &Reading) -> bool {
    // Light words may stand in a slot, or beside one and hide it.
    [Class::Act, Class::Light].into_iter().any(|least| {
        let (ours, theirs) = (fillers(a, least), fillers(b, least));
        replaces((&ours, a), (&theirs, b)) || replaces((&theirs, b), (&ours, a))
    })
}

/// Whether `own` has new words between two neighbours where `other` has something else.
fn replaces((own, own_reading): (&[Term], &Reading), (other, other_reading): (&[Term], &Reading)) -> bool {
    let is_new = |term: &Term| term.meaning != 0 && other_reading.mention(term.meaning).is_none();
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
        let is_taken = |slot: &[Term]| slot.iter().any(|term| term.class.is_key() || is_one_word);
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

/// Whether one reads "x link y" where the other reads "y link x", the link being more than "and".
fn swapped(a: &Reading, b: &Reading) -> bool {
    let words = |reading: &Reading| {
        reading
            .terms
            .iter()
            .copied()
            .filter(|term| term.class != Class::Filler && term.class != Class::Stop)
            .collect::<Vec<_>>()
    };
    let (a, b) = (words(a), words(b));
    let same = |ours: &[Term], theirs: &[Term]| {
        ours.iter().map(|term| term.meaning).eq(theirs.iter().map(|term| term.meaning))
    };
    let start = a.iter().zip(&b).take_while(|(ours, theirs)| ours.meaning == theirs.meaning).count();
    let end = a[start..]
        .iter()
        .rev()
        .zip(b[start..].iter().rev())
        .take_while(|(ours, theirs)| ours.meaning == theirs.meaning)
        .count();
    let (a, b) = (&a[start..a.len() - end], &b[start..b.len() - end]);
    let length = a.len();
    let is_phrase = |terms: &[Term]| {
        terms.iter().all(|term| !term.class.is_punctuation()) && terms.iter().any(|term| term.class.is_key())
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
