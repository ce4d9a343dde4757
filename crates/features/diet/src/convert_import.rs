//! Convert import to pointer.
//!
//! ```text
//! Release steps: @docs/release.md
//! ```
//! becomes
//! ```text
//! Release steps: read `docs/release.md` when preparing a release
//!
//! These rules from `docs/release.md` hold even when you have not opened it:
//!
//! Never publish without the maintainer's approval.
//! ```

use super::wording::{self, Phrases, Rewording, trigger};
use agents::context::{Context, Entry, Import, Load, Scope};
use analysis::project::Project;
use analysis::references::{ImportGraph, ReferenceKind};
use analysis::{cost, protection, references};
use base::ranges::overlaps;
use base::text;
use edit::action::{Action, Arguments, Offer, Place};
use edit::{Change, Consent, Edit, FileChange, Refusal};
use markdown::StatementKind;
use rustc_hash::FxHashSet;
use std::cell::{LazyCell, RefCell};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

pub static ACTION: Action = Action { id: "convert-import", fixes: Some("eager-import"), saves: true, offers, build };

/// Below this, a pointer saves too little to be worth the chance that it goes unread.
const WORTHWHILE_TOKENS: usize = 100;

fn offers(project: &Project, place: &Place) -> Vec<Offer> {
    let Ok(conversion) = Conversion::at(project, place) else { return Vec::new() };
    let condition = conversion.needs_condition().then(|| conversion.default_condition());
    let pointer = conversion.default_sentence();
    vec![Offer {
        title: "Convert import to pointer".to_owned(),
        arguments: Arguments { condition, pointer, ..Arguments::default() },
        consent: Consent { roots: vec![place.real.to_string()], ..Consent::default() },
    }]
}

pub fn build(project: &Project, place: &Place, arguments: &Arguments) -> Result<Change, Refusal> {
    build_lifting(project, place, arguments, &[], None)
}

/// `lift` are further lines of the imported file, counted from 1, that stay resident as they are. A `summary` stands
/// below the pointer.
pub fn build_lifting(
    project: &Project,
    place: &Place,
    arguments: &Arguments,
    lift: &[RangeInclusive<usize>],
    summary: Option<&str>,
) -> Result<Change, Refusal> {
    let mut conversion = Conversion::at(project, place)?;
    let line = |line: &usize| conversion.target.document.line_range(*line);
    conversion.lift = lift.iter().map(|lines| line(lines.start()).start..line(lines.end()).end).collect();
    conversion.summary = summary.map(|lines| lines.trim().to_owned());
    conversion.check_rules_can_be_copied()?;
    let is_edited = |it: &&String| !it.trim().is_empty() && Some(*it) != conversion.default_sentence().as_ref();
    if let Some(written) = arguments.pointer.as_ref().filter(is_edited) {
        let checked = wording::checked_pointer(written, &conversion.path(&conversion.sites[0]));
        conversion.sentence = Some(checked.map_err(|why| Refusal(format!("This import {why}.")))?);
    }
    Ok(conversion.change(arguments.condition.as_deref()))
}

/// When `holder` should have `target` read.
pub fn default_condition(project: &Project, phrases: &'static Phrases, holder: &str, target: &str) -> String {
    described(project, phrases, holder, target).0
}

/// The condition, and the target's contents. A committed file gets no word of a personal one but the name it has already.
fn described(project: &Project, phrases: &'static Phrases, holder: &str, target: &str) -> (String, String) {
    let is_private = project.is_committed(holder) && !project.is_committed(target);
    let document = if is_private { Rc::default() } else { project.files.read(target).unwrap_or_default() };
    trigger::for_file(project, target, &document, phrases)
}

/// What an import that is worth converting costs now, and would cost as a pointer with its rules.
#[derive(Clone, Copy, Debug)]
pub struct Eager {
    pub import_tokens: usize,
    pub pointer_tokens: usize,
    /// Whether most sessions can do without what it loads.
    pub is_situational: bool,
}

