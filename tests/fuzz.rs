//! The fuzz targets, on their seeds and on the inputs that once made them fail.

mod support;
#[path = "../fuzz/targets.rs"]
mod targets;

fn files(folder: &str) -> Vec<Vec<u8>> {
    std::fs::read_dir(folder).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn every_target_passes_on_its_seeds() {
    for (folder, names) in [
        ("fuzz/seeds/markdown", "document typing tokens imports rules checks edits"),
        ("fuzz/seeds/json", "stored"),
        ("tests/transcripts", "transcripts database"),
    ] {
        for target in names.split(' ').map(targets::named) {
            files(folder).iter().for_each(|seed| target(seed));
        }
    }
}

#[test]
fn every_finding_stays_fixed() {
    for file in std::fs::read_dir("fuzz/findings").unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        targets::named(name.split('-').next().unwrap())(&std::fs::read(file.path()).unwrap());
    }
}
