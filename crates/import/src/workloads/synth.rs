//! The Scheduler Load Simulator's SYNTH format, which describes jobs by distributions. They are drawn here, once.

use headroom_scenario::dice::{Dice, Seed};
use headroom_scenario::{Problem, ProblemKind, limits};

use super::Size;
use super::groups::MOST_DURATIONS;
use super::json::{self, Object};
use super::sls_jobs::Master;
use super::sls_nodes::{self, Implied, MASTER};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};

pub(crate) const FORMAT: Format = Format {
    name: "SLS SYNTH",
    stage: Stage::Apps,
    recognises: |file| json::has_any_key(file, &["job_classes", "num_jobs"]),
    read,
};

/// SLS raises a smaller task to this, in MB.
const LEAST_MEMORY: i64 = 1024;

struct Workload {
    queue: Option<String>,
    classes: Weighted<Class>,
    /// The first second of a period, and its length.
    periods: Weighted<(i64, i64)>,
}

struct Class {
    name: String,
    user: Option<String>,
    /// In seconds, for a job that holds its containers that long.
    lifetime: Option<Sample>,
    reserves: bool,
    /// What is fixed, and then the count, seconds, memory and vcores.
    tasks: Vec<(Tasks, [Sample; 4])>,
}

enum Sample {
    Constant(f64),
    /// Both have their mean and deviation.
    Normal(f64, f64),
    LogNormal(f64, f64),
    Discrete(Weighted<f64>),
}

/// Each with the sum of the weights up to its own.
struct Weighted<T>(Vec<(T, f64)>);

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let (mut jobs, mut nodes, mut reserves) = (Vec::new(), Implied::default(), false);
    let (master, mut size) = (Some(sls_nodes::size(found, MASTER)?), Size::default());
    json::each(file, |trace| {
        let count = trace.amount("num_nodes")?.unwrap_or(0);
        nodes.generate(count, count / trace.amount("nodes_per_rack")?.unwrap_or(1).max(1), trace)?;
        let workloads = Weighted::read(trace, "workloads", "workload_weight", |workload, _| Workload::read(workload))?;
        let (count, seed) = (trace.needed("num_jobs", Object::amount)? as usize, trace.whole("rand_seed")?);
        Size { jobs: size.jobs.saturating_add(count), ..Size::default() }.check()?;
        let mut drawn = Vec::with_capacity(count);
        for number in 0..count {
            let dice = &mut Seed(seed.unwrap_or(0) as u64).at(number).dice();
            let workload = workloads.pick(dice);
            let (&(start, length), class) = (workload.periods.pick(dice), workload.classes.pick(dice));
            let submit = (start + (dice.fraction() * length as f64) as i64) as u64 * 1000;
            reserves |= class.reserves;
            let job = App { queue: workload.queue.clone(), submit, master, at: trace.at, ..class.draw(dice) };
            size.add(&job, 1)?;
            drawn.push(job);
        }
        headroom_scenario::sort_by_rank(&mut drawn, |job| (job.submit, 0));
        jobs.extend(
            drawn.into_iter().zip(1..).map(|(job, number)| App { name: format!("{}-{number}", job.name), ..job }),
        );
        Ok(())
    })?;
    found.assume("The jobs are drawn with Headroom's dice, so they have SLS's distributions but not its very values.");
    found.assume("Task times count as seconds, as the format has them, though SLS 3.4 runs them as milliseconds.");
    found.assume("Tasks prefer no host, where SLS gives each a random one.");
    if reserves {
        found.leave_out("Reservations with deadlines: every job is submitted as an ordinary one.");
    }
    nodes.keep(found)?;
    super::add(found, jobs)
}

impl Workload {
    fn read(workload: Object<'_>) -> Result<Self, Problem> {
        let period = |entry: Object<'_>, next: Option<Object<'_>>| {
            let start = entry.needed("time", Object::amount)?;
            Ok((start, (next.unwrap_or(entry).needed("time", Object::amount)? - start).max(0)))
        };
        Ok(Self {
            queue: workload.text("queue_name"),
            classes: Weighted::read(workload, "job_classes", "class_weight", |class, _| Class::read(class))?,
            periods: Weighted::read(workload, "time_distribution", "weight", period)?,
        })
    }
}

impl Class {
    fn read(class: Object<'_>) -> Result<Self, Problem> {
        let (master, mut tasks) = (Master::named(class.text("type"), class)?, Vec::new());
        for task in class.objects("tasks")? {
            let [count, time, memory, vcores] =
                ["count", "time", "max_memory", "max_vcores"].map(|key| Sample::read(task, key));
            tasks.push((
                master.tasks(task.text("type"), task.text("execution_type")),
                [count?, time?, memory?, vcores?],
            ));
        }
        if tasks.len() > limits::SYNTH_TASKS {
            return Err(
                limits::too_many_in("A job class", limits::SYNTH_TASKS, "entries in `tasks`").at(class.at..class.at)
            );
        }
        // The older form has flat keys for maps and reduces.
        for (kind, letter) in [("map", "m"), ("reduce", "r")].into_iter().filter(|_| class.get("tasks").is_none()) {
            let keys = [[letter, "tasks"], [letter, "time"], [kind, "_max_memory"], [kind, "_max_vcores"]];
            let [count, time, memory, vcores] = keys.map(|key| -> Result<_, Problem> {
                let part = |ending: &str| class.number(&(key.concat() + ending)).map(Option::unwrap_or_default);
                Ok(Sample::spread(Sample::LogNormal, part("_avg")?, part("_stddev")?))
            });
            let fixed = Master::MapReduce.tasks(Some(kind.into()), class.text(&format!("{kind}_execution_type")));
            tasks.push((fixed, [count?, time?, memory?, vcores?]));
        }
        let chance =
            class.object("reservation")?.map_or(class.number("chance_of_reservation"), |it| it.number("val"))?;
        Ok(Self {
            name: class.text("class_name").unwrap_or("job".into()),
            user: class.text("user_name"),
            lifetime: (master == Master::Stream).then(|| Sample::read(class, "duration")).transpose()?,
            reserves: chance.is_some_and(|chance| chance > 0.0),
            tasks,
        })
    }

