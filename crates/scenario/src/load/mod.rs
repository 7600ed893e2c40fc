//! From the text of a scenario to its types.

mod apps;
mod arrivals;
mod census;
mod classes;
mod cluster;
mod distribution;
mod entries;
mod events;
mod ghost;
mod node_policy;
mod opportunistic;
mod policy;
mod properties;
mod resources;
mod submitters;
mod supply;
mod syntax;
mod traces;

use std::collections::HashSet;

use headroom_scheduler::settings::Settings;
use headroom_scheduler::{AppId, Millis, Release, Table};
use toml::de::DeTable;

use self::apps::Workload;
use self::classes::{Class, Drawing};
pub(crate) use self::classes::{PRESETS, WORKLOADS};
use self::cluster::Cluster;
use self::entries::{Entries, Value};
pub(crate) use self::ghost::{GHOST, ghost_field};
pub(crate) use self::properties::{TABLES, canonical};
pub use self::supply::Supplied;
pub use self::syntax::check_size;
use self::syntax::parse;
pub(crate) use self::syntax::{check_toml_size, syntax_error};
use crate::catalog::{Scope, Setting, own, queue, releases, workload, yarn};
use crate::dice::Seed;
use crate::hadoop::{self, Config, Properties, Property};
use crate::order::set_of;
use crate::problem::{Problems, quoted};
use crate::trace::TRACES;
use crate::{Action, App, JobClass, Problem, ProblemKind, Scenario, Section, limits};
use resources::CustomResources;

pub(crate) const VARIANTS: &str = "variants";
/// These two tables are read only by what checks and sweeps a scenario.
pub const EXPECT: &str = "expect";
pub const SWEEP: &str = "sweep";
/// Only `headroom_lessons` reads it.
pub const LESSON: &str = "lesson";
pub(crate) const TOP_TABLES: [&str; 16] = [
    "hadoop",
    "scheduler",
    "preemption",
    "queues",
    "nodes",
    "labels",
    "apps",
    "events",
    "policy",
    WORKLOADS,
    TRACES,
    VARIANTS,
    GHOST,
    LESSON,
    EXPECT,
    SWEEP,
];

/// Tells without parsing it.
pub fn has_lesson(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("[lesson]"))
}

#[derive(Clone, Debug)]
pub struct Loaded {
    /// `None` if any problem is an error.
    pub scenario: Option<Scenario>,
    /// Errors first.
    pub problems: Vec<Problem>,
    pub supplied: Supplied,
}

impl Loaded {
    pub fn into_result(self) -> Result<Scenario, Vec<Problem>> {
        self.scenario.ok_or(self.problems)
    }
}

/// Reads a scenario, supplies what it leaves out, and finds all that is wrong with it.
pub fn load(text: &str) -> Loaded {
    load_with_seed(text, None)
}

/// Like [`load`], but a seed that is given replaces the scenario's own.
pub fn load_with_seed(text: &str, seed: Option<u32>) -> Loaded {
    let mut problems = Problems::default();
    let mut supplied = Supplied::default();
    let scenario = match parse(text) {
        Ok(document) => read(&document, seed, &mut supplied, &mut problems),
        Err(problem) => {
            problems.push(problem);
            None
        }
    };
    Loaded { scenario: scenario.filter(|_| problems.errors() == 0), problems: problems.finish(), supplied }
}

/// The Hadoop properties that a text sets, each with its place.
pub(crate) fn properties_of(text: &str) -> Properties {
    properties::flatten(&parse(text).unwrap_or_default(), Release::default(), &mut Problems::default())
}

/// Whether the text is TOML at all.
pub fn check_syntax(text: &str) -> Result<(), Problem> {
    parse(text).map(drop)
}

