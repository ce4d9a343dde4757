//! What makes a diff one that its owner merges: pointers that read well, and no scraps.

use crate::support::Fixture;
use crate::{carry_out, file, propose, steps};
use diet::plan;
use edit::Consent;
use edit::action::Arguments;

/// Sixty lines that only describe code.
fn modules(folder: &str) -> String {
    (0..60)
        .map(|n| format!("- `{folder}/part{n}.ts` builds `Widget{n}` from `Config{n}` for `render{n}()`.\n"))
        .collect()
}

fn slimmed(files: &str) -> String {
    let fixture = Fixture::new(&format!("//- CLAUDE.md\n{}", files.replace("STEPS\n", &steps("job", 14))));
    carry_out(&fixture, &propose(&fixture), &Consent::default()).unwrap()
}

/// With a budget that nothing can meet.
fn pressed(files: &str) -> String {
    let fixture = Fixture::new(&format!("//- CLAUDE.md\n{files}"));
    let plan = plan::propose_within(&fixture.project(), None, Some(1), &Consent::default()).unwrap();
    carry_out(&fixture, &plan, &Consent::default()).unwrap()
}

fn heavy(text: &str) -> String {
    format!("# App\n\n## Code style\n\n{}\n{text}", steps("style", 90))
}

fn converted(text: &str, target: &str, arguments: &Arguments) -> Result<String, String> {
    let fixture = Fixture::new(&format!("//- CLAUDE.md\n{text}\n//- api.md\n{target}\n\n{}", steps("api", 14)));
    let verified = fixture.resolve("convert-import", arguments).map_err(|refusal| refusal.0)?;
    Ok(verified.change.files[0].after())
}

#[test]
fn any_typed_condition_makes_a_sentence() {
    for (prose, condition, pointer) in [
        ("A shop.", "Every time you add a route", "Read `api.md` every time you add a route."),
        ("A shop.", "on any route change", "Read `api.md` on any route change."),
        ("A shop.", "adding a route", "Read `api.md` when adding a route."),
        ("A shop.", "tests fail", "Read `api.md` in this case: tests fail."),
        ("这是一个网上商店的代码库。", "新建分支后", "新建分支后，先阅读 `api.md`。"),
        ("这是一个网上商店的代码库。", "when adding a route", "Read `api.md` when adding a route."),
        ("これはショップのリポジトリです。", "必要であれば", "必要であれば `api.md` を読むこと。"),
    ] {
        let arguments = Arguments { condition: Some(condition.to_owned()), ..Arguments::default() };
        let after = converted(&format!("{prose}\n\n$0@api.md"), "# API", &arguments).unwrap();
        assert_eq!(after.lines().last(), Some(pointer));
    }
}

#[test]
fn a_whole_sentence_is_used_as_written_if_it_names_the_file() {
    let with = |pointer: &str| {
        converted(
            "A shop.\n\n$0@api.md",
            "# API",
            &Arguments { pointer: Some(pointer.to_owned()), ..Arguments::default() },
        )
    };
    assert_eq!(with("Routes are in {path}.").unwrap(), "A shop.\n\nRoutes are in `api.md`.\n");
    assert!(with("Routes are elsewhere.").unwrap_err().contains("names `api.md`"));
}

#[test]
fn a_pointer_has_the_language_of_its_place() {
    let text = "## 界面文案\n\n界面上的文字只写用户需要知道的信息，按钮上用动词。\n\n## More\n\n- API rules: $0@api.md";
    assert!(converted(text, "# API", &Arguments::default()).unwrap().split("## More").nth(1).unwrap().is_ascii());
}

#[test]
fn a_copied_rule_is_a_bullet_and_passes_in_japanese_too() {
    let after = converted(
        "ショップのリポジトリです。\n\n$0@api.md",
        "1. 始める。\n2. 本番データを削除しないこと。",
        &Arguments::default(),
    );
    assert!(after.unwrap().ends_with("：\n\n- 本番データを削除しないこと。\n"));
}

#[test]
fn a_pointer_takes_its_words_from_the_text() {
    for (text, words) in [
        (
            "## Versioning\n\nWhenever you change anything under `skills/`, bump it.\n\nSTEPS\n",
            "whenever you change anything under `skills/`.",
        ),
        (
            "## Releasing\n\n### Tagging\n\nSTEPS\n\n### Hotfixes\n\nBranch off.\n",
            "when preparing a release (covers Tagging, Hotfixes).",
        ),
    ] {
        let files = slimmed(&format!("# App\n\n## Style\n\nBe brief.\n\n{text}"));
        assert!(file(&files, "CLAUDE.md").contains(&format!(".md` {words}")), "{files}");
    }
}