/// `None` for an import that is not resident, can't be converted, or is not worth it. It reloads nothing.
pub fn eager(project: &Project, context: &Rc<Context>, import: &Import) -> Option<Eager> {
    #[derive(Default)]
    struct Known(RefCell<rustc_hash::FxHashMap<(*const Context, usize), Option<Eager>>>);
    let entry = import.entry().filter(|entry| context.entries[*entry].load == Load::Always)?;
    let estimate = || {
        let count = |text: &str| cost::fragment_tokens(project, context, text);
        let real = &context.entries[entry].real;
        let dragged = ImportGraph::of(project, context).dragged_in_by(context, real);
        let loaded = dragged.iter().map(|entry| &context.entries[*entry]);
        let import_tokens = loaded.map(|entry| cost::wrapped_tokens(project, context, entry)).sum();
        if import_tokens < WORTHWHILE_TOKENS {
            return None;
        }
        let change = Conversion::of(project, real).ok()?.change(None);
        let pointer_tokens = change.files.iter().map(|file| added_tokens(file, count)).sum();
        let is_situational = |real: &str| crate::plan::imports::is_situational(project, real);
        // Source code in a sentence is mostly an example to follow, and no condition of ours says when.
        let is_example = facts::expected::is_source(real)
            && !references::is_bare(&context.entries[import.holder].document, &import.range);
        (import_tokens >= pointer_tokens + WORTHWHILE_TOKENS).then(|| Eager {
            import_tokens,
            pointer_tokens,
            // A file of which much must be copied back is a file of rules.
            is_situational: pointer_tokens.saturating_sub(WORTHWHILE_TOKENS) * 5 <= import_tokens
                && !is_example
                && dragged.iter().all(|entry| is_situational(&context.entries[*entry].real)),
        })
    };
    let known = project.derived(Known::default);
    *known.0.borrow_mut().entry((Rc::as_ptr(context), entry)).or_insert_with(estimate)
}

/// Counted on whole lines, since words merge with their neighbours into tokens.
fn added_tokens(file: &FileChange, count: impl Fn(&str) -> usize) -> usize {
    let Some(before) = &file.before else { return 0 };
    let lines = |edit: &Edit| before.whole_lines(edit.range.clone());
    let added = |edits: &[Edit]| {
        let whole = lines(&edits[0]).start..lines(&edits[edits.len() - 1]).end;
        let (mut after, mut kept_from) = (String::new(), whole.start);
        for edit in edits {
            after += &before[kept_from..edit.range.start.max(kept_from)];
            after += &edit.text;
            kept_from = edit.range.end.max(kept_from);
        }
        after += &before[kept_from..whole.end.max(kept_from)];
        count(&after).saturating_sub(count(&before[whole]))
    };
    file.edits.chunk_by(|a, b| lines(a).end > lines(b).start).map(added).sum()
}

/// All imports of one target.
struct Conversion<'a> {
    project: &'a Project,
    target: Entry,
    /// The earliest loaded first.
    sites: Vec<Site>,
    /// What stops loading: the target, and what only it imports.
    dragged: Vec<Entry>,
    /// Further lines of the target that stay resident.
    lift: Vec<Range<usize>>,
    /// The pointer in the user's own words.
    sentence: Option<String>,
    summary: Option<String>,
}

struct Site {
    holder: Entry,
    range: Range<usize>,
    /// The target under the name that this import gives it.
    named: Rc<str>,
}

impl<'a> Conversion<'a> {
    fn at(project: &'a Project, place: &Place) -> Result<Self, Refusal> {
        let lines = place.document.whole_lines(place.range.clone());
        let mut found: Vec<(usize, Rc<str>)> = Vec::new();
        for context in importing_contexts(project) {
            let graph = ImportGraph::of(project, &context);
            let held = graph.entries_for(&place.real).iter().flat_map(|entry| graph.held_by(*entry));
            for import in
                held.map(|import| &context.imports[*import]).filter(|import| lines.contains(&import.range.start))
            {
                let distance = import.range.start.saturating_sub(place.range.start)
                    + place.range.start.saturating_sub(import.range.end);
                found.extend(import.entry().map(|entry| (distance, context.entries[entry].real.clone())));
            }
        }
        let (_, nearest) =
            found.into_iter().min().ok_or_else(|| Refusal("There is no working import here.".to_owned()))?;
        Self::of(project, &nearest)
    }

