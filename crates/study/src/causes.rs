//! Each cost, split by what caused it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use headroom_scenario::Scenario;
use headroom_scheduler::{Container, ContainerEvent, Decision, Id, KillCause, Millis, NodeId, PartitionId, QueueId};
use headroom_sim::{Entry, Observer, Simulation, State};

use crate::tables::{PRESET, print_head, print_row};
use crate::workload::{Seeds, Workload};

/// Starvation is sampled this often, at a time that is out of step with the rounds.
const SAMPLE: Millis = 997;
/// The age that divides young victims from old ones.
const YOUNG: Millis = 160_000;

#[derive(Clone, Copy)]
enum Cause {
    InVain,
    Young,
    Old,
    Unasked,
    Warning,
    Idle,
    Unwarned,
}

/// In the order of [`Cause`].
const TITLES: [&str; 7] = [
    "Lost: the room went to no starving leaf",
    "Lost: the room served, and the victim was up to 160 s old",
    "Lost: the room served, and the victim was older",
    "Starved: not asked for yet, as while an AM starts",
    "Starved: as much is warned, and has yet to die",
    "Starved: as much is free, but in fragments or reserved",
    "Starved: borrowers hold it, unwarned",
];

/// A victim's room that no container has taken yet.
struct Freed {
    memory: i64,
    age: Millis,
}

/// Memory is in MB, and costs in MB·ms.
#[derive(Default)]
struct Inquest {
    costs: [f64; TITLES.len()],
    freed: BTreeMap<NodeId, VecDeque<Freed>>,
    /// What the last grant has not taken of any victim's room, if its leaf was starving.
    last_grant: i64,
}

impl Inquest {
    /// A grant takes the room of its node's victims first. Returns how much more it takes.
    fn fill(&mut self, node: NodeId, mut memory: i64, serves: bool) -> i64 {
        let freed = self.freed.entry(node).or_default();
        while let Some(victim) = freed.front_mut().filter(|_| memory > 0) {
            let taken = victim.memory.min(memory);
            let cause = match (serves, victim.age <= YOUNG) {
                (false, _) => Cause::InVain,
                (true, true) => Cause::Young,
                (true, false) => Cause::Old,
            };
            self.costs[cause as usize] += taken as f64 * victim.age as f64;
            (victim.memory, memory) = (victim.memory - taken, memory - taken);
            freed.pop_front_if(|victim| victim.memory == 0);
        }
        memory
    }

    /// Each MB that leaves lack goes to the first cause that can account for it.
    fn sample(&mut self, state: State<'_>) {
        let scheduler = state.scheduler;
        let mut demands = vec![0; scheduler.queues().len()];
        for app in state.scenario.apps.ids().filter_map(|app| scheduler.app(app)) {
            demands[app.queue.index()] += state.demand(app.id);
        }
        let (mut lack, mut asked) = (0, 0);
        for (queue, demand) in scheduler.queues().iter().zip(demands) {
            let holding = &queue.holdings[PartitionId::DEFAULT];
            let own = (demand.min(holding.guarantee.memory) - (holding.used - holding.reserved).memory).max(0);
            (lack, asked) = (lack + own, asked + own.min(holding.pending.memory));
        }
        if lack == 0 {
            return;
        }
        let running = scheduler.nodes().ids().flat_map(|node| scheduler.containers_on(node));
        let warned = running.filter(|it| it.marked_at.is_some()).map(|it| it.size.memory).sum();
        let root = &scheduler.queues()[QueueId::ROOT].holdings[PartitionId::DEFAULT];
        let idle = (scheduler.cluster_size() - (root.used - root.reserved)).memory;
        for (cause, most) in
            [(Cause::Unasked, lack - asked), (Cause::Warning, warned), (Cause::Idle, idle), (Cause::Unwarned, lack)]
        {
            self.costs[cause as usize] += lack.min(most) as f64 * SAMPLE as f64;
            lack -= lack.min(most);
        }
    }
}

fn was_starving(state: State<'_>, granted: &Container) -> bool {
    let holding = &state.scheduler.queues()[granted.queue].holdings[granted.partition];
    (holding.used - holding.reserved - granted.size).memory < holding.guarantee.memory
}

impl Observer for Inquest {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let Decision::Container(event, container) = entry.decision else { return };
        let (node, memory) = (container.node, container.size.memory);
        match event {
            ContainerEvent::Allocate { .. } => {
                let serves = was_starving(state, &container);
                self.last_grant = self.fill(node, memory, serves) * i64::from(serves);
            }
            ContainerEvent::Kill(cause) => {
                self.freed.entry(node).or_default().push_back(Freed { memory, age: entry.at - container.since });
                // Such a kill follows the grant that it makes room for.
                if matches!(cause, KillCause::MakeRoom(_)) {
                    self.last_grant = self.fill(node, self.last_grant, true);
                }
            }
            _ => {}
        }
    }
}

fn split(scenario: Arc<Scenario>) -> [f64; TITLES.len()] {
    let (mut simulation, mut inquest) = (Simulation::new(scenario.clone()), Inquest::default());
    for at in (SAMPLE / 2..scenario.duration).step_by(SAMPLE as usize) {
        while simulation.step_until(at, &mut inquest) {}
        inquest.sample(simulation.state());
    }
    simulation.run(&mut inquest);
    simulation.state().scheduler.nodes().ids().for_each(|node| _ = inquest.fill(node, i64::MAX, false));
    inquest.costs
}

pub fn print(workload: &Workload, seeds: &Seeds) -> Result<()> {
    let sides = [workload.map(&[], seeds, split)?, workload.map(&[PRESET], seeds, split)?];
    print_head(&[&format!("{}, 1,000 GB·s", workload.name), "Eager defaults", "The preset"]);
    for (cause, title) in TITLES.iter().enumerate() {
        let mean =
            |runs: &Vec<[f64; TITLES.len()]>| runs.iter().map(|costs| costs[cause]).sum::<f64>() / runs.len() as f64;
        print_row(title, sides.iter().map(|runs| format!("{:.0}", mean(runs) / 1024e6)));
    }
    Ok(())
}
