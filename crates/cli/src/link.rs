//! `headroom link`

use std::io::Write;

use headroom_scenario::link::{self, Link};
use headroom_scenario::units;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

#[derive(clap::Args)]
pub struct MakeLink {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    base: Base,
    /// Open at this time, as in 90s
    #[arg(long, value_name = "TIME", value_parser = units::parse_time)]
    at: Option<i64>,
}

#[derive(clap::Args)]
pub struct Base {
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    pub base: String,
}

impl MakeLink {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { text, problems, .. } = self.input.load(out)?;
        let moment = self.at.map(|at| (at.unsigned_abs(), u32::MAX));
        let fragment = link::encode(&Link { scenario: text, moment, selection: None });
        let fragment = fragment.map_err(|error| self.input.fail(out, error.to_string()))?;
        let url = format!("{}#{fragment}", self.base.base.split('#').next().unwrap_or_default());
        match self.input.json {
            true => writeln!(out, "{}", json!({ "ok": true, "problems": problems, "link": url }))?,
            false => writeln!(out, "{url}")?,
        }
        Ok(())
    }
}
