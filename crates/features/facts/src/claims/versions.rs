//! "React 17" in a project on React 19.

use super::names::{Name, Names, Stated};
use super::{Contradiction, Evidence, MAX_SUSPECTS};
use crate::products::{Presence, Product};
use crate::repository::manifests::{Dependency, Manifest, Manifests};
use crate::repository::{ToolFiles, lockfiles, place_of, runtimes};
use crate::version::{Requirement, Version};
use crate::{Page, stance};
use base::path;
use base::text::excerpt;
use language::lists::facts::{ARRANGEMENT, LEXICON, VERSION};
use language::units;
use markdown::StatementKind;

pub enum Verdict {
    True,
    False(Actual),
    Unknown,
}

pub struct Actual {
    pub(super) evidence: Evidence,
    pub(super) written: String,
    pub(super) version: Version,
    /// Whether only a lockfile has this number, which then changes unnoticed.
    pub(super) is_incidental: bool,
}

pub(super) fn find(page: &Page) -> Vec<Contradiction> {
    let names = Names::of(page.document);
    let stated = names
        .0
        .iter()
        .filter_map(|name| Some((name, name.version.as_ref().filter(|it| !it.is_open || it.is_minimum)?)));
    let suspects = stated.filter_map(|(name, stated)| match verdict(page, name, &stated.version) {
        Verdict::False(actual) if stated.is_minimum && !breaks_minimum(page, name, &stated.version, &actual) => None,
        // Text lags behind. A lone number far ahead counts something, as in "LangGraph 6 节点".
        Verdict::False(actual) if matches!(stated.version.0[..], [number] if number > actual.version.0[0].saturating_add(1) && number < 2000) => None,
        // A workflow or a hook may pin a tool's version for itself.
        Verdict::False(_) if stated.version.0.len() == 3 && is_used_by_a_tool(page, &page.document[name.range.clone()].to_lowercase(), &stated.version) => None,
        Verdict::False(actual) if range_of(page, stated).is_some_and(|range| range.admits(&actual.version)) => None,
        Verdict::False(actual) => Some((name, stated, actual)),
        _ => None,
    });
    let claims = suspects.take(MAX_SUSPECTS).filter(|(name, stated, _)| is_claim(page, &names, name, stated));
    let false_ones = claims.map(|(name, stated, actual)| {
        let subject = name.product.map_or(&page.document[name.range.clone()], |product| product.name());
        let found = contradiction(page, subject, name.range.start, stated, actual);
        // A story about one package tells of several of its versions.
        let is_told = name.product.is_none()
            && stance::kind_at(page.document, name.range.start) == Some(StatementKind::Paragraph)
            && stance::is_in_long_statement(page.document, name.range.start);
        Contradiction { is_minor: found.is_minor || is_told, ..found }
    });
    false_ones.collect()
}

pub(super) fn contradiction(
    page: &Page,
    subject: &str,
    start: usize,
    stated: &Stated,
    actual: Actual,
) -> Contradiction {
    let (place, written) = (actual.evidence.cited(page.project), excerpt(&actual.written, 40));
    let message =
        format!("{} {} is not what the project has: {place} says {written}.", excerpt(subject, 80), stated.version);
    // A rule that says what to install is a recipe for any project.
    let is_in_passing = !page.is_main
        && page.document.code_span_at(start).is_some_and(|span| page.document[span.start..start].contains(' '));
    Contradiction {
        edits: vec![(stated.range.clone(), actual.version.shortened(stated.version.0.len()).to_string())],
        is_minor: is_in_passing
            || stated.is_minimum
            || actual.is_incidental
                && (range_of(page, stated).is_some() || stated.version.differs_at(&actual.version) != Some(0))
            || stated.version.differs_at(&actual.version) == Some(2),
        ..Contradiction::new(start..stated.range.end, message, Some(actual.evidence))
    }
}

/// A library is older than its stated minimum, or a manifest refuses the runtime's.
fn breaks_minimum(page: &Page, name: &Name, stated: &Version, actual: &Actual) -> bool {
    let Some(runtime) = name.product.filter(|it| it.presence == Presence::Runtime) else {
        return actual.version.0 < stated.0;
    };
    let declared = runtimes::declared(page.project, runtime.packages().next().unwrap_or_default());
    let mut required = declared.iter().filter(|it| !it.is_pin).peekable();
    required.peek().is_some() && required.all(|it| !it.requirement.admits(stated))
}

