//! A plan as text, to be read in two minutes.

use super::review::{against_budget, before_and_after, loss_lines, rehearsed};
use super::rulings::{OUTSIDE, UNSURE};
use super::settle::is_capped;
use super::{Method, Plan, Step, Verdict};
use agents::context::{Load, Reach};
use analysis::cost;
use analysis::project::Project;
use base::table::{Ink, fitted};
use base::text::{counted, grouped, printable};
use std::collections::BTreeSet;
use std::fmt::Write;

const INDENT: &str = "              ";
/// From here on, text that the plan leaves out is worth a word.
const NOTED_TOKENS: usize = 1_000;

impl Plan {
    /// With `all`, the kept sections are listed too.
    pub fn text(&self, project: &Project, all: bool, color: bool, width: usize) -> String {
        let agent = agents::name(&self.agent);
        let headline = if self.steps.is_empty() {
            format!("{agent}: nothing to cut in {}.", counted(self.before, "resident token"))
        } else if self.before == self.after {
            format!("{agent}: {}", counted(self.steps.len(), "step"))
        } else {
            format!("{agent}: {}", before_and_after(self.before, self.after))
        };
        let mut out = Ink::Bold.paint(&headline, color) + "\n";
        for file in self.steps.chunk_by(|a, b| a.path == b.path) {
            let _ = writeln!(out, "\n{}", Ink::Cyan.paint(&file[0].path, color));
            let share_fate = |a: &Step, b: &Step| a.destination.is_some() && a.destination == b.destination;
            file.chunk_by(share_fate).for_each(|steps| out += &describe(steps, color, width));
        }
        for file in self.kept.chunk_by(|a, b| a.path == b.path).filter(|_| all) {
            let _ = writeln!(out, "\n{}", Ink::Cyan.paint(&format!("Kept in {}", file[0].path), color));
            for step in file {
                let line = format!("{} (line {}): {}", title(step), step.line, step.reason);
                let _ = writeln!(out, "{:>4}  {:>6}  {}", step.id, grouped(step.tokens), printable(&line));
            }
        }
        if !all && !self.steps.is_empty() && !self.kept.is_empty() {
            let _ = writeln!(out, "\nKeeps {}; --all says why.", counted(self.kept.len(), "other section"));
        }
        if !self.candidates.is_empty() {
            let _ = writeln!(out, "\n{}", Ink::Bold.paint("For you to judge; no step touches these", color));
            for candidate in &self.candidates {
                let line = format!("{}:{} “{}”", candidate.path, candidate.line, candidate.text);
                let _ =
                    writeln!(out, "  {}\n    {}", fitted(&line, width - 2), Ink::Dim.paint(&candidate.reason, color));
            }
        }
        if !self.protect.is_empty() {
            let _ = writeln!(out, "\n{}", Ink::Bold.paint("Protected from now on", color));
            out.extend(self.protect.iter().map(|phrase| format!("  {}\n", fitted(phrase, width - 2))));
        }
        out + &rehearsed(&self.rehearsal, color) + &against_budget(self.budget, self.shortfall) + &self.notes(project)
    }

    fn notes(&self, project: &Project) -> String {
        let Some(own) = agents::by_id(&self.agent).map(|agent| project.context(agent, Reach::Start)) else {
            return String::new();
        };
        let mut notes = String::new();
        if is_capped(&own) && !self.steps.is_empty() {
            notes += "\nSome of this text is cut off today. The first cuts let that in, so they show no saving.\n";
        }
        let kept_as =
            |reason: &str| self.kept.iter().filter(|step| step.reason == reason).map(|step| step.tokens).sum();
        let (outside, unsure): (usize, usize) = (kept_as(OUTSIDE), kept_as(UNSURE));
        if unsure >= NOTED_TOKENS && self.budget.is_none() {
            let tokens = counted(unsure, "more token");
            let _ = writeln!(
                notes,
                "\n{tokens} could move behind less sure pointers: add --budget, or --judge to have them written."
            );
        }
        if outside >= NOTED_TOKENS {
            let tokens = counted(outside, "token");
            let _ =
                writeln!(notes, "\nFiles outside the project hold {tokens}: add --user or --allow to slim those too.");
        }
        for agent in project.agents().into_iter().filter(|agent| agent.id != self.agent) {
            let context = project.context(agent, Reach::Start);
            let others = context.entries.iter().filter(|entry| {
                entry.load == Load::Always
                    && own.entries_for(&entry.real).all(|at| own.entries[at].load != Load::Always)
            });
            let tokens: usize = others.map(|entry| cost::entry_tokens(project, &context, entry)).sum();
            if tokens >= NOTED_TOKENS {
                let (name, tokens) = (agent.name, counted(tokens, "token"));
                let _ =
                    writeln!(notes, "\n{name} loads {tokens} of other files: plan for it with --agent {}.", agent.id);
            }
        }
        notes
    }
}

