//! From a trace's single tasks to a scenario's groups of equal ones.

use std::collections::{HashMap, HashSet};

use headroom_scenario::ProblemKind;

use super::Tally;
use crate::found::Found;
use crate::parts::Tasks;

/// Each group is a request of its own, so a group for each task would be slow, and unlike what an AM sends.
pub(super) const MOST_DURATIONS: usize = 8;

#[derive(Default)]
pub(super) struct Grouper {
    blurred: Tally,
}

impl Grouper {
    /// Joins the tasks that differ only in hosts and, if they have too many durations, those of like duration.
    ///
    /// Their work stays the same. The bands grow geometrically, so a straggler stays one.
    pub fn group(&mut self, tasks: Vec<Tasks>, at: usize) -> Vec<Tasks> {
        let (mut kinds, mut positions) = (Vec::<Vec<Tasks>>::new(), HashMap::new());
        for task in tasks.into_iter().filter(|task| task.count > 0) {
            let kind = (task.stage, task.priority, task.memory, task.vcores, task.is_opportunistic, task.not_before);
            let position =
                *positions.entry((kind, task.resources.clone(), task.hosts.is_empty())).or_insert(kinds.len());
            kinds.resize(kinds.len().max(position + 1), Vec::new());
            kinds[position].push(task);
        }
        let has_many = |kind: &[Tasks]| kind.iter().map(length).collect::<HashSet<_>>().len() > MOST_DURATIONS;
        self.blurred.count(kinds.iter().any(|kind| has_many(kind)), at);
        kinds.iter().flat_map(|kind| join(kind, has_many(kind))).collect()
    }

    pub fn report(&self, found: &mut Found) {
        let message = format!(
            "In {{}}, tasks of like duration run as one group, for their mean time and with all their hosts. \
             A stage has up to {MOST_DURATIONS} such groups."
        );
        self.blurred.report(found, ProblemKind::Supplied, &message);
    }
}

fn length(tasks: &Tasks) -> u64 {
    tasks.duration.unwrap_or_default()
}

fn join(kind: &[Tasks], in_bands: bool) -> Vec<Tasks> {
    let scale = |length: u64| libm::log(length.max(1) as f64);
    let lowest = scale(kind.iter().map(length).min().unwrap_or_default());
    let width = (scale(kind.iter().map(length).max().unwrap_or_default()) - lowest) / MOST_DURATIONS as f64;
    let mut bands = Vec::<(u64, Vec<&Tasks>)>::new();
    for tasks in kind {
        let band = match in_bands {
            true => (((scale(length(tasks)) - lowest) / width) as u64).min(MOST_DURATIONS as u64 - 1),
            false => length(tasks),
        };
        match bands.iter_mut().find(|(other, _)| *other == band) {
            Some((_, members)) => members.push(tasks),
            None => bands.push((band, vec![tasks])),
        }
    }
    let joined = bands.iter().map(|(_, members)| {
        let count: u128 = members.iter().map(|tasks| u128::from(tasks.count)).sum();
        let work: u128 = members.iter().map(|tasks| u128::from(tasks.count) * u128::from(length(tasks))).sum();
        let mut seen = HashSet::new();
        Tasks {
            count: count.try_into().unwrap_or(u64::MAX),
            duration: Some(((work + count / 2) / count) as u64),
            hosts: members.iter().flat_map(|tasks| &tasks.hosts).filter(|host| seen.insert(*host)).cloned().collect(),
            ..members[0].clone()
        }
    });
    joined.collect()
}