#[test]
fn reference_text_moves_whatever_its_heading() {
    for heading in ["Command System", "Workflow Engine", "Error codes"] {
        let files = slimmed(&heavy(&format!("## {heading}\n\n{}", modules("src"))));
        assert!(!file(&files, "CLAUDE.md").contains("Widget30") && files.contains("Widget30"), "{files}");
    }
}

#[test]
fn a_pointer_names_the_folder_that_its_text_is_about() {
    let sources: String = (0..4).map(|n| format!("//- src/billing/part{n}.ts\n")).collect();
    let files = slimmed(&heavy(&format!("## Billing\n\n{}{sources}", modules("src/billing"))));
    assert!(file(&files, "CLAUDE.md").ends_with("when a task involves Billing, and before editing `src/billing/`.\n"));
}

#[test]
fn a_rule_keeps_what_its_this_means() {
    let rule = "```sh\nmake reset-db\n```\n\nNever run this against production.\n";
    assert!(file(&slimmed(&format!("## Troubleshooting\n\nSTEPS\n\n{rule}")), "CLAUDE.md").contains(rule));
}

#[test]
fn a_chapter_goes_whole_and_its_rules_and_gated_steps_stay() {
    let tagging = "### Tagging\n\nSTEPS\n15. Publish the gem after all tests pass.\n";
    let files =
        slimmed(&format!("# App\n\n## Style\n\nHi.\n\n## Releasing\n\nNever publish without approval.\n\n{tagging}"));
    let left = "Never publish without approval.\n\n\
                Read `agent-docs/releasing.md` when preparing a release.\n\n\
                These rules from `agent-docs/releasing.md` hold even when you have not opened it:\n\n\
                **Tagging**\n\n- Publish the gem after all tests pass.\n";
    assert!(file(&files, "CLAUDE.md").ends_with(left), "{files}");
}

#[test]
fn copies_for_two_agents_share_one_document() {
    let text = "# App\n\n## Releasing\n\nSTEPS\n";
    let files = slimmed(&format!("{text}//- AGENTS.md\n{text}"));
    assert_eq!(file(&files, "AGENTS.md"), file(&files, "CLAUDE.md"));
    assert_eq!(files.matches("job14.conf").count(), 1);
}

#[test]
fn a_budget_brings_smaller_cuts_and_names_what_is_missing() {
    let project =
        Fixture::new(&format!("//- CLAUDE.md\n# App\n\n## Hi\n\nHi.\n\n## Structure\n\n{}", steps("a", 14))).project();
    let within = |budget| plan::propose_within(&project, None, budget, &Consent::default()).unwrap();
    let pressed = within(Some(10));
    assert_eq!((within(None).steps.len(), pressed.steps.len()), (0, 1));
    assert_eq!(pressed.shortfall, Some(pressed.after - 10));
}

#[test]
fn a_duty_about_what_is_sent_outward_stays() {
    let duty = "- When posting a comment, add a footer. The footer must name the model.";
    let files = slimmed(&format!("# App\n\n## Style\n\nHi.\n\n## Releasing\n\nSTEPS\n\n{duty}\n"));
    let left = file(&files, "CLAUDE.md");
    assert!(left.contains(duty) && !left.contains("job14.conf"), "{files}");
}

fn described(part: &str) -> String {
    modules("src").lines().take(12).map(|line| line.replace("part", part) + "\n").collect()
}

#[test]
fn a_chapter_has_one_pointer_that_names_its_parts() {
    let (lexer, parser) = (described("lexer"), described("parser"));
    let files = slimmed(&heavy(&format!("## Architecture\n\n### Lexer\n\n{lexer}\n### Parser\n\n{parser}")));
    let pointer = "Read `agent-docs/architecture.md` when you need to know how the parts of the code fit together, \
                   and when a task involves Lexer or Parser.";
    assert!(file(&files, "CLAUDE.md").ends_with(&format!("## Architecture\n\n{pointer}\n")), "{files}");
}

