//! Caches by content, so that a keystroke costs what it changed.

use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// The hash of `text` following whatever gave `seed`.
pub fn hash_after(seed: u64, text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), seed)
}

/// Remembers between `capacity` and twice that many values, the recently used ones, so memory stays flat.
pub struct Memo<V> {
    capacity: usize,
    recent: RefCell<FxHashMap<u64, V>>,
    older: RefCell<FxHashMap<u64, V>>,
}

impl<V: Clone> Memo<V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, recent: RefCell::default(), older: RefCell::default() }
    }

    pub fn get_or(&self, key: u64, compute: impl FnOnce() -> V) -> V {
        if let Some(value) = self.recent.borrow().get(&key) {
            return value.clone();
        }
        let kept = self.older.borrow_mut().remove(&key);
        let value = kept.unwrap_or_else(compute);
        let mut recent = self.recent.borrow_mut();
        if recent.len() >= self.capacity {
            self.older.replace(std::mem::take(&mut recent));
        }
        recent.insert(key, value.clone());
        value
    }
}

/// One lazily computed value per type. It lets a later layer cache on an earlier layer's object.
#[derive(Default)]
pub struct Derived(RefCell<Vec<std::rc::Rc<dyn std::any::Any>>>);

impl Derived {
    pub fn get_or<T: 'static>(&self, compute: impl FnOnce() -> T) -> std::rc::Rc<T> {
        let known = self.0.borrow().iter().find(|value| value.is::<T>()).cloned();
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let value = std::rc::Rc::new(compute());
            self.0.borrow_mut().push(value.clone());
            value
        })
    }
}
