//! The decisions around a moment. A short run is held whole; of a long one, a window that is replayed on demand.

use std::ops::Range;

use headroom_scheduler::{
    Container, ContainerEvent, ContainerId, Decision, Eviction, KillCause, Millis, NodeEvent, NodeId, Occasion,
    Overuse, Reason, ReleaseCause,
};
use headroom_sim::{Entry, History, Observer, State, TaskId};

use crate::view::{Direction, Moment};

/// A page ends with the millisecond in which it reaches this many decisions.
const PAGE_SIZE: usize = if cfg!(test) { 2 } else { 1024 };
/// The window grows with the run up to this many pages.
const MOST_PAGES: usize = if cfg!(test) { 32 } else { 128 };
/// The pages that it must have on each side of a moment. A window that jumps takes no more, for a quick seek.
const NEAR: usize = 4;
/// One that has to move takes this many.
const REACH: usize = 3 * NEAR;

/// A decision, and the moment just after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub moment: Moment,
    pub decision: Decision,
    pub task: Option<TaskId>,
}

impl Record {
    pub fn after(previous: Moment, entry: &Entry) -> Self {
        let before = if previous.at == entry.at { previous.decisions } else { 0 };
        Self { moment: Moment { at: entry.at, decisions: before + 1 }, decision: entry.decision, task: entry.task }
    }

    pub fn container(&self) -> Option<(ContainerEvent, &Container)> {
        match &self.decision {
            Decision::Container(event, container) => Some((*event, container)),
            Decision::App(..) => None,
        }
    }

    pub fn killed(&self) -> Option<&Container> {
        self.container().filter(|(event, _)| matches!(event, ContainerEvent::Kill(_))).map(|(_, victim)| victim)
    }

    pub fn on_node(&self) -> Option<NodeEvent> {
        match self.container()?.0 {
            ContainerEvent::Node(event) => Some(event),
            _ => None,
        }
    }

    /// The guaranteed container for which this one is evicted or paused.
    pub fn claimant(&self) -> Option<ContainerId> {
        match self.on_node()? {
            NodeEvent::Evict(Eviction::MakeRoom(claimant) | Eviction::CannotPause(claimant))
            | NodeEvent::Pause { reason: Reason::Claimant(claimant), .. } => Some(claimant),
            _ => None,
        }
    }

    /// The node whose sample has this container evicted or paused, and what that found.
    pub fn overuse(&self) -> Option<(NodeId, Overuse)> {
        match self.on_node()? {
            NodeEvent::Evict(Eviction::Overuse(overuse))
            | NodeEvent::Pause { reason: Reason::Overuse(overuse), .. } => Some((self.container()?.1.node, overuse)),
            _ => None,
        }
    }

    /// The node whose heartbeat it was made in, for the kinds that are made nowhere else.
    pub fn beating_node(&self) -> Option<NodeId> {
        use ContainerEvent::{Allocate, Finish, Node, Release, Reserve};
        let (event, container) = self.container()?;
        let is_by_heartbeat = match event {
            Allocate { .. } if container.is_of_second_round => true,
            Allocate { promised, .. } => !container.is_opportunistic() && promised != Some(Occasion::Round),
            // An older reservation is being moved by a round.
            Reserve => container.since == self.moment.at,
            Finish | Release(ReleaseCause::TurnedOut) | Node(NodeEvent::Evict(Eviction::Shed { .. })) => true,
            _ => false,
        };
        is_by_heartbeat.then_some(container.node)
    }

    pub fn is_by_round(&self) -> bool {
        use ContainerEvent::{Allocate, Kill, Killable, Mark, Unmark};
        self.container().is_some_and(|(event, _)| {
            matches!(
                event,
                Mark { .. }
                    | Unmark
                    | Killable
                    | Kill(KillCause::Eager)
                    | Allocate { promised: Some(Occasion::Round), .. }
            )
        })
    }

    /// In lazy mode, every round names again what is already killable.
    pub fn is_reminder(&self) -> bool {
        self.container().is_some_and(|(event, container)| {
            event == ContainerEvent::Killable && container.killable_at.is_some_and(|since| since < self.moment.at)
        })
    }

