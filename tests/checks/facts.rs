use crate::support::Fixture;
use crate::{check, found};

const PROJECT: &str = r#"
//- package.json
{ "version": "2.4.0", "scripts": { "dev": "vite", "test": "vitest", "seed": "x", "preview": "x", "storybook": "x" },
  "dependencies": { "react": "^19.1.0", "zod": "^3.20.0", "next": "15.3.2", "date-fns": "^4.1.0" },
  "devDependencies": { "vitest": "^3.0.0", "prettier": "^3.0.0", "@testing-library/jest-dom": "^6.0.0" } }
//- pnpm-lock.yaml
packages:
  zod@3.24.1:
//- .nvmrc
22
//- .prettierrc
tabWidth: 4
singleQuote: true
printWidth: 100
//- api/pyproject.toml
[project]
requires-python = ">=3.12"
dependencies = ["Django[argon2]~=5.1"]
[tool.ruff]
line-length = 120
//- api/uv.lock
//- core/Cargo.toml
[package]
edition = "2024"
[dependencies]
axum = { version = "0.8" }
//- cli/go.mod
go 1.24
require github.com/labstack/echo/v4 v4.13.0
//- src/app/page.tsx
//- src/lib/db.ts
//- src/hooks/use.ts
"#;

#[track_caller]
fn each(lines: &[(&str, &str)]) {
    for (line, message) in lines {
        let expected = format!("CLAUDE.md:… Warning: {message}");
        check("stale-fact", &format!("//- CLAUDE.md\n# Shop\n\n## Stack\n\n{line}{PROJECT}"), &[&expected]);
    }
}

#[test]
fn a_false_version_cites_what_the_repository_has() {
    each(&[
        ("- React 17", "React 17 is not what the project has: package.json:2 says ^19.1.0."),
        ("- **框架**：Next.js 14（App Router）", "Next.js 14 …"),
        ("| フレームワーク | React v18.2 |\n|-|-|", "React 18.2 …"),
        ("- React ^18.0.0", "React 18.0.0 …"),
        ("- React ~19.0.0", "React 19.0.0 …"),
        ("- `date-fns` 2.30", "date-fns 2.30 …"),
        ("- Node.js 18", "Node.js 18 ….nvmrc:1 says 22."),
        ("- Python 3.9", "Python 3.9 …api/pyproject.toml:2"),
        ("- Django 4.2", "Django 4.2 …"),
        ("- Rust 2021", "Rust 2021 …core/Cargo.toml:2"),
        ("- Axum 0.7", "Axum 0.7 …"),
        ("- Go 1.21", "Go 1.21 …cli/go.mod:1"),
        ("- Echo v3", "Echo 3 …"),
        ("Current version: 2.1.0", "Version 2.1.0 …"),
    ]);
}

#[test]
fn a_false_tool_or_setting_is_a_warning() {
    each(&[
        ("- Jest for tests", "The project doesn't use Jest: package.json:3 has Vitest."),
        ("- テストは Jest を使用", "The project doesn't use Jest"),
        (
            "Install with `npm install`, then `npm run dev`.",
            "The project is managed by pnpm, not npm: see pnpm-lock.yaml.",
        ),
        ("- 包管理：yarn", "The project is managed by pnpm, not yarn"),
        ("```sh\npoetry install\n```", "The project is managed by uv, not poetry"),
        (
            "- TypeScript: indent with 2 spaces.",
            "…not an indent of 2 spaces: .prettierrc:1 gives an indent of 4 spaces.",
        ),
        ("- TypeScript 缩进使用 2 个空格", "…not an indent of 2 spaces"),
        ("- TypeScript のスタイルはダブルクォート", "…not double quotes"),
        ("- Python line length: 88", "…not lines of 88 characters: api/pyproject.toml:5"),
    ]);
}

#[test]
fn what_is_true_or_no_claim_passes() {
    let lines = [
        "- React 19, Zod 3.24, Prettier 3, Node 22, Python 3.13, Go 1.24",
        "- React ^19.0.0, Next.js ^15.0.0, Zod ^3.0.0",
        "- We moved off Jest last year, and React 17 was slow.",
        "- We plan to upgrade to React 20.",
        "- Node.js 18+, Python >= 3.9, Go 1.21 or later",
        "- Node.js 18 以上",
        "- React 17 から移行した",
        "- 已从 Jest 迁移",
        "- Vitest 45 tests",
        "- Never run `yarn install`, `npm install` or `bun install`.",
        "- `npm install`、`npm run dev` は使わない",
        "- `npm install -g vercel`",
        "- Indent YAML with 2 spaces.",
        "- Indent with 2 spaces.",
        "- TypeScript tab width: 4",
        "| `zod` + `date-fns` | `^3.20.0` / `^4.1.0` |\n|-|-|",
        "### History\n\n- React 16",
    ];
    for line in lines {
        let found = found("stale-fact", &format!("//- CLAUDE.md\n# Shop\n\n## Stack\n\n{line}{PROJECT}"));
        assert!(found.is_empty(), "{line}: {found:?}");
    }
}

