//! Why: an answer about any thing at any moment of a run. docs/explanations.md lists them.
//!
//! Nothing here works a rule out. A wait is told from the scheduler's probe, a round from its trace, and a heartbeat
//! by replaying it with an observer.

mod admission;
mod case;
mod configuration;
mod explanation;
mod fixes;
mod heartbeat;
mod inquiry;
mod keys;
mod node_line;
mod overdraft;
mod rejection;
mod report;
mod round;
mod victim;
mod waiting;

pub(crate) use case::number;
pub use explanation::{Explanation, Filling, Key, Line, Mark, Milestone, Table, Vessel};
pub use fixes::{Aim, Change, Effect, Fixes, Goal, Lead, Outcome, Quest, Remedy, Trial, amend};
use headroom_scheduler::{AppId, ContainerEvent, ContainerId, Decision, NodeId, QueueId, RequestKey};
use headroom_sim::TaskId;
pub(crate) use inquiry::Inquiry;
pub use report::{Report, ReportedFix, as_option};

use crate::Recording;
use crate::view::{Moment, Subject};

impl Recording {
    /// Answers the question that a thing raises at a moment. Without one, it says what waits and what preemption does.
    pub fn explain(&mut self, moment: Moment, subject: Option<Subject>) -> Explanation {
        let (moment, mut inquiry) = (self.reachable(moment), self.inquiry());
        let scenario = inquiry.words.scenario;
        match subject {
            Some(subject) if subject.app().is_some_and(|app| app as usize >= scenario.apps.len()) => {
                inquiry.overview(moment)
            }
            Some(Subject::App(app)) => inquiry.app(moment, AppId(app)),
            Some(Subject::Container { app, attempt, number }) => {
                inquiry.container(moment, ContainerId { app: AppId(app), attempt, number })
            }
            Some(Subject::Task { app, group, index }) => inquiry.task(moment, TaskId { app: AppId(app), group, index }),
            Some(Subject::Node(node)) if (node as usize) < scenario.nodes.len() => inquiry.node(moment, NodeId(node)),
            Some(Subject::Queue(queue)) => inquiry.queue(moment, QueueId(queue)),
            _ => inquiry.overview(moment),
        }
    }

    /// Explains the last decision that has been made by `moment`: by its heartbeat, its round, its victim or its app.
    pub fn explain_decision(&mut self, moment: Moment) -> Explanation {
        let (moment, mut inquiry) = (self.reachable(moment), self.inquiry());
        let Some(&record) = inquiry.journal.around(moment, inquiry.history).past().last() else {
            return inquiry.overview(moment);
        };
        let (event, container) = match record.decision {
            Decision::App(_, app) => return inquiry.app(record.moment, app),
            Decision::Container(event, container) => (event, container),
        };
        match (event, record.beating_node()) {
            (ContainerEvent::Allocate { .. } | ContainerEvent::Reserve, Some(node)) => {
                inquiry.heartbeat(record.moment.at, node)
            }
            (ContainerEvent::Allocate { promised: Some(_), .. } | ContainerEvent::Unmark, _) => {
                inquiry.round(record.moment.at, None)
            }
            (
                ContainerEvent::Mark { .. }
                | ContainerEvent::Killable
                | ContainerEvent::Kill(_)
                | ContainerEvent::Node(_),
                _,
            ) => inquiry.container(record.moment, container.id),
            _ => Explanation::new("decision", inquiry.words.caption(&[record])).asking("What happened?"),
        }
    }

    /// An answer for each request that waits at a moment, with its app.
    pub fn explain_waits(&mut self, moment: Moment) -> Vec<(AppId, RequestKey, Explanation)> {
        self.inquiry().look(moment, |case, state| {
            let apps = state.scenario.apps.ids().filter_map(|app| case.scheduler.app(app));
            let requests = apps.flat_map(|app| waiting::open_requests(app).map(move |key| (app, key)));
            requests.map(|(app, key)| (app.id, key, case.explain_wait(state, app, key, None))).collect()
        })
    }

    /// Reads the name of an app, a container such as `etl#12`, a node or a queue. The error is for the user.
    pub fn subject_named(&mut self, name: &str) -> Result<Subject, String> {
        let words = self.inquiry().words;
        report::subject_named(words.scenario, words.queue_paths, name)
    }
}
