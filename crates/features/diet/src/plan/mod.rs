//! The diet: a verdict for every resident section, and the way from that proposal to written files and back.
//!
//! `rulings` says what can move, by `spare`, `obstacles` and `merit`, and `choice` what will. `imports`, `moves` and
//! `propose` make steps of that, and `build` turns steps into a Change. A `trial` inspects, measures and verifies them:
//! for `settle`, which makes a Plan, and again for `verify`, which carries one out.

mod build;
mod candidates;
mod choice;
pub mod cold_memory;
mod description;
mod emptied;
mod format;
pub(crate) mod imports;
mod inspect;
mod memory;
mod merit;
mod mirrored;
pub mod mirrors;
mod moves;
mod obstacles;
pub mod own_skill;
mod personal;
mod propose;
mod quoted;
mod refused;
mod render;
mod repeated_facts;
pub mod review;
mod reworded;
mod rulings;
pub mod settings;
mod settle;
mod shape;
mod spare;
mod stakes;
mod ties;
mod trial;
mod verify;

pub use crate::moves::Method;
pub use format::{Candidate, Doubtful, Lines, Loss, Plan, Quote, Rehearsed, Step, Verdict};
pub use memory::Remembered;
pub use propose::{propose, propose_for, propose_within};
pub use refused::Refused;
pub use settle::Settled;
pub use verify::Checked;

use agents::Agent;
use agents::context::{Context, Reach};
use analysis::project::{Choices, Project};
use base::text::printable;
use edit::{Refusal, stored};
use std::rc::Rc;
use tokens::Family;

impl Plan {
    fn focused(&self, project: &Project) -> Result<(Project, Rc<Context>), Refusal> {
        let unknown = || Refusal(format!("Unknown agent \"{}\".", printable(&self.agent)));
        Ok(focused(project, Some(agents::by_id(&self.agent).ok_or_else(unknown)?), Some(self.tokenizer)))
    }
}

/// The project with one agent chosen, by default the first, and that agent's Context.
fn focused(project: &Project, agent: Option<&'static Agent>, tokenizer: Option<Family>) -> (Project, Rc<Context>) {
    let agent = agent.or_else(|| project.agents().first().copied()).unwrap_or(agents::AGENTS[0]);
    let choices = Choices { agents: vec![agent], tokenizer: tokenizer.or(project.choices.tokenizer) };
    let project = Project::new(project.files.clone(), project.environment.clone(), &project.folder, choices);
    let context = project.context(agent, Reach::Start);
    (project, context)
}

fn fingerprint_of(project: &Project, shown: &str) -> String {
    project
        .files
        .read(&project.locate(shown))
        .map_or_else(|_| "new".to_owned(), |file| stored::fingerprint(file.text()))
}
