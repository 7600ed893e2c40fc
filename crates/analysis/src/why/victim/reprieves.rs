//! What might have let a victim live.

use headroom_scenario::catalog::{preemption, queue, scheduler};
use headroom_scheduler::Selector;
use headroom_scheduler::trace::Candidate;
use headroom_sim::TaskId;

use crate::units::span;
use crate::why::case::Case;
use crate::why::keys::Knob;
use crate::why::waiting::Cause;

impl Case<'_> {
    pub(super) fn reprieves(self, cause: Cause, chosen: &Candidate, task: Option<TaskId>) -> Cause {
        if cause.told.reason == "zero-guarantee" {
            return cause.lead(self.guarantee_ladder(chosen.container.queue, chosen.container.partition));
        }
        let (leaf, name) = (chosen.container.queue, self.words.queue_name(chosen.container.queue));
        let (wait, knob) =
            (self.settings().preemption.wait_before_kill.max(5000), Knob::of(&preemption::WAIT_BEFORE_KILL));
        let duration = task.and_then(|task| self.words.scenario.apps[task.app].tasks[task.group as usize].duration);
        let waits = [2 * wait, 4 * wait]
            .into_iter()
            .filter(|&it| duration.is_none_or(|duration| it < duration))
            .chain(duration.filter(|&it| it > wait));
        let is_inside = matches!(chosen.selector, Selector::IntraQueue | Selector::AppFair);
        let shield = self.knob(leaf, if is_inside { &queue::DISABLE_INTRA_QUEUE } else { &queue::DISABLE_PREEMPTION });
        cause
            .lead(waits.map(|to| knob.to(to, format!("Wait {} before a kill", span(to)))))
            .lead(
                (!self.settings().preemption.lazy && chosen.selector != Selector::RequestAware)
                    .then(|| Knob::of(&scheduler::LAZY_PREEMPTION).to(true, "Kill only when the room can be used")),
            )
            .lead(self.guarantee_ladder(leaf, chosen.container.partition).into_iter().filter(|_| !is_inside))
            .lead([shield.to(true, format!("Never preempt {}{name}", if is_inside { "inside " } else { "" }))])
    }
}
