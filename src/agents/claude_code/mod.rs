//! Claude Code.

use super::{Abilities, Agent, Loader};
use crate::context::Sent;
use crate::tokens::Family;
use crate::{path, text};

pub static AGENT: Agent = Agent {
    id: "claude-code",
    name: "Claude Code",
    family: Family::Claude48,
    is_used_in_project: |loader| loader.files.exists(&path::join(loader.folder, "CLAUDE.md")),
    is_used_by_user: |loader| loader.files.exists(&path::join(&loader.environment.home, ".claude")),
    load,
    abilities: Abilities {
        expands_imports: true,
        strips_comments: true,
        scoped_rule_folders: &[".claude/rules"],
        skill_folders: &[".claude/skills"],
        human_only: &[],
    },
};

fn load(loader: &mut Loader) {
    let path = path::join(loader.folder, "CLAUDE.md");
    if let Some(document) = loader.read(&path) {
        let sent = Sent::source(text::trimmed(document.text(), document.body_start()..document.text().len()));
        loader.push(loader.entry(&path, document, sent.into()));
    }
}
