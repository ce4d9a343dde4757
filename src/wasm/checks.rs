//! `check` and `read`.

use super::Core;
use crate::checks::review::{self, RenderedReview, Review, ReviewStyle};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// The diagnostics of the whole tree.
    pub fn check(&self) -> Result<Ts<Review>, JsError> {
        Ok(Review::new(&self.workspace.project(), None).into_ts()?)
    }

    #[wasm_bindgen(js_name = renderCheck)]
    pub fn render_check(&self, style: Ts<ReviewStyle>) -> Result<Ts<RenderedReview>, JsError> {
        Ok(review::render(&self.workspace.project(), None, &style.to_rust()?).into_ts()?)
    }

    /// `base` holds the same folder at an earlier revision.
    #[wasm_bindgen(js_name = renderCheckSince)]
    pub fn render_check_since(&self, base: &Core, style: Ts<ReviewStyle>) -> Result<Ts<RenderedReview>, JsError> {
        Ok(review::render(&self.workspace.project(), Some(&base.workspace.project()), &style.to_rust()?).into_ts()?)
    }
}
