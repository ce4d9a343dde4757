//! Checks on text that is said twice.

use super::Check;

pub static CHECKS: &[&Check] = &[];