/// Enough source for a missing name to mean something.
fn with_source(text: &str, first_file: &str) -> String {
    let files: String = (0..10).map(|n| format!("//- src/m{n}.ts\n//- api/m{n}.py\n")).collect();
    format!("//- CLAUDE.md\n# Shop\n\n{text}\n{PROJECT}{files}//- src/first.ts\n{first_file}\n")
}

#[test]
fn a_library_that_nothing_names_is_absent() {
    for (line, name, usage) in [
        ("Tokens are renewed daily (`node-cron`).", "node-cron", "import 'node-cron'"),
        ("Errors go to Sentry.", "Sentry", "env.SENTRY_DSN"),
        ("图表由 ECharts 绘制。", "ECharts", "load('https://cdn.test/echarts.js')"),
        ("株価は yfinance で取得する。", "yfinance", "import yfinance"),
        ("Built on `@acme/ledger@2.1`.", "@acme/ledger", "import '@acme/ledger/sync'"),
        ("## Testing\n\nRoutes are tried with `route-harness`.", "route-harness", "exec('route-harness')"),
    ] {
        check("stale-fact", &with_source(line, ""), &[&format!("CLAUDE.md:… Warning: {name} is no dependency")]);
        check("stale-fact", &with_source(line, usage), &[]);
    }
    for line in ["Don't add Sentry.", "A sentry guards the queue.", "Ask `@acme/reviewers`.", "Use `a-b@market`."] {
        check("stale-fact", &with_source(line, ""), &[]);
    }
    check("stale-fact", &with_source("## Testing\n\nPages are loaded with `cache-first` fetching.", ""), &[]);
    let template = "\n//- views/head.ejs\n<script src='https://cdn.test/echarts.js'></script>";
    check("stale-fact", &with_source("Charts are drawn with ECharts.", template), &[]);
    let advice = "Use Formik.\n\nUse Supertest.\n\nUse Lodash.";
    check("stale-fact", &with_source(advice, ""), &["…Info: Formik", "…Info: Supertest", "…Info: Lodash"]);
}

#[test]
fn a_pinned_version_is_false_wherever_it_is_stated() {
    let with = |line: &str| with_source(line, "//- .tool-versions\ngolangci-lint 2.12.2");
    check("stale-fact", &with("Needs golangci-lint v2.10."), &["…Warning: golangci-lint 2.10 ….tool-versions:1"]);
    check("stale-fact", &with("Pages are `next@15.2.1`."), &["…Warning: next 15.2.1"]);
    check("stale-fact", &with("**Next:** v1.2"), &[]);
    check("stale-fact", &with("Zod 3.24.0, `next@15.3.1`"), &["…Info: Zod 3.24.0", "…Info: next 15.3.1"]);
}

#[test]
fn one_false_fact_is_one_warning() {
    check(
        "stale-fact",
        &with_source("We are on React 17.\n\nHooks are those of React 18.2.", ""),
        &["…Warning: React 17"],
    );
    let mirrored = with_source("We are on React 17.", "//- AGENTS.md\nWe are on React 17.");
    check("stale-fact", &mirrored, &["AGENTS.md:1 Warning", "CLAUDE.md:3 Info"]);
    check(
        "missing-path",
        &with_source("- Jobs: `src/jobs/`\n- Drafts wait in `src/drafts/`", ""),
        &["…Warning", "…Info"],
    );
    check("missing-path", &with_source("See `src/gone.ts`.\n\nRead `src/gone.ts`.", ""), &["…Warning", "…Info"]);
}

#[test]
fn another_package_may_be_the_one_meant() {
    let old =
        "//- old/package.json\n{ \"dependencies\": { \"react\": \"17.0.2\", \"jest\": \"29\" } }\n//- old/yarn.lock\n";
    check("stale-fact", &format!("//- CLAUDE.md\n## Stack\n- React 17, Jest\n- `yarn install`{PROJECT}{old}"), &[]);
}

#[test]
fn a_tree_that_fell_behind_is_one_finding() {
    let tree = "```\nshop/\n├── src/\n│   ├── app/\n│   ├── lib/\n│   ├── hooks/\n│   ├── store/  # State\n│   └── jobs/\n└── dist/\n```";
    each(&[(tree, "src/store is in this tree, but not on disk. Also missing: jobs/.")]);
    check("stale-fact", &format!("//- CLAUDE.md\n## Planned layout\n{tree}{PROJECT}"), &[]);
    let below = "In `src/`:\n\n```\n├── lib/\n├── jobs/  # Migrations\n├── uploads/\n└── mail/  # planned\n```";
    each(&[(below, "src/jobs is in this tree, but not on disk. Also missing: uploads/.")]);
    check("stale-fact", &with_source(&below.replace("jobs", "app"), ""), &[]);
}