fn title(step: &Step) -> &str {
    if step.heading.is_empty() { "(top of the file)" } else { &step.heading }
}

/// Steps that go to one place.
fn describe(steps: &[Step], color: bool, width: usize) -> String {
    let room = width.max(60) - INDENT.len();
    let mut out = String::new();
    for step in steps {
        let saving = signed(step.saving);
        let lines = match (step.line, step.end_line) {
            (0, _) => String::new(),
            (line, end) if line == end => format!("line {line}"),
            (line, end) => format!("lines {line}–{end}"),
        };
        let (saving, heading) = (Ink::Green.paint(&format!("{saving:>6}"), color), fitted(title(step), room - 18));
        let _ = writeln!(
            out,
            "{:>4}  {saving}  {}  {}",
            step.id,
            Ink::Bold.paint(&heading, color),
            Ink::Dim.paint(&lines, color)
        );
    }
    let _ = writeln!(out, "{INDENT}{}", printable(&action(&steps[0])));
    let _ = writeln!(out, "{INDENT}{}", Ink::Dim.paint(&steps[0].reason, color));
    for loss in steps.iter().flat_map(loss_lines) {
        let _ = writeln!(out, "{INDENT}{}", Ink::Yellow.paint(&fitted(&loss, room), color));
    }
    let quoting: BTreeSet<&str> = steps.iter().flat_map(|step| &step.quoted_by).map(String::as_str).collect();
    if !quoting.is_empty() {
        let files = Vec::from_iter(quoting).join(", ");
        let _ = writeln!(out, "{INDENT}{}", Ink::Yellow.paint(&format!("quoted by {files}"), color));
    }
    let staying = steps.iter().flat_map(|step| &step.staying_rules).map(|rule| ("stays resident", Ink::Plain, rule));
    let moving =
        steps.iter().flat_map(|step| &step.moving_prohibitions).map(|rule| ("moves with it", Ink::Yellow, rule));
    for (fate, ink, rule) in staying.chain(moving) {
        let _ = writeln!(out, "{INDENT}{}", ink.paint(&fitted(&format!("{fate}: {}", rule.text), room), color));
    }
    out
}

/// A saving of 1,200 is `−1,200`.
pub(super) fn signed(saving: i32) -> String {
    format!("{}{}", if saving < 0 { '+' } else { '−' }, grouped(saving.unsigned_abs() as usize))
}

pub(super) fn action(step: &Step) -> String {
    let to = step.destination.as_deref().unwrap_or("a new document");
    let when = step.condition.as_ref().map(|condition| format!(" ({condition})")).unwrap_or_default();
    match (step.verdict, step.method.unwrap_or_default()) {
        (Verdict::Keep, _) => "reword".to_owned(),
        (Verdict::Delete, Method::Restated) => format!("replace with a pointer{when}"),
        (Verdict::Delete, _) => "delete".to_owned(),
        (_, Method::Rule) => format!("move to the rule {to}, for {}", step.patterns.join(", ")),
        (_, Method::Skill) => format!("move to the skill {to}{when}"),
        (_, Method::Examples) => format!("move the examples to {to}"),
        (_, Method::Index) => format!("split into {to}/, behind an index"),
        (_, Method::Comment) => "turn into a comment".to_owned(),
        (_, Method::Pointer) => format!("turn the import into a pointer{when}"),
        (_, Method::Settings) => {
            format!("set {}", step.settings.clone().map(serde_json::Value::Object).unwrap_or_default())
        }
        _ => format!("move to {to}{when}"),
    }
}
