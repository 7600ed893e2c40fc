//! A seed's apps, written out.

use toml_edit::{Array, DocumentMut, Item, Table};

use super::tree;
use super::{Document, List};
use crate::catalog::{self, Kind, Scope, Setting, own, workload};
use crate::load::{PRESETS, VARIANTS, WORKLOADS};
use crate::{App, Loaded, Problem, Scenario, Section, load_with_seed, units};

/// The scenario without seeds, traces, workloads or variants, and with the same run. A seed that is given replaces its own.
pub fn expand(text: &str, seed: Option<u32>) -> Result<String, Vec<Problem>> {
    let Loaded { scenario, problems, supplied } = load_with_seed(text, seed);
    let scenario = scenario.ok_or(problems)?;
    let mut document = Document::parse(text).map_err(|problem| vec![problem])?;
    // Real Hadoop is supplied with nothing.
    document.write_supplied(&supplied);
    document.write_out_traces();

    let written: std::collections::HashMap<_, _> = document.app_names().flatten().zip(0..).collect();
    for app in scenario.apps.iter() {
        if let Some(&position) = written.get(&app.name) {
            document.rewrite_varied(position, app);
        }
    }
    let presets: DocumentMut = PRESETS.parse().unwrap_or_default();
    let templates: Vec<_> = (scenario.classes.iter())
        .map(|class| {
            template(presets.get(&class.preset), tree::section(document.root(), &Section::Workload(class.entry)))
        })
        .collect();
    let mut generated: Vec<_> = scenario.apps.iter().filter_map(|app| Some((app.class?, app))).collect();
    crate::sort_by_rank(&mut generated, |&(class, _)| (0, class));
    for (class, app) in generated {
        document.append(List::Apps, job(&templates[class], app, &scenario));
    }
    if scenario.apps.is_empty() {
        document.toml.insert("apps", Array::new().into());
    }
    let of_seeds = [&workload::SEED, &workload::VARY, &workload::SEEDS, &workload::MEASURES].map(|it| it.key);
    of_seeds.into_iter().chain([WORKLOADS, VARIANTS]).for_each(|key| _ = document.toml.remove(key));
    Ok(document.to_string())
}

impl Document {
    /// Leaves alone what the seed did not change.
    fn rewrite_varied(&mut self, position: usize, app: &App) {
        let mut write = |setting: &Setting, section: Section, value: u64| {
            let field = setting.of(section);
            let before = self.get(&field).or(setting.default.map(String::from));
            if before.and_then(|text| setting.whole(&text).ok()) != Some(value as i64) {
                // The app was read from this document, so it has a place in it.
                _ = self.set(&field, &value.to_string());
            }
        };
        write(&own::APP_SUBMIT, Section::App(position), app.submit);
        for (group, tasks) in app.tasks.iter().enumerate() {
            write(&own::TASK_COUNT, Section::Tasks(position, group), tasks.count.into());
            if let Some(duration) = tasks.duration {
                write(&own::TASK_DURATION, Section::Tasks(position, group), duration);
            }
        }
    }
}

/// The keys of an app that a class has, as values on one line each.
fn template(preset: Option<&Item>, entry: Option<&Item>) -> Table {
    let mut table = Table::new();
    for key in [&own::APP_NAME, &own::APP_QUEUE, &own::APP_USER, &own::APP_SUBMIT].map(|setting| setting.key) {
        table.insert(key, "".into());
    }
    for (key, item) in [preset, entry].into_iter().flatten().filter_map(Item::as_table_like).flat_map(|it| it.iter()) {
        if let Ok(value) = item.clone().into_value()
            && catalog::in_scope(Scope::Workload).all(|setting| setting.key != key)
        {
            table.insert(key, value.decorated(" ", "").into());
        }
    }
    table
}

fn job(template: &Table, app: &App, scenario: &Scenario) -> Table {
    let mut job = Item::Table(template.clone());
    for (setting, text) in
        [(&own::APP_NAME, &app.name), (&own::APP_QUEUE, &app.queue), (&own::APP_USER, &scenario.users[app.user])]
    {
        job[setting.key] = text.as_str().into();
    }
    let master = app.master.unwrap_or_default();
    fill(&mut job, &own::APP_SUBMIT, app.submit as i64);
    fill(&mut job, &own::APP_PRIORITY, app.priority.into());
    fill(&mut job, &own::MASTER_MEMORY, master.memory);
    fill(&mut job, &own::MASTER_VCORES, master.vcores);
    for (position, tasks) in app.tasks.iter().enumerate() {
        let group = &mut job["tasks"][position];
        fill(group, &own::TASK_COUNT, tasks.count.into());
        fill(group, &own::TASK_MEMORY, tasks.size.memory);
        fill(group, &own::TASK_VCORES, tasks.size.vcores);
        fill(group, &own::TASK_DURATION, tasks.duration.unwrap_or_default() as i64);
        fill(group, &own::TASK_PRIORITY, tasks.priority.into());
        fill(group, &own::TASK_STAGE, tasks.stage.into());
        fill(group, &own::TASK_NOT_BEFORE, tasks.not_before as i64);
        fill(group, &own::TASK_PROMOTE_AFTER, tasks.promote_after.unwrap_or_default() as i64);
    }
    job.into_table().unwrap_or_default()
}

/// Puts what was drawn in the place of its distribution, if the key is written.
fn fill(table: &mut Item, setting: &Setting, drawn: i64) {
    let keys: Vec<_> = setting.key.split('.').collect();
    if let Some(value) = tree::descend_mut(table, &keys).and_then(Item::as_value_mut) {
        let decor = value.decor().clone();
        *value = match setting.kind {
            Kind::Size { .. } => units::format_size(drawn).into(),
            Kind::Time => units::format_time(drawn.unsigned_abs()).into(),
            _ => drawn.into(),
        };
        *value.decor_mut() = decor;
    }
}
