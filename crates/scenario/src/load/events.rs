//! What happens during a run: kills, lost and added nodes and queue refreshes.

use std::collections::HashMap;

use headroom_scheduler::policy::Policy;
use headroom_scheduler::settings::Settings;
use headroom_scheduler::{AppId, Lineup, Millis, Release, Resources, Scheduler, Table};

use super::census::Census;
use super::cluster::Cluster;
use super::entries::{Entries, Value};
use super::policy;
use super::properties::{TABLES, flatten};
use crate::catalog::{self, Scope, Setting, own, queue, scheduler, yarn};
use crate::hadoop::{self, Config, Properties};
use crate::order::sort_by_rank;
use crate::problem::{Problems, quoted};
use crate::{Action, App, Event, Problem, ProblemKind, Refused, Section, limits};

/// A running ResourceManager or NodeManager keeps the value that it started with.
static READ_AT_START: &[&Setting] = &[
    &yarn::RESOURCE_TYPES,
    &yarn::CONSTRAINTS,
    &scheduler::CALCULATOR,
    &scheduler::MULTI_NODE,
    &scheduler::SORTING_POLICIES,
    &yarn::MINIMUM_MEMORY,
    &yarn::MINIMUM_VCORES,
    &yarn::MAXIMUM_APP_PRIORITY,
    &yarn::HEARTBEAT_INTERVAL,
    &yarn::ACLS_ENABLED,
    &yarn::GROUPS,
    &yarn::LIFETIME_INTERVAL,
    &yarn::OPPORTUNISTIC,
    &yarn::NODES_USED,
    &yarn::PLACEMENTS,
    &yarn::RANKING_INTERVAL,
    &yarn::LOAD_MEASURE,
    &yarn::LIMIT_DEVIATIONS,
    &yarn::LOWEST_LIMIT,
    &yarn::HIGHEST_LIMIT,
    &yarn::NODE_QUEUE_LENGTH,
    &yarn::NODE_QUEUE_POLICY,
    &yarn::PAUSE,
    &yarn::VIRTUAL_MEMORY_CHECK,
    &yarn::ELASTIC_MEMORY,
    &yarn::VIRTUAL_MEMORY_RATIO,
    &catalog::policy::EXECUTOR,
    &catalog::policy::NODE_RULES,
    &catalog::policy::OVERSUBSCRIPTION,
    &catalog::policy::MEND_OVERTAKING,
    &catalog::policy::SAMPLE_INTERVAL,
    &catalog::policy::ALLOCATION_THRESHOLD,
    &catalog::policy::PREEMPTION_THRESHOLD,
    &catalog::policy::MEMORY_ALLOCATION,
    &catalog::policy::MEMORY_PREEMPTION,
    &catalog::policy::CPU_ALLOCATION,
    &catalog::policy::CPU_PREEMPTION,
    &catalog::policy::CPU_COUNT,
    &catalog::policy::OVERSUBSCRIPTION_RATIO,
];

/// The configuration that refreshes change.
pub(super) struct Running {
    pub properties: Properties,
    pub settings: Settings,
}

