//! The inspector's side of a [`Scene`]: a file for each kind of selection.

mod app;
mod container;
mod locality;
mod node;
mod queue;
mod real_use;
mod run;
mod stay;
mod story;
mod task;

use headroom_scheduler::{AppId, NodeId, QueueId};
use headroom_sim::TaskId;

use crate::Tint;
use crate::scene::Scene;
use crate::units::grouped;
use crate::view::{Details, Figure, Phrase, Row, Section, Subject};

/// A longer list is cut, and its heading says so.
const MOST_ROWS: usize = 10;

impl Scene<'_> {
    pub(crate) fn details(&self) -> Details {
        let details = match self.query.selection {
            None => self.run_details(),
            Some(Subject::Container { .. }) => self.container_details(),
            Some(Subject::Task { app, group, index }) => self.task_details(TaskId { app: AppId(app), group, index }),
            Some(Subject::App(app)) => self.app_details(AppId(app)),
            Some(Subject::Node(node)) => self.node_details(NodeId(node)),
            Some(Subject::Rack(node)) => self.rack_details(self.run.layout.group(NodeId(node))),
            Some(Subject::Queue(queue)) => self.queue_details(QueueId(queue)),
        };
        let app = self.query.selection.and_then(Subject::app).map(AppId);
        Details {
            live_app: app
                .and_then(|app| self.scheduler.app(app))
                .map(|app| self.words.scenario.apps[app.id].name.clone()),
            waiting: self.waiting_subjects(),
            wants: self.wants(),
            sections: details.sections.into_iter().filter(|section| !section.rows.is_empty()).collect(),
            ..details
        }
    }
}

fn row(label: impl Into<Phrase>, value: impl Into<Phrase>) -> Row {
    Row { tint: None, label: label.into(), value: value.into() }
}

fn tinted_row(tint: Tint, label: impl Into<Phrase>, value: impl Into<Phrase>) -> Row {
    Row { tint: Some(tint), ..row(label, value) }
}

fn section(title: &str, rows: impl IntoIterator<Item = Row>) -> Section {
    Section { title: title.into(), note: String::new(), rows: rows.into_iter().collect() }
}

/// A section with a row for each item, as far as there is room.
fn list<T>(title: &str, items: impl IntoIterator<Item = T>, row: impl FnMut(T) -> Row) -> Section {
    let mut items = items.into_iter();
    let shown = section(title, items.by_ref().take(MOST_ROWS).map(row));
    match items.count() {
        0 => shown,
        more => Section { note: format!("first {MOST_ROWS} of {}", grouped((MOST_ROWS + more) as u64)), ..shown },
    }
}

fn figure(value: String, label: impl Into<String>) -> Figure {
    Figure { operator: None, value, label: label.into() }
}

fn joined(operator: char, figure: Figure) -> Figure {
    Figure { operator: Some(operator), ..figure }
}
