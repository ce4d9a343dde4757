//! The core of context-diet. It decides everything and does no I/O; `docs/architecture.md` has the map.

pub mod actions;
pub mod agents;
pub mod change;
pub mod checks;
pub mod config;
pub mod context;
pub mod cost;
pub mod document;
pub mod duplicates;
pub mod editor;
pub mod files;
pub mod guard;
pub mod memo;
pub mod path;
pub mod payload;
pub mod plan;
pub mod project;
pub mod protection;
pub mod read;
pub mod references;
pub mod report;
pub mod text;
pub mod tokens;
pub mod usage;
pub mod wasm;
pub mod workspace;
