//! The words for a scenario's `[[events]]`.

use headroom_scenario::{Action, Event, refusal_reason};
use headroom_scheduler::settings::{QueueSettings, Settings};
use headroom_scheduler::{Millis, Scheduler};

use super::Wording;
use crate::phrase;
use crate::units::count;
use crate::view::{Milestone, Phrase};

/// More would not fit a timeline.
const MOST_MILESTONES: usize = 200;

impl Wording<'_> {
    pub(crate) fn milestones(self, until: Millis, scheduler: &Scheduler) -> Vec<Milestone> {
        let events = self.scenario.events.iter().filter(|event| event.at <= until).take(MOST_MILESTONES);
        let mut all: Vec<_> = events
            .map(|event| Milestone { at: event.at, name: self.event_name(event, scheduler).to_string() })
            .collect();
        headroom_scheduler::sort::by_key(&mut all, |milestone| milestone.at);
        all
    }

    pub(crate) fn event_name(self, event: &Event, scheduler: &Scheduler) -> Phrase {
        match &event.action {
            Action::KillApp(app) => phrase!["kill ", self.app(*app)],
            Action::RemoveNode(node) => phrase![self.node(*node), " lost"],
            Action::AddNodes(nodes) => phrase![count(nodes.len() as u64, "node"), " added"],
            Action::Refresh(_) if self.refusal(event, scheduler).is_some() => phrase!["refresh refused"],
            Action::Refresh(_) => phrase!["refresh"],
        }
    }

    /// For an event that no decision tells of.
    pub(crate) fn event_caption(self, event: &Event, scheduler: &Scheduler) -> Phrase {
        match &event.action {
            Action::KillApp(app) => phrase!["An event would kill ", self.app(*app), ", but it is not running."],
            Action::RemoveNode(node) => phrase![self.node(*node), " is lost, with nothing on it."],
            Action::AddNodes(nodes) => match nodes[..] {
                [node] => phrase![self.node(node), " joins the cluster."],
                _ => phrase![format!("{} join the cluster.", count(nodes.len() as u64, "node"))],
            },
            Action::Refresh(_) => match (self.refusal(event, scheduler), event.action.file()) {
                (None, Some(new)) => phrase!["A refresh ", change(self.settings_before(event, scheduler), new), "."],
                (reason, _) => {
                    let sequel =
                        if scheduler.is_half_refreshed() { " It cannot load the old settings either." } else { "" };
                    phrase!["Hadoop refuses a refresh. ", reason.unwrap_or_default().replace('`', ""), sequel]
                }
            },
        }
    }

    /// Why a refresh was refused or, if `scheduler` has not come so far, why it is bound to be.
    pub(crate) fn refusal(self, event: &Event, scheduler: &Scheduler) -> Option<String> {
        match (scheduler.refreshes().get(self.refreshes_before(event).count()), event.action.file(), &event.action) {
            (Some(&verdict), Some(file), _) => Some(refusal_reason(verdict?, file, &|id| &scheduler.queues()[id].path)),
            (.., Action::Refresh(Err(refused))) => Some(refused.reason.clone()),
            _ => None,
        }
    }

    fn refreshes_before(&self, event: &Event) -> impl Iterator<Item = &Event> {
        // Within a millisecond, events go in file order.
        let order = |event: &Event| (event.at, std::ptr::from_ref(event));
        let earlier = self.scenario.events.iter().filter(move |other| order(other) < order(event));
        earlier.filter(|other| matches!(other.action, Action::Refresh(_)))
    }

    fn settings_before(&self, event: &Event, scheduler: &Scheduler) -> &Settings {
        let earlier = self.scenario.refreshes().into_iter().zip(scheduler.refreshes());
        let mut accepted = earlier.take(self.refreshes_before(event).count()).filter(|(_, refusal)| refusal.is_none());
        accepted.next_back().and_then(|(other, _)| other.action.file()).unwrap_or(&self.scenario.settings)
    }
}

/// The most striking thing that a refresh does.
fn change(old: &Settings, new: &Settings) -> String {
    match reshaping(&old.root, &new.root) {
        Some(change) => change,
        None if new.preemption.enabled && !old.preemption.enabled => "turns preemption on".into(),
        None if old.preemption.enabled && !new.preemption.enabled => "turns preemption off".into(),
        None if old.policy != new.policy => "changes the policy".into(),
        None if old.root != new.root => "changes the queues’ settings".into(),
        None if old != new => "changes the scheduler’s settings".into(),
        None => "changes nothing".into(),
    }
}

/// The first queue that is added, removed or converted.
fn reshaping(old: &QueueSettings, new: &QueueSettings) -> Option<String> {
    if old.is_leaf() != new.is_leaf() {
        return Some(format!("makes a {} of {}", if new.is_leaf() { "leaf" } else { "parent" }, new.name));
    }
    if old.children.iter().map(|it| &it.name).eq(new.children.iter().map(|it| &it.name)) {
        return old.children.iter().zip(&new.children).find_map(|(old, new)| reshaping(old, new));
    }
    let only_in = |one: &QueueSettings, other: &QueueSettings, verb: &str| {
        let child = one.children.iter().find(|child| other.children.iter().all(|it| it.name != child.name))?;
        Some(format!("{verb} the queue {}", child.name))
    };
    only_in(old, new, "removes").or_else(|| only_in(new, old, "adds"))
}