/// What the text allows when it writes `^18.0.0` or `~5.1`.
fn range_of(page: &Page, stated: &Stated) -> Option<Requirement> {
    let before = page.document[0..stated.range.start].strip_suffix(['^', '~'])?;
    Some(Requirement::parse(&page.document[before.len()..stated.range.end], "="))
}

fn is_claim(page: &Page, names: &Names, name: &Name, stated: &Stated) -> bool {
    let (document, range) = (page.document, name.range.start..stated.range.end);
    let written = &document[name.range.clone()];
    let (kind, sentence) = (stance::kind_at(document, range.start), stance::sentence(document, &range));
    let is_listed = page.lists_its_stack_at(range.start);
    let is_lone_number = stated.version.0.len() == 1 && !document[0..stated.range.start].ends_with('v');
    let is_version = match name.product {
        _ if kind == Some(StatementKind::Code) && !is_listed => false,
        // "the Python V2" is a second take on something of the project's own.
        _ if is_lone_number && document[0..stated.range.start].ends_with('V') => is_listed,
        // "| Jest | 12 |" may count tests.
        _ if is_lone_number && document[range.clone()].contains('|') => {
            stance::topics(document, range.start) & VERSION != 0
        }
        Some(_) if Product::is_ordinary_word(written) && is_lone_number => {
            is_listed || written != "Go" && written.starts_with(char::is_uppercase)
        }
        Some(_) => true,
        None if is_listed => true,
        // Elsewhere "UUID v5" and "Next: 1.2" are no packages, as "zerolog v1.34" and `shiki@3` are.
        None => match stated.version.0.len() {
            1 => document[range.clone()].contains('@'),
            2 => !written.contains(char::is_uppercase),
            _ => true,
        },
    };
    // "Tailwind 3 here, Tailwind 4 there" compares.
    let is_other_version = |other: &Name| {
        document[other.range.clone()].eq_ignore_ascii_case(written)
            && other.version.as_ref().is_some_and(|it| it.version != stated.version)
    };
    // A project keeps "the Rails 6 structure" after it has moved on, and says so.
    let is_kept_layout = || {
        let after = document.text()[range.end..].trim_start_matches([' ', 'の', '的']);
        let after = &after[..after.floor_char_boundary(16)];
        LEXICON.find_among(after, &units::all(after), ARRANGEMENT).opens_with(ARRANGEMENT)
            && names.0.iter().take(MAX_SUSPECTS).any(is_other_version)
    };
    // A story or a workaround runs longer than a statement of fact.
    let is_brief = is_listed || sentence.len() < 200;
    is_version
        && is_brief
        // Outside a short entry, a minimum tells since when a feature exists.
        && (!stated.is_minimum || is_listed && document[document.whole_lines(range.clone())].chars().nth(100).is_none())
        // It tells where something came from.
        && !document[0..range.start].ends_with(" from ")
        && !is_kept_layout()
        && !ends_a_longer_name(page, name)
        && !names.within(&sentence).iter().any(is_other_version)
        && stance::is_asserted(document, &range)
}

/// "Lucide React" is `lucide-react`.
fn ends_a_longer_name(page: &Page, name: &Name) -> bool {
    let before = page.document.ending(0..name.range.start, 40).strip_suffix(' ').unwrap_or("");
    let word = before.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
    let (manifests, own) = (Manifests::of(page.project), &page.document[name.range.clone()]);
    let spellings = [format!("{word}-{own}"), format!("@{word}/{own}")];
    !word.is_empty() && spellings.iter().any(|it| manifests.declaring(&it.to_lowercase()).next().is_some())
}

