//! Bindings for `crate::payload`.

use super::{Core, refused};
use crate::payload::{self, Departure, Recordings, Request, Trial, Uses};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Throws when the client must not be started.
    #[wasm_bindgen(js_name = payloadDeparture)]
    pub fn payload_departure(
        &self,
        client: &str,
        upstream: Option<String>,
        repeats: bool,
    ) -> Result<Ts<Departure>, JsError> {
        let departure = payload::departure(&self.workspace.project(), client, upstream.as_deref(), repeats);
        Ok(departure.map_err(refused)?.into_ts()?)
    }

    /// The `--settings` of each further recording.
    #[wasm_bindgen(js_name = payloadTrials)]
    pub fn payload_trials(&self, request: &str, chosen: Vec<String>) -> Result<Vec<String>, JsError> {
        let request = Request::parse(&self.workspace.project(), request).map_err(refused)?;
        let trials = payload::trials(&request, &chosen, &Uses::default()).map_err(refused)?;
        Ok(trials.iter().map(Trial::launch_settings).collect())
    }

    #[wasm_bindgen(js_name = payloadReport)]
    pub fn payload_report(&self, recordings: Ts<Recordings>, json: bool, color: bool) -> Result<String, JsError> {
        let report =
            payload::report(&self.workspace.project(), &recordings.to_rust()?, &Uses::default()).map_err(refused)?;
        Ok(if json { serde_json::to_string_pretty(&report)? } else { payload::text(&report, color) })
    }
}
