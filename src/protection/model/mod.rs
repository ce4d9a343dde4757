//! A linear model makes the final call on a statement, from its words and from what the word lists made of it.
//!
//! Each sentence is scored alone, and the best one counts. `scripts/rule-model` trains the weights.

mod features;

pub use features::Above;

use super::frame::Frame;
use super::lexicon::*;
use super::reading::{Finding, Reading, Verdict};
use super::{Category, Force};
use features::{Feature, OPERATION, Outline, Subject};
use serde::Serialize;
use std::ops::Range;

/// Two bytes for each value of a key's low 16 bits: the high bits of the one key that has a weight, and that weight.
static WEIGHTS: &[u8; 2 << 16] = include_bytes!("weights.bin");
/// Scores are log-odds, shifted so that a rule scores above 0. A weight counts in steps of this size.
const STEP: f32 = 1.0 / 64.0;
/// What the word lists' finding adds to a score, since it is worse to drop a rule than to keep a false one.
const BENEFIT: f32 = 0.8;
/// A restraint that misses by less than this is unsure.
const DOUBT: f32 = 1.0;
/// The most words in a rule so plain that the model has no say.
const PLAIN_WORDS: u32 = 8;

/// A statement, with what the word lists made of it.
pub struct Case<'a> {
    pub reading: &'a Reading<'a>,
    pub verdict: Verdict,
    pub frame: Frame,
    pub is_row: bool,
    pub above: Option<&'a Above>,
}

/// The features of one sentence, as keys, for training.
#[derive(Default, Serialize)]
pub struct Sample {
    wording: Vec<usize>,
    analysis: Vec<usize>,
}

/// A sum of weights that counts each key once.
#[derive(Clone)]
struct Tally {
    /// Indexed by a key's low bits, so now and then a feature is passed over. Training sees the same.
    seen: [u64; 128],
    sum: i32,
    count: u32,
}

impl Tally {
    const EMPTY: Self = Self { seen: [0; 128], sum: 0, count: 0 };

    /// Whether the key is new.
    fn add(&mut self, key: usize) -> bool {
        let (word, bit) = (&mut self.seen[key / 64 % 128], 1 << (key % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        self.sum += weight(key) * i32::from(is_new);
        self.count += u32::from(is_new);
        is_new
    }

    /// Damped by length, so that a long sentence doesn't win by its many words.
    fn score(&self) -> f32 {
        self.sum as f32 * STEP * (130.0 / (self.count + 30) as f32).sqrt()
    }
}

fn weight(key: usize) -> i32 {
    let [high_bits, weight] = WEIGHTS.as_chunks().0[key & 0xffff];
    if usize::from(high_bits) == key >> 16 { i32::from(weight.cast_signed()) } else { 0 }
}

impl Case<'_> {
    pub fn decide(&self) -> Verdict {
        if self.is_plain() {
            return self.verdict.clone();
        }
        let scored = self.subjects().map(|(subject, outline)| (self.score(&subject, &outline), subject, outline));
        let Some(((score, needs_above), subject, outline)) = scored.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
            return self.verdict.clone();
        };
        match &self.verdict {
            Verdict::Protected(finding) if score > 0.0 => {
                Verdict::Protected(Finding { needs_above, ..finding.clone() })
            }
            _ if score > 0.0 => Verdict::Protected(finding(&subject, &outline, needs_above)),
            // Where the lists and the model disagree, an edit must still keep the line.
            Verdict::Protected(finding) if finding.force != Force::Safeguard || score > -DOUBT => Verdict::Unsure,
            Verdict::Protected(_) => Verdict::Free,
            Verdict::Prohibition if score > -DOUBT => Verdict::Unsure,
            verdict => verdict.clone(),
        }
    }

    /// "Never force-push", or a path under "Do not delete".
    pub fn is_plain(&self) -> bool {
        let Verdict::Protected(finding) = &self.verdict else { return false };
        let term =
            |place: &Option<Range<usize>>| self.reading.terms.iter().find(|term| Some(&term.range) == place.as_ref());
        let is_surely = |place, roles| term(place).is_some_and(|term| term.is(roles) && !term.is(WEAK));
        let is_short = || self.reading.units.iter().map(features::half_words).sum::<u32>() <= 2 * PLAIN_WORDS;
        let is_listed = finding.cue.is_none() && finding.action.is_none() && self.frame.verbs & ERASE != 0;
        let is_grave =
            is_surely(&finding.action, GRAVE | ACT) || is_surely(&finding.object, SECRET | PRODUCTION | STORE | BRANCH);
        finding.force == Force::Ban && is_listed
            || !self.is_row && is_surely(&finding.cue, BAN | DO_NOT | BANNED | GATE) && is_grave && is_short()
    }

    /// The sentences that could be a rule.
    fn subjects(&self) -> impl Iterator<Item = (Subject<'_>, Outline)> {
        let mut rest = &self.reading.units[..];
        self.reading.sentences().filter_map(move |sentence| {
            let end = sentence.terms.last()?.range.end;
            let units;
            (units, rest) = rest.split_at(rest.partition_point(|unit| (unit.start as usize) < end));
            let subject = Subject { sentence, units, verdict: &self.verdict, frame: self.frame, is_row: self.is_row };
            let is_bound = sentence.has(CUE) || self.frame.force.is_some();
            let outline = (is_bound || sentence.has(OPERATION)).then(|| subject.outline())?;
            let matters = outline.hazard.is_some() || outline.binds() || is_bound && sentence.has(OPERATION);
            (matters && !subject.is_question() || subject.holds_finding()).then_some((subject, outline))
        })
    }

