//! Why a path may be missing with its owner's knowledge.

use super::absence::Absence;
use super::cues::Wording;
use super::standing::{SAMPLE, Standing};
use super::{expected, unmarked};
use agents::context::{Entry, Role};
use analysis::project::Project;
use base::path;
use markdown::{AboveKind, Document, Mention, MentionForm, StatementKind};

/// Whether the owner may know that it is absent, and want the text as it is.
pub fn may_have_a_reason(project: &Project, entry: &Entry, mention: &Mention, absence: &Absence) -> bool {
    let (document, written) = (&entry.document, mention.path.as_str());
    expected::is_published_skill(project, &entry.real)
        || unmarked::is_aliased(document, mention)
        || facts::is_in_dated_entry(document, mention.range.start)
        || match (&absence.moved, mention.form) {
            (Some(_), MentionForm::Link) => false,
            (None, MentionForm::Link) => Wording::around(document, &mention.range).is_doubted,
            // As in a drawn tree, a folder in other capitals is still found by its reader.
            (Some(moved), _) if !absence.is_file && moved.eq_ignore_ascii_case(&path::join(&project.root, written)) => {
                true
            }
            // People leave out that level.
            (Some(moved), _) => moved.replace("/src/", "/").ends_with(written.trim_end_matches('/')),
            (None, _) => {
                may_be_a_sample(project, entry, mention, absence) || may_be_elsewhere(project, entry, mention, absence)
            }
        }
}

fn may_be_a_sample(project: &Project, entry: &Entry, mention: &Mention, absence: &Absence) -> bool {
    let (document, written) = (&entry.document, mention.path.as_str());
    // "Keep a test beside its file: `ui/Card.vue`, `ui/Card.spec.ts`" shows a pattern.
    let shows_where_tests_go = || {
        let subject = |path| path::name(path).split('.').next();
        let line = document.whole_lines(mention.range.clone());
        let beside = base::ranges::starting_in(document.mentions(), &line, |it| it.range.start).iter().take(SAMPLE);
        beside.map(|it| it.path.as_str()).any(|other| {
            subject(other) == subject(written)
                && expected::is_test(other) != expected::is_test(written)
                && super::tree(project).named(path::name(other)).is_empty()
        })
    };
    // Beside `types/{name}.ts`, it says where a thing is to go.
    let is_among_patterns = || {
        let section = &document.sections()[document.section_at(mention.range.start)].range;
        let spans = base::ranges::starting_in(document.code_spans(), section, |it| it.start).iter().take(SAMPLE);
        spans.map(|it| &document[it.clone()]).any(|it| it.contains("/{") || it.contains("/<"))
    };
    unmarked::is_argument(document, mention)
        || written.contains('[')
        // "Adding a `public/feed.xml` would…" speaks of no file that is there.
        || [" a ", " an "].iter().any(|article| document[0..mention.range.start].ends_with(article))
        || !mention.names_document() && Wording::around(document, &mention.range).is_in_recipe
        || shows_where_tests_go()
        || !absence.is_file && Standing::of_folders(project, document.mentions()).is_pattern()
        || entry.role == Role::Rule
            && (Standing::of_files(project, document.mentions()).is_pattern() || is_among_patterns())
}

/// Under a longer name, in another project, at another time, or once a program has written it.
fn may_be_elsewhere(project: &Project, entry: &Entry, mention: &Mention, absence: &Absence) -> bool {
    let (document, written, start) = (&entry.document, mention.path.as_str(), mention.range.start);
    let is_short_for_another = || {
        !written.contains('/')
            && document.mentions().iter().take(SAMPLE).any(|it| it.path.ends_with(&format!("/{written}")))
    };
    let is_in_passing = || !is_listed(document, mention) && !Wording::around(document, &mention.range).points;
    // A list under "Suggested:" names folders to come. A parent item tells of much else.
    let is_proposable = || {
        let above = document.statement_at(start).and_then(|at| document.above(at).next());
        !absence.is_file && above.is_some_and(|it| it.kind == AboveKind::LeadIn)
    };
    let is_data = path::extension(written).is_some_and(|it| ["json", "jsonl", "csv", "lock"].contains(&it));
    is_short_for_another()
        || absence.depth == 0 && is_of_another_project(project, document, mention)
        || (is_proposable() || facts::is_in_long_statement(document, start)) && facts::is_set_aside(document, start)
        || super::is_side_document(entry) && is_in_passing()
        || is_data && is_in_passing()
        || (is_data || mention.names_document()) && expected::is_filled_at_run_time(path::folder(written))
        // A tool makes its own folders when it first needs them.
        || !absence.is_file && written.starts_with('.') && !written.starts_with("./") && !written.starts_with("../")
}

/// `backend/docs/api.md` and `workspace/CLAUDE.md` start with a project's name, and a link may have named one.
fn is_of_another_project(project: &Project, document: &Document, mention: &Mention) -> bool {
    let is_at_a_root = |rest: &str| {
        rest.starts_with("docs/")
            || agents::MAIN_FILE_NAMES.contains(&path::name(rest))
            || project.files.exists(&path::join(&project.root, rest.split('/').next().unwrap_or(rest)))
    };
    let sentence = language::sentence_around(document, &mention.range);
    mention.path.split_once('/').is_some_and(|(top, rest)| !top.starts_with('.') && is_at_a_root(rest))
        || document.ending(sentence.start.min(mention.range.start)..mention.range.start, 200).contains("://")
}

/// Whether it is the subject of an item or a row: no more than a label, or other paths, come before it.
pub fn is_listed(document: &Document, mention: &Mention) -> bool {
    let statement = document.statement_at(mention.range.start).map(|at| &document.statements()[at]);
    statement.filter(|it| matches!(it.kind, StatementKind::Item { .. } | StatementKind::TableRow)).is_some_and(|it| {
        let before = document.ending(it.range.start..mention.range.start, 200);
        before
            .rsplit([':', '：', '|'])
            .next()
            .unwrap_or("")
            .split('`')
            .step_by(2)
            .all(|it| !it.contains(char::is_alphabetic))
    })
}
