//! Names of files, sections and scripts that are no longer there.

mod commands;
pub mod cues;
pub mod expected;
mod manifests;
pub mod missing_path;
mod missing_script;
pub mod suggestion;

use super::Check;
use crate::context::{Entry, Role};
use crate::files::Tree;
use crate::project::Project;
use std::rc::Rc;

pub static CHECKS: &[&Check] = &[&missing_path::CHECK, &missing_script::CHECK];

fn tree(project: &Project) -> Rc<Tree> {
    project.files.tree(&project.root)
}

/// Skills, commands and sub-agents are often written for any project, so what they name need not be in this one.
fn is_portable(entry: &Entry) -> bool {
    matches!(entry.role, Role::Skill | Role::Command | Role::SubAgent | Role::OutputStyle | Role::Memory)
}
