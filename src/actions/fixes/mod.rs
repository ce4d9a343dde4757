//! Fixes for faults that the checks find.

use super::Action;

pub static ACTIONS: &[&Action] = &[];
