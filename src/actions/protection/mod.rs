//! Actions on protected rules.

mod make_resident;

use super::Action;

pub static ACTIONS: &[&Action] = &[&make_resident::ACTION];
