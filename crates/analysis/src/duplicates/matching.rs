//! Pairs each unit of a file with the units that the same agent reads beside it.

use super::candidates::Candidate;
use super::layers::{Indexed, Search};
use super::passage::Spot;
use super::placement::{self, Placement};
use super::sketch::{Sketch, Unit, UnitKind};
use super::triggers;
use crate::compare::{self, Verdict};
use crate::project::Project;
use crate::protection;
use crate::protection::Rule;
use agents::context::{Context, Entry, Load, Piece};
use base::path;
use markdown::fence;
use markdown::{MentionForm, StatementKind};
use std::ops::Range;

/// A bound on the work for one unit, which keeps a line that is repeated everywhere cheap.
pub(super) const MOST_TWINS: usize = 3;
/// Once this many pairs of one file have been judged, only each unit's first candidate in a group is.
pub(super) const MANY_PAIRS: usize = 20_000;
/// In bytes. The rest of a longer paragraph is not read again for each of its sentences.
const LONGEST_PARAGRAPH: usize = 4000;

#[derive(Clone, Debug)]
pub struct Twin {
    pub spot: Spot,
    pub verdict: Verdict,
    pub load: Load,
    /// One of the two is loaded whenever the other is.
    pub is_nested: bool,
    /// False for a likeness that proves nothing by itself. It counts only as part of a repeated section.
    pub is_reported: bool,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub spot: Spot,
    /// Duplicates and contradictions.
    pub twins: Vec<Twin>,
}

/// A unit of an entry.
#[derive(Clone, Copy)]
struct Located<'a> {
    entry: &'a Entry,
    sketch: &'a Sketch,
    number: usize,
}

impl<'a> Located<'a> {
    fn unit(self) -> &'a Unit {
        &self.sketch.units[self.number]
    }

    fn text(self) -> &'a str {
        &self.entry.document[self.unit().range()]
    }

    fn spot(self) -> Spot {
        Spot::new(&self.entry.real, &self.entry.document, self.unit())
    }

    fn is_sent(self) -> bool {
        if self.unit().kind != UnitKind::Description {
            return sends(self.entry, &self.unit().range());
        }
        // A listing may give the name alone.
        let start = self.text().trim_start_matches(['"', '\'']).split_whitespace().next().unwrap_or_default();
        self.entry.sent.losses.is_empty() && self.entry.text().contains(start)
    }

    /// The key words of the other sentences in its statement.
    fn neighbours(self) -> u128 {
        self.sketch.whole(self.number).bits.words() & !self.unit().bits.words()
    }
}

/// Whether the agent gets both ends of `range`. A comment in between may be left out.
pub fn sends(entry: &Entry, range: &Range<usize>) -> bool {
    let pieces = &entry.sent.pieces;
    let next_source = |from: usize| {
        pieces[from..].iter().find_map(|piece| if let Piece::Source(sent) = piece { Some(sent) } else { None })
    };
    let holds = |offset: usize| {
        let is_passed =
            |piece: &Piece| pieces.element_offset(piece).and_then(next_source).is_some_and(|sent| sent.end <= offset);
        next_source(pieces.partition_point(is_passed)).is_some_and(|sent| sent.contains(&offset))
    };
    holds(range.start) && holds(range.end - 1)
}

impl Candidate {
    fn own<'a>(&self, context: &'a Context, search: &'a Search) -> Located<'a> {
        Located { entry: &context.entries[search.entry], sketch: &search.sketch, number: self.unit as usize }
    }

    /// Where the text stands, but for the unit's own place.
    fn others<'a>(
        &self,
        own: Located<'a>,
        context: &'a Context,
        group: &'a Indexed,
    ) -> impl Iterator<Item = Located<'a>> {
        let occurrences = group.index.occurrences(self.text).map(|found| Located {
            entry: &context.entries[group.members[found.sketch as usize]],
            sketch: &group.sketches[found.sketch as usize],
            number: found.unit as usize,
        });
        occurrences.filter(move |other| !is_same_place(own, *other))
    }
}