    fn draw(&self, dice: &mut Dice) -> App {
        let (lifetime, mut tasks) = (self.lifetime.as_ref().map(|it| it.draw(dice)), Vec::<Tasks>::new());
        for (fixed, [count, time, memory, vcores]) in &self.tasks {
            let (count, memory, vcores) =
                (count.draw(dice), memory.draw(dice).max(LEAST_MEMORY), vcores.draw(dice).max(1));
            let (groups, first) = (count.min(MOST_DURATIONS as i64), tasks.len());
            for group in 0..groups {
                let count = ((count + group) / groups) as u64;
                let duration = Some(lifetime.unwrap_or_else(|| time.draw(dice)).max(1) as u64 * 1000);
                match tasks[first..].iter_mut().find(|other| other.duration == duration) {
                    Some(equal) => equal.count += count,
                    None => tasks.push(Tasks { count, memory, vcores, duration, ..fixed.clone() }),
                }
            }
        }
        App { name: self.name.clone(), user: self.user.clone(), tasks, ..App::default() }
    }
}

impl Sample {
    fn read(holder: Object<'_>, key: &str) -> Result<Self, Problem> {
        let sample = holder.needed(key, Object::object)?;
        Ok(match (sample.number("val")?, sample.number("std")?) {
            (Some(value), None) => Self::Constant(value),
            (Some(mean), Some(deviation)) => match sample.text("dist").map(|it| it.to_ascii_uppercase()).as_deref() {
                None | Some("LOGNORM") => Self::spread(Self::LogNormal, mean, deviation),
                Some("NORM") => Self::spread(Self::Normal, mean, deviation),
                _ => return Err(holder.fault(format!("The `dist` of `{key}` must be `LOGNORM` or `NORM`."))),
            },
            (None, _) => {
                let (values, weights) = (sample.numbers("discrete")?, sample.numbers("weights")?);
                let fits = weights.is_empty() || weights.len() == values.len();
                let weighted = Weighted::of(values.into_iter().zip(weights.into_iter().chain(std::iter::repeat(1.0))));
                let needs =
                    || holder.fault(format!("`{key}` needs a `val`, or `discrete` values with as many `weights`."));
                Self::Discrete(weighted.filter(|_| fits).ok_or_else(needs)?)
            }
        })
    }

    /// To SLS, a deviation of 0 means a sixth of the mean.
    fn spread(shape: fn(f64, f64) -> Self, mean: f64, deviation: f64) -> Self {
        match mean > 0.0 {
            true => shape(mean, if deviation == 0.0 { mean / 6.0 } else { deviation }),
            false => Self::Constant(0.0),
        }
    }

    fn draw(&self, dice: &mut Dice) -> i64 {
        let value = match *self {
            Self::Constant(value) => value,
            Self::Normal(mean, deviation) => mean + deviation * dice.normal(),
            Self::LogNormal(mean, deviation) => {
                let variance = libm::log1p(deviation * deviation / (mean * mean));
                mean * libm::exp(variance.sqrt() * dice.normal() - variance / 2.0)
            }
            Self::Discrete(ref values) => *values.pick(dice),
        };
        value.round().clamp(0.0, limits::TRACE_NUMBER) as i64
    }
}

impl<T> Weighted<T> {
    /// `None` if nothing has any weight.
    fn of(choices: impl Iterator<Item = (T, f64)>) -> Option<Self> {
        let summed = choices.filter(|&(_, weight)| weight > 0.0).scan(0.0, |sum, (choice, weight)| {
            *sum += weight;
            Some((choice, *sum))
        });
        Some(Self(summed.collect())).filter(|all| !all.0.is_empty())
    }

    /// `read` gets each entry of the list, and the one after it.
    fn read(
        holder: Object<'_>,
        list: &str,
        weight: &str,
        read: fn(Object<'_>, Option<Object<'_>>) -> Result<T, Problem>,
    ) -> Result<Self, Problem> {
        let (entries, mut choices) = (holder.objects(list)?, Vec::new());
        for (index, &entry) in entries.iter().enumerate() {
            choices.push((read(entry, entries.get(index + 1).copied())?, entry.number(weight)?.unwrap_or(0.0)));
        }
        let refusal = || ProblemKind::BadInput.because(format!("`{list}` needs an entry whose `{weight}` is above 0."));
        Self::of(choices.into_iter()).ok_or_else(|| refusal().at(holder.at..holder.at))
    }

    fn pick(&self, dice: &mut Dice) -> &T {
        let last = self.0.len() - 1;
        let point = dice.fraction() * self.0[last].1;
        &self.0[self.0.partition_point(|&(_, sum)| sum <= point).min(last)].0
    }
}
