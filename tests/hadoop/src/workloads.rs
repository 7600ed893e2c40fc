//! The benchmark scenarios. Another seed gives other inputs of the same shapes.

use anyhow::{Result, anyhow};
use headroom_import::swim;

use crate::dice::Dice;

/// Each shape's name and scenario.
pub fn synthetic(seed: u64) -> Vec<(&'static str, String)> {
    let dice = &mut Dice::new(seed);
    vec![
        ("small", contended(dice, 20, 40, true)),
        ("contended-eager", contended(dice, 400, 200, false)),
        ("contended-lazy", contended(dice, 400, 200, true)),
        ("churn", churn(dice)),
        ("stalled", stalled(dice)),
        ("locality", locality(dice)),
        ("everything", everything(dice)),
    ]
}

/// A cluster that is about 90% busy; the same with ten times as much of one thing; and the largest that must run.
pub fn growing(seed: u64) -> Vec<(&'static str, String)> {
    let steady = |nodes: i64, apps: i64, leaves: i64, minutes: i64| {
        let most_tasks = nodes * minutes * 3 / apps;
        Cluster::new(&format!("{minutes}m"), nodes, leaves).with_jobs(&mut Dice::new(seed), apps as usize, |dice, _| {
            let group = tasks(dice.between(1..=most_tasks), dice.pick(&[1, 2, 2, 4, 8]), dice.between(60..=600), 1);
            (dice.between(0..=minutes * 60_000), group)
        })
    };
    vec![
        ("base", steady(400, 200, 40, 60)),
        ("nodes-x10", steady(4000, 200, 40, 60)),
        ("apps-x10", steady(400, 2000, 40, 60)),
        ("queues-x10", steady(400, 200, 400, 60)),
        ("duration-x10", steady(400, 2000, 40, 600)),
        ("duration-x100", steady(400, 20_000, 40, 6000)),
        ("50000-nodes", steady(50_000, 200, 40, 15)),
        ("10000-queues", steady(4000, 2000, 8000, 15)),
    ]
}

struct Cluster {
    duration: String,
    nodes: i64,
    leaves: i64,
    lazy: bool,
    user_limit_factor: f64,
}

impl Cluster {
    fn new(duration: &str, nodes: i64, leaves: i64) -> Self {
        Self { duration: duration.to_owned(), nodes, leaves, lazy: false, user_limit_factor: 100.0 }
    }

    fn text(&self) -> String {
        let Self { duration, nodes, leaves, lazy, user_limit_factor } = self;
        let mut text = format!(
            "version = 1\nduration = \"{duration}\"\n[preemption]\nenabled = true\n[scheduler]\n\
             lazy-preemption-enabled = {lazy}\nmaximum-applications = 1000000\nmaximum-am-resource-percent = 0.3\n\
             per-node-heartbeat.maximum-offswitch-assignments = 4\n"
        );
        for rack in 1..=(nodes / 40).max(1) {
            text +=
                &format!("[[nodes]]\nrack = \"r{rack}\"\ncount = {}\nmemory = \"32GB\"\nvcores = 16\n", nodes.min(&40));
        }
        for leaf in 0..*leaves {
            let (parent, order) = (leaf / 4, if leaf % 2 == 1 { "fair" } else { "fifo" });
            if leaf % 4 == 0 {
                text += &format!("[queues.\"root.p{parent}\"]\ncapacity = {}\n", 400.0 / *leaves as f64);
            }
            text += &format!(
                "[queues.\"root.p{parent}.q{leaf}\"]\ncapacity = 25\nuser-limit-factor = {user_limit_factor}\n\
                 ordering-policy = \"{order}\"\n"
            );
        }
        text
    }

    fn with_jobs(&self, dice: &mut Dice, count: usize, job: impl FnMut(&mut Dice, usize) -> (i64, String)) -> String {
        self.text() + &jobs(dice, self.leaves, count, job)
    }
}

/// `job` gives an app's submit time in ms, and the rest of its text.
fn jobs(dice: &mut Dice, leaves: i64, count: usize, mut job: impl FnMut(&mut Dice, usize) -> (i64, String)) -> String {
    let mut text = String::new();
    for number in 0..count {
        let (submit, rest) = job(dice, number);
        let (leaf, user) = (dice.between(0..=leaves - 1), dice.between(0..=4));
        text += &format!("[[apps]]\nname = \"job{number}\"\nqueue = \"q{leaf}\"\nuser = \"u{user}\"\n");
        text += &format!("submit = \"{submit}ms\"\n{rest}");
    }
    text
}

fn tasks(count: i64, gigabytes: i64, seconds: i64, stage: i64) -> String {
    format!("[[apps.tasks]]\ncount = {count}\nmemory = \"{gigabytes}GB\"\nduration = \"{seconds}s\"\nstage = {stage}\n")
}

