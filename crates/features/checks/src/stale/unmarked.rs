//! Paths that are no mention to the parser: those in commands, behind an alias or with a route's parameter, and a name
//! that opens an item.

use super::expected;
use base::path;
use markdown::{Document, Mention, MentionForm, StatementKind, fence};

const INTERPRETERS: [&str; 9] = ["bash", "sh", "python", "python3", "node", "tsx", "ts-node", "bun", "run"];
/// These only read the files that they are given.
const READERS: &str = "pytest jest vitest mocha rspec pest phpunit playwright test -r -f --config source";
const ALIASES: [&str; 2] = ["@/", "$lib/"];
const SCRIPTS: [&str; 7] = ["sh", "ps1", "py", "js", "mjs", "cjs", "ts"];

pub struct Unmarked(pub Vec<Mention>);

impl Unmarked {
    pub fn find(document: &Document) -> Self {
        let mut paths = Vec::new();
        for statement in document.statements() {
            let text = &document[statement.range.clone()];
            match statement.kind {
                StatementKind::Code if fence::is_shell(text) && !leaves_the_project(text) => {
                    paths.extend(fence::lines(text).flat_map(in_command));
                }
                StatementKind::Code if fence::language(text) == "mermaid" => {
                    let links = fence::lines(text).filter(|line| line.trim_start().starts_with("click "));
                    paths.extend(links.filter_map(|line| line.split('"').nth(1)).filter(|it| it.starts_with("./")));
                    paths.extend(text.split(['[', ']', '"', '<']).filter(|it| is_source_name(it)));
                }
                StatementKind::Item { .. } => {
                    let bold = text.strip_prefix("**").and_then(|it| it.split_once("**"));
                    paths.extend(bold.map(|it| it.0).filter(|it| {
                        (expected::is_source(it) || it.ends_with('/')) && !it.trim_end_matches('/').contains('/')
                    }));
                    paths.extend(text.rsplit_once([':', '：']).map(|it| it.1.trim()).filter(|it| is_source_name(it)));
                    let head = text.split([' ', ':', '：']).next().map(|it| it.trim_matches('*'));
                    paths.extend(head.filter(|it| it.ends_with('/') && it.matches('/').count() > 1));
                }
                _ => {}
            }
        }
        let spans = document.code_spans().iter().map(|span| document[span.clone()].trim_matches('`'));
        for span in spans {
            match () {
                _ if ALIASES.iter().any(|alias| span.starts_with(alias)) && !markdown::is_document(span) => {
                    paths.push(span.trim_start_matches(['@', '$', '/']))
                }
                _ if span.contains(' ') && !leaves_the_project(span) => paths.extend(in_command(span)),
                _ => paths.extend(span.contains("/[").then_some(span)),
            }
        }
        paths.retain(|it| {
            !it.is_empty() && it.is_ascii() && markdown::is_spelled_as_path(&expected::without_route_parameters(it))
        });
        paths.sort_by_key(|it| it.as_ptr());
        let mention = |path: &str| {
            let start = path.as_ptr().addr() - document.text().as_ptr().addr();
            let range = start..start + path.len();
            Mention { form: MentionForm::Code, written: range.clone(), range, path: path.to_owned(), anchor: None }
        };
        Self(paths.into_iter().map(mention).collect())
    }
}

/// Without backticks, `TensorFlow.js` is a product.
fn is_source_name(label: &str) -> bool {
    expected::is_source(label)
        && !label.contains('/')
        && !(label.ends_with(".js") && label.starts_with(char::is_uppercase))
}

/// Whether a mention is the script that a command runs.
pub fn is_run(document: &Document, mention: &Mention) -> bool {
    word_before(document, mention).is_some_and(|word| INTERPRETERS.contains(&word))
}

/// Whether a mention is only what follows an alias such as `@/`.
pub fn is_aliased(document: &Document, mention: &Mention) -> bool {
    let before = &document[0..mention.range.start];
    before.ends_with("`@/") || before.ends_with("`$")
}

/// After an alias or a `cd`, a path from the project's root would be no correction.
pub fn starts_elsewhere(document: &Document, mention: &Mention) -> bool {
    let start = mention.range.start;
    let statement = document.statement_at(start).map_or(start, |at| document.statements()[at].range.start);
    is_aliased(document, mention) || document.ending(statement..start, 1_000).contains("cd ")
}

/// Whether a mention is given to a command, and so may be a sample of what to give it.
pub fn is_argument(document: &Document, mention: &Mention) -> bool {
    word_before(document, mention).is_some_and(|word| is_reader(word) || word == "cd")
}

fn word_before<'a>(document: &'a Document, mention: &Mention) -> Option<&'a str> {
    document.ending(0..mention.range.start, 40).strip_suffix(' ')?.rsplit([' ', '`', '\n']).next()
}

fn is_reader(word: &str) -> bool {
    READERS.split(' ').any(|reader| reader == word)
}

/// After that, a path may start anywhere.
fn leaves_the_project(commands: &str) -> bool {
    let is_outside = |(at, _): (usize, &str)| !commands[at + 3..].starts_with(|c: char| c.is_ascii_alphabetic());
    commands.contains("clone ") || commands.match_indices("cd ").any(is_outside)
}

fn in_command(line: &str) -> impl Iterator<Item = &str> {
    line.split('#')
        .next()
        .unwrap_or(line)
        .split("&&")
        .filter_map(|command| script(command).or_else(|| argument(command)))
}

/// `pytest tests/test_cart.py::test_total`, `docker compose -f deploy/compose.yml up`.
fn argument(command: &str) -> Option<&str> {
    let words = || command.split_whitespace().take(8);
    let is_removal = words().any(|word| ["rm", "["].contains(&word));
    let mut given = words().zip(words().skip(1)).filter(|(word, _)| is_reader(word) && !is_removal);
    let is_sample = |file: &str| {
        file.split(['/', '_', '-', '.'])
            .any(|word| ["file", "path", "specific"].contains(&word) || word.to_lowercase().starts_with("example"))
    };
    let is_file = |it: &&str| it.contains('/') && expected::has_file_extension(it) && !is_sample(it);
    let template =
        words().nth(1).filter(|it| words().next() == Some("cp") && expected::is_env_template(path::name(it)));
    let folder = words().nth(1).filter(|it| words().next() == Some("cd") && it.trim_end_matches('/').contains('/'));
    template.or(folder).or_else(|| given.find_map(|(_, file)| file.split(':').next().filter(is_file)))
}

/// `./release.sh --dry`, `uv run python tools/seed.py`.
fn script(command: &str) -> Option<&str> {
    let mut words = command.split_whitespace().take(4);
    let word = words.find(|word| !INTERPRETERS.contains(word) && !["$", "uv", "poetry", "npx"].contains(word))?;
    let is_run = word.starts_with("./")
        || word.contains('/') && word.ends_with(".sh")
        || !command.trim_start().starts_with(word);
    (is_run && path::extension(word).is_some_and(|it| SCRIPTS.contains(&it))).then_some(word)
}
