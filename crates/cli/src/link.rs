//! `headroom link`

use std::io::Write;

use headroom_analysis::units::parse_instant;
use headroom_scenario::edit::privacy;
use headroom_scenario::link::{self, Link};
use headroom_scheduler::Millis;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

#[derive(clap::Args)]
pub struct MakeLink {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    base: Base,
    /// Open at this time, as in 90s or 1:30
    #[arg(long, value_name = "TIME", value_parser = parse_instant)]
    at: Option<Millis>,
}

#[derive(clap::Args)]
pub struct Base {
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    pub base: String,
    /// Keep the imported names of users, groups, racks and apps, which links and reports replace
    #[arg(long)]
    pub keep_names: bool,
}

impl MakeLink {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { text, problems, .. } = self.input.load(out)?;
        let moment = self.at.map(|at| (at, u32::MAX));
        let replaces_names = !self.base.keep_names && privacy::wants_stand_ins(&text);
        let scenario = if replaces_names { privacy::for_sharing(&text) } else { text };
        let url = link::address(&self.base.base, &Link { scenario, moment, selection: None }).map_err(|error| {
            let option = if replaces_names { " --replace-names" } else { "" };
            self.input.fail(out, format!("{error} `headroom import{option}` writes that file."))
        })?;
        if replaces_names {
            _ = writeln!(anstream::stderr(), "note: Imported names are replaced. --keep-names keeps them.");
        }
        match self.input.json {
            true => writeln!(out, "{}", json!({ "ok": true, "problems": problems, "link": url }))?,
            false => writeln!(out, "{url}")?,
        }
        Ok(())
    }
}