/// `start` is `None` if the configuration has errors, which each refresh would only repeat.
pub(super) fn read(
    values: &[Value<'_>],
    cluster: &Cluster,
    apps: &Table<AppId, App>,
    start: Option<Running>,
    problems: &mut Problems,
) -> Vec<Event> {
    let release = start.as_ref().map_or_else(Release::default, |running| running.settings.release);
    let by_name: HashMap<_, _> = apps.entries().map(|(id, app)| (app.name.as_str(), id)).collect();
    let mut events = Vec::new();
    let mut refreshes = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let Some(mut event) = Entries::of(value, Section::Event(index), problems) else { continue };
        event.allow_only(Scope::Event, &[]);
        let at = event.whole(&own::EVENT_AT) as Millis;
        event.flag(&own::EVENT_FORKED);
        let actions = [&own::KILL_APP, &own::REMOVE_NODE, &own::ADD_NODE, &own::SET];
        if actions.iter().filter(|action| event.get(action.key).is_some()).count() != 1 {
            let message = "An event needs exactly one of `kill-app`, `remove-node`, `add-node` and `set`.";
            event.report("", ProblemKind::BadInput.because(message));
        } else if let Some(name) = event.name(&own::KILL_APP) {
            match by_name.get(name.as_ref()) {
                Some(&app) => events.push((index, Event { at, action: Action::KillApp(app) })),
                None => {
                    let hint = event.problems.suggest(&name, apps.iter().map(|app| app.name.as_str()));
                    let problem = ProblemKind::BadInput.because(format!("There is no app {}.", quoted(&name)));
                    event.report(own::KILL_APP.key, problem.with_hint(hint));
                }
            }
        } else if let Some(name) = event.name(&own::REMOVE_NODE) {
            match cluster.node(&name) {
                Ok(node) => events.push((index, Event { at, action: Action::RemoveNode(node) })),
                Err(problem) => event.report(own::REMOVE_NODE.key, problem),
            }
        } else if let Some(nodes) = cluster.added.get(&index) {
            events.push((index, Event { at, action: Action::AddNodes(nodes.clone()) }));
        } else if let Some(changes) = changes(&mut event, release) {
            refreshes.push((at, index, changes));
        }
    }
    sort_by_rank(&mut refreshes, |&(at, index, _)| (at, index));
    if let Some(mut running) = start.filter(|_| !refreshes.is_empty()) {
        let partitions = cluster.partitions.iter().cloned().collect();
        let mut idle = Scheduler::new(&running.settings, &partitions, &Table::default(), &[], Lineup::BASIC);
        let (mut work, mut census) = (0, Census::new(cluster, &events));
        for (later, (at, index, changes)) in (0..refreshes.len()).rev().zip(refreshes) {
            let Some(mut event) = Entries::of(&values[index], Section::Event(index), problems) else { continue };
            let size = running.size();
            work += size + changes.iter().len();
            if work.saturating_add(later.saturating_mul(size)) > limits::QUEUE_SHARES {
                let message = "There are too many `set` events for a configuration of this size.";
                event.report(own::SET.key, ProblemKind::BadInput.because(message));
                break;
            }
            let action =
                Action::Refresh(running.refresh(&changes, &mut idle, cluster, census.before(at, index), &mut event));
            events.push((index, Event { at, action }));
        }
    }
    sort_by_rank(&mut events, |&(index, _)| (0, index));
    events.into_iter().map(|(_, event)| event).collect()
}

fn changes(event: &mut Entries<'_, '_>, release: Release) -> Option<Properties> {
    let Some(tables) = event.get(own::SET.key)?.get_ref().as_table() else {
        let message = "`set` must hold settings, as in set.queues.\"root.a\".user-limit-factor = 2.";
        event.report(own::SET.key, ProblemKind::BadInput.because(message));
        return None;
    };
    let known: Vec<&str> = TABLES.iter().map(|&(name, _)| name).chain(["policy"]).collect();
    for key in tables.keys().filter(|key| !known.contains(&key.get_ref().as_ref())) {
        event.unknown(key.get_ref(), key.span(), &known);
    }
    Some(flatten(tables, release, event.problems))
}

fn amend_policy(event: &mut Entries<'_, '_>, old: Policy) -> Policy {
    let section = event.field("").section;
    let Some(written) = event.get("set.policy").and_then(|table| Entries::of(table, section, event.problems)) else {
        return old;
    };
    let mut written = written.with_prefix("set.policy.");
    for setting in catalog::in_scope(Scope::Policy).filter(|setting| setting.is_read_at_start()) {
        if written.get(setting.key).is_some() {
            written.report(setting.key, needs_restart(setting));
        }
    }
    policy::amend(&mut written, old)
}