#[test]
fn a_folder_that_is_drawn_and_named_is_one_finding() {
    let text = "```\nsrc/\n├── app/\n├── lib/\n├── hooks/\n└── jobs/\n```\n\n- Jobs: `src/jobs/`\n- Mail: `src/mail/`";
    check("stale-fact", &with_source(text, ""), &["…Warning: src/jobs"]);
    check("missing-path", &with_source(text, ""), &["…Warning: src/mail/"]);
}

#[test]
fn an_imported_plan_and_a_sample_test_state_no_fact() {
    let tree = "```\nsrc/\n├── app/\n├── lib/\n├── m1.ts\n└── m1.test.ts\n```";
    check("stale-fact", &with_source(tree, ""), &["…Warning: src/m1.test.ts"]);
    check("stale-fact", &with_source("", &format!("//- .claude/rules/tests.md\n{tree}")), &["…Info"]);
    for (name, expected) in [("notes.md", &["…Warning"][..]), ("BUILD_PLAN.md", &[])] {
        let files = with_source(&format!("@{name}"), &format!("//- {name}\nWe are on React 17. See `src/gone.ts`."));
        ["stale-fact", "missing-path"].iter().for_each(|code| check(code, &files, expected));
    }
}

#[test]
fn the_fix_corrects_every_statement_of_the_fact() {
    let fixed = |text: &str| Fixture::new(&format!("//- CLAUDE.md\n{text}{PROJECT}")).apply("correct-fact");
    assert!(
        fixed("Built on $0React 17.0.\n\nHooks are those of React 17.0.")
            .contains("React 19.1.\n\nHooks are those of React 19.1.")
    );
    assert!(fixed("```\n$0npm ci\nnpm test\n```").contains("pnpm install\npnpm run test\n"));
}

#[test]
fn only_what_adds_nothing_is_a_repeat() {
    let repeated = |text: &str| {
        let project = Fixture::new(&format!("//- CLAUDE.md\n# Shop\n\n{text}\n{PROJECT}")).project();
        let context = project.context(agents::AGENTS[0], agents::context::Reach::Start);
        let entry = &context.entries[0];
        let shown = |it: facts::Repeat| format!("{}: {}", it.see, entry.document[it.lines].trim_end());
        facts::repeats(&project, entry).into_iter().map(shown).collect::<Vec<_>>()
    };
    let stack = "- **Framework**: Next.js 15\n- React 19\n- 测试：Vitest";
    assert_eq!(repeated(&format!("## Stack\n\n{stack}\n- Zod at every boundary")), [format!("package.json: {stack}")]);
    assert_eq!(repeated(&format!("## Stack\n\n{stack}\n- **Hosting**: Vercel")), [""; 0]);
    let scripts = "- `pnpm run seed`\n- `pnpm run preview`: preview the app\n- `pnpm run storybook`: start Storybook";
    assert_eq!(repeated(&format!("- `pnpm run test`\n{scripts}")), [format!("package.json: {scripts}")]);
    let style = "- Use single quotes for strings";
    assert_eq!(
        repeated(&format!("## TypeScript style\n\n{style}\n- Name things plainly")),
        [format!(".prettierrc: {style}")]
    );
    let tree = "```\nsrc/\n├── app/\n├── lib/\n└── hooks/  # Hooks\n```";
    assert_eq!(repeated(tree), [format!("src/: {tree}")]);
    assert_eq!(repeated(&tree.replace("# Hooks", "# Custom React hooks")).len(), 1);
    let roles = "- `date-fns@^4.1.0` - 日期处理\n- **Zod**: Parsing of input\n- `vitest`: テストランナー";
    assert_eq!(repeated(&format!("## Dependencies\n\n{roles}")), [format!("package.json: {roles}")]);
    for own in ["Never for money", "see src/lib/db.ts", "Use it at every boundary"] {
        assert!(
            repeated(&format!("## Dependencies\n\n{}", roles.replace("Parsing of input", own))).is_empty(),
            "{own}"
        );
    }
    assert!(repeated("```sh\npnpm run seed\n```").is_empty());
    assert!(repeated(&tree.replace("# Hooks", "# Only for the browser")).is_empty());
    assert!(repeated("## Stack\n\n- Next.js 14\n- React 19\n- Vitest").is_empty());
}

#[test]
fn a_plan_deletes_a_bare_tree() {
    let each = |line: fn(usize) -> String| (0..60).map(line).collect::<String>();
    let (tree, files) = (each(|n| format!("├── feature_{n}/\n")), each(|n| format!("//- src/feature_{n}/a.py\n")));
    let project =
        Fixture::new(&format!("//- CLAUDE.md\nRun `make`.\n\n## Layout\n\n```\nsrc/\n{tree}```\n{files}")).project();
    let plan = diet::plan::propose(&project, &edit::Consent::default()).unwrap();
    let steps: Vec<_> = plan.steps.iter().map(|step| (step.verdict, step.see.as_deref())).collect();
    assert_eq!(steps, [(diet::plan::Verdict::Delete, Some("src/"))]);
}

