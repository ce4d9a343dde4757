//! Faults that no agent reports.

use crate::support::Fixture;
use crate::{check, filler};

const BAN: &str = "Never force-push to main.\n";

#[test]
fn a_link_checked_out_as_text_loads_nothing() {
    check("link-as-text", &format!("//- CLAUDE.md\nAGENTS.md\n//- AGENTS.md\n{BAN}"), &["CLAUDE.md:1 Warning"]);
    let skills = "//- CLAUDE.md\nHi\n//- .claude/skills\n../.agents/skills\n//- .agents/skills/a/SKILL.md\n";
    check("link-as-text", skills, &[".claude/skills:1 Warning"]);
    check("link-as-text", &format!("//- CLAUDE.md\n@AGENTS.md\n//- AGENTS.md\n{BAN}"), &[]);
}

#[test]
fn open_comments_and_fences_swallow_text() {
    let stray = format!("//- CLAUDE.md\n# Shop\n<!-- todo\n\n## Rules\n\n{BAN}\n<!-- end -->\n");
    check("swallowed-text", &stray, &["CLAUDE.md:2 Warning: …Claude Code never gets the next 6 lines"]);
    check("swallowed-text", &format!("//- AGENTS.md\n```sh\nmake\n\n## Rules\n\n{BAN}"), &["AGENTS.md:1 Warning"]);
    check("swallowed-text", "//- CLAUDE.md\n<!--\n## Old\nText\n-->\n```md\n## Title\n```\n", &[]);
}

#[test]
fn imports_that_load_nothing() {
    let spaced = "//- CLAUDE.md\n$0@docs/team notes.md\n//- docs/team notes.md\nHi\n";
    check("broken-import", spaced, &["CLAUDE.md:1 Error: @docs/team notes.md loads nothing: a space ends the path."]);
    assert!(Fixture::new(spaced).apply("repair-import").contains("@docs/team\\ notes.md"));
    let rule = "//- .claude/rules/a.md\nFor types, see @src/types.py\n//- src/types.py\nx\n";
    check("broken-import", rule, &[".claude/rules/a.md:1 Error: …Did you mean @../../src/types.py?"]);
    let plain = "//- AGENTS.md\n@docs/rules.md\n//- docs/rules.md\nHi\n";
    check("broken-import", plain, &["AGENTS.md:1 Warning: …Codex doesn't expand imports"]);
    check("broken-import", &format!("{plain}//- CLAUDE.md\n@AGENTS.md\n"), &[]);
}

#[test]
fn another_agents_scope_key_is_noted() {
    let rule = |file: &str, key: &str| format!("//- {file}\n---\n{key}: \"src/**\"\n---\nHi\n//- src/a.ts\n");
    check("ignored-setting", &rule(".cursor/rules/a.mdc", "paths"), &["…:2 Warning: …by \"globs\", not \"paths\""]);
    check("ignored-setting", &rule(".windsurf/rules/a.md", "applyTo"), &["…by \"globs\", not \"applyTo\""]);
    check("unscoped-rule", &rule(".kiro/steering/a.md", "globs"), &["…by \"fileMatchPattern\", not \"globs\""]);
    check("unscoped-rule", &rule(".github/instructions/a.instructions.md", "globs"), &["…by \"applyTo\""]);
    check("ignored-setting", &rule(".cursor/rules/a.mdc", "globs"), &[]);
}

#[test]
fn a_name_in_the_wrong_case_is_not_loaded() {
    check("unloaded-file", "//- gemini.md\nHi\n//- .gemini/settings.json\n{}\n", &["gemini.md:1 Warning: …GEMINI.md"]);
    check("unloaded-file", "//- gemini.md\nNotes on a model\n//- CLAUDE.md\nHi\n", &[]);
}

