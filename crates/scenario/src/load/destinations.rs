//! Apps that the settings, once known, will turn away.

use std::collections::HashSet;

use super::classes::Class;
use super::entries::{Entries, Value};
use super::opportunistic;
use crate::catalog::own;
use crate::order::set_of;
use crate::problem::{Problems, quoted};
use crate::{Action, JobClass, ProblemKind, Scenario, Section};

/// The lists that make apps, each `None` if it is absent.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub apps: Option<&'a [Value<'a>]>,
    pub traces: Option<&'a [Value<'a>]>,
    pub classes: Option<&'a [Value<'a>]>,
}

/// `positions` has each app's place among those written.
pub(super) fn check(
    scenario: &Scenario,
    positions: &[usize],
    classes: &[Class],
    written: Written<'_>,
    problems: &mut Problems,
) {
    let (mut apps, mut queues, mut traced_queues) = (Vec::new(), Vec::new(), HashSet::new());
    for (app, &position) in scenario.apps.iter().zip(positions).filter(|(app, _)| app.class.is_none()) {
        let Some(value) = written.apps.and_then(|apps| apps.get(position)) else {
            // Of a trace's many jobs, the first in each queue speaks for the rest.
            let trace = written.traces.and_then(<[_]>::first).filter(|_| traced_queues.insert(app.queue.as_str()));
            queues.extend(trace.map(|trace| (&app.queue, &app.name, Section::Top, trace)));
            continue;
        };
        apps.push((app, Section::App(position), value));
        queues.push((&app.queue, &app.name, Section::App(position), value));
    }
    for Class { described: JobClass { name, entry, .. }, queues: named, sample } in classes {
        let value = &written.classes.unwrap_or_default()[*entry];
        apps.push((sample, Section::Workload(*entry), value));
        named.iter().for_each(|queue| queues.push((queue, name, Section::Workload(*entry), value)));
    }
    check_queue_names(scenario, queues, problems);
    opportunistic::check_tasks(scenario, apps.into_iter(), problems);
}

/// An unknown queue is Hadoop's to reject, but it is more often a slip than a test of that.
///
/// `written` has each queue's name with who names it, and where.
fn check_queue_names(
    scenario: &Scenario,
    written: Vec<(&String, &String, Section, &Value<'_>)>,
    problems: &mut Problems,
) {
    let admission = &scenario.settings.admission;
    let is_mapped = |queue: &str| !admission.mappings.is_empty() && (admission.mappings_override || queue == "default");
    let refreshed = scenario.events.iter().filter_map(|event| match &event.action {
        Action::Refresh(Ok(settings)) => Some(&**settings),
        _ => None,
    });
    let queues = refreshed.chain([&scenario.settings]).flat_map(|settings| settings.root.walk());
    let creators = scenario.settings.root.walk().filter(|(_, queue)| queue.admission.creation.is_some());
    let creators = set_of(creators.map(|(path, _)| path));
    let is_creatable = |queue: &str| queue.match_indices('.').any(|(dot, _)| creators.contains(&queue[..dot]));
    let leaves = queues.filter(|(_, queue)| queue.is_leaf());
    let names = set_of(leaves.flat_map(|(path, queue)| [path, queue.name.clone()]));
    for (queue, app, section, value) in
        written.into_iter().filter(|(queue, ..)| !names.contains(*queue) && !is_mapped(queue) && !is_creatable(queue))
    {
        let hint = problems.suggest(queue, names.iter().map(String::as_str));
        let message = format!("There is no leaf queue {}, so {} will be rejected.", quoted(queue), quoted(app));
        if let Some(mut entries) = Entries::of(value, section, problems) {
            entries.report(own::APP_QUEUE.key, ProblemKind::Doubtful.because(message).with_hint(hint));
        }
    }
}
