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
    match first_addition(&old.root, &new.root) {
        Some(name) => format!("adds the queue {name}"),
        None if new.preemption.enabled && !old.preemption.enabled => "turns preemption on".into(),
        None if old.preemption.enabled && !new.preemption.enabled => "turns preemption off".into(),
        None if old.policy != new.policy => "changes the policy".into(),
        None if old.root != new.root => "changes the queues’ settings".into(),
        None if old != new => "changes the scheduler’s settings".into(),
        None => "changes nothing".into(),
    }
}

fn first_addition<'a>(old: &QueueSettings, new: &'a QueueSettings) -> Option<&'a str> {
    // A refresh keeps the old children first, and in their order.
    let added = new.children.get(old.children.len()).map(|queue| queue.name.as_str());
    added.or_else(|| old.children.iter().zip(&new.children).find_map(|(old, new)| first_addition(old, new)))
}
