//! Workflow commands, which GitHub Actions turns into annotations.

use super::Review;
use crate::checks::Severity;
use crate::text::printable;

pub fn render(review: &Review) -> String {
    let mut findings: Vec<_> = review.diagnostics.iter().collect();
    findings.sort_by_key(|found| found.severity);
    let mut out = String::new();
    for found in findings {
        let command = match found.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        let at = &found.at;
        let file = data(&at.path).replace(':', "%3A").replace(',', "%2C");
        let extent = match at.line == at.end_line {
            true => format!("col={},endColumn={}", at.column, at.end_column),
            false => format!("endLine={}", at.end_line),
        };
        out +=
            &format!("::{command} file={file},line={},{extent},title={}::{}\n", at.line, found.code, data(&at.message));
    }
    out + &review.verdict() + "\n"
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}
