//! Finds the units that resemble a given one, at a cost that doesn't grow with their number.

use super::sketch::{Print, Sketch, Unit};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many texts one search looks at, besides those with the very same wording. It takes the rarest
/// words first, and a copy that shares most words shares one of those.
const BUDGET: usize = 24;
const RAREST: usize = 4;
const SAME_WORDING_BUDGET: usize = 8;

/// A unit, by the position of its sketch among those indexed.
#[derive(Clone, Copy, Default)]
pub struct Occurrence {
    pub sketch: u32,
    pub unit: u32,
}

/// Lists of values, one for each number below a bound.
struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    fn new(bound: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0; bound + 1];
        pairs.iter().for_each(|(list, _)| starts[*list as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut values = vec![T::default(); pairs.len()];
        for (list, value) in pairs.iter().rev() {
            starts[*list as usize] -= 1;
            values[starts[*list as usize] as usize] = *value;
        }
        Self { starts, values }
    }

    #[inline]
    fn get(&self, list: u32) -> &[T] {
        &self.values[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

/// Each distinct text is indexed once, however often it occurs.
pub struct Index {
    prints: Vec<Print>,
    wordings: Vec<u32>,
    occurrences: Lists<Occurrence>,
    by_wording: Lists<u32>,
    by_key: Lists<u32>,
    wording_mask: u32,
    key_mask: u32,
}

impl Index {
    pub fn new(sketches: &[Rc<Sketch>]) -> Self {
        let count: usize = sketches.iter().map(|sketch| sketch.units.len()).sum();
        let wording_mask = count.next_power_of_two() as u32 - 1;
        let key_mask = (count * 4).next_power_of_two() as u32 - 1;
        let mut texts = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let (mut prints, mut wordings) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (mut occurrences, mut keys) = (Vec::with_capacity(count), Vec::with_capacity(count * 10));
        for (position, sketch) in (0..).zip(sketches) {
            for (number, unit) in (0..).zip(&sketch.units) {
                let text = *texts.entry(unit.hash).or_insert_with(|| {
                    let text = prints.len() as u32;
                    prints.push(unit.print);
                    wordings.push(unit.wording);
                    keys.extend(sketch.keys(unit).iter().map(|key| (key & key_mask, text)));
                    text
                });
                occurrences.push((text, Occurrence { sketch: position, unit: number }));
            }
        }
        let by_wording: Vec<_> = wordings.iter().map(|wording| wording & wording_mask).zip(0..).collect();
        Self {
            occurrences: Lists::new(prints.len(), &occurrences),
            by_wording: Lists::new(wording_mask as usize + 1, &by_wording),
            by_key: Lists::new(key_mask as usize + 1, &keys),
            prints,
            wordings,
            wording_mask,
            key_mask,
        }
    }

    /// Replaces `found` with the texts worth comparing with `unit`, those of the same wording first.
    #[inline(never)]
    pub fn search(&self, unit: &Unit, keys: &[u32], found: &mut Vec<u32>) {
        found.clear();
        let same_wording = self.by_wording.get(unit.wording & self.wording_mask).iter().take(SAME_WORDING_BUDGET);
        found.extend(same_wording.filter(|text| self.wordings[**text as usize] == unit.wording));
        // A word that only the unit itself has leads nowhere.
        let own = found.len().min(1);
        // Each list as its length and then its number, so that keeping the least takes no branch.
        let mut rarest = [u64::MAX; RAREST];
        for key in keys {
            let length = self.by_key.get(key & self.key_mask).len();
            let mut list = if length > own { (length as u64) << 32 | u64::from(key & self.key_mask) } else { u64::MAX };
            for place in &mut rarest {
                (*place, list) = (list.min(*place), list.max(*place));
            }
        }
        let mut budget = BUDGET;
        for list in rarest.into_iter().take_while(|list| *list != u64::MAX) {
            let texts = self.by_key.get(list as u32);
            if texts.len() > budget && budget < BUDGET {
                break;
            }
            for text in &texts[..texts.len().min(budget)] {
                if unit.print.resembles(&self.prints[*text as usize]) && !found.contains(text) {
                    found.push(*text);
                }
            }
            budget = budget.saturating_sub(texts.len());
        }
    }

    /// In order.
    pub fn occurrences(&self, text: u32) -> &[Occurrence] {
        self.occurrences.get(text)
    }
}
