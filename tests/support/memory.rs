//! A disk in memory.

use context_diet::files::{Child, Host, Kind, Unavailable};
use context_diet::path;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct MemoryHost(BTreeMap<String, (Kind, Vec<u8>)>);

impl MemoryHost {
    pub fn file(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.add(path, Kind::File, content.into());
    }

    pub fn link(&mut self, path: &str, target: &str) {
        self.add(path, Kind::Link, target.into());
    }

    pub fn folder(&mut self, path: &str) {
        self.add(path, Kind::Folder, Vec::new());
    }

    fn add(&mut self, path: &str, kind: Kind, content: Vec<u8>) {
        for folder in path::ancestors(path).skip(1) {
            self.0.entry(folder.to_owned()).or_insert((Kind::Folder, Vec::new()));
        }
        self.0.insert(path.to_owned(), (kind, content));
    }
}

impl Host for MemoryHost {
    fn kind(&self, path: &str) -> Option<Kind> {
        Some(self.0.get(path).map_or(Kind::Missing, |(kind, _)| *kind))
    }

    fn link_target(&self, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.0[path].1).into_owned())
    }

    fn list(&self, folder: &str) -> Option<Vec<Child>> {
        let below = self.0.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
        let children = below.filter(|(path, _)| path::parent(path) == Some(folder));
        Some(children.map(|(path, (kind, _))| Child { name: path::name(path).to_owned(), kind: *kind }).collect())
    }

    fn read(&self, path: &str) -> Option<Result<Vec<u8>, Unavailable>> {
        Some(self.0.get(path).map(|(_, content)| content.clone()).ok_or(Unavailable::Missing))
    }

    fn asset(&self, name: &str) -> Option<Result<Vec<u8>, Unavailable>> {
        let built = format!("{}/pkg/assets/{name}", env!("CARGO_MANIFEST_DIR"));
        Some(Ok(std::fs::read(&built).unwrap_or_else(|_| panic!("{built} is missing: run `npm run build`"))))
    }
}
