//! Judges each statement of a document under the heading, lead-in, parent item or table header above it.

use super::Force;
use super::frame::{Frame, Opening};
use super::reading::{self, Verdict};
use crate::document::{Document, Statement, StatementKind};
use crate::memo::{self, Memo};
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

/// One judgement for each statement.
pub struct Judged(pub Vec<Judgement>);

pub struct Judgement {
    pub verdict: Verdict,
    /// The statement above that lends it force or names its operation, if the verdict depends on one.
    pub source: Option<usize>,
    /// Whether it is a rule whose list follows it: "Never delete:".
    pub has_list: bool,
}

/// A frame, and the statements that it comes from.
#[derive(Clone, Copy, Default)]
struct Passed {
    frame: Frame,
    force_from: Option<usize>,
    topic_from: Option<usize>,
}

thread_local! {
    static KNOWN: Memo<(Verdict, Frame)> = Memo::new(1 << 15);
}

impl Judged {
    pub fn of(document: &Document) -> Rc<Self> {
        document.derived(|| judge(document))
    }
}

fn judge(document: &Document) -> Judged {
    let statements = document.statements();
    let above = what_is_above(document);
    let mut has_dependants = vec![false; statements.len()];
    above.iter().flatten().for_each(|index| has_dependants[*index] = true);
    let mut passed: Vec<Passed> = Vec::with_capacity(statements.len());
    let mut judgements: Vec<Judgement> = Vec::with_capacity(statements.len());
    let mut columns = (0, Vec::new());
    for (index, statement) in statements.iter().enumerate() {
        let text = &document[statement.range.clone()];
        let mut inherited = above[index].map(|above| passed[above]).unwrap_or_default();
        let follows_heading = above[index].is_some_and(|above| above + 1 == index) && !text.ends_with([':', '：']);
        if matches!(statement.kind, StatementKind::Heading(_))
            || statement.kind == StatementKind::Paragraph && !follows_heading
        {
            inherited.frame.covers = None;
        }
        let seed = rustc_hash::FxBuildHasher.hash_one((
            inherited.frame,
            std::mem::discriminant(&statement.kind),
            has_dependants[index],
        ));
        let (verdict, own) = match statement.kind {
            StatementKind::Comment => Default::default(),
            StatementKind::TableHeader => {
                columns =
                    (memo::hash(text), cells(text).map(|cell| reading::frame(&text[cell], Opening::Heading)).collect());
                Default::default()
            }
            StatementKind::TableRow => {
                remembered(seed ^ columns.0, text, || (row(text, &columns.1, inherited.frame), Frame::default()))
            }
            StatementKind::Code => remembered(seed, text, || (code(text, inherited.frame), Frame::default())),
            _ => remembered(seed, text, || prose(statement, text, inherited.frame, has_dependants[index])),
        };
        let source = match &verdict {
            Verdict::Protected(finding) if finding.cue.is_none() => inherited.force_from.or(statement.parent),
            Verdict::Protected(finding) if finding.action.is_none() => inherited.topic_from,
            Verdict::Unsure | Verdict::Prohibition => inherited.force_from,
            _ => None,
        };
        let source = source.filter(|source| *source < index);
        if let Some(source) =
            source.filter(|source| passed[*source].frame.covers.is_some() && inherited.frame.covers.is_some())
        {
            judgements[source].has_list = true;
        }
        judgements.push(Judgement { verdict, source, has_list: false });
        passed.push(inherited.under(own, index));
    }
    for (judgement, statement) in judgements.iter_mut().zip(statements) {
        // "Do not delete" heads its list, and is no rule by itself.
        if judgement.has_list && matches!(statement.kind, StatementKind::Heading(_)) {
            judgement.verdict = Verdict::Free;
        }
    }
    Judged(judgements)
}

fn remembered(seed: u64, text: &str, judge: impl FnOnce() -> (Verdict, Frame)) -> (Verdict, Frame) {
    KNOWN.with(|known| known.get_or(memo::hash_after(seed, text), judge))
}

impl Passed {
    /// What passes on from the statement `index`, whose own frame is `own`.
    fn under(mut self, own: Frame, index: usize) -> Self {
        let topic = own.topic.or(self.frame.topic);
        if own.force.is_some() || own.permits {
            (self.frame, self.force_from) = (own, own.force.map(|_| index));
        }
        self.topic_from = own.topic.map(|_| index).or(self.topic_from);
        self.frame.topic = topic;
        self
    }
}

