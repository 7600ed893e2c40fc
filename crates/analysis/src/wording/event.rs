//! The words for a scenario's `[[events]]`.

use headroom_scenario::{Action, Event};
use headroom_scheduler::Millis;
use headroom_scheduler::settings::{QueueSettings, Settings};

use super::Wording;
use crate::phrase;
use crate::units::count;
use crate::view::{Milestone, Phrase};

/// More would not fit a timeline.
const MOST_MILESTONES: usize = 200;

impl Wording<'_> {
    pub(crate) fn milestones(self, until: Millis) -> Vec<Milestone> {
        let events = self.scenario.events.iter().filter(|event| event.at <= until).take(MOST_MILESTONES);
        let mut all: Vec<_> =
            events.map(|event| Milestone { at: event.at, name: self.event_name(event).to_string() }).collect();
        headroom_scheduler::sort::by_key(&mut all, |milestone| milestone.at);
        all
    }

    pub(crate) fn event_name(self, event: &Event) -> Phrase {
        match &event.action {
            Action::KillApp(app) => phrase!["kill ", self.app(*app)],
            Action::RemoveNode(node) => phrase![self.node(*node), " lost"],
            Action::AddNodes(nodes) => phrase![count(nodes.len() as u64, "node"), " added"],
            Action::Refresh(Ok(_)) => phrase!["refresh"],
            Action::Refresh(Err(_)) => phrase!["refresh refused"],
        }
    }

    /// For an event that no decision tells of.
    pub(crate) fn event_caption(self, event: &Event) -> Phrase {
        match &event.action {
            Action::KillApp(app) => phrase!["An event would kill ", self.app(*app), ", but it is not running."],
            Action::RemoveNode(node) => phrase![self.node(*node), " is lost, with nothing on it."],
            Action::AddNodes(nodes) => match nodes[..] {
                [node] => phrase![self.node(node), " joins the cluster."],
                _ => phrase![format!("{} join the cluster.", count(nodes.len() as u64, "node"))],
            },
            Action::Refresh(Ok(new)) => phrase!["A refresh ", change(self.settings_before(event), new), "."],
            Action::Refresh(Err(reason)) => phrase!["Hadoop refuses a refresh. ", reason.replace('`', "")],
        }
    }

    fn settings_before(&self, event: &Event) -> &Settings {
        // Within a millisecond, events go in file order.
        let order = |event: &Event| (event.at, std::ptr::from_ref(event));
        let earlier = self.scenario.events.iter().filter(|other| order(other) < order(event));
        let accepted = earlier.filter_map(|other| match &other.action {
            Action::Refresh(Ok(settings)) => Some((other.at, &**settings)),
            _ => None,
        });
        accepted.max_by_key(|&(at, _)| at).map_or(&self.scenario.settings, |(_, settings)| settings)
    }
}

/// The most striking thing that a refresh does.
fn change(old: &Settings, new: &Settings) -> String {
    let proviso = if new.must_drain.len() > old.must_drain.len() { ", provided that its apps have ended" } else { "" };
    match reshaping(&old.root, &new.root) {
        Some(change) => change + proviso,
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
    // A refresh keeps the old children first, and in their order.
    let is_gone = |&(at, child): &(usize, &QueueSettings)| new.children.get(at).is_none_or(|it| it.name != child.name);
    let removed = old.children.iter().enumerate().find(is_gone).map(|(_, it)| format!("removes the queue {}", it.name));
    removed
        .or_else(|| new.children.get(old.children.len()).map(|queue| format!("adds the queue {}", queue.name)))
        .or_else(|| old.children.iter().zip(&new.children).find_map(|(old, new)| reshaping(old, new)))
}