    fn of(project: &'a Project, real: &str) -> Result<Self, Refusal> {
        let refuse = |why: &str| Refusal(format!("{} {why}.", project.display(real)));
        let (mut target, mut sites, mut dragged) = (None, Vec::new(), Vec::new());
        let mut is_needed = false;
        for context in importing_contexts(project) {
            let graph = ImportGraph::of(project, &context);
            let lost = graph.dragged_in_by(&context, real);
            // An import inside what is dragged in is a cycle, and stops loading with the rest.
            let imports = graph.imports_of(real).map(|import| &context.imports[import]);
            for import in imports.filter(|import| lost.binary_search(&import.holder).is_err()) {
                let holder = &context.entries[import.holder];
                if references::is_shim(project, &context, import) {
                    return Err(refuse("holds the main instructions, so its import stays: slim the file itself"));
                }
                if orders_reading(project, &context, import, real) {
                    return Err(refuse("must be read on every task, so a pointer would save nothing"));
                }
                edit::check_editable(project, &holder.real, &holder.document, &import.range)?;
                sites.push(Site { holder: holder.clone(), range: import.range.clone(), named: import.target.clone() });
            }
            let mut entries = graph.entries_for(real).iter().map(|entry| &context.entries[*entry]);
            let loads_anyway = entries.clone().any(|entry| entry.load == Load::Always && !entry.needs_import);
            let imported = entries.find(|entry| entry.importer.is_some());
            is_needed |= imported.is_some() && !loads_anyway;
            target = target.or(imported.cloned());
            dragged.extend(lost.into_iter().map(|entry| context.entries[entry].clone()));
        }
        let mut seen = FxHashSet::default();
        sites.retain(|site| seen.insert((site.holder.real.clone(), site.range.start)));
        sites.sort_by_key(|site| (site.holder.load, site.holder.scope == Scope::Local));
        let mut seen = FxHashSet::default();
        dragged.retain(|entry| seen.insert(entry.real.clone()));
        let target =
            target.filter(|_| !sites.is_empty() && is_needed).ok_or_else(|| refuse("loads even without an import"))?;
        let conversion = Self { project, target, sites, dragged, lift: Vec::new(), sentence: None, summary: None };
        conversion.check_rules_can_be_copied()?;
        Ok(conversion)
    }

    fn check_rules_can_be_copied(&self) -> Result<(), Refusal> {
        let project = self.project;
        let committed = self.sites.iter().map(|site| &site.holder.real).find(|real| project.is_committed(real));
        for entry in &self.dragged {
            let name = project.display(&entry.path);
            if !entry.document.is_text() {
                let why = "is not UTF-8 text, so its rules can't be read or copied. Save it as UTF-8 first";
                return Err(Refusal(format!("{name} {why}.")));
            }
            if let Some(holder) = committed
                && !project.is_committed(&entry.real)
                && (self.summary.is_some() || !self.kept_rules(entry).is_empty())
            {
                return Err(Refusal(format!(
                    "{name} is personal, so its rules can't be copied into {}, which is committed. Import it from a \
                     personal file instead.",
                    project.display(holder)
                )));
            }
        }
        Ok(())
    }

