use crate::stale::expected::is_sample;
use crate::{Check, Diagnostic, Scan, Severity, line_of, ships_with_skill};
use agents::context::{Context, Entry, Loss, LossCause, SkipCause};
use analysis::project::Project;
use analysis::{cost, protection};
use base::path;
use base::text::{counted, trimmed};
use std::ops::Range;

pub static CHECK: Check = Check {
    code: "truncated",
    severity: Severity::Warning,
    summary: "Text is cut by a cap, or swallowed as front matter.",
    explanation: "Codex stops after 32 KiB of project instructions, OpenClaw keeps only the head and tail of a long \
file, and Claude Code reads the first 200 lines of `MEMORY.md`. Claude Code also drops everything between an opening \
`---` and the next one, even prose. It is an error when the lost text holds a protected rule. Of the sub-folders that \
lose text when an agent starts in them, one is flagged and the rest are suggestions.

Move what matters to the top, or slim the file with `context-diet plan`.

Fix: *Remove the opening `---`*, for prose taken as front matter.",
    run,
};

const STARTED_IN: &str = "Started in";

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    let project = scan.project;
    let mut own = losses(scan, |real| scan.wants(real));
    // The same long files above them cut off many sub-folders, so the first with the gravest loss stands for all.
    let is_nested = |it: &Diagnostic| it.message.starts_with(STARTED_IN);
    if own.iter().any(is_nested) {
        let all =
            if scan.focus.is_some() { losses(scan, |real| path::is_within(real, &project.root)) } else { own.clone() };
        let nested = || all.iter().filter(|it| is_nested(it) && !is_sample(project, &it.path));
        let first = nested().min_by_key(|it| (it.severity, it.path.matches('/').count(), &it.path)).map(|it| &it.path);
        let others = nested().filter(|it| Some(&it.path) != first).count();
        for loss in own.iter_mut().filter(|it| is_nested(it)) {
            if Some(&loss.path) != first {
                loss.severity = Severity::Info;
            } else if others > 0 {
                loss.message += &format!(" It is also cut off in {}.", counted(others, "other folder"));
            }
        }
    }
    found.append(&mut own);
}

fn losses(scan: &Scan, is_wanted: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let (project, mut found) = (scan.project, Vec::new());
    let is_wanted = |real: &str| is_wanted(real) && !ships_with_skill(project, real);
    for context in &scan.contexts {
        for entry in context.entries.iter().filter(|it| !it.sent.losses.is_empty() && is_wanted(&it.real)) {
            for cause in [LossCause::Cap, LossCause::FrontMatter] {
                let losses: Vec<&Loss> = entry.sent.losses.iter().filter(|loss| loss.cause == cause).collect();
                found.extend(cut(project, context, entry, &losses));
            }
        }
        for skipped in context.skipped.iter().filter(|skipped| skipped.cause == SkipCause::Cap) {
            let real = project.files.real(&skipped.path);
            if !is_wanted(&real) {
                continue;
            }
            let document = project.files.read(&real).unwrap_or_default();
            let rules = protection::rules(project, &document);
            let lost: Vec<_> = rules.iter().map(|rule| document.line(rule.lines.start)).collect();
            let (agent, reason) = (reader(project, context, &skipped.path), &skipped.reason);
            let message = format!("{agent} gets none of this file{}: {reason}.", including(&lost));
            let diagnostic = CHECK.diagnostic(&real, line_of(project, &real, 1), message);
            found.push(diagnostic.at_level(severity(&lost)).exceeding("cut", lost.len()));
        }
    }
    found
}

fn cut(project: &Project, context: &Context, entry: &Entry, losses: &[&Loss]) -> Option<Diagnostic> {
    let document = &entry.document;
    let ranges = losses.iter().map(|loss| trimmed(document.text(), loss.range.clone()));
    let ranges: Vec<Range<usize>> = ranges.filter(|range| !range.is_empty()).collect();
    let (first, last) = (ranges.first()?, ranges.last()?);
    let is_lost = |lines: &Range<usize>| {
        ranges
            .get(ranges.partition_point(|range| range.end <= lines.start))
            .is_some_and(|range| range.start < lines.end)
    };
    let may_be_lost = |at: &usize| {
        let statement = &document.statements()[*at];
        is_lost(&document.whole_lines(statement.range.start..statement.end.max(statement.range.end)))
    };
    let near = Vec::from_iter((0..document.statements().len()).filter(may_be_lost));
    let rules = protection::rules_among(project, document, &near);
    let lost: Vec<_> = rules.iter().map(|rule| &rule.lines).filter(|lines| is_lost(lines)).collect();
    let lines: Vec<_> = lost.iter().map(|lines| document.line(lines.start)).collect();
    let tokens = ranges.iter().map(|range| cost::fragment_tokens(project, context, &document[range.clone()])).sum();
    let (from, to) = (document.line(first.start), document.last_line(last));
    let (why, advice) = match losses[0].cause {
        LossCause::FrontMatter => ("it takes them for front matter".to_owned(), "Remove the opening ---."),
        _ => (format!("they are past {}", losses[0].detail), "Move what matters up, or slim the file."),
    };
    let message = format!(
        "{} never sees {} on lines {from} to {to}{}: {why}. {advice}",
        reader(project, context, &entry.path),
        cost::figure(project, context, tokens),
        including(&lines),
    );
    let at = first.start..document.line_range(from).end.min(first.end);
    let found = CHECK
        .diagnostic(&entry.real, trimmed(document.text(), at), message)
        .at_level(severity(&lines))
        .exceeding("cut", lines.len());
    Some(lost.into_iter().take(20).fold(found, |found, lines| {
        found.related_to(&entry.real, trimmed(document.text(), lines.clone()), "This protected rule is lost.")
    }))
}

/// A sub-folder's `AGENTS.md` is cut only for an agent that is started there.
fn starting_folder<'a>(project: &Project, file: &'a str) -> Option<&'a str> {
    let folder = path::folder(file);
    let is_below = path::below(folder, &project.folder).is_some_and(|it| !it.is_empty());
    (is_below && path::name(file).starts_with("AGENTS")).then_some(folder)
}

fn reader(project: &Project, context: &Context, file: &str) -> String {
    let agent = agents::name(context.agent);
    starting_folder(project, file)
        .map_or(agent.to_owned(), |it| format!("{STARTED_IN} {}, {agent}", project.display(it)))
}

fn including(lines: &[usize]) -> String {
    match lines {
        [] => String::new(),
        [line] => format!(", including the protected rule on line {line}"),
        [line, ..] => format!(", including {} from line {line} on", counted(lines.len(), "protected rule")),
    }
}

fn severity(lost_rules: &[usize]) -> Severity {
    if lost_rules.is_empty() { Severity::Warning } else { Severity::Error }
}
