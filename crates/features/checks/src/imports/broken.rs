use crate::stale::{expected, is_side_document, suggestion};
use crate::{Check, Diagnostic, ENOUGH, Scan, Severity};
use agents::context::{Context, Entry, Failure, Import, Load, Outcome};
use analysis::project::Project;
use analysis::references::{self, ReferenceKind};
use base::path;
use diet::wording;
use files::Unavailable;
use markdown::{Document, StatementKind, is_document};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub static CHECK: Check = Check {
    code: "broken-import",
    severity: Severity::Error,
    summary: "An import that silently loads nothing.",
    explanation: "Agents say nothing when an import fails, so its rules are simply absent. The usual causes:

- The file is missing. Imports resolve from the importing file, not from the project's root.
- Text or punctuation touches the path, as in `详见@docs/api.md。` or `(@docs/api.md)`.
- The path has a space in it, or no agent that reads the file expands imports.
- The agent doesn't import that extension (Claude Code: `.mdc`, `.mdx`), or the file is too many imports deep, or it \
is outside the starting folder.

An `@word` that is no path, such as `@types/node`, is left alone unless an agent in use replaces it with an error, as \
Gemini CLI does. So is a missing file that git ignores. An import that works for another agent in use is a warning, \
and a wrong path to a file that is loaded anyway is a suggestion. So is an `@path` that serves as a pointer, since the \
agent can open it as written: a folder or a picture, a path in parentheses or after a condition, or one that an \
imported document mentions in passing.

Fix: *Repair the import* adds the missing spaces or corrects the path. *Put it in a code span* shields a word.",
    run,
};

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    super::unexpanded::find(scan, found);
    let working = scan.imports().filter(|(.., import)| import.entry().is_some());
    let working: FxHashSet<_> = working.map(|(_, holder, import)| (&*holder.real, import.range.start)).collect();
    let mut counts: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for (context, holder, import) in scan.imports().filter(|(.., import)| import.entry().is_none()) {
        let count = counts.entry((context.agent, &holder.real)).or_default();
        if *count == ENOUGH {
            continue;
        }
        let works_elsewhere = working.contains(&(&*holder.real, import.range.start));
        if let Some((severity, message)) = judge(scan, context, holder, import, works_elsewhere) {
            *count += usize::from(severity != Severity::Info);
            let severity = if works_elsewhere { severity.max(Severity::Warning) } else { severity };
            found.push(CHECK.diagnostic(&holder.real, import.range.clone(), message).at_level(severity));
        }
    }
}

fn judge(
    scan: &Scan,
    context: &Context,
    holder: &Entry,
    import: &Import,
    works_elsewhere: bool,
) -> Option<(Severity, String)> {
    let project = scan.project;
    let Outcome::Failed(failure, cause) = &import.outcome else { return None };
    let (written, agent) = (super::written(holder, import), agents::name(context.agent));
    if let Some((range, _)) = with_spaces(project, holder, import).filter(|_| holder.is_certain) {
        let whole = base::text::excerpt(&holder.document[range], 120);
        let message =
            format!("{whole} loads nothing: a space ends the path. Rename the file, or put \\ before each space.");
        return Some((Severity::Error, message));
    }
    let severity = match failure {
        _ if !holder.is_certain => return None,
        Failure::Missing | Failure::Mangled if is_meant(project, holder, import) => {
            return missing(project, context, holder, import, &written, works_elsewhere);
        }
        Failure::Mangled => {
            let message =
                format!("{agent} takes {written} for an import and replaces it with an error. Put it in backticks.");
            return Some((Severity::Warning, message));
        }
        Failure::Missing | Failure::Excluded | Failure::Empty => return None,
        _ if project.files.read(&import.target).err() == Some(Unavailable::NotPermitted) => return None,
        // In a sentence, `@src/` or `@src/app.ts` only names a place, as it does in a prompt.
        Failure::Unreadable
            if project.files.is_folder(&import.target) && !stands_alone(&holder.document, &import.range) =>
        {
            return None;
        }
        Failure::Unreadable | Failure::Start | Failure::End | Failure::Extension
            if serves_as_pointer(project, holder, import, &import.target) =>
        {
            Severity::Info
        }
        Failure::Unsupported if !stands_alone(&holder.document, &import.range) => return None,
        Failure::Start | Failure::End if expected::is_source(&import.target) => Severity::Info,
        Failure::Unsupported if works_elsewhere || !expects_expansion(&holder.document, &import.range) => {
            Severity::Info
        }
        Failure::Unsupported | Failure::Outside => Severity::Warning,
        Failure::Start | Failure::End | Failure::Extension | Failure::TooDeep | Failure::Unreadable => Severity::Error,
    };
    let advice = match failure {
        Failure::End if !holder.document.text()[import.range.end..].starts_with(char::is_whitespace) => {
            " Put a space after the path."
        }
        Failure::Extension => " Rename the file to .md, or drop the @ and say when to read it.",
        Failure::TooDeep => " Import it from a file nearer the top.",
        Failure::Unsupported => " Drop the @ and say when to read it.",
        _ => "",
    };
    let whose = if cause.contains(agent) { String::new() } else { super::in_agent(scan, context) };
    Some((severity, format!("{written} loads nothing{whose}: {cause}.{advice}")))
}