#[test]
fn a_part_with_rules_stays_whole_and_the_parts_that_leave_keep_their_headings() {
    let exports = "### Exports\n\nWhen you change them:\n- Always run `npm test` before every commit.\n- `index.ts` is the public API.\n";
    let (lexer, parser) = (described("lexer"), described("parser"));
    let files = pressed(&heavy(&format!("## Architecture\n\n### Lexer\n\n{lexer}\n{exports}\n### Parser\n\n{parser}")));
    let left = file(&files, "CLAUDE.md");
    assert!(
        left.contains("### Lexer\n\nRead `agent-docs/lexer.md` when a task involves Lexer.\n\n### Exports"),
        "{left}"
    );
    assert!(
        left.contains("commit.\n- `index.ts` is the public API.\n\n### Parser\n\nRead `agent-docs/parser.md`"),
        "{left}"
    );
}

#[test]
fn reference_text_leaves_its_summary_and_stays_whole_with_a_stressed_rule() {
    let summary = "Widgets draw the cart.";
    let with = |rule: &str| slimmed(&heavy(&format!("## Widget engine\n\n{summary}\n\n{}\n{rule}\n", modules("src"))));
    let files = with("");
    let left = file(&files, "CLAUDE.md");
    assert!(left.contains(&format!("{summary}\n\nRead `agent-docs/")) && !left.contains("Widget30"), "{left}");
    for rule in ["Before a change:\n- Look at `Theme`.\n- **Always bump `EPOCH`.**", "`EPOCH` 必须同步递增。"] {
        assert_eq!(with(rule), "");
    }
}

#[test]
fn text_whose_pointer_could_only_repeat_its_heading_moves_only_for_a_budget() {
    let rows: String = (0..80).map(|n| format!("| tier {n} | costs {n} credits for each hour of use |\n")).collect();
    let text = heavy(&format!("## Other useful things\n\n| Tier | Price |\n|---|---|\n{rows}"));
    let fixture = Fixture::new(&format!("//- CLAUDE.md\n{text}"));
    let said = propose(&fixture).text(&fixture.project(), false, false, 100);
    assert!(said.contains("nothing to cut") && said.contains("could move behind less sure pointers"), "{said}");
    assert!(pressed(&text).contains("when you need details on Other useful things."));
}

#[test]
fn a_pointer_names_the_program_that_its_commands_run() {
    let commands: String = (0..90).map(|n| format!("shopctl export --table t{n} # writes table {n}\n")).collect();
    let files = pressed(&heavy(&format!("## CLI commands\n\n```sh\n{commands}```\n")));
    assert!(file(&files, "CLAUDE.md").ends_with("before running `shopctl`.\n"), "{files}");
}

#[test]
fn a_line_that_describes_two_things_is_no_duplicate() {
    let line = "- The hook can push the checkpoint branch along with the pushes of the user.\n";
    let text =
        format!("## Manual mode\n\n{line}- It waits.\n\n## Eager mode\n\n{line}- It acts.\n\n## Releasing\n\nSTEPS\n");
    assert_eq!(file(&slimmed(&text), "CLAUDE.md").matches(line).count(), 2);
}

#[test]
fn a_section_stays_where_a_sentence_needs_it() {
    let with = |inside: &str, after: &str| {
        let engine = format!("## Widget engine\n\n{}\n### Widget cache\n\nIt is warm.\n\n{inside}", modules("src"));
        slimmed(&heavy(&format!("{engine}\n\n## Last words\n\n{after}\n")))
    };
    let goes_whole =
        |files: String| files.contains("agent-docs/") && !file(&files, "CLAUDE.md").contains("It is warm.");
    assert!(goes_whole(with("", "Widgets are listed under Widget engine, above.")));
    assert!(!goes_whole(with("", "Warmth is explained under Widget cache, above.")));
    assert!(!goes_whole(with("A test compares this list in `CLAUDE.md` with the code.", "Be kind.")));
}

#[test]
fn short_reference_text_stays_with_its_duty() {
    let list: String = modules("src").split_inclusive('\n').take(16).collect();
    let with = |last: &str| slimmed(&heavy(&format!("## Widget engine\n\n{list}\n{last}\n")));
    assert!(with("Each page calls `render()`.").contains("agent-docs/widget-engine.md"));
    assert_eq!(with("Always run `npm run lint` before every commit."), "");
}

#[test]
fn gathered_recipes_get_a_heading_and_name_their_tasks() {
    let files = slimmed(&heavy("## Adding a Route\n\nSTEPS\n\n## Adding a Nightly Job\n\nSTEPS\n"));
    let left = "## Common tasks\n\nRead `agent-docs/common-tasks.md` when adding a route or adding a nightly job.\n";
    assert!(file(&files, "CLAUDE.md").contains(left), "{files}");
}

