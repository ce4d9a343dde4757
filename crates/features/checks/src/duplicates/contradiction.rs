use super::{findings, place, related};
use crate::{Check, Diagnostic, Scan, Severity};
use analysis::compare::Verdict;
use base::text;
use language::negation::denies;

pub static CHECK: Check = Check {
    code: "contradiction",
    severity: Severity::Warning,
    summary: "One agent gets a rule and its opposite.",
    explanation: "\
An agent that is told both may follow either.

```markdown
<!-- CLAUDE.md -->
- Use tabs for indentation.
<!-- .claude/rules/style.md -->
- Use spaces for indentation.
```

Keep one, or say where each applies. Only clear cases are reported: the same rule with its negation, its order, one \
number or one choice changed. A ban on the converse, as between two layers, is none. Nor are ticked tasks, or items of one \
section with different labels. Within one section, all but a negation is a suggestion: an author who sees both mostly \
means the difference.",
    run,
};

const MAX_EXTRA_CHARACTERS: usize = 40;

fn run(scan: &Scan, diagnostics: &mut Vec<Diagnostic>) {
    for finding in findings(scan).iter().filter(|finding| finding.verdict == Verdict::Contradiction) {
        let sides = [&finding.pairs[0].0, finding.twin()];
        let twin = place(scan.project, finding.twin(), &finding.twin_range);
        let (quote, agent) = (text::excerpt(finding.twin().text(), 60), agents::name(finding.agent));
        let message =
            format!("Contradicts {twin} (“{quote}”), and {agent} gets both. Keep one, or say where each applies.");
        let diagnostic = CHECK.diagnostic(finding.path(), finding.range.clone(), message);
        // A side that says much more may be giving the exception: "Don't run them directly, use `x`".
        let sizes = sides.map(|spot| spot.text().chars().count());
        let are_neighbours = sides[0].path == sides[1].path && sides[0].section() == sides[1].section();
        let is_doubtful = sizes[0].abs_diff(sizes[1]) > MAX_EXTRA_CHARACTERS
            || are_neighbours && denies(sides[0].text()) == denies(sides[1].text())
            || sides.iter().any(|spot| spot.surroundings().may_be_double_negative());
        let level = if is_doubtful { Severity::Info } else { Severity::Warning };
        diagnostics.push(Diagnostic { related: related(finding, "The opposite rule"), ..diagnostic }.at_level(level));
    }
}
