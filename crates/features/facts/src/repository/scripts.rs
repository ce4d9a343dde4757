//! The scripts and targets that a project defines.

use crate::commands::Runner;
use analysis::project::Project;
use base::path;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// From every manifest of the project: a command may be meant for any of its folders.
#[derive(Default)]
pub struct Defined {
    pub names: FxHashSet<String>,
    /// The fixed start and end of each name that make computes, such as `test-%`.
    patterns: Vec<(String, String)>,
    /// False when there is no manifest, or one can't be understood.
    is_known: bool,
    /// A written project that has no makefile, and nothing that writes one.
    pub has_no_makefile: bool,
}

impl Defined {
    pub fn of(project: &Project, runner: Runner) -> Rc<Self> {
        project.files.memo(&format!("{runner:?}{}", project.root), || match runner {
            Runner::Package => scripts(project, "package.json"),
            Runner::Composer => scripts(project, "composer.json"),
            Runner::Make => targets(project),
        })
    }

    pub fn lacks(&self, name: &str) -> bool {
        let fits = |(start, end): &(String, String)| name.starts_with(start) && name.ends_with(end);
        self.is_known && !self.names.contains(name) && !self.patterns.iter().any(fits)
    }
}

/// Whether `folder` is a package that has scripts, but not this one.
pub fn package_lacks(project: &Project, folder: &str, name: &str) -> bool {
    let file = path::join(folder, "package.json");
    let manifest = project.files.read(&file).map(|document| super::values(&file, &document));
    manifest.is_ok_and(|it| it["scripts"].as_object().is_some_and(|scripts| !scripts.contains_key(name)))
}

/// Those of all its packages and makefiles, in order.
pub fn script_names(project: &Project) -> Vec<String> {
    let defined = [Runner::Package, Runner::Make].map(|runner| Defined::of(project, runner));
    let names: std::collections::BTreeSet<&String> = defined.iter().flat_map(|defined| &defined.names).collect();
    names.into_iter().cloned().collect()
}

fn scripts(project: &Project, manifest: &str) -> Defined {
    let tree = project.files.tree(&project.root);
    let mut defined = Defined::default();
    for file in tree.named(manifest) {
        let document = project.files.read(file).unwrap_or_default();
        let manifest = super::values(file, &document);
        if manifest.is_object() {
            defined
                .names
                .extend(manifest["scripts"].as_object().into_iter().flat_map(|scripts| scripts.keys().cloned()));
            defined.is_known = true;
        } else if path::folder(file) == &*project.root {
            return Defined::default();
        }
    }
    defined
}

fn targets(project: &Project) -> Defined {
    let tree = project.files.tree(&project.root);
    let is_makefile = |file: &&Rc<str>| {
        let name = path::name(file);
        name.starts_with("Makefile") || ["makefile", "GNUmakefile"].contains(&name) || name.ends_with(".mk")
    };
    let mut defined = Defined::default();
    for file in tree.files.iter().filter(is_makefile) {
        let document = project.files.read(file).unwrap_or_default();
        defined.is_known = true;
        let text = document.unmarked_text().replace("\\\r\n", " ").replace("\\\n", " ");
        for line in text.lines().filter(|line| !line.starts_with(['\t', '#'])) {
            let is_unread =
                |name: &str| !name.ends_with(".env") && !tree.named(path::name(name)).iter().any(|it| is_makefile(&it));
            let included = line.trim_start_matches(['-', ' ']).strip_prefix("include ");
            if included.is_some_and(|names| names.split_whitespace().any(is_unread)) || line.contains("$(eval") {
                return Defined::default();
            }
            let Some((names, rest)) = line.split_once(':') else { continue };
            if !names.contains('=') && !rest.trim_start_matches(':').starts_with('=') {
                names.split_whitespace().for_each(|name| defined.add_target(name));
            }
        }
    }
    // These write a Makefile with targets of their own.
    if ["CMakeLists.txt", "configure.ac", "configure", "Makefile.PL"].iter().any(|name| !tree.named(name).is_empty()) {
        return Defined { is_known: false, ..defined };
    }
    defined.has_no_makefile = !defined.is_known
        && !tree.is_cut_short
        && tree.named(".gitmodules").is_empty()
        && !project.files.is_ignored(&project.root, &path::join(&project.root, "Makefile"))
        && super::sources::is_written(project, &project.root);
    defined
}

impl Defined {
    fn add_target(&mut self, name: &str) {
        match (name.find(['%', '$']), name.rfind(['%', ')', '}'])) {
            (Some(start), Some(end)) => self.patterns.push((name[..start].to_owned(), name[end + 1..].to_owned())),
            _ if name == ".DEFAULT" => self.patterns.push(Default::default()),
            _ => drop(self.names.insert(name.to_owned())),
        }
    }
}
