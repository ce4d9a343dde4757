//! A source file or a folder that is named without its place, and that the project has nowhere.

use super::cues::Wording;
use super::expected;
use super::standing::{SAMPLE, Standing};
use super::suggestion::Places;
use crate::Severity;
use agents::context::{Entry, Role};
use analysis::project::Project;
use base::path;
use base::ranges::starting_in;
use markdown::{Document, Mention, MentionForm, StatementKind};

/// A host's settings, which go when the project moves to another.
const HOSTING: &str = "vercel.json netlify.toml railway.json railway.toml fly.toml wrangler.toml firebase.json";

pub fn is_suspect(project: &Project, mention: &Mention) -> bool {
    let name = mention.path.as_str();
    // `.test.ts` and `_test.go` are endings.
    let is_source = name.starts_with(char::is_alphabetic) && (expected::is_source(name) || name.ends_with('/'));
    mention.form == MentionForm::Code
        && !name.trim_end_matches('/').contains('/')
        && (is_source || is_written_by_hand(name) || is_settings(name))
        && super::tree(project).named(name).is_empty()
}

fn is_written_by_hand(name: &str) -> bool {
    path::extension(name).is_some_and(|it| {
        ["yml", "yaml"].contains(&it)
            || ["css", "scss", "bat", "sql"].contains(&it) && name.starts_with(char::is_alphabetic)
    })
}

fn is_settings(name: &str) -> bool {
    expected::is_tool_settings(name) || expected::is_env_template(name) || HOSTING.split(' ').any(|it| it == name)
}

/// How sure it is that it is gone, and the name that it probably has now.
pub fn judge(project: &Project, entry: &Entry, mention: &Mention) -> Option<(Severity, Option<String>)> {
    let (document, name, places) = (&entry.document, mention.path.trim_end_matches('/'), Places::of(project));
    let (stem, is_folder) = (path::stem(name), mention.path.ends_with('/'));
    let is_compound = stem.chars().skip(1).any(|c| c.is_uppercase() || "-_".contains(c));
    let twin = |other: &str| Some(format!("{stem}.{other}")).filter(|it| !places.named(it).is_empty());
    let is_library = || facts::is_dependency(project, name) || facts::is_dependency(project, stem);
    let renamed = match path::extension(name).unwrap_or("") {
        _ if is_settings(name) => ["ts", "js", "mjs", "cjs", "mts", "json"].into_iter().find_map(twin),
        // The compiler may write it, and `Node.js` or `chart.js` is a product.
        "js" if twin("ts").is_some() || !is_compound || is_library() => {
            return None;
        }
        "ts" if stem.ends_with(".d") && !places.named(&name.replace(".d.", ".")).is_empty() => return None,
        "yml" if is_compound => twin("yaml"),
        "yml" => Some(twin("yaml")?),
        "yaml" => Some(twin("yml")?),
        "ts" | "jsx" => twin("tsx"),
        "tsx" => twin("ts"),
        _ => None,
    };
    let is_head = heads_a_description(document, mention);
    if !places.named(name).is_empty()
        || is_folder && (!is_head || expected::is_filled_at_run_time(name))
        || expected::is_placeholder(name)
        || stem == "script"
        // `snake_case.py` shows a spelling.
        || stem.to_lowercase().ends_with("case")
    {
        return None;
    }
    let wording = Wording::around(document, &mention.range);
    if wording.is_hedged
        // It is what one copies from.
        || wording.is_to_be_made && !expected::is_env_template(name)
        || facts::is_set_aside(document, mention.range.start)
        || expected::is_absent_by_design(project, &path::join(path::folder(&entry.real), name))
        || expected::is_short_for_a_file(project, name)
    {
        return None;
    }
    let section = &document.sections()[document.section_at(mention.range.start)].range;
    let all = [document.mentions(), &super::unmarked(document).0];
    let neighbours = sample(all.map(|all| starting_in(all, section, |it| it.range.start)));
    if is_folder {
        let near = Standing::of_folders(project, &neighbours);
        let severity = if near.is_inventory() { Severity::Warning } else { Severity::Info };
        // A map of documents counts too.
        let is_here = |it: &&Mention| project.files.exists(&path::join(path::folder(&entry.real), &it.path));
        let is_in_map = || {
            entry.role == Role::Instructions
                && neighbours.iter().filter(is_here).any(|it| heads_a_description(document, it))
                && facts::is_written(project, &project.root)
        };
        return (near.is_mostly_found() || is_in_map()).then_some((severity, None));
    }
    let (near, is_known) =
        (Standing::of_files(project, &neighbours), Standing::of_files(project, &sample(all)).is_inventory());
    // Beside `page.tsx` and `layout.tsx`, which every folder has, it is one more that a folder may have.
    let recurring = neighbours.iter().filter(|it| places.named(&it.path).len() > 2).count();
    let is_listed = is_head && recurring * 3 < neighbours.len();
    let is_sure = is_listed && (near.is_mostly_found() || is_known && is_compound) || is_known && renamed.is_some();
    let is_stated = is_head && is_compound
        || entry.role == Role::Instructions
            && (is_settings(name) || is_compound && super::unmarked::is_run(document, mention));
    let is_likely = is_known || renamed.is_some() || is_stated && facts::is_written(project, &project.root);
    (is_sure || is_likely).then_some((if is_sure { Severity::Warning } else { Severity::Info }, renamed))
}

fn sample(lists: [&[Mention]; 2]) -> Vec<Mention> {
    lists.into_iter().flatten().take(SAMPLE).cloned().collect()
}

/// "`cache.ts`: keeps the answers", as an item or a row.
pub fn heads_a_description(document: &Document, mention: &Mention) -> bool {
    document.statement_at(mention.range.start).map(|at| &document.statements()[at]).is_some_and(|it| {
        let after = document[mention.range.end..it.range.end.max(mention.range.end)].trim_start_matches(['*', ' ']);
        matches!(it.kind, StatementKind::Item { .. } | StatementKind::TableRow)
            && !document[it.range.start..mention.range.start].contains(char::is_alphanumeric)
            && after.starts_with(['-', '–', '—', ':', '：', '|', '(', '（', '←'])
    })
}
