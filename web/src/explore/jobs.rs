//! What sweeps and searches ask of workers.

use std::ops::Range;
use std::rc::Rc;

use headroom_review::search::{Counterexample, Hit, Search};
use headroom_review::sweep::{Run, Sample, Sweep};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct RunPoint(pub Rc<Sweep>, pub Run);

impl Job for RunPoint {
    /// A point that cannot be run is no failure of the sweep.
    type Output = Result<Result<Sample, String>, String>;

    fn run(self, context: Context<'_>) -> Self::Output {
        Ok(self.0.run(self.1, context.progress))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Attempt(pub Rc<Search>, pub Range<u32>);

impl Job for Attempt {
    /// The attempts, and the first hit among them.
    type Output = Result<(Range<u32>, Option<Hit>), String>;

    fn run(self, _: Context<'_>) -> Self::Output {
        Ok((self.1.clone(), self.1.into_iter().find_map(|attempt| self.0.attempt(attempt))))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shrink(pub Rc<Search>, pub Hit);

impl Job for Shrink {
    type Output = Result<Counterexample, String>;

    fn run(self, _: Context<'_>) -> Self::Output {
        Ok(self.0.shrink(&self.1, &|texts, test| texts.iter().map(test).collect()))
    }
}
