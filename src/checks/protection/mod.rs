//! Checks on protected rules.

use super::Check;

pub static CHECKS: &[&Check] = &[];
