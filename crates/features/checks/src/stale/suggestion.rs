//! The file that a wrong path most likely means.

use agents::context::{Entry, Import};
use analysis::project::Project;
use base::path;
use markdown::is_document;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The project's files and folders, by their name in lower case.
pub struct Places(FxHashMap<String, Vec<Rc<str>>>);

impl Places {
    pub fn of(project: &Project) -> Rc<Self> {
        project.files.memo(&project.root, || {
            let (tree, mut places) = (super::tree(project), FxHashMap::<String, Vec<Rc<str>>>::default());
            for place in tree.files.iter().chain(&tree.folders[1..]) {
                places.entry(path::name(place).to_lowercase()).or_default().push(place.clone());
            }
            Self(places)
        })
    }

    pub fn named(&self, name: &str) -> &[Rc<str>] {
        self.0.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }
}

/// Names that every other folder has, so that finding one elsewhere means nothing.
const COMMON: [&str; 15] = [
    "readme", "index", "main", "mod", "lib", "types", "utils", "config", "skill", "agents", "claude", "__init__",
    "page", "layout", "route",
];

/// The one place with the missing path's name, or the only one of several whose folders match it best.
pub fn moved(project: &Project, missing: &str) -> Option<Rc<str>> {
    let places = Places::of(project);
    let candidates = places.named(path::name(missing));
    let shared = |place: &Rc<str>| {
        place.rsplit('/').zip(missing.rsplit('/')).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
    };
    let most = candidates.iter().map(shared).max()?;
    let mut best = candidates.iter().filter(|place| shared(place) == most);
    let only = best.next().filter(|_| best.next().is_none())?;
    let top = path::below(missing, &project.root).and_then(|rest| rest.split_once('/')).map_or("", |(top, _)| top);
    // Source files in unrelated trees often share a name.
    // So do a document and the command that writes it.
    let rest = path::relative(&project.root, only);
    let is_command = rest.starts_with('.') && path::name(path::folder(only)) == "commands";
    let is_related = is_document(missing) && !is_command || rest.split('/').any(|name| name == top);
    let is_telling = path::extension(missing).is_some() && !COMMON.contains(&&*path::stem(missing).to_lowercase());
    (most > 1 || is_telling && is_related).then(|| only.clone())
}

/// The file that an import whose target is missing most likely means.
pub fn for_import(project: &Project, holder: &Entry, import: &Import) -> Option<String> {
    let folder = path::folder(&holder.real);
    let written = path::relative(folder, &import.target);
    let readings =
        [path::join(&project.root, &written), path::join(&project.folder, &written), format!("{}.md", import.target)];
    let meant = readings.into_iter().find(|reading| project.files.is_file(reading)).or_else(|| {
        let is_inside = path::is_within(&import.target, &project.root);
        is_inside.then(|| moved(project, &import.target))?.map(|found| found.to_string())
    })?;
    (project.files.is_file(&meant) && project.files.real(&meant) != holder.real).then_some(meant)
}
