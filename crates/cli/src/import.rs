//! `headroom import`

use std::io::Write;

use headroom_scenario::edit::Document;
use headroom_scenario::edit::privacy::StandIns;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

#[derive(clap::Args)]
pub struct Import {
    #[command(flatten)]
    input: Input,
    /// Also write out the nodes, queues and apps that a run would supply
    #[arg(long)]
    complete: bool,
    /// Replace the names of users, groups, racks and apps, as a link does
    #[arg(long)]
    replace_names: bool,
}

impl Import {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { mut text, files, supplied, problems, .. } = self.input.load(out)?;
        if self.complete {
            let mut document = Document::parse(&text).map_err(|problem| self.input.fail(out, problem.to_string()))?;
            document.write_supplied(&supplied);
            text = document.to_string();
        }
        if self.replace_names {
            text = StandIns::for_scenarios(&[&text]).1.remove(0);
        }
        match self.input.json {
            true => writeln!(out, "{}", json!({ "ok": true, "files": files, "problems": problems, "scenario": text }))?,
            false => {
                for file in &files {
                    _ = writeln!(anstream::stderr(), "read {} ({}): {}", file.name, file.format, file.read);
                }
                out.write_all(text.as_bytes())?;
            }
        }
        Ok(())
    }
}
