//! Actions on protected rules.

use super::Action;

pub static ACTIONS: &[&Action] = &[];
