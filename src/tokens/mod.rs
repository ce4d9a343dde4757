//! One counter per tokenizer family.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
pub enum Family {
    #[serde(rename = "claude-3")]
    Claude3,
    #[serde(rename = "claude-4.7")]
    Claude47,
    #[serde(rename = "claude-4.8")]
    Claude48,
    #[serde(rename = "o200k")]
    O200k,
    #[serde(rename = "gemini")]
    Gemini,
}
