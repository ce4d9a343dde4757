//! Actions that move text out of the resident context. Each is a [`Cut`], which a plan's steps are made of too.

pub mod comment;
mod cut;
pub mod demote;
pub mod destination;
pub mod examples;
mod held;
pub mod index;
pub mod label;
mod leave;
mod moved;
pub mod passages;
pub mod residue;
pub mod restated;
pub mod scoped_rule;
pub mod skill;
mod source;
pub mod standing;

pub use cut::{Cut, Method, change};
pub use source::Source;

use agents::context::Role;
use analysis::project::Project;
use destination::Names;
use edit::action::{Action, Arguments, Offer, Place};
use edit::{Change, Consent, Refusal};

macro_rules! action {
    ($id:literal, $method:ident, $title:literal) => {
        &Action {
            id: $id,
            fixes: None,
            saves: true,
            offers: |project, place| offer(project, place, Method::$method, $title).into_iter().collect(),
            build: |project, place, arguments| build(project, place, Method::$method, arguments),
        }
    };
}

pub static ACTIONS: &[&Action] = &[
    action!("demote-to-document", Document, "Move to a document, leaving a pointer"),
    action!("demote-to-rule", Rule, "Move to a path-scoped rule"),
    action!("demote-to-skill", Skill, "Move to a skill"),
    action!("move-examples", Examples, "Move the examples to a document"),
    action!("split-reference", Index, "Split into an index and topic files"),
    action!("point-to-original", Restated, "Replace with a pointer to the file that already says it"),
    action!("note-to-comment", Comment, "Turn into a comment for people"),
];

fn offer(project: &Project, place: &Place, method: Method, title: &str) -> Option<Offer> {
    // Memory goes to a wiki, by the audit's evidence.
    let source = Source::of(project, &place.real).ok().filter(|source| source.entry().role != Role::Memory)?;
    let mut cut = cut_at(&source, place, method).filter(|cut| source.can_edit(&cut.lines))?;
    cut.complete(&mut Names::default()).ok()?;
    // Choosing the action in a file outside the project allows that file and its new neighbour.
    let roots = std::iter::once(place.real.to_string()).chain(cut.destination.clone()).collect();
    let pointer =
        (method == Method::Document).then(|| leave::signpost(std::slice::from_ref(&cut), true).ok()?.pointer).flatten();
    let destination = cut.destination.map(|destination| project.display(&destination));
    Some(Offer {
        title: title.to_owned(),
        arguments: Arguments { condition: cut.condition, destination, pointer, variant: None },
        consent: if source.is_outside_project() { Consent { roots, ..Consent::default() } } else { Consent::default() },
    })
}

fn build(project: &Project, place: &Place, method: Method, arguments: &Arguments) -> Result<Change, Refusal> {
    let source = Source::of(project, &place.real)?;
    let cut = cut_at(&source, place, method).ok_or_else(|| Refusal("This action does not apply here.".to_owned()))?;
    let destination = arguments.destination.as_deref().map(|destination| project.locate(destination));
    // An offer's own sentence, sent back untouched, gives way to an edited condition or destination.
    let offered = arguments.pointer.as_ref().and_then(|_| offer(project, place, method, "")?.arguments.pointer);
    let pointer = arguments.pointer.clone().filter(|pointer| Some(pointer) != offered.as_ref());
    let mut cut = Cut { destination, condition: arguments.condition.clone(), pointer, ..cut };
    cut.complete(&mut Names::default())?;
    change(&[cut])
}

/// A selection of most of a line or more, else the section whose heading has the cursor, else an example or note that has it.
fn cut_at<'a>(source: &'a Source<'a>, place: &Place, method: Method) -> Option<Cut<'a>> {
    let (document, at) = (&source.document, &place.range);
    let section = document.section_at(at.start);
    let is_on_heading = section > 0 && at.end <= document.sections()[section].body_start;
    let is_selection = !is_on_heading && at.len() * 2 > document[document.whole_lines(at.clone())].trim().len();
    let range = match method {
        _ if is_selection => at.clone(),
        Method::Comment => {
            source.block(document.statement_at(at.start).filter(|note| comment::is_note_for_people(source, *note))?)
        }
        _ if is_on_heading => source.subtree(section),
        Method::Examples => {
            let statement = &document.statements()[document.statement_at(at.start)?];
            (statement.kind == markdown::StatementKind::Code).then(|| document.sections()[section].range.clone())?
        }
        _ => return None,
    };
    let mut cut = Cut::new(source, range, method);
    if is_on_heading && matches!(method, Method::Document | Method::Skill) {
        let is_job = method == Method::Skill || source.heading(section).topic.is_some_and(|topic| topic.is_job());
        cut.lift = standing::lines(source, &cut.lines, is_job);
    }
    let applies = match method {
        Method::Rule => !scoped_rule::patterns(source, &cut.lines).is_empty(),
        Method::Skill => skill::is_procedure(source, &cut.lines),
        Method::Examples => !examples::find(source, &cut.lines).is_empty(),
        Method::Index => is_on_heading && source.document.children(section).count() >= index::MIN_TOPICS,
        Method::Restated => restated::find(source, &cut.lines).is_some(),
        Method::Comment => comment::is_stripped(source),
        _ => true,
    };
    (applies && !cut.lines.is_empty()).then_some(cut)
}
