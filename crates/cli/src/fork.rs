//! `headroom fork`

use std::io::Write;

use headroom_analysis::units::parse_instant;
use headroom_scenario::edit::{self, Act, NewApp};
use headroom_scheduler::Millis;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

#[derive(clap::Args)]
pub struct Fork {
    #[command(flatten)]
    input: Input,
    /// When to act, as in 90s or 1:30
    #[arg(long, value_name = "TIME", value_parser = parse_instant)]
    at: Millis,
    #[command(flatten)]
    act: Acts,
    /// The queue of the app to submit; by default the first leaf
    #[arg(long, requires = "submit")]
    queue: Option<String>,
    /// Its user
    #[arg(long, requires = "submit")]
    user: Option<String>,
    /// How many tasks it has
    #[arg(long, requires = "submit")]
    count: Option<u32>,
    /// The memory of each, as in 2GB
    #[arg(long, requires = "submit")]
    memory: Option<String>,
    /// How long each runs; by default for ever
    #[arg(long, requires = "submit")]
    duration: Option<String>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Acts {
    /// Submit an app of this name
    #[arg(long, value_name = "NAME")]
    submit: Option<String>,
    /// Kill this app
    #[arg(long, value_name = "NAME")]
    kill_app: Option<String>,
    /// Add nodes like the first
    #[arg(long, value_name = "COUNT")]
    add_nodes: Option<u32>,
    /// Lose this node, as in n3
    #[arg(long, value_name = "NODE")]
    remove_node: Option<String>,
    /// Change a property or a policy, as in policy.revoke=true. Repeat it for several
    #[arg(long, value_name = "KEY=VALUE")]
    change: Vec<String>,
}

impl Fork {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Self { input, at, act, queue, user, count, memory, duration } = self;
        let Valid { text, problems, .. } = input.load(out)?;
        let [queue, user, memory, duration] = [queue, user, memory, duration].map(Option::unwrap_or_default);
        let act = (act.submit.map(|name| Act::Submit(NewApp { name, queue, user, count, memory, duration })))
            .or(act.kill_app.map(Act::KillApp))
            .or(act.add_nodes.map(Act::AddNodes))
            .or(act.remove_node.map(Act::RemoveNode))
            .unwrap_or(Act::Set(act.change));

        let forked = edit::fork(&text, at, &act).map_err(|refusal| input.fail(out, refusal.to_string()))?;
        if let Act::Set(changes) = &act {
            for note in changes.iter().filter_map(|change| edit::restart_note(change)) {
                _ = writeln!(std::io::stderr(), "note: {note}");
            }
        }
        match input.json {
            true => writeln!(out, "{}", json!({ "ok": true, "problems": problems, "scenario": forked }))?,
            false => write!(out, "{forked}")?,
        }
        Ok(())
    }
}
