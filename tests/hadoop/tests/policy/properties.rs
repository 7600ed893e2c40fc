//! What holds in random scenarios with every mend on.

use std::collections::BTreeMap;
use std::sync::Arc;

use headroom_proof::{amended, generator, load};
use headroom_scenario::Scenario;
use headroom_scheduler::{AppId, Container, ContainerEvent, ContainerId, Decision, KillCause, Millis, Resources};
use headroom_sim::{Entry, Observer, Simulation, State};

fn scenarios(more: &[&str]) -> impl Iterator<Item = (u64, Arc<Scenario>)> {
    let count = std::env::var("HEADROOM_SEEDS").map_or(400, |count| count.parse().unwrap());
    (5000..5000 + count).map(move |seed| {
        let mut overrides = [generator::switches::random(seed), generator::switches::all_mends()].concat();
        // Going past the maximum is the point of the other position.
        overrides.extend(["policy.parent-maximum=refuse"].iter().chain(more).map(|&it| it.to_owned()));
        (seed, load(&amended(&generator::scenario(seed), &overrides).unwrap()).unwrap())
    })
}

/// Looks at the node and the queues of each grant, once its step is over.
#[derive(Default)]
struct Limits {
    seed: u64,
    granted: Vec<(Container, bool)>,
}

impl Observer for Limits {
    fn record(&mut self, _: State<'_>, entry: &Entry) {
        if let Decision::Container(ContainerEvent::Allocate { was_reserved, .. }, container) = entry.decision
            && !container.is_opportunistic()
        {
            // A reservation was charged when it was made.
            self.granted.push((container, !was_reserved));
        }
    }

    fn settled(&mut self, state: State<'_>) {
        let (scheduler, place) = (state.scheduler, format!("seed {} at {}", self.seed, state.now));
        let fits = |amount, limit| scheduler.settings().calculator.fits(amount, limit);
        // A borrower of a label is bound by no maximum.
        let has_borrower = self.granted.iter().any(|(container, _)| scheduler.is_borrowing(container));
        for (container, is_charged) in self.granted.drain(..) {
            let running: Resources =
                scheduler.containers_on(container.node).filter(|it| !it.is_opportunistic()).map(|it| it.size).sum();
            assert!(fits(running, scheduler.nodes()[container.node].spec.size), "a node, {place}");
            for queue in scheduler.ancestry(container.queue).filter(|_| is_charged && !has_borrower) {
                let holding = &scheduler.queues()[queue].holdings[container.partition];
                assert!(fits(holding.used - holding.reserved, holding.maximum), "a queue, {place}");
            }
        }
    }
}

#[test]
fn no_allocation_takes_a_node_or_a_queue_past_its_limit() {
    for (seed, scenario) in scenarios(&[]) {
        Simulation::new(scenario).run(&mut Limits { seed, ..Limits::default() });
    }
}

/// Follows each victim from its warning to the grant that it died for.
#[derive(Default)]
struct Coroner {
    seed: u64,
    warned_at: BTreeMap<ContainerId, Millis>,
    /// The app that each victim was last promised to.
    promised_to: BTreeMap<ContainerId, AppId>,
    last_grant: Option<(Millis, Container)>,
    kills: u64,
    kills_as_promised: u64,
}

impl Observer for Coroner {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let Decision::Container(event, container) = entry.decision else { return };
        match event {
            ContainerEvent::Allocate { .. } => self.last_grant = Some((entry.at, container)),
            ContainerEvent::Mark { killable_from, .. } => _ = self.warned_at.insert(container.id, killable_from),
            ContainerEvent::Kill(cause) => {
                let (at, granted) = self.last_grant.unwrap();
                let is_served =
                    cause == KillCause::MakeRoom(granted.id) && (at, granted.node) == (entry.at, container.node);
                assert!(is_served && !container.is_master, "seed {} at {}", self.seed, entry.at);
                assert!(self.warned_at[&container.id] <= entry.at || !state.scenario.events.is_empty());
                self.kills += 1;
                self.kills_as_promised += u64::from(self.promised_to.get(&container.id) == Some(&granted.id.app));
            }
            _ => {}
        }
        self.settled(state);
    }

    fn settled(&mut self, state: State<'_>) {
        for promise in state.scheduler.nodes().iter().flat_map(|node| &node.promises) {
            self.promised_to.extend(promise.victims.iter().map(|&(id, _)| (id, promise.app)));
        }
    }
}

#[test]
fn under_request_aware_every_kill_comes_with_the_grant_that_it_makes_room_for() {
    let (mut kills, mut as_promised) = (0, 0);
    for (seed, scenario) in scenarios(&["policy.selector=request-aware"]) {
        let mut coroner = Coroner { seed, ..Coroner::default() };
        Simulation::new(scenario).run(&mut coroner);
        (kills, as_promised) = (kills + coroner.kills, as_promised + coroner.kills_as_promised);
    }
    println!("{kills} kills, {as_promised} of them for the app that was promised the room");
    // In lazy mode, the victims of a request that has gone away are anyone's until the next round.
    assert!(kills > 100 && as_promised * 100 >= kills * 98);
}
