//! A run that arrives at the state in the replies.
//!
//! The running apps start at once and ask for just what they hold. When they have it, they ask for what they wait
//! for, and the waiting apps are submitted. No task ends, so the run stays in that state unless preemption acts.

use std::collections::BTreeMap;

use headroom_scenario::catalog::{Setting, queue, scheduler, yarn};
use headroom_scenario::units::format_time;

use super::{Live, containers, counted, groups, hardware};
use crate::found::{Found, Given};
use crate::parts::{App, Tasks};

/// How long the run goes on from the state in the replies.
const AFTERWARDS: u64 = 10 * 60_000;

/// The last containers of a size may all have to go to one node.
const LAST_HOLES: u64 = 16;
const LONGEST_FILL: u64 = 3_600_000;

pub(crate) fn complete(found: &mut Found, given: Given) {
    let Some(source) = found.seen.apps.or(found.seen.scheduler) else { return };
    found.source = source;
    let of_users = std::mem::take(&mut found.seen.of_users);
    let live = match found.seen.apps {
        Some(_) => std::mem::take(&mut found.seen.live),
        None if given.apps => Vec::new(),
        None => of_users,
    };
    let step = minimum_allocation(&live, found);
    let mut apps: Vec<_> = live.iter().map(|live| containers::holding(live, step)).collect();
    if live.is_empty() {
        apps = replay(step, found);
    }
    if found.nodes.is_empty() && given.nodes == 0 {
        found.source = found.seen.scheduler.unwrap_or(source);
        hardware::supply(&apps, &live, found);
        found.close_file();
        found.source = source;
    }
    let counts_vcores = apps.iter().flat_map(|app| &app.tasks).any(|tasks| tasks.vcores > 1);
    if !live.is_empty() {
        let now = fill_in_waves(&mut apps, given, found);
        apps.iter_mut().zip(&live).for_each(|(app, live)| add_requests(app, live, now, step));
        start_from(now, found);
    }
    for (index, app) in apps.iter_mut().enumerate() {
        place(app, live.get(index), found);
    }
    groups::infer(&mut apps, found);
    make_room(&apps, counts_vcores, given, found);
    found.apps.append(&mut apps);
    found.close_file();
}

fn whole(found: &Found, setting: &Setting) -> i64 {
    let written = found.setting(&setting.property()).and_then(|value| value.trim().parse().ok());
    written.or_else(|| setting.default?.parse().ok()).unwrap_or(0)
}

/// Every container is a multiple of it, so the apps show when it is less than Hadoop's default.
fn minimum_allocation(live: &[Live], found: &mut Found) -> i64 {
    let sizes = || live.iter().flat_map(|live| &live.held).map(|(_, size)| size.memory);
    let step = [1024, 512, 256].into_iter().find(|step| sizes().all(|size| size % step == 0)).unwrap_or(128);
    if step < 1024 && found.settings.infer(yarn::MINIMUM_MEMORY.property(), step, (found.source, 0)) {
        found.assume(format!("The smallest container is {step} MB, going by what the apps hold."));
    }
    whole(found, &yarn::MINIMUM_MEMORY).clamp(1, 1 << 16)
}

fn replay(step: i64, found: &mut Found) -> Vec<App> {
    let ended = std::mem::take(&mut found.seen.ended);
    let start = ended.iter().map(|ended| ended.app.submit).min().unwrap_or(0);
    let apps = ended.iter().map(|ended| App { submit: ended.app.submit - start, ..containers::replaying(ended, step) });
    let apps: Vec<_> = apps.collect();
    if let Some(end) = apps.iter().map(|app| app.submit + app.tasks[0].duration.unwrap_or(0)).max() {
        found.duration = Some((2 * end).next_multiple_of(3_600_000));
        found.assume(
            "Of an ended app only totals remain. Each is run again as equal containers of one vcore, \
             with the same memory-seconds.",
        );
    }
    apps
}

/// Has the largest containers asked for first, or the small ones would leave them no room. Returns when all are placed.
fn fill_in_waves(apps: &mut [App], given: Given, found: &Found) -> u64 {
    let mut nodes = BTreeMap::from([("", given.nodes as u64)]);
    found.nodes.iter().for_each(|node| *nodes.entry(node.kind.label.as_deref().unwrap_or_default()).or_default() += 1);
    // A node gives one container a heartbeat to requests that name no place, and some nodes fill sooner than others.
    let interval = whole(found, &yarn::HEARTBEAT_INTERVAL).clamp(1000, 60_000) as u64;
    let time_for = |containers: u64, label: &str| {
        let beats = 2 * containers.min(1 << 30) / nodes.get(label).map_or(1, |&nodes| nodes.max(1));
        ((beats + containers.min(LAST_HOLES) + 3) * interval).next_multiple_of(1000)
    };
    let mut now = time_for(apps.len() as u64, "").min(LONGEST_FILL);
    let mut groups: Vec<_> = apps.iter_mut().flat_map(|app| &mut app.tasks).collect();
    let wave = |tasks: &Tasks| (tasks.memory as u64).leading_zeros();
    groups.sort_by_key(|tasks| (wave(tasks), tasks.label.clone()));
    for (index, groups) in groups.chunk_by_mut(|one, next| wave(one) == wave(next)).enumerate() {
        groups.iter_mut().for_each(|tasks| tasks.not_before = (index > 0).then_some(now));
        let times = groups.chunk_by(|one, next| one.label == next.label).map(|alike| {
            time_for(
                alike.iter().map(|tasks| tasks.count.min(1 << 30)).sum(),
                alike[0].label.as_deref().unwrap_or_default(),
            )
        });
        now = (now + times.max().unwrap_or(0)).min(LONGEST_FILL);
    }
    now.next_multiple_of(10_000)
}

