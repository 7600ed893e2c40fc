//! What the dialogs ask of a worker.

use headroom_import::export::{Exported, Form, export};
use headroom_import::{Arrivals, Joined};
use headroom_scenario::merge::Source;
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Read(pub Arrivals);

impl Job for Read {
    type Output = Joined;

    fn run(self, _: Context<'_>) -> Joined {
        self.0.import()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    pub scenario: String,
    pub originals: Vec<Source>,
    pub form: Form,
}

impl Job for Write {
    type Output = Result<Exported, String>;

    fn run(self, _: Context<'_>) -> Self::Output {
        export(&self.scenario, &self.originals, self.form).map_err(|problem| problem.to_string())
    }
}
