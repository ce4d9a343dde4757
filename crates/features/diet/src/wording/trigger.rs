//! When some text should be read. The words are the author's own or a fixed frame: no grammar is built from fragments.

use super::heading::{Heading, Topic};
use super::occasions::{HISTORY, Occasions, SURE, TOOLING};
use super::{Phrases, cues, name};
use analysis::project::Project;
use base::path;
use base::ranges::starting_in;
use language::Language;
use language::lists::diet;
use language::lists::wording::{
    BACKGROUND, CLAUSE_END, CLAUSE_START, DESIGNING, LEXICON, PLANNING, PRONOUN, SPECIFYING,
};
use markdown::{Document, StatementKind, fence};
use std::ops::Range;

const CLAUSE_BYTES: usize = 110;
/// Everyday work, which has no topic.
const ROUTINES: [&str; 6] = ["testing", "committing", "securing", "running", "depending", "coding"];

const MANIFESTS: [&str; 6] = ["package.json", "pyproject.toml", "cargo.toml", "composer.json", "makefile", "justfile"];

/// Text that a pointer leads to.
pub struct Subject<'a> {
    pub project: &'a Project,
    /// The file that holds it now.
    pub real: &'a str,
    pub document: &'a Document,
    pub parts: &'a [Range<usize>],
    /// From [`name::of`].
    pub name: &'a str,
    pub phrases: &'static Phrases,
}

