//! Checks on protected rules.

pub mod guard;

use super::Check;

pub static CHECKS: &[&Check] = &[&guard::UNLOADED, &guard::REWORDED, &guard::REMOVED];
