//! The table of modules in docs/architecture.md is the layering.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(children) => children.flat_map(|child| sources(&child.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            vec![fs::read_to_string(path).unwrap()]
        }
        Err(_) => Vec::new(),
    }
}

/// The modules named after each `crate::`, alone or in braces.
fn used_modules(source: &str) -> impl Iterator<Item = &str> {
    let named = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list[..list.find('}').unwrap()].split(',').collect(),
        None => vec![rest],
    });
    named.filter_map(|name| name.trim_start().split(|c: char| !c.is_alphanumeric()).next())
}

#[test]
fn a_module_uses_only_its_own_row_and_those_above() {
    let page = include_str!("../docs/architecture.md");
    let table = page.split("| Modules in `src/`").nth(1).unwrap().split("\n\n").next().unwrap();
    let mut rows = HashMap::new();
    for (row, line) in table.lines().skip(2).enumerate() {
        rows.extend(line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).map(|module| (module, row)));
    }
    let modules = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(|entry| entry.unwrap().path());
    let modules: Vec<_> = modules.filter(|path| !path.ends_with("lib.rs")).collect();
    assert_eq!(modules.len(), rows.len(), "the table and src/ list different modules");
    for path in modules {
        let module = path.file_stem().unwrap().to_str().unwrap();
        for source in sources(&path) {
            for used in used_modules(&source).filter(|used| rows.contains_key(used)) {
                assert!(rows[used] <= rows[module], "{module} uses {used}");
            }
        }
    }
}
