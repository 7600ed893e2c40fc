//! Why the request-aware selector holds back, when it could make room.

use headroom_scenario::catalog::policy;
use headroom_scenario::units::format_time;
use headroom_scheduler::QueueId;
use headroom_scheduler::trace::Candidacy;

use super::{Lull, Round};
use crate::units::{clock, span};
use crate::view::Axis;
use crate::why::keys::{Knob, quoted};

impl Round<'_> {
    pub(super) fn forbearance(&self, taker: QueueId) -> Option<Lull> {
        self.awaiting_turnover(taker).or_else(|| self.sparing_the_old(taker))
    }

    fn awaiting_turnover(&self, taker: QueueId) -> Option<Lull> {
        let &(_, lack) = self.trace.left_to_turnover.iter().find(|(leaf, _)| *leaf == taker)?;
        let (case, time) = (self.case, self.case.settings().policy.clearing.awaits_turnover);
        let note = format!(
            "Queues lack {} in all, and finishing tasks have lately given back as much every {}. While that lasts, no \
             one is warned before {}.",
            Axis::Memory.write(lack),
            span(time),
            clock(case.scheduler.end_of_hope(case.now, taker))
        );
        let (lull, knob) =
            (Lull::new("preemption expects tasks to finish first", note), Knob::of(&policy::AWAIT_TURNOVER));
        Some(lull.turning(knob, format_time(time), quoted("0s"), "Warn at once"))
    }

    fn sparing_the_old(&self, taker: QueueId) -> Option<Lull> {
        let case = self.case;
        let (age, end) = (case.settings().policy.clearing.spare_after, case.scheduler.end_of_patience(case.now, taker));
        self.trace.candidates.iter().find(|it| case.now < end && matches!(it.fate, Candidacy::TooOld { .. }))?;
        let note = format!(
            "Each container that could make room would lose more than {} of work. They are spared until {}, in the \
             hope that some finish first.",
            span(age),
            clock(end)
        );
        let (lull, knob) =
            (Lull::new("preemption spares old containers for now", note), Knob::of(&policy::SPARE_AFTER));
        Some(lull.turning(knob, format_time(age), quoted("0s"), "Let preemption take containers of any age"))
    }
}