/// Any package of the repository may be the one meant, so one that agrees settles it. A package's own page means
/// that package, unless the sentence names another.
pub(crate) fn verdict(page: &Page, name: &Name, stated: &Version) -> Verdict {
    if let Some(product) = name.product.filter(|product| product.presence == Presence::Runtime) {
        let is_year = stated.0[0] > 2000;
        return match product.packages().next().unwrap_or_default() {
            "rust" | "edition" if is_year => of_runtime(page, "edition", stated),
            runtime if runtime != "edition" && !is_year => of_runtime(page, runtime, stated),
            _ => Verdict::Unknown,
        };
    }
    let manifests = Manifests::of(page.project);
    let mut declared = declarations(page, &manifests, name);
    if *page.base != *page.project.root && declared.iter().any(|(it, _)| path::folder(&it.path) == page.base) {
        let sentence = page.document[stance::sentence(page.document, &name.range)].to_lowercase();
        let is_named = |manifest: &str| sentence.contains(path::name(path::folder(manifest)));
        declared.retain(|(it, _)| path::is_within(&it.path, page.base) || is_named(&it.path));
    }
    match name.product {
        Some(product) if product.presence == Presence::Service => return Verdict::Unknown,
        // Any tool may be pinned in `.tool-versions` or `mise.toml`.
        None if declared.is_empty() && stated.0.len() > 1 => {
            return of_runtime(page, &page.document[name.range.clone()].to_lowercase(), stated);
        }
        _ => {}
    }
    if declared.iter().any(|(_, dependency)| dependency.requirement.names(stated)) {
        return Verdict::True;
    }
    let own = declared.iter().filter(|(manifest, _)| page.answers_to(&manifest.path));
    let Some((manifest, dependency)) = own.min_by_key(|(manifest, _)| !manifest.path.starts_with(page.base)) else {
        return Verdict::Unknown;
    };
    if let Some(floor) = &dependency.requirement.floor
        && !declared.iter().any(|(_, dependency)| dependency.requirement.admits(stated))
    {
        let evidence =
            Evidence::new(&manifest.path, place_of(&manifest.document, &dependency.name, &dependency.written));
        return Verdict::False(Actual {
            evidence,
            written: dependency.written.clone(),
            version: floor.clone(),
            is_incidental: false,
        });
    }
    let locked = lockfiles::locked(page.project, manifest.ecosystem, &dependency.name);
    if locked.iter().any(|locked| locked.version.differs_at(stated).is_none()) {
        return Verdict::True;
    }
    let is_own = |locked: &&lockfiles::Locked| {
        manifest.path.starts_with(path::folder(&locked.path)) && dependency.requirement.admits(&locked.version)
    };
    let is_incidental = !declared.iter().any(|(_, it)| it.written.starts_with(|c: char| c.is_ascii_digit()));
    locked.iter().rfind(is_own).map_or(Verdict::Unknown, |locked| {
        let evidence = Evidence::new(&locked.path, locked.range.clone());
        Verdict::False(Actual {
            evidence,
            written: locked.version.to_string(),
            version: locked.version.clone(),
            is_incidental,
        })
    })
}

pub(crate) fn declarations<'a>(
    page: &Page,
    manifests: &'a Manifests,
    name: &Name,
) -> Vec<(&'a Manifest, &'a Dependency)> {
    match name.product {
        Some(product) => product.packages().flat_map(|package| manifests.declaring(package)).collect(),
        None => manifests.declaring(&page.document[name.range.clone()]).collect(),
    }
}

fn of_runtime(page: &Page, runtime: &str, stated: &Version) -> Verdict {
    let declared = runtimes::declared(page.project, runtime);
    if declared.iter().any(|it| it.requirement.names(stated)) {
        return Verdict::True;
    }
    if declared.is_empty() {
        return Verdict::Unknown;
    }
    let has_pin = declared.iter().any(|it| it.is_pin && page.answers_to(&it.path));
    let mut deciding = declared.iter().filter(|it| it.is_pin || !has_pin);
    if deciding.clone().any(|it| it.requirement.admits(stated)) || is_used_by_a_tool(page, runtime, stated) {
        return Verdict::Unknown;
    }
    let found = deciding.find(|it| page.answers_to(&it.path)).and_then(|it| {
        let evidence = Evidence::new(&it.path, it.range.clone());
        Some(Actual {
            evidence,
            written: it.written.clone(),
            version: it.requirement.floor.clone()?,
            is_incidental: false,
        })
    });
    found.map_or(Verdict::Unknown, Verdict::False)
}

/// As in `FROM node:20` or `python-version: ["3.11", "3.12"]`.
fn is_used_by_a_tool(page: &Page, runtime: &str, stated: &Version) -> bool {
    let is_stated = |number: &str| Version::parse(number).is_some_and(|it| it.0.starts_with(&stated.0));
    let names_it = |rest: &str| rest.split(|c: char| !c.is_ascii_digit() && c != '.').any(is_stated);
    ToolFiles::of(page.project).after(runtime).any(names_it)
}
