//! The diet: a verdict for every resident section, and the way from that proposal to written files and back.

mod format;
pub mod history;
pub mod review;
pub mod settings;
pub mod stored;

pub use crate::actions::diet::Method;
pub use format::{Candidate, Plan, Quote, Step, Verdict};