fn add_requests(app: &mut App, live: &Live, now: u64, step: i64) {
    let is_running = live.containers > 0;
    app.submit = if is_running { 0 } else { now };
    app.tasks.extend(live.wanted.iter().map(|tasks| Tasks { not_before: is_running.then_some(now), ..tasks.clone() }));
    if app.tasks.is_empty() {
        // An app without tasks would end at once. One that runs must not ask for this one within the run.
        let not_before = is_running.then_some(now + 2 * AFTERWARDS);
        app.tasks.push(Tasks { count: 1, memory: step, vcores: 1, not_before, ..Tasks::default() });
    }
}

fn start_from(now: u64, found: &mut Found) {
    (found.duration, found.present) = (Some(now + AFTERWARDS), Some(now));
    found.assume(format!(
        "The run takes until {} to give each running app what it holds. Then the waiting apps and requests come, and \
         no task ends. The replies give totals, so the containers' sizes and nodes are guesses, and on a full cluster a few may not fit.",
        format_time(now)
    ));
    if found.seen.apps.is_none() {
        found.assume(
            "Each user's use is shared equally among that user's apps. Add the apps reply to have the real ones.",
        );
    } else if !found.seen.ended.is_empty() {
        found.leave_out(format!("Left out: {} that had ended.", counted(found.seen.ended.len(), "app")));
    }
}

/// Names the app's queue in full, and keeps a label only where the queue would not choose it.
fn place(app: &mut App, live: Option<&Live>, found: &Found) {
    if let Some(Some(path)) = app.queue.as_ref().and_then(|name| found.seen.leaves.get(name)) {
        app.queue = Some(path.clone());
    }
    let paths = super::lineage(app.queue.as_deref().unwrap_or_default());
    let usual =
        paths.iter().find_map(|path| found.setting(&queue::DEFAULT_LABEL.of_queue(path).key)).unwrap_or_default();
    let elsewhere = live.and_then(|live| live.master_label.as_ref()).filter(|it| !it.is_empty() && *it != usual.trim());
    // A scenario's AM always runs under its queue's label, so a task stands in for one that does not.
    if let Some((label, (memory, vcores))) = elsewhere.zip(app.master).filter(|_| !app.is_unmanaged) {
        app.tasks.insert(0, Tasks { count: 1, memory, vcores, label: Some(label.clone()), ..Tasks::default() });
        app.is_unmanaged = true;
    }
    for tasks in &mut app.tasks {
        tasks.label.take_if(|label| label == usual.trim());
    }
}

/// Lifts the defaults that the apps show the cluster not to have.
fn make_room(apps: &[App], counts_vcores: bool, given: Given, found: &mut Found) {
    let tasks = || apps.iter().flat_map(|app| &app.tasks);
    let sizes = || tasks().map(|tasks| (tasks.memory, tasks.vcores)).chain(apps.iter().filter_map(|app| app.master));
    let needs = [
        (&yarn::MAXIMUM_MEMORY, sizes().map(|(memory, _)| memory).max()),
        (&yarn::MAXIMUM_VCORES, sizes().map(|(_, vcores)| vcores).max()),
        (&yarn::MAXIMUM_APP_PRIORITY, apps.iter().filter_map(|app| app.priority).max().map(i64::from)),
    ];
    let place = (found.source, 0);
    for (setting, needed) in needs {
        if let Some(needed) = needed.filter(|&needed| needed > whole(found, setting))
            && found.settings.infer(setting.property(), needed, place)
        {
            found.assume(format!("`{}` is {needed}, the least that the apps need.", setting.key));
        }
    }
    // The default calculator gives every container one vcore.
    let counts_vcores = counts_vcores || tasks().any(|tasks| !tasks.resources.is_empty());
    if counts_vcores && found.settings.infer(scheduler::CALCULATOR.property(), scheduler::DOMINANT_CALCULATOR, place) {
        found.assume("The calculator is the dominant one, since containers hold more than memory and one vcore.");
    }
    if !apps.is_empty() && !given.queues && !found.settings.has_queues() {
        found.settings.infer(scheduler::USER_LIMIT_FACTOR.property(), -1, place);
        found.settings.infer(scheduler::MAXIMUM_AM_SHARE.property(), 1, place);
        found.assume("No limit on users or AMs holds an app back. Add the scheduler's reply, or its configuration, to have yours.");
    }
}
