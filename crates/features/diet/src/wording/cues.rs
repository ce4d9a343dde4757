//! What the words of a statement or a command say about when it is needed.

use base::ranges::starting_in;
use language::lists::diet::*;
use language::lists::wording;
use language::{Found, units};
use markdown::{Document, Statement, StatementKind, fence};

/// They begin a line of shell without saying what it is for.
const SHELL_WORDS: &str = "cat cd cp echo export for grep if ls mkdir mv rm set source sudo";

const SHORT_SENTENCE: usize = 200;

/// The lists that are looked for in sentences, rather than in headings.
pub fn in_sentence(text: &str) -> Found {
    LEXICON.find_among(
        text,
        &units::all(text),
        HANDING_IN
            | GOING_LIVE
            | MAIN_BRANCH
            | GATING
            | RULES
            | OBLIGATION
            | UNIVERSAL
            | HAZARD
            | ORDER
            | DIRECTIVE
            | FOR_PEOPLE,
    )
}

/// Whether a sentence tells the agent how to behave, rather than how things are.
pub fn is_order(sentence: &str) -> bool {
    // "**Naming**: use kebab-case."
    let after_label = sentence.split_once([':', '：']).filter(|(label, _)| label.len() < 50).map(|(_, rest)| rest);
    [Some(sentence), after_label].into_iter().flatten().map(in_sentence).any(|found| {
        // Only English puts its verb first.
        found.has(OBLIGATION) || found.opens_with(ORDER | DIRECTIVE) || !sentence.is_ascii() && found.has(DIRECTIVE)
    })
}

/// "Adding providers" or 新增渠道, but not "Upgrading guide".
pub fn opens_with_task(name: &str) -> bool {
    let found = LEXICON.find_among(name, &units::all(name), HOW_TO | MIGRATIONS | FILLER);
    found.opens_with(HOW_TO | MIGRATIONS) && found.unlisted > 0
}

/// Whether a line of shell builds, tests, lints or formats.
pub fn is_routine_command(line: &str) -> bool {
    let command = line.trim_matches(['`', ' ', '$']).split('#').next().unwrap_or_default();
    let start = &command[..command.floor_char_boundary(60)];
    let found = LEXICON.find_among(start, &units::all(start), RUNNER | ROUTINE | ROUTINE_TOOL);
    let runs_routine = found.opens_with(RUNNER) && found.has(ROUTINE | ROUTINE_TOOL);
    command.contains(char::is_whitespace) && (runs_routine || found.opens_with(ROUTINE_TOOL))
}

/// How many of them a statement holds.
pub fn routine_commands(document: &Document, statement: &Statement) -> usize {
    let text = &document[statement.range.clone()];
    let is_shell = statement.kind == StatementKind::Code && fence::is_shell(text);
    let spans = starting_in(document.code_spans(), &statement.range, |span| span.start);
    let commands = fence::lines(if is_shell { text } else { "" }).chain(spans.iter().map(|it| &document[it.clone()]));
    commands.filter(|command| is_routine_command(command)).count()
}

/// The program of a line of shell, with the script that it runs: `deploy-tool`, or `npm run db:seed`.
pub fn command_name(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['$', ' ']);
    let is_word = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./:_-".contains(&byte));
    let mut words = line.split(' ').take_while(|word| is_word(word) && !word.is_empty() && !word.starts_with('-'));
    let program = words.next().filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase() || c == '.'))?;
    let program = Some(program).filter(|word| !SHELL_WORDS.split(' ').any(|own| own == *word))?;
    let is_runner = |word: &str| LEXICON.exactly(word) & RUNNER != 0 || ["run", "exec"].contains(&word);
    let mut length = program.len();
    while is_runner(line[..length].rsplit(' ').next()?) {
        length += 1 + words.next()?.len();
    }
    Some(&line[..length])
}

/// Whether the author raises their voice in a sentence: by capitals, a warning sign, or an order in bold.
pub fn is_stressed(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic() && !"_`".contains(c));
    let shouts = |word: &str| {
        word == "NOT" || word.bytes().all(|it| it.is_ascii_uppercase()) && LEXICON.exactly(word) & ESSENTIAL != 0
    };
    let insists = |bold: &str| is_order(bold) || in_heading(bold).has(ESSENTIAL);
    words.any(shouts) || text.contains(['⚠', '🚨', '⛔', '❗']) || text.split("**").skip(1).step_by(2).any(insists)
}

pub fn draws_folders(block: &str) -> bool {
    let lines = base::text::lines(block);
    let branches = lines.clone().filter(|line| line.contains("├─") || line.contains("└─"));
    let names = branches.filter(|line| line.contains(['/', '.']) && !line.contains(['┐', '┘', '┤']));
    names.count() * 2 > lines.count()
}

/// "The following modules exist." is nothing without them.
pub fn points_ahead(text: &str) -> bool {
    wording::LEXICON.find_in_prose(text).has(wording::POINTING_AHEAD)
}

/// "Add it here", "this list".
pub fn says_here(text: &str) -> bool {
    text.len() <= SHORT_SENTENCE
        && wording::LEXICON.find_in_prose(text).has(wording::POINTING_AHEAD | wording::POINTING_BACK)
}

pub fn refers_nearby(text: &str) -> bool {
    wording::LEXICON.find_in_prose(text).has(wording::NEARBY)
}

fn in_heading(text: &str) -> Found {
    LEXICON.find_among(text, &units::all(text), ESSENTIAL)
}

#[cfg(test)]
mod tests {
    use crate::wording::heading::Heading;

    #[test]
    fn a_heading_is_known_in_any_form() {
        for heading in ["Commits", "Committing", "Running tests", "Formatting"] {
            assert!(Heading::read(heading).is_everyday, "{heading}");
        }
        let topic = |heading| Heading::read(heading).topic.map(|topic| topic.name);
        assert_eq!([topic("Deployments"), topic("Shipping a release")], [Some("deployment"), Some("release")]);
        assert_eq!([topic("Product"), topic("Locale"), topic("Discovery")], [None; 3]);
    }
}
