//! Bindings for `crate::report`.

use super::{Core, refused};
use crate::report::{self, Counts, Detail, Explanation, Report, ReportStyle, Shown};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct RenderedCounts {
    counts: Counts,
    text: String,
}

#[wasm_bindgen]
impl Core {
    /// Every file that each agent loads, at start or later, with its sections.
    pub fn report(&self) -> Result<Ts<Report>, JsError> {
        Ok(Report::new(&self.workspace.project(), Detail::Everything, now()).into_ts()?)
    }

    #[wasm_bindgen(js_name = reportText)]
    pub fn report_text(&self, style: Ts<ReportStyle>) -> Result<String, JsError> {
        Ok(report::text(&self.workspace.project(), &style.to_rust()?, now()))
    }

    #[wasm_bindgen(js_name = reportHtml)]
    pub fn report_html(&self) -> String {
        report::html(&self.workspace.project())
    }

    /// Why each agent loads this file, or doesn't.
    pub fn why(&self, path: &str) -> Result<Ts<Explanation>, JsError> {
        Ok(Explanation::new(&self.workspace.project(), path).map_err(refused)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = whyText)]
    pub fn why_text(&self, path: &str) -> Result<String, JsError> {
        Ok(Explanation::new(&self.workspace.project(), path).map_err(refused)?.render())
    }

    /// What the first agent gets at start.
    pub fn show(&self) -> Result<Ts<Shown>, JsError> {
        Ok(Shown::new(&self.workspace.project()).into_ts()?)
    }

    #[wasm_bindgen(js_name = showText)]
    pub fn show_text(&self) -> String {
        Shown::text(&self.workspace.project())
    }

    /// The tokens in whole files.
    pub fn count(&self, paths: Vec<String>) -> Result<Ts<RenderedCounts>, JsError> {
        let counts = Counts::new(&self.workspace.project(), &paths);
        Ok(RenderedCounts { text: counts.render(), counts }.into_ts()?)
    }
}

/// In seconds since 1970.
fn now() -> u64 {
    (js_sys::Date::now() / 1000.0) as u64
}
