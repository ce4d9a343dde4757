//! One binary for all targets, since each would take as long to link.
#![no_main]

#[path = "../tests/support/mod.rs"]
mod support;
mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> =
    LazyLock::new(|| targets::named(&std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET names the target")));

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
