//! A cluster's own files, in and out.

use headroom_import::export::export;
use headroom_import::{Options, Report};
use headroom_scenario::merge::Source;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "export interface NamedText { name: string; text: string }
export interface ImportOptions { nodes?: number; columns?: [string, string][] }
export interface ImportReport {
  scenario: string | null;
  files: { name: string; format: string; read: string }[];
  problems: { severity: 'error' | 'warning' | 'note'; message: string; file: string | null; line: number | null }[];
  present: { at: number; waiting: [number, string][] } | null;
}
export interface Exported {
  files: NamedText[];
  changes: { name: string; old: string | null; new: string | null }[];
  notes: string[];
}";

/// The files as one scenario, as `headroom import` makes it, with the report. `scenario` is null if one is unreadable.
#[wasm_bindgen(js_name = importFiles, unchecked_return_type = "ImportReport")]
pub fn import_files(
    #[wasm_bindgen(unchecked_param_type = "NamedText[]")] files: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "ImportOptions")] options: JsValue,
) -> Result<JsValue, JsValue> {
    let files: Vec<Source> = serde_wasm_bindgen::from_value(files)?;
    let options: Option<Options> = serde_wasm_bindgen::from_value(options)?;
    Ok(Report::of(&files, &options.unwrap_or_default()).serialize(&Serializer::json_compatible())?)
}

/// A scenario's settings for the cluster that `originals` describe, as `headroom export` writes them.
#[wasm_bindgen(js_name = exportSettings, unchecked_return_type = "Exported")]
pub fn export_settings(
    scenario: &str,
    #[wasm_bindgen(unchecked_param_type = "NamedText[]")] originals: JsValue,
    #[wasm_bindgen(unchecked_param_type = "'xml' | 'patch' | 'rest' | 'properties' | 'sls'")] form: JsValue,
) -> Result<JsValue, JsValue> {
    let originals: Vec<Source> = serde_wasm_bindgen::from_value(originals)?;
    let exported = export(scenario, &originals, serde_wasm_bindgen::from_value(form)?).map_err(JsError::from)?;
    Ok(exported.serialize(&Serializer::json_compatible())?)
}