#[test]
fn a_tree_of_folders_is_read_to_find_a_file_whatever_its_heading() {
    let tree: String = (0..50).map(|n| format!("├── part{n}.rs   — the module that draws widget {n}\n")).collect();
    let files = slimmed(&heavy(&format!("## Module Map\n\n```\nsrc/\n{tree}```\n")));
    assert!(files.contains("Read `agent-docs/module-map.md` when looking for a file"), "{files}");
}

#[test]
fn a_long_example_moves_only_where_it_ends_its_section() {
    let code: String = (0..30).map(|n| format!("const value{n} = parse(input, {n});\n")).collect();
    let with = |after: &str| {
        pressed(&heavy(&format!(
            "### Errors\n\nAlways return errors as values, and never throw.\n\n```ts\n{code}```\n{after}"
        )))
    };
    assert!(with("").contains("never throw.\n\nBefore writing such code, read the examples in"));
    assert_eq!(with("\nThis way the caller sees them.\n"), "");
}

#[test]
fn each_rule_file_keeps_the_field_below_its_title() {
    let field = "**Applies to:** `src/**/*.ts` and `packages/**/*.ts`";
    let rule = |name: &str| format!("//- .claude/rules/{name}.md\n# {name}\n\n{field}\n\n- Keep {name} short.\n");
    let files = slimmed(&format!("## Releasing\n\nSTEPS\n{}{}", rule("names"), rule("functions")));
    assert!(files.contains("releasing.md") && !files.contains(".claude/rules"), "{files}");
}

#[test]
fn troubleshooting_stays_with_a_stressed_rule_that_prevents_the_trouble() {
    let with = |last: &str| slimmed(&heavy(&format!("## Troubleshooting\n\nSTEPS\n{last}\n")));
    assert!(with("").contains("agent-docs/troubleshooting.md"));
    assert_eq!(with("\nALWAYS write reports with `tee`."), "");
}

#[test]
fn a_pointer_to_the_design_of_the_tests_names_testing() {
    let files = slimmed(&heavy(&format!("## Test Architecture\n\n{}", modules("spec"))));
    assert!(files.contains("`agent-docs/test-architecture.md` before writing or running tests"), "{files}");
}

#[test]
fn an_import_that_holds_the_everyday_commands_is_read_for_them_too() {
    let target = "# Setup\n\n```sh\nnpm run build\nnpm run lint\nnpm test\n```";
    let after = converted("Be brief.\n\n$0@api.md", target, &Arguments::default()).unwrap();
    assert!(after.contains(", and before building, running or testing the project"), "{after}");
}

#[test]
fn text_is_not_taken_to_be_restated_by_a_mirror_that_loses_it_too() {
    let text = "# App\n\n## Style\n\nHi.\n\n## Releasing\n\nSTEPS\n";
    let files = slimmed(&format!("{text}\nSee `AGENTS.md` for Codex.\n//- AGENTS.md\n{text}"));
    assert!(file(&files, "agent-docs/releasing.md").contains("job14.conf"), "{files}");
}

#[test]
fn the_notice_that_a_push_deploys_stays() {
    for notice in
        ["A push to main deploys the site.", "推送到 main 分支会自动部署。", "```\nmain へプッシュ → 自動デプロイ\n```"]
    {
        let files = slimmed(&format!("# App\n\n## Style\n\nHi.\n\n## Deployment\n\nSTEPS\n\n{notice}\n"));
        let left = file(&files, "CLAUDE.md");
        assert!(left.contains(notice) && !left.contains("job14.conf"), "{left}");
    }
}

#[test]
fn a_heading_inside_a_template_whose_fence_ends_too_soon_is_not_cut_at() {
    let with = |fence: &str| {
        let template = format!("{fence}markdown\n# Guide\n\n```sh\nmake guide\n```\n");
        slimmed(&format!(
            "# App\n\n## Style\n\n{template}{}\n## Troubleshooting\n\nSTEPS\n",
            &fence[..fence.len() / 4 * 4]
        ))
    };
    assert!(with("````").contains("agent-docs/troubleshooting.md"));
    assert_eq!(with("```"), "");
}

