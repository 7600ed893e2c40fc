//! Apps and their tasks.

use std::collections::HashSet;
use std::hash::Hash;

use headroom_scheduler::settings::ByName;
use headroom_scheduler::{Constraint, Execution, Millis, NodeId, RackId, Resources, UserId};
use toml::de::DeValue;

use super::classes::Class;
use super::cluster::{Cluster, Names, check_rack_name};
use super::entries::{Entries, Value};
use crate::catalog::{Scope, Setting, own};
use crate::order::sort_by_rank;
use crate::problem::{Problems, quoted};
use crate::{App, MasterKind, Problem, ProblemKind, Profile, Section, TaskGroup, limits};

#[derive(Default)]
pub(super) struct Workload {
    /// In file order, each with its position there, or that of its workload. A trace's jobs count from [`limits::APPS`].
    pub apps: Vec<(usize, App)>,
    pub users: Names<UserId>,
    pub names: HashSet<String>,
    /// As the first app of each user states them.
    pub groups: ByName<Vec<String>>,
    pub classes: Vec<Class>,
    tasks: u64,
    task_groups: usize,
}

/// What a written app states, and a generated one is given.
#[derive(Default)]
pub(super) struct Identity<'a> {
    pub name: String,
    pub queue: String,
    pub user: &'a str,
    pub submit: Millis,
}