#[test]
fn reading_that_costs_every_session() {
    let rule =
        format!("//- CLAUDE.md\nRead `.claude/rules/a.md` when writing mail.\n//- .claude/rules/a.md\n{}", filler(30));
    check("resident-target", &rule, &["CLAUDE.md:1 Warning: .claude/rules/a.md is not read on demand"]);
    let with_docs = |line: &str| format!("//- CLAUDE.md\n{line}\n//- docs/a.md\n{}", filler(500));
    for order in
        ["Read all files in `docs/` before any work.", "先阅读 docs/ 下的所有文件。", "Always read `docs/*.md`."]
    {
        check("folder-read", &with_docs(order), &["CLAUDE.md:1 Warning: Reading all of docs/ costs"]);
    }
    let smaller = format!("//- CLAUDE.md\nAlways read `docs/*.md`.\n//- docs/a.md\n{}", filler(300));
    check("folder-read", &smaller, &["CLAUDE.md:1 Info"]);
    check("folder-read", &with_docs("When auditing, read all files in `docs/`."), &[]);
}

#[test]
fn a_credential_is_flagged_and_never_repeated() {
    let password = ["Zq8vN2", "xk41LmPw7d"].concat();
    let line =
        format!("Connect the staging reports to `postgres://app:{password}@db.shop.test/app` for the nightly run.");
    let fixture = format!(
        "//- CLAUDE.md\n{line}\n\nAPI_KEY=9{password}\n\n`postgres://app:password@localhost/app`\n\nToken: $TOKEN\n"
    );
    check("pasted-credential", &fixture, &["CLAUDE.md:1 Warning", "CLAUDE.md:3 Warning"]);
    check("pasted-credential", &format!("//- CLAUDE.md\nAuthorization: Bearer 9{password}...\n"), &[]);
    check("pasted-credential", "//- CLAUDE.md\nDeploy secret: `CLOUD_ROLE_OF_MY_SHOP_2031`\n", &[]);
    let before = Fixture::new(&format!("//- CLAUDE.md\nNever drop the database, password: {password}\n")).project();
    let lost = checks::run_since(&Fixture::new("//- CLAUDE.md\nHi\n").project(), &before);
    assert!(!lost.is_empty() && !format!("{lost:?}").contains("Zq8v"), "{lost:?}");
}

#[test]
fn what_was_committed_by_accident() {
    let with = |line: &str| format!("//- CLAUDE.md\n{line}\n//- docs/a.md\nHi\n");
    check("personal-path", &with("See /Users/kim/code/shop/docs/a.md."), &["CLAUDE.md:1 Warning: …Write docs/a.md."]);
    check("personal-path", &with("See C:\\Users\\kim\\shop\\docs\\a.md"), &["CLAUDE.md:1 Warning"]);
    check("personal-path", &with("CI has /home/runner/work/docs/a.md, and https://a.test/home/kim/docs/a.md"), &[]);
    let twice = with("See /home/kim/shop/docs/a.md.") + "//- a/CLAUDE.md\nRead /home/kim/shop/docs/a.md.\n";
    check("personal-path", &twice, &["CLAUDE.md:1 Warning", "a/CLAUDE.md:1 Info"]);
    check("runtime-block", &with("<claude-mem-context>\nDid a thing\n</claude-mem-context>"), &["CLAUDE.md:1 Warning"]);
    check("windows-path", &with("See [it](docs\\a.md)."), &["CLAUDE.md:1 Warning: …Write docs/a.md."]);
    check("missing-path", &with("See [it](docs\\a.md)."), &[]);
    assert!(Fixture::new(&with("See `$0docs\\a.md`.")).apply("use-slashes").contains("`docs/a.md`"));
}

#[test]
fn moved_text_is_still_checked() {
    let fixture = "//- CLAUDE.md\nRead `agent-docs/a.md` when releasing.\n//- agent-docs/a.md\nRun `scripts/tell.sh`.\n//- scripts/b.sh\n";
    check("missing-path", fixture, &["agent-docs/a.md:1 Warning"]);
    let in_docs = fixture.replace("agent-docs", "docs");
    check("missing-path", &in_docs, &["docs/a.md:1 Warning"]);
    check("missing-path", &in_docs.replace("Read `docs/a.md` when releasing.", "History: `docs/a.md`"), &[]);
    let moved = in_docs.replace("`scripts/tell.sh`", "`$0scripts/tell.sh`") + "//- scripts/ci/tell.sh\n";
    assert!(Fixture::new(&moved).apply("correct-path").contains("`scripts/ci/tell.sh`"));
}

