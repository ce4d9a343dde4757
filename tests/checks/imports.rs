use crate::{check, filler, found};

#[test]
fn an_eager_import_says_what_it_and_a_pointer_cost() {
    let with = |holder: &str, lines| {
        format!("//- CLAUDE.md\n# App\nUse pnpm.\n\n{holder}\n//- docs/ports.md\n# Ports\n{}", filler(lines))
    };
    let message = "CLAUDE.md:4 Warning: @docs/ports.md loads … tokens into every session. A pointer costs ";
    check("eager-import", &with("Ports: @docs/ports.md", 80), &[message]);
    check("eager-import", &with("Ports: @docs/ports.md", 15), &["CLAUDE.md:4 Info"]);
    check("eager-import", &with("Ports: @docs/ports.md", 1), &[]);
    check("eager-import", &with("Ports: @docs/ports.md", 80).replace("docs/", ".claude/rules/"), &[]);
    check("eager-import", &with("Read @docs/ports.md before every task.", 80), &[]);
    check("eager-import", &format!("//- CLAUDE.md\n@./AGENTS.md\n//- AGENTS.md\n{}", filler(80)), &[]);
}

#[test]
fn each_silent_failure_is_named() {
    let fixture = "
//- CLAUDE.md
@docs/gone.md
详见@docs/a.md 的说明
见 @docs/b.md。
@docs/c.mdc
@docs/d
Scripts: @package.json
//- docs/a.md
A
//- docs/b.md
B
//- docs/c.mdc
C
//- docs/d.md
D
";
    check(
        "broken-import",
        fixture,
        &[
            "CLAUDE.md:1 Error: @docs/gone.md loads nothing: docs/gone.md does not exist.",
            "CLAUDE.md:2 Error: @docs/a.md loads nothing: \"见\" touches",
            "CLAUDE.md:3 Error: @docs/b.md loads nothing:…。",
            "CLAUDE.md:4 Error: @docs/c.mdc loads nothing:….mdc",
            "CLAUDE.md:5 Error: @docs/d loads nothing…Did you mean @docs/d.md?",
            "CLAUDE.md:6 Error: @package.json loads nothing",
        ],
    );
    check("missing-path", fixture, &[]);
}

#[test]
fn too_deep_and_outside_imports_fail() {
    let chain: String = (1..=5).map(|hop| format!("//- {hop}.md\nHop {hop}: @{}.md\n", hop + 1)).collect();
    check("broken-import", &format!("//- CLAUDE.md\n@1.md\n{chain}"), &["4.md:1 Error: @5.md loads nothing"]);
    check(
        "broken-import",
        "//- CLAUDE.md\n@../team/a.md\n//- /team/a.md\nA\n",
        &["CLAUDE.md:1 Warning: @../team/a.md"],
    );
}

#[test]
fn words_that_are_no_imports_are_left_alone() {
    let fixture = "
//- CLAUDE.md
Use @testing-library/react, @types/node and @acme/chart.js here. Ask @alice or @bob.smith, or write to a@b.md.
Mark tests with @pytest.fixture and import from @/lib/db.ts as usual. 在群里 @机器人 即可。
Write imports as @path/to/file.md like so. Copy the style of @src/ when in doubt.
@notes.local.md
@private/mine.md

```py
@docs/fenced.md
```
//- .gitignore
private/
//- src/a.ts
";
    check("broken-import", fixture, &[]);
}

#[test]
fn a_word_is_reported_when_an_agent_mangles_it() {
    check(
        "broken-import",
        "//- GEMINI.md\nInstall @types/node first.\n",
        &["GEMINI.md:1 Warning: Gemini CLI takes @types/node"],
    );
}

#[test]
fn a_missing_personal_import_is_only_a_suggestion() {
    check("broken-import", "//- CLAUDE.md\n@~/.claude/mine.md\n", &["CLAUDE.md:1 Info"]);
}

#[test]
fn a_wrong_path_to_a_file_that_loads_anyway_is_only_a_suggestion() {
    let fixture = "//- CLAUDE.md\n@docs/a.md\n@docs/b.md\n//- docs/a.md\nSee @docs/b.md\n//- docs/b.md\nB\n";
    check("broken-import", fixture, &["docs/a.md:1 Info: …Did you mean @b.md?"]);
}

#[test]
fn a_user_file_never_fails_the_check() {
    check(
        "broken-import",
        "//- CLAUDE.md\nHi\n//- ~/.claude/CLAUDE.md\n@gone.md\n",
        &["~/.claude/CLAUDE.md:1 Warning"],
    );
}

