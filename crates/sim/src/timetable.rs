//! When nodes beat and when preemption rounds fall. Both follow from the scenario alone.

use headroom_scenario::{Action, Scenario};
use headroom_scheduler::{Id, Millis, NodeId};

/// The nodes' heartbeats, spread evenly over each interval. One interval's worth is a cycle.
#[derive(Clone, Copy, Debug)]
pub struct Heartbeats {
    pub interval: Millis,
    nodes: u64,
}

impl Heartbeats {
    pub fn of(scenario: &Scenario) -> Self {
        Self { interval: scenario.heartbeat_interval, nodes: scenario.nodes.len() as u64 }
    }

    /// How far into each cycle the node beats.
    #[inline]
    pub fn offset(self, node: NodeId) -> Millis {
        node.index() as u64 * self.interval / self.nodes
    }

    /// The position of the first node that beats `offset` or more into a cycle; past the last node if none does.
    #[inline]
    pub fn first_from(self, offset: Millis) -> usize {
        (offset * self.nodes).div_ceil(self.interval) as usize
    }

    /// The nodes that beat at this millisecond.
    pub fn at(self, time: Millis) -> impl Iterator<Item = NodeId> {
        let offset = time % self.interval;
        (self.first_from(offset)..self.first_from(offset + 1)).map(NodeId::at)
    }

    /// The node's first heartbeat at or after `time`.
    pub fn next_of(self, node: NodeId, time: Millis) -> Millis {
        let offset = self.offset(node);
        offset + time.saturating_sub(offset).next_multiple_of(self.interval)
    }

    /// The first heartbeat of any node at or after `time`.
    pub fn next(self, time: Millis) -> Option<Millis> {
        let position = self.first_from(time % self.interval) as u64;
        Some(self.next_of(NodeId::at(position.checked_rem(self.nodes)? as usize), time))
    }

    /// The last heartbeat of any node at or before `time`.
    pub fn previous(self, time: Millis) -> Option<Millis> {
        let offset = time % self.interval;
        Some(time - offset + self.offset(NodeId::at(self.first_from(offset + 1).checked_sub(1)?)))
    }
}

/// The times of the preemption rounds, as refreshes start, stop and pace them.
#[derive(Clone, Debug)]
pub struct Rounds(Vec<Series>);

/// Evenly spaced rounds from `first` until just before `end`.
#[derive(Clone, Copy, Debug)]
struct Series {
    first: Millis,
    interval: Millis,
    end: Millis,
}

impl Series {
    fn open(first: Millis, interval: Millis) -> Self {
        Self { first, interval, end: Millis::MAX }
    }

    fn next(self, time: Millis) -> Option<Millis> {
        Some(self.first + time.saturating_sub(self.first).next_multiple_of(self.interval)).filter(|&at| at < self.end)
    }

    fn previous(self, time: Millis) -> Option<Millis> {
        let elapsed = time.min(self.end.checked_sub(1)?).checked_sub(self.first)?;
        Some(self.first + elapsed / self.interval * self.interval)
    }
}

impl Rounds {
    pub fn of(scenario: &Scenario) -> Self {
        let refreshes = scenario.events.iter().filter_map(|event| match &event.action {
            Action::Refresh(Ok(settings)) => Some((event.at, settings.preemption)),
            _ => None,
        });
        let mut changes: Vec<_> = std::iter::once((0, scenario.settings.preemption)).chain(refreshes).collect();
        headroom_scheduler::sort::by_key(&mut changes, |&(at, _)| at);

        let (mut rounds, mut is_on) = (Self(Vec::new()), false);
        for (at, settings) in changes {
            let start = match (is_on, settings.enabled) {
                (false, true) => Some(at),
                // The next round loads the new interval, but the one after it is timed by then.
                (true, true) => rounds.next(at).and_then(|next| rounds.next(next + 1)),
                (_, false) => None,
            };
            rounds.0.iter_mut().for_each(|series| series.end = series.end.min(start.unwrap_or(at)));
            rounds.0.retain(|series| series.first < series.end);
            rounds.0.extend(start.map(|first| Series::open(first, settings.interval)));
            is_on = settings.enabled;
        }
        rounds
    }

    /// The first round at or after `time`.
    pub fn next(&self, time: Millis) -> Option<Millis> {
        self.0[self.0.partition_point(|series| series.end <= time)..].iter().find_map(|series| series.next(time))
    }

    /// The last round at or before `time`.
    pub fn previous(&self, time: Millis) -> Option<Millis> {
        self.0.iter().rev().find_map(|series| series.previous(time))
    }
}