#[test]
fn a_block_that_a_tool_left_in_many_files_is_one_finding() {
    let file = |name| format!("//- {name}\n<claude-mem-context>\nDid a thing\n</claude-mem-context>\n");
    let fixture = ["a/CLAUDE.md", "CLAUDE.md", "b/CLAUDE.md"].map(file).concat();
    check("runtime-block", &fixture, &["CLAUDE.md:1 Warning: …in 2 more"]);
}

#[test]
fn goals_and_fixtures_raise_nothing() {
    let goal = "//- CLAUDE.md\nPublishing from `ci/publish.yml` is where we want to end up.\n//- ci/test.yml\n";
    check("missing-path", goal, &[]);
    check("broken-import", "//- CLAUDE.md\nHi\n//- tests/fixtures/bad/CLAUDE.md\n@./gone.md\n", &[]);
}

#[test]
fn a_long_skill_is_told_to_move_its_bulk() {
    let skill =
        format!("---\nname: a\ndescription: Ship\n---\n# Ship\n\n## Background\n\n{}\n## Safety\n\n{BAN}", filler(500));
    check(
        "long-skill",
        &format!("//- CLAUDE.md\nHi\n//- .claude/skills/a/SKILL.md\n{skill}"),
        &["…Move \"Background\""],
    );
}

#[test]
fn a_memory_index_links_to_files_that_exist() {
    let memory = "//- ~/.claude/projects/-project/memory";
    let fixture =
        format!("//- CLAUDE.md\nHi\n{memory}/MEMORY.md\n- [A](kept.md)\n- [B](gone.md)\n{memory}/kept.md\nHi\n");
    check("missing-path", &fixture, &["…MEMORY.md:2 Warning: gone.md does not exist."]);
}

#[test]
fn sub_folders_that_one_cap_cuts_off_are_one_finding() {
    let fixture = format!("//- AGENTS.md\n{}//- a/AGENTS.md\nBe brief.\n//- b/AGENTS.md\n{BAN}", filler(700));
    let expected =
        ["AGENTS.md:… Warning", "a/AGENTS.md:1 Info", "b/AGENTS.md:1 Error: …also cut off in 1 other folder."];
    check("truncated", &fixture, &expected);
}

#[test]
fn what_an_owner_would_leave_is_no_warning() {
    let skill = "//- CLAUDE.md\nHi\n//- .claude/skills/a/SKILL.md\n---\nname: a\ndescription: A\nlicense: MIT\n---\nSee [it](gone.md).\n";
    check("missing-path", skill, &["…Info"]);
    check("missing-path", &skill.replace("license: MIT\n", ""), &["…Warning"]);
    let copy =
        |own: &str, rule: &str| format!("//- CLAUDE.md\nUse pnpm, not npm.\n\n{own}\n//- {rule}\nUse pnpm, not npm.\n");
    check("duplicate", &copy(&filler(20), ".claude/rules/a.md"), &["…Warning", "…Warning"]);
    let both_long = copy(&filler(20), ".claude/rules/a.md") + "\n" + &"Prices are in cents, and ".repeat(30);
    check("duplicate", &both_long, &["…Info", "…Info"]);
    let for_copilot = copy("", ".github/copilot-instructions.md") + "//- .claude/settings.json\n{}";
    check("duplicate", &for_copilot, &["…Info", "…Info"]);
    check("missing-entry", "//- CLAUDE.md\n- [Badges](#138)\n- [Setup](#setup)\n", &["CLAUDE.md:2 Warning"]);
}

#[test]
fn a_sample_or_a_page_of_the_documentation_is_no_warning() {
    let sample = "//- CLAUDE.md\nPass any path, e.g. `/Users/kim/shop/src/a.ts`.\n//- src/a.ts\n";
    check("personal-path", sample, &["CLAUDE.md:1 Info"]);
    let block = format!("//- CLAUDE.md\n```\n{}cat /Users/kim/shop/src/a.ts\n```\n//- src/a.ts\n", "ls\n".repeat(120));
    check("personal-path", &block, &["…Warning"]);
    let account = sample.replace("Pass any path, e.g.", &"The job ran well. ".repeat(20));
    check("personal-path", &account, &["CLAUDE.md:1 Info"]);
    check("broken-import", "//- CLAUDE.md\n入口は @src/a.ts（本体）\n//- src/a.ts\nx\n", &["CLAUDE.md:1 Info"]);
    let nested = |folder: &str| {
        format!("//- AGENTS.md\nBe brief.\n//- .codex/config.toml\n//- {folder}/AGENTS.md\nNever force-push to main.\n")
    };
    check("protected-rule-never-loaded", &nested("src/guides"), &["…Warning"]);
    check("protected-rule-never-loaded", &nested("docs/guides"), &[]);
}

