use crate::{assert_like, check, filler, found, found_since};

#[test]
fn budgets_are_green_yellow_then_red() {
    let with = |budgets: &str| {
        format!("//- CLAUDE.md\n# A\nHi\n# B\n{}//- context-diet.json\n{{\"budgets\": {budgets}}}", filler(30))
    };
    check("over-budget", &with("{\"resident\": 5000}"), &[]);
    check(
        "over-budget",
        &with("{\"resident\": 5000, \"warnAt\": 5}"),
        &["CLAUDE.md:1 Warning: …of the budget of 5,000"],
    );
    check("over-budget", &with("{\"resident\": 100}"), &["CLAUDE.md:1 Error: …over the budget of 100"]);
    check("over-budget", &with("{\"file\": 100}"), &["CLAUDE.md:1 Error: This file"]);
    check("over-budget", &with("{\"section\": 100}"), &["CLAUDE.md:3 Error: \"B\""]);
    let growth = with("{\"growth\": 100}");
    assert_like(&found_since("over-budget", "//- CLAUDE.md\nHi\n", &growth), &["CLAUDE.md:1 Error: This change adds"]);
    assert_like(&found_since("over-budget", &growth, &growth), &[]);
}

#[test]
fn every_machine_agrees_on_a_budget() {
    let project = format!(
        "//- CLAUDE.md\n{}//- .gitignore\nmine.md\n//- context-diet.json\n{{\"budgets\": {{\"resident\": 10}}}}\n",
        filler(9)
    );
    let personal =
        "//- CLAUDE.local.md\nMine.\n//- .claude/rules/mine.md\nAlso mine.\n//- ~/.claude/CLAUDE.md\nAll mine.
//- ~/.claude/settings.json\n{\"model\": \"claude-sonnet-4-5\"}";
    assert_eq!(found("over-budget", &project).len(), 1);
    assert_eq!(found("over-budget", &project), found("over-budget", &format!("{project}{personal}")));
}

#[test]
fn a_new_rule_cites_its_reason() {
    let config = "//- context-diet.json\n{\"conventions\": {\"cite\": [\"BUG-\", \"#\"]}}";
    let before = "//- CLAUDE.md\n- Keep the handlers small and pure.\n- Sort the imports by name.\n";
    let after = "//- CLAUDE.md
- Sort the imports by name.
- Keep all the handlers small and pure.
- Retry uploads twice (BUG-12).
- Pin the Node version. <!-- #40 -->
- Use UTC everywhere.

This is a shop.
";
    assert_like(&found_since("uncited-rule", before, &format!("{after}{config}")), &["CLAUDE.md:5 Warning"]);
    assert_like(&found_since("uncited-rule", before, after), &[]);
}

#[test]
fn the_event_log_explains_exceptions_and_shows_unused_rules() {
    let files = "//- CLAUDE.md
- R-1: Use UTC.
- R-2: Sort the imports.
- R-3: Never force-push to main.
//- events.jsonl
{\"rule\": \"R-1\", \"type\": \"exception\", \"decision\": \"ADR-4\"}
{\"rule\": \"R-1\", \"type\": \"exception\"}

{\"rule\": \"R-1\", \"type\": \"applied\"}
not JSON
";
    let on = format!("{files}//- context-diet.json\n{{\"conventions\": {{\"events\": \"events.jsonl\"}}}}");
    check("unexplained-exception", &on, &["events.jsonl:2 Warning: This exception to R-1", "events.jsonl:5 Warning"]);
    check("unused-rule", &on, &["CLAUDE.md:2 Info: R-2 has no event"]);
    check("unexplained-exception", files, &[]);
}

#[test]
fn a_hand_off_says_how_far_it_can_be_trusted() {
    let note = |text: &str| {
        format!("//- context-diet.json\n{{\"conventions\": {{\"handoffs\": [\"notes\"]}}}}\n//- notes/a.md\n{text}")
    };
    let fine = [
        "---\ndiagnosis_status: verified\nmethod: ran the failing test\n---\n",
        "- **診斷狀態**：假設\n- **驗證方式**：重跑測試\n",
        "## Diagnosis\nThe cache.\n## Diagnosis status\nFalsified (deprecated)\n## Method\nBisected.\n",
        "| 诊断状态 | 已验证 |\n|--|--|\n| 验证方式 | 日志 |\n",
    ];
    fine.iter().for_each(|text| check("handoff-status", &note(text), &[]));
    check(
        "handoff-status",
        &note("It was the cache.\n"),
        &["notes/a.md:1 Warning: …no diagnosis status", "notes/a.md:1 Warning: …Method"],
    );
    check(
        "handoff-status",
        &note("Method: logs\nDiagnosis status: unverified\n"),
        &["notes/a.md:2 Warning: A diagnosis status is"],
    );
    check("handoff-status", &note("診斷狀態: 已證偽\n驗證方式: 日誌\n"), &["notes/a.md:1 Warning: …deprecated"]);
}