impl Workload {
    pub fn read(apps: &[Value<'_>], cluster: &mut Cluster, problems: &mut Problems) -> Self {
        let mut workload = Self { apps: Vec::with_capacity(apps.len()), ..Self::default() };
        workload.names.reserve(apps.len());
        for (index, value) in apps.iter().enumerate() {
            let Some(mut entries) = Entries::of(value, Section::App(index), problems) else { continue };
            let name = entries.name(&own::APP_NAME);
            let fault = match &name {
                None if entries.get(own::APP_NAME.key).is_none() => Some("This app needs a `name`.".to_owned()),
                Some(name) if !workload.names.insert(name.to_string()) => {
                    Some(format!("Two apps are named {}.", quoted(name)))
                }
                _ => None,
            };
            if let Some(fault) = fault {
                entries.report(own::APP_NAME.key, ProblemKind::BadInput.because(fault));
            }
            entries.allow_only(Scope::App, &["tasks"]);
            entries.flag(&own::APP_FORKED);
            let identity = Identity {
                name: name.unwrap_or_default().into(),
                queue: entries.name(&own::APP_QUEUE).unwrap_or_default().into(),
                user: &entries.name(&own::APP_USER).unwrap_or_default(),
                submit: entries.whole(&own::APP_SUBMIT) as Millis,
            };
            let app = workload.app(&mut entries, identity, cluster);
            workload.apps.push((index, app));
        }
        workload
    }

    pub fn count_group(&mut self, tasks: u32) {
        (self.tasks, self.task_groups) = (self.tasks + u64::from(tasks), self.task_groups + 1);
    }

    pub fn check_size(&self) -> Result<(), Problem> {
        match () {
            () if self.apps.len() > limits::APPS => Err(limits::too_many(limits::APPS, "apps")),
            () if self.task_groups > limits::TASK_GROUPS => Err(limits::too_many(limits::TASK_GROUPS, "task groups")),
            () if self.tasks > limits::TASKS => Err(limits::too_many(limits::TASKS as usize, "tasks")),
            () => Ok(()),
        }
    }

    /// By submit time, then file order. Written apps come first, then those of traces, then generated ones by class.
    pub fn sort(&mut self) {
        sort_by_rank(&mut self.apps, |(position, app)| {
            (app.submit, app.class.map_or(*position, |it| 2 * limits::APPS + it))
        });
    }

    pub fn app(&mut self, app: &mut Entries<'_, '_>, identity: Identity<'_>, cluster: &mut Cluster) -> App {
        let groups = app.list("tasks", "apps.tasks", usize::MAX).unwrap_or_default();
        let mut tasks = Vec::with_capacity(groups.len());
        for (position, group) in groups.iter().enumerate() {
            if let Some(mut group) = app.task_group(group, position) {
                tasks.push(self.task_group(&mut group, cluster));
            }
        }
        let (blacklisted_hosts, blacklisted_racks) = blacklist(app, cluster);
        let groups = app.names(&own::APP_GROUPS);
        // Empty text says that the user is known, and in no group.
        let is_told = !groups.is_empty() || app.get(own::APP_GROUPS.key).is_some_and(|it| it.get_ref().is_str());
        if is_told && self.groups.get(identity.user).is_none() {
            match self.groups.entries().len() < limits::GROUPED_USERS {
                true => self.groups.set(identity.user, groups.into_iter().map(String::from).collect()),
                false => app.report(own::APP_GROUPS.key, limits::too_many(limits::GROUPED_USERS, "users with groups")),
            }
        }
        App {
            name: identity.name,
            queue: identity.queue,
            user: self.users.intern(identity.user),
            submit: identity.submit,
            priority: app.whole(&own::APP_PRIORITY) as i32,
            lifetime: app.optional_whole(&own::APP_LIFETIME).filter(|&time| time > 0).map(|time| (time + 999) / 1000),
            master: master(app),
            master_kind: master_kind(app),
            hands_back: app.flag(&own::APP_HANDS_BACK),
            oversubscribes: app.flag(&own::APP_OVERSUBSCRIBES),
            blacklisted_hosts,
            blacklisted_racks,
            tasks,
            class: None,
        }
    }

    pub fn task_group(&mut self, group: &mut Entries<'_, '_>, cluster: &mut Cluster) -> TaskGroup {
        group.allow_only(Scope::Tasks, &[]);
        let count = group.whole(&own::TASK_COUNT) as u32;
        let was_within_limits = self.check_size().is_ok();
        self.count_group(count);
        if was_within_limits && let Err(problem) = self.check_size() {
            group.report(own::TASK_COUNT.key, problem);
        }
        let label = group.name(&own::TASK_LABEL).map(String::from);
        let execution = match group.choice(&own::TASK_EXECUTION) {
            "opportunistic" => Execution::Opportunistic,
            _ => Execution::Guaranteed,
        };
        let is_unknown = |label: &&str| cluster.partitions.iter().all(|known| known.label != *label);
        if let Some(label) = label.as_deref().filter(is_unknown).filter(|_| execution == Execution::Guaranteed) {
            let problem = cluster.unknown_label(label, "so this request will fail its app", group.problems);
            group.report(own::TASK_LABEL.key, problem);
        }
        let size = Resources::new(group.whole(&own::TASK_MEMORY), group.whole(&own::TASK_VCORES));
        TaskGroup {
            count,
            size: cluster.resources.read(group, &own::TASK_RESOURCES, size),
            constraints: constraints(group, cluster),
            duration: group.optional_whole(&own::TASK_DURATION).map(|duration| duration as Millis),
            priority: group.whole(&own::TASK_PRIORITY) as i32,
            stage: group.whole(&own::TASK_STAGE) as i32,
            not_before: group.whole(&own::TASK_NOT_BEFORE) as Millis,
            hosts: hosts(group, cluster),
            racks: racks(group, cluster),
            relax_locality: group.flag(&own::TASK_RELAX_LOCALITY),
            rack_local_slowdown: group.number(&own::TASK_RACK_SLOWDOWN),
            off_switch_slowdown: group.number(&own::TASK_REMOTE_SLOWDOWN),
            label,
            execution,
            promote_after: group.optional_whole(&own::TASK_PROMOTE_AFTER).map(|wait| wait as Millis),
            memory_use: profile(group, &own::TASK_MEMORY_USE),
            cpu_use: profile(group, &own::TASK_CPU_USE),
        }
    }
}

fn profile(group: &mut Entries<'_, '_>, setting: &Setting) -> Profile {
    let Some(value) = group.get(setting.key).map(Value::get_ref) else { return Profile::default() };
    let profile = match value.is_integer() || value.is_float() {
        true => Err("write a percentage in quotes, as in \"40%\"".to_owned()),
        false => Profile::parse(&group.names(setting)),
    };
    let problem = |cause| ProblemKind::BadInput.because(format!("`{}`: {cause}.", setting.key));
    profile.map_err(|cause| group.report(setting.key, problem(cause))).unwrap_or_default()
}

fn master(app: &mut Entries<'_, '_>) -> Option<Resources> {
    match app.get(own::APP_MASTER.key).map(Value::get_ref) {
        Some(DeValue::Boolean(false)) => return None,
        None | Some(DeValue::Boolean(true)) => {}
        Some(DeValue::Table(size)) => {
            for key in size.keys().filter(|key| !matches!(key.get_ref().as_ref(), "memory" | "vcores")) {
                app.unknown(
                    &format!("am.{}", key.get_ref()),
                    key.span(),
                    &[own::MASTER_MEMORY.key, own::MASTER_VCORES.key],
                );
            }
        }
        Some(_) => {
            let message = "`am` must be a size, as in { memory = \"2GB\", vcores = 1 }, or false.";
            app.report(own::APP_MASTER.key, ProblemKind::BadInput.because(message));
        }
    }
    Some(Resources::new(app.whole(&own::MASTER_MEMORY), app.whole(&own::MASTER_VCORES)))
}

fn master_kind(app: &mut Entries<'_, '_>) -> MasterKind {
    let slow_start = app.number(&own::APP_SLOW_START);
    match app.choice(&own::APP_KIND) {
        "mapreduce" => MasterKind::MapReduce { slow_start },
        "pool" => MasterKind::Pool,
        _ => MasterKind::Stages,
    }
}

fn constraints(group: &mut Entries<'_, '_>, cluster: &mut Cluster) -> Vec<Constraint> {
    let constraints = group.terms(&own::TASK_CONSTRAINTS);
    if constraints.is_empty() {
        return constraints;
    }
    let places = [&own::TASK_HOSTS, &own::TASK_RACKS, &own::TASK_RELAX_LOCALITY, &own::TASK_LABEL];
    let problem = match places.iter().find(|place| group.get(place.key).is_some()) {
        Some(place) => {
            ProblemKind::BadInput.because(format!("Tasks with `constraints` cannot have `{}` too.", place.key))
        }
        None if cluster.may_meet(&constraints) => return constraints,
        None => ProblemKind::Doubtful.because("No node meets these constraints, so the tasks will wait for ever."),
    };
    group.report(own::TASK_CONSTRAINTS.key, problem);
    constraints
}

fn blacklist(app: &mut Entries<'_, '_>, cluster: &Cluster) -> (Vec<NodeId>, Vec<RackId>) {
    let (mut hosts, mut racks) = (Vec::new(), Vec::new());
    for name in app.names(&own::APP_BLACKLIST) {
        if let Some(rack) = cluster.racks.find(&name) {
            racks.push(rack);
        } else if let Ok(host) = cluster.node(&name) {
            hosts.push(host);
        } else {
            let message = format!("There is no node or rack {} to blacklist.", quoted(&name));
            app.report(own::APP_BLACKLIST.key, ProblemKind::Doubtful.because(message));
        }
    }
    (without_repeats(hosts), without_repeats(racks))
}

fn hosts(group: &mut Entries<'_, '_>, cluster: &Cluster) -> Vec<NodeId> {
    let hosts: Result<_, _> = group.names(&own::TASK_HOSTS).iter().map(|name| cluster.node(name)).collect();
    without_repeats(hosts.map_err(|problem| group.report(own::TASK_HOSTS.key, problem)).unwrap_or_default())
}

fn racks(group: &mut Entries<'_, '_>, cluster: &mut Cluster) -> Vec<RackId> {
    let mut racks = Vec::new();
    for name in group.names(&own::TASK_RACKS) {
        if cluster.racks.find(&name).is_none() {
            let problem = check_rack_name(&name).err().unwrap_or_else(|| {
                let hint = group.problems.suggest(&name, cluster.racks.table.iter().map(String::as_str));
                ProblemKind::Doubtful.because(format!("No node is in the rack {}.", quoted(&name))).with_hint(hint)
            });
            group.report(own::TASK_RACKS.key, problem);
        }
        racks.push(cluster.racks.intern(&name));
    }
    without_repeats(racks)
}

pub(super) fn without_repeats<I: Copy + Eq + Hash>(mut ids: Vec<I>) -> Vec<I> {
    if ids.len() > 1 {
        let mut seen = HashSet::with_capacity(ids.len());
        ids.retain(|&id| seen.insert(id));
    }
    ids
}
