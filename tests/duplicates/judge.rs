use super::{beside, diagnostics, duplicates};
use context_diet::duplicates::judge::{Verdict, compare, covers};

pub const TUNED: &str = include_str!("pairs.txt");
const HELD_BACK: &str = include_str!("held-back.txt");

pub fn pairs<'a>(file: &'a str, label: &str) -> Vec<(&'a str, &'a str)> {
    let heading = format!("[{label}]");
    file.lines().skip_while(|line| *line != heading).skip(1).map_while(|line| line.split_once(" ¦ ")).collect()
}

/// Prints, for each label, how many pairs `check` calls duplicates, and returns those shares in percent.
fn score(file: &str) -> [usize; 4] {
    ["same", "paraphrase", "different", "conflict"].map(|label| {
        let pairs = pairs(file, label);
        let found = pairs.iter().filter(|(a, b)| !duplicates(&beside(a, b)).is_empty()).count();
        let opposed = pairs.iter().filter(|(a, b)| !diagnostics(&beside(a, b), "contradiction").is_empty()).count();
        println!("{label}: {found} duplicates and {opposed} contradictions in {}", pairs.len());
        (found * 100).div_ceil(pairs.len())
    })
}

#[test]
fn tuned_pairs_meet_the_targets() {
    let [_, paraphrase, ..] = score(TUNED);
    assert!(paraphrase >= 85);
    for (label, is_duplicate) in [("same", true), ("different", false), ("conflict", false)] {
        let mut wrong = pairs(TUNED, label);
        wrong.retain(|(a, b)| duplicates(&beside(a, b)).is_empty() == is_duplicate);
        assert_eq!(wrong, []);
    }
}

/// Prints totals only, so that these pairs stay unseen by whoever tunes the judge.
#[test]
fn held_back_pairs_meet_the_targets() {
    let [same, paraphrase, different, conflict] = score(HELD_BACK);
    assert!(same >= 95 && paraphrase >= 70 && different <= 5 && conflict == 0);
}

#[test]
fn only_conflicts_are_contradictions() {
    for (a, b) in ["same", "paraphrase", "different"].into_iter().flat_map(|label| pairs(TUNED, label)) {
        assert_ne!(compare(a, b), Verdict::Contradiction, "{a} ¦ {b}");
    }
}

#[test]
fn tells_the_degrees_of_likeness() {
    let rule = "Run the unit tests before every commit.";
    assert_eq!(compare(rule, "**Run** the unit tests before every commit"), Verdict::Same);
    assert_eq!(compare(rule, "Always run unit tests before a commit."), Verdict::Edited);
    assert_eq!(compare(rule, "Before committing, execute the unit tests."), Verdict::Reworded);
    assert_eq!(compare(rule, "Run the unit tests after every commit."), Verdict::Contradiction);
    assert_eq!(compare(rule, "Run the unit tests before every release."), Verdict::Different);
    assert_eq!(compare(rule, "Answer in English."), Verdict::Unrelated);
}

#[test]
fn sees_through_other_ways_of_building_a_rule() {
    for (a, b) in [
        ("Composition over inheritance", "Use composition, not inheritance"),
        ("Prefer composition to inheritance.", "Use composition instead of inheritance."),
        ("Handle errors explicitly; never ignore them.", "Never ignore errors - handle them explicitly."),
        ("Be polite in review replies.", "Reply politely in reviews."),
        ("未经用户同意不得删除文件。", "删除文件前必须征得用户同意。"),
        ("enumの使用禁止（union型を活用）", "enumは使わず、union型を使うこと"),
    ] {
        assert!(compare(a, b).is_duplicate(), "{a} ¦ {b}");
    }
}

#[test]
fn a_literal_that_only_one_copy_has_hides_no_twin() {
    let (longer, shorter) = ("Encrypt stored customer records with `aes256gcm`.", "Encrypt stored customer records.");
    assert_eq!(duplicates(&beside(longer, shorter)).len(), 2);
    let (longer, shorter) = ("Generate clients from `api.yaml` with `gen2`.", "Generate clients from `api.yaml`.");
    assert_eq!(duplicates(&beside(longer, shorter)).len(), 2);
}

#[test]
fn code_is_compared_exactly() {
    assert_eq!(
        compare("`Scope` holds the tags of a request", "`Scopes` holds the tags of a request"),
        Verdict::Different
    );
    assert_eq!(compare("Discard edits with `git checkout .`", "Discard edits with `git checkout`"), Verdict::Different);
}

#[test]
fn a_copy_covers_another_that_says_no_more() {
    for (kept, removed) in [
        ("Encrypt customer data with AES.", "Encrypt customer data."),
        ("Always run the tests before committing.", "Before committing, run tests"),
        ("Use pnpm, not npm.", "Use pnpm."),
        ("Pin versions, because upgrades break the build.", "Pin versions."),
        ("Never commit secrets. Rotate a key that leaks.", "Do not commit secrets"),
    ] {
        assert!(covers(kept, removed), "{kept} ¦ {removed}");
        assert!(!covers(removed, kept), "{removed} ¦ {kept}");
    }
    assert!(covers("提交前必須執行測試。", "提交前必须执行测试"));
    assert!(covers("コミット前にテストを実行してください。", "コミット前にテストを実行する"));
}

#[test]
fn a_narrower_or_weaker_copy_covers_nothing() {
    for (kept, removed) in [
        ("Rebase shared branches? Never.", "Rebase shared branches."),
        ("Never push to main.", "Never push."),
        ("Encrypt customer data.", "Encrypt data."),
        ("Run the tests when you change the parser.", "Run the tests."),
        ("Use uv unless told otherwise.", "Use uv."),
        ("Use uv. Except in legacy scripts.", "Use uv."),
        ("Backend: log in JSON.", "Log in JSON."),
        ("Never encrypt with DES.", "Never encrypt."),
        ("Avoid global state.", "Never use global state."),
        ("Prefer named exports.", "Named exports."),
        ("Keep functions short.", "Keep functions minimal."),
        ("Copy files from the cache.", "Copy files to the cache."),
        ("Mock the clock, not in benchmarks.", "Mock the clock."),
    ] {
        assert!(!covers(kept, removed), "{kept} ¦ {removed}");
    }
}