    /// Whether a person would read `next` as part of the same decision.
    fn leads_to(&self, next: &Self) -> bool {
        use ContainerEvent::{Allocate, Kill, Killable, Node, Promote, Release, Unreserve};
        use Decision::{App, Container};
        use NodeEvent::{Enqueue, Evict, Resume, Start};
        use ReleaseCause::{AttemptEnded, NodeLost, StoodIn, TurnedOut};
        self.moment.at == next.moment.at
            && match (self.decision, next.decision) {
                (_, Container(Kill(KillCause::MakeRoom(_)), _)) => true,
                (Container(Killable, a), Container(Kill(KillCause::Eager) | Unreserve, b)) => a.id == b.id,
                (Container(Release(AttemptEnded), a), Container(Release(AttemptEnded) | Unreserve, b)) => {
                    a.id.app == b.id.app
                }
                (Container(Release(NodeLost), a), Container(Release(NodeLost) | Unreserve, b)) => a.node == b.node,
                (Container(Unreserve, a), Container(Unreserve, b)) => a.id.app == b.id.app,
                (App(_, app), Container(Release(AttemptEnded) | Unreserve, b)) => app == b.id.app,
                (Container(Allocate { .. }, a), Container(Allocate { .. }, b)) => {
                    let round =
                        |it: headroom_scheduler::Container| (it.id.app, it.is_of_second_round.then_some(it.node));
                    a.is_opportunistic() && b.is_opportunistic() && round(a) == round(b)
                }
                _ if self.overuse().is_some() => self.overuse() == next.overuse(),
                (Container(Node(Enqueue), a), _) => next.claimant() == Some(a.id),
                (_, Container(Node(Start | Resume), b)) => self.claimant() == Some(b.id),
                (
                    Container(Node(Evict(Eviction::Shed { .. })), a),
                    Container(Node(Evict(Eviction::Shed { .. })), b),
                )
                | (Container(Release(TurnedOut), a), Container(Release(TurnedOut), b)) => a.node == b.node,
                (Container(Node(_), _), _) => self.claimant().is_some() && self.claimant() == next.claimant(),
                (Container(Promote, _), Container(Release(StoodIn), _)) => true,
                _ => self.is_reminder() && next.is_reminder(),
            }
    }
}

struct Page {
    first_at: Millis,
    size: usize,
    has_kill: bool,
}

#[derive(Default)]
pub struct Journal {
    pages: Vec<Page>,
    latest: Moment,
    /// The pages that `records` holds.
    window: Range<usize>,
    records: Vec<Record>,
}

impl Journal {
    /// Takes the run's next decision.
    pub fn push(&mut self, entry: &Entry) -> Record {
        let record = Record::after(self.latest, entry);
        if self.pages.last().is_none_or(|page| page.size >= PAGE_SIZE && entry.at > self.latest.at) {
            if self.window.end == self.pages.len() && self.window.len() < MOST_PAGES {
                self.window.end += 1;
            }
            self.pages.push(Page { first_at: entry.at, size: 0, has_kill: false });
        }
        if let Some(page) = self.pages.last_mut() {
            page.size += 1;
            page.has_kill |= record.killed().is_some();
        }
        if self.window.end == self.pages.len() {
            self.records.push(record);
        }
        self.latest = record.moment;
        record
    }

