//! The ResourceManager's replies about a running cluster, in JSON or XML.
//!
//! Each reply tells a part. The readers note what they see, and [`complete`] makes a scenario of all of it.

mod apps;
mod containers;
mod groups;
mod hardware;
mod nodes;
mod queues;
mod scheduler;
mod state;

use std::collections::HashMap;

use headroom_scenario::{limits, units};

pub(crate) use self::apps::FORMAT as APPS;
pub(crate) use self::nodes::FORMAT as NODES;
pub(crate) use self::scheduler::FORMAT as SCHEDULER;
pub(crate) use self::state::complete;
use crate::file::File;
use crate::parts::{App, Tasks};
use crate::tree::Tree;

/// Of one size. Far fewer are enough to have a scenario refused.
const MOST_RESOURCES: usize = 8;
const FOREIGN_GPUS: &str = "Left out: GPUs, which this build of Hadoop counts in a way of its own.";

/// What the replies show, where it cannot be written down until all of them are read.
#[derive(Default)]
pub(crate) struct Seen {
    /// The scheduler's reply, by its position among the files.
    scheduler: Option<usize>,
    /// The size of each partition, as that reply gives it.
    partitions: Vec<(String, Size)>,
    /// The path of each leaf by its name; `None` if several have it.
    leaves: HashMap<String, Option<String>>,
    /// Apps as far as that reply's totals for each user tell of them.
    of_users: Vec<Live>,
    /// The reply that lists apps.
    apps: Option<usize>,
    live: Vec<Live>,
    ended: Vec<Ended>,
    /// The memory of the cluster, as that reply implies it.
    memory: Option<i64>,
}

/// An app that runs or waits.
#[derive(Default)]
struct Live {
    /// Without tasks, and with its AM's size only if the reply gives it.
    app: App,
    master_label: Option<String>,
    /// By label, with its AM.
    held: Vec<(String, Size)>,
    containers: i64,
    wanted: Vec<Tasks>,
}

/// An app of which only the totals remain.
struct Ended {
    /// Submitted at a time since 1970.
    app: App,
    seconds: f64,
    memory_seconds: f64,
    vcore_seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Size {
    memory: i64,
    vcores: i64,
    /// Those above 0.
    others: Vec<(String, i64)>,
}

impl Size {
    fn of(holder: &Tree<'_>, key: &str) -> Self {
        let Some(size) = holder.get(key) else { return Self::default() };
        let others = size.items("resourceInformations", "resourceInformation").filter_map(|resource| {
            let name = resource.text("name").filter(|name| !["memory-mb", "vcores"].contains(name))?;
            Some((name.to_owned(), resource.amount("value"))).filter(|&(_, amount)| amount > 0)
        });
        Self {
            memory: size.amount("memory"),
            vcores: size.amount("vCores"),
            others: others.take(MOST_RESOURCES).collect(),
        }
    }
}

fn is_reply(file: &File<'_>, names: &[&str]) -> bool {
    file.root_element().or(file.first_key()).is_some_and(|name| names.contains(&name))
}

/// The items of a reply that lists them, or the one of a reply about one.
fn listed<'t, 'a>(reply: &'t Tree<'a>, list: &'t str, item: &'t str) -> impl Iterator<Item = &'t Tree<'a>> {
    reply.items(list, item).chain(reply.all(item))
}

/// Empty for the default partition.
fn label(written: Option<&str>) -> String {
    written.map(str::trim).filter(|label| !label.starts_with('<')).unwrap_or_default().into()
}

fn counted(number: usize, noun: &str) -> String {
    units::count(number as u64, noun)
}

/// The paths of an app's queue and of those above it.
fn lineage(queue: &str) -> Vec<String> {
    let path = if queue.starts_with("root.") { queue.into() } else { format!("root.{queue}") };
    let paths = std::iter::successors(Some(&*path), |path| Some(path.rsplit_once('.')?.0));
    paths.take(limits::QUEUE_DEPTH + 1).map(String::from).collect()
}
