//! The `[policy]` switches: each debate's worked examples with their numbers, and what holds with every mend on.

mod fair_play;
mod lazy;
mod locality;
mod mends;
mod preset;
mod properties;
mod request_aware;
mod victims;

use headroom_analysis::{Measures, Summary};
use headroom_proof::{amended, home, load};
use headroom_scheduler::{AppId, Container, Decision, Millis};
use headroom_sim::log::event_name;
use headroom_sim::{Entry, Simulation};

/// Every round takes all that is owed, and every heartbeat fills its node.
const HASTE: [&str; 4] = [
    "preemption.enabled=true",
    "preemption.natural_termination_factor=1",
    "preemption.total_preemption_per_round=1",
    "scheduler.per-node-heartbeat.maximum-offswitch-assignments=100",
];
const LAZY: &str = "scheduler.lazy-preemption-enabled=true";
const EAGER: &str = "scheduler.lazy-preemption-enabled=false";

struct Run {
    log: Vec<Entry>,
    summary: Summary,
    end: Simulation,
}

fn debate(name: &str) -> String {
    std::fs::read_to_string(home().join(format!("debates/{name}.toml"))).unwrap()
}

fn hasty(text: &str) -> String {
    amended(text, &HASTE).unwrap()
}

fn run(text: &str, overrides: &[&str]) -> Run {
    let scenario = load(&amended(text, overrides).unwrap()).unwrap();
    let (mut log, mut end) = (Vec::new(), Simulation::new(scenario.clone()));
    let mut observers = (Measures::new(&scenario), &mut log);
    end.run(&mut observers);
    Run { summary: observers.0.summary(end.now()), log, end }
}

impl Run {
    fn app(&self, name: &str) -> AppId {
        self.end.state().scenario.apps.entries().find(|(_, app)| app.name == name).unwrap().0
    }

    /// An app's decisions of one kind, by the log's name for it.
    fn events(&self, event: &str, app: &str) -> Vec<(Millis, Container)> {
        let (app, named) = (self.app(app), self.log.iter().filter(|entry| event_name(&entry.decision) == event));
        let own = |entry: &Entry| match entry.decision {
            Decision::Container(_, container) if container.id.app == app => Some((entry.at, container)),
            _ => None,
        };
        named.filter_map(own).collect()
    }

    fn count(&self, event: &str, app: &str) -> usize {
        self.events(event, app).len()
    }

    /// In whole seconds.
    fn times(&self, event: &str, app: &str) -> Vec<u64> {
        self.events(event, app).iter().map(|(at, _)| at / 1000).collect()
    }

    /// Counted from 1, as they are named.
    fn nodes(&self, event: &str, app: &str) -> Vec<u32> {
        self.events(event, app).iter().map(|(_, container)| container.node.0 + 1).collect()
    }

    /// The GB that each app holds at the end.
    fn held<const N: usize>(&self, apps: [&str; N]) -> [i64; N] {
        let scheduler = self.end.state().scheduler;
        apps.map(|app| scheduler.app(self.app(app)).map_or(0, |app| app.attempt.total(|it| it.used).memory / 1024))
    }
}
