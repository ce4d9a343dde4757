//! A linear model's reading of each section: whether most sessions can do without it, which of its statements they
//! can't, and what says best when to read it. `models/sections` trains it.

pub mod evidence;
mod trigger;

pub use trigger::{TRIGGERS, Trigger};

use evidence::Signs;
use markdown::{Document, StatementKind};
use std::rc::Rc;
use std::sync::LazyLock;

/// Sorted records of five bytes: a sign's key in three, an output, and a signed weight. The biases have the key 0.
/// All first bytes come first, and so on, which packs to little more than half the size.
const WEIGHTS: &[u8] = include_bytes!("weights.bin");
const WEIGHT_STEP: f32 = 1.0 / 16.0;
/// The outputs. One for each of the [`TRIGGERS`] follows.
const SPARE: usize = 0;
const DUTY: usize = 1;
const OUTPUTS: usize = 2 + TRIGGERS.len();

pub struct Reading {
    /// The chance that an owner would let the section's own text move.
    pub spare: f32,
    chances: [f32; TRIGGERS.len()],
}

pub struct Readings {
    pub sections: Vec<Reading>,
    /// For each statement, the chance that most sessions need it even if its section moves.
    pub duties: Vec<f32>,
}

impl Readings {
    pub fn of(document: &Document) -> Rc<Self> {
        document.derived(|| {
            let mut duties = Vec::new();
            let read = |section: usize| {
                let (signs, statements) = evidence::of_section(document, section);
                let own = &document.statements()[document.sections()[section].statements.clone()];
                duties.extend(own.iter().zip(&statements).map(|(statement, signs)| match statement.kind {
                    StatementKind::Paragraph | StatementKind::Item { .. } => chance(sums(signs)[DUTY]),
                    _ => 0.0,
                }));
                let sums = sums(&signs);
                let odds: [f32; TRIGGERS.len()] = std::array::from_fn(|at| sums[DUTY + 1 + at].exp());
                let all: f32 = odds.iter().sum();
                Reading { spare: chance(sums[SPARE]), chances: odds.map(|odds| odds / all) }
            };
            let sections = (0..document.sections().len()).map(read).collect();
            Self { sections, duties }
        })
    }
}

impl Reading {
    pub fn chance_of(&self, trigger: Trigger) -> f32 {
        TRIGGERS.iter().zip(self.chances).find(|((_, it), _)| *it == trigger).map_or(0.0, |(_, chance)| chance)
    }

    /// The likeliest, with its chance.
    pub fn trigger(&self) -> (Trigger, f32) {
        let all = TRIGGERS.iter().map(|(_, trigger)| *trigger).zip(self.chances);
        all.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Trigger::Chapter, 0.0))
    }
}

fn sums(signs: &Signs) -> [f32; OUTPUTS] {
    static RECORDS: LazyLock<Vec<[u8; 5]>> = LazyLock::new(|| {
        let count = WEIGHTS.len() / 5;
        (0..count).map(|record| std::array::from_fn(|byte| WEIGHTS[byte * count + record])).collect()
    });
    let key = |record: &[u8; 5]| u32::from_be_bytes([0, record[0], record[1], record[2]]);
    let mut sums = [0.0; OUTPUTS];
    for (sign, strength) in signs.iter().chain(&[(0, 1.0)]) {
        let own = &RECORDS[RECORDS.partition_point(|record| key(record) < *sign)..];
        for [.., output, weight] in own.iter().take_while(|record| key(record) == *sign) {
            sums[usize::from(*output)] += f32::from(weight.cast_signed()) * WEIGHT_STEP * strength;
        }
    }
    sums
}

pub fn chance(sum: f32) -> f32 {
    1.0 / (1.0 + (-sum).exp())
}
