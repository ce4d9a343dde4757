//! Taking text out of the resident context: single moves, imports made pointers, and whole plans.

pub mod convert_import;
pub mod convert_named;
pub mod model;
pub mod moves;
pub mod plan;
pub mod restore_import;
pub mod wording;
