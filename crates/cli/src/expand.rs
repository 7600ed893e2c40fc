//! `headroom expand`

use std::io::Write;

use headroom_scenario::edit::expand;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

#[derive(clap::Args)]
pub struct Expand {
    #[command(flatten)]
    input: Input,
    /// Draw with this seed, in place of the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl Expand {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { text, problems, .. } = self.input.load(out)?;
        let expanded = expand(&text, self.seed).map_err(|problems| self.input.fail_in(out, &text, problems))?;
        match self.input.json {
            true => writeln!(out, "{}", json!({ "ok": true, "problems": problems, "scenario": expanded }))?,
            false => write!(out, "{expanded}")?,
        }
        Ok(())
    }
}