fn read(
    document: &DeTable<'_>,
    seed: Option<u32>,
    supplied: &mut Supplied,
    problems: &mut Problems,
) -> Option<Scenario> {
    let mut top = Entries::new(document, 0..0, Section::Top, problems);
    let version = top.whole(&own::VERSION);
    if version > limits::VERSION {
        let message =
            format!("This scenario has format {version}. This Headroom reads up to format {}.", limits::VERSION);
        top.report(
            own::VERSION.key,
            ProblemKind::BadInput.because(message).with_hint("Use a newer Headroom.".to_owned()),
        );
        return None;
    }
    top.allow_only(Scope::Top, &TOP_TABLES);
    ghost::check(&mut top);
    let duration = top.whole(&own::DURATION) as Millis;
    let written_seed = top.whole(&workload::SEED) as u32;
    let (seed, vary) = (Seed(seed.unwrap_or(written_seed).into()), top.number(&workload::VARY) / 100.0);
    check_comparison(&mut top);
    let (policy, scheduler_policy) = policy::read(&mut top);
    let release = Release::named(top.choice(&own::RELEASE)).unwrap_or_default();
    let mut properties = properties::flatten(document, release, top.problems);
    for (setting, value) in releases::vendor_defaults(top.choice(&own::VENDOR)) {
        properties.set_if_absent(setting.property(), (*value).into(), None);
    }
    if let Some(problem) = hadoop::asynchronous_by_default(&properties) {
        top.report(own::RELEASE.key, problem);
    }

    let declared = properties.get(&yarn::RESOURCE_TYPES.property()).map(|property| property.value.as_str());
    let resources = CustomResources::declared(declared, top.problems);
    let mut cluster = match top.list("nodes", "nodes", limits::NODES) {
        Some(groups) => Cluster::read(groups, resources, top.problems),
        None => {
            let text =
                supplied.nodes.insert(supply::nodes(&mut Config { properties: &properties, problems: top.problems }));
            read_supplied(text, "nodes", top.problems, |groups, problems| Cluster::read(groups, resources, problems))
        }
    };
    let written_events = top.list("events", "events", limits::EVENTS);
    cluster.read_additions(written_events.unwrap_or_default(), top.problems);
    cluster.read_labels(&mut top);
    let written_apps = top.list("apps", "apps", limits::APPS);
    let mut workload = Workload::read(written_apps.unwrap_or_default(), &mut cluster, top.problems);
    let traces = top.list(TRACES, TRACES, limits::WORKLOADS);
    if let Some(traces) = traces {
        workload.read_traces(traces, &mut cluster, top.problems);
    }
    let written_classes = top.list(WORKLOADS, WORKLOADS, limits::WORKLOADS);
    if let Some(classes) = written_classes {
        Drawing { workload: &mut workload, cluster: &mut cluster, duration, seed, draws: limits::DRAWS }
            .read(classes, top.problems);
    }

    let errors_elsewhere = top.problems.errors();
    let has_tables = properties::imply_children(document, &mut properties, top.problems);
    if !has_tables && properties.get(&queue::CHILDREN.of_queue("root").key).is_none() {
        let of_apps = workload.apps.iter().filter(|(_, app)| app.class.is_none()).map(|(_, app)| &app.queue);
        let named = of_apps.chain(workload.classes.iter().flat_map(|class| &class.queues));
        let text = supplied.queues.insert(supply::queues(named.map(String::as_str), top.problems));
        add_supplied_queues(text, &mut properties);
    }
    // With a queue's table misspelt, all that could be said of the tree would follow from that.
    let unheard = &mut Problems::default();
    let listener = if top.problems.errors() == errors_elsewhere { &mut *top.problems } else { unheard };
    let (settings, heartbeat_interval) = configure(&mut properties, &cluster, &workload, listener);
    let mut settings = settings.under(scheduler_policy);
    let is_configured = top.problems.errors() == errors_elsewhere;
    node_policy::apply(&mut top, workload.apps.iter().any(|(_, app)| app.has_profile()), &mut settings.node_manager);

    if written_apps.or(traces).or(written_classes).is_none() && is_configured {
        let text = supplied.apps.insert(supply::apps(&settings, &cluster.nodes, top.problems));
        workload =
            read_supplied(text, "apps", top.problems, |apps, problems| Workload::read(apps, &mut cluster, problems));
    }
    for (user, groups) in workload.groups.entries() {
        if settings.admission.groups.get(user).is_none() {
            settings.admission.groups.set(user, groups.clone());
        }
    }
    if written_classes.is_some() {
        workload.spread_over_leaves(&settings, seed);
    }
    workload.sort();
    let is_imported = !top.choice(&own::IMPORTED_NAMES).is_empty();
    if seed != Seed(0) {
        workload.jitter(vary, seed, is_imported);
        workload.sort();
    }
    let (positions, apps): (Vec<usize>, Vec<App>) = workload.apps.into_iter().unzip();
    let apps: Table<AppId, App> = apps.into_iter().collect();

    let events = match written_events {
        Some(events) => {
            let start = is_configured.then(|| events::Running { properties, settings: settings.clone() });
            events::read(events, &cluster, &apps, start, top.problems)
        }
        None => Vec::new(),
    };
    let Cluster { nodes, racks, partitions, attributes, .. } = cluster;
    let (racks, users) = (racks.table, workload.users.table);
    let scenario = Scenario {
        duration,
        heartbeat_interval,
        settings,
        policy,
        partitions,
        racks,
        attributes,
        nodes,
        users,
        apps,
        classes: workload.classes.iter().map(|class| class.described.clone()).collect(),
        events,
    };
    if is_configured {
        let (mut apps, mut queues, mut traced_queues) = (Vec::new(), Vec::new(), HashSet::new());
        for (app, &position) in scenario.apps.iter().zip(&positions).filter(|(app, _)| app.class.is_none()) {
            let Some(value) = written_apps.and_then(|written| written.get(position)) else {
                // Of a trace's many jobs, the first in each queue speaks for the rest.
                let trace = traces.and_then(<[_]>::first).filter(|_| traced_queues.insert(app.queue.as_str()));
                queues.extend(trace.map(|trace| (&app.queue, &app.name, Section::Top, trace)));
                continue;
            };
            apps.push((app, Section::App(position), value));
            queues.push((&app.queue, &app.name, Section::App(position), value));
        }
        for Class { described: JobClass { name, entry, .. }, queues: named, sample } in &workload.classes {
            let value = &written_classes.unwrap_or_default()[*entry];
            apps.push((sample, Section::Workload(*entry), value));
            named.iter().for_each(|queue| queues.push((queue, name, Section::Workload(*entry), value)));
        }
        check_queue_names(&scenario, queues, problems);
        opportunistic::check_tasks(&scenario, apps.into_iter(), problems);
    }
    Some(scenario)
}

