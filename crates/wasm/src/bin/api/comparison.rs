//! Variants, seeds and reviews.

use headroom_review::parting::first_difference;
use headroom_review::report::{self, Evidence, Report, Suspect};
use headroom_review::{Plan, Review, Side, View};
use headroom_scenario::{edit, limits};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{in_lines, load, plain, thrown};

#[wasm_bindgen(typescript_custom_section)]
const OPTIONS: &str = "export interface CompareOptions { \
    against?: string; a?: string; b?: string; seeds?: number; measures?: string[] }";

#[derive(Default, Deserialize)]
struct Options {
    against: Option<String>,
    a: Option<String>,
    b: Option<String>,
    seeds: Option<u32>,
    measures: Option<Vec<String>>,
}

/// The scenario with its generated workloads written out, as `headroom expand` prints it.
#[wasm_bindgen]
pub fn expand(text: &str, seed: Option<u32>) -> Result<String, JsError> {
    edit::expand(text, seed).map_err(|problems| JsError::new(&in_lines(text, &problems)))
}

/// A review of two variants of a scenario, or of the scenario `against` as B.
#[wasm_bindgen]
pub struct Comparison {
    review: Review,
    source: Option<(String, View)>,
}

#[wasm_bindgen]
impl Comparison {
    /// Runs every seed before it returns.
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "CompareOptions")] options: JsValue,
    ) -> Result<Self, JsError> {
        let options: Option<Options> = serde_wasm_bindgen::from_value(options)?;
        Self::run(text, options.unwrap_or_default()).map_err(thrown)
    }

    /// What `headroom compare --json` prints.
    #[wasm_bindgen(unchecked_return_type = "Record<string, any>")]
    pub fn summary(&self) -> Result<JsValue, JsError> {
        let scenarios = self.review.plan.scenarios(None).map_err(thrown)?;
        plain(&report::json(&self.review, first_difference(scenarios)))
    }

    /// `base` is the address of the page, for its links.
    pub fn markdown(&self, base: &str) -> Result<String, JsError> {
        self.report(base, Evidence::for_text, |report| report.markdown())
    }

    pub fn html(&self, base: &str) -> Result<String, JsError> {
        self.report(base, Evidence::gather, |report| report.html())
    }

    pub fn csv(&self) -> String {
        report::csv(&self.review)
    }
}

impl Comparison {
    fn run(text: &str, Options { against, a, b, seeds, measures }: Options) -> Result<Self, String> {
        load(text)?;
        let (mut plan, source) = match against {
            Some(other) => {
                load(&other)?;
                let sides = [("A", text.to_owned()), ("B", other)].map(|(name, text)| Side { name: name.into(), text });
                (Plan::of(sides).map_err(|problem| problem.to_string())?, None)
            }
            None => {
                let view = View::named(text, [a.as_deref(), b.as_deref()]).map_err(|it| in_lines(text, &[it]))?;
                (Plan::of_variants(text, view.sides).map_err(|it| in_lines(text, &it))?, Some((text.into(), view)))
            }
        };
        plan.seeds = seeds.unwrap_or(plan.seeds);
        if i64::from(plan.seeds) > limits::SEEDS {
            return Err(format!("`seeds` must be from 0 to {}.", limits::SEEDS));
        }
        if let Some(measures) = measures {
            plan.metrics = measures.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        }
        let pairs = plan.runs().into_iter().map(|seed| plan.run(seed, &|_| ())).collect::<Result<_, _>>()?;
        Ok(Self { review: Review::new(plan, pairs), source })
    }

    fn report(
        &self,
        base: &str,
        gather: fn(&Plan, Option<Suspect>) -> Result<Evidence, String>,
        write: fn(Report<'_>) -> String,
    ) -> Result<String, JsError> {
        let review = &self.review;
        let evidence = gather(&review.plan, review.suspect()).map_err(thrown)?;
        let source = self.source.as_ref().map(|(text, view)| (text.as_str(), *view));
        Ok(write(Report { review, evidence: &evidence, base, source }))
    }
}
