//! What the default plan moves, and what it leaves.

use crate::support::Fixture;
use crate::{carry_out, file, propose, steps};
use diet::plan;
use diet::plan::{Method, Plan};
use edit::Consent;

/// Makes the context heavy.
fn ballast() -> String {
    format!("## Code style\n\n{}\n", steps("style", 90))
}

fn headings(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().map(|step| step.heading.as_str()).collect()
}

fn moves(heading: &str, body: &str) -> bool {
    let plan = propose(&Fixture::new(&format!("//- CLAUDE.md\n# App\n\n{}## {heading}\n\n{body}", ballast())));
    assert_eq!(plan.steps.len() + plan.kept.len(), 3, "every section has one verdict");
    headings(&plan) == [heading]
}

#[test]
fn situational_headings_move() {
    for heading in [
        "Release process",
        "Deploying to production",
        "Troubleshooting",
        "Adding a provider",
        "API endpoints",
        "Database schema",
        "Directory structure",
        "Job reconciler",
        "Release rules (mandatory)",
        "发版流程",
        "常见问题",
        "環境變數",
        "疑難排解",
        "デプロイ手順",
        "ディレクトリ構成",
    ] {
        assert!(moves(heading, &steps("job", 14)), "{heading}");
    }
}

#[test]
fn everyday_headings_stay() {
    for heading in [
        "Commands",
        "Testing",
        "Naming conventions",
        "Setup & Build",
        "Commits and releases",
        "Python style",
        "Keep both ports in sync",
        "IMPORTANT: the reconciler",
        "Rules for new code",
        "Architecture rules",
        "Table of contents",
        "品質ゲート",
        "Requirements of all contributions",
        "Preferences",
        "常用命令",
        "代码规范",
        "開發原則",
        "コーディング規約",
        "コミット・PR 運用",
    ] {
        assert!(!moves(heading, &steps("job", 14)), "{heading}");
    }
}

#[test]
fn the_body_can_overrule_the_heading() {
    let orders: String = (0..20).map(|n| format!("- Prefer `hook{n}` over `store{n}` in views.\n")).collect();
    assert!(!moves("State", &orders));
    assert!(!moves("Installation", &format!("```sh\nmake test\nnpm run check\n```\n\n{}", steps("job", 14))));
    assert!(!moves("Reconciler", &format!("It runs on every change.\n\n{}", steps("job", 14))));
    assert!(!moves("Storytelling", &"The team likes short and plain tales about its work. ".repeat(30)));
}

#[test]
fn a_lean_file_has_nothing_to_cut() {
    let text = format!(
        "//- CLAUDE.md\n# App\n\nLast updated in March.\n\n## Structure\n\n{}\n## Releasing\n\nTag it.\n",
        steps("a", 14)
    );
    let fixture = Fixture::new(&text);
    let plan = propose(&fixture);
    assert_eq!((plan.steps.len(), plan.before), (0, plan.after));
    assert!(plan.text(&fixture.project(), false, false, 100).contains("nothing to cut"));
}

#[test]
fn every_ban_that_moves_is_listed_and_operations_keep_theirs() {
    let text = format!(
        "//- CLAUDE.md\n{}## Troubleshooting\n\n{}\nDon't retry job 3 more than twice.\n\nNever drop the production database.\n",
        ballast(),
        steps("job", 14)
    );
    let step = &propose(&Fixture::new(&text)).steps[0];
    assert_eq!(step.moving_prohibitions[0].text, "Don't retry job 3 more than twice.");
    assert_eq!(step.staying_rules[0].text, "Never drop the production database.");
    let step = &propose(&Fixture::new(&text.replace("Troubleshooting", "Deployment"))).steps[0];
    assert_eq!((step.staying_rules.len(), step.moving_prohibitions.len()), (2, 0));
}

#[test]
fn sections_on_one_topic_share_a_document_and_a_pointer() {
    let (first, second) = (steps("a", 8), steps("b", 8));
    let text = format!(
        "//- CLAUDE.md\n# App\n\n## Debugging\n\n{first}\n---\n\n## Known issues\n\n{second}\n---\n\n{}",
        ballast()
    );
    let fixture = Fixture::new(&text);
    let files = carry_out(&fixture, &propose(&fixture), &Consent::default()).unwrap();
    let pointer = "Read `agent-docs/debugging.md` when debugging an error or unexpected behavior.";
    assert_eq!(file(&files, "CLAUDE.md"), format!("# App\n\n## Debugging\n\n{pointer}\n\n---\n\n{}", ballast()));
    assert_eq!(file(&files, "agent-docs/debugging.md"), format!("# Debugging\n\n{first}\n## Known issues\n\n{second}"));
}