#[test]
fn any_space_parts_a_name_from_what_follows() {
    for space in ["\u{A0}", "\u{3000}"] {
        let with = |line: &str| with_source(&line.replace(' ', space), "");
        check("stale-fact", &with("React 17"), &["…React 17"]);
        check("stale-fact", &with("`npm install`"), &["…managed by pnpm"]);
        check("missing-script", &with("`pnpm run gone`"), &["…\"gone\""]);
    }
}

#[test]
fn a_project_that_left_a_language_has_none_of_its_tools() {
    let go: String = (0..10).map(|n| format!("//- m{n}.go\n")).collect();
    let fixture = format!("//- CLAUDE.md\nTests run on pytest.\n//- go.mod\ngo 1.24\n{go}");
    check("stale-fact", &fixture, &["…Warning: pytest is no dependency"]);
    check("stale-fact", &(fixture + "//- tools/test_a.py\n"), &[]);
}

#[test]
fn what_only_looks_stale() {
    check("stale-fact", &with_source("Zod 6 节点", ""), &[]);
    check("stale-fact", &with_source("A shop.\n\n# Phase 1\n\n## Stack\n\nReact 17", ""), &[]);
    check("stale-fact", &with_source("A shop.\n\n# Phase 1\n\n## Current stack\n\nReact 17", ""), &["…React 17"]);
    check("stale-fact", &with_source("", "//- vendor/a/CLAUDE.md\nReact 17"), &[]);
    check("missing-path", &with_source("`src/功能名/a.md`, `src/vN/a.md`\n\n## Removed\n\n`src/a.ts`", ""), &[]);
    check("missing-entry", "//- CLAUDE.md\n## R10 One\n## R11 Two\n## Log\n- R10 ok\n- R11 ok\n- R12 ok\n", &[]);
}

#[test]
fn a_library_that_may_be_elsewhere_is_a_suggestion() {
    let stack = "## Stack\n\n- React, Zod and Zustand";
    check("stale-fact", &with_source(stack, ""), &["…Warning: Zustand"]);
    check("stale-fact", &format!("//- CLAUDE.md\n{stack}{PROJECT}"), &["…Info: Zustand"]);
    check("stale-fact", &with_source("## Stack\n\n- Server: Express with Mongoose", ""), &["…Info", "…Info"]);
    let rule = with_source("", "//- .claude/rules/look.md\n## Frameworks\n\n- Charts as in ECharts");
    check("stale-fact", &rule, &["…Info: ECharts"]);
    check("stale-fact", &with_source("Answers are kept in Redis/Memcached.", ""), &["…Info: Redis"]);
    let by_hand = "## Testing\n\nRoutes are tried with `route-harness`.\n\n```sh\npipx install route-harness\n```";
    check("stale-fact", &with_source(by_hand, ""), &["…Info: route-harness"]);
}

#[test]
fn a_version_that_misleads_nobody_is_no_warning() {
    let pinned = with_source("CI has Vitest 2.1.4.", "//- .github/workflows/ci.yml\nrun: npx vitest@2.1.4");
    check("stale-fact", &pinned, &[]);
    check("stale-fact", &with_source("", "//- .claude/rules/a.md\nGet it: `pnpm add zod@2`."), &["…Info: Zod 2"]);
    let ranged = "//- web/package.json\n{ \"dependencies\": { \"vue\": \"^3.5.9\" } }";
    check("stale-fact", &with_source("Vue 3.5.2", ranged), &["…Info: Vue 3.5.2"]);
}

#[test]
fn a_package_outgrows_its_stated_version() {
    let kit = "//- kit/package.json\n{ \"name\": \"@shop/kit\", \"version\": \"0.7.0\" }\n//- CHANGELOG.md\n## 2.3.1";
    let tree = "```\n├── kit/  # Widgets (v0.5.0)\n├── api/\n└── cli/\n```";
    for text in ["### @shop/kit (v0.5.0)", tree] {
        check("stale-fact", &with_source(text, kit), &["…Warning: …kit 0.5.0 …kit/package.json:1 says 0.7.0"]);
    }
    check("stale-fact", &with_source("Version: 2.3.1", kit), &["…Warning: Version 2.3.1"]);
    for text in ["### @shop/kit (v0.7.0)", "@shop/kit 0.5.0 brought themes.", "Version: 1.1.0"] {
        check("stale-fact", &with_source(text, kit), &[]);
    }
}

