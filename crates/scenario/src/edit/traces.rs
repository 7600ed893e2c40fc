//! Changing the jobs of `[[traces]]`.

use std::collections::{HashMap, HashSet};

use toml_edit::{Item, Table, Value};

use super::{Document, List, tree};
use crate::catalog::{Setting, own, workload};
use crate::load::{EXPECT, GHOST, LESSON, SWEEP, VARIANTS, WORKLOADS};
use crate::trace::{self, COLUMNS, Cells, JOB_COLUMNS, TRACES};
use crate::{Field, Section};

impl Document {
    pub fn has_traces(&self) -> bool {
        tree::length(self.root().get(TRACES)) > 0
    }

    /// Apps that stand in for their jobs stay.
    pub fn remove_traces(&mut self) {
        self.toml.remove(TRACES);
        if !self.toml.contains_key("apps") && self.count(List::Workloads) == 0 {
            // Left out, they would be supplied.
            self.toml.insert("apps", toml_edit::Array::new().into());
        }
    }

    /// Leaves the cluster and its settings: all that makes apps goes, and all that may speak of them or of their times.
    pub fn remove_workload(&mut self) {
        let keys = [&own::DURATION, &workload::SEED, &workload::SEEDS, &workload::MEASURES].map(|setting| setting.key);
        let tables = ["apps", TRACES, WORKLOADS, "events", VARIANTS, GHOST, LESSON, EXPECT, SWEEP];
        keys.into_iter().chain(tables).for_each(|key| _ = self.toml.remove(key));
        self.heading.clear();
    }

    /// Those of `[[apps]]` and of traces.
    pub fn all_app_names(&self) -> HashSet<String> {
        self.app_names().flatten().chain(self.traced_jobs().iter().map(|rows| rows[0][0].into())).collect()
    }

    fn trace_texts(&self) -> impl Iterator<Item = &str> {
        let traces = self.root().get(TRACES);
        (0..tree::length(traces)).filter_map(move |index| traces?.get(index)?.get(workload::TRACE_JOBS.key)?.as_str())
    }

    /// The rows of each job. Those from a mistake on are left out.
    fn traced_jobs(&self) -> Vec<Vec<Cells<&str>>> {
        let mut jobs = Vec::<Vec<_>>::new();
        for text in self.trace_texts() {
            _ = trace::read(text, &mut |&cells| {
                match jobs.last_mut().filter(|_| cells[0].is_empty()) {
                    Some(rows) => rows.push(cells),
                    None => jobs.push(vec![cells]),
                }
                Ok(())
            });
        }
        jobs
    }

    /// Changes the first row of each job.
    pub(crate) fn rewrite_traced_jobs(&mut self, change: &mut dyn FnMut(&mut Cells<String>)) {
        self.rewrite_rows(&mut |row| {
            if !row[0].is_empty() {
                change(row);
            }
        });
    }

    pub(super) fn rewrite_hosts_of_traces(&mut self, change: &dyn Fn(&str) -> String) {
        if self.trace_texts().any(|text| text.contains(own::TASK_HOSTS.key)) {
            self.rewrite_rows(&mut |[.., hosts]| *hosts = change(hosts));
        }
    }

    /// A trace with a mistake stays as it is.
    fn rewrite_rows(&mut self, change: &mut dyn FnMut(&mut Cells<String>)) {
        for index in 0..tree::length(self.root().get(TRACES)) {
            let entry = tree::child_mut(self.root_mut(), TRACES).and_then(|traces| traces.get_mut(index));
            let Some(jobs) = entry.and_then(|entry| tree::child_mut(entry, workload::TRACE_JOBS.key)) else { continue };
            let mut rows = Vec::new();
            let outcome = trace::read(jobs.as_str().unwrap_or_default(), &mut |cells| {
                let mut row = cells.map(String::from);
                change(&mut row);
                rows.push(row);
                Ok(())
            });
            if outcome.is_ok() && !rows.is_empty() {
                let text = trace::write(&rows);
                *jobs = format!("'''\n{text}'''").parse::<Value>().unwrap_or_else(|_| text.into()).into();
            }
        }
    }

    /// Gives a job of a trace an entry in `[[apps]]`, which stands in for it and can be edited. Returns its position.
    pub fn write_out_job(&mut self, name: &str) -> Option<usize> {
        self.find_app(name).or_else(|| {
            let app = app(self.traced_jobs().iter().find(|rows| rows[0][0] == name)?);
            Some(self.append(List::Apps, app))
        })
    }

    /// Replaces the traces by `[[apps]]`, in the same order.
    pub(super) fn write_out_traces(&mut self) {
        let mut written: HashMap<_, _> = self.app_names().flatten().zip(0..).collect();
        let (mut apps, mut moved) = (Vec::new(), Vec::new());
        for rows in self.traced_jobs() {
            let stand_in = written.remove(rows[0][0]).inspect(|&index| moved.push(index));
            let stand_in = stand_in.and_then(|index| tree::section(self.root(), &Section::App(index)).cloned());
            apps.push(stand_in.and_then(|app| app.into_table().ok()).unwrap_or_else(|| app(&rows)));
        }
        moved.sort_unstable();
        for index in moved.into_iter().rev() {
            // Without its name, it takes no event with it.
            self.unset(&Field::new(Section::App(index), own::APP_NAME.key));
            self.remove(&Section::App(index));
        }
        apps.into_iter().for_each(|app| _ = self.append(List::Apps, app));
        self.toml.remove(TRACES);
    }
}

fn app(rows: &[Cells<&str>]) -> Table {
    let fill = |table: &mut Item, columns: &[(&str, &Setting)], cells: &[&str]| {
        for ((_, setting), cell) in columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            let is_list = setting.key == own::TASK_HOSTS.key;
            let value =
                if is_list { cell.split_ascii_whitespace().collect() } else { tree::typed(Some(setting), cell) };
            match setting.key.split_once('.') {
                Some((outer, key)) => table[outer][key] = value.into(),
                None => table[setting.key] = value.into(),
            }
        }
    };
    let mut app = Item::Table(Table::new());
    fill(&mut app, &COLUMNS[..JOB_COLUMNS], &rows[0]);
    for cells in rows.iter().map(|row| &row[JOB_COLUMNS..]).filter(|cells| cells.iter().any(|cell| !cell.is_empty())) {
        let mut tasks = Item::Table(Table::new());
        fill(&mut tasks, &COLUMNS[JOB_COLUMNS..], cells);
        tree::push(&mut app, "tasks", tasks.into_table().unwrap_or_default());
    }
    app.into_table().unwrap_or_default()
}