#[test]
fn a_situational_import_becomes_a_pointer_and_a_needed_one_stays() {
    let text = format!(
        "//- CLAUDE.md\nBe brief.\n\n@AGENTS.md\n@docs/release.md\n@docs/style.md\n//- AGENTS.md\n{}\
         //- docs/release.md\n# Releasing\n\n{}//- docs/style.md\n# Style\n\n{}",
        ballast(),
        steps("a", 20),
        steps("b", 40)
    );
    let plan = propose(&Fixture::new(&text));
    assert_eq!((headings(&plan), plan.steps[0].method), (vec!["@docs/release.md"], Some(Method::Pointer)));
}

#[test]
fn a_duplicate_is_deleted() {
    let rule = "- Write the summary of each change as one short line in the present tense.\n";
    let text = format!(
        "//- CLAUDE.md\n## Style\n\n{rule}- Be kind.\n\n## Notes\n\n- Be brief.\n{rule}\n## Releasing\n\n{}",
        steps("a", 14)
    );
    let fixture = Fixture::new(&text);
    let files = carry_out(&fixture, &propose(&fixture), &Consent::default()).unwrap();
    assert_eq!(file(&files, "CLAUDE.md").matches(rule).count(), 1);
}

#[test]
fn a_step_that_fails_verification_becomes_a_keep() {
    let text = format!(
        "//- CLAUDE.md\nSee [it](#mark).\n\n## Releasing\n\n{}\n## Troubleshooting\n\nHere <b id=\"mark\">it</b> is.\n\n{}",
        steps("a", 14),
        steps("b", 14)
    );
    let plan = propose(&Fixture::new(&text));
    assert_eq!(headings(&plan), ["Releasing"]);
    assert!(plan.kept.iter().any(|step| step.heading == "Troubleshooting" && step.reason.contains("would break")));
}

#[test]
fn the_users_own_files_change_only_when_asked_for() {
    let fixture = Fixture::new(&format!("//- ~/.claude/CLAUDE.md\n## Releasing\n\n{}", steps("a", 14)));
    assert!(propose(&fixture).kept[0].reason.contains("--user"));
    let consent = Consent { roots: vec![crate::support::HOME.to_owned()], ..Consent::default() };
    let plan = plan::propose(&fixture.project(), &consent).unwrap();
    assert!(carry_out(&fixture, &plan, &Consent::default()).unwrap_err().0.contains("outside the project"));
    file(&carry_out(&fixture, &plan, &consent).unwrap(), "~/.claude/agent-docs/releasing.md");
}

#[test]
fn placeholders_and_covered_lines_are_only_candidates() {
    let text = "# [Your project name]\n\n- Owner: [TODO: fill in]\n- If you don't know, say so.\n- No emojis.\n\
                - See [todo list](todo.md).\n- Never force-push; be honest about it.\n";
    let lines =
        |fixture: &str| propose(&Fixture::new(fixture)).candidates.iter().map(|found| found.line).collect::<Vec<_>>();
    assert_eq!(lines(&format!("//- CLAUDE.md\n{text}")), [1, 3, 4]);
    let older = "//- .claude/settings.json\n{\"model\": \"claude-sonnet-4-5\"}\n";
    assert_eq!(lines(&format!("//- CLAUDE.md\n{text}{older}")), [1, 3, 4, 5]);
    assert_eq!(lines(&format!("//- AGENTS.md\n{text}")), [1, 3]);
}

#[test]
fn a_language_that_no_list_covers_stays() {
    for line in [
        "Никогда не удаляйте `таблицу` из базы.",
        "Nunca borres la tabla `x` de la base.",
        "운영 `db` 테이블을 삭제하지 마세요.",
    ] {
        let body: String = (0..150).map(|n| format!("- {line} {n}\n")).collect();
        let files = format!("//- CLAUDE.md\n@deploy.md\n\n## Deploy\n\n{body}//- deploy.md\n{}", body.replace('`', ""));
        assert_eq!(headings(&propose(&Fixture::new(&files))), [""; 0], "{line}");
    }
}

