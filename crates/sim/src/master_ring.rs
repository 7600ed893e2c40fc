//! The running ApplicationMasters, in the order in which they beat within each second.

use headroom_scheduler::{AppId, Millis};

pub(crate) const MASTER_INTERVAL: Millis = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct MasterRing {
    /// Sorted by offset into the second, then by app.
    beats: Vec<(u16, AppId)>,
    /// The next heartbeat is `beats[position]` in the second that starts at `second`.
    second: Millis,
    position: usize,
}

impl MasterRing {
    /// Adds an ApplicationMaster that first beats `now`, before any other has beaten at that instant.
    pub fn start(&mut self, now: Millis, app: AppId) {
        let beat = ((now % MASTER_INTERVAL) as u16, app);
        self.beats.insert(self.beats.partition_point(|&other| other < beat), beat);
        self.skip_to(now);
    }

    pub fn stop(&mut self, app: AppId) {
        if let Some(at) = self.beats.iter().position(|&(_, other)| other == app) {
            self.beats.remove(at);
            self.position -= usize::from(at < self.position);
        }
    }

    /// Makes the first heartbeat at or after `time` the next one.
    pub fn skip_to(&mut self, time: Millis) {
        let offset = time % MASTER_INTERVAL;
        self.second = time - offset;
        self.position = self.beats.partition_point(|&(other, _)| Millis::from(other) < offset);
    }

    /// Passes heartbeats up to and including the first before `end` that `matters`, and returns that one.
    #[inline]
    pub fn next(&mut self, end: Millis, matters: impl Fn(AppId) -> bool) -> Option<(Millis, AppId)> {
        while !self.beats.is_empty() {
            if self.position == self.beats.len() {
                (self.second, self.position) = (self.second + MASTER_INTERVAL, 0);
            }
            let (offset, app) = self.beats[self.position];
            let at = self.second + Millis::from(offset);
            if at >= end {
                break;
            }
            self.position += 1;
            if matters(app) {
                return Some((at, app));
            }
        }
        None
    }
}
