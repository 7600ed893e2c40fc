//! From an app's totals to containers that add up to them. No reply lists the containers themselves.

use super::{Ended, Live, Size};
use crate::parts::{App, Tasks};

/// The largest AM that is guessed, in minimum allocations.
const MASTER_STEPS: i64 = 16;

/// The app with the containers that it holds. `step` is the minimum allocation.
pub(super) fn holding(live: &Live, step: i64) -> App {
    let (mut app, mut held, mut count) = (live.app.clone(), live.held.clone(), live.containers);
    let home = held.iter().position(|(label, _)| Some(label) == live.master_label.as_ref()).unwrap_or(0);
    if let Some((_, size)) = held.get_mut(home).filter(|_| !app.is_unmanaged) {
        count -= 1;
        let (memory, vcores) = match count {
            0 => (size.memory, size.vcores),
            _ => app.master.unwrap_or_else(|| (guess_master(size.memory, count, live, step), 1)),
        };
        let memory = (memory + step - 1) / step * step;
        (size.memory, size.vcores, app.master) = (size.memory - memory, size.vcores - vcores, Some((memory, vcores)));
    }
    held.retain(|(_, size)| size.memory > 0);
    let mut memory_left: i64 = held.iter().map(|(_, size)| size.memory).sum();
    for (label, size) in &held {
        let share = (count as f64 * size.memory as f64 / memory_left as f64).round() as i64;
        (count, memory_left) = (count - share, memory_left - size.memory);
        app.tasks.extend(split(size, share.max(1), step).map(|tasks| Tasks { label: Some(label.clone()), ..tasks }));
    }
    app
}

/// The smallest AM that leaves equal containers, at best of a size that the app asks for.
fn guess_master(memory: i64, tasks: i64, live: &Live, step: i64) -> i64 {
    let sizes = || (1..=MASTER_STEPS).map(|steps| steps * step).filter(|master| memory - master >= tasks * step);
    let is_asked_for =
        |master: &i64| live.wanted.iter().any(|it| it.memory.checked_mul(tasks) == Some(memory - master));
    sizes()
        .find(is_asked_for)
        .or_else(|| sizes().find(|master| (memory - master) % (tasks * step) == 0))
        .unwrap_or(step)
}

/// Containers in whole steps, of two sizes at most.
fn split(total: &Size, count: i64, step: i64) -> impl Iterator<Item = Tasks> {
    let steps = ((total.memory + step / 2) / step).max(count);
    let mean = move |amount: i64| (amount + count / 2) / count;
    let others = total.others.iter().map(|(name, amount)| (name.clone(), mean(*amount)));
    let (vcores, resources): (_, Vec<_>) = (mean(total.vcores).max(1), others.filter(|&(_, each)| each > 0).collect());
    let groups = [(steps % count, steps / count + 1), (count - steps % count, steps / count)];
    groups.into_iter().filter(|&(count, _)| count > 0).map(move |(count, steps)| Tasks {
        count: count as u64,
        memory: steps * step,
        vcores,
        resources: resources.clone(),
        ..Tasks::default()
    })
}

/// An app that uses as much memory over time as this one did, in containers of one vcore.
pub(super) fn replaying(ended: &Ended, step: i64) -> App {
    let Ended { seconds, memory_seconds, vcore_seconds, .. } = *ended;
    let (seconds, vcore_seconds, step) = (seconds.max(1.0), vcore_seconds.max(1.0), step as f64);
    let memory = (memory_seconds / vcore_seconds / step).round().clamp(1.0, 1e9) * step;
    let task_seconds = (memory_seconds / memory - seconds).max(1.0);
    let count = (task_seconds / seconds).ceil();
    let tasks = Tasks {
        count: count as u64,
        memory: memory as i64,
        vcores: 1,
        duration: Some((task_seconds / count).round().max(1.0) as u64 * 1000),
        ..Tasks::default()
    };
    App { master: Some((memory as i64, 1)), tasks: vec![tasks], ..ended.app.clone() }
}
