//! Many apps as the rows of a `[[traces]]` table, which a page reads without a pause.

use std::collections::HashMap;

use headroom_scenario::trace::{self, Cells};
use headroom_scenario::units::{format_size, format_time};

use crate::parts::{App, Tasks};

/// Up to so many get `[[apps]]` tables, which the forms list.
pub(crate) const MOST_TABLES: usize = 200;

#[derive(Default)]
pub(crate) struct Rows(Vec<Cells<String>>);

impl Rows {
    /// Returns whether rows can say all that there is to say of it.
    pub fn add(&mut self, name: &str, app: &App, hosts: &HashMap<&str, usize>) -> bool {
        let is_plain = |tasks: &Tasks| {
            let Tasks { count, memory, vcores, duration, priority, stage, hosts, label, .. } = tasks.clone();
            *tasks == Tasks { count, memory, vcores, duration, priority, stage, hosts, label, ..Tasks::default() }
        };
        let texts = [&app.queue, &app.user].into_iter().chain(app.tasks.iter().map(|tasks| &tasks.label)).flatten();
        let fits = texts.map(String::as_str).chain([name]).all(trace::fits);
        if !(fits && app.is_from_trace && app.tasks.iter().all(is_plain)) {
            return false;
        }
        let (memory, vcores) = app.master.unzip();
        let mut job = [
            name.into(),
            cell(app.queue.as_ref()),
            cell(app.user.as_ref()),
            format_time(app.submit),
            cell(app.priority),
            cell(memory.map(format_size)),
            cell(vcores.filter(|&vcores| vcores != 1)),
        ];
        for tasks in app.tasks.iter().map(Some).chain(app.tasks.is_empty().then_some(None)) {
            let group = tasks.map(|tasks| {
                let nodes: Vec<_> =
                    tasks.hosts.iter().filter_map(|host| Some(format!("n{}", hosts.get(&**host)?))).collect();
                [
                    tasks.count.to_string(),
                    format_size(tasks.memory),
                    cell(Some(tasks.vcores).filter(|&vcores| vcores != 1)),
                    cell(tasks.duration.map(format_time)),
                    cell(tasks.priority),
                    cell(tasks.stage),
                    cell(tasks.label.as_ref()),
                    nodes.join(" "),
                ]
            });
            let mut cells = std::mem::take(&mut job).into_iter().chain(group.unwrap_or_default());
            self.0.push(std::array::from_fn(|_| cells.next().unwrap_or_default()));
        }
        true
    }

    pub fn toml(&self) -> String {
        if self.0.is_empty() {
            String::new()
        } else {
            format!("\n[[traces]]\njobs = '''\n{}'''\n", trace::write(&self.0))
        }
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
