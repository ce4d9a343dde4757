//! Paths that nobody expects to find in a checkout.

use agents::context::{Entry, Role};
use analysis::project::Project;
use base::path;
use language::lists::facts::{LEXICON, STARTER};
use language::units;
use std::borrow::Cow;

const OUTPUTS: &str = "dist build out target node_modules coverage tmp temp .tmp .cache .next .nuxt .turbo .venv venv \
    __pycache__ .git generated __generated__ gen logs vendor _site _build .output";
const STAND_INS: &str = "foo baz qux xxx xx yyy xyz nnn nnnn yyyy your my some something somefile placeholder \
    filename whatever here mycommand myfile myapp myfeature mymodule myservice";
const KINDS_OF_FOLDER: &str =
    "feature module component entity category topic folder dir directory sub subdir subfolder";
const EXTENSIONS: &str = "md mdc mdx markdown txt rst adoc json jsonc jsonl yaml yml toml xml csv html css scss less js \
    jsx mjs cjs ts tsx mts cts py pyi rb go rs java kt kts scala c cc cpp h hpp cs swift sh bash zsh fish ps1 bat ini \
    cfg conf sql graphql proto prisma tf vue svelte astro php lua dart ex exs nix gradle lock png jpg svg gif pdf";
const SOURCES: &str = "js jsx mjs cjs ts tsx py rb go rs java kt c cc cpp cs swift sh ps1 vue svelte php dart ex";
const FILLED_AT_RUN_TIME: &str = "data output outputs uploads downloads cache backup backups results reports storage log \
    media static public assets images bin archive sessions state memory checkpoints artifacts exports screenshots secrets \
    worktrees debug";
const TEMPLATES: &str = "template templates assets fixtures __fixtures__ testdata";
const SAMPLES: &str = "template example sample fixture testdata starter scaffold archive";
const PLANS: &str = "plan roadmap proposal todo backlog";
const RECORDS: &str = "changelog history archive archived archives";
const UNKEPT: &str = "taskmaster .taskmaster openspec .specify .bmad-core _bmad bmad vendor third_party archive";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn last_word(name: &str) -> &str {
    name.rsplit(['-', '_']).next().unwrap_or(name)
}

/// `path/to/file.md`, `src/YourComponent.tsx`, `notes/YYYY-MM-DD.md`, `docs/{topic}.md`.
pub fn is_placeholder(written: &str) -> bool {
    let written = &*without_route_parameters(written);
    let spaced: String = written.chars().flat_map(|c| [if c.is_uppercase() { ' ' } else { '\0' }, c]).collect();
    let spaced = spaced.replace('\0', "");
    let (is_gap, lowered) = (|c: char| !c.is_alphanumeric(), spaced.to_lowercase());
    let stem = path::stem(written);
    written.contains(['<', '>', '{', '}', '[', ']', '$', '*', '…', '%'])
        || written.contains("...")
        || stem.bytes().take_while(u8::is_ascii_digit).count() >= "YYYYMMDD".len()
        || written.to_lowercase().contains("path/to")
        || written.split(is_gap).chain(spaced.split(is_gap)).any(|word| is_among(STAND_INS, word))
        || written.split(is_gap).any(|word| ["X", "Y", "N", "NN", "vN", "vX", "NAME"].contains(&word) || word.starts_with("YYYY"))
        || written.split(is_gap).any(ends_in_a_counter)
        || written
            .split('/')
            .map(path::stem)
            .any(|part| ["-name", "_name", "Name", "名", "名称", "名稱", "名前"].iter().any(|end| part.ends_with(end)))
        || lowered.match_indices(" name").any(|(at, _)| KINDS_OF_FOLDER.split(' ').any(|kind| lowered[..at].ends_with(kind)))
        || is_among("file name example topic feature bar", stem.split('.').next().unwrap_or(stem))
        // `AGENTS.md/CLAUDE.md` is a choice of two.
        || written.contains(".md/")
}