/// More demand than room, in mixed sizes: reservations and preemption all the time.
fn contended(dice: &mut Dice, nodes: i64, jobs: usize, lazy: bool) -> String {
    Cluster { lazy, ..Cluster::new("30m", nodes, 8) }.with_jobs(dice, jobs, |dice, _| {
        (
            dice.between(0..=1_500_000),
            tasks(dice.between(1..=nodes * 3), dice.pick(&[1, 2, 2, 4, 8]), dice.between(60..=600), 1),
        )
    })
}

/// Short tasks: nearly every heartbeat ends a container and starts another.
fn churn(dice: &mut Dice) -> String {
    Cluster::new("10m", 400, 40)
        .with_jobs(dice, 200, |dice, number| (number as i64 * 100, tasks(20_000, 2, dice.between(3..=15), 1)))
}

/// Every user is at a limit, so heartbeats allocate nothing: the shape of Hadoop's own scheduler benchmark.
fn stalled(dice: &mut Dice) -> String {
    Cluster { user_limit_factor: 0.2, ..Cluster::new("5m", 1000, 40) }
        .with_jobs(dice, 100, |_, _| (0, tasks(1000, 2, 7200, 1)))
}

/// Every job names hosts, so most heartbeats are declined offers that must still be counted.
fn locality(dice: &mut Dice) -> String {
    let hosts: Vec<String> = (1..=1000).map(|number| format!("n{number}")).collect();
    Cluster::new("15m", 1000, 20).with_jobs(dice, 400, |dice, _| {
        let group = tasks(dice.between(5..=400), 2, dice.between(20..=120), 1);
        (dice.between(0..=800_000), format!("{group}hosts = {:?}\n", dice.some(30, &hosts)))
    })
}

/// Contention with a label that can be borrowed, GPUs, priorities and all five selectors together.
fn everything(dice: &mut Dice) -> String {
    let mut text = r#"version = 1
duration = "30m"
[hadoop]
"yarn.cluster.max-application-priority" = 3
[scheduler]
resource-calculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
maximum-am-resource-percent = 0.3
per-node-heartbeat.maximum-offswitch-assignments = 4
ordering-policy.priority-utilization.underutilized-preemption = { enabled = true, allow-move-reservation = true }
[preemption]
enabled = true
select_based_on_reserved_containers = true
preemption-to-balance-queue-after-satisfied = { enabled = true, max-wait-before-kill = 20000 }
intra-queue-preemption = { enabled = true, conservative-drf = false }
[[nodes]]
count = 320
memory = "32GB"
vcores = 16
[[nodes]]
count = 80
rack = "r2"
memory = "32GB"
vcores = 16
resources = { gpu = 4 }
label = "ml"
[labels.ml]
exclusive = false
[queues.root]
ordering-policy = "priority-utilization"
accessible-node-labels.ml.capacity = 100
"#
    .to_owned();
    for leaf in 0..8 {
        let (priority, order) = (leaf % 3, if leaf % 2 == 1 { "fair" } else { "fifo" });
        text += &format!(
            "[queues.\"root.q{leaf}\"]\ncapacity = 12.5\naccessible-node-labels.ml.capacity = 12.5\npriority = {priority}\n\
             user-limit-factor = 100\nminimum-user-limit-percent = 25\nordering-policy = \"{order}\"\n"
        );
    }
    text + &jobs(dice, 8, 200, |dice, _| {
        let (count, gpus) = match dice.chance(25) {
            true => (dice.between(1..=100), "label = \"ml\"\nresources = { gpu = 1 }\n"),
            false => (dice.between(1..=1200), ""),
        };
        let group = tasks(count, dice.pick(&[1, 2, 2, 4, 8]), dice.between(60..=600), 1);
        (dice.between(0..=1_500_000), format!("priority = {}\n{group}{gpus}", dice.between(0..=3)))
    })
}

/// The first `hours` of a SWIM trace on 3,000 nodes.
pub fn swim(seed: u64, trace: &str, hours: i64) -> Result<String> {
    let mut jobs = swim::jobs(trace).map_err(|it| anyhow!("line {}: {it}", it.line(trace).unwrap_or(1)))?;
    jobs.retain(|job| job.submit_seconds < hours * 3600);
    Ok(Cluster::new(&format!("{hours}h"), 3000, 20).with_jobs(&mut Dice::new(seed), jobs.len(), |dice, number| {
        let phases = jobs[number].phases(|range| dice.between(range));
        let groups = phases.iter().map(|it| tasks(it.count, it.gigabytes, it.seconds, it.stage.into()));
        (jobs[number].submit_seconds * 1000, groups.collect())
    }))
}
