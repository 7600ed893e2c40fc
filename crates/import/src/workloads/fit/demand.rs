//! What a trace's jobs ask of a cluster.

use std::cmp::Reverse;

use headroom_scenario::limits;

use super::jobs;
use crate::found::Found;

#[derive(Default)]
pub(super) struct Demand {
    /// In MB·ms.
    pub work: f64,
    /// When the last job would end if it never waited.
    pub span: u64,
    pub memory: i64,
    pub vcores: i64,
}

impl Demand {
    pub fn of(found: &mut Found) -> Self {
        let mut demand = Self::default();
        for job in jobs(found) {
            let mut stages = Vec::new();
            for tasks in &job.tasks {
                let duration = tasks.duration.unwrap_or_default();
                demand.work += tasks.count as f64 * tasks.memory as f64 * duration as f64;
                stages.push((tasks.stage.unwrap_or(1), Reverse(duration)));
            }
            stages.sort_unstable();
            stages.dedup_by_key(|&mut (stage, _)| stage);
            demand.span =
                demand.span.max(stages.iter().fold(job.submit, |end, (_, longest)| end.saturating_add(longest.0)));
            for (memory, vcores) in job.tasks.iter().map(|tasks| (tasks.memory, tasks.vcores)).chain(job.master) {
                (demand.memory, demand.vcores) = (demand.memory.max(memory), demand.vcores.max(vcores));
            }
        }
        Self { span: demand.span.min(limits::TIME_MS as u64), ..demand }
    }

    /// In MB, on average.
    pub fn mean_use(&self) -> f64 {
        self.work / self.span.max(1) as f64
    }
}
