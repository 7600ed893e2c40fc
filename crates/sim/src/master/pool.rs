//! An executor pool: a group's containers stay up and share its work, so a lost one takes no progress with it.

use headroom_scenario::TaskGroup;
use headroom_scheduler::Millis;

use super::Group;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pool {
    /// An executor has run out of work and exited.
    pub is_done: bool,
    /// The work done up to `counted_at`, in executor-milliseconds, and how many have been at it since.
    worked: u64,
    counted_at: Millis,
    executors: u32,
}

impl Pool {
    /// Unfinished work is lost with the ApplicationMaster.
    pub fn restart(&mut self) {
        *self = Self { is_done: self.is_done, ..Self::default() };
    }

    /// When work worth `count` times `duration` runs out, if `executors` do it from now on.
    pub fn end(&mut self, now: Millis, count: u32, duration: Millis, executors: u32) -> Millis {
        self.worked += u64::from(self.executors) * (now - self.counted_at);
        (self.counted_at, self.executors) = (now, executors);
        let left = (u64::from(count) * duration).saturating_sub(self.worked);
        if executors > 0 { now + left.div_ceil(executors.into()) } else { Millis::MAX }
    }
}

impl Group {
    /// Once a pool is done, every executor without a container counts as finished.
    #[inline]
    pub(super) fn settle_pool(&mut self, tasks: &TaskGroup) {
        if self.pool.is_done {
            self.progress.finished = tasks.count - self.progress.running;
        }
    }
}
