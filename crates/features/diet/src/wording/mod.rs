//! The text that actions write: it should read as if the file's author had.

mod anchors;
pub(crate) mod cues;
pub(crate) mod heading;
pub(crate) mod name;
pub(crate) mod occasions;
mod phrases;
mod rebase;
mod rule_copy;
pub(super) mod sentence;
pub(crate) mod trigger;

pub use phrases::{Phrases, Template, checked_pointer, is_own_pointer};
pub use rebase::{Imports, import_path, link_path, pointer_path, rebased, rebasing, spliced};
pub use rule_copy::{block_after, block_end, copy_of_rules, readable, reads_alone};
pub use sentence::Rewording;
