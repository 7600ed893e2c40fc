//! The Compare view's tabs, and the door to the two beside the review: sweeps and counterexamples.

pub mod jobs;
mod search;
mod sweep;

use std::rc::Rc;

use headroom_review::View;
use headroom_review::expect::expectations;
use yew::prelude::*;

use crate::document::Action;
use crate::forms::Form;
use crate::parts::{part, use_part};
use crate::review::{self, Props};
use crate::watch::{ByPointer, Opening};

pub const SWEEP_TAB: &str = "compare sweep";
/// Claims to start from.
const USUAL_CLAIMS: [&str; 7] = [
    "no kill-loop",
    "time-to-guarantee-max <= 2m",
    "longest-starvation <= 5m",
    "wait-p95 <= 1m",
    "wasted-kills = 0",
    "am-kills = 0",
    "no master-deadlock",
];

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Review,
    Sweep,
    Search,
}

impl Tab {
    const ALL: [Self; 3] = [Self::Review, Self::Sweep, Self::Search];

    fn title(self) -> &'static str {
        ["Review", "Sweep", "Counterexample"][self as usize]
    }

    /// As a link holds it.
    fn selection(self) -> String {
        [View::WORD, SWEEP_TAB, "compare search"][self as usize].into()
    }
}

/// Which tab is open, and the way to any selection.
#[derive(Clone, PartialEq)]
struct Way {
    tab: Tab,
    go: Callback<String>,
}

#[derive(Clone, Properties, PartialEq)]
struct Screen {
    form: Form,
    way: Way,
    to_workbench: Callback<()>,
}

pub fn view(Props { form, opening, on_move }: &Props) -> Html {
    html! { <Chosen key={Rc::as_ptr(&opening.0) as usize} form={form.clone()} opening={opening.clone()} {on_move} /> }
}

#[component]
fn Chosen(Props { form, opening, on_move }: &Props) -> Html {
    // These controls show what has been loaded, and would lose what is typed while a worker does that.
    let dispatch = use_callback(form.dispatch.clone(), |action, dispatch| {
        dispatch.emit(action);
        dispatch.emit(Action::LoadHere);
    });
    let form = &Form { dispatch, ..form.clone() };
    let opening = use_state(|| opening.clone());
    let go = use_callback(opening.setter(), |selection, opening| {
        opening.set(ByPointer(Opening { selection, ..Opening::default() }.into()));
    });
    let tab = Tab::ALL.into_iter().find(|tab| tab.selection() == opening.0.selection).unwrap_or(Tab::Review);
    use_effect_with((tab, on_move.clone()), |(tab, on_move)| {
        on_move.emit(Some(Opening { selection: tab.selection(), ..Opening::default() }));
    });
    let way = Way { tab, go };
    let screen = Screen { form: form.clone(), way: way.clone(), to_workbench: on_move.reform(|()| None) };
    let content = match use_part(tab != Tab::Review, || part!(exploring: fn(Screen) -> Html = Screen::view)) {
        _ if tab == Tab::Review => {
            review::page::view(&Props { form: form.clone(), opening: (*opening).clone(), on_move: on_move.clone() })
        }
        Ok(view) => view(screen),
        Err(stand_in) => html! { <main class="centre"><Tabs />{stand_in}</main> },
    };
    html! { <ContextProvider<Way> context={way}><link rel="stylesheet" href="explore.css" />{content}</ContextProvider<Way>> }
}

impl Screen {
    fn view(self) -> Html {
        match self.way.tab {
            Tab::Sweep => html! { <sweep::Page ..self /> },
            _ => html! { <search::Page ..self /> },
        }
    }
}

#[component]
pub fn Tabs() -> Html {
    let Some(Way { tab: open, go }) = use_context() else { return Html::default() };
    let button = |tab: Tab| {
        let onclick = (tab != open).then(|| go.reform(move |_| tab.selection()));
        html! { <button class="tab" aria-pressed={(tab == open).to_string()} {onclick}>{tab.title()}</button> }
    };
    html! { <nav class="tabs" aria-label="Ways to compare">{for Tab::ALL.map(button)}</nav> }
}

/// For a `Select`: a prompt, the scenario's own claims, and then the usual ones.
fn claim_options(text: &str, prompt: &str) -> Vec<(String, String)> {
    let stated = expectations(text).unwrap_or_default().into_iter().map(|expectation| expectation.claim.to_string());
    let mut options = vec![(String::new(), prompt.to_owned())];
    for claim in stated.chain(USUAL_CLAIMS.map(String::from)) {
        options.extend(options.iter().all(|(known, _)| *known != claim).then(|| (claim.clone(), claim)));
    }
    options
}

fn measure_options() -> Vec<(String, String)> {
    let described = headroom_review::Measure::ALL.iter().map(|measure| measure.describe());
    described.map(|it| (it.key.into(), it.title.into())).collect()
}
