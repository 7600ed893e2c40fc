//! The parts of a parsed scenario, each read once all that it depends on is known.

use headroom_scheduler::{AppId, Millis, Release, Table};
use toml::de::DeTable;

use super::apps::Workload;
use super::classes::Drawing;
use super::cluster::Cluster;
use super::configuration::{add_supplied_queues, configure};
use super::destinations::{self, Written};
use super::entries::{Entries, Value};
use super::resources::CustomResources;
use super::syntax::parse;
use super::{Supplied, TOP_TABLES, VARIANTS, WORKLOADS, events, ghost, node_policy, policy, properties, supply};
use crate::catalog::{Scope, own, queue, releases, workload, yarn};
use crate::dice::Seed;
use crate::hadoop::{self, Config, Properties};
use crate::problem::Problems;
use crate::trace::TRACES;
use crate::{App, Problem, ProblemKind, Scenario, Section, limits};

pub(super) fn read(
    document: &DeTable<'_>,
    seed: Option<u32>,
    supplied: &mut Supplied,
    problems: &mut Problems,
) -> Option<Scenario> {
    let mut top = Entries::new(document, 0..0, Section::Top, problems);
    check_version(&mut top).map_err(|problem| top.report(own::VERSION.key, problem)).ok()?;
    top.allow_only(Scope::Top, &TOP_TABLES);
    ghost::check(&mut top);
    let duration = top.whole(&own::DURATION) as Millis;
    let written_seed = top.whole(&workload::SEED) as u32;
    let (seed, vary) = (Seed(seed.unwrap_or(written_seed).into()), top.number(&workload::VARY) / 100.0);
    check_comparison(&mut top);
    let (policy, scheduler_policy) = policy::read(&mut top);
    let mut properties = read_properties(document, &mut top);
    let written_events = top.list("events", "events", limits::EVENTS);
    let mut cluster = read_cluster(&mut top, &properties, written_events.unwrap_or_default(), supplied);

    let written = Written {
        apps: top.list("apps", "apps", limits::APPS),
        traces: top.list(TRACES, TRACES, limits::WORKLOADS),
        classes: top.list(WORKLOADS, WORKLOADS, limits::WORKLOADS),
    };
    let mut workload = Workload::read(written.apps.unwrap_or_default(), &mut cluster, top.problems);
    if let Some(traces) = written.traces {
        workload.read_traces(traces, &mut cluster, top.problems);
    }
    if let Some(classes) = written.classes {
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

    if written.apps.or(written.traces).or(written.classes).is_none() && is_configured {
        let text = supplied.apps.insert(supply::apps(&settings, &cluster.nodes, top.problems));
        workload =
            read_supplied(text, "apps", top.problems, |apps, problems| Workload::read(apps, &mut cluster, problems));
    }
    for (user, groups) in workload.groups.entries() {
        if settings.admission.groups.get(user).is_none() {
            settings.admission.groups.set(user, groups.clone());
        }
    }
    if written.classes.is_some() {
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
        destinations::check(&scenario, &positions, &workload.classes, written, problems);
    }
    Some(scenario)
}

fn check_version(top: &mut Entries<'_, '_>) -> Result<(), Problem> {
    let version = top.whole(&own::VERSION);
    if version <= limits::VERSION {
        return Ok(());
    }
    let message = format!("This scenario has format {version}. This Headroom reads up to format {}.", limits::VERSION);
    Err(ProblemKind::BadInput.because(message).with_hint("Use a newer Headroom.".to_owned()))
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

/// With the vendor's defaults.
fn read_properties(document: &DeTable<'_>, top: &mut Entries<'_, '_>) -> Properties {
    let release = Release::named(top.choice(&own::RELEASE)).unwrap_or_default();
    let mut properties = properties::flatten(document, release, top.problems);
    for (setting, value) in releases::vendor_defaults(top.choice(&own::VENDOR)) {
        properties.set_if_absent(setting.property(), (*value).into(), None);
    }
    if let Some(problem) = hadoop::asynchronous_by_default(&properties) {
        top.report(own::RELEASE.key, problem);
    }
    properties
}

fn read_cluster(
    top: &mut Entries<'_, '_>,
    properties: &Properties,
    events: &[Value<'_>],
    supplied: &mut Supplied,
) -> Cluster {
    let declared = properties.get(&yarn::RESOURCE_TYPES.property()).map(|property| property.value.as_str());
    let resources = CustomResources::declared(declared, top.problems);
    let mut cluster = match top.list("nodes", "nodes", limits::NODES) {
        Some(groups) => Cluster::read(groups, resources, top.problems),
        None => {
            let text = supplied.nodes.insert(supply::nodes(&mut Config { properties, problems: top.problems }));
            read_supplied(text, "nodes", top.problems, |groups, problems| Cluster::read(groups, resources, problems))
        }
    };
    cluster.read_additions(events, top.problems);
    cluster.read_labels(top);
    cluster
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