impl Subject<'_> {
    pub fn condition(&self) -> String {
        self.phrases.condition(&self.occasion_or_name())
    }

    fn occasion_or_name(&self) -> String {
        self.occasion().unwrap_or_else(|| self.phrases.frame("knowing", &self.quoted_name()))
    }

    /// When it is needed, if that can be said better than by repeating its name.
    pub fn occasion(&self) -> Option<String> {
        self.own_clause().or_else(|| self.by_occasions()).or_else(|| self.own_heading())
    }

    pub fn occasions(&self) -> Occasions {
        let is_headed = |part: &Range<usize>| !self.document.top_sections(std::slice::from_ref(part)).is_empty();
        let topic = Heading::read(self.name).plain_topic().filter(|_| !self.parts.iter().any(is_headed));
        match (self.tree(), topic) {
            (Some(tree), _)
                if tree.matches(".md").count() * 3 > tree.lines().count()
                    || fence::lines(tree).next().is_some_and(|root| ["docs/", "doc/"].contains(&root.trim())) =>
            {
                Occasions::stock("filing")
            }
            (Some(_), _) => Occasions::stock("layout"),
            (_, Some(topic)) => Occasions::stock(topic.name),
            _ => {
                let own = Occasions::of_parts(self.document, self.parts);
                let is_vague =
                    own.stocks.is_empty() && own.tasks.is_empty() && (own.subjects.is_empty() || own.chance < SURE);
                if is_vague && self.is_map() { Occasions { chance: SURE, ..Occasions::stock("layout") } } else { own }
            }
        }
    }

    fn by_occasions(&self) -> Option<String> {
        let (phrases, Occasions { stocks, subjects, tasks, entry, .. }) = (self.phrases, self.occasions());
        if let Some(entry) = entry {
            let own = self.own_heading().unwrap_or_else(|| phrases.frame("knowing", &entry));
            return phrases.any_of([own].into_iter().chain(self.editing()));
        }
        let is_one_thing = subjects.len() == 1 && stocks.is_empty() && tasks.is_empty();
        let mut commands = if stocks.contains(&TOOLING) { self.commands() } else { Vec::new() };
        commands.retain(|command| !self.is_used_elsewhere(command));
        let running =
            (!commands.is_empty()).then(|| phrases.frame("running-command", &phrases.alternatives(&commands)));
        let anchor = is_one_thing.then(|| self.editing()).flatten().or(running);
        let stocks = stocks.into_iter().filter(|stock| *stock != TOOLING);
        let mut clauses: Vec<String> = stocks.map(|stock| phrases.stock(stock).to_owned()).collect();
        let named = self.doing(tasks).into_iter().chain(self.involving(subjects));
        // A list of names reads best at the end.
        clauses.extend(named.chain(anchor));
        phrases.any_of(clauses)
    }

    /// Of a whole file's headings, "Scope" and "Getting started" say nothing that its name doesn't.
    fn subjects(&self) -> Vec<String> {
        let mut names = name::contents(self.document, self.parts, self.name);
        if self.is_whole_file() {
            names.retain(|name| !name::is_counted(name) && (name::is_subject(name) || Heading::read(name).is_everyday));
        }
        names
    }

    /// "When adding a route or adding a job", where each of the headings says when it applies.
    fn doing(&self, headings: Vec<String>) -> Option<String> {
        let task = |name: &String| Some(Subject { name, ..*self }.own_heading()?.strip_prefix("when ")?.to_owned());
        match headings.iter().map(task).collect::<Option<Vec<_>>>() {
            Some(tasks) if !tasks.is_empty() => Some(format!("when {}", self.phrases.alternatives(&tasks))),
            _ => self.involving(headings),
        }
    }

    fn involving(&self, names: Vec<String>) -> Option<String> {
        (!names.is_empty()).then(|| self.phrases.frame("about", &self.phrases.alternatives(&names)))
    }

    fn editing(&self) -> Option<String> {
        let places = self.places();
        (!places.is_empty()).then(|| self.phrases.frame("editing", &self.phrases.alternatives(&places)))
    }

    fn is_whole_file(&self) -> bool {
        self.parts.first().is_some_and(|part| part.len() == self.document.text().len())
    }

    /// A plain English name needs no quotation marks, and the other languages' frames have their own.
    fn quoted_name(&self) -> String {
        let is_plain = self.name.is_ascii() && !self.name.contains([':', ',']) && !name::is_sentence(self.name);
        if is_plain || self.phrases.language() != Language::English {
            self.name.to_owned()
        } else {
            format!("“{}”", self.name)
        }
    }

    /// An imported file may be about anything, even the team or how to think. `None` when only its name tells.
    fn of_whole_file(&self) -> Option<String> {
        let (heading, found) = (Heading::read(self.name), LEXICON.find(self.name));
        let routine = self.routine();
        let is_general = heading.own_words == 0 && heading.topic.is_none() && routine.is_none();
        let stock = |name: &str| self.phrases.word(name).to_owned();
        let is_plain = |list| found.has(list) && found.unlisted == 0;
        Some(match heading.plain_topic() {
            _ if found.has(DESIGNING) => stock("designing"),
            _ if found.has(BACKGROUND) && heading.topic.is_none() && heading.own_words <= 1 => stock("background"),
            _ if is_plain(SPECIFYING) => stock("specifying"),
            _ if found.has(SPECIFYING) => return None,
            _ if is_plain(PLANNING) || found.has(PLANNING) && heading.topic == Topic::named("history") => {
                stock("planning")
            }
            _ if is_general && (heading.is_manner || heading.names_rules || heading.is_essential) => stock("coding"),
            Some(topic) => self.phrases.stock(topic.name).to_owned(),
            None => {
                return routine.map(str::to_owned).or_else(|| self.own_heading()).or_else(|| self.own_clause());
            }
        })
    }

    /// A title that the text never takes up, such as "Coder mode", is nothing that a task would mention.
    fn by_own_subject(&self) -> String {
        let (document, name) = (self.document, self.name.to_lowercase());
        let is_subject = document.text().to_lowercase().matches(name.trim_end_matches('s')).nth(2).is_some()
            || LEXICON.find(self.name).has(SPECIFYING);
        let is_technical = document.code_spans().len() > 3 || document.text().contains("```");
        let orders = || (0..document.statements().len()).filter(|at| cues::is_order(document.text_of(*at))).count();
        match () {
            () if is_subject && is_technical && name::is_noun(self.name) => self.phrases.frame("about", self.name),
            () if !is_subject && (is_technical || orders() * 5 >= document.statements().len()) => {
                self.phrases.word("coding").to_owned()
            }
            () => self.phrases.frame("knowing", &self.quoted_name()),
        }
    }

    /// A file that holds the everyday commands or the ways of git is needed for those too, whatever else it is about.
    fn with_routine(&self, condition: String) -> String {
        let is_of_git = |name: &&String| LEXICON.find_in_prose(name).has(LEXICON.list("committing"));
        if condition == self.phrases.word("coding") && self.subjects().iter().filter(is_of_git).count() > 1 {
            return self.phrases.either(&condition, self.phrases.word("committing"));
        }
        let is_routine = |line: &&str| cues::is_routine_command(line);
        let has_commands = base::text::lines(self.document.text()).filter(is_routine).nth(2).is_some();
        let is_said = |name: &&str| condition.contains(self.phrases.word(name));
        let has_two = condition.contains(&self.phrases.either("", ""));
        if !has_commands || has_two || ["running", "testing", "coding"].iter().any(is_said) {
            return condition;
        }
        self.phrases.either(&condition, self.phrases.word("running"))
    }

    /// "Testing guide" and "Git conventions" name a job, whatever kind of document they are.
    fn routine(&self) -> Option<&'static str> {
        let found = LEXICON.find(self.name);
        let jobs: Vec<&str> = ROUTINES.into_iter().filter(|job| found.has(LEXICON.list(job))).collect();
        let job = jobs.first().filter(|_| found.unlisted == 0 && jobs[1..].iter().all(|other| *other == "coding"))?;
        Some(LEXICON.wording(job, self.phrases.language()))
    }

    /// "When the build hangs", "How to add a provider" and "Adding a provider" say by themselves when they apply.
    fn own_heading(&self) -> Option<String> {
        let words: Vec<String> = self.name.split(' ').map(in_running_case).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let is_fit = self.phrases.language() == Language::English && !self.name.contains(':');
        let is_task = cues::opens_with_task(self.name);
        match words.as_slice() {
            _ if is_task && !is_fit && self.phrases.language() != Language::Japanese && !self.name.is_ascii() => {
                Some(self.name.to_owned())
            }
            _ if !is_fit => None,
            ["how" | "when", "to", job @ ..] if job.len() > 1 => Some(format!("when you need to {}", job.join(" "))),
            ["when", _, _, ..] | ["working", "with" | "on", _, ..] => {
                Some(format!("when {}", words[usize::from(words[0] == "when")..].join(" ")))
            }
            [verb, "a" | "an" | "the" | "new", _, ..] if verb.ends_with("ing") => {
                Some(format!("when {}", words.join(" ")))
            }
            [verb, _, ..] if is_task && verb.ends_with("ing") && !words.contains(&"&") => {
                Some(format!("when {}", words.join(" ")))
            }
            _ => None,
        }
    }

    /// The text opens with its trigger: "Whenever you change `skills/`, bump its version."
    fn own_clause(&self) -> Option<String> {
        let [part] = self.parts else { return None };
        let statements = starting_in(self.document.statements(), part, |statement| statement.range.start);
        let is_heading = |kind| matches!(kind, StatementKind::Heading(_));
        let opening = statements.iter().take(2).find(|statement| !is_heading(statement.kind))?;
        let has_parts = statements.iter().skip(1).any(|statement| is_heading(statement.kind));
        let text = &self.document[opening.range.clone()];
        let clause = &text[..text.find([',', '，', '、', ':', '：', '。', '\n'])?];
        let found = LEXICON.find(clause);
        let is_clause = found.opens_with(CLAUSE_START) || found.of(CLAUSE_END).any(|end| end.range.end == clause.len());
        let is_whole = clause.matches('`').count().is_multiple_of(2) && !clause.contains(['*', '[', '(', '（', '@']);
        let is_telling = found.unlisted >= 2 && !found.has(PRONOUN) && clause.len() <= CLAUSE_BYTES;
        let is_fit = opening.kind == StatementKind::Paragraph && !has_parts && self.phrases.suits(clause);
        // "When you add a route, a page or a job, …" goes on after its first comma.
        let ends_there = language::sentences(text).next().is_some_and(|it| text[it].matches([',', '、']).count() <= 1);
        let is_general = cues::in_sentence(clause).has(diet::UNIVERSAL);
        (is_clause && is_whole && is_telling && is_fit && ends_there && !is_general).then(|| clause.to_owned())
    }

    /// " (covers Naming, Rollback)", unless `condition` names those already.
    pub fn contents(&self, condition: &str) -> String {
        let is_log = [HISTORY, "references"].iter().any(|log| condition.contains(self.phrases.stock(log)));
        let (names, condition) = (self.subjects(), condition.to_lowercase());
        if names.len() < 2 || is_log || names.iter().any(|name| condition.contains(&name.to_lowercase())) {
            return String::new();
        }
        self.phrases.word("covers").replace("{topic}", &names.join(self.phrases.word("comma")))
    }
}

