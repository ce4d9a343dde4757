//! The version of the project itself, or of one of its packages, that its manifest has left behind.

use super::names::{Names, Stated};
use super::versions::{Actual, contradiction};
use super::{Contradiction, Evidence, MAX_SUSPECTS};
use crate::drawing::Drawings;
use crate::repository::manifests::{Manifest, Manifests};
use crate::repository::place_of;
use crate::version::Version;
use crate::{Page, stance};
use base::path;
use language::lists::facts::{LEXICON, OWN_VERSION, VERSION};

pub(super) fn find(page: &Page) -> Vec<Contradiction> {
    let mut all = Vec::from_iter(labelled(page));
    let (document, names) = (page.document, Names::of(page.document));
    let stated = names.0.iter().filter_map(|name| Some((name, name.version.as_ref()?)));
    // "@shop/ui (v1.2.0)", or a row of a table. A sentence may tell of an earlier release.
    let tagged = stated.filter(|(name, it)| {
        it.version.0.len() == 3 && !it.is_open && document[name.range.end..it.range.start].contains(['(', '（', '|'])
    });
    for (name, stated) in tagged.take(MAX_SUSPECTS) {
        let written = &document[name.range.clone()];
        let found =
            behind(page, written, name.range.start, stated, &|it| it.own("name").is_some_and(|it| it == written));
        all.extend(found.filter(|it| stance::is_asserted(document, &it.range)));
    }
    for drawing in &Drawings::of(document).0 {
        for (index, node) in drawing.nodes.iter().enumerate() {
            let note = &document[node.note.clone()];
            let Some(stated) = note.find("(v").and_then(|at| stated_at(page, node.note.start + at + 2)) else {
                continue;
            };
            let places = drawing.places(page);
            let Some(place) = places.as_deref().and_then(Option::as_ref).map(|it| &it[index]) else { continue };
            let is_closed = document.text()[stated.range.end..].starts_with(')');
            let is_own = |it: &Manifest| is_closed && path::folder(&it.path) == place;
            all.extend(behind(page, path::name(place), stated.range.start, &stated, &is_own));
        }
    }
    all
}

fn stated_at(page: &Page, start: usize) -> Option<Stated> {
    let (version, length) = Version::read(&page.document.text()[start..]).filter(|(it, _)| it.0.len() == 3)?;
    Some(Stated { version, range: start..start + length, is_open: false, is_minimum: false })
}

/// "Current version: 1.2.0".
fn labelled(page: &Page) -> Option<Contradiction> {
    let (project, document) = (page.project, page.document);
    document.statements().iter().take(40).filter(|it| it.kind.is_prose()).find_map(|statement| {
        let (start, text) = (statement.range.start, &document[statement.range.clone()]);
        let digit = text.bytes().take(40).position(|byte| byte.is_ascii_digit())?;
        let stated = stated_at(page, start + digit)?;
        let label = LEXICON.exactly(text[..digit].trim_end_matches('v'));
        // A plain "Version" may be the document's own, unless the project had such a release.
        let was_released = || {
            let log = project.files.read(&path::join(page.base, "CHANGELOG.md")).unwrap_or_default();
            stated.version.0[1..] != [0, 0] && log.text().contains(&document[stated.range.clone()])
        };
        (label & OWN_VERSION != 0 || label & VERSION != 0 && was_released()).then_some(())?;
        behind(page, "Version", start, &stated, &|it| path::folder(&it.path) == page.base)
    })
}

fn behind(
    page: &Page,
    subject: &str,
    start: usize,
    stated: &Stated,
    is_own: &dyn Fn(&Manifest) -> bool,
) -> Option<Contradiction> {
    let manifests = Manifests::of(page.project);
    let (manifest, written) =
        manifests.all.iter().filter(|it| is_own(it)).find_map(|it| Some((it, it.own("version")?)))?;
    let version = Version::parse(&written)?;
    let is_anothers =
        |it: &Manifest| it.own("version").and_then(|it| Version::parse(&it)).as_ref() == Some(&stated.version);
    // A manifest that lags behind the text is one whose version nobody keeps.
    let is_behind = stated.version.0 < version.0 && written != "1.0.0" && !manifests.all.iter().any(is_anothers);
    let evidence = Evidence::new(&manifest.path, place_of(&manifest.document, "version", &written));
    (is_behind && !stance::is_set_aside(page.document, start)).then(|| {
        contradiction(page, subject, start, stated, Actual { evidence, written, version, is_incidental: false })
    })
}
