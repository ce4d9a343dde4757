//! The project's optional `context-diet.json`.

use crate::files::Files;
use crate::path;
use crate::tokens::Family;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    pub agents: Vec<String>,
    pub tokenizer: Option<Family>,
    /// Patterns, relative to the project's root.
    pub human_only: Vec<String>,
    /// Why the file could not be used.
    #[serde(skip)]
    pub problem: Option<String>,
}

impl Config {
    /// The config for an agent started in `folder`, inside the project at `root`.
    pub fn load(files: &Files, root: &str, folder: &str) -> Self {
        let mut folders = path::ancestors(folder).take_while(|above| path::is_within(above, root));
        let Some(file) = folders.find_map(|above| files.read(&path::join(above, "context-diet.json")).ok()) else {
            return Self::default();
        };
        serde_json::from_str(file.unmarked_text())
            .unwrap_or_else(|error| Self { problem: Some(format!("context-diet.json: {error}")), ..Self::default() })
    }
}
