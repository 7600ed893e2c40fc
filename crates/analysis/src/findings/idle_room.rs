//! Why a node stays idle although a request that would fit there waits. The scheduler's own verdicts say.

use headroom_scheduler::checks::{Verdict, Veto};
use headroom_scheduler::{NodeId, Proximity, RequestKey, Subject as Checked};
use headroom_sim::State;

use super::Kind;
use super::found::Found;
use super::probe::Probe;
use super::waits::{Waiter, runs_only_masters};
use crate::phrase;
use crate::view::{Phrase, Subject};
use crate::wording::Wording;

pub(super) fn explain_idleness(
    state: State<'_>,
    waiter: Waiter<'_>,
    node: NodeId,
    probe: &mut Probe,
    found: &mut Found,
) {
    let (scheduler, Waiter { app, request, .. }) = (state.scheduler, waiter);
    let mut raise = |kind, reason: &dyn Fn(Wording<'_>) -> Phrase| {
        found.raise_once(state, kind, Subject::App(app.id.0), &|words| {
            phrase![
                words.app(app.id),
                format!(" waits for {} while ", words.portion(request.size)),
                words.node(node),
                format!(" has {} idle. ", words.size(scheduler.nodes()[node].free)),
                reason(words)
            ]
        });
    };
    if !app.attempt.is_active {
        if !scheduler.check_activation(app.id).passes {
            raise(Kind::IdleRoom, &|words| phrase!["The AM limit of ", words.queue(app.queue), " holds it back."]);
        }
        return;
    }

    let answer = probe.heartbeat(state.now, node);
    if scheduler.settings().multi_node.is_some() && answer.decisions.is_empty() && waiter.is_starved {
        if answer.verdicts.iter().any(|(_, verdict)| *verdict == Verdict::Commit(Err(Veto::NodeTaken))) {
            return raise(Kind::IdleRoom, &|_| {
                phrase!["Multi-node placement chooses a reserved node, and then stops."]
            });
        } else if !app.attempt.sorts_nodes {
            return raise(Kind::IdleRoom, &|_| {
                phrase!["Without a sorting policy, multi-node placement tries one node."]
            });
        }
    }
    let is_ours = |subject: Checked| match subject {
        Checked::Queue(queue) => scheduler.ancestry(app.queue).any(|above| above == queue),
        Checked::App(other) => other == app.id,
        Checked::Request(other, key) => other == app.id && key == request.key,
        Checked::Node(_) => false,
    };
    let refusal = answer.verdicts.iter().find(|(subject, verdict)| is_ours(*subject) && is_refusal(verdict));
    let Some(&(subject, verdict)) = refusal.filter(|_| answer.decisions.is_empty()) else { return };

    let (calculator, holding) =
        (scheduler.settings().calculator, &scheduler.queues()[app.queue].holdings[request.partition]);
    let is_own_limit = matches!(verdict, Verdict::UserRoom(_))
        || calculator.fits(request.size, holding.maximum)
            && !calculator.fits(holding.used + request.size, holding.maximum);
    let is_deadlock = is_own_limit
        && waiter.is_starved
        && request.key != RequestKey::MASTER
        && runs_only_masters(scheduler, [app.queue].into_iter());
    let (kind, ending) = match is_deadlock {
        true => (Kind::MasterDeadlock, " AMs hold all of that, and none ends before its tasks have run."),
        false => (Kind::IdleRoom, ""),
    };
    let is_uncounted = !scheduler.settings().policy.mends.rack_only
        && scheduler.eventual_proximity(request, node) == Some(Proximity::RackLocal);
    match (subject, verdict) {
        (_, Verdict::UserRoom(room)) => raise(kind, &|words| {
            let figures = format!(
                "Its user holds {}, with a user limit of {} in ",
                words.size(room.used),
                words.size(room.limit)
            );
            phrase![figures, words.queue(app.queue), ".", ending]
        }),
        (Checked::Queue(queue), Verdict::QueueLimit(limit)) => raise(kind, &|words| {
            let figures =
                format!(" holds {} of the {} that it may have.", words.size(limit.used), words.size(limit.limit));
            let maximum = scheduler.queues()[queue].holdings[request.partition].maximum;
            let is_squeezed = calculator.fits(limit.limit + request.size, maximum);
            let cause = if is_squeezed { " The rest is reserved, or held for another queue’s request." } else { "" };
            phrase![words.queue(queue), figures, cause, ending]
        }),
        (_, Verdict::Headroom(room)) => raise(kind, &|words| {
            let (used, more) = (words.size(holding.used), words.size(room.headroom));
            phrase![words.queue(app.queue), format!(" holds {used}, and may have only {more} more."), ending]
        }),
        (_, Verdict::Locality(locality)) if locality.is_tied && waiter.is_starved && is_uncounted => {
            raise(Kind::RackOnly, &|_| {
                phrase!["It takes a node of its rack only after missing opportunities, and none is ever counted."]
            });
        }
        (_, Verdict::Locality(_)) if waiter.is_starved => {
            raise(Kind::IdleRoom, &|_| phrase!["It holds out for a node nearer to its data."]);
        }
        // The app itself wants to be elsewhere.
        _ => {}
    }
}

fn is_refusal(verdict: &Verdict) -> bool {
    match verdict {
        Verdict::QueueLimit(check) => !check.passes,
        Verdict::UserRoom(check) => !check.passes,
        Verdict::Headroom(check) => !check.passes,
        Verdict::Locality(check) => check.accepts.is_none(),
        Verdict::Access(passes) | Verdict::Constraints(passes) | Verdict::Blacklist(passes) => !passes,
        _ => false,
    }
}