#[test]
fn a_tree_may_have_icons_and_longer_paths_or_be_a_sketch() {
    let tree = |last: &str| format!("```\n📦 src/\n├── 📁 app/\n├── 📁 lib/\n├── 📁 hooks/\n{last}\n```");
    check("stale-fact", &with_source(&tree("└── 📄 cart/view.tsx"), ""), &["…Warning: src/cart/view.tsx"]);
    check("stale-fact", &with_source(&tree("└── 🚧 cart/"), ""), &[]);
    check("stale-fact", &with_source(&tree("└── First.ts"), ""), &["…Info: src/First.ts"]);
    let rule = format!("//- .claude/rules/a.md\n{}", tree("├── cart/\n└── ..."));
    check("stale-fact", &with_source("", &rule), &["…Info: src/cart"]);
}

#[test]
fn a_package_answers_for_itself_alone() {
    let package = |name: &str, vue: u32| {
        format!("//- {name}/package.json\n{{ \"dependencies\": {{ \"vue\": \"^{vue}.0.0\" }} }}\n")
    };
    let both = package("site", 3) + &package("admin", 2);
    let with = |text: &str| format!("//- CLAUDE.md\nA shop.\n//- site/CLAUDE.md\n{text}\n{both}");
    check("stale-fact", &with("We are on Vue 2."), &["site/CLAUDE.md:1 Warning: Vue 2"]);
    check("stale-fact", &with("The admin pages are on Vue 2."), &[]);
    let indent = "//- CLAUDE.md\nIndent with 2 spaces.\n//- site/.prettierrc\ntabWidth: 4\n";
    check("stale-fact", &format!("{indent}{}", package("site", 3)), &["…Warning"]);
    check("stale-fact", &format!("{indent}{both}"), &[]);
}

#[test]
fn a_tree_states_facts_in_its_notes_and_odd_names() {
    let tree = |last: &str| format!("```\nsrc/\n├── app/\n├── lib/\n├── hooks/\n{last}\n```");
    check("stale-fact", &with_source(&tree("└── m1.ts  # React 17 root"), ""), &["…Warning: React 17"]);
    check("stale-fact", &with_source(&tree("└── (shop)/"), ""), &["…Warning: src/(shop)"]);
    check("stale-fact", &with_source(&tree("└── seed.ts.orig"), ""), &["…Warning: src/seed.ts.orig"]);
    let grouped = "```\nsrc/\n├── app/\n├── cart/\n├── pay/\n├── mail/\n└── auth/\n```";
    check("stale-fact", &with_source(grouped, ""), &[]);
    let moved = ["cart", "pay", "mail"].map(|it| format!("//- src/shop/{it}/a.ts\n")).concat();
    check("stale-fact", &with_source(grouped, &moved), &["…Warning: src/cart"]);
    let rule = format!("//- .claude/rules/a.md\n{}", tree("├── Card.tsx\n└── Card.test.tsx"));
    check("stale-fact", &with_source("", &rule), &["…Info"]);
}

#[test]
fn running_a_script_is_no_fault_among_several_lockfiles() {
    check("stale-fact", &with_source("`npm run dev`", ""), &["…Warning"]);
    check("stale-fact", &with_source("`npm run dev`", "//- yarn.lock"), &["…Info"]);
    check("stale-fact", &with_source("`npm install`", "//- yarn.lock"), &["…Warning"]);
}

#[test]
fn a_missing_makefile_is_one_finding() {
    let calls = "`make lint`, then `make test`";
    check("missing-script", &with_source(calls, ""), &["…Warning: make lint fails: the project has no Makefile."]);
    check("missing-script", &with_source(calls, "//- CMakeLists.txt"), &[]);
    check("missing-script", &with_source("", &format!("//- .claude/rules/a.md\n{calls}")), &[]);
}

#[test]
fn a_makefile_beside_a_generator_still_names_its_targets() {
    let project = Fixture::new("//- Makefile\nlint:\n//- CMakeLists.txt\n").project();
    assert_eq!(facts::script_names(&project), ["lint"]);
}

#[test]
fn what_is_not_built_here_is_no_warning() {
    for status in ["### Status: not yet implemented", "状态：规划中", "ステータス：未実装"] {
        check("stale-fact", &with_source(&format!("## Hub\n\n{status}\n\n### Parts\n\nReact 17"), ""), &[]);
    }
    check("stale-fact", &with_source("## Hub\n\nStatus: live\n\n### Parts\n\nReact 17", ""), &["…Warning"]);
    for line in ["在 Node.js 18 崩溃", "Node.js 18 でクラッシュ"] {
        check("stale-fact", &with_source(line, ""), &[]);
    }
    let story = format!(
        "{}The kit (`@acme/ledger@2.1`) pins `@testing-library/jest-dom` 5.1.0.",
        "The link is slow. ".repeat(20)
    );
    check("stale-fact", &with_source(&story, ""), &["…Info: @acme/ledger", "…Info: @testing-library"]);
    let client: String = (0..10).map(|n| format!("//- m{n}.ts\n")).collect();
    check(
        "stale-fact",
        &format!("//- CLAUDE.md\nThe server is FastAPI.\n//- package.json\n{{}}\n{client}"),
        &["…Info"],
    );
}

