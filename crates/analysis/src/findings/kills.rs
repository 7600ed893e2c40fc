//! Kills that serve no one, and tasks that are killed over and over.

use std::collections::BTreeMap;

use headroom_scenario::Scenario;
use headroom_scheduler::{Container, ContainerEvent, ContainerId, KillCause, Millis, NodeId, QueueId};
use headroom_sim::{State, TaskId};

use super::Kind;
use super::found::Found;
use crate::phrase;
use crate::view::Moment;
use crate::waste::Waste;
use crate::wording::time;

const KILLS_IN_A_LOOP: u32 = 3;
/// A victim that runs again within this has got its room straight back.
const STRAIGHT_BACK: Millis = 10_000;

pub(super) struct Kills {
    waste: Waste<Kill>,
    /// Each task's latest kills between which it ran again at once.
    streaks: BTreeMap<TaskId, Streak>,
    /// The latest kill that made room: when, for which container, and in which leaf.
    made_room: Option<(Millis, ContainerId, QueueId)>,
}

#[derive(Clone, Copy)]
struct Kill {
    moment: Moment,
    victim: ContainerId,
    node: NodeId,
}

struct Streak {
    first: Moment,
    last_at: Millis,
    kills: u32,
}

impl Kills {
    pub fn new(scenario: &Scenario) -> Self {
        Self { waste: Waste::new(scenario), streaks: BTreeMap::new(), made_room: None }
    }

    #[inline]
    pub fn follow(
        &mut self,
        state: State<'_>,
        event: ContainerEvent,
        container: &Container,
        task: Option<TaskId>,
        found: &mut Found,
    ) {
        match event {
            ContainerEvent::Allocate { .. } => {
                for kill in self.waste.note_grant(state.now, container) {
                    raise_waste(state, kill, found);
                }
            }
            ContainerEvent::Kill(cause) => {
                let kill = Kill { moment: found.moment, victim: container.id, node: container.node };
                self.waste.note_kill(state, container, cause, kill);
                task.into_iter().for_each(|task| self.extend_streak(state, task, container.since, found));
                match cause {
                    KillCause::MakeRoom(granted) => self.made_room = Some((state.now, granted, container.queue)),
                    KillCause::OverMaximum(parent) => self.check_overrun(state, parent, container, found),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn extend_streak(&mut self, state: State<'_>, task: TaskId, granted_at: Millis, found: &mut Found) {
        let fresh = || Streak { first: found.moment, last_at: state.now, kills: 0 };
        let streak = self.streaks.entry(task).or_insert_with(fresh);
        if granted_at > streak.last_at + STRAIGHT_BACK {
            *streak = fresh();
        }
        (streak.last_at, streak.kills) = (state.now, streak.kills + 1);
        if streak.kills == KILLS_IN_A_LOOP {
            found.raise(state, Kind::KillLoop, task.into(), &|words| {
                phrase![
                    words.app(task.app),
                    " loses ",
                    words.task(task),
                    " for the third time since ",
                    time(streak.first),
                    ". After each kill it gets room again within seconds, and is chosen anew."
                ]
            });
        }
    }

    /// A parent is over its maximum just after a grant whose victim was not below it.
    fn check_overrun(&mut self, state: State<'_>, parent: QueueId, victim: &Container, found: &mut Found) {
        let (policy, Some((at, granted, leaf))) = (&state.scheduler.settings().policy, self.made_room.take()) else {
            return;
        };
        let is_quirk = !policy.mends.limits && !policy.lazy.enforces_maxima_afterwards;
        if is_quirk && at == state.now && state.scheduler.ancestry(leaf).all(|above| above != parent) {
            found.raise(state, Kind::LimitOverrun, victim.id.into(), &|words| {
                phrase![
                    "A victim in ",
                    words.queue(leaf),
                    " counts as room under the maximum of ",
                    words.queue(parent),
                    ". So ",
                    words.container(granted),
                    " takes it past that, and ",
                    words.container(victim.id),
                    " dies too."
                ]
            });
        }
    }

    pub fn finish(&self, state: State<'_>, found: &mut Found) {
        self.waste.overdue(state.now).for_each(|kill| raise_waste(state, kill, found));
    }
}

fn raise_waste(state: State<'_>, Kill { moment, victim, node }: Kill, found: &mut Found) {
    found.raise_at(moment, state, Kind::WastedKills, victim.into(), &|words| {
        phrase![
            words.container(victim),
            " is killed on ",
            words.node(node),
            ". Two heartbeats later, no app that it died for has been given room there."
        ]
    });
}
