//! Whom a claim is about, in one scenario.

use headroom_analysis::accounts::Accounts;
use headroom_analysis::view::Subject;
use headroom_scenario::{Action, Scenario, did_you_mean, quoted};
use headroom_scheduler::{AppId, Container, Id, NodeId, QueueId};
use headroom_sim::State;

use super::Who;
use crate::trial::app_scope;
use crate::{Measure, Scope};

#[derive(Clone, Debug)]
pub(super) enum Target {
    Cluster,
    /// With all below it.
    Queue(QueueId),
    /// In order.
    Apps(Vec<AppId>),
    Node(NodeId),
    /// In any attempt.
    Container(AppId, u32),
}

impl Target {
    /// The error is for the user.
    pub fn find(who: &Who, scenario: &Scenario) -> Result<Self, String> {
        let unknown = |kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>| {
            let hint = did_you_mean(name, known).unwrap_or_default();
            format!("There is no {kind} {}. {hint}", quoted(name)).trim_end().to_owned()
        };
        let no_app = |name| unknown("app", name, &mut scenario.apps.ids().map(|app| app_scope(scenario, app)));
        let apps = |is_so: &dyn Fn(AppId) -> bool| scenario.apps.ids().filter(|&app| is_so(app)).collect::<Vec<_>>();
        match who {
            Who::Scope(Scope::Cluster) => Ok(Self::Cluster),
            Who::Scope(Scope::Queue(name)) => {
                let (mut scheduler, mut events) = (scenario.scheduler(), scenario.events.iter().collect::<Vec<_>>());
                events.sort_by_key(|event| event.at);
                for event in events {
                    if let Action::Refresh(Ok(settings)) = &event.action {
                        scheduler.handle_refresh(settings);
                    }
                }
                let queues = || scheduler.queues().entries();
                let named: Vec<_> = queues().filter(|(_, it)| *it.path == **name || it.name() == name).collect();
                match named[..] {
                    [(queue, _)] => Ok(Self::Queue(queue)),
                    [] => Err(unknown("queue", name, &mut queues().flat_map(|(_, it)| [it.name(), &it.path]))),
                    _ => Err(format!("Several queues are named {}. Give its path.", quoted(name))),
                }
            }
            Who::Scope(Scope::User(name)) => match scenario.users.entries().find(|(_, user)| *user == name) {
                Some((user, _)) => Ok(Self::Apps(apps(&|app| scenario.apps[app].user == user))),
                None => Err(unknown("user", name, &mut scenario.users.iter().map(String::as_str))),
            },
            Who::Scope(Scope::App(name)) => {
                let found = apps(&|app| scenario.apps[app].name == *name || app_scope(scenario, app) == name);
                let exists = !found.is_empty() || scenario.classes.iter().any(|class| class.name == *name);
                exists.then_some(Self::Apps(found)).ok_or_else(|| no_app(name))
            }
            Who::Container(name, number) => {
                let found = apps(&|app| scenario.apps[app].name == *name);
                found.first().map(|&app| Self::Container(app, *number)).ok_or_else(|| no_app(name))
            }
            Who::Node(name) => match Subject::parse(name) {
                Some(Subject::Node(node)) if (node as usize) < scenario.nodes.len() => Ok(Self::Node(NodeId(node))),
                _ => Err(format!("There is no node {}. They run from n1 to n{}.", quoted(name), scenario.nodes.len())),
            },
        }
    }

    pub fn has(&self, state: State<'_>, container: &Container) -> bool {
        match self {
            Self::Cluster => true,
            Self::Queue(queue) => state.scheduler.ancestry(container.queue).any(|above| above == *queue),
            Self::Apps(apps) => apps.binary_search(&container.id.app).is_ok(),
            Self::Node(node) => container.node == *node,
            Self::Container(app, number) => (container.id.app, container.id.number) == (*app, *number),
        }
    }

    /// What to select on the page.
    pub fn subject(&self) -> Option<Subject> {
        match self {
            Self::Queue(queue) => Some(Subject::Queue(queue.0)),
            Self::Apps(apps) if apps.len() == 1 => Some(Subject::App(apps[0].0)),
            Self::Container(app, _) => Some(Subject::App(app.0)),
            Self::Node(node) => Some(Subject::Node(node.0)),
            Self::Cluster | Self::Apps(_) => None,
        }
    }

    pub fn measure(&self, state: State<'_>, accounts: &Accounts, measure: Measure) -> Option<f64> {
        let figures = match *self {
            Self::Cluster | Self::Queue(QueueId::ROOT) => accounts.of_cluster(state),
            Self::Apps(ref apps) => accounts.of_apps(state, apps),
            Self::Queue(queue) => {
                let is_below = |leaf| state.scheduler.ancestry(leaf).any(|above| above == queue);
                let apps =
                    state.scenario.apps.ids().filter(|&app| accounts.leaf_named(state, app).is_some_and(is_below));
                match state.scheduler.queues().get(queue.index())?.is_leaf() {
                    true => accounts.of_leaf(state, queue, &apps.collect::<Vec<_>>()),
                    false => accounts.of_apps(state, &apps.collect::<Vec<_>>()),
                }
            }
            Self::Node(_) | Self::Container(..) => return None,
        };
        figures.get(measure)
    }
}
