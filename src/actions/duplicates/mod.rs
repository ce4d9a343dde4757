//! Actions on duplicates.

mod remove_duplicate;

use super::Action;

pub static ACTIONS: &[&Action] = &[&remove_duplicate::ACTION];
