//! `[policy]`: behaviour that Hadoop has no property for.

use headroom_scheduler::policy::{KillGate, LocalityRules, Policy as SchedulerPolicy, Selection};
use toml::de::DeTable;

use super::entries::Entries;
use crate::catalog::{Scope, Setting, policy};
use crate::{Executor, Policy, Section, rule};

/// The nodes' part, which holds for a whole run, and the scheduler's, which an event can change.
pub(super) fn read(top: &mut Entries<'_, '_>) -> (Policy, SchedulerPolicy) {
    let read = |mut entries: Entries<'_, '_>| {
        let scheduler = amend(&mut entries, SchedulerPolicy::default());
        (for_nodes(&mut entries), scheduler)
    };
    match top.get("policy").and_then(|table| Entries::of(table, Section::Policy, top.problems)) {
        Some(written) => read(written),
        None => read(Entries::new(&DeTable::new(), 0..0, Section::Policy, top.problems)),
    }
}

fn for_nodes(entries: &mut Entries<'_, '_>) -> Policy {
    Policy {
        executor: match entries.choice(&policy::EXECUTOR) {
            "pausing" => Executor::Pausing,
            _ => Executor::Stock,
        },
    }
}

/// Changes what is written, and leaves the rest.
pub(super) fn amend(entries: &mut Entries<'_, '_>, mut amended: SchedulerPolicy) -> SchedulerPolicy {
    entries.allow_only(Scope::Policy, &[]);
    let SchedulerPolicy {
        selection,
        victims,
        app_fair,
        always_balances,
        raw_pending,
        repeat_marks,
        lazy,
        locality,
        mends,
    } = &mut amended;
    if let Some(order) = entries.written(&policy::VICTIMS, |text| rule::parse(&text)) {
        *victims = order;
    }
    if let Some(delay) = entries.written(&policy::RACK_LOCALITY_DELAY, |text| policy::RACK_LOCALITY_DELAY.whole(&text))
    {
        locality.draft.rack_delay = delay as i32;
    }
    choose(entries, &policy::SELECTOR, selection, &[Selection::Hadoop, Selection::RequestAware]);
    choose(
        entries,
        &policy::KILL_GATE,
        &mut lazy.gate,
        &[KillGate::UnderGuarantee, KillGate::UnderIdeal, KillGate::Always],
    );
    choose(
        entries,
        &policy::LOCALITY,
        &mut locality.rules,
        &[LocalityRules::Shipped, LocalityRules::Before, LocalityRules::Draft],
    );
    for (setting, is_second) in [
        (&policy::BALANCING, always_balances),
        (&policy::KILL_ORDER, &mut lazy.newest_first),
        (&policy::PARENT_HEADROOM, &mut lazy.withholds_credit),
        (&policy::PARENT_MAXIMUM, &mut lazy.enforces_maxima_afterwards),
    ] {
        choose(entries, setting, is_second, &[false, true]);
    }
    for (setting, flag) in [
        (&policy::APP_FAIR, app_fair),
        (&policy::RAW_PENDING, raw_pending),
        (&policy::REPEAT_MARKS, repeat_marks),
        (&policy::PARENT_TEST, &mut lazy.tests_parents),
        (&policy::REVOKE, &mut mends.revoke),
        (&policy::MEND_RESERVATION_GATE, &mut mends.reservation_gate),
        (&policy::MEND_RESERVATION_ROOM, &mut mends.reservation_room),
        (&policy::MEND_BALANCE_WAIT, &mut mends.balance_wait),
        (&policy::MEND_SAME_LEAF, &mut mends.same_leaf),
        (&policy::MEND_OVERSHOOT, &mut mends.overshoot),
        (&policy::MEND_LIMITS, &mut mends.limits),
        (&policy::MEND_OPPORTUNISTIC, &mut mends.opportunistic),
        (&policy::MEND_RACK_ONLY, &mut mends.rack_only),
        (&policy::DRAFT_CAPS_RACK_DELAY, &mut locality.draft.caps_rack_delay),
        (&policy::DRAFT_CAPS_NODE_DELAY, &mut locality.draft.caps_node_delay),
        (&policy::DRAFT_KEEPS_COUNT, &mut locality.draft.keeps_count),
        (&policy::KEEP_NODE_DELAY, &mut locality.keeps_node_delay),
    ] {
        *flag = entries.written(setting, |text| setting.flag(&text)).unwrap_or(*flag);
    }
    amended
}

/// `meanings` are in the order of the setting's choices.
fn choose<T: Copy>(entries: &mut Entries<'_, '_>, setting: &Setting, value: &mut T, meanings: &[T]) {
    let chosen = entries.written(setting, |text| setting.choice(&text));
    if let Some(at) = chosen.and_then(|chosen| setting.choices().iter().position(|&choice| choice == chosen)) {
        *value = meanings[at];
    }
}