/// When a whole file should be read, and what it covers.
pub fn for_file(project: &Project, real: &str, document: &Document, phrases: &'static Phrases) -> (String, String) {
    let parts = std::slice::from_ref(&(0..document.text().len())).to_vec();
    let name = file_subject(real, document, path::name(&project.root));
    let is_index = ["readme", "index"].iter().any(|index| path::stem(real).eq_ignore_ascii_case(index));
    let stem = if is_index { path::name(path::folder(real)) } else { path::stem(real) }.replace(['-', '_'], " ");
    let subject = Subject { project, real, document, parts: &parts, name: &name, phrases };
    let (folder, lower) = (path::folder(real), path::name(real).to_lowercase());
    let stock = |name| phrases.word(name).to_owned();
    let alone = |name| (phrases.condition(phrases.word(name)), String::new());
    let condition = match lower.split('.').next().unwrap_or_default() {
        _ if !markdown::is_document(real) && MANIFESTS.contains(&&*lower) => return alone("manifest"),
        _ if !markdown::is_document(real) => return alone("data"),
        "changelog" => return alone("releases"),
        "readme" if folder == &*project.root => stock("readme"),
        "contributing" => stock("contributing"),
        _ if (lower == "readme.md" || Heading::read(&stem).own_words == 0) && holds_code(project, folder) => {
            phrases.frame("editing", &format!("`{}/`", project.display(folder)))
        }
        _ => Subject { name: &stem, ..subject }
            .of_whole_file()
            .or_else(|| subject.of_whole_file())
            .unwrap_or_else(|| subject.by_own_subject()),
    };
    let condition = phrases.condition(&subject.with_routine(condition));
    let contents = subject.contents(&condition);
    (condition, contents)
}

