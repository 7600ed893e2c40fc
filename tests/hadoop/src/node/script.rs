//! Playing a node script on Headroom's queue. README.md has the format.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use headroom_scheduler::node_queue::{NodeQueue, Order};
use headroom_scheduler::{Execution, Resources, Usage};

const DECISION: &str = "  -> ";
pub(super) const DECISIONS: [&str; 7] = ["start", "resume", "queue", "refuse", "kill", "pause", "shed"];

/// The script, with the decisions that each command causes below it.
pub fn play(script: &str) -> Result<String> {
    let (mut output, mut node, mut names, mut orders) = (String::new(), None, BTreeSet::new(), Vec::new());
    let mut samples = 0;
    for line in script.lines().filter(|line| !line.starts_with(DECISION)) {
        output.extend([line, "\n"]);
        match (line.split_whitespace().collect::<Vec<_>>().as_slice(), &mut node) {
            (words, _) if words.is_empty() || line.starts_with('#') => {}
            (["node", memory, vcores, properties @ ..], None) => node = Some(queue(size(memory, vcores)?, properties)?),
            (&[kind @ ("guaranteed" | "opportunistic"), name, memory, vcores], Some(node)) => {
                let execution = if kind == "guaranteed" { Execution::Guaranteed } else { Execution::Opportunistic };
                if names.insert(name) {
                    node.handle_arrival(name, size(memory, vcores)?, execution, &mut orders);
                }
            }
            (&["exit", name], Some(node)) => node.handle_exit(name, &mut orders),
            (&["paused", name], Some(node)) => node.handle_pause(name, &mut orders),
            (&["promote", name], Some(node)) => node.handle_promotion(name, &mut orders),
            (["sample", memory, millicores], Some(node)) => {
                samples += 1;
                node.handle_sample(
                    samples,
                    Usage { memory: memory.parse()?, millicores: millicores.parse()? },
                    &mut orders,
                );
            }
            (["limit", limit], Some(node)) => {
                if let Ok(limit) = limit.parse::<i32>()?.try_into() {
                    node.handle_limit(limit, &mut orders);
                }
            }
            _ => bail!("not a command here: {line}"),
        }
        orders.drain(..).for_each(|(name, order)| output.extend([DECISION, word(order), " ", name, "\n"]));
    }
    Ok(output)
}

fn size(memory: &str, vcores: &str) -> Result<Resources> {
    Ok(Resources::new(memory.parse()?, vcores.parse()?))
}

/// The properties are read as a scenario's are, so that their defaults are compared too.
fn queue<'a>(size: Resources, properties: &[&str]) -> Result<NodeQueue<&'a str>> {
    let mut text = String::new();
    for property in properties {
        let (key, value) = property.split_once('=').with_context(|| format!("not a property: {property}"))?;
        let key =
            if key.starts_with("policy.") { key.to_owned() } else { format!("hadoop.\"yarn.nodemanager.{key}\"") };
        text += &format!("{key} = \"{value}\"\n");
    }
    let scenario = headroom_scenario::load(&text).scenario.context("a property is invalid")?;
    Ok(NodeQueue::new(scenario.settings.node_manager, size))
}

fn word(order: Order<&str>) -> &'static str {
    match order {
        Order::Start => "start",
        Order::Resume => "resume",
        Order::Enqueue => "queue",
        Order::Refuse(_) => "refuse",
        Order::Kill(_) | Order::KillForMemory(_) => "kill",
        Order::Pause(_) => "pause",
        Order::Shed { .. } => "shed",
    }
}