    fn phrases(&self, site: &Site) -> &'static Phrases {
        Phrases::for_document(&site.holder.document, &self.target.document)
            .at(&site.holder.document, site.range.clone())
    }

    fn path(&self, site: &Site) -> String {
        format!("`{}`", wording::pointer_path(self.project, &site.holder.real, &site.named))
    }

    fn sentence(&self, site: &Site, phrases: &'static Phrases, condition: &str) -> String {
        let contents = described(self.project, phrases, &site.holder.real, &site.named).1;
        self.sentence.clone().unwrap_or_else(|| phrases.pointer.sentence(&self.path(site), condition, &contents))
    }

    /// `None` where the author's sentence is kept, and only gains a condition.
    fn default_sentence(&self) -> Option<String> {
        let [site] = &self.sites[..] else { return None };
        let is_whole = references::is_bare(&site.holder.document, &site.range);
        is_whole.then(|| self.sentence(site, self.phrases(site), &self.default_condition()))
    }

    fn needs_condition(&self) -> bool {
        self.sites.iter().any(|site| site.kind() != ReferenceKind::ConditionalPointer)
    }

    fn default_condition(&self) -> String {
        // It comes back as the condition for every site, so it must be fit for the committed ones.
        let committed = self.sites.iter().find(|site| self.project.is_committed(&site.holder.real));
        self.condition(committed.unwrap_or(&self.sites[0]), None)
    }

    fn condition(&self, site: &Site, given: Option<&str>) -> String {
        let phrases = self.phrases(site);
        match given.filter(|words| !words.trim().is_empty()) {
            Some(words) => phrases.for_words(words).condition(words),
            None => default_condition(self.project, phrases, &site.holder.real, &site.named),
        }
    }

    fn change(&self, given: Option<&str>) -> Change {
        let mut change = Change::default();
        let mut with_condition: FxHashSet<&str> = FxHashSet::default();
        let mut with_rules: Vec<&Entry> = Vec::new();
        for site in &self.sites {
            let Site { holder, range, named } = site;
            let (document, phrases) = (&holder.document, self.phrases(site).for_words(given.unwrap_or_default()));
            let pointer = wording::pointer_path(self.project, &holder.real, named);
            let is_first = given.is_some() || site.kind() != ReferenceKind::ConditionalPointer;
            // Under "Before a release, read:", an item needs no more than its path. A line of its own does.
            let statement = document.statement_at(range.start).map(|at| &document.statements()[at]);
            let is_listed = statement.is_some_and(|it| it.kind != StatementKind::Paragraph);
            let is_explained = is_listed && site.kind() == ReferenceKind::ConditionalPointer;
            let wants_condition = references::is_bare(document, range) && !is_explained;
            let says_when = is_first && with_condition.insert(&holder.real) || wants_condition;
            let condition = says_when.then(|| self.condition(site, given));
            // A protected line stays word for word, so its condition gets a sentence of its own.
            let rules = protection::rules(self.project, document);
            let is_in_rule = says_when
                && !references::is_bare(document, range)
                && rules
                    .iter()
                    .flat_map(|rule| rule.support.iter().chain([&rule.lines]))
                    .any(|part| part.contains(&range.start));
            let is_bare = references::is_bare(document, range);
            let is_apart = is_in_rule || self.sentence.is_some() && !is_bare;
            let condition = condition.or_else(|| self.sentence.as_ref().map(|_| String::new()));
            let (inline, apart) = if is_apart { (None, condition) } else { (condition, None) };
            let sentence = inline.as_ref().filter(|_| is_bare).map(|condition| self.sentence(site, phrases, condition));
            let rewording = Rewording { document, range, phrases, pointer: Some(&pointer) };
            for (range, text) in rewording.edits_with(inline.as_deref(), sentence) {
                change.rewrite(&holder.real, document, range, &text);
            }
            let mut blocks = Vec::from_iter(apart.map(|condition| self.sentence(site, phrases, &condition)));
            if !with_rules.iter().any(|earlier| serves_for(earlier, holder)) {
                with_rules.push(holder);
                blocks.extend(self.summary.clone().into_iter().chain(self.rules_for(site)));
            }
            if !blocks.is_empty() {
                let end = wording::block_end(document, range.start);
                change.replace(
                    &holder.real,
                    document,
                    end..end,
                    &wording::block_after(document, end, &blocks.join("\n\n")),
                );
            }
        }
        change
    }

    /// The rules that would stop loading and that the holder doesn't state itself.
    fn rules_for(&self, site: &Site) -> Vec<String> {
        let holder = &site.holder;
        let own = LazyCell::new(|| {
            self.kept_rules(holder).iter().map(|parts| words(holder, parts)).collect::<FxHashSet<_>>()
        });
        let blocks = self.dragged.iter().filter_map(|entry| {
            // Reading the holder's rules at each keystroke is dear, and it seldom has even the same first line.
            let may_be_stated = |parts: &[Range<usize>]| {
                let first_line = parts
                    .last()
                    .and_then(|lines| text::lines(&entry.document[lines.clone()]).next())
                    .unwrap_or_default();
                let words = first_line.trim_matches(|c: char| !c.is_alphabetic());
                memchr::memmem::find(holder.document.text().as_bytes(), words.as_bytes()).is_some()
            };
            let is_stated = |parts: &[Range<usize>]| may_be_stated(parts) && own.contains(&words(entry, parts));
            let wanted = self.kept_rules(entry).into_iter().filter(|parts| !is_stated(parts));
            let copy = wording::copy_of_rules(
                self.project,
                &entry.real,
                &entry.document,
                wanted.flatten().collect(),
                &holder.real,
            );
            let source = if entry.real == self.target.real { &site.named } else { &entry.path };
            let source = format!("`{}`", wording::pointer_path(self.project, &holder.real, source));
            (!copy.is_empty()).then(|| format!("{}\n\n{copy}", self.phrases(site).rules_lead_in.fill(&source, "")))
        });
        blocks.collect()
    }

    /// The lines of each protected rule that is sent, and of each ban that may be one: a miss costs more than a copy.
    fn kept_rules(&self, entry: &Entry) -> Vec<Vec<Range<usize>>> {
        let sent: Vec<Range<usize>> = entry.sent.ranges().collect();
        let kept = protection::kept(self.project, &entry.document);
        let kept = kept.iter().filter(|rule| overlaps(&sent, &rule.lines));
        let lifted = self.lift.iter().filter(|lines| entry.real == self.target.real && !lines.is_empty());
        let rules = kept.map(|rule| [wording::readable(&entry.document, rule), vec![rule.lines.clone()]].concat());
        rules.chain(lifted.map(|lines| vec![lines.clone()])).collect()
    }
}

