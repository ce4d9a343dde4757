//! Which resident sections grew or shrank.

use crate::project::Project;
use crate::text::grouped;
use serde::Serialize;
use tsify::Tsify;

/// Resident tokens in committed files.
#[derive(Debug, Serialize, Tsify)]
pub struct Growth {
    pub agent: &'static str,
    pub before: usize,
    pub after: usize,
    /// Those that changed, the largest change first.
    pub sections: Vec<SectionGrowth>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SectionGrowth {
    pub path: String,
    pub heading: String,
    pub before: usize,
    pub after: usize,
}

pub fn between(_base: &Project, _project: &Project, _show: &dyn Fn(&str) -> String) -> Vec<Growth> {
    Vec::new()
}

impl Growth {
    pub(super) fn headline(&self) -> String {
        let (name, after) = (crate::agents::name(self.agent), grouped(self.after));
        match self.before == self.after {
            true => format!("{name}: {after} resident tokens, unchanged"),
            false => {
                format!(
                    "{name}: {} → {after} resident tokens ({})",
                    grouped(self.before),
                    signed(self.before, self.after)
                )
            }
        }
    }
}

/// `+1,200` or `-35`.
pub(super) fn signed(before: usize, after: usize) -> String {
    format!("{}{}", if after < before { '-' } else { '+' }, grouped(before.abs_diff(after)))
}
