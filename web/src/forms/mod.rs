//! The Build tab. Every control reads one field of the text, and writes it back through the scenario crate.

mod additions;
mod admission;
mod amounts;
mod apps;
mod debates;
mod events;
mod fields;
mod form;
mod guarantees;
mod hadoop;
mod listing;
mod nodes;
mod outline;
mod policy;
mod queue_details;
mod queues;
mod settings;
mod traces;
mod tree;
mod unit;
mod workloads;

use headroom_scheduler::{AppId, Millis, QueueId};
use yew::prelude::*;

pub use self::debates::Banner;
pub use self::fields::{control_for, labelled};
pub use self::form::Form;
pub use self::listing::{matches, search_box};
pub use self::nodes::node_summary;
pub use self::settings::global as global_settings;
pub use self::traces::task_summary;
pub use self::tree::Tree;
pub use self::workloads::Workloads;
use crate::controls::{assign, message};

/// What the forms need of the run.
#[derive(Clone, PartialEq)]
pub struct Playhead {
    pub now: Callback<(), Millis>,
    pub selected_app: Option<AppId>,
    pub select_app: Callback<AppId>,
    pub select_queue: Callback<QueueId>,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub playhead: Playhead,
    pub show_problems: Callback<MouseEvent>,
}

#[component]
pub fn Forms(Props { form, playhead, show_problems }: &Props) -> Html {
    let shows_all = use_state_eq(|| false);
    let debate = use_state_eq(|| None);
    let open_debate = use_callback(debate.setter(), |place, setter| setter.set(Some(place)));
    if form.checked.values().is_none() {
        return html! {
            <div class="forms unreadable">
                <p>{"The forms come back once the text is TOML again."}</p>
                for problem in form.checked.problems.iter().take(1) {
                    <p class="remarks error">{message(&problem.to_string())}</p>
                }
                <button class="button" onclick={show_problems}>{"Show the mistake"}</button>
            </div>
        };
    }
    html! {
        if *shows_all {
            <settings::AllSettings form={form.clone()} go_back={assign(&shows_all, false)} />
        } else if let Some(place) = *debate {
            <debates::DebatePage form={form.clone()} {place} go_back={assign(&debate, None)} />
        } else {
            <div class="forms">
                <nodes::Nodes form={form.clone()} />
                <queues::Queues form={form.clone()} select={&playhead.select_queue} />
                <admission::Admission form={form.clone()} />
                <apps::Apps form={form.clone()} playhead={playhead.clone()} />
                <traces::Traces form={form.clone()} playhead={playhead.clone()} />
                <Workloads form={form.clone()} />
                <events::Events form={form.clone()} now={&playhead.now} />
                {policy::policy(form, assign(&shows_all, true))}
                {hadoop::hadoop(form)}
                {debates::index(form, &open_debate)}
            </div>
        }
    }
}

/// One part of the Build tab. `add` is its button for a new entry.
fn part(name: &'static str, note: &str, add: Html, content: Html) -> Html {
    html! {
        <section class="part" aria-label={name}>
            <div class="part-head"><h2>{name}</h2><span class="muted">{note}</span>{add}</div>
            {content}
        </section>
    }
}
