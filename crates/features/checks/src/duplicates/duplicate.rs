use super::{findings, place, related};
use crate::stale::expected;
use crate::{Check, Diagnostic, Scan, Severity};
use agents::context::{Context, Load, Role};
use analysis::compare::Verdict;
use analysis::cost;
use analysis::duplicates::{Extent, Finding};
use base::text;

pub static CHECK: Check = Check {
    code: "duplicate",
    severity: Severity::Warning,
    summary: "One agent reads the same statement or section twice.",
    explanation: "\
The second copy costs tokens and teaches nothing, and sooner or later only one of the two is updated.

```markdown
<!-- CLAUDE.md -->
- Run the tests before you commit.
<!-- .claude/rules/git.md -->
- Before committing, run the tests.
```

Remove one copy. The quick fix says which one is safe to remove. A copy kept for another agent, in a sibling \
package or behind a pointer is not reported. A likeness that may be there on purpose, such as a recap in other \
words or a step of a procedure, is only an info. So is a copy that wastes under 100 tokens and \
under a sixth of either resident file, a rewording that wastes under 50, a rewording within one file, what two scoped rules share, under a sixth of two \
guides beside the main file, and what an example project or a folder of documents repeats.",
    run,
};

/// Nobody edits a file to save less, unless that is a noticeable share of a resident file.
const LEAST_TOKENS: usize = 100;
/// One part in this many is noticeable.
const NOTICEABLE_SHARE: usize = 6;
/// Choosing between two wordings takes thought, which a smaller saving doesn't repay.
const LEAST_REWORDED_TOKENS: usize = 50;

fn run(scan: &Scan, diagnostics: &mut Vec<Diagnostic>) {
    for finding in findings(scan).iter().filter(|finding| finding.verdict.is_duplicate()) {
        let Some(context) = scan.contexts.iter().find(|context| context.agent == finding.agent) else { continue };
        let tokens = wasted_tokens(scan, context, finding);
        // Each of two scoped rules is written to stand by itself.
        let is_scoped = |real: &str| {
            context
                .entries_for(real)
                .any(|at| context.entries[at].load != Load::Always && context.entries[at].role == Role::Rule)
        };
        let are_scoped =
            finding.path() != &finding.twin().path && is_scoped(finding.path()) && is_scoped(&finding.twin().path);
        let is_sample =
            |real: &str| expected::is_sample(scan.project, real) || expected::is_filed_away(scan.project, real);
        let is_kit = is_sample(finding.path()) != is_sample(&finding.twin().path);
        let is_worth_fixing = is_worth_fixing(finding, tokens) && !are_scoped && !is_kit;
        let level = if is_worth_fixing && finding.is_clear_waste() { Severity::Warning } else { Severity::Info };
        let message = message(scan, finding, &cost::figure(scan.project, context, tokens));
        let diagnostic = CHECK.diagnostic(finding.path(), finding.range.clone(), message);
        diagnostics.push(Diagnostic { related: related(finding, "The other copy"), ..diagnostic }.at_level(level));
    }
}

fn is_worth_fixing(finding: &Finding, tokens: usize) -> bool {
    let sizes = [&finding.pairs[0].0, finding.twin()].map(|spot| spot.document.text().len());
    let copied: usize = finding.pairs.iter().map(|(own, twin)| own.range.len().min(twin.range.len())).sum();
    let is_noticeable = finding.load == Load::Always && copied * NOTICEABLE_SHARE >= sizes[0].min(sizes[1]);
    // Two guides beside the main file are each written to be read alone.
    let is_guide = |file: &str| !agents::MAIN_FILE_NAMES.contains(&base::path::name(file));
    let are_guides =
        finding.path() != &finding.twin().path && is_guide(finding.path()) && is_guide(&finding.twin().path);
    let is_large = tokens >= LEAST_TOKENS && !are_guides || is_noticeable;
    // A skill or a command is written to stand by itself, and a line that many files have is their letterhead.
    let is_apart =
        matches!(finding.load, Load::Listed | Load::OnDemand) || finding.other_twins.len() > 1 && tokens < LEAST_TOKENS;
    // Like sections of one file are mostly the same steps for two subjects.
    let is_parallel = finding.verdict != Verdict::Same
        && finding.path() == &finding.twin().path
        && (finding.verdict != Verdict::Edited || has_names_of_its_own(finding));
    is_large && !is_apart && !is_parallel && (finding.verdict == Verdict::Same || tokens >= LEAST_REWORDED_TOKENS)
}

fn has_names_of_its_own(finding: &Finding) -> bool {
    let document = &finding.twin().document;
    let spans = base::ranges::starting_in(document.code_spans(), &finding.range, |span| span.start);
    spans.iter().any(|span| !document[finding.twin_range.clone()].contains(&document[span.clone()]))
}

fn message(scan: &Scan, finding: &Finding, tokens: &str) -> String {
    let (subject, pronoun) = match finding.extent {
        Extent::Statement => ("Also".to_owned(), "it"),
        Extent::Run => (format!("These {} statements are also", text::grouped(finding.pairs.len())), "them"),
        Extent::Sections(1) => ("This section is also".to_owned(), "it"),
        Extent::Sections(count) => (format!("These {} sections are also", text::grouped(count)), "them"),
    };
    let likeness = match finding.verdict {
        Verdict::Same => "",
        Verdict::Edited => ", nearly word for word",
        _ => ", in other words",
    };
    let occasion = match finding.load {
        Load::Always | Load::Listed => "",
        Load::OnPath | Load::OnDemand => " once both are loaded",
    };
    let twin = place(scan.project, finding.twin(), &finding.twin_range);
    let agent = agents::name(finding.agent);
    format!("{subject} in {twin}{likeness}, so {agent} reads {pronoun} twice{occasion} ({tokens}).")
}

/// Of each pair the shorter copy counts, since the longer one may say more.
fn wasted_tokens(scan: &Scan, context: &Context, finding: &Finding) -> usize {
    let shorter =
        finding.pairs.iter().map(|(a, b)| std::cmp::min_by_key(a.text(), b.text(), |text| (text.len(), *text)));
    shorter.map(|text| cost::fragment_tokens(scan.project, context, text)).sum()
}
