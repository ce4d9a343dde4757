use crate::check;

fn pointed_to(text: &str) -> String {
    format!("//- CLAUDE.md\nRead docs/adr.md before changing the design.\n//- docs/adr.md\n{text}")
}

#[test]
fn every_listed_id_has_an_entry() {
    let table =
        "## Index\n| ID | Title |\n|--|--|\n| ADR-001 | a |\n| **ADR-002** | b |\n| [ADR-003](adr/3.md) | c |\n";
    check(
        "missing-entry",
        &pointed_to(&format!("{table}## ADR-001: a\n")),
        &["docs/adr.md:5 Warning: ADR-002 is listed"],
    );
    check("missing-entry", &pointed_to(&format!("{table}## ADR-001: a\n<!-- ADR-002 -->\nb\n")), &[]);
    check("missing-entry", &pointed_to(table), &[]);
    let list = "## 目錄\n- ADR-001 甲\n- ADR-002 乙\n## 決策\n| ID | 內容 |\n|--|--|\n| ADR-001 | 甲 |\n";
    check("missing-entry", &pointed_to(list), &["docs/adr.md:3 Warning: ADR-002"]);
}

#[test]
fn every_link_to_a_section_has_its_target() {
    let text = "- [a](#set-up)\n- [b](#instal)\n## Set up\n## Install\n";
    check("missing-entry", &pointed_to(text), &["docs/adr.md:2 Warning: …#instal. Did you mean #install?"]);
    check("missing-entry", &format!("//- CLAUDE.md\nHi\n//- docs/adr.md\n{text}"), &[]);
}

#[test]
fn anchors_are_unique() {
    for text in
        ["<!-- anchor: a -->\n\n<!-- #A -->\n", "## ADR-001: a\n\n## ADR-001: b\n", "| ID |\n|--|\n| R-1 |\n| R-1 |\n"]
    {
        check("duplicate-anchor", &pointed_to(text), &["docs/adr.md:… Warning: …is also on line"]);
    }
    let fine = "<!-- TODO -->\n## Usage\n<!-- TODO -->\n## Usage\n## UTF-8 input\n## UTF-8 output\n<!-- ADR-1 -->\n## ADR-1: a\n<!-- /ADR-1 -->\n";
    check("duplicate-anchor", &pointed_to(fine), &[]);
}

#[test]
fn a_single_source_is_not_restated() {
    let rules = "- Invoices are rounded to whole cents after tax is added.\n- Never delete the production database without approval.\n";
    let with = |opening: &str| {
        format!(
            "//- CLAUDE.md\nRead docs/billing.md before billing work.\n\n{rules}//- docs/billing.md\n# Billing\n{opening}\n\n{rules}"
        )
    };
    for opening in [
        "This file is the single source of truth for billing.",
        "> 本文件是計費規則的唯一來源。",
        "**Single source of truth**",
    ] {
        check("restated-source", &with(opening), &["CLAUDE.md:3 Warning: This restates docs/billing.md:4"]);
    }
    for opening in ["The ledger is the single source of truth.", "Source of truth: `src/tax.ts`", "Notes."] {
        check("restated-source", &with(opening), &[]);
    }
}

#[test]
fn a_little_of_a_long_source_is_one_suggestion() {
    let with = |lines| {
        let source = format!("This file is the single source of truth for ports.\n\n{}", crate::filler(80));
        format!(
            "//- CLAUDE.md\nRead docs/ports.md before opening a port.\n\n{}//- docs/ports.md\n{source}",
            crate::filler(lines)
        )
    };
    check("restated-source", &with(2), &["CLAUDE.md:3 Info"]);
    check("restated-source", &with(12), &["CLAUDE.md:3 Warning"]);
}

#[test]
fn notes_that_name_an_entry_twice_are_no_table_of_contents() {
    let with = |second: &str| format!("//- CLAUDE.md\n- DB01 a\n- {second} b\n- DB09 c\n\n## DB01 One\n## DB02 Two\n");
    check("missing-entry", &with("DB02"), &["…DB09"]);
    check("missing-entry", &with("DB01"), &[]);
}

#[test]
fn a_summary_may_have_rows_without_an_entry() {
    let rows: String = (1..=5).map(|n| format!("| F-0{n} | Low |\n")).collect();
    let text = format!("## Index\n| ID | Risk |\n|-|-|\n{rows}## F-01: a\n## F-02: b\n");
    check("missing-entry", &pointed_to(&text), &["docs/adr.md:6 Info: F-03"]);
}

#[test]
fn a_record_stays_as_it_was_written() {
    let at = |file: &str| format!("//- CLAUDE.md\nSee {file}.\n//- {file}\n[a](#gone)\n## R-01: a\n## R-01: b\n");
    for code in ["missing-entry", "duplicate-anchor"] {
        check(code, &at("docs/notes.md"), &["…Warning"]);
        check(code, &at("CHANGELOG.md"), &[]);
        check(code, &at("docs/team_history/notes.md"), &[]);
    }
}

#[test]
fn a_prime_makes_another_id() {
    let with = |id: &str| format!("//- CLAUDE.md\n| ID | Task |\n|---|---|\n| T-1 | Sort |\n| {id} | Ship |\n");
    check("duplicate-anchor", &with("T-1'"), &[]);
    check("duplicate-anchor", &with("T-1"), &["…Warning"]);
}
