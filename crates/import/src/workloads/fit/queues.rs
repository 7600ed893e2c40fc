//! The leaf of the cluster to which each job of a trace goes.

use std::collections::HashMap;

use headroom_scenario::catalog::own;
use headroom_scenario::dice::Seed;
use headroom_scenario::units::count as counted;
use headroom_scenario::{ProblemKind, Scenario, quoted, sort_by_rank};
use headroom_scheduler::settings::QueueState;
use headroom_scheduler::{Scheduler, Submission};

use super::{jobs, say};
use crate::found::Found;
use crate::parts::App;

const MOST_QUEUES_NAMED: usize = 8;

/// A queue that the cluster lacks becomes one that it has. Jobs that name none are spread by the guarantees.
pub(super) fn choose(found: &mut Found, cluster: &Scenario) {
    let scheduler = cluster.scheduler();
    let mut leaves = Vec::new();
    for (id, queue) in scheduler.queues().entries() {
        let guarantee = queue.holdings.iter().next().map_or(0, |holding| holding.guarantee.memory);
        if queue.is_leaf() && queue.settings.state == QueueState::Running {
            let is_unique = scheduler.find_queue(queue.name()) == Ok(id);
            leaves.push((if is_unique { queue.name() } else { &queue.path }, guarantee as u64));
        }
    }
    sort_by_rank(&mut leaves, |&(_, guarantee)| (u64::MAX - guarantee, 0));
    leaves.truncate(leaves.iter().filter(|(_, guarantee)| *guarantee > 0).count().max(1));
    let sums: Vec<_> =
        leaves.iter().scan(0, |sum, (_, guarantee)| Some(*sum + guarantee).inspect(|next| *sum = *next)).collect();
    let Some(&total) = sums.last() else { return };

    let by_lower_case: HashMap<_, _> =
        leaves.iter().rev().map(|&(leaf, _)| (leaf.to_ascii_lowercase(), leaf)).collect();
    let (mut stand_ins, mut moves, mut spread) = (HashMap::new(), Vec::new(), 0);
    let is_leaf = |name: &str| scheduler.find_queue(name).is_ok_and(|id| scheduler.queues()[id].is_leaf());
    for (job, number) in jobs(found).zip(0..) {
        if is_placed_by_cluster(&scheduler, job) {
            continue;
        }
        let leaf = match job.queue.take() {
            Some(own) if is_leaf(&own) => own,
            Some(own) => stand_ins
                .entry(own.clone())
                .or_insert_with(|| {
                    let short = own.rsplit('.').next().filter(|short| is_leaf(short));
                    let in_any_case = || by_lower_case.get(&own.to_ascii_lowercase()).copied();
                    let leaf = short.or_else(in_any_case).unwrap_or(leaves[moves.len() % leaves.len()].0).to_owned();
                    moves.push(format!("{} in {}", quoted(&own), quoted(&leaf)));
                    leaf
                })
                .clone(),
            None => {
                spread += 1;
                let point = (Seed(0).of(own::APP_QUEUE.key).at(number).dice().fraction() * total as f64) as u64;
                leaves[sums.partition_point(|&sum| sum <= point).min(leaves.len() - 1)].0.to_owned()
            }
        };
        job.queue = Some(leaf);
    }
    if !moves.is_empty() {
        let more = if moves.len() > MOST_QUEUES_NAMED {
            format!(", and {} more", moves.len() - MOST_QUEUES_NAMED)
        } else {
            String::new()
        };
        moves.truncate(MOST_QUEUES_NAMED);
        let message = format!("The cluster lacks queues that the trace names, so it runs {}{more}.", moves.join(", "));
        say(found, ProblemKind::Supplied, message);
    }
    if spread > 0 && leaves.len() > 1 {
        let (jobs, leaves) = (counted(spread, "job"), leaves.len());
        say(
            found,
            ProblemKind::Supplied,
            format!("No queue is named for {jobs}: they go to {leaves} leaves, in proportion to their guarantees."),
        );
    }
}

/// Whether a mapping chooses its queue, or the one that it names would be created.
fn is_placed_by_cluster(scheduler: &Scheduler, job: &App) -> bool {
    let user_name = job.user.as_deref().or(own::APP_USER.default).unwrap_or_default();
    let submission = Submission {
        name: &job.name,
        queue: job.queue.as_deref().or(own::APP_QUEUE.default).unwrap_or_default(),
        user_name,
        groups: scheduler.settings().admission.groups_of(user_name),
        ..Submission::default()
    };
    matches!(scheduler.map_app(&submission, &mut |_, _| ()), Ok(Some(_))) || scheduler.can_create(submission.queue)
}