/// `partNN` and `stepXX`, unlike `CNN` and `cuDNN`. `kNN` has too short a stem.
fn ends_in_a_counter(word: &str) -> bool {
    let stem = word.trim_end_matches(['N', 'X']);
    let is_counter = ["NN", "NNN", "NNNN", "XX", "XXX"].contains(&&word[stem.len()..]);
    is_counter && stem.len() > 1 && stem.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether the README's title calls the project a template, whose users fill its folders.
pub(crate) fn is_template(project: &Project) -> bool {
    let Ok(readme) = project.files.read(&path::join(&project.root, "README.md")) else { return false };
    let title = readme.sections().iter().map(|it| readme.ending(it.heading.clone(), 200)).find(|it| !it.is_empty());
    let title = title.unwrap_or_default().trim_end_matches(|c: char| !c.is_alphanumeric());
    LEXICON.find_among(title, &units::all(title), STARTER).of(STARTER).any(|word| word.range.end == title.len())
}

/// `app/posts/[id]/` is the very name of a folder, unlike `app/[feature]/`.
pub fn without_route_parameters(written: &str) -> Cow<'_, str> {
    if !written.contains("/[") || !written.split('/').any(|name| is_among("app pages routes", name)) {
        return written.into();
    }
    let is_parameter = |name: &str| {
        let inner = name.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        inner.is_some_and(|it| it.starts_with("...") || it.ends_with("Id") || is_among("id slug locale lang token", it))
    };
    written.split('/').map(|name| if is_parameter(name) { "id" } else { name }).collect::<Vec<_>>().join("/").into()
}

/// `feature` in `tests/feature/a.ts` stands for any feature, unless the project has a folder of that name.
pub fn names_a_kind_of_folder(name: &str) -> bool {
    is_among(KINDS_OF_FOLDER, name)
}

/// Git keeps no empty folder, and these fill up while the program runs.
pub fn is_filled_at_run_time(folder: &str) -> bool {
    is_among(FILLED_AT_RUN_TIME, path::name(folder).trim_start_matches('.'))
}

pub fn has_file_extension(path: &str) -> bool {
    path::extension(path).is_some_and(|extension| is_among(EXTENSIONS, extension))
}

pub fn is_source(path: &str) -> bool {
    path::extension(path).is_some_and(|extension| is_among(SOURCES, extension))
}

/// `cart.test.ts` or `cart.spec.ts`.
pub fn is_test(path: &str) -> bool {
    path::extension(path::stem(path)).is_some_and(|kind| is_among("test spec", kind))
}

/// `service.ts` may stand for `user.service.ts`.
pub fn is_short_for_a_file(project: &Project, name: &str) -> bool {
    let is_longer = |file: &str| file.strip_suffix(name).is_some_and(|it| it.ends_with(['.', '-', '_']));
    project.files.tree(&project.root).files.iter().any(|file| is_longer(file))
}

/// `vite.config.ts` and `.eslintrc.json`, whose tools take any of several extensions.
pub fn is_tool_settings(name: &str) -> bool {
    let stem = path::stem(name);
    stem.ends_with(".config") && !stem.starts_with('.') && is_source(name)
        || is_among(".eslintrc .prettierrc .babelrc", stem)
}

/// `.env.example`, which is committed in place of `.env`.
pub fn is_env_template(name: &str) -> bool {
    name.starts_with(".env") && path::extension(name).is_some_and(|it| is_among("example sample template", it))
}

/// Whether a word that ends like a file may be a package or a person: `next.js`, `scope/chart.js`, `jo.go`.
pub fn could_be_a_name(word: &str) -> bool {
    word.matches('/').count() < 2 && !path::extension(word).is_some_and(|it| is_among("json yaml yml toml xml", it))
}