#[test]
fn a_tree_may_skip_the_source_folder_or_show_a_submodule() {
    let files: String = ["a", "b", "c", "d"].map(|it| format!("//- core/src/{it}.rs\n")).concat();
    let tree =
        "```\n├── api/\n├── cli/\n├── src/\n└── core/\n    ├── a.rs\n    ├── b.rs\n    ├── c.rs\n    └── d.rs\n```";
    check("stale-fact", &with_source(tree, &files), &["…Info: core/a.rs"]);
    let tree = "```\nkit/\n├── api/\n├── cli/\n├── src/\n└── plugs/\n```";
    check("stale-fact", &with_source(tree, ""), &["…Warning: plugs"]);
    check("stale-fact", &with_source(tree, "//- kit/"), &[]);
}

#[test]
fn a_tree_may_have_lost_its_root_or_what_its_notes_list() {
    let below = |root: &str| with_source(&format!("```\n{root}\n├── cart.ts\n└── pay.ts\n```"), "");
    check("stale-fact", &below("src/flows/"), &["…Info: src/flows is in this tree"]);
    for root in ["other/flows/", "src/my-flow/", "src/uploads/"] {
        check("stale-fact", &below(root), &[]);
    }
    let noted = |note: &str| with_source(&format!("```\nsrc/\n├── app/\n├── lib/  # {note}\n└── hooks/\n```"), "");
    for note in ["db.ts, cache.ts", "db.ts、cache.ts", "缓存（cache.ts）"] {
        check("stale-fact", &noted(note), &["…Info: cache.ts is in this tree"]);
    }
    for note in ["db.ts", "e.g. cache.ts", "Next.js helpers", "*.test.ts"] {
        check("stale-fact", &noted(note), &[]);
    }
}

#[test]
fn a_call_graph_and_a_folder_with_an_alias_are_no_stale_tree() {
    let graph = "```\nmain.ts\n├── api/\n├── cli/\n├── src/\n└── queue.ts\n```";
    check("stale-fact", &with_source(graph, ""), &[]);
    check("stale-fact", &with_source(&graph.replace("main.ts", "shop/"), ""), &["…Warning: queue.ts"]);
    let tree = "```\nsrc/\n├── app/\n├── lib/\n├── hooks/\n└── ports/\n```";
    check("stale-fact", &with_source(tree, "//- tsconfig.json\n{ \"@ports/*\": [\"./src/ports/*\"] }"), &["…Info"]);
}

#[test]
fn a_package_may_lack_a_script_that_another_has() {
    let with = |lead: &str| {
        let package = "//- web/package.json\n{ \"scripts\": { \"dev\": \"x\", \"lint\": \"x\" } }";
        with_source(
            "",
            &format!("{package}\n//- web/CLAUDE.md\n{lead}`pnpm run dev`, `pnpm run lint`, `pnpm run seed`"),
        )
    };
    check("missing-script", &with(""), &["web/CLAUDE.md:1 Info: pnpm run seed fails here: web/package.json"]);
    for lead in ["From the root: ", "在根目录：", "ルートで "] {
        check("missing-script", &with(lead), &[]);
    }
    check("missing-script", &with_source("`pnpm build:win/mac`", ""), &["…Warning: pnpm build:win fails"]);
}

#[test]
fn a_wrapped_note_and_a_comparison_state_no_fact() {
    let tree = |last: &str| format!("```\nsrc/\n├── app/\n├── hooks/\n└── lib/  Helpers,\n          {last}\n```");
    check("stale-fact", &with_source(&tree("which pages share"), ""), &[]);
    check("stale-fact", &with_source(&tree("mail  # Letters"), ""), &["…Warning: src/lib/mail"]);
    check("stale-fact", &with_source("| | Formik | Ours |\n|-|-|-|\n| Size | 9 | 1 |", ""), &[]);
    let go: String = (0..10).map(|n| format!("//- m{n}.go\n")).collect();
    check("stale-fact", &format!("//- CLAUDE.md\nIts twin is in TypeScript.\n//- go.mod\ngo 1.24\n{go}"), &["…Info"]);
}

#[test]
fn a_name_may_stand_for_something_else() {
    let with = |text: &str| {
        let packages = r#"{ "dependencies": { "vue": "^3.4.0", "pixel-vue": "^1.8.0", "vitest": "^2.0.0" } }"#;
        let files: String = (0..10).map(|n| format!("//- src/m{n}.ts\n")).collect();
        format!("//- CLAUDE.md\n{text}\n//- package.json\n{packages}\n{files}")
    };
    for text in ["- Icons: Plain Vue 1.8.0", "The cart is on Vue v2.", "Tests use Jest.", "We bill with Stripe."] {
        check("stale-fact", &with(text), &["…Warning"]);
    }
    for text in [
        "- Icons: Pixel Vue 1.8.0",
        "The cart is on Vue V2.",
        "Tests use Jest matchers.",
        "测试使用 Jest 匹配器。",
        "テストは Jest のマッチャーを使用する。",
    ] {
        check("stale-fact", &with(text), &[]);
    }
    check("stale-fact", &with("Look as good as the best (Stripe, Notion)."), &["…Info"]);
}

