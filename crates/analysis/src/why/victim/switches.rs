//! The part that each switch of the request-aware selector had in the choice of a victim.

use headroom_scenario::catalog::policy;
use headroom_scenario::units::format_time;
use headroom_scheduler::{Container, Resources};

use crate::units::span;
use crate::why::Explanation;
use crate::why::keys::Knob;
use crate::why::round::Round;

pub(super) fn with_switches(round: &Round<'_>, victim: &Container, mut told: Explanation) -> Explanation {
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