/// Whether git ignores it, a build writes it, one person keeps it, or it is in a submodule that isn't checked out.
pub fn is_absent_by_design(project: &Project, path: &str) -> bool {
    let Some(rest) = path::below(path, &project.root) else { return false };
    let files = &project.files;
    let present = path::ancestors(path).find(|above| files.exists(above)).unwrap_or(&project.root);
    let absent = path::below(path, present).unwrap_or(rest);
    let is_submodule = || {
        let modules = files.read(&path::join(&project.root, ".gitmodules")).unwrap_or_default();
        let folders = modules.text().lines().filter_map(|line| line.trim().strip_prefix("path")?.split_once('='));
        folders.map(|(_, folder)| folder.trim()).any(|folder| path::is_within(rest, folder))
    };
    let is_personal = |name: &str| (name.starts_with(".env") || name.contains(".local")) && !is_env_template(name);
    absent.split('/').any(|part| is_among(OUTPUTS, part) || is_personal(part))
        || rest.starts_with(".git/")
        // A tool writes `graph-out/` or `.lint_cache/` at the top.
        || rest.split_once('/').is_some_and(|(top, _)| absent == rest && is_among("out output cache", last_word(top)))
        // A tool's settings file is made when it is first needed.
        || rest.starts_with('.') && rest.ends_with("/settings.json")
        || files.is_ignored(&project.root, path)
        || files.is_ignored(&project.root, &path::join(path, "_"))
        // Unity keeps a record of a folder that is empty, which git drops.
        || !has_file_extension(path) && files.is_file(&format!("{}.meta", path.trim_end_matches('/')))
        || is_submodule()
}

/// Whether a file is not meant to describe the repository as it is: an imported plan, one that is to be copied into
/// other projects, or one that nobody here keeps up, such as a tool's, a dependency's or an archived one.
pub fn describes_another_state(project: &Project, entry: &Entry) -> bool {
    let folders = path::below(path::folder(&entry.real), &project.folder).unwrap_or("");
    folders.split('/').any(|name| is_among(TEMPLATES, name) || is_among(UNKEPT, name))
        || entry.role == Role::Import && is_among(PLANS, last_word(path::stem(&entry.real)))
        || ships_with_skill(project, &entry.real)
}

/// Whether it lies in a folder that is for other projects, or for tests.
pub fn is_sample(project: &Project, file: &str) -> bool {
    let folders = path::below(path::folder(file), &project.folder).unwrap_or("").to_lowercase();
    SAMPLES.split(' ').any(|word| folders.contains(word))
}

/// A main file in a sub-folder that holds documents and no source. Unless that is the project's manual, it is mostly a
/// copy that nobody keeps up.
pub fn is_filed_away(project: &Project, file: &str) -> bool {
    struct IsFiledAway(bool);
    let folder = path::folder(file);
    let is_below = path::below(folder, &project.folder)
        .is_some_and(|it| !it.is_empty() && !it.starts_with('.') && !it.contains("/."));
    let find = || {
        let tree = project.files.tree(&project.root);
        let inside = || tree.files.iter().filter(|it| path::is_within(it, folder));
        IsFiledAway(
            inside().filter(|it| markdown::is_document(it)).count() > 3
                && !inside().any(|it| is_source(it))
                && crate::is_written(project, &project.root),
        )
    };
    is_below
        && !is_among("doc docs", path::name(folder))
        && agents::MAIN_FILE_NAMES.contains(&path::name(file))
        && project.files.memo(folder, find).0
}

/// A changelog or an archived document, which stays as it was written.
pub fn is_record(project: &Project, file: &str) -> bool {
    let mut names = path::below(file, &project.root).unwrap_or("").split('/');
    names.any(|name| is_among(RECORDS, last_word(path::stem(name))))
}

/// `work-log.md`, which is written as work goes on.
pub fn is_log(name: &str) -> bool {
    markdown::is_document(name) && is_among("log report", last_word(path::stem(name)))
}

/// Skills come with an `AGENTS.md` for people to copy. Nobody starts an agent beside it.
pub fn ships_with_skill(project: &Project, file: &str) -> bool {
    let folder = path::folder(file);
    path::name(file) == "AGENTS.md"
        && *folder != *project.folder
        && project.files.exists(&path::join(folder, "SKILL.md"))
}

/// A skill that someone else publishes. An update would undo any edit.
pub fn is_published_skill(project: &Project, file: &str) -> bool {
    let (files, folder) = (&project.files, path::folder(file));
    let holds = |file: &str, text: &str| files.read(file).is_ok_and(|it| it.text().contains(text));
    let is_locked = |above: &str| holds(&path::join(above, "skills-lock.json"), &format!("\"{}\"", path::name(folder)));
    let mut above = path::ancestors(folder).take_while(|above| path::is_within(above, &project.root));
    path::name(file) == "SKILL.md" && (holds(file, "\nlicense:") || above.any(is_locked))
}