#[test]
fn a_short_line_said_twice_is_a_suggestion() {
    let line = "- Keep every database migration in its own small commit.\n";
    let fixture = |more: usize| {
        let (main, rule) = (
            crate::filler(more),
            crate::filler(more).replace("Service", "Queue").replace("listens on port", "drains after job"),
        );
        format!("//- CLAUDE.md\n{line}{main}//- .claude/rules/git.md\n{line}{rule}")
    };
    check("duplicate", &fixture(0), &["…Warning", "…Warning"]);
    check("duplicate", &fixture(10), &["…Info", "…Info"]);
}

#[test]
fn blanks_and_example_projects_repeat_on_purpose() {
    let form = "### [Date] [Title]\n- **Problem**: [what happened to the people who use it]\n- **Cause**: [why it happened in the first place]\n- **Lesson**: [what to do better the next time]\n\n";
    check("duplicate", &format!("//- CLAUDE.md\n## Log\n\n{form}{form}"), &[]);
    check("contradiction", "//- CLAUDE.md\n## 教訓\n\n- <教訓 1>\n- <教訓 2>\n", &[]);
    let nested = |folder: &str| format!("//- CLAUDE.md\n{0}//- {folder}/CLAUDE.md\n{0}", filler(20));
    check("duplicate", &nested("web"), &["…Warning", "…Warning"]);
    check("duplicate", &nested("starter-app"), &["…Info", "…Info"]);
}

#[test]
fn a_pointer_may_lead_to_a_nested_rule_through_the_file_beside_it() {
    let with = |guide: &str| {
        format!(
            "//- AGENTS.md\nRead `web/GUIDE.md` there.\n//- web/GUIDE.md\n{guide}\n//- web/AGENTS.md\nNever issue a refund without approval.\n"
        )
    };
    check("protected-rule-never-loaded", &with("Pages."), &["…Warning"]);
    check("protected-rule-never-loaded", &with("See `AGENTS.md`."), &[]);
}

#[test]
fn a_shared_label_makes_no_copy_of_a_rule() {
    let fixture = "//- CLAUDE.md\nSee docs/git.md.\n\n- **FORBIDDEN**: Direct commits/pushes to main\n//- docs/git.md\n- **FORBIDDEN**: Any direct commits to main\n";
    check("protected-rule-drift", fixture, &["…Info"]);
}

#[test]
fn an_example_project_that_is_cut_off_is_a_suggestion() {
    let nested = |folder: &str| format!("//- AGENTS.md\n{0}//- {folder}/AGENTS.md\n{0}", filler(400));
    check("truncated", &nested("web"), &["…Warning"]);
    check("truncated", &nested("examples/web"), &["…Info"]);
}

#[test]
fn a_rule_and_the_ban_on_its_converse_agree() {
    for (rule, converse, opposite) in [
        ("Views must import models.", "Models must not import views.", "Views must not import models."),
        ("页面可以依赖模型", "模型不能依赖页面", "页面不能依赖模型"),
        ("上层可以调用下层", "下层不能调用上层", "上层不能调用下层"),
        ("画面はモデルを参照する", "モデルは画面を参照しない", "画面はモデルを参照しない"),
    ] {
        let with = |other: &str| format!("//- CLAUDE.md\n- {rule}\n- {other}\n");
        check("contradiction", &with(converse), &[]);
        check("contradiction", &with(opposite), &["…Warning", "…Warning"]);
    }
}

#[test]
fn a_token_for_browsers_is_no_secret() {
    let with = |role: &str| format!("//- CLAUDE.md\neyJ{}.{role}.{}\n", "h7Gc".repeat(12), "Q9zK".repeat(12));
    check("pasted-credential", &with("eyJyb2xlIjoiYW5vbiJ9"), &[]);
    check("pasted-credential", &with("eyJyb2xlIjoiYWRtaW4ifQ"), &["…Warning"]);
}
