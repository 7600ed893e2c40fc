//! When nodes beat and when preemption rounds fall.

use std::sync::Arc;

use headroom_scenario::{Action, Node, Scenario};
use headroom_scheduler::{Id, Millis, NodeId, Scheduler, Table, Veto};

/// The nodes' heartbeats. One interval's worth is a cycle, over which the first nodes are spread evenly.
#[derive(Clone, Debug)]
pub struct Heartbeats {
    pub interval: Millis,
    /// How many nodes are there from the start.
    pub(crate) founders: usize,
    offsets: Arc<Table<NodeId, Millis>>,
    /// The nodes that join later, in the order in which they beat.
    latecomers: Arc<[Turn]>,
}

/// How far into each cycle a node beats, and the node.
pub(crate) type Turn = (Millis, NodeId);

impl Heartbeats {
    pub fn of(scenario: &Scenario) -> Self {
        let (interval, founders) =
            (scenario.heartbeat_interval, scenario.nodes.partition_point(|node| node.joins_at.is_none()));
        let offset = |(index, node): (usize, &Node)| match node.joins_at {
            Some(at) => at % interval,
            None => index as u64 * interval / founders as u64,
        };
        let offsets: Table<NodeId, Millis> = scenario.nodes.iter().enumerate().map(offset).collect();
        let mut latecomers: Vec<Turn> =
            offsets.entries().skip(founders).map(|(node, &offset)| (offset, node)).collect();
        latecomers.sort_unstable();
        Self { interval, founders, offsets: Arc::new(offsets), latecomers: latecomers.into() }
    }

    /// How far into each cycle the node beats.
    #[inline]
    pub fn offset(&self, node: NodeId) -> Millis {
        self.offsets[node]
    }

    /// The position of the first founder whose turn is not before `from`; `founders` if there is none.
    #[inline]
    pub(crate) fn first_founder(&self, (offset, node): Turn) -> usize {
        let from =
            |offset: Millis| ((offset * self.founders as u64).div_ceil(self.interval) as usize).min(self.founders);
        let is_next = node.index() < self.founders
            && self.offsets[node] >= offset
            && (node.0 == 0 || self.offsets[NodeId(node.0 - 1)] <= offset);
        if is_next { node.index() } else { node.index().clamp(from(offset), from(offset + 1)) }
    }

    /// The turns of latecomers that are not before `from`.
    #[inline]
    pub(crate) fn latecomers(&self, from: Turn) -> &[Turn] {
        &self.latecomers[self.latecomers.partition_point(|&turn| turn < from)..]
    }

    /// The nodes whose turn falls on this millisecond, whether or not they are up.
    pub fn at(&self, time: Millis) -> impl Iterator<Item = NodeId> {
        let offset = time % self.interval;
        let (from, to) = ((offset, NodeId(0)), (offset + 1, NodeId(0)));
        let latecomers = self.latecomers(from).iter().take_while(move |&&turn| turn < to).map(|&(_, node)| node);
        (self.first_founder(from)..self.first_founder(to)).map(NodeId::at).chain(latecomers)
    }

    /// When a node that is lost just before `time` has missed more than two heartbeats.
    pub(crate) fn silent_from(&self, node: NodeId, time: Millis) -> Millis {
        self.next_of(node, time) + self.interval + 1
    }

    /// The node's first turn at or after `time`.
    pub fn next_of(&self, node: NodeId, time: Millis) -> Millis {
        let offset = self.offset(node);
        offset + time.saturating_sub(offset).next_multiple_of(self.interval)
    }
}

/// The times of the preemption rounds, as refreshes start, stop and pace them.
#[derive(Clone, Debug)]
pub struct Rounds {
    series: Arc<Vec<Series>>,
    /// For each refresh. The first `known` have happened, and the rest are foreseen.
    is_accepted: Arc<[bool]>,
    known: usize,
}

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
    /// As they fall unless what is running changes Hadoop's verdict on a refresh.
    pub fn of(scenario: &Scenario) -> Self {
        Self::after(scenario, &[])
    }

    /// Takes in the verdicts on a run's refreshes so far, and tells whether any was unforeseen.
    pub fn follow(&mut self, scenario: &Scenario, scheduler: &Scheduler) -> bool {
        let (verdicts, known) = (scheduler.refreshes(), self.known);
        self.known = known.max(verdicts.len());
        let is_unforeseen = (known..verdicts.len()).any(|it| verdicts[it].is_none() != self.is_accepted[it]);
        if is_unforeseen {
            *self = Self::after(scenario, verdicts);
        }
        is_unforeseen
    }

    fn after(scenario: &Scenario, verdicts: &[Option<Veto>]) -> Self {
        let (mut changes, mut is_accepted) = (vec![(0, scenario.settings.preemption)], Vec::new());
        for (position, event) in scenario.refreshes().into_iter().enumerate() {
            let foreseen = matches!(event.action, Action::Refresh(Ok(_)));
            is_accepted.push(verdicts.get(position).map_or(foreseen, Option::is_none));
            changes.extend(event.action.file().filter(|_| is_accepted[position]).map(|it| (event.at, it.preemption)));
        }

        let mut rounds = Self { series: Arc::default(), is_accepted: is_accepted.into(), known: verdicts.len() };
        let mut is_on = false;
        for (at, settings) in changes {
            let start = match (is_on, settings.enabled) {
                (false, true) => Some(at),
                // The next round loads the new interval, but the one after it is timed by then.
                (true, true) => rounds.next(at).and_then(|next| rounds.next(next + 1)),
                (_, false) => None,
            };
            let all = Arc::make_mut(&mut rounds.series);
            all.iter_mut().for_each(|series| series.end = series.end.min(start.unwrap_or(at)));
            all.retain(|series| series.first < series.end);
            all.extend(start.map(|first| Series::open(first, settings.interval)));
            is_on = settings.enabled;
        }
        rounds
    }

    /// The first round at or after `time`.
    pub fn next(&self, time: Millis) -> Option<Millis> {
        self.series[self.series.partition_point(|series| series.end <= time)..]
            .iter()
            .find_map(|series| series.next(time))
    }

    /// How many rounds fall after `after`, up to and including `until`.
    pub fn count(&self, after: Millis, until: Millis) -> u64 {
        let up_to =
            |series: &Series, time| series.previous(time).map_or(0, |at| (at - series.first) / series.interval + 1);
        let later = &self.series[self.series.partition_point(|series| series.end <= after)..];
        let series = later.iter().take_while(|series| series.first <= until);
        series.map(|series| up_to(series, until).saturating_sub(up_to(series, after))).sum()
    }

    /// The last round at or before `time`.
    pub fn previous(&self, time: Millis) -> Option<Millis> {
        self.series.iter().rev().find_map(|series| series.previous(time))
    }
}
