use crate::check;

const PROJECT: &str = "
//- .gitignore
reports/
*.db
//- .gitmodules
[submodule \"sdk\"]
  path = libs/sdk
//- libs/sdk/
//- src/api/users.ts
//- packages/web/lib/format.ts
//- docs/guide.md
# Guide
## Install it
<a id=\"legacy\"></a>
## 部署（生产）
//- package.json
{ \"scripts\": { \"build\": \"tsc\", \"test:unit\": \"vitest\" } }
//- packages/web/package.json
{ \"scripts\": { \"dev\": \"vite\" } }
//- Makefile
VERSION := 1
lint fmt: deps
\techo a: b
test-%:
";

#[track_caller]
fn each(code: &str, lines: &[&str], expected: &[&str]) {
    for line in lines {
        println!("{line}");
        check(code, &format!("//- CLAUDE.md\n{line}{PROJECT}"), expected);
    }
}

#[test]
fn stale_paths_are_warnings() {
    let lines = [
        "Routes live in `src/api/orders.ts`.",
        "See [the plan](docs/plan.md).",
        "For details see docs/plan.md.",
        "If you change the API, read `handbook/api.md` before writing a new endpoint.",
        "Never edit `src/api/schema.ts` by hand.",
        "Read `ARCHITECTURE.md` first.",
        "Add new endpoints to `src/api/routes.ts`.",
        "`src/api/client.ts` generates the requests.",
        "- `src/api/v1/`: endpoints",
        "Seed with `python docs/seed.py --all`.",
        "修改接口前请先阅读 `docs/api.md`。",
        "詳細は docs/api.md を参照してください。",
        "See `docs/Guide.md`.",
        "See [how](docs/guide.md#uninstall).",
    ];
    each("missing-path", &lines, &["CLAUDE.md:1 Warning"]);
}

#[test]
fn what_nobody_expects_to_find_is_not_stale() {
    let lines = [
        "See `docs/guide.md`, `src/api/users`, `lib/format.ts`, `users.ts` and `src/api/users.ts:12`.",
        "See [a](docs/guide.md#install-it), [b](/docs/guide.md#legacy), [c](docs/guide.md#部署生产), [d](docs/guide.md#L3).",
        "Name it `src/path/to/file.ts`, `src/YourComponent.tsx`, `docs/YYYY-MM-DD.md`, `src/<name>.ts` or {root}/docs/a.md.",
        "Look at `reports/latest.md`, `src/app.db`, `dist/index.js`, `src/generated/api.ts` and `libs/sdk/README.md`.",
        "Keep one file for each resource, e.g. `src/api/orders.ts`.",
        "Create `docs/plan.md` before you start.",
        "Each page has `src/api/featureNameSlice.ts`.",
        "Tests live in `src/feature/index.test.ts`.",
        "## Ideas\n- `src/api/orders.ts`",
        "Read `docs/notes.md` if it exists.",
        "`src/api/legacy.ts` was removed.",
        "- `src/api/users.js` → `src/api/users.ts`",
        "Use the router, not `src/api/routes.ts`.",
        "Examples:\n- `src/api/orders.ts`",
        "每个资源一个文件，例如 `src/api/orders.ts`。",
        "`docs/plan.md` を作成する。",
        "We use Node.js/Next.js, `application/json`, `origin/main`, `GET /api/users` and `~/.config/app/a.md`.",
        "```\nsrc/api/orders.ts\n```\n<!-- docs/old.md -->",
    ];
    each("missing-path", &lines, &[]);
}

#[test]
fn a_moved_file_is_suggested() {
    each(
        "missing-path",
        &["See `src/users.ts`."],
        &["CLAUDE.md:1 Warning: src/users.ts does not exist. Did you mean src/api/users.ts?"],
    );
}

#[test]
fn route_groups_and_climbing_links_are_checked() {
    each("missing-path", &["See `src/(shop)/cart.ts`."], &["…Warning: src/(shop)/cart.ts"]);
    let nested = |link: &str| format!("//- CLAUDE.md\nHi\n//- a/b/CLAUDE.md\n[Top]({link})\n");
    check("missing-path", &nested("../CLAUDE.md"), &["a/b/CLAUDE.md:1 Warning"]);
    check("missing-path", &nested("../../CLAUDE.md"), &[]);
}

#[test]
fn a_skill_answers_only_for_its_own_files() {
    let skill =
        "//- .claude/skills/a/SKILL.md\n---\ndescription: A\n---\nOpen `src/main.ts`.\n\nSee references/b.md.\n";
    check("missing-path", &format!("{skill}{PROJECT}"), &[".claude/skills/a/SKILL.md:6 Warning: references/b.md"]);
}

#[test]
fn missing_scripts_and_targets() {
    let lines = [
        "Run `npm run deploy` to generate the site.",
        "Run npm run deploy first.",
        "```sh\n$ CI=1 pnpm test:e2e --watch # slow\n```",
        "`yarn lint`",
        "`npm test`",
        "If it fails, run `make clean`.",
        "提交前运行 `bun run typecheck`。",
    ];
    each("missing-script", &lines, &["CLAUDE.md:… Warning"]);
    each(
        "missing-script",
        &["`pnpm run biuld`"],
        &["CLAUDE.md:1 Warning: pnpm run biuld fails…Did you mean \"build\"?"],
    );
}

#[test]
fn commands_that_work_are_left_alone() {
    let lines = [
        "`npm run build`, `pnpm dev`, `yarn test:unit`, `make fmt`, `make test-api`, `make VERSION=2`",
        "`pnpm install`, `pnpm vitest`, `bun test`, `bun run src/a.ts`, `yarn run tsc`, `npm run lint --if-present`",
        "`npm run <script>`, `npm run test:*`, `make -C other all`, `cd ../other && make all`",
        "Please make tests pass, and make sure that pnpm is used.",
        "Use any script, e.g. `npm run start`.",
        "```py\nmake things\n```\n```sh\n# make coffee\n```",
    ];
    each("missing-script", &lines, &[]);
    check("missing-script", "//- CLAUDE.md\n`npm run build` and `make all`\n", &[]);
    check("missing-script", "//- CLAUDE.md\n`make all`\n//- Makefile\ninclude $(TOOLS)/common\n", &[]);
}

#[test]
fn a_pointer_should_say_when() {
    each("unconditional-pointer", &["See docs/guide.md.", "详见 `docs/guide.md`。"], &["CLAUDE.md:1 Info"]);
    let lines = ["Read docs/guide.md before deploying.", "Update `docs/guide.md`.", "See docs/gone.md."];
    each("unconditional-pointer", &lines, &[]);
}

const SHOP: &str =
    "\n//- app/jobs/mail.py\n//- app/jobs/sync.py\n//- app/jobs/tidy.py\n//- app/web/a.ts\n//- .lint.yaml\n";
const JOBS: &str = "- `mail.py`: sends\n- `sync.py`: pulls\n- `tidy.py`: sweeps\n";

#[track_caller]
fn in_shop(text: &str, expected: &[&str]) {
    check("missing-path", &format!("//- CLAUDE.md\n{text}{SHOP}"), expected);
}

#[test]
fn a_name_among_true_ones_needs_no_full_path() {
    for (line, name) in [
        ("- `bill.py`: charges", "bill.py"),
        ("- **bill_run.py** - charges", "bill_run.py"),
        ("\nCharges are in `jobs/bill.py`.", "jobs/bill.py"),
        ("\n```sh\n./launch.sh --all\n```", "./launch.sh"),
        ("\nLinters are set in `.lint.yml`.", ".lint.yml does not exist. Did you mean .lint.yaml?"),
    ] {
        in_shop(&format!("{JOBS}{line}"), &[&format!("…Warning: {name}")]);
        assert!(
            crate::found("missing-path", &format!("//- CLAUDE.md\n{line}{SHOP}")).iter().all(|it| it.contains("Info"))
        );
    }
    let player = format!("{JOBS}- **WaveDraw.js**: draws sound\n//- package.json\n");
    in_shop(&format!("{player}{{}}"), &["…Warning: WaveDraw.js"]);
    in_shop(&format!("{player}{{ \"dependencies\": {{ \"wavedraw.js\": \"7\" }} }}"), &[]);
    in_shop("- `app/`: all\n- `jobs/`: work\n- `web/`: pages\n- `billing/`: money", &["…Warning: billing/"]);
    for line in ["- **Node.js**: 22", "- `snake_case.py`: modules", "- `_test.py`: tests", "```sh\ncd ..\n./up.sh\n```"]
    {
        in_shop(&format!("{JOBS}{line}"), &[]);
    }
}

#[test]
fn an_absence_that_may_have_a_reason_is_a_suggestion() {
    in_shop("- `app/types/`: types\n- `app/enums/`: enums\n- `app/tools/`: tools", &["…Info", "…Info", "…Info"]);
    in_shop("A run resumes from `app/jobs/progress.json`.", &["…Info"]);
    in_shop("See `notes/PLAN.md`.\n\nSee PLAN.md.\n//- .gitignore\nnotes/", &["…Info"]);
    in_shop("Keep a test beside its file: `app/Card.vue`, `app/Card.spec.ts`.", &["…Info", "…Info"]);
    in_shop("Read `graph-out/REPORT.md`.", &[]);
    in_shop("原 `app/jobs/all.py` 太长。", &[]);
}

#[test]
fn a_missing_folder_is_one_finding() {
    in_shop("- `app/pay/card.py`: cards\n- `app/pay/bank.py`: banks", &["CLAUDE.md:1 Warning: app/pay/card.py"]);
}

#[test]
fn a_path_of_another_project_or_of_a_recipe_is_a_suggestion() {
    for text in [
        "See `billing-api/docs/rates.md`.",
        "See `workspace/CLAUDE.md`.",
        "See `app/pay/card.py`.\n//- app/src/pay/card.py",
        "## Adding a job\n\n1. The logic is in `app/jobs/rocket.py`.",
        "## ジョブの追加\n\n1. `app/jobs/rocket.py` に処理を実装",
        "- `app/.data/users.json`: accounts",
        "[Rates](app/rates.md) is not implemented.",
    ] {
        in_shop(text, &["…Info"]);
    }
    in_shop("## Adding a job\n\n1. Edit `app/jobs/all.py`.", &["…Warning"]);
    for label in ["Delete:", "删除：", "削除："] {
        in_shop(&format!("- {label}\n  - `app/jobs/all.py`"), &[]);
    }
    in_shop("- Users can delete:\n  - `app/jobs/all.py`", &["…Warning"]);
}

#[test]
fn an_entry_is_not_excused_by_words_about_what_the_code_does() {
    for line in [
        "- `app/jobs/forms/` - Inputs (text, date, etc.)",
        "| Event store | `app/jobs/events.py` | Replays |\n|-|-|-|",
        "- `app/jobs/wave.py`: 音声の波形を生成するもの",
        "`app/jobs/env.py` 负责读取配置。",
        "See `app/web/status-bar.ts`.",
        "- app/jobs/old/: リトライ",
    ] {
        in_shop(line, &["…Warning"]);
    }
    for line in ["- `app/jobs/api.py` - generated", "- Output: `app/jobs/api.py`", "`app/jobs/a.py` に配置する。"]
    {
        in_shop(line, &[]);
    }
}

#[test]
fn paths_are_found_in_commands_diagrams_aliases_and_routes() {
    let sources: String = (0..10).map(|n| format!("//- app/m{n}.py\n")).collect();
    for (text, expected) in [
        ("`pytest app/jobs/test_bill.py::test_total`", "Info: app/jobs/test_bill.py"),
        ("```sh\ncd app && python jobs/seed/all.py\n```", "Info: jobs/seed/all.py"),
        ("```sh\napp/jobs/up.sh\n```", "Warning: app/jobs/up.sh"),
        ("```sh\ncp .env.example .env\n```", "Info: .env.example"),
        ("Copy `.env.example` first.", "Info: .env.example"),
        ("```mermaid\nclick A \"./app/jobs/NOTES.md\"\n```", "Warning: ./app/jobs/NOTES.md"),
        ("Join classes with `@/lib/classes`.", "Info: lib/classes"),
        ("The page is `app/web/[id]/page.tsx`.", "Info: app/web/[id]/page.tsx"),
        ("[Diagrams](/app/diagrams/)", "Info: /app/diagrams/"),
        ("- `src/app/jobs/`: work", "Warning: src/app/jobs/ does not exist. Did you mean app/jobs?"),
        ("See `.agent/rules/`.", "Info: .agent/rules/"),
        ("Retries are in `jobs/retry/`.", "Info: jobs/retry/"),
        (
            "Bundling is set in `vite.config.js`.\n//- vite.config.ts",
            "Info: vite.config.js…Did you mean vite.config.ts?",
        ),
    ] {
        in_shop(&format!("{text}\n{sources}"), &[&format!("…{expected}")]);
    }
    in_shop(&format!("- `bill_run.py`: charges\n{sources}"), &["…Info: bill_run.py"]);
    // A project that is yet to be written lacks nearly everything.
    in_shop("See `.agent/rules/`.\n\n- `bill_run.py`: charges", &[]);
    for text in [
        "`pytest app/jobs/test_file.py`, `rm -r app/jobs/a.py`",
        "`@/web/a`, `$lib/` and `app/[feature]/page.tsx`",
        "Copy `.env.example` first.\n//- .gitignore\n.env*",
    ] {
        in_shop(text, &[]);
    }
}

#[test]
fn a_missing_file_is_shown_wherever_it_is_named() {
    let text = "See `app/jobs/bill.py`.\n\n```py\n# bill.py\n```\n\nNot rebill.py.\n\n## History\n\nbill.py";
    let project = crate::Fixture::new(&format!("//- CLAUDE.md\n{text}{SHOP}")).project();
    let found = checks::run(&project, None).into_iter().find(|it| it.code == "missing-path").unwrap();
    assert_eq!(Vec::from_iter(found.related.iter().map(|it| it.range.start)), [text.find("# bill").unwrap() + 2]);
}

#[test]
fn an_imported_story_and_a_frameworks_own_block_give_suggestions() {
    let imported = |text: &str| format!("@log.md\n//- log.md\n{text}");
    in_shop(&imported("`app/jobs/all.py` held every job."), &["log.md:1 Info"]);
    in_shop(&imported("- `app/jobs/all.py`: every job"), &["log.md:1 Warning"]);
    in_shop("@AGENTS.md\n//- AGENTS.md\n`app/jobs/all.py` holds every job.", &["AGENTS.md:1 Warning"]);
    in_shop("@AGENTS.md\n//- AGENTS.md\n`pytest app/jobs/test_bill.py`", &["AGENTS.md:1 Info"]);
    let tagged = |tag: &str| format!("<{tag}>\n\n## Build\n\nRun `npm run deploy`.\n\n</{tag}>");
    each("missing-script", &[&tagged("kit-guidelines")], &["…Info"]);
    each("missing-script", &[&tagged("rules")], &["…Warning"]);
}

#[test]
fn a_path_from_the_root_is_not_suggested_after_an_alias_or_a_cd() {
    let moved = "\n//- app/new/jobs/bill.py";
    in_shop(&format!("`python app/jobs/bill.py`{moved}"), &["…Did you mean app/new/jobs/bill.py?"]);
    in_shop(&format!("`cd app && python old/jobs/bill.py`{moved}"), &["…Correct it"]);
    in_shop(&format!("`@/app/jobs/bill.py`{moved}"), &["…Info…Correct it"]);
}

#[test]
fn a_path_that_is_deleted_or_only_imagined_is_no_warning() {
    let gone = [
        "- `src/api/mock.ts`削除（未使用）",
        "- `src/api/mock.ts` を削除",
        "- 清理了 `src/api/mock.ts` 等。",
        "- Previous state: `src/api/mock.ts`.",
        "把心得追加到 `docs/lessons.md`。",
        "Call it with sheet='src/api/mock.css' first.",
    ];
    each("missing-path", &gone, &[]);
    each("missing-path", &["- `src/api/mock.ts` 删除用户", "- `src/api/mock.ts` 等待回复"], &["…Warning"]);
    each("missing-path", &["Having a `src/api/mock.ts` hides the route."], &["…Info"]);
    for lead in ["Suggested:", "建议补充：", "推奨："] {
        let text = format!("//- CLAUDE.md\n{lead}\n- `src/api/mocks/`\n{PROJECT}");
        check("missing-path", &text, &["…Info"]);
    }
}

#[test]
fn a_declaration_and_a_command_are_not_the_file() {
    let files = "//- a.ts\n//- b.ts\n//- c.ts\n//- cart.ts\n";
    let with = |name: &str| format!("//- CLAUDE.md\nWe have `a.ts`, `b.ts`, `c.ts` and `{name}`.\n{files}");
    check("missing-path", &with("cart.d.ts"), &[]);
    check("missing-path", &with("till.d.ts"), &["…Info"]);
    let text = format!("//- CLAUDE.md\nSee docs/triage.md.\n//- .claude/commands/triage.md\nGo.\n{PROJECT}");
    check("missing-path", &text, &["…does not exist. Correct it"]);
    let text = "//- CLAUDE.md\nSee `app/cart/page.tsx`.\n//- app/page.tsx\n";
    check("missing-path", text, &["…does not exist. Correct it"]);
}

#[test]
fn a_link_that_climbs_out_for_a_file_inside_is_a_warning() {
    let with = |link: &str| format!("//- CLAUDE.md\nHello.\n//- app/CLAUDE.md\n[Top]({link}){SHOP}");
    check("missing-path", &with("../../CLAUDE.md"), &["app/CLAUDE.md:1 Warning…outside…Did you mean ../CLAUDE.md?"]);
    check("missing-path", &with("../../other/CLAUDE.md"), &[]);
    in_shop("[Workspace](../app/jobs/mail.py)", &[]);
}

#[test]
fn a_name_is_looked_for_in_the_folder_that_heads_its_list() {
    let list = |name: &str| format!("- `app/jobs/`\n  - `mail.py`: sends\n  - `{name}`: shows");
    in_shop(&list("a.ts"), &["CLAUDE.md:3 Info: a.ts is not in app/jobs."]);
    in_shop(&list("sync.py"), &[]);
    in_shop("- `app/jobs/`\n  - `a.ts`: calls them", &[]);
}

#[test]
fn a_package_does_not_have_its_neighbours_files() {
    let with = |line: &str| {
        format!("//- CLAUDE.md\nHi.\n//- till/CLAUDE.md\n{line}\n//- till/src/a.ts\n//- kiosk/src/net.ts\n")
    };
    check("missing-path", &with("Requests use `src/net.ts`."), &["till/CLAUDE.md:1 Info: src/net.ts is not in till."]);
    check("missing-path", &with("The kiosk uses `src/net.ts`."), &[]);
}

#[test]
fn commands_diagrams_and_labels_name_files() {
    for line in [
        "`python bill_run.py`",
        "`cd app/admin && ls`",
        "```mermaid\ngraph TD\nA --> B[\"bill.py\"]\n```",
        "- Charges: bill.py",
        "Colors are in `theme.css`.",
    ] {
        in_shop(&format!("{JOBS}\n## More\n\n{line}"), &["…Info"]);
    }
    in_shop(&format!("{JOBS}\n`python script.py`\n\n- Models: TensorFlow.js"), &[]);
    check("missing-path", &format!("//- CLAUDE.md\nHi.\n//- app/CLAUDE.md\nIt loads `../boot.py`.{SHOP}"), &["…Info"]);
}

#[test]
fn notes_conventions_and_filed_copies_give_suggestions() {
    in_shop("See `memory/tips.md`.\n//- memory/a.md", &["…Info"]);
    in_shop("See `guides/tips.md`.\n//- guides/a.md", &["…Warning"]);
    in_shop("- Specs: `.tool/specs/`\n//- .tool/a.md", &["…Info"]);
    let rule = |other: &str| format!("Hi.\n//- .claude/rules/a.md\n- `{other}`\n- `app/web/shared.ts`");
    in_shop(&rule("app/web/{page}.ts"), &["…Info"]);
    in_shop(&rule("app/web/a.ts"), &["…Warning"]);
    let source: String = (0..10).map(|at| format!("\n//- app/m{at}.py")).collect();
    let filed = "Hi.\n//- notes/CLAUDE.md\nSee `app/jobs/bill.py`.\n//- notes/a.md\n//- notes/b.md\n//- notes/c.md"
        .to_owned()
        + &source;
    in_shop(&filed, &["…Info"]);
    in_shop(&filed.replace("notes/", "docs/"), &["…Warning"]);
    in_shop(&format!("{filed}\n//- notes/run.py"), &["…Warning"]);
}

#[test]
fn npm_needs_run_and_composer_has_scripts() {
    each("missing-script", &["`npm build`"], &["…Warning: npm build fails…Write npm run build."]);
    each("missing-script", &["`npm start`", "`npm install`", "The npm build is slow."], &[]);
    let with = |line: &str| format!("//- CLAUDE.md\n{line}\n//- composer.json\n{{\"scripts\": {{\"lint\": \"x\"}}}}\n");
    check("missing-script", &with("`composer run dev`"), &["…no composer.json has the script \"dev\""]);
    check("missing-script", &with("`composer lint`, `composer install`"), &[]);
}

#[test]
fn a_dated_entry_of_a_history_gives_a_suggestion() {
    let under = |headings: &str| format!("# Shop\n\n{headings}\n\nSee `app/jobs/bill.py`.");
    for headings in ["## History\n### 2024-03-09: billing", "## 变更历史 2024/3/9", "## 開発の歴史\n### 2024年3月9日"]
    {
        in_shop(&under(headings), &["…Info"]);
    }
    for headings in ["## Jobs (2024-03-09)", "## History\n### Ports 2024-80-81"] {
        in_shop(&under(headings), &["…Warning"]);
    }
}

#[test]
fn a_counter_in_a_name_is_a_placeholder() {
    in_shop("See `app/jobs/partNN-run.py` and `app/jobs/stepXX.py`.", &[]);
    in_shop("See `app/jobs/kNN.py` and `app/jobs/cuDNN.py`.", &["…Warning", "…Warning"]);
}

#[test]
fn a_folder_in_other_capitals_gives_a_suggestion() {
    in_shop("- `app/Jobs/`: the workers", &["…Info"]);
    in_shop("- `app/tasks/`: the workers", &["…Warning"]);
}
