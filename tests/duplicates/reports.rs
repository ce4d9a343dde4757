use super::{Fixture, beside, diagnostics, duplicates};
use analysis::duplicates::Library;
use checks::Severity;

const RULE: &str = "- Validate request bodies with the shared schema.";
const SECTION: &str = "## Logging\n- Log through the shared logger.\n- Put the request id on every line.\n- Keep stack traces out of responses.\n";
const NONE: [&str; 0] = [];

fn skill(name: &str, description: &str, body: &str) -> String {
    format!("//- .claude/skills/{name}/SKILL.md\n---\nname: {name}\ndescription: {description}\n---\n{body}\n")
}

fn scoped(name: &str, pattern: &str, body: &str) -> String {
    format!("//- .claude/rules/{name}.md\n---\npaths:\n  - \"{pattern}\"\n---\n{body}\n")
}

fn severities(fixture: &str) -> Vec<Severity> {
    let all = checks::run(&Fixture::new(fixture).project(), None);
    all.iter().filter(|found| found.code == "duplicate").map(|found| found.severity).collect()
}

#[test]
fn each_copy_inside_the_project_names_its_twin_and_the_cost() {
    let fixture = format!("//- CLAUDE.md\n# Shop\n\n{RULE}\n//- ~/.claude/CLAUDE.md\n{RULE}\n");
    let [message] = &diagnostics(&fixture, "duplicate")[..] else { panic!("not one diagnostic") };
    let start = "CLAUDE.md:3: Also in ~/.claude/CLAUDE.md:1, so Claude Code reads it twice (";
    let tokens: usize = message.strip_prefix(start).unwrap().strip_suffix(" tokens).").unwrap().parse().unwrap();
    assert!((8..25).contains(&tokens));

    let all = checks::run(&Fixture::new(&beside(RULE, RULE)).project(), None);
    let links: Vec<_> = all
        .iter()
        .filter(|found| found.code == "duplicate")
        .map(|found| (&*found.path, &*found.related[0].path))
        .collect();
    let (main, more) = ("/project/CLAUDE.md", "/project/.claude/rules/more.md");
    assert_eq!(links, [(more, main), (main, more)]);
}

#[test]
fn a_section_is_reported_once() {
    let found = diagnostics(&beside(&format!("# Shop\n\n{SECTION}"), SECTION), "duplicate");
    assert_eq!(found.len(), 2);
    assert!(found[1].starts_with("CLAUDE.md:3: This section is also in .claude/rules/more.md:2,"), "{found:?}");

    let both = format!("{SECTION}\n## Money\n- Store amounts in cents.\n- Round half to even.\n");
    assert!(diagnostics(&beside(&both, &both), "duplicate").iter().all(|line| line.contains("These 2 sections")));
}

#[test]
fn finds_copies_in_imports_nested_files_and_skills() {
    assert_eq!(
        duplicates(&format!("//- CLAUDE.md\n{RULE}\n\n@docs/api.md\n//- docs/api.md\n{RULE}\n")),
        ["CLAUDE.md:1", "docs/api.md:1"]
    );
    assert_eq!(
        duplicates(&format!("//- CLAUDE.md\n{RULE}\n//- api/CLAUDE.md\n{RULE}\n")),
        ["CLAUDE.md:1", "api/CLAUDE.md:1"]
    );
    let with_skill = format!("//- CLAUDE.md\n{RULE}\n{}", skill("api", "Adds an endpoint.", RULE));
    assert_eq!(duplicates(&with_skill), [".claude/skills/api/SKILL.md:5", "CLAUDE.md:1"]);
}

#[test]
fn compares_descriptions_but_not_with_their_own_skill() {
    let description = "Turns merged pull requests into release notes for customers.";
    assert_eq!(duplicates(&skill("notes", description, description)), NONE);
    let two = skill("a", description, "One.") + &skill("b", &format!(">\n  {description}"), "Two.");
    assert_eq!(duplicates(&two), [".claude/skills/a/SKILL.md:3", ".claude/skills/b/SKILL.md:4"]);
    assert_eq!(duplicates(&format!("//- CLAUDE.md\n{description}\n{}", skill("notes", description, "One."))).len(), 2);
}

