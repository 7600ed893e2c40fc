//! `[policy]`: behaviour that Hadoop has no property for.

use headroom_scheduler::Millis;
use headroom_scheduler::policy::{KillGate, LocalityRules, Policy as SchedulerPolicy, Selection};
use toml::de::DeTable;

use super::entries::Entries;
use crate::catalog::{Scope, Setting, policy};
use crate::{Executor, Policy, Problem, Section, rule};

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

/// Changes what is written or named by a preset, and leaves the rest.
pub(super) fn amend(entries: &mut Entries<'_, '_>, mut amended: SchedulerPolicy) -> SchedulerPolicy {
    entries.allow_only(Scope::Policy, &[]);
    let preset = entries.written(&policy::PRESET, |text| policy::PRESET.choice(&text));
    let mut switches = Switches { entries, preset };
    let SchedulerPolicy { lazy, locality, mends, clearing, keep_free, keep_growth, .. } = &mut amended;
    switches.choose(
        &policy::KILL_GATE,
        &mut lazy.gate,
        &[KillGate::UnderGuarantee, KillGate::UnderIdeal, KillGate::Always],
    );
    switches.choose(
        &policy::LOCALITY,
        &mut locality.rules,
        &[LocalityRules::Shipped, LocalityRules::Before, LocalityRules::Draft],
    );
    switches.read(&policy::RACK_LOCALITY_DELAY, &mut locality.draft.rack_delay, |it, text| Ok(it.whole(text)? as i32));
    switches.read(&policy::KEEP_FREE, keep_free, Setting::number);
    for (setting, time) in [
        (&policy::SPARE_AFTER, &mut clearing.spare_after),
        (&policy::PATIENCE, &mut clearing.patience),
        (&policy::AWAIT_TURNOVER, &mut clearing.awaits_turnover),
        (&policy::KEEP_GROWTH, keep_growth),
    ] {
        switches.read(setting, time, |it, text| Ok(it.whole(text)? as Millis));
    }
    for (setting, flag) in [
        (&policy::PARENT_TEST, &mut lazy.tests_parents),
        (&policy::KILL_ORDER, &mut lazy.newest_first),
        (&policy::PARENT_HEADROOM, &mut lazy.withholds_credit),
        (&policy::PARENT_MAXIMUM, &mut lazy.enforces_maxima_afterwards),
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
        (&policy::CLEARING, &mut clearing.weighs_work),
        (&policy::REACH, &mut clearing.reaches_far),
        (&policy::WHOLE_DEBT, &mut clearing.takes_whole_debt),
    ] {
        switches.throw(setting, flag);
    }
    switches.read(&policy::ROUNDS_EVERY, &mut amended.rounds_every, |it, text| Ok(it.whole(text)? as Millis));
    switches.throw(&policy::BALANCING, &mut amended.always_balances);
    switches.throw(&policy::APP_FAIR, &mut amended.app_fair);
    switches.throw(&policy::RAW_PENDING, &mut amended.raw_pending);
    switches.throw(&policy::REPEAT_MARKS, &mut amended.repeat_marks);
    switches.choose(&policy::SELECTOR, &mut amended.selection, &[Selection::Hadoop, Selection::RequestAware]);
    switches.read(&policy::VICTIMS, &mut amended.victims, |_, text| rule::parse(text));
    amended
}

struct Switches<'e, 'a, 'p> {
    entries: &'e mut Entries<'a, 'p>,
    preset: Option<&'static str>,
}

impl Switches<'_, '_, '_> {
    fn read<T>(&mut self, setting: &Setting, value: &mut T, parse: impl Fn(&Setting, &str) -> Result<T, Problem>) {
        let of_preset = self.preset.and_then(|preset| policy::preset_value(preset, setting));
        let written = self.entries.written(setting, |text| parse(setting, &text));
        if let Some(read) = written.or_else(|| parse(setting, of_preset?).ok()) {
            *value = read;
        }
    }

    /// `meanings` are in the order of the setting's choices.
    fn choose<T: Copy>(&mut self, setting: &Setting, value: &mut T, meanings: &[T]) {
        *value = self.position(setting).map_or(*value, |at| meanings[at]);
    }

    /// For a flag, or a choice of two whose second stands for true.
    fn throw(&mut self, setting: &Setting, flag: &mut bool) {
        match setting.choices() {
            [] => self.read(setting, flag, Setting::flag),
            _ => self.choose(setting, flag, &[false, true]),
        }
    }

    fn position(&mut self, setting: &Setting) -> Option<usize> {
        let mut chosen = "";
        self.read(setting, &mut chosen, Setting::choice);
        setting.choices().iter().position(|&choice| choice == chosen)
    }
}
