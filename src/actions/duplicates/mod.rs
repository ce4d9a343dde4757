//! Actions on duplicates.

use super::Action;

pub static ACTIONS: &[&Action] = &[];