/// Whether a document in `folder` stands among the code that it describes.
fn holds_code(project: &Project, folder: &str) -> bool {
    let is_inner = path::below(folder, &project.root)
        .is_some_and(|it| !it.is_empty() && !it.starts_with('.') && !it.starts_with("doc"));
    is_inner && project.files.list(folder).iter().any(|child| facts::expected::is_source(&child.name))
}

/// What a file is about: its title, else its name, else its folder's. A title that only names the project won't do.
pub fn file_subject(real: &str, document: &Document, project_name: &str) -> String {
    let sections = &document.sections()[1..];
    let title = sections.first().filter(|first| sections[1..].iter().all(|later| later.level > first.level));
    let title = title.map(|title| name::of(&document[title.heading.clone()]));
    let letters = analysis::compare::letters;
    let is_telling = |name: &String| {
        name::stands_alone(name) && letters(name) != letters(project_name) && !name.to_lowercase().contains(".md")
    };
    let written = [path::stem(real), path::name(path::folder(real))];
    let written = written.map(|it| name::of(&it.replace(".local", "").replace(['-', '_', '.'], " ")));
    let fallback = path::stem(real).to_owned();
    name::without_genre(&title.into_iter().chain(written).find(is_telling).unwrap_or(fallback)).to_owned()
}

/// Title Case is the heading's, but `API` and `GitHub` are names.
fn in_running_case(word: &str) -> String {
    let is_titled = word.chars().skip(1).all(|c| c.is_ascii_lowercase());
    if is_titled { word.to_lowercase() } else { word.to_owned() }
}