/// The units of a search's entry that have twins, in order.
pub fn find(
    project: &Project,
    context: &Context,
    groups: &[Indexed],
    search: &Search,
    candidates: &[Candidate],
) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    let mut pairs = 0;
    for of_unit in candidates.chunk_by(|a, b| a.unit == b.unit) {
        let own = of_unit[0].own(context, search);
        let unit = own.unit();
        let is_whole_duplicate = |found: &Match| {
            found.spot.statement == unit.statement()
                && found.spot.kind != UnitKind::Sentence
                && found.twins.iter().any(|twin| twin.verdict.is_duplicate())
        };
        if unit.kind == UnitKind::Sentence && matches.last().is_some_and(is_whole_duplicate) {
            continue;
        }
        let mut twins: Vec<Twin> = Vec::new();
        for in_group in of_unit.chunk_by(|a, b| a.group == b.group) {
            let (mut reported, mut is_judged) = (0, false);
            for candidate in in_group {
                if reported == MOST_TWINS || is_judged && pairs > MANY_PAIRS || !is_judged && !own.is_sent() {
                    break;
                }
                let mut others =
                    candidate.others(own, context, &groups[search.groups[candidate.group as usize]]).peekable();
                if others.peek().is_some() {
                    (is_judged, pairs) = (true, pairs + 1);
                }
                let Some(verdict) = others
                    .peek()
                    .map(|other| {
                        candidate
                            .verdict
                            .unwrap_or_else(|| compare((unit.kind, own.text()), (other.unit().kind, other.text())))
                    })
                    .filter(|verdict| *verdict <= Verdict::Contradiction)
                else {
                    continue;
                };
                for other in others {
                    if reported < MOST_TWINS {
                        let Some(twin) = twin(project, own, other, verdict) else { continue };
                        reported += usize::from(twin.is_reported);
                        let rank = |twin: &Twin| (!twin.is_reported, twin.verdict);
                        twins.insert(twins.partition_point(|better| rank(better) <= rank(&twin)), twin);
                    }
                }
            }
        }
        if !twins.is_empty() {
            matches.push(Match { spot: own.spot(), twins });
        }
    }
    matches
}

/// A statement is no twin of itself, nor a skill's text of its own description.
fn is_same_place(a: Located, b: Located) -> bool {
    let (ours, theirs) = (a.unit().statement(), b.unit().statement());
    (ours == theirs || ours.is_none() || theirs.is_none()) && a.entry.real == b.entry.real
}

pub fn compare((our_kind, ours): (UnitKind, &str), (their_kind, theirs): (UnitKind, &str)) -> Verdict {
    match [our_kind, their_kind].map(|kind| kind == UnitKind::Code) {
        [false, false] => compare::compare(ours, theirs),
        [true, true] if fence::lines(ours).eq(fence::lines(theirs)) => Verdict::Same,
        _ => Verdict::Unrelated,
    }
}

fn twin(project: &Project, a: Located, b: Located, verdict: Verdict) -> Option<Twin> {
    if !a.is_sent() || !b.is_sent() || !triggers::meet(a.entry, b.entry) {
        return None;
    }
    let (ours, spot) = (a.spot(), b.spot());
    if verdict.is_duplicate() && (is_qualified_by_neighbours(a, b) || is_resident_safeguard(project, a, b))
        || names_other_files(project, &ours, &spot)
    {
        return None;
    }
    let is_reported = is_convincing(a, b, verdict, Placement::of(&ours, &spot));
    let is_rule = |spot: &Spot| {
        spot.kind != UnitKind::Description
            && spot.statement_kind() != Some(StatementKind::TableRow)
            && !spot.statement_text().trim_start().starts_with("<td")
            && !spot.is_lead_in()
    };
    (verdict.is_duplicate() || (is_reported && is_rule(&ours) && is_rule(&spot))).then_some(Twin {
        spot,
        verdict,
        load: b.entry.load,
        is_nested: a.entry.stands_in_for(b.entry)
            || b.entry.stands_in_for(a.entry)
            || [a, b].iter().any(|each| each.entry.load == Load::Listed),
        is_reported,
    })
}