    /// The decisions around `moment`: at least [`NEAR`] pages of them on each side, where the run has that many.
    pub fn around(&mut self, moment: Moment, history: &mut History) -> Excerpt<'_> {
        let page = self.pages.partition_point(|page| page.first_at <= moment.at).saturating_sub(1);
        let near = |reach: usize| page.saturating_sub(reach)..self.pages.len().min(page + 1 + reach);
        if near(NEAR).start < self.window.start || near(NEAR).end > self.window.end {
            // Play moves it on a little at a time, and need not go back to a checkpoint for what it has.
            let is_ahead = self.window.start <= near(NEAR).start && page < self.window.end;
            self.window = match is_ahead {
                true => near(REACH).start.max(self.window.start)..near(REACH).end,
                false if self.window.contains(&page) => near(REACH),
                false => near(NEAR),
            };
            let start = self.pages[self.window.start].first_at;
            let from = if is_ahead { moment.at + 1 } else { start };
            self.records.retain(|record| (start..from).contains(&record.moment.at));
            let until = self.pages.get(self.window.end).map_or(self.latest.at, |next| next.first_at - 1);
            let mut copy = Transcript(std::mem::take(&mut self.records));
            history.replay_around(moment.at, from..=until, &mut copy);
            // The replay finishes a millisecond that the run may be in the middle of.
            copy.0.retain(|record| record.moment <= self.latest);
            self.records = copy.0;
        }
        let made = self.records.partition_point(|record| record.moment <= moment);
        let is_on_decision = made > 0 && self.records[made - 1].moment.at == moment.at;
        Excerpt { records: &self.records, made, is_on_decision, is_whole: self.window.len() == self.pages.len() }
    }

    /// The nearest decision that kills, however far it is.
    pub fn find_kill(&mut self, mut from: Moment, direction: Direction, history: &mut History) -> Option<Moment> {
        loop {
            let excerpt = self.around(from, history);
            let found = excerpt.find(direction, |beat| beat.iter().any(|record| record.killed().is_some()));
            if found.is_some() {
                return found;
            }
            from = match direction {
                Direction::Forward => {
                    let page = self.pages[self.window.end..].iter().find(|page| page.has_kill)?;
                    Moment { at: page.first_at, decisions: 0 }
                }
                Direction::Back => {
                    let page = self.pages[..self.window.start].iter().rposition(|page| page.has_kill)?;
                    Moment { at: self.pages[page + 1].first_at, decisions: 0 }
                }
            };
        }
    }
}

struct Transcript(Vec<Record>);

impl Observer for Transcript {
    fn record(&mut self, _: State<'_>, entry: &Entry) {
        let previous = self.0.last().map(|record| record.moment).unwrap_or_default();
        self.0.push(Record::after(previous, entry));
    }
}

/// Decisions in order, seen from a moment among them.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub records: &'a [Record],
    /// How many of them are past.
    pub made: usize,
    /// Whether the latest of them was made in this very millisecond.
    pub is_on_decision: bool,
    /// Whether they are all that has been computed.
    pub is_whole: bool,
}

impl<'a> Excerpt<'a> {
    pub fn past(self) -> &'a [Record] {
        &self.records[..self.made]
    }

    pub fn future(self) -> &'a [Record] {
        &self.records[self.made..]
    }

    /// The past decisions of one millisecond.
    pub fn made_at(self, at: Millis) -> &'a [Record] {
        let from = &self.past()[self.past().partition_point(|record| record.moment.at < at)..];
        &from[..from.partition_point(|record| record.moment.at == at)]
    }

    /// The latest decision, with those that read as one with it. Empty before the first.
    pub fn current(self) -> &'a [Record] {
        self.past().chunk_by(Record::leads_to).next_back().unwrap_or_default()
    }

    /// Where the decision at `index`, and those that read as one with it, are all made.
    pub fn completion(self, index: usize) -> Moment {
        let beat = self.records[index..].chunk_by(Record::leads_to).next();
        beat.and_then(<[Record]>::last).unwrap_or(&self.records[index]).moment
    }

    /// The moment after the nearest wanted decision. Going back never finds the one that we are on.
    pub fn find(self, direction: Direction, is_wanted: impl Fn(&[Record]) -> bool) -> Option<Moment> {
        let beat = match direction {
            Direction::Forward => self.future().chunk_by(Record::leads_to).find(|beat| is_wanted(beat)),
            Direction::Back => {
                let mut earlier = self.past().chunk_by(Record::leads_to).rev().skip(usize::from(self.is_on_decision));
                earlier.find(|beat| is_wanted(beat))
            }
        };
        Some(beat?.last()?.moment)
    }
}