#[test]
fn imports_that_load_by_surprise() {
    let fixture = "
//- CLAUDE.md
- Write `see @docs/a.md now` in prompts.
//- .claude/rules/api.md
---
paths: [\"docs/**\"]
---
@../../docs/b.md
//- docs/a.md
A
//- docs/b.md
B
";
    check(
        "surprise-import",
        fixture,
        &[".claude/rules/api.md:4 Warning: …into every session", "CLAUDE.md:1 Warning: @docs/a.md loads"],
    );
}

#[test]
fn a_secrets_file_is_an_error_and_is_never_quoted() {
    let fixture = "//- CLAUDE.md\n@.env\n@config/secrets.yaml\n@docs/secrets.md\n//- .env\nKEY=hunter2\n//- config/secrets.yaml\na: b\n//- docs/secrets.md\nUse the vault.\n";
    check("secret-import", fixture, &["CLAUDE.md:1 Error: @.env sends", "CLAUDE.md:2 Error"]);
    assert!(!found("secret-import", fixture).concat().contains("hunter2"));
    check("secret-import", "//- CLAUDE.md\n@.env\n", &["CLAUDE.md:1 Error: @.env would send"]);
}

#[test]
fn a_file_sent_twice_is_reported_once() {
    let twice = "//- GEMINI.md\n@a.md\n\n@a.md\n//- a.md\nText\n@b.md\n//- b.md\nMore\n";
    check("loaded-twice", twice, &["GEMINI.md:3 Warning: Gemini CLI gets a.md twice"]);
    check("loaded-twice", &twice.replace("GEMINI", "CLAUDE"), &[]);
    let shim = "//- CLAUDE.md\n@AGENTS.md\n//- AGENTS.md\nText\n";
    check("loaded-twice", shim, &[]);
    let named = format!("{shim}//- context-diet.json\n{{\"agents\": [\"claude-code\", \"copilot-cli\"]}}");
    check("loaded-twice", &named, &["CLAUDE.md:1 Warning: Copilot CLI gets AGENTS.md twice"]);
}

#[test]
fn a_flood_of_findings_is_bounded() {
    let imports: String = (0..1_000).map(|number| format!("@docs/gone{number}.md\n")).collect();
    let found = found("broken-import", &format!("//- CLAUDE.md\n{imports}"));
    assert_eq!(found.len(), checks::MAX_PER_FILE);
    assert!(found.last().unwrap().ends_with("This file has more of these, not shown."), "{:?}", found.last());
}

#[test]
fn a_failed_import_that_serves_as_a_pointer_is_a_suggestion() {
    let with = |file: &str, line: &str| {
        let main = if file == "CLAUDE.md" { "" } else { "//- CLAUDE.md\n@notes/a.md\n" };
        format!("{main}//- {file}\n{line}\n//- docs/b.md\nB\n//- docs/c.png\nC\n")
    };
    for (file, line, level) in [
        ("notes/a.md", "Details: @docs/b.md", "Info"),
        ("notes/a.md", "- @docs/c.png", "Info"),
        ("notes/a.md", "@docs/b.md", "Error"),
        ("notes/a.md", "Read @docs/b.md before every task", "Error"),
        ("notes/a.md", "Details: @docs/gone.md", "Error"),
        ("web/CLAUDE.md", "Ports: @docs/b.md", "Error"),
        ("CLAUDE.md", "ポートは固定（@docs/b.md）", "Info"),
        ("CLAUDE.md", "端口固定（见@docs/b.md）", "Info"),
        ("CLAUDE.md", "- Guides: @docs/", "Info"),
        ("CLAUDE.md", "- Guides: @docs/gone/", "Info"),
        ("CLAUDE.md", "@docs/", "Error"),
    ] {
        let fixture =
            with(file, line) + if file == "notes/a.md" || file == "CLAUDE.md" { "" } else { "//- notes/a.md\nA\n" };
        check("broken-import", &fixture, &[&format!("{file}:1 {level}")]);
    }
    for (line, level) in [("@docs/b.md", "Warning"), ("- @docs/b.md", "Info"), ("Ports: @docs/b.md", "Info")] {
        check(
            "broken-import",
            &format!("//- AGENTS.md\n{line}\n//- docs/b.md\nB\n"),
            &[&format!("AGENTS.md:1 {level}")],
        );
    }
}

#[test]
fn a_failed_import_after_a_condition_is_a_pointer() {
    let with = |text: &str| format!("//- CLAUDE.md\n{text}\n//- docs/pay.md\nRound to cents.\n");
    for text in [
        "決済を扱う場合、@docs/pay.md を読む。",
        "如果修改支付，@docs/pay.md 有说明。",
        "When billing,@docs/pay.md helps.",
    ] {
        check("broken-import", &with(text), &["…Info"]);
    }
    check("broken-import", &with("決済は、@docs/pay.md を読む。"), &["…Error"]);
}

#[test]
fn a_package_that_touches_the_next_word_is_no_import() {
    let text = "//- CLAUDE.md\n- 描画: @shop/draw経由のPaint.js\n//- package.json\n";
    check("broken-import", &format!("{text}{{\"dependencies\": {{\"@shop/draw\": \"1\"}}}}"), &[]);
    check("broken-import", &format!("{text}{{}}"), &["…Error"]);
}