fn words(entry: &Entry, parts: &[Range<usize>]) -> String {
    parts.iter().flat_map(|part| text::lines(&entry.document[part.clone()])).map(analysis::compare::letters).collect()
}

impl Site {
    fn kind(&self) -> ReferenceKind {
        references::pointer_kind(&self.holder.document, &self.range)
    }
}

/// Whether everyone who loads `later` has loaded `earlier` too.
fn serves_for(earlier: &Entry, later: &Entry) -> bool {
    let same_audience = earlier.scope == later.scope || (earlier.scope, later.scope) == (Scope::Project, Scope::Local);
    earlier.real == later.real || earlier.load == Load::Always && same_audience
}

fn importing_contexts(project: &Project) -> Vec<Rc<Context>> {
    let agents = project.agents().into_iter().filter(|agent| agent.abilities.expands_imports);
    project.tree_contexts(agents)
}

/// Whether the import's own sentence, or any pointer in its file, orders the target read on every task.
fn orders_reading(project: &Project, context: &Context, import: &Import, real: &str) -> bool {
    #[derive(Default)]
    struct Ordered(RefCell<rustc_hash::FxHashMap<Rc<str>, FxHashSet<Rc<str>>>>);
    let holder = &context.entries[import.holder];
    let ordered_targets = || {
        let pointers = references::in_entry(project, context, import.holder).into_iter();
        let mandatory = pointers.filter(|pointer| pointer.kind == ReferenceKind::MandatoryPointer);
        mandatory.map(|pointer| project.files.real(&pointer.target)).collect()
    };
    references::pointer_kind(&holder.document, &import.range) == ReferenceKind::MandatoryPointer
        || references::orders_obedience(&holder.document, &import.range)
        || project
            .derived(Ordered::default)
            .0
            .borrow_mut()
            .entry(holder.real.clone())
            .or_insert_with(ordered_targets)
            .contains(real)
}
