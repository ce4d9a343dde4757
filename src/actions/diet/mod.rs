//! Actions that move text out of the resident context.

use super::Action;

pub static ACTIONS: &[&Action] = &[];
