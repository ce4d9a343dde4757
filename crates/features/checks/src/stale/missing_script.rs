use super::cues::Wording;
use super::expected;
use crate::{Check, Diagnostic, ENOUGH, Scan, Severity};
use agents::context::{Entry, Role};
use analysis::project::Project;
use base::path;
use facts::Defined;
use facts::commands::{self, Call, Runner};
use language::lists::stale::{LEXICON, ROOT};
use rustc_hash::FxHashSet;

pub static CHECK: Check = Check {
    code: "missing-script",
    severity: Severity::Warning,
    summary: "A package script or a make target is not defined.",
    explanation:
        "The agent runs it, gets an error, and guesses at another. Calls of npm, pnpm, Yarn, Bun, Composer and make are \
checked against every `package.json`, `composer.json` and Makefile in the project. `npm build` fails for want of `run`.

A main file that calls make in a project without any Makefile gets one warning. Nothing is raised for an example, for \
a project that has no `package.json` or hardly any source, or for a Makefile that is generated or computes its targets. In \
a skill, command or sub-agent, which may be written for any project, it is only a suggestion. So is a script that a \
package's own file calls among its others, but that only another package has.",
    run,
};

/// These tell where a script runs.
const PLACES: [&str; 4] = ["cd ", "--workspace", " -w ", "--filter"];

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let project = scan.project;
    for entry in super::pages(scan).iter().filter(|it| path::is_within(&it.path, &project.root) && super::is_prose(it))
    {
        let document = &entry.document;
        let calls = document.derived(|| commands::find(document));
        let undefined = calls.0.iter().filter(|call| {
            let defined = Defined::of(project, call.runner);
            call.lacks_run(document) && defined.names.contains(&document[call.name.clone()])
                || defined.lacks(&document[call.name.clone()])
                || defined.has_no_makefile && entry.role == Role::Instructions
        });
        let missing = undefined.take(super::MAX_SUSPECTS).filter(|call| {
            let name = &document[call.name.clone()];
            !expected::describes_another_state(project, entry)
                && !expected::is_placeholder(name)
                && !["script", "target", "command", "task"].contains(&name)
                && !Wording::around(document, &call.context).is_hedged
        });
        let (without_makefile, others): (Vec<_>, Vec<_>) =
            missing.take(ENOUGH).partition(|call| Defined::of(project, call.runner).has_no_makefile);
        for call in others {
            let (name, defined) = (&document[call.name.clone()], Defined::of(project, call.runner));
            let place = match call.runner {
                Runner::Package => "no package.json has the script",
                Runner::Make => "no Makefile has the target",
                Runner::Composer => "no composer.json has the script",
            };
            let nearest = analysis::config::nearest(name, defined.names.iter().map(String::as_str));
            // `test:all` is no typo for `test`.
            let letters = |name: &str| name.chars().collect::<FxHashSet<_>>();
            let nearest =
                nearest.filter(|it| it.len().abs_diff(name.len()) < 3 && (&letters(it) ^ &letters(name)).len() < 3);
            let advice =
                nearest.map_or(" Correct it or remove it.".to_owned(), |it| format!(" Did you mean \"{it}\"?"));
            let command = &document[call.range.clone()];
            let message = match defined.names.contains(name) {
                true => format!("{command} fails: npm has no such command. Write npm run {name}."),
                false => format!("{command} fails: {place} \"{name}\".{advice}"),
            };
            let severity = if super::is_portable(entry) { Severity::Info } else { Severity::Warning };
            found.push(CHECK.diagnostic(&entry.real, call.range.clone(), message).at_level(severity));
        }
        found.extend(of_other_packages(project, entry, &calls.0));
        if let [first, echoes @ ..] = &without_makefile[..] {
            let command = &document[first.range.clone()];
            let message = format!("{command} fails: the project has no Makefile. Correct it or remove it.");
            let diagnostic = CHECK.diagnostic(&entry.real, first.range.clone(), message);
            found.push(
                echoes.iter().fold(diagnostic, |it, echo| it.related_to(&entry.real, echo.range.clone(), "Here too.")),
            );
        }
    }
}

/// A package's own file calls a script that only others have, among several of its own and without saying where.
fn of_other_packages(project: &Project, entry: &Entry, calls: &[Call]) -> Option<Diagnostic> {
    let (document, folder) = (&entry.document, path::folder(&entry.real));
    (entry.role == Role::Instructions && *folder != *project.root).then_some(())?;
    let calls: Vec<&Call> = calls.iter().filter(|it| it.runner == Runner::Package).take(ENOUGH).collect();
    let lacks = |call: &&Call| facts::package_lacks(project, folder, &document[call.name.clone()]);
    let strays = calls
        .chunk_by(|a, b| document.section_at(a.range.start) == document.section_at(b.range.start))
        .flat_map(|section| {
            let strays: Vec<&Call> = section.iter().copied().filter(lacks).collect();
            let says_where = || {
                let text = &document[document.sections()[document.section_at(section[0].range.start)].range.clone()];
                PLACES.iter().any(|word| text.contains(word)) || LEXICON.find(text).has(ROOT)
            };
            if !strays.is_empty() && strays.len() * 2 < section.len() && !says_where() { strays } else { Vec::new() }
        });
    let mut strays = strays.filter(|it| !Defined::of(project, it.runner).lacks(&document[it.name.clone()]));
    let first = strays.next()?;
    let (command, manifest) = (&document[first.range.clone()], project.display(&path::join(folder, "package.json")));
    let message = format!("{command} fails here: {manifest} has no such script. Say in which folder to run it.");
    let diagnostic = CHECK.diagnostic(&entry.real, first.range.clone(), message).at_level(Severity::Info);
    Some(strays.fold(diagnostic, |it, echo| it.related_to(&entry.real, echo.range.clone(), "Here too.")))
}
