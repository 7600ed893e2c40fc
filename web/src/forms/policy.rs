//! The few settings that most experiments turn on.

use headroom_scenario::catalog::scheduler::LAZY_PREEMPTION;
use headroom_scenario::catalog::{Scope, Setting, policy, preemption, scheduler, yarn};
use headroom_scenario::{Field, Section};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::fields::labelled;
use super::tree::queue_of;
use super::unit::Unit;
use super::{Form, admission, hadoop, part, settings};
use crate::controls::Icon;
use crate::document::{Gesture, Part};

/// A slider's bounds and step are in the unit on screen. The box beside it takes any value.
struct Dial {
    setting: &'static Setting,
    title: &'static str,
    unit: Unit,
    range: [&'static str; 3],
}

static DIALS: [Dial; 4] = [
    Dial {
        setting: &preemption::INTERVAL_MS,
        title: "Round every",
        unit: Unit::MillisAsSeconds,
        range: ["1", "20", "1"],
    },
    Dial {
        setting: &preemption::WAIT_BEFORE_KILL,
        title: "Wait before kill",
        unit: Unit::MillisAsSeconds,
        range: ["0", "60", "1"],
    },
    Dial {
        setting: &preemption::ROUND_BUDGET,
        title: "Round budget",
        unit: Unit::FractionAsPercent,
        range: ["0", "100", "5"],
    },
    Dial {
        setting: &preemption::TERMINATION_FACTOR,
        title: "Termination factor",
        unit: Unit::Plain(""),
        range: ["0", "1", "0.05"],
    },
];

/// The selectors in Hadoop's order, and then the switch that holds them all back. Each comes with its own settings.
static SWITCHES: [(&Setting, &[&Setting]); 5] = [
    (&scheduler::PRIORITY_PREEMPTION, &[&scheduler::PRIORITY_PREEMPTION_DELAY, &scheduler::MOVE_RESERVATIONS]),
    (&preemption::SELECT_FOR_RESERVATIONS, &[&preemption::RESERVED_AS_PENDING]),
    (&preemption::BALANCE, &[&preemption::BALANCE_WAIT]),
    (
        &preemption::INTRA_QUEUE,
        &[&preemption::INTRA_QUEUE_ORDER, &preemption::INTRA_QUEUE_THRESHOLD, &preemption::INTRA_QUEUE_LIMIT],
    ),
    (&preemption::OBSERVE_ONLY, &[]),
];

/// Each comes with the switches of which one must be on for it to show.
static NODE_QUEUES: [(&Setting, &[&Setting]); 6] = [
    (&yarn::OPPORTUNISTIC, &[]),
    (&yarn::NODE_QUEUE_POLICY, &[&yarn::OPPORTUNISTIC]),
    (&yarn::NODE_QUEUE_LENGTH, &[&yarn::OPPORTUNISTIC, &policy::OVERSUBSCRIPTION]),
    (&yarn::PAUSE, &[&yarn::OPPORTUNISTIC, &policy::OVERSUBSCRIPTION]),
    (&policy::EXECUTOR, &[&yarn::PAUSE]),
    (&yarn::ELASTIC_MEMORY, &[&yarn::ELASTIC_MEMORY, &policy::OVERSUBSCRIPTION]),
];

pub fn policy(form: &Form, show_all: Callback<MouseEvent>) -> Html {
    let is_on = |setting: &Setting| form.is_on(setting);
    let is_listed = form.value(&yarn::MONITOR_POLICIES, &yarn::MONITOR_POLICIES.field()).contains(preemption_policy());
    let mode = (is_on(&preemption::ENABLED) && is_listed).then(|| is_on(&LAZY_PREEMPTION));
    let dials = DIALS.iter().filter(|_| mode.is_some());
    let switches = SWITCHES
        .iter()
        .filter(|_| mode.is_some())
        .map(|&(switch, own)| (switch, if is_on(switch) { own } else { &[] }));
    let on_nodes = NODE_QUEUES
        .iter()
        .filter(|(_, any)| any.is_empty() || any.iter().copied().any(is_on))
        .map(|&(setting, _)| setting);
    let switches: Vec<_> = switches.chain(on_nodes.map(|setting| (setting, &[][..]))).collect();
    let below_dials = switches.iter().flat_map(|&(switch, own)| own.iter().copied().chain([switch]));
    let rows: Vec<_> = dials.clone().map(|dial| dial.setting).chain(below_dials).map(Setting::field).collect();
    let row = |setting: &'static Setting| form.global_row(setting);

    let is_elsewhere = |field: &Field| match field.section {
        _ if hadoop::is_here(form, field) || admission::shows(field) => true,
        Section::Top => ["nodes", "queues", "apps", "events"].contains(&field.key.as_str()),
        Section::Hadoop | Section::Policy => {
            rows.contains(field) || queue_of(field).is_some() || *field == scheduler::CALCULATOR.field()
        }
        _ => true,
    };
    let is_here = |setting: &Setting| {
        [&preemption::ENABLED, &LAZY_PREEMPTION, &scheduler::CALCULATOR].contains(&setting)
            || setting.scope == Scope::Policy
            || admission::has(setting)
            || hadoop::shown().contains(&setting)
            || rows.contains(&setting.field())
    };
    let changed =
        settings::global().filter(|setting| !is_here(setting) && settings::is_changed(form, setting, &setting.field()));
    let changed = match changed.count() {
        0 => String::new(),
        count => format!(", {count} more changed"),
    };
    let content = html! {
        <>
            {labelled("Preemption", LAZY_PREEMPTION.meaning, modes(form, mode))}
            {for dials.map(|dial| dial.html(form))}
            for (switch, own) in switches {
                {row(switch)}
                if !own.is_empty() { <div class="dependent">{for own.iter().copied().map(row)}</div> }
            }
            {form.remarks_where(&|field| !field.is_some_and(is_elsewhere))}
            <button class="more" onclick={show_all}>{"All settings"}{changed}{Icon::Right.html()}</button>
        </>
    };
    part("Policy", "", Html::default(), content)
}

fn preemption_policy() -> &'static str {
    yarn::MONITOR_POLICIES.default.unwrap_or_default()
}