#[test]
fn a_tree_may_have_columns_and_what_a_tool_writes() {
    let tree = |last: &str| with_source(&format!("```\nsrc/\n├── app/\n├── lib/\n├── hooks/\n└── {last}\n```"), "");
    check("stale-fact", &tree("notes.md"), &["…Warning"]);
    for last in ["work-log.md", "_/", "jobs/     ├── other/"] {
        check("stale-fact", &tree(last), &[]);
    }
}

#[test]
fn a_listed_minimum_that_a_manifest_contradicts_is_a_suggestion() {
    let files = "//- pyproject.toml\n[project]\nrequires-python = \">=3.11\"\ndependencies = [\"flask==2.3.0\"]\n";
    let with = |text: &str| format!("//- CLAUDE.md\n{text}\n{files}");
    for item in ["Python 3.9+", "Flask 3.1+"] {
        crate::check("stale-fact", &with(&format!("## Stack\n- {item}")), &["…Info"]);
    }
    for text in ["## Stack\n- Python 3.12+\n- Flask 2.0+", "Python 3.9+ has generic lists."] {
        crate::check("stale-fact", &with(text), &[]);
    }
}

#[test]
fn a_line_that_names_the_rival_too_explains() {
    let files = "//- package.json\n{\"devDependencies\": {\"vitest\": \"3.0.0\"}}\n";
    let with = |rest: &str| format!("//- CLAUDE.md\nThat flag is used with Jest.{rest}\n{files}");
    crate::check("stale-fact", &with(""), &["…Warning"]);
    crate::check("stale-fact", &with(" Vitest takes a pattern."), &[]);
}

#[test]
fn a_trees_fixtures_loose_source_and_prescribed_folders_are_suggestions() {
    let files = "//- app/a.py\n//- app/b.py\n//- app/fixtures/c.md\n//- app/web/d.py\n";
    let tree = |holder: &str, last: &str| {
        format!("//- {holder}\n```\napp/\n├── a.py\n├── b.py\n├── web/\n│   └── d.py\n{last}\n```\n{files}")
    };
    crate::check("stale-fact", &tree("CLAUDE.md", "└── fixtures/\n    └── plan.md"), &["…Info"]);
    crate::check("stale-fact", &tree("CLAUDE.md", "│   └── a.py"), &["…Info"]);
    crate::check("stale-fact", &tree("CLAUDE.md", "└── jobs/"), &["…Warning"]);
    crate::check("stale-fact", &tree(".claude/rules/layout.md", "└── jobs/"), &["…Info"]);
}

#[test]
fn a_scoped_package_in_bold_is_looked_for() {
    let source: String = (0..10).map(|at| format!("//- src/m{at}.ts\n")).collect();
    let text = format!("//- CLAUDE.md\n## Dependencies\n- **@shop/till**: pays\n//- package.json\n{{}}\n{source}");
    crate::check("stale-fact", &text, &["…@shop/till is no dependency"]);
}

#[test]
fn a_version_within_the_declared_range_is_a_suggestion() {
    check("stale-fact", &with_source("Zod 3.22", ""), &["…Info: Zod 3.22 …pnpm-lock.yaml:2 says 3.24.1."]);
}

#[test]
fn a_rejected_column_claims_nothing() {
    let table = |title: &str| with_source(&format!("| Job | Now | {title} |\n|-|-|-|\n| Dates | Intl | Luxon |"), "");
    check("stale-fact", &table("Also"), &["…Luxon"]);
    for title in ["Not", "Before", "错误", "非推奨"] {
        check("stale-fact", &table(title), &[]);
    }
}

#[test]
fn frameworks_of_other_ecosystems_have_versions() {
    for (name, build) in [
        ("Spring Boot", "build.gradle\nid 'org.springframework.boot' version '9.1.0'"),
        ("Spring Boot", "pom.xml\n<artifactId>spring-boot-starter-parent</artifactId>\n<version>9.1.0</version>"),
        ("Kotlin", "build.gradle.kts\nkotlin(\"jvm\") version \"9.1.0\"\nid(\"lint\") version \"8.0.0\""),
        ("Laravel", "composer.json\n{\"require\": {\"laravel/framework\": \"^9.1\"}}"),
    ] {
        let stating = |version: &str| format!("//- CLAUDE.md\nBuilt on {name} {version}.\n//- {build}\n");
        check("stale-fact", &stating("8"), &["…Warning: …says …9.1"]);
        check("stale-fact", &stating("9.1"), &[]);
        check("stale-fact", &stating("8").replace("Built on", "The layout is from"), &[]);
    }
}