/// For each statement, the nearest one that it stands under.
fn what_is_above(document: &Document) -> Vec<Option<usize>> {
    let heading = |section: usize| (section > 0).then(|| document.sections()[section].statements.start);
    // Inside an HTML block every line is a statement, so its lists have to be found here.
    let mut html_lead_in = None;
    // A bold line heads the paragraphs right after it, as in a resident copy of a heading and its rules.
    let mut label: Option<usize> = None;
    let above = |(index, statement): (usize, &Statement)| {
        let is_html = statement.kind == StatementKind::Html;
        let is_listed = is_html
            && document[statement.range.clone()].starts_with(|c: char| c.is_ascii_digit() || "-*+・".contains(c));
        if !is_listed {
            html_lead_in = is_html.then_some(index);
        }
        let is_paragraph = statement.kind == StatementKind::Paragraph && statement.parent.is_none();
        let label_above = label.filter(|label| is_paragraph && index - label <= 4);
        let is_label = is_paragraph && Opening::of(&document[statement.range.clone()]) == Opening::Heading;
        label = if is_label { Some(index) } else { label_above };
        match statement.kind {
            StatementKind::Paragraph if label_above.is_some() && !is_label => label_above,
            _ if heading(statement.section) == Some(index) => {
                document.sections()[statement.section].parent.and_then(heading)
            }
            StatementKind::TableRow => statement.parent,
            _ => html_lead_in
                .filter(|_| is_listed)
                .or(statement.lead_in)
                .or(statement.parent)
                .or(heading(statement.section)),
        }
    };
    document.statements().iter().enumerate().map(above).collect()
}

fn prose(statement: &Statement, text: &str, inherited: Frame, has_dependants: bool) -> (Verdict, Frame) {
    let is_heading = matches!(statement.kind, StatementKind::Heading(_));
    let opening = if is_heading { Opening::Heading } else { Opening::of(text) };
    let frame = if has_dependants { reading::frame(text, opening) } else { Frame::default() };
    let verdict = match reading::verdict(text, if is_heading { Frame::default() } else { inherited }) {
        // A title such as "Secrets in environment variables" only names a topic.
        Verdict::Protected(finding) if is_heading && finding.force == Force::Safeguard && !reading::insists(text) => {
            Verdict::Free
        }
        verdict => verdict,
    };
    (verdict, frame)
}

fn cells(row: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = usize::from(row.starts_with('|'));
    let bars = row.match_indices('|').map(|(at, _)| at).filter(|at| *at > 0 && !row[..*at].ends_with('\\'));
    bars.chain([row.len()]).map(move |end| std::mem::replace(&mut start, end + 1).min(end)..end)
}

/// A column headed "Never" binds its own cells. A yes under "Needs approval", or a no under "Allowed", binds the row.
fn row(text: &str, columns: &[Frame], inherited: Frame) -> Verdict {
    const YES: &[&str] =
        &["yes", "y", "always", "required", "✅", "✓", "✔", "○", "是", "要", "需要", "必要", "必須", "必须"];
    const NO: &[&str] = &["no", "n", "×", "✕", "否", "不", "不可以"];
    let mut verdict = Verdict::Free;
    let mut frame = if columns.iter().any(|column| column.force.is_some()) { Frame::default() } else { inherited };
    for (cell, column) in cells(text).zip(columns).filter(|(_, column)| column.force.is_some() || column.permits) {
        let is = |words: &[&str]| {
            words.iter().any(|word| text[cell.clone()].trim_matches([' ', '*', '\u{fe0f}']).eq_ignore_ascii_case(word))
        };
        if column.permits {
            frame.force = frame.force.or(is(NO).then_some(Force::Ban));
        } else if is(YES) {
            frame = *column;
        } else if !is(NO) && text[cell.clone()].contains(char::is_alphanumeric) {
            verdict = verdict.or(reading::verdict(&text[cell.clone()], *column).shifted(cell.start));
        }
    }
    verdict.or(reading::verdict(text, frame))
}

/// Rules hide in fenced prose and in shell comments. Source code is read only as the list of a rule above it.
fn code(text: &str, inherited: Frame) -> Verdict {
    const READ: &[&str] = &[
        "",
        "text",
        "txt",
        "plaintext",
        "md",
        "markdown",
        "sh",
        "bash",
        "zsh",
        "shell",
        "console",
        "powershell",
        "sql",
        "yaml",
        "xml",
    ];
    let info = text.lines().next().and_then(|fence| fence.strip_prefix("```").or(fence.strip_prefix("~~~")));
    let language = info.and_then(|info| info.trim_start_matches(['`', '~']).split_whitespace().next()).unwrap_or("");
    let mut verdict = Verdict::Free;
    if READ.iter().any(|known| known.eq_ignore_ascii_case(language)) {
        let (mut start, mut frame) = (0, inherited);
        for line in text.split_inclusive('\n') {
            match reading::verdict(line, Frame { covers: None, topic: None, ..frame }).shifted(start) {
                Verdict::Protected(finding) if finding.force == Force::Safeguard && finding.cue.is_some() => {}
                Verdict::Protected(mut finding) => {
                    finding.cue = finding.cue.or((frame != inherited).then(|| finding.action.clone()).flatten());
                    return Verdict::Protected(finding);
                }
                _ => {}
            }
            start += line.len();
            if line.trim().is_empty() {
                frame = inherited;
            } else if line.trim_start().starts_with('#') || Opening::of(line) == Opening::Colon {
                let own = reading::frame(line, Opening::Heading);
                frame = if own.force > Some(Force::Safeguard) || own.permits { own } else { inherited };
            }
        }
    }
    if inherited.covers.is_some() {
        verdict = reading::verdict("listed", inherited);
    }
    verdict
}
