//! The decision log, as the JSON Lines of `docs/scenario-format.md`.

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{AppEvent, AppId, ContainerEvent, Decision, Eviction, NodeEvent, Overuse, Table};

use crate::{Entry, Observer, Simulation, State};

/// Writes each decision as a line of `text`, which its owner may empty at any time.
#[derive(Clone, Debug)]
pub struct Log {
    pub text: String,
    /// As JSON strings.
    app_names: Table<AppId, String>,
}

/// Runs a scenario, and returns its whole log.
pub fn of(scenario: Arc<Scenario>) -> String {
    let mut log = Log::new(&scenario);
    Simulation::new(scenario).run(&mut log);
    log.text
}

/// The word by which the log names a decision.
pub fn event_name(decision: &Decision) -> &'static str {
    match decision {
        Decision::Container(ContainerEvent::Allocate { .. }, _) => "allocate",
        Decision::Container(ContainerEvent::Reserve, _) => "reserve",
        Decision::Container(ContainerEvent::Unreserve, _) => "unreserve",
        Decision::Container(ContainerEvent::Mark { .. }, _) => "mark",
        Decision::Container(ContainerEvent::Killable, _) => "killable",
        Decision::Container(ContainerEvent::Unmark, _) => "unmark",
        Decision::Container(ContainerEvent::Kill(_), _) => "kill",
        Decision::Container(ContainerEvent::Finish, _) => "finish",
        Decision::Container(ContainerEvent::Release(_), _) => "release",
        Decision::Container(ContainerEvent::Promote, _) => "promote",
        Decision::Container(ContainerEvent::Node(event), _) => match event {
            NodeEvent::Enqueue => "enqueue",
            NodeEvent::Start => "start",
            NodeEvent::Refuse(_) => "refuse",
            NodeEvent::Evict(_) => "evict",
            NodeEvent::Pause { .. } => "pause",
            NodeEvent::Resume => "resume",
        },
        Decision::App(AppEvent::Submit(_), _) => "app-submit",
        Decision::App(AppEvent::Reject(_), _) => "app-reject",
        Decision::App(AppEvent::Finish, _) => "app-finish",
        Decision::App(AppEvent::Fail(_), _) => "app-fail",
        Decision::App(AppEvent::Kill | AppEvent::TimeOut(_), _) => "app-kill",
    }
}

fn cause(event: NodeEvent) -> Option<&'static str> {
    match event {
        NodeEvent::Evict(Eviction::MakeRoom(_)) => Some("make-room"),
        NodeEvent::Evict(Eviction::CannotPause(_)) => Some("cannot-pause"),
        NodeEvent::Evict(Eviction::Shed { .. }) => Some("shed"),
        NodeEvent::Evict(Eviction::Overuse(Overuse::Memory { .. })) => Some("memory-use"),
        NodeEvent::Evict(Eviction::Overuse(Overuse::Cpu { .. })) => Some("cpu-use"),
        NodeEvent::Evict(Eviction::OutOfMemory(_)) => Some("out-of-memory"),
        NodeEvent::Pause { is_ignored: true, .. } => Some("ignored"),
        _ => None,
    }
}

fn quoted(name: &str) -> String {
    serde_json::Value::from(name).to_string()
}

impl Log {
    pub fn new(scenario: &Scenario) -> Self {
        Self { text: String::new(), app_names: scenario.apps.iter().map(|app| quoted(&app.name)).collect() }
    }

    #[inline]
    fn number(&mut self, before: &str, number: impl itoa::Integer) {
        self.text.push_str(before);
        self.text.push_str(itoa::Buffer::new().format(number));
    }
}

impl Observer for Log {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let app = match &entry.decision {
            Decision::Container(_, container) => container.id.app,
            Decision::App(_, app) => *app,
        };
        self.number("{\"t\":", entry.at);
        self.text.extend([",\"event\":\"", event_name(&entry.decision), "\",\"app\":", &self.app_names[app]]);
        if let Decision::Container(event, container) = &entry.decision {
            self.number(",\"attempt\":", container.id.attempt);
            self.number(",\"container\":", container.id.number);
            self.number(",\"node\":\"n", container.node.0 + 1);
            self.number("\",\"memory\":", container.size.memory);
            self.number(",\"vcores\":", container.size.vcores);
            if container.is_opportunistic() {
                self.text.push_str(",\"execution\":\"opportunistic\"");
            }
            if let ContainerEvent::Node(event) = *event
                && let Some(cause) = cause(event)
            {
                self.text.extend([",\"cause\":\"", cause, "\""]);
            }
        }
        match entry.decision {
            Decision::App(AppEvent::Submit(arrival), _) if arrival.mapping.is_some() || arrival.is_founder => {
                self.text.extend([",\"queue\":", &quoted(&state.scheduler.queues()[arrival.queue].path)]);
            }
            Decision::App(AppEvent::TimeOut(_), _) => self.text.push_str(",\"cause\":\"lifetime\""),
            _ => {}
        }
        if let Some(task) = entry.task {
            self.number(",\"group\":", task.group);
            self.number(",\"task\":", task.index);
        }
        self.text.push_str("}\n");
    }
}