#[test]
fn copies_that_no_agent_gets_together_are_left_alone() {
    let root = "//- CLAUDE.md\nA shop.\n";
    for fixture in [
        format!("//- CLAUDE.md\n{RULE}\n//- AGENTS.md\n{RULE}\n"),
        format!("{root}//- a/CLAUDE.md\n{RULE}\n//- b/CLAUDE.md\n{RULE}\n"),
        format!("{root}{}{}", skill("a", "One thing.", RULE), skill("b", "Another.", RULE)),
        format!("{root}{}{}", scoped("a", "**/*.ts", RULE), scoped("b", "**/*.py", RULE)),
        format!("{root}{}//- b/CLAUDE.md\n{RULE}\n", scoped("a", "a/**", RULE)),
        format!("//- CLAUDE.md\n{RULE}\n\nSee docs/api.md.\n//- docs/api.md\n{RULE}\n"),
        beside(RULE, &format!("<!--\n{RULE}\n-->")),
    ] {
        assert_eq!(duplicates(&fixture), NONE, "{fixture}");
    }
    assert_eq!(duplicates(&format!("{root}{}//- a/CLAUDE.md\n{RULE}\n", scoped("a", "a/**/*.ts", RULE))).len(), 2);
}

#[test]
fn a_protected_rule_kept_resident_beside_its_skill_is_no_duplicate() {
    let rule = "Never deploy to production without the maintainer's approval.";
    assert_eq!(duplicates(&format!("//- CLAUDE.md\n{rule}\n{}", skill("ship", "Ships it.", rule))), NONE);
    assert_eq!(duplicates(&beside(rule, rule)).len(), 2);
}

#[test]
fn the_same_words_under_other_subjects_are_two_statements() {
    for (a, b) in [
        (
            "## Frontend\n- Run the linter before you push a branch.",
            "## Backend\n- Run the linter before you push a branch.",
        ),
        ("Always:\n- Squash commits when merging", "Never:\n- Squash commits when merging"),
        ("## Do\n- Squash commits when merging", "## Things to avoid\n- Squash commits when merging"),
        ("Always:\n- Regenerate the lockfile", "Ask first:\n- Regenerate the lockfile"),
        ("If the build hangs:\n- Clear the module cache", "If login loops:\n- Clear the module cache"),
        ("## Orders\n- Status: in beta", "## Invoices\n- Status: in beta"),
        ("## Import\n1. Open the admin panel\n2. Pick a file", "## Refund\n1. Open the admin panel\n2. Find the order"),
        ("For example:\n\n```\none\n```", "For example:\n\n```\ntwo\n```"),
        ("# A\nThis file gives guidance to coding agents.", "# B\nThis file gives guidance to coding agents."),
    ] {
        assert_eq!(duplicates(&beside(a, b)), NONE, "{a} ¦ {b}");
    }
    let template = "//- CLAUDE.md\n## Services\n### Billing\n- Retries failed calls with exponential backoff.\n### Search\n- Retries failed calls with exponential backoff.\n";
    assert_eq!(duplicates(template), NONE);
    assert_eq!(duplicates(&beside(&format!("## Deployment\n{RULE}"), &format!("## Release\n{RULE}"))).len(), 2);
}

#[test]
fn one_relative_path_in_two_folders_is_two_paths() {
    let rule = "Read `docs/layout.md` before adding a module.\n";
    let both = format!("//- CLAUDE.md\n{rule}//- a/CLAUDE.md\n{rule}//- docs/layout.md\nRoot.\n");
    assert_eq!(duplicates(&both).len(), 2);
    assert_eq!(duplicates(&format!("{both}//- a/docs/layout.md\nPackage.\n")), NONE);
}

