//! `[[workloads]]`: classes of jobs, from which a seed draws apps.

use headroom_scheduler::Millis;
use headroom_scheduler::settings::{QueueState, Settings};
use toml::de::DeValue;

use super::apps::{Identity, Workload};
use super::arrivals::{self, Amount};
use super::cluster::Cluster;
use super::entries::{Entries, Value};
use super::syntax::parse;
use crate::catalog::{self, Scope, own, workload};
use crate::dice::Seed;
use crate::problem::{Problems, quoted};
use crate::{App, JobClass, ProblemKind, Section, limits};

pub(crate) const WORKLOADS: &str = "workloads";
pub(crate) const PRESETS: &str = include_str!("presets.toml");
/// The presets that `mixed` is made of, with their shares of its jobs.
const MIXED: [(&str, f64); 3] = [("batch", 0.25), ("interactive", 0.68), ("ml", 0.07)];

/// What is kept of a class, to check it against the settings.
pub(super) struct Class {
    pub described: JobClass,
    /// As written; empty for any running leaf.
    pub queues: Vec<String>,
    /// A job that is drawn only to find the mistakes in its class.
    pub sample: App,
}

pub(super) struct Drawing<'a> {
    pub workload: &'a mut Workload,
    pub cluster: &'a mut Cluster,
    pub duration: Millis,
    pub seed: Seed,
    /// What is left of [`limits::DRAWS`].
    pub draws: usize,
}

impl Drawing<'_> {
    pub fn read(&mut self, entries: &[Value<'_>], problems: &mut Problems) {
        let presets = parse(PRESETS).unwrap_or_default();
        let of_apps =
            catalog::in_scope(Scope::App).filter(|&setting| setting != &own::APP_FORKED).map(|setting| setting.key);
        let of_apps: Vec<_> = of_apps.filter(|&key| key != own::APP_SUBMIT.key).chain(["tasks"]).collect();
        for (index, value) in entries.iter().enumerate() {
            let Some(mut entry) = Entries::of(value, Section::Workload(index), problems) else { continue };
            entry.allow_only(Scope::Workload, &of_apps);
            let single = [(entry.choice(&workload::PRESET), 1.0)];
            let parts = if single[0].0 == "mixed" { &MIXED[..] } else { &single };
            let preset = |name: &str| presets.get(name).and_then(|table| table.get_ref().as_table());

            let mut work = 0.0;
            for &(name, share) in parts {
                entry.preset = preset(name);
                work += share * mean_work(&mut entry);
            }
            let (amount, own_name) = (self.amount(&mut entry, work), entry.name(&own::APP_NAME));
            let mut shares_before = 0.0;
            for &(part, share) in parts {
                let name = match own_name.as_deref() {
                    Some(name) if parts.len() > 1 => [name, "-", part].concat(),
                    name => name.unwrap_or(if part.is_empty() { "job" } else { part }).to_owned(),
                };
                let up_to = |shares: f64, jobs: usize| (shares * jobs as f64 + 0.5) as usize;
                let amount = match amount {
                    Amount::Jobs(jobs) => Amount::Jobs(up_to(shares_before + share, jobs) - up_to(shares_before, jobs)),
                    Amount::Rate(rate) => Amount::Rate(rate * share),
                };
                shares_before += share;
                entry.preset = preset(part);
                self.draw_class(&mut entry, JobClass { name, entry: index, preset: part.into() }, amount);
            }
        }
    }

    /// `work` is that of a mean job, in MB·ms.
    fn amount(&self, entry: &mut Entries<'_, '_>, work: f64) -> Amount {
        let ways = [&workload::JOBS, &workload::PER_HOUR, &workload::LOAD];
        let written = ways.map(|way| entry.get(way.key).is_some());
        let message = match written {
            [true, false, false] => return Amount::Jobs(entry.whole(&workload::JOBS) as usize),
            [false, true, false] => return Amount::Rate(entry.number(&workload::PER_HOUR) / 3_600_000.0),
            [false, false, _] if work > 0.0 => {
                let memory = entry.optional_whole(&workload::SIZED_FOR);
                let memory = memory.map_or_else(|| self.cluster.memory_at_start(), |gigabytes| gigabytes << 10);
                return Amount::Rate(entry.number(&workload::LOAD) * memory as f64 / work);
            }
            [false, false, _] => {
                "A workload needs `jobs` or `per-hour`, or tasks with a `duration` to make up its `load`."
            }
            _ => "A workload takes only one of `jobs`, `per-hour` and `load`.",
        };
        entry.report(workload::LOAD.key, ProblemKind::BadInput.because(message));
        Amount::Jobs(0)
    }

    fn draw_class(&mut self, entry: &mut Entries<'_, '_>, class: JobClass, amount: Amount) {
        let (seed, errors) = (self.seed.of(&class.name), entry.problems.errors());
        let queues: Vec<_> = entry.names(&own::APP_QUEUE).into_iter().map(String::from).collect();
        let users = entry.names(&own::APP_USER);
        entry.seed = Some(seed);
        _ = [&workload::BURST, &workload::BURST_GAP].map(|setting| entry.whole(setting));
        let sample = Workload::default().app(entry, Identity::default(), self.cluster);
        entry.seed = None;

        let amount = if entry.problems.errors() == errors { amount } else { Amount::Jobs(0) };
        let most = limits::APPS.saturating_sub(self.workload.apps.len());
        let times = arrivals::draw(entry, amount, self.duration, seed.of("arrivals"), most, &mut self.draws);
        let per_job: usize =
            ["tasks", own::APP_BLACKLIST.key].iter().filter_map(|key| entry.get(key)).map(weight).sum();
        let draws = times.as_ref().map_or(0, Vec::len).saturating_mul(per_job);
        self.draws = self.draws.saturating_sub(draws);
        let mut fault = match self.draws {
            0 => Some(limits::too_many_in("All workloads together", limits::DRAWS, "values to draw").message),
            _ => times.is_none().then(|| limits::too_many(limits::APPS, "apps").message),
        };
        if self.workload.classes.iter().any(|other| other.described.name == class.name) {
            fault = Some(format!("Two workloads are named {}.", quoted(&class.name)));
        }
        // The sample has shown all that there is to say of the jobs.
        let unheard = &mut Problems::default();
        let mut quiet = entry.reporting_to(unheard);
        for (index, submit) in times.into_iter().flatten().enumerate() {
            let (name, seed) = (format!("{}-{}", class.name, index + 1), seed.at(index));
            if fault.is_some() {
                break;
            } else if !self.workload.names.insert(name.clone()) {
                fault = Some(format!("Two apps are named {}.", quoted(&name)));
            }
            let queue = seed.of(own::APP_QUEUE.key).dice().pick(&queues).cloned().unwrap_or_default();
            let user = seed.of(own::APP_USER.key).dice().pick(&users).map(AsRef::as_ref).or(own::APP_USER.default);
            quiet.seed = Some(seed);
            let identity = Identity { name, queue, user: user.unwrap_or_default(), submit };
            let app = self.workload.app(&mut quiet, identity, self.cluster);
            self.workload.apps.push((class.entry, App { class: Some(self.workload.classes.len()), ..app }));
            fault = fault.or_else(|| Some(self.workload.check_size().err()?.message));
        }
        if let Some(fault) = fault {
            entry.report(own::APP_NAME.key, ProblemKind::BadInput.because(fault));
        }
        self.workload.classes.push(Class { described: class, queues, sample });
    }
}

