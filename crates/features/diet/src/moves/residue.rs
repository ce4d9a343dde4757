//! What stands where text was: its heading, the lines that must stay, and the pointer.

use super::{Cut, Source};
use crate::wording;
use base::ranges::{merged, starting_in};
use edit::section_number;
use markdown::{MentionForm, StatementKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Where each `#anchor` and `§number` of a file is used: the first and last place in it, or anywhere else.
pub(super) struct Citations(FxHashMap<String, Range<usize>>);

impl Citations {
    pub fn of(source: &Source) -> Self {
        let document = &source.document;
        let mut uses: FxHashMap<String, Range<usize>> = FxHashMap::default();
        let mut note = |name: String, at: usize| {
            let stays = source.held().within(at..at + 1).next().is_some();
            let place = if stays { 0..usize::MAX } else { at..at };
            let known = uses.entry(name).or_insert(place.clone());
            *known = known.start.min(place.start)..known.end.max(place.end);
        };
        for link in document.mentions().iter().filter(|link| link.form == MentionForm::Link && link.path.is_empty()) {
            link.anchor.iter().for_each(|anchor| note(anchor.to_lowercase(), link.range.start));
        }
        for (sign, _) in document.text().match_indices('§') {
            section_number(&document.text()[sign..]).into_iter().for_each(|number| note(number, sign));
        }
        for (holder, mention) in edit::incoming(source.project, &source.real) {
            uses.extend(mention.anchor.map(|anchor| (anchor.to_lowercase(), 0..usize::MAX)));
            let Ok(holder) = source.project.files.read(&holder) else { continue };
            let line = &holder[holder.whole_lines(mention.range)];
            let numbers = line.match_indices('§').filter_map(|(sign, _)| section_number(&line[sign..]));
            uses.extend(numbers.map(|number| (number, 0..usize::MAX)));
        }
        Self(uses)
    }

    pub fn cite_from_outside(&self, source: &Source, section: usize, lines: &Range<usize>) -> bool {
        let is_outside =
            |name: &String| self.0.get(name).is_some_and(|at| at.start < lines.start || at.end >= lines.end);
        !self.0.is_empty()
            && (is_outside(&source.document.anchors().0[section])
                || section_number(source.heading_text(section)).as_ref().is_some_and(is_outside))
    }
}

/// How a residue leads to the moved text.
pub(super) struct Signpost {
    /// `None` where the agent finds the text by itself.
    pub pointer: Option<String>,
    /// For a heading that stays only because something links to it.
    pub see: String,
    /// For a section that keeps only some of its lines.
    pub rest: String,
    /// Introduces the lines that stay of sections whose headings don't.
    pub lead_in: String,
    /// A heading for the pointer, where the document has more than the section that it stands in.
    pub title: Option<String>,
}

impl Signpost {
    /// Without a pointer. `path` comes with its backticks.
    pub fn to(cut: &Cut, path: &str) -> Self {
        let [see, rest] = ["see", "see-rest"].map(|name| cut.phrase(name).replace("{path}", path));
        let lead_in = cut.source.phrases_at(cut.lines.clone()).rules_lead_in.fill(path, "");
        Self { pointer: None, see, rest, lead_in, title: None }
    }
}

/// What takes the place of `lines`: their heading, what stays of its section, the pointer, and the rules of later
/// sections. Those lose their headings, which would be a skeleton. `also` are further lines to keep.
pub(super) fn of(source: &Source, lines: &Range<usize>, signpost: &Signpost, also: &[Range<usize>]) -> String {
    let (document, sections) = (&source.document, source.document.sections());
    let staying = staying_lines(source, lines, also);
    let copy = |parts| wording::copy_of_rules(source.project, &source.real, document, parts, &source.real);
    let (first, last) = (document.section_at(lines.start), document.section_at(lines.end - 1));
    let mut needed_by_children = FxHashSet::default();
    let (mut kept, mut gathered) = (Vec::new(), Vec::new());
    for index in (first..=last).rev() {
        let section = &sections[index];
        let from = staying.partition_point(|part| part.end <= section.range.start);
        let own = || staying[from..].iter().take_while(|part| part.start < section.range.end);
        let body = own().map(|part| part.start.max(section.body_start)..part.end.min(section.range.end));
        let body: Vec<_> = body.filter(|part| !part.is_empty()).collect();
        let has_heading = index > 0 && section.range.start >= lines.start;
        let is_cited = has_heading && source.is_cited(index, lines);
        let is_needed = is_cited || source.subtree(index).end > lines.end || needed_by_children.contains(&index);
        if index > first && !is_needed {
            gathered.extend(own().next().map(|_| section.range.start..section.body_start).into_iter().chain(body));
            continue;
        }
        needed_by_children.extend(section.parent);
        // Numbered headings must have no hole.
        let is_bare = body.is_empty() && (is_cited || has_heading && source.is_numbered(index));
        let stays = own().next().is_some() || is_needed || is_bare;
        let pointer = signpost.pointer.clone().filter(|_| index == first);
        let heading = match signpost.title.as_ref().filter(|_| !stays && pointer.is_some()) {
            _ if !has_heading || !stays && pointer.is_none() && gathered.is_empty() => None,
            Some(title) => Some(format!("{} {}", "#".repeat(section.level.clamp(1, 6).into()), title.trim())),
            None => Some(document[section.range.start..section.body_start].to_owned()),
        };
        let rules = (index == first && !gathered.is_empty())
            .then(|| format!("{}\n\n{}", signpost.lead_in, copy(std::mem::take(&mut gathered))));
        let all = section.body_start.max(lines.start)..section.range.end.min(lines.end);
        let has_left = |at: usize| !base::ranges::overlaps(&staying, &document.statements()[at].range);
        let needs_sign = rules.is_none() && (is_bare || heading.is_some() && source.statements(&all).any(has_left));
        let sign = needs_sign.then(|| if body.is_empty() { &signpost.see } else { &signpost.rest }.clone());
        kept.push([heading, Some(copy(body)), pointer.or(sign), rules]);
    }
    let definitions = starting_in(document.links(), lines, |link| link.range.start).iter();
    let definitions = definitions.filter(|link| link.is_definition).map(|link| document[link.range.clone()].to_owned());
    let blocks = kept.into_iter().rev().flatten().flatten().chain(definitions).filter(|block| !block.is_empty());
    blocks.map(|block| block.trim_end().to_owned()).collect::<Vec<_>>().join("\n\n")
}

/// The lines inside `lines` that stay, headings aside: those that must, and those of `also`.
pub fn staying_lines(source: &Source, lines: &Range<usize>, also: &[Range<usize>]) -> Vec<Range<usize>> {
    let also = also.iter().filter(|part| lines.contains(&part.start)).cloned();
    merged(source.held().within(lines.clone()).chain(unpaired_tags(source, lines)).chain(also).collect())
}

/// Whether what stays of a cut's first section is more than its opening paragraph, and could pass for all of it.
pub(super) fn is_partial(cut: &Cut) -> bool {
    let (document, section) = (&cut.source.document, &cut.source.document.sections()[cut.section()]);
    let staying = staying_lines(cut.source, &cut.lines, &cut.lift);
    let body = cut.source.statements(&(section.body_start.max(cut.lines.start)..section.range.end.min(cut.lines.end)));
    let opens = |at: usize| at == body.start && document.statements()[at].kind == StatementKind::Paragraph;
    let is_left = |at: usize| base::ranges::overlaps(&staying, &document.statements()[at].range);
    let is_text = |at: usize| document.statements()[at].kind != StatementKind::Html;
    cut.source.headed(&cut.lines).is_some() && body.clone().any(|at| is_left(at) && is_text(at) && !opens(at))
}

/// Lines such as `</rules>` whose other half lies outside.
fn unpaired_tags(source: &Source, lines: &Range<usize>) -> Vec<Range<usize>> {
    let (document, inside) = (&source.document, source.statements(lines));
    let tags = document.elements().iter().filter(|tag| inside.contains(&tag.open) != inside.contains(&tag.close));
    let halves = tags.map(|tag| if inside.contains(&tag.open) { tag.open } else { tag.close });
    halves.map(|half| document.whole_lines(document.statements()[half].range.clone())).collect()
}
