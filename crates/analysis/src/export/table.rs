//! CSV: a row for each decision.

use std::borrow::Cow;

use csv::{Writer, WriterBuilder};
use headroom_scheduler::Decision;
use headroom_sim::log::event_name;
use headroom_sim::{Entry, State};
use serde::Serialize;

const HEADER: &str = "t,event,app,queue,user,attempt,container,node,memory,vcores,execution,group,task\n";

pub(super) struct Table(Writer<Vec<u8>>);

#[derive(Default, Serialize)]
struct Row<'a> {
    t: u64,
    event: &'a str,
    app: Cow<'a, str>,
    queue: Cow<'a, str>,
    user: Cow<'a, str>,
    attempt: Option<u32>,
    container: Option<u32>,
    node: Option<String>,
    memory: Option<i64>,
    vcores: Option<i64>,
    execution: &'a str,
    group: Option<u32>,
    task: Option<u32>,
}

impl Table {
    pub fn new() -> Self {
        Self::after(HEADER.into())
    }

    fn after(written: Vec<u8>) -> Self {
        Self(WriterBuilder::new().has_headers(false).from_writer(written))
    }

    pub fn record(&mut self, state: State<'_>, entry: &Entry) {
        let (app, leaf, row) = match &entry.decision {
            Decision::App(_, app) => {
                let named = || state.scheduler.find_queue(&state.scenario.apps[*app].queue).ok();
                (*app, state.scheduler.app(*app).map(|app| app.queue).or_else(named), Row::default())
            }
            Decision::Container(_, container) => {
                let row = Row {
                    attempt: Some(container.id.attempt),
                    container: Some(container.id.number),
                    node: Some(format!("n{}", container.node.0 + 1)),
                    memory: Some(container.size.memory),
                    vcores: Some(container.size.vcores),
                    execution: if container.is_opportunistic() { "opportunistic" } else { "guaranteed" },
                    ..Row::default()
                };
                (container.id.app, Some(container.queue), row)
            }
        };
        let app = &state.scenario.apps[app];
        let row = Row {
            t: entry.at,
            event: event_name(&entry.decision),
            app: as_text(&app.name),
            queue: as_text(leaf.map_or(&app.queue, |leaf| &state.scheduler.queues()[leaf].path)),
            user: as_text(&state.scenario.users[app.user]),
            group: entry.task.map(|task| task.group),
            task: entry.task.map(|task| task.index),
            ..row
        };
        self.0.serialize(row).expect("a flat row can be written to memory");
    }

    pub fn take(&mut self) -> String {
        let Self(writer) = std::mem::replace(self, Self::after(Vec::new()));
        writer.into_inner().ok().and_then(|bytes| String::from_utf8(bytes).ok()).expect("only text was written")
    }
}

/// An apostrophe keeps a spreadsheet from taking a name for a formula, a number, a date or a truth value.
///
/// Where semicolons or tabs part the cells, a formula could also begin after one of those.
pub fn as_text(name: &str) -> Cow<'_, str> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let is_date = name.ends_with(|last: char| last.is_ascii_digit())
        && name.get(..3).is_some_and(|start| MONTHS.iter().any(|month| month.eq_ignore_ascii_case(start)));
    let is_truth = ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(name));
    let name = match name.contains([';', '\t']) {
        true => Cow::from(name.replace(';', ";'").replace('\t', "\t'")),
        false => Cow::from(name),
    };
    if name.starts_with(char::is_alphabetic) && !is_date && !is_truth { name } else { format!("'{name}").into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        for name in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "1e5", "MARCH1", "True"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        assert_eq!(["etl", "données", "a;=1"].map(as_text), ["etl", "données", "a;'=1"]);
    }
}
