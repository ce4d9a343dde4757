//! What a user sees before and after files are written.

use super::history::{Weight, Write};
use crate::change::Change;
use crate::context::Reach;
use crate::project::Project;
use crate::text::{counted, grouped, printable};
use crate::{agents, cost};
use std::fmt::Write as _;

pub fn change_diff(project: &Project, change: &Change, color: bool) -> String {
    let mut files: Vec<_> = change.files.iter().collect();
    files.sort_by_key(|file| file.before.is_none());
    let diff = |file: &&crate::change::FileChange| {
        let before = file.before.as_ref().map(|document| document.text());
        file_diff(&project.display(&file.path), before, Some(&file.after()), color)
    };
    files.iter().map(diff).collect()
}

pub fn writes_diff(project: &Project, writes: &[Write], color: bool) -> String {
    let diff = |write: &Write| {
        file_diff(&project.display(&write.path), write.before.as_deref(), write.after.as_deref(), color)
    };
    writes.iter().map(diff).collect()
}

fn file_diff(name: &str, before: Option<&str>, after: Option<&str>, color: bool) -> String {
    let label = |text: Option<&str>| text.map_or("/dev/null".into(), |_| printable(name));
    let lines = similar::TextDiff::from_lines(before.unwrap_or_default(), after.unwrap_or_default());
    let unified = lines.unified_diff().context_radius(2).header(&label(before), &label(after)).to_string();
    let mut shown = String::with_capacity(unified.len());
    for (index, line) in unified.lines().enumerate() {
        let style = match line.as_bytes().first() {
            _ if index < 2 => "1",
            Some(b'+') => "32",
            Some(b'-') => "31",
            Some(b'@') => "36",
            _ => "0",
        };
        let line = printable(line);
        let _ = if color { writeln!(shown, "\x1b[{style}m{line}\x1b[0m") } else { writeln!(shown, "{line}") };
    }
    shown
}

/// `9,032 → 5,410 resident tokens (−40%)`.
pub fn before_and_after(before: usize, after: usize) -> String {
    let percent = (before.abs_diff(after) as f64 * 100.0 / before.max(1) as f64).round();
    let sign = if after <= before { '−' } else { '+' };
    format!("{} → {} ({sign}{percent}%)", grouped(before), counted(after, "resident token"))
}

pub fn prediction(weights: &[Weight]) -> String {
    let line = |weight: &Weight| {
        format!("{}: {}\n", agents::name(&weight.agent), before_and_after(weight.before, weight.after))
    };
    weights.iter().map(line).collect()
}

/// The prediction beside a fresh count. `project` has been read again from the disk.
pub fn outcome(project: &Project, predicted: &[Weight]) -> String {
    let line = |weight: &Weight| {
        let agent = agents::by_id(&weight.agent)?;
        let measured = cost::resident_tokens(project, &project.context(agent, Reach::Start));
        let figures = before_and_after(weight.before, measured);
        Some(format!("{}: predicted {}, measured {figures}\n", agent.name, grouped(weight.after)))
    };
    predicted.iter().filter_map(line).collect()
}
