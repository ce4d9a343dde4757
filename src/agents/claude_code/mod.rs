//! Claude Code, as observed in version 2.1.358.

mod access;
mod definitions;
mod header;
mod imports;
mod instructions;
mod listing;
mod memory;
mod model;
mod plugins;
mod rules;
mod settings;
mod skills;
mod start;
mod styles;
mod subagents;
mod syntax;

use super::{Abilities, Agent, Loader};
use crate::path;
use crate::tokens::Family;
use start::Start;

pub static AGENT: Agent = Agent {
    id: "claude-code",
    name: "Claude Code",
    family: Family::Claude48,
    is_used_in_project,
    is_used_by_user: |loader| loader.files.is_folder(&start::config_folder(loader.environment, loader.folder)),
    load,
    abilities: Abilities {
        expands_imports: true,
        strips_comments: true,
        scoped_rule_folders: &[".claude/rules"],
        skill_folders: &[".claude/skills"],
        human_only: &[],
    },
};

fn is_used_in_project(loader: &Loader) -> bool {
    let root = loader.files.git_root(loader.folder).unwrap_or(loader.folder);
    let mut folders = path::ancestors(loader.folder).take_while(|folder| folder.len() >= root.len());
    folders.any(|folder| {
        ["CLAUDE.md", "CLAUDE.local.md", ".claude"].iter().any(|name| loader.files.exists(&path::join(folder, name)))
    })
}

fn load(loader: &mut Loader) {
    let start = Start::new(loader.files, loader.environment, loader.folder);
    loader.context.problems.extend(start.settings.problems.iter().cloned());
    loader.context.model = start.model().map(str::to_owned);
    loader.context.family = model::Model::named(start.model()).family();
    instructions::load(loader, &start);
    if start.is_bare() {
        return;
    }
    let plugins = plugins::enabled(&start);
    styles::load(loader, &start, &plugins);
    subagents::load(loader, &start, &plugins);
    skills::load(loader, &start, &plugins);
}