/// The likelier two statements are to resemble each other without being copies, the closer they must be.
/// An author who says nearly the same thing twice within one view means the difference.
fn is_convincing(a: Located, b: Located, verdict: Verdict, placement: Placement) -> bool {
    let either = |test: &dyn Fn(Located) -> bool| test(a) || test(b);
    let same_file = a.entry.real == b.entry.real;
    let same_section = same_file && a.spot().section() == b.spot().section();
    let on_demand = either(&|each| each.entry.load == Load::OnDemand);
    let is_part = either(&|each| each.unit().kind == UnitKind::Sentence);
    let is_description = either(&|each| each.unit().kind == UnitKind::Description);
    let fewest_keys = a.sketch.keys(a.unit()).len().min(b.sketch.keys(b.unit()).len());
    let is_rule = || either(&|each| compare::reading(each.text()).is_directive());
    let loosest = match placement {
        Placement::Apart => return false,
        _ if verdict == Verdict::Contradiction => {
            let is_done = either(&|each| ["[x]", "[X]"].iter().any(|tick| each.text().starts_with(tick)));
            let texts = [a.text(), b.text()];
            let may_agree = is_done || same_file && on_demand || same_section && have_other_labels(texts);
            return placement == Placement::SameSubject && !may_agree && !are_converse(texts);
        }
        // A procedure says a short thing again at each step where it matters.
        _ if same_file && on_demand && !same_section && (fewest_keys < 8 && placement != Placement::SameSubject) => {
            return false;
        }
        _ if same_section && (is_part || !is_rule()) => Verdict::Same,
        _ if same_file && on_demand => Verdict::Same,
        Placement::Independent if on_demand && fewest_keys < 4 => Verdict::Same,
        _ if same_section || is_part || (is_description && a.unit().kind != b.unit().kind) => Verdict::Edited,
        _ if (same_file || on_demand) && !is_rule() => Verdict::Edited,
        Placement::SameSubject
            if !same_file && !on_demand && !is_description && placement::have_same_topic(&a.spot(), &b.spot()) =>
        {
            Verdict::Loose
        }
        _ => Verdict::Reworded,
    };
    verdict <= loosest
}

/// In one list, "Types: …" and "Tools: …" each have their own subject.
fn have_other_labels(texts: [&str; 2]) -> bool {
    matches!(texts.map(|it| it.split_once([':', '：'])), [Some((a, _)), Some((b, _))] if a != b)
}

/// "Views may import models" and "Models may not import views" agree: two things change places, and one side denies.
fn are_converse(texts: [&str; 2]) -> bool {
    let [a, b] = texts.map(compare::reading);
    let [ours, theirs] =
        [&a, &b].map(|it| it.terms.iter().filter(|term| term.class.is_content()).map(|term| term.meaning));
    let changed: Vec<_> = ours.zip(theirs).filter(|(ours, theirs)| ours != theirs).collect();
    a.bans() != b.bans() && matches!(changed[..], [first, last] if first == (last.1, last.0))
}

/// A sentence that two paragraphs share is no duplicate when the rest of them is a variation on one rule.
fn is_qualified_by_neighbours(a: Located, b: Located) -> bool {
    let is_variation = match [a, b].map(|each| each.unit().kind == UnitKind::Sentence) {
        [false, false] => return false,
        [true, true] => {
            let (ours, theirs) = (a.neighbours(), b.neighbours());
            (ours & theirs).count_ones() * 4 >= ours.count_ones().min(theirs.count_ones())
        }
        // A paragraph's sentences are compared one by one, each with its neighbours.
        _ => [a, b].iter().all(|each| each.sketch.has_sentences(each.number)),
    };
    let [a, b] = [a, b].map(|each| &each.entry.document[each.sketch.whole(each.number).range()]);
    is_variation || a.len().max(b.len()) > LONGEST_PARAGRAPH || compare::disagree(a, b)
}

/// A protected rule stays resident on purpose when the text around it is read on demand.
fn is_resident_safeguard(project: &Project, a: Located, b: Located) -> bool {
    let guards = |resident: Located, later: Located| {
        resident.entry.load == Load::Always
            && later.entry.load == Load::OnDemand
            && !rules_at(project, &resident.spot()).is_empty()
    };
    guards(a, b) || guards(b, a)
}

/// The protected rules that a spot is, or must stay with.
pub fn rules_at(project: &Project, spot: &Spot) -> Vec<Rule> {
    let touches = |lines: &Range<usize>| lines.start < spot.range.end && spot.range.start < lines.end;
    let rules = protection::rules(project, &spot.document);
    let next = rules.partition_point(|rule| rule.lines.end <= spot.range.start);
    let nearby = rules[next.saturating_sub(1)..].iter().take(2);
    nearby.filter(|rule| touches(&rule.lines) || rule.support.iter().any(touches)).cloned().collect()
}

/// One relative path, written in two folders, may name two files.
fn names_other_files(project: &Project, a: &Spot, b: &Spot) -> bool {
    let folders = [a, b].map(|spot| path::folder(&spot.path));
    if folders[0] == folders[1] || !a.text().contains(['/', '.', '@']) {
        return false;
    }
    a.mentions().chain(b.mentions()).filter(|mention| !mention.path.is_empty()).any(|mention| {
        let [ours, theirs] = folders.map(|folder| path::expand(folder, &project.environment.home, &mention.path));
        let exists = [&ours, &theirs].map(|path| project.files.exists(path));
        ours != theirs && (exists == [true, true] || (mention.form == MentionForm::At && exists != [false, false]))
    })
}
