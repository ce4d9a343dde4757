//! For a terminal.

use super::growth::signed;
use super::{Light, Review, ReviewStyle};
use crate::checks::Severity;
use crate::text::{counted, excerpt, printable};

const MAX_SECTIONS: usize = 15;

pub fn render(review: &Review, style: &ReviewStyle) -> String {
    let paint = |code: u8, text: &str| if style.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() };
    let mut out = String::new();
    let shown = review.diagnostics.iter().filter(|found| style.all || found.severity != Severity::Info);
    for found in shown {
        let severity = match found.severity {
            Severity::Error => paint(31, "error"),
            Severity::Warning => paint(33, "warning"),
            Severity::Info => paint(36, "info"),
        };
        let place = paint(1, &format!("{}:{}:{}", printable(&found.at.path), found.at.line, found.at.column));
        out += &format!("{place} {severity} {}\n  {}\n\n", paint(2, found.code), printable(&found.at.message));
    }
    for growth in &review.growth {
        out += &format!("{}\n", paint(1, &growth.headline()));
        for section in growth.sections.iter().take(MAX_SECTIONS) {
            let (change, heading) = (signed(section.before, section.after), excerpt(&section.heading, 60));
            out += format!("{change:>8}  {}  {}", printable(&section.path), printable(&heading)).trim_end();
            out.push('\n');
        }
        if growth.sections.len() > MAX_SECTIONS {
            out += &format!("{:>8}  and {}\n", "", counted(growth.sections.len() - MAX_SECTIONS, "more section"));
        }
        out.push('\n');
    }
    let color = match review.status {
        Light::Red => 31,
        Light::Yellow => 33,
        Light::Green => 32,
    };
    out += &paint(color, &review.verdict());
    if !style.all && review.count(Severity::Info) > 0 {
        out += " Add --all to list suggestions.";
    }
    out + "\n"
}
