//! Why a selector wanted a container, and what might have let it live.

use headroom_scenario::catalog::{policy, preemption, queue, scheduler};
use headroom_scenario::units::format_time;
use headroom_scheduler::policy::Victims;
use headroom_scheduler::trace::Candidate;
use headroom_scheduler::{Container, QueueId, Resources, Selector};
use headroom_sim::TaskId;

use crate::phrase;
use crate::units::span;
use crate::view::Axis;
use crate::why::Explanation;
use crate::why::case::{Case, percent, write};
use crate::why::keys::Knob;
use crate::why::round::Round;
use crate::why::waiting::Cause;

pub(super) fn motive(round: &Round<'_>, chosen: &Candidate) -> Explanation {
    let (case, victim) = (round.case, &chosen.container);
    let (words, claim, cut) = (case.words, round.claim(victim.queue), round.cut(victim.queue));
    let (queue, node, axis) = (words.queue(victim.queue), words.node(victim.node), case.tightest(claim.used, cut.due));
    let on_node = &case.scheduler.nodes()[victim.node];
    let reserver =
        || on_node.reservation.map_or("another app".into(), |slot| words.app(case.scheduler.container(slot).id.app));
    let creditors: Vec<_> = round.creditors().into_iter().filter(|&it| it != victim.queue).collect();
    let demand = if creditors.is_empty() { phrase![] } else { phrase![" while ", round.queues(&creditors), " waited"] };
    let place = match victim {
        _ if case.scheduler.is_borrowing(victim) => ", and containers that borrow a labelled node go first.",
        Container { is_master: true, .. } => ", and had only AMs left to give.",
        _ if case.settings().policy.victims == Victims::Hadoop => ", and this was one of its newest containers.",
        _ => ", and this came early in its order of victims.",
    };
    let due = round.trace.dues.iter().find(|due| due.app == victim.id.app);
    let inside = || {
        let owed = round.trace.dues.iter().find(|it| {
            it.due.memory > it.held.memory && case.scheduler.app(it.app).is_some_and(|app| app.queue == victim.queue)
        });
        let share = due.map_or(" held more than its due".into(), |due| {
            format!(" held {} against a due of {}", words.size(due.held), words.size(due.due))
        });
        phrase![
            "Inside ",
            queue.clone(),
            ", ",
            words.app(victim.id.app),
            share,
            ", while ",
            owed.map_or("another app".into(), |it| words.app(it.app)),
            " waited."
        ]
    };
    let answer = match chosen.selector {
        Selector::Fifo => {
            phrase![queue.clone(), format!(" was {} over its ideal share", write(axis, cut.over)), demand, place]
        }
        Selector::Balance => phrase![
            queue.clone(),
            format!(" had borrowed {} more than its part of the spare room", write(axis, cut.over)),
            demand,
            place
        ],
        Selector::Reservation => phrase![
            "It stood on ",
            node,
            ", which ",
            reserver(),
            " had reserved, and ",
            queue.clone(),
            " was over its ideal share."
        ],
        Selector::QueuePriority => phrase![
            "It stood on ",
            node,
            ", which ",
            reserver(),
            " had reserved, and ",
            queue.clone(),
            " has the lower priority."
        ],
        Selector::IntraQueue | Selector::AppFair => inside(),
        Selector::RequestAware => {
            let promise = round.trace.promises.iter().find(|it| it.victims.contains(&(victim.id, victim.slot)));
            let taker = promise
                .map_or("a waiting request".into(), |it| phrase![words.app(it.app), "’s ", words.portion(it.size)]);
            phrase![
                node,
                " was the cheapest node to clear for ",
                taker,
                ", and ",
                words.app(victim.id.app),
                " could spare this container."
            ]
        }
    };
    let mut told = Explanation::new("preempted", answer);
    if chosen.selector == Selector::RequestAware {
        told = with_switches(round, victim, told);
    }
    let whole = case.scheduler.partition_size(victim.partition);
    let is_zero = |axis: &Axis| axis.of(claim.guarantee) == 0 && axis.of(whole) > 0 && axis.of(claim.used) > 0;
    let capacity = case.holding(victim.queue, victim.partition).capacity;
    match case.axes().find(is_zero).filter(|_| capacity > 0.0 && chosen.selector == Selector::Fifo) {
        Some(axis) => {
            let answer = phrase![
                "The guarantee of ",
                queue,
                format!(" rounds down to {}, so whatever it runs counts as borrowed.", axis.write(0))
            ];
            let note = format!(
                "Its {} of {} is less than one, and Hadoop drops the fraction. So it is preempted as soon as another \
                 queue waits, although it used only {} of memory and {} was idle.",
                percent(capacity),
                write(axis, whole),
                write(Axis::Memory, claim.used),
                write(Axis::Memory, whole - round.claim(QueueId::ROOT).used)
            );
            Explanation::new("zero-guarantee", answer).note(note).key(case.capacity_key(victim.queue, victim.partition))
        }
        None => told,
    }
}

/// Says which switches of the request-aware selector had a part in the choice.
fn with_switches(round: &Round<'_>, victim: &Container, mut told: Explanation) -> Explanation {
    let (case, claim) = (round.case, round.claim(victim.queue));
    let (settings, clearing) = (case.settings(), case.settings().policy.clearing);
    let age = victim.marked_at.unwrap_or(case.now) + settings.preemption.wait_before_kill - victim.since;
    let ageing = match age <= clearing.spare_after {
        true => format!(
            "It would die at an age of {}, and only those over {} are spared.",
            span(age),
            span(clearing.spare_after)
        ),
        false => format!("Its age would have spared it, but a queue had waited for {}.", span(clearing.patience)),
    };
    let is_within = |bound: Resources| case.fits(claim.used, bound);
    let switches = [
        (
            clearing.weighs_work,
            &policy::CLEARING,
            "least-work".into(),
            "A node costs the work that its victims would lose: their memory times their age.".into(),
        ),
        (clearing.spare_after > 0, &policy::SPARE_AFTER, format_time(clearing.spare_after), ageing),
        (
            clearing.reaches_far && is_within(round.cut(victim.queue).ideal),
            &policy::REACH,
            "borrowed".into(),
            "Its queue was within its ideal share, but anything above a guarantee may be taken.".into(),
        ),
        (
            clearing.takes_whole_debt
                && claim.used.memory as f64 <= claim.guarantee.memory as f64 * (1.0 + settings.preemption.dead_zone),
            &policy::WHOLE_DEBT,
            "true".into(),
            "Its queue was so little over its guarantee that Hadoop’s dead zone would have spared it.".into(),
        ),
        (
            settings.policy.rounds_every == settings.preemption.interval,
            &policy::ROUNDS_EVERY,
            format_time(settings.policy.rounds_every),
            format!(
                "Rounds come every {}, so that a warning starts as soon as there is need.",
                span(settings.preemption.interval)
            ),
        ),
    ];
    for (_, setting, value, note) in switches.into_iter().filter(|switch| switch.0) {
        told = told.key(Knob::of(setting).is(value)).note(note);
    }
    told
}

impl Case<'_> {
    /// Adds the changes that might have let a victim live.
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