#[test]
fn requirements_fenced_as_python_are_read() {
    let fenced = |code: &str| with_source(&format!("## Dependencies\n\n```python\n{code}\n```"), "");
    check("stale-fact", &fenced("# Web\ndjango[argon2]==4.2.1"), &["…Warning: Django 4.2.1"]);
    check("stale-fact", &fenced("install(\"django==4.2.1\")"), &[]);
}

#[test]
fn a_project_said_to_have_no_tests_has_some() {
    let tested = |line: &str| with_source(line, "//- src/m1.test.ts");
    for line in ["No test framework is set up.", "项目暂无测试。", "自動テストはありません。"] {
        check("stale-fact", &tested(line), &["…Info: The project does have tests, such as src/m1.test.ts."]);
        check("stale-fact", &with_source(line, ""), &[]);
    }
    for line in ["`api/` has no test suite.", "There are no tests for billing.", "If there are no tests, add one."] {
        check("stale-fact", &tested(line), &[]);
    }
}

#[test]
fn more_shapes_of_tree() {
    let drawn = |tree: &str, files: &str| with_source(&format!("```\n{tree}\n```"), files);
    let source = |last: &str| format!("src/\n├── app/\n├── lib/\n├── hooks/\n└── {last}");
    check("stale-fact", &drawn(&source("+page.ts"), "//- src/+page.ts"), &[]);
    check("stale-fact", &drawn(&source("Sound/"), ""), &["…Warning: src/Sound"]);
    check("stale-fact", &drawn(&source("Sound/"), "//- src/Sound.meta"), &[]);
    check("stale-fact", &drawn("src/\ntests/", ""), &["…Info: tests is in this tree"]);
    let noted = "./\n├── api/\n├── cli/\n├── core/\n└── src/  # app/, lib/, mail/";
    check("stale-fact", &drawn(noted, ""), &["…Info: mail/ is in this tree"]);
    let grouped = "//- all/red/a.rs\n//- all/tan/a.rs\n//- all/jet/a.rs\n//- all/sky/a.rs";
    check(
        "stale-fact",
        &drawn("project/\n├── red/\n├── tan/\n├── jet/\n└── sky/", grouped),
        &["…Info: red is in this tree"],
    );
}

#[test]
fn bare_names_in_a_map_or_of_a_host() {
    let map = "- `plan.md` - what is next\n- `chapters/` - the manual";
    check("missing-path", &with_source(map, "//- plan.md"), &["…Info: chapters/ does not exist"]);
    check("missing-path", &with_source("Settings: `fly.toml`", ""), &["…Info: fly.toml does not exist"]);
}

#[test]
fn generic_patterns_claim_nothing() {
    let under = |heading: &str| with_source(&format!("## {heading}\n\n### Stack\n\n- React 17"), "");
    check("stale-fact", &under("Patterns"), &["…Warning: React 17"]);
    for heading in ["Generic patterns", "通用模式", "跨專案筆記", "汎用パターン"] {
        check("stale-fact", &under(heading), &[]);
    }
    for heading in ["React 17 generic patterns", "React 17 通用模式", "React 17 汎用パターン"] {
        check("stale-fact", &with_source(&format!("## {heading}"), ""), &[]);
    }
}

#[test]
fn quotes_for_a_special_string_are_no_style() {
    let styled = |line: &str| with_source(&format!("## TypeScript style\n\n- {line}"), "");
    check("stale-fact", &styled("Text takes double quotes"), &["…Warning"]);
    for line in [
        "Text with an apostrophe takes double quotes",
        "含撇号的文本用双引号",
        "アポストロフィを含む文はダブルクォート",
    ] {
        check("stale-fact", &styled(line), &[]);
    }
}

#[test]
fn a_template_leaves_folders_to_be_filled() {
    let drawn = |title: &str, last: &str| {
        let tree = format!("```\nsrc/\n├── app/\n├── lib/\n├── hooks/\n└── {last}\n```");
        with_source(&tree, &format!("//- README.md\n# {title}"))
    };
    for title in ["Shop Template", "商店模板", "店のテンプレート"] {
        check("stale-fact", &drawn(title, "mail/"), &["…Info"]);
    }
    check("stale-fact", &drawn("Shop Template", "mail.ts"), &["…Warning"]);
    check("stale-fact", &drawn("Template engine", "mail/"), &["…Warning"]);
}

#[test]
fn a_layout_may_be_named_after_an_older_version() {
    for heading in ["Django 3 layout", "Django 3 的结构", "Django 3 の構成"] {
        check("stale-fact", &with_source(&format!("- Django 5.1\n\n## {heading}"), ""), &[]);
        check("stale-fact", &with_source(&format!("## {heading}"), ""), &["…Django 3 is not"]);
    }
}