/// What it costs to read a value once.
fn weight(value: &Value<'_>) -> usize {
    match value.get_ref() {
        DeValue::Array(items) => items.iter().map(weight).sum(),
        DeValue::Table(table) => 20 + table.values().map(weight).sum::<usize>(),
        DeValue::String(text) => 1 + text.len() / 8,
        _ => 1,
    }
}

/// In MB·ms, leaving out the ApplicationMaster and tasks that never end.
fn mean_work(class: &mut Entries<'_, '_>) -> f64 {
    let (unheard, mut work) = (&mut Problems::default(), 0.0);
    for group in class.reporting_to(unheard).list("tasks", "", usize::MAX).unwrap_or_default() {
        if let Some(group) = Entries::of(group, Section::Top, unheard) {
            let mean = |setting| group.mean(setting).unwrap_or_default();
            work += mean(&own::TASK_COUNT) * mean(&own::TASK_MEMORY) * mean(&own::TASK_DURATION);
        }
    }
    work
}

impl Workload {
    /// Sends each job whose class names no queue to one of the running leaves.
    pub fn spread_over_leaves(&mut self, settings: &Settings, seed: Seed) {
        let open = settings.root.walk().filter(|(_, it)| it.is_leaf() && it.state == QueueState::Running);
        let leaves: Vec<_> = open.map(|(path, _)| path).collect();
        for (_, app) in self.apps.iter_mut().filter(|(_, app)| app.queue.is_empty()) {
            let leaf = seed.of(&app.name).dice().pick(&leaves).map(String::as_str);
            app.queue = leaf.or(own::APP_QUEUE.default).unwrap_or_default().into();
        }
    }

    /// Varies the written apps by up to `share`: their task counts and durations, and the gaps between submissions.
    ///
    /// They must be in order of submission, which stays as it is. Imported ones go by position and not by name, so that
    /// a link which replaces their names has the same runs.
    pub fn jitter(&mut self, share: f64, seed: Seed, are_imported: bool) {
        let (mut written_before, mut drawn_before) = (0, 0);
        for (position, app) in self.apps.iter_mut().filter(|(_, app)| app.class.is_none()) {
            let vary = |amount: u64, seed: Seed| {
                let varied = amount as f64 * (1.0 + share * (2.0 * seed.dice().fraction() - 1.0));
                ((varied + 0.5) as u64).max(amount.min(1))
            };
            let seed = if are_imported { seed.at(*position) } else { seed.of(&app.name) };
            drawn_before += vary(app.submit - written_before, seed.of(own::APP_SUBMIT.key));
            written_before = std::mem::replace(&mut app.submit, drawn_before.min(limits::TIME_MS as Millis));
            for (group, tasks) in app.tasks.iter_mut().enumerate() {
                let count = vary(tasks.count.into(), seed.at(group).of(own::TASK_COUNT.key));
                tasks.count = count.min(limits::TASKS_IN_GROUP as u64) as u32;
                let duration = tasks.duration.map(|it| vary(it, seed.at(group).of(own::TASK_DURATION.key)));
                tasks.duration = duration.map(|duration| duration.min(limits::TIME_MS as Millis));
            }
        }
    }
}