fn missing(
    project: &Project,
    context: &Context,
    holder: &Entry,
    import: &Import,
    written: &str,
    works_elsewhere: bool,
) -> Option<(Severity, String)> {
    let meant = suggestion::for_import(project, holder, import);
    if meant.is_none() && expected::is_absent_by_design(project, &import.target) {
        return None;
    }
    let is_resident = |entry: usize| context.entries[entry].load == Load::Always;
    let loads_anyway =
        meant.as_ref().is_some_and(|meant| context.entries_for(&project.files.real(meant)).any(is_resident));
    let as_written = |base: &str| path::join(base, &path::relative(path::folder(&holder.real), &import.target));
    let is_pointer = meant.as_ref().is_some_and(|meant| {
        [&project.root, &project.folder].iter().any(|base| as_written(base) == *meant)
            && serves_as_pointer(project, holder, import, meant)
    });
    let advice = meant.map_or_else(String::new, |meant| {
        format!(" Did you mean @{}?", wording::import_path(project, &holder.real, &meant))
    });
    // A shared file may import one that only some people have.
    let is_personal = !path::is_within(&import.target, &project.root) && path::is_within(&holder.real, &project.root);
    let is_harmless = loads_anyway
        || is_pointer
        || is_personal && written.starts_with("@~")
        || written.ends_with('/')
        || is_side_document(holder) && expected::describes_another_state(project, holder);
    let severity = if is_harmless { Severity::Info } else { Severity::Error };
    let target = base::text::excerpt(&project.display(&import.target), 200);
    let whose = if works_elsewhere { format!(" in {}", agents::name(context.agent)) } else { String::new() };
    Some((severity, format!("{written} loads nothing{whose}: {target} does not exist.{advice}")))
}

/// Whether the author more likely says where `target` is than wants it pasted in.
fn serves_as_pointer(project: &Project, holder: &Entry, import: &Import, target: &str) -> bool {
    let (document, range) = (&holder.document, &import.range);
    let before = document.ending(document.whole_lines(range.clone()).start..range.start, 200);
    let is_aside = before.rfind(['(', '（']) > before.rfind([')', '）']);
    let is_picture = path::extension(target).is_some_and(|it| ["png", "jpg", "jpeg", "gif", "svg"].contains(&it));
    let is_in_passing = is_aside || is_side_document(holder) || project.files.is_folder(target);
    let is_touched = matches!(import.outcome, Outcome::Failed(Failure::Start | Failure::End, _));
    let is_pointer = || match references::pointer_kind(document, range) {
        ReferenceKind::MandatoryPointer => false,
        // A repair would load always what is wanted in one case.
        _ => is_in_passing || is_touched && references::states_condition(before),
    };
    is_picture || !references::is_bare(document, range) && is_pointer()
}

/// A label, a list or words that say to read it lead an agent to the file, whether or not it is pasted in.
pub(super) fn expects_expansion(document: &Document, import: &Range<usize>) -> bool {
    document.statement_at(import.start).is_some_and(|at| document.statements()[at].kind == StatementKind::Paragraph)
        && references::is_bare(document, import)
        && references::pointer_kind(document, import) == ReferenceKind::Pointer
}

/// The whole of `@docs/team notes.md` and its file, when only `@docs/team` was read.
pub(super) fn with_spaces(project: &Project, holder: &Entry, import: &Import) -> Option<(Range<usize>, String)> {
    let (text, start) = (holder.document.text(), import.range.start + 1);
    let is_missing = matches!(import.outcome, Outcome::Failed(Failure::Missing | Failure::Mangled, _));
    (is_missing && text[import.range.end..].starts_with(' ')).then_some(())?;
    let line = base::text::lines(&text[start..text.floor_char_boundary(start + 200)]).next()?;
    let written = &line[..line.find(".md")? + ".md".len()];
    let target = path::expand(path::folder(&holder.real), &project.environment.home, written);
    (written.contains(' ') && project.files.is_file(&target))
        .then(|| (import.range.start..start + written.len(), target))
}

/// Whether an `@word` that names no file was meant as an import, and not as a package, a person or a decorator.
pub fn is_meant(project: &Project, holder: &Entry, import: &Import) -> bool {
    let written = holder.document[import.range.clone()].trim_start_matches('@');
    let written = written.split('#').next().unwrap_or(written);
    let is_in_known_folder = || {
        let first = written.split_once('/').map(|(first, _)| path::join(path::folder(&holder.real), first));
        first.is_some_and(|first| project.files.is_folder(&first))
    };
    // Chinese and Japanese put no space after a package's name.
    let start = written.split(|c: char| !c.is_ascii()).next().unwrap_or(written);
    let is_package =
        || start != written && start.contains('/') && !start.ends_with('/') && facts::is_dependency(project, start);
    if import.surprise.is_some() || expected::is_placeholder(written) || is_package() {
        return false;
    }
    is_document(written)
        || ["./", "../", "~/"].iter().any(|start| written.starts_with(start))
        || project.files.is_file(&format!("{}.md", import.target))
        || written.ends_with('/') && is_in_known_folder() && stands_alone(&holder.document, &import.range)
        || expected::has_file_extension(written)
            && !written.starts_with('/')
            && (is_in_known_folder()
                || written.contains('/') && project.files.is_file(&path::join(&project.root, written))
                || stands_alone(&holder.document, &import.range)
                || !expected::could_be_a_name(written))
}

/// Whether the import has its line to itself, but for a list marker or a label such as `Style:`.
pub(super) fn stands_alone(document: &Document, import: &Range<usize>) -> bool {
    let line = document.whole_lines(import.clone());
    let before = document[line.start..import.start].trim_end();
    let is_label = before.len() < 60 && before.trim_end_matches('*').ends_with([':', '：']);
    (is_label || !before.contains(char::is_alphabetic))
        && !document[import.end..line.end.max(import.end)].contains(char::is_alphanumeric)
}