fn needs_restart(setting: &Setting) -> Problem {
    ProblemKind::Doubtful.because(format!("A refresh does not change `{}`. That takes a restart.", setting.key))
}

impl Setting {
    /// Whether a `set` event leaves it as it was.
    pub fn is_read_at_start(&self) -> bool {
        READ_AT_START.iter().any(|&other| std::ptr::eq(other, self))
    }
}

impl Running {
    /// What one refresh costs, in the unit of [`limits::QUEUE_SHARES`].
    fn size(&self) -> usize {
        let shares: usize = self.settings.root.walk().map(|(_, queue)| queue.shares.len()).sum();
        shares
            .max(self.properties.iter().map(|property| property.name.len() + property.value.len()).sum::<usize>() / 256)
    }

    /// `idle` has had the refreshes so far, but no app.
    fn refresh(
        &mut self,
        changes: &Properties,
        idle: &mut Scheduler,
        cluster: &Cluster,
        sizes: &[Resources],
        event: &mut Entries<'_, '_>,
    ) -> Result<Box<Settings>, Refused> {
        let mut properties = self.properties.clone();
        for change in changes.iter() {
            properties.set(change.clone());
        }
        let mut found = Problems::default();
        let mut config = Config { properties: &properties, problems: &mut found };
        let settings = hadoop::refresh(&mut config, &cluster.partitions, sizes, &self.settings);
        let (is_readable, queues) = (config.problems.errors() == 0, idle.queues().len());
        if is_readable {
            idle.handle_refresh(&settings);
            if let Some(&Some(refusal)) = idle.refreshes().last() {
                hadoop::report_refusal(&mut config, refusal, &settings, idle.queues());
            }
        }
        let leaves_traces = is_readable && (idle.is_half_refreshed() || idle.queues().len() > queues);
        // The state of a queue that this refresh removes is what lets it go.
        let before = hadoop::outline(&self.settings.root);
        let is_state = |name: &str| {
            catalog::resolve(name)
                .is_some_and(|it| it.setting == &queue::STATE && it.queue.is_some_and(|path| before.contains_key(path)))
        };
        hadoop::audit(&mut config, hadoop::outline(&settings.root), changes.iter().filter(|it| !is_state(&it.name)));
        for setting in READ_AT_START.iter().filter(|setting| changes.get(&setting.property()).is_some()) {
            config.report(setting.field(), needs_restart(setting));
        }

        let mut refusal = None;
        for problem in found.finish() {
            let is_of_this_event = problem.field.as_ref().is_some_and(|field| changes.get(&field.key).is_some());
            if problem.is_error() {
                refusal.get_or_insert_with(|| problem.message.clone());
            }
            let problem = match problem.kind {
                ProblemKind::Refused => {
                    let effect =
                        if leaves_traces { "but only after changing the queues" } else { "so it changes nothing" };
                    let message = format!("Hadoop refuses this refresh, {effect}. {}", problem.message);
                    Problem { kind: ProblemKind::Doubtful, message, ..problem }
                }
                ProblemKind::BadInput => problem,
                _ if is_of_this_event => problem,
                _ => continue,
            };
            match is_of_this_event {
                true => {
                    let field = event.field(own::SET.key);
                    event.problems.push(problem.about(field));
                }
                false => event.report(own::SET.key, problem),
            }
        }
        let policy = amend_policy(event, settings.policy.clone());
        let settings = settings.under(policy);
        if let Some(reason) = refusal {
            let reloads = is_readable || self.is_readable(cluster, sizes);
            return Err(Refused { reason, file: is_readable.then(|| Box::new(settings)), reloads });
        }
        *self = Self { properties, settings: settings.clone() };
        Ok(Box::new(settings))
    }

    fn is_readable(&self, cluster: &Cluster, sizes: &[Resources]) -> bool {
        let mut config = Config { properties: &self.properties, problems: &mut Problems::default() };
        hadoop::refresh(&mut config, &cluster.partitions, sizes, &self.settings);
        config.problems.errors() == 0
    }
}
