//! How two statements relate, by their text alone.

mod cover;
mod lexicon;
mod reading;
mod slots;
mod spelling;
mod terms;
mod verdict;

pub use verdict::Verdict;

pub(super) use lexicon::{Class, Lexicon, Rivalry, Tag};
pub(super) use reading::{Reading, wording};
pub(super) use spelling::extend;
pub(super) use terms::{Term, split};
pub(super) use verdict::{MAX_TERMS, disagree};

use crate::memo::{self, Memo};
use std::rc::Rc;

thread_local! {
    static READINGS: Memo<Rc<Reading>> = Memo::new(1024);
    static VERDICTS: Memo<Verdict> = Memo::new(8192);
}

pub(super) fn reading(text: &str) -> Rc<Reading> {
    READINGS.with(|readings| readings.get_or(memo::hash(text), || Rc::new(Reading::new(text))))
}

/// The order of `a` and `b` doesn't matter.
pub fn compare(a: &str, b: &str) -> Verdict {
    if a == b {
        return Verdict::Same;
    }
    let (a, b) = (a.min(b), a.max(b));
    let key = memo::hash_after(memo::hash(a), b);
    VERDICTS.with(|verdicts| verdicts.get_or(key, || verdict::judge(&reading(a), &reading(b))))
}

/// Whether `kept` says everything that `removed` says.
pub fn covers(kept: &str, removed: &str) -> bool {
    kept == removed || cover::covers(&reading(kept), &reading(removed))
}