#[test]
fn a_recipe_heading_over_the_whole_guide_does_not_take_everyday_parts_along() {
    let guide = format!("## Testing\n\n{}\n## Troubleshooting\n\n{}", steps("test", 14), steps("fix", 14));
    let plan = propose(&Fixture::new(&format!("//- CLAUDE.md\n# Hello\n\nHi.\n\n# Extending the app\n\n{guide}")));
    assert_eq!(headings(&plan), ["Troubleshooting"]);
}

#[test]
fn a_heading_that_is_a_condition_becomes_the_pointers() {
    for (heading, condition) in [
        ("How to Add an API Provider", "when you need to add an API provider"),
        ("When debugging the worker", "when debugging the worker"),
    ] {
        let plan = propose(&Fixture::new(&format!("//- CLAUDE.md\n# App\n\n## {heading}\n\n{}", steps("job", 14))));
        assert_eq!(plan.steps[0].condition.as_deref(), Some(condition));
    }
}

#[test]
fn every_line_ending_gets_the_same_plan() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("# App\n\n## Releasing\n\n{}", steps("job", 14)).replace('\n', ending);
        assert_eq!(headings(&propose(&Fixture::new(&format!("//- CLAUDE.md\n{text}")))), ["Releasing"], "{ending:?}");
    }
}

#[test]
fn a_word_on_how_to_treat_something_precious_stays() {
    let rules = [
        "The audit log must be retained indefinitely.",
        "Tokens belong in the vault and nowhere else.",
        "生产环境的重启交给值班同学。",
        "権限の変更は管理者の判断を仰ぐ。",
    ];
    let how_to = "The backup job logs to syslog.";
    let text = format!("## Troubleshooting\n\n{}\n{}\n\n{how_to}\n", steps("fix", 30), rules.join("\n\n"));
    let imported = format!("@debugging.md\n//- debugging.md\n{}\n@faq.md\n//- faq.md\n{text}", steps("log", 14));
    for files in [text, imported] {
        let fixture = Fixture::new(&format!("//- CLAUDE.md\n# App\n\n{}## Help\n\n{files}", ballast()));
        let plan = propose(&fixture);
        assert_eq!(plan.steps[0].staying_rules.len(), rules.len());
        let files = carry_out(&fixture, &plan, &Consent::default()).unwrap();
        let resident = file(&files, "CLAUDE.md");
        assert!(rules.iter().all(|rule| resident.contains(rule)) && !resident.contains(how_to), "{resident}");
    }
}

#[test]
fn without_headings_a_label_speaks_for_its_list() {
    for (title, label, ban) in [
        ("", "Releasing:", "Do not use the blue lane."),
        ("# App\n\n", "DEPLOYMENT", "Do not use the blue lane."),
        ("", "发版流程：", "不要使用蓝色通道。"),
        ("", "疑難排解：", "禁止刪除正式資料庫。"),
        ("", "デプロイ手順：", "本番データを削除しないこと。"),
    ] {
        let (style, job) = (steps("style", 14), steps("job", 14));
        let fixture = Fixture::new(&format!(
            "//- CLAUDE.md\n{title}Code style:\n{style}\n{label}\n{job}15. {ban}\n\nUse tabs.\n"
        ));
        let plan = propose(&fixture);
        assert_eq!((headings(&plan), plan.kept.len()), (vec![label], 2));
        let files = carry_out(&fixture, &plan, &Consent::default()).unwrap();
        let (resident, destination) = (file(&files, "CLAUDE.md"), plan.steps[0].destination.as_deref().unwrap());
        assert!([&style, ban, "Use tabs.", destination].iter().all(|kept| resident.contains(kept)), "{resident}");
        assert!(!resident.contains("job1.conf") && file(&files, destination).contains(&job), "{files}");
    }
    for label in ["Always do this:", "Things:", "We release often."] {
        assert!(
            propose(&Fixture::new(&format!("//- CLAUDE.md\n{label}\n{}", steps("job", 14)))).steps.is_empty(),
            "{label}"
        );
    }
}
