//! The diet: a verdict for every resident section, and the way from that proposal to written files and back.

mod format;
pub mod history;
pub mod review;
pub mod settings;
mod stored;

pub use format::{Candidate, Method, Plan, Quote, Step, Verdict};