#[test]
fn finds_a_rule_inside_a_paragraph_and_a_repeated_code_block() {
    let paragraph =
        "The shop is a small service. Validate request bodies with the\nshared schema. Prices are in cents.";
    assert_eq!(duplicates(&beside(paragraph, RULE)).len(), 2);
    let code = "```sh\nmake clean\nmake build\nmake check\n```";
    assert_eq!(duplicates(&beside(code, code)).len(), 2);
    assert_eq!(duplicates(&beside(code, &code.replace("check", "check -j"))), NONE);
}

#[test]
fn a_likeness_that_may_be_deliberate_is_an_info() {
    assert_eq!(severities(&beside("Use pnpm, not npm.", "Use **pnpm**, not npm")), [Severity::Warning; 2]);
    assert_eq!(severities(&beside("Use pnpm, not npm.", "Always use pnpm instead of npm.")), [Severity::Info; 2]);
    let long = "validate the invoice, the refund, the ledger entry, the tenant, the webhook signature, the session \
                cursor, the export bundle, the nightly snapshot, the queue payload, the router template, the worker \
                schema and the client token at the boundary.";
    assert_eq!(severities(&beside(&format!("Please {long}"), &format!("Always {long}"))), [Severity::Warning; 2]);
    let mirrors = format!(
        "//- CLAUDE.md\n{RULE}\n//- AGENTS.md\nA shop.\n{RULE}\n//- .github/copilot-instructions.md\nBe brief.\n"
    );
    assert_eq!(severities(&mirrors), [Severity::Info; 2]);
    let recap =
        "//- CLAUDE.md\n## Git\nRun the tests before you commit.\n## Summary\nBefore committing, always run tests.\n";
    assert_eq!(severities(recap), [Severity::Info; 2]);
}

#[test]
fn contradictions_have_their_own_code() {
    let fixture = beside("- Use tabs for indentation.", "- Use spaces for indentation.");
    assert_eq!(duplicates(&fixture), NONE);
    assert_eq!(
        diagnostics(&fixture, "contradiction")[1],
        "CLAUDE.md:1: Contradicts .claude/rules/more.md:1 (“Use spaces for indentation.”), and Claude Code gets both. Keep one, or say where each applies."
    );
    for fixture in [
        beside("## Python\n- Use spaces for indentation.", "## Makefiles\n- Use tabs for indentation."),
        "//- CLAUDE.md\n<table>\n\n<tr>\n<td>✅ Supported</td>\n<td>❌ Not Supported</td>\n</tr>\n</table>\n".to_owned(),
        "//- CLAUDE.md\nA shop.\n//- a/CLAUDE.md\nUse tabs for indentation.\n//- b/CLAUDE.md\nUse spaces for indentation.\n".to_owned(),
    ] {
        assert_eq!(diagnostics(&fixture, "contradiction"), NONE, "{fixture}");
    }
}

#[test]
fn neighbours_mostly_mean_their_difference() {
    let levels = |text: &str| {
        let all = checks::run(&Fixture::new(&format!("//- CLAUDE.md\n{text}\n")).project(), None);
        Vec::from_iter(all.iter().filter(|found| found.code == "contradiction").map(|found| found.severity))
    };
    assert_eq!(levels("- Use tabs for indentation.\n- Use spaces for indentation."), [Severity::Info; 2]);
    assert_eq!(levels("- [x] Use tabs for indentation.\n- [x] Use spaces for indentation."), []);
    assert_eq!(levels("- 类型名：`snake_case`\n- 工具名：`PascalCase`"), []);
}

#[test]
fn a_negation_under_a_ban_is_no_sure_contradiction() {
    let fixture = beside("## Never\n- Tests that do not use mocks.", "- Tests use mocks.");
    let all = checks::run(&Fixture::new(&fixture).project(), None);
    let levels: Vec<_> = all.iter().filter(|found| found.code == "contradiction").map(|found| found.severity).collect();
    assert_eq!(levels, [Severity::Info; 2]);
}

