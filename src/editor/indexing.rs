//! The first analysis of a tree, in steps short enough to answer the editor in between.

use crate::context::Reach;
use crate::project::Project;
use crate::protection;
use serde::Serialize;
use tsify::Tsify;

/// About 20 ms of work.
const BYTES_PER_STEP: usize = 128 << 10;

#[derive(Debug, Serialize, Tsify)]
pub struct Indexed {
    pub done: usize,
    pub total: usize,
}

/// Fills the caches of the next few files after the first `done`.
pub fn step(project: &Project, mut done: usize) -> Indexed {
    let contexts: Vec<_> = project.checked_agents().iter().map(|agent| project.context(agent, Reach::Tree)).collect();
    let mut bytes = 0;
    for entry in contexts.iter().flat_map(|context| &context.entries).skip(done) {
        entry.document.mentions();
        protection::rules(project, &entry.real, &entry.document);
        done += 1;
        bytes += entry.document.text().len();
        if bytes >= BYTES_PER_STEP {
            break;
        }
    }
    Indexed { done, total: contexts.iter().map(|context| context.entries.len()).sum() }
}