/// A run does not use these keys. What a variant sets is checked when it is applied.
fn check_comparison(top: &mut Entries<'_, '_>) {
    top.whole(&workload::SEEDS);
    top.names(&workload::MEASURES);
    for (index, value) in top.list(VARIANTS, VARIANTS, limits::VARIANTS).unwrap_or_default().iter().enumerate() {
        if let Some(mut variant) = Entries::of(value, Section::Variant(index), top.problems) {
            variant.allow_only(Scope::Variant, &[]);
            variant.name(&workload::VARIANT_NAME);
        }
    }
}

fn configure(
    properties: &mut Properties,
    cluster: &Cluster,
    workload: &Workload,
    problems: &mut Problems,
) -> (Settings, Millis) {
    let has_constraints =
        workload.apps.iter().flat_map(|(_, app)| &app.tasks).any(|tasks| !tasks.constraints.is_empty());
    if has_constraints {
        properties.set_if_absent(yarn::CONSTRAINTS.property(), "scheduler".into(), None);
    }
    let has_labels = cluster.partitions.len() > 1;
    if has_labels {
        properties.set_if_absent(yarn::LABELS_ENABLED.property(), "true".into(), None);
    }
    let mut config = Config { properties, problems };
    let settings = hadoop::settings(&mut config, &cluster.partitions, &cluster.resources.names);
    if has_constraints && config.global(&yarn::CONSTRAINTS, Setting::choice) != "scheduler" {
        let message = format!("Tasks with `constraints` need `{}` to be `scheduler`.", yarn::CONSTRAINTS.key);
        config.report(yarn::CONSTRAINTS.field(), ProblemKind::BadInput.because(message));
    }
    if has_labels && !settings.labels_enabled {
        let problem = ProblemKind::Refused.because("Node labels are turned off, but some nodes have one.");
        config.report(yarn::LABELS_ENABLED.field(), problem);
    }
    hadoop::audit(&mut config, hadoop::outline(&settings.root), properties.iter());
    (settings, config.millis(&yarn::HEARTBEAT_INTERVAL))
}

/// Reads a list that Headroom wrote. Only a limit can go wrong there, and it has no place in the user's text.
fn read_supplied<T>(
    text: &str,
    key: &str,
    problems: &mut Problems,
    read: impl FnOnce(&[Value<'_>], &mut Problems) -> T,
) -> T {
    let document = parse(text).unwrap_or_default();
    let list = document.get(key).and_then(|list| list.get_ref().as_array());
    let mut found = Problems::default();
    let part = read(list.map_or(&[], |list| list), &mut found);
    found.finish().into_iter().for_each(|problem| problems.push(Problem { span: None, field: None, ..problem }));
    part
}

fn add_supplied_queues(text: &str, properties: &mut Properties) {
    let (document, ignored) = (parse(text).unwrap_or_default(), &mut Problems::default());
    let mut queues = properties::flatten(&document, properties.release, ignored);
    properties::imply_children(&document, &mut queues, ignored);
    for Property { name, value, .. } in queues.iter().cloned() {
        properties.set_if_absent(name, value, None);
    }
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
    let queues = refreshed.chain([&scenario.settings]).flat_map(|settings| hadoop::walk(&settings.root));
    let creators = hadoop::walk(&scenario.settings.root).filter(|(_, queue)| queue.admission.creation.is_some());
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