#[test]
fn entries_of_a_log_share_a_document_that_is_named_for_all_of_them() {
    let entry = |month: &str| {
        let done = (0..12).map(|n| format!("- Fixed bug {n} in the {month} build, and added tests (completed).\n"));
        format!("## Recent changes: {month}\n\n{}\n", done.collect::<String>())
    };
    let files = slimmed(&heavy(&["March", "April"].map(entry).concat()));
    assert!(
        file(&files, "CLAUDE.md").contains("## Project history\n\nRead `agent-docs/project-history.md`"),
        "{files}"
    );
    let pinned = entry("April") + "Always run `npm run lint` before every commit.\n";
    assert_eq!(slimmed(&heavy(&(entry("February") + &entry("March") + &pinned))), "");
}

#[test]
fn a_tree_of_documents_is_read_to_find_a_document_and_one_with_a_warning_stays() {
    let with = |root: &str, ending: &str, note: &str| {
        let tree: String = (0..50).map(|n| format!("├── part{n}.{ending}   — all about widget {n}\n")).collect();
        slimmed(&heavy(&format!("## Structure\n\n```\n{root}/\n{tree}└── base/ — {note}\n```\n")))
    };
    assert!(with("docs", "md", "the rest").contains("when looking for a document"));
    assert!(with("src", "rs", "the rest").contains("when looking for a file"));
    assert_eq!(with("src", "rs", "DO NOT MODIFY"), "");
}

#[test]
fn a_doubtful_move_is_made_alone_but_not_at_the_risk_of_a_far_larger_one() {
    let (small, large) =
        (format!("## 3. Widget engine\n\n{}\n", described("widget")), format!("## Releasing\n\n{}", steps("job", 900)));
    assert!(slimmed(&heavy(&small)).contains("agent-docs/widget-engine.md"));
    let files = slimmed(&heavy(&(small + &large)));
    assert!(files.contains("agent-docs/releasing.md") && !files.contains("widget-engine.md"), "{files}");
}

#[test]
fn source_code_that_a_sentence_imports_is_left_to_its_owner() {
    let code: String = (0..200).map(|n| format!("def step{n}(value):\n    return value + {n}\n")).collect();
    let with = |line: &str| slimmed(&format!("# App\n\nBe brief.\n\n{line}\n//- steps.py\n{code}"));
    assert!(with("@steps.py").contains("Read `steps.py` before changing it"));
    assert_eq!(with("Model new steps on @steps.py and keep them short."), "");
}

#[test]
fn a_repeated_pointer_is_no_duplicate_to_delete() {
    let line = "- The older notes on every part of this project are in `archive.md` now.\n";
    let text = format!(
        "## Style\n\n{line}- Be kind.\n\n## Notes\n\n- Be brief.\n{line}\n## Releasing\n\nSTEPS\n//- archive.md\nHi.\n"
    );
    assert_eq!(file(&slimmed(&text), "CLAUDE.md").matches(line).count(), 2);
}

#[test]
fn a_list_that_loses_the_items_which_repeat_the_manifest_says_where_they_are() {
    let manifest = r#"{"dependencies": {"react": "^19.0.0", "zustand": "^5.0.0", "zod": "^4.0.0", "axios": "^1.0.0"}}"#;
    let list = "- **Framework**: React 19\n- **State management**: Zustand 5\n- **Validation**: Zod 4\n\
                - **HTTP client**: Axios 1\n- Our own router, since the usual ones leak memory here\n";
    let files =
        slimmed(&format!("# App\n\n## Tech stack\n\n{list}\n## Releasing\n\nSTEPS\n//- package.json\n{manifest}\n"));
    assert!(file(&files, "CLAUDE.md").contains("\n\n- For the rest, see `package.json`.\n- Our own router"), "{files}");
}

#[test]
fn a_noun_in_ing_is_not_made_a_condition() {
    let files = pressed(&heavy(&format!("## Routing tables for widgets\n\n{}", modules("src"))));
    assert!(files.contains("agent-docs/") && !files.contains("when routing"), "{files}");
}

#[test]
fn a_section_that_has_grown_back_moves_again_but_a_second_one_for_the_same_occasion_stays() {
    let pointer = "## Releasing\n\nRead `old.md` when preparing a release.\n\n";
    let with = |between: &str| slimmed(&heavy(&format!("{pointer}{between}{}//- old.md\nHi.\n", steps("job", 30))));
    assert!(!file(&with(""), "CLAUDE.md").contains("job30.conf"));
    assert_eq!(with("## Naming\n\nBe plain.\n\n## Release process\n\n"), "");
}
