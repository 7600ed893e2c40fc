//! Which kills were wasted: by their node's second heartbeat, no app that they were to serve had been granted room there.

use headroom_scenario::Scenario;
use headroom_scheduler::{Beneficiaries, Container, Id, KillCause, Millis, NodeId, Table};
use headroom_sim::{Heartbeats, State};

/// `T` is what its owner wants to know of a kill.
#[derive(Clone, Debug)]
pub(crate) struct Waste<T> {
    heartbeats: Heartbeats,
    /// The kills that have served no one yet, up to the last node that has had one.
    open: Table<NodeId, Vec<OpenKill<T>>>,
}

#[derive(Clone, Debug)]
struct OpenKill<T> {
    tag: T,
    deadline: Millis,
    beneficiaries: Beneficiaries,
}

impl<T: Copy> Waste<T> {
    pub fn new(scenario: &Scenario) -> Self {
        Self { heartbeats: Heartbeats::of(scenario), open: Table::default() }
    }

    pub fn note_kill(&mut self, state: State<'_>, victim: &Container, cause: KillCause, tag: T) {
        // A kill that makes room for a container comes with the grant.
        if !matches!(cause, KillCause::MakeRoom(_)) {
            let deadline = self.heartbeats.next_of(victim.node, state.now + 1) + self.heartbeats.interval;
            let kill = OpenKill { tag, deadline, beneficiaries: state.scheduler.beneficiaries(victim) };
            while self.open.len() <= victim.node.index() {
                self.open.push(Vec::new());
            }
            self.open[victim.node].push(kill);
        }
    }

    /// Returns the tag of each kill on the container's node that is now known to be wasted.
    #[inline]
    pub fn note_grant(&mut self, now: Millis, granted: &Container) -> Vec<T> {
        let Some(kills) = self.open.get_mut(granted.node.index()).filter(|kills| !kills.is_empty()) else {
            return Vec::new();
        };
        let wasted = kills.extract_if(.., |kill| kill.deadline < now).map(|kill| kill.tag).collect();
        kills.retain(|kill| granted.is_opportunistic() || !kill.beneficiaries.include(granted));
        wasted
    }

    /// The tag of each kill whose time is up, but that [`Self::note_grant`] has not returned.
    pub fn overdue(&self, now: Millis) -> impl Iterator<Item = T> {
        self.open.iter().flatten().filter(move |kill| kill.deadline <= now).map(|kill| kill.tag)
    }
}