    /// A sentence's score, and whether it is a rule only under the statement above.
    fn score(&self, subject: &Subject, outline: &Outline) -> (f32, bool) {
        let mut tally = Tally::EMPTY;
        subject.wording(outline, &mut |feature| _ = tally.add(feature.key));
        subject.analysis(outline, &mut |feature| _ = tally.add(feature.key));
        let benefit = if matches!(self.verdict, Verdict::Protected(_)) { BENEFIT } else { 0.0 };
        let alone = tally.score() + benefit;
        let Some(above) = self.above else { return (alone, false) };
        above.features(outline, &mut |feature| _ = tally.add(feature.key));
        let under = tally.score() + benefit;
        // A rule leaves its heading behind when it moves, so a heading may speak only for it.
        (if above.is_heading { under.max(alone) } else { under }, alone <= 0.0)
    }

    /// Every way that [`Self::score`] reads a sentence.
    pub fn samples(&self) -> Vec<Sample> {
        let mut samples = Vec::new();
        for (subject, outline) in self.subjects() {
            let alone = self.above.is_none_or(|above| above.is_heading).then_some(None);
            for above in alone.into_iter().chain(self.above.map(Some)) {
                let (mut tally, mut sample) = (Tally::EMPTY, Sample::default());
                let mut new = |feature: Feature| tally.add(feature.key).then_some(feature.key);
                subject.wording(&outline, &mut |feature| sample.wording.extend(new(feature)));
                subject.analysis(&outline, &mut |feature| sample.analysis.extend(new(feature)));
                if let Some(above) = above {
                    above.features(&outline, &mut |feature| sample.wording.extend(new(feature)));
                }
                samples.push(sample);
            }
        }
        samples
    }
}

/// For a rule that the word lists missed.
fn finding(subject: &Subject, outline: &Outline, needs_above: bool) -> Finding {
    let (sentence, frame) = (subject.sentence, subject.frame);
    let weighed = weightiest(subject, outline);
    let own = match (outline.gate, sentence.bans().next()) {
        (Some(gate), _) => Some((Force::Consent, gate)),
        (None, ban) => ban.map(|ban| (Force::Ban, ban.cue)),
    };
    let named = || {
        let kinds = [
            (SECRET, Category::Secrets),
            (MONEY, Category::Money),
            (ACCESS, Category::Access),
            (BRANCH | COMMIT, Category::History),
            (PRODUCTION, Category::Deploy),
            (SEND | AUDIENCE, Category::Outbound),
            (ERASE | BACKUP, Category::Delete),
        ];
        kinds.into_iter().find(|(roles, _)| sentence.has(*roles)).map(|(_, category)| category)
    };
    let cue = own.map(|(_, cue)| sentence.terms[cue].range.clone());
    Finding {
        category: outline
            .hazard
            .map(|hazard| hazard.category)
            .or(frame.covers)
            .or_else(named)
            .unwrap_or(Category::Other),
        force: own.map(|(force, _)| force).or(frame.force).unwrap_or(Force::Safeguard),
        cue: cue.or_else(|| weighed.first().filter(|_| frame.force.is_none()).cloned()),
        action: weighed.first().cloned(),
        object: None,
        weighed: Some(weighed),
        needs_above,
    }
}

/// The three words or listed phrases that add most to a sentence's score, in order.
fn weightiest(subject: &Subject, outline: &Outline) -> Vec<Range<usize>> {
    let mut pieces: Vec<(Range<usize>, f32)> = Vec::new();
    let mut after_character = false;
    for unit in subject.counted_units().iter().filter(|unit| unit.is_word) {
        let own = unit.start as usize..unit.end as usize;
        let term = subject.sentence.terms.iter().find(|term| term.range.contains(&own.start));
        let is_character = term.is_none() && !unit.is_latin;
        match pieces.last_mut() {
            Some((last, _)) if last.end > own.start => {}
            // Unlisted CJK characters are quoted as a run.
            Some((last, _)) if is_character && after_character && last.end == own.start && last.len() < 18 => {
                last.end = own.end
            }
            _ => pieces.push((term.map_or(own, |term| term.range.clone()), 0.0)),
        }
        after_character = is_character;
    }
    let mut tally = Tally::EMPTY;
    let mut share = |Feature { key, words }| {
        if tally.add(key) && !words.is_empty() {
            let first = pieces.partition_point(|(piece, _)| piece.end <= words.start);
            let count = pieces[first..].partition_point(|(piece, _)| piece.start < words.end);
            pieces[first..first + count].iter_mut().for_each(|(_, sum)| *sum += weight(key) as f32 / count as f32);
        }
    };
    subject.wording(outline, &mut share);
    subject.analysis(outline, &mut share);
    pieces.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut best: Vec<_> = pieces.into_iter().take(3).filter(|(_, sum)| *sum > 0.0).map(|(piece, _)| piece).collect();
    best.sort_by_key(|piece| piece.start);
    best
}