/// A mode is `None` without preemption, and otherwise says whether it is lazy.
fn modes(form: &Form, current: Option<bool>) -> Html {
    let buttons = [("Off", None), ("Eager", Some(false)), ("Lazy", Some(true))].map(|(name, mode)| {
        let onclick = form.on(move |form, _| {
            let switch = admission::monitor_edit(form, preemption_policy(), mode.is_some());
            form.edit(Part::Other, None, move |document| {
                switch.iter().try_for_each(|(field, value)| document.set(field, value))?;
                mode.map_or(Ok(()), |is_lazy| document.set(&LAZY_PREEMPTION.field(), &is_lazy.to_string()))
            });
        });
        html! { <button aria-pressed={(mode == current).to_string()} {onclick}>{name}</button> }
    });
    html! { <div class="segmented" role="group" aria-label="Preemption">{for buttons}</div> }
}

impl Dial {
    fn html(&self, form: &Form) -> Html {
        let (described, unit) = ((self.setting, self.setting.field()), self.unit);
        let value = unit.show(&form.value(self.setting, &described.1));
        let on_slide =
            form.setter(&described.1).reform(move |(value, drag): (String, _)| (unit.write(&value), Some(drag)));
        let controls = html! {
            <>
                <Slider name={self.title} {value} range={self.range} {on_slide} />
                {form.entry(&described, self.title, unit)}
            </>
        };
        form.titled_row(self.title, &described, controls)
    }
}

#[derive(Properties, PartialEq)]
struct SliderProps {
    name: &'static str,
    value: String,
    range: [&'static str; 3],
    on_slide: Callback<(String, Gesture)>,
}

#[component]
fn Slider(SliderProps { name, value, range: [min, max, step], on_slide }: &SliderProps) -> Html {
    let (node, drag) = (use_node_ref(), use_mut_ref(Gesture::begin));
    // The value is set last, since the browser rounds it to the step that it finds at that instant.
    use_effect_with((node.clone(), value.clone()), |(node, value)| {
        node.cast::<HtmlInputElement>().into_iter().for_each(|slider| slider.set_value(value));
    });
    let oninput = on_slide.reform({
        let drag = drag.clone();
        move |event: InputEvent| (event.target_unchecked_into::<HtmlInputElement>().value(), *drag.borrow())
    });
    let [at, from, to] = [value, *min, *max].map(|number| number.parse().unwrap_or(0.0_f64));
    html! {
        <input
            ref={node}
            class="slider"
            type="range"
            aria-label={*name}
            min={*min}
            max={*max}
            step={*step}
            style={format!("--filled: {}%", (at - from) / (to - from) * 100.0)}
            {oninput}
            onchange={move |_| _ = drag.replace(Gesture::begin())}
        />
    }
}
