//! Which imports become pointers. A file that is mostly needed stays imported, and is slimmed instead.

use super::rulings::Ruled;
use super::shape::Shapes;
use super::{Method, Step, Verdict, obstacles};
use crate::convert_import;
use crate::moves::Source;
use crate::wording::heading::Heading;
use crate::wording::trigger;
use agents::context::{Import, Role};
use analysis::project::Project;
use analysis::protection;
use analysis::references::ImportGraph;
use base::{path, text};
use edit::action::Place;
use markdown::is_document;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// From here on, reference text is worth reading only when its subject comes up, whatever that is.
const HUGE_TOKENS: usize = 2_500;

/// Code, data, or a document that people read too.
pub fn is_for_people(source: &Source) -> bool {
    let name = path::name(&source.real).to_uppercase();
    let is_well_known =
        ["README", "CONTRIBUTING", "CHANGELOG", "SECURITY", "LICENSE"].iter().any(|known| name.starts_with(known));
    source.entry().role == Role::Import && (is_well_known || !is_document(&source.real))
}

/// The steps, and the files that they stop from loading.
pub fn steps(files: &[Ruled], limit: usize) -> (Vec<Step>, FxHashSet<Rc<str>>) {
    let (mut steps, mut converted) = (Vec::new(), FxHashSet::default());
    let Some(Source { project, context, .. }) = files.first().map(|file| file.source) else {
        return (steps, converted);
    };
    let by_real: FxHashMap<&str, &Ruled> = files.iter().map(|file| (&*file.source.real, file)).collect();
    let ruled = |entry: usize| by_real.get(&*context.entries[entry].real).copied();
    let graph = ImportGraph::of(project, context);
    for file in files.iter().filter(|file| file.source.entry().role == Role::Import) {
        if steps.len() == limit {
            break;
        }
        let real = &file.source.real;
        let sites: Vec<&Import> = graph.imports_of(real).map(|import| &context.imports[import]).collect();
        let can_edit = |site: &&Import| ruled(site.holder).is_some_and(|holder| holder.is_allowed);
        let dragged: Vec<&Ruled> = graph.dragged_in_by(context, real).into_iter().filter_map(ruled).collect();
        if !converted.contains(real)
            && sites.iter().all(can_edit)
            && let Some((site, holder)) = sites.first().and_then(|site| Some((site, ruled(site.holder)?.source)))
            && let Some(eager) = convert_import::eager(project, context, site).filter(|eager| eager.is_situational)
        {
            let place =
                Place { real: holder.real.clone(), document: holder.document.clone(), range: site.range.clone() };
            let offer = (convert_import::ACTION.offers)(project, &place).pop();
            converted.extend(dragged.iter().map(|other| other.source.real.clone()));
            let step = Step {
                verdict: Verdict::Demote,
                method: Some(Method::Pointer),
                heading: text::excerpt(&holder.document[site.range.clone()], 200),
                tokens: eager.import_tokens,
                reason: "It is a whole document, of which most sessions need nothing.".to_owned(),
                destination: Some(project.display(real)),
                condition: offer.and_then(|offer| offer.arguments.condition),
                ..Step::keeping(holder, &site.range)
            };
            steps.push(dragged.iter().fold(step, |step, other| step.with_rules_of(other.source, &(0..usize::MAX))));
        }
    }
    (steps, converted)
}

/// Whether most sessions can do without an imported file. `check` and the plan both go by this.
pub fn is_situational(project: &Project, real: &str) -> bool {
    let Ok(source) = Source::of(project, real) else { return false };
    let document = &source.document;
    let copies_well = protection::kept(project, document).iter().all(|rule| {
        obstacles::is_plain_rule(document, rule.statement)
            || rule.source.is_some_and(|it| protection::heads_list(document, it))
    });
    if !copies_well || !language::is_mostly_readable(document) {
        return false;
    }
    let shape = Shapes::of(&source).sum(0..document.sections().len());
    let title = Heading::read(&trigger::file_subject(real, document, path::name(&project.root)));
    let name = Heading::read(&path::stem(real).replace(['-', '_'], " "));
    let is_general = |heading: &Heading| heading.is_essential || heading.is_everyday && heading.own_words == 0;
    let is_job = |heading: &Heading| heading.topic.is_some_and(|topic| topic.is_job()) && !heading.is_compound;
    let has_subject = |heading: &Heading| heading.own_words > 0 || heading.topic.is_some();
    let is_conduct = |heading: &Heading| heading.is_manner || heading.is_everyday;
    match () {
        () if is_for_people(&source) => true,
        () if title.is_essential || name.is_essential => false,
        () if is_job(&name) || is_job(&title) && !is_general(&name) => true,
        () if shape.tokens >= HUGE_TOKENS && shape.is_reference() && !title.is_manner => true,
        () if is_general(&title) || is_general(&name) || shape.universal * 500 > shape.tokens => false,
        () if is_conduct(&title) || is_conduct(&name) => shape.only_describes(),
        () => has_subject(&title) && shape.routine_commands < 3,
    }
}
