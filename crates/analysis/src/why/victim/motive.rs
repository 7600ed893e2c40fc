//! Why a selector wanted a container.

use headroom_scheduler::policy::Victims;
use headroom_scheduler::trace::Candidate;
use headroom_scheduler::{Container, QueueId, Selector};

use super::switches::with_switches;
use crate::phrase;
use crate::view::Axis;
use crate::why::Explanation;
use crate::why::case::{percent, write};
use crate::why::round::Round;

pub(super) fn motive(round: &Round<'_>, chosen: &Candidate) -> Explanation {
    let (case, victim) = (round.case, &chosen.container);
    let (words, claim, cut) = (case.words, round.claim(victim.queue), round.cut(victim.queue));
    let (queue, node, axis) = (words.queue(victim.queue), words.node(victim.node), case.tightest(claim.used, cut.due));
    let on_node = &case.scheduler.nodes()[victim.node];
    let in_the_way = |ending: &str| {
        let reserver = on_node.reservation.map(|slot| words.app(case.scheduler.container(slot).id.app));
        let reserver = reserver.unwrap_or("another app".into());
        phrase!["It stood on ", node.clone(), ", which ", reserver, " had reserved, and ", queue.clone(), ending]
    };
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
        Selector::Reservation => in_the_way(" was over its ideal share."),
        Selector::QueuePriority => in_the_way(" has the lower priority."),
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