#[test]
fn a_drifted_mirror_shows_the_differing_lines() {
    let mirrors = |a: &str, b: &str| {
        diagnostics(&format!("//- CLAUDE.md\n{SECTION}{a}\n//- AGENTS.md\n{SECTION}{b}\n"), "mirror-drift")
    };
    assert_eq!(mirrors(RULE, RULE), NONE);
    assert_eq!(mirrors("- Claude Code loads this at the start.", "- Codex loads this at the start."), NONE);
    assert_eq!(
        mirrors("- Use Node 22.", "- Use Node 20.")[0],
        "AGENTS.md:5: This file and its mirror CLAUDE.md have drifted apart, so their agents get different rules: only here, line 5 (“Use Node 20.”); only there, line 5 (“Use Node 22.”)."
    );
    assert_eq!(diagnostics(&format!("//- CLAUDE.md\n{SECTION}//- AGENTS.md\n{RULE}\n"), "mirror-drift"), NONE);
}

#[test]
fn tells_what_a_section_adds_to_the_skill_that_it_restates() {
    let extra = "Sample noisy debug lines at one percent.";
    let fixture = Fixture::new(&format!(
        "//- CLAUDE.md\n{SECTION}- {extra}\n## Other\n{RULE}\n{}",
        skill("logs", "Logging.", SECTION)
    ));
    let project = fixture.project();
    let document = project.files.read("/project/CLAUDE.md").unwrap();
    let restated = |section: usize| {
        Library::of(&project).restated("/project/CLAUDE.md", &document, document.sections()[section].range.clone())
    };
    let found = restated(1).unwrap();
    assert_eq!(&*found.path, "/project/.claude/skills/logs/SKILL.md");
    assert_eq!(found.missing.into_iter().map(|range| &document[range]).collect::<Vec<_>>(), [extra]);
    assert_eq!(restated(2), None);
}

const RELEASE: &str = "## Release\n- Bump the version in the manifest and in the installer script.
- Write the changelog entry from the merged pull requests of the milestone.
- Build the archives for Linux, macOS and Windows on the shared runners.
- Sign every archive with the hardware key that the release manager keeps.
- Upload the checksums beside the archives in the public bucket.
- Announce the release in the community forum and the mailing list.\n";

#[test]
fn what_two_guides_or_a_filed_copy_share_is_an_info() {
    let own = |name: &str| -> String { (0..300).map(|at| format!("{name}{at}x {name}{at}y. ")).collect() };
    let pair = |first: &str, second: &str| {
        format!("//- {first}\n{}\n\n{RELEASE}//- {second}\n{}\n\n{RELEASE}", own("a"), own("b"))
    };
    assert_eq!(severities(&pair("CLAUDE.md", ".claude/rules/b.md")), [Severity::Warning; 2]);
    assert_eq!(severities(&pair(".claude/rules/a.md", ".claude/rules/b.md")), [Severity::Info; 2]);
    let source: String = (0..10).map(|at| format!("//- src/m{at}.py\n")).collect();
    let nested = pair("CLAUDE.md", "notes/CLAUDE.md") + &source;
    assert_eq!(severities(&nested), [Severity::Warning; 2]);
    assert_eq!(severities(&(nested + "//- notes/a.md\n//- notes/b.md\n//- notes/c.md\n")), [Severity::Info; 2]);
}

#[test]
fn a_section_in_other_words_within_one_file_is_an_info() {
    let twice = |last: &str| format!("//- CLAUDE.md\n{RELEASE}- Run the tests before you commit.\n{RELEASE}- {last}\n");
    assert_eq!(severities(&twice("Run the tests before you commit.")), [Severity::Warning; 2]);
    assert_eq!(severities(&twice("Before committing, always run tests.")), [Severity::Info; 2]);
}
