//! What a review asks of workers.

use std::rc::Rc;

use headroom_review::parting::Parting;
use headroom_review::report::{Evidence, Material, Suspect};
use headroom_review::{Pair, Plan, Review};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct RunSeed(pub Rc<Plan>, pub Option<u32>);

impl Job for RunSeed {
    type Output = Result<Pair, String>;

    fn run(self, context: Context<'_>) -> Self::Output {
        self.0.run(self.1, context.progress)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindParting {
    pub plan: Rc<Plan>,
    pub seed: Option<u32>,
    pub focus: Option<String>,
}

impl Job for FindParting {
    type Output = Result<Parting, String>;

    fn run(self, context: Context<'_>) -> Self::Output {
        Ok(Parting::of(self.plan.scenarios(self.seed)?, self.focus.as_deref(), context.progress))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GatherEvidence(pub Rc<Plan>, pub Option<Suspect>);

impl Job for GatherEvidence {
    type Output = Result<Evidence, String>;

    fn run(self, _: Context<'_>) -> Self::Output {
        Evidence::gather(&self.0, self.1)
    }
}

/// For a review whose names may have to be replaced.
#[derive(Serialize, Deserialize)]
pub struct PrepareReport(pub Material);

impl Job for PrepareReport {
    type Output = Result<(Material, Evidence), String>;

    fn run(self, _: Context<'_>) -> Self::Output {
        let material = self.0.for_sharing();
        let suspect = Review::new(material.plan.clone(), material.pairs.clone()).suspect();
        Evidence::gather(&material.plan, suspect).map(|evidence| (material, evidence))
    }
}
