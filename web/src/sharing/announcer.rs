//! Reads a playing run aloud. The caption speaks for itself at rest, but in play it changes too fast to be heard.

use gloo::timers::callback::Interval;
use headroom_analysis::units::clock;
use yew::prelude::*;

use crate::watch::Run;

/// About as long as a caption takes to say.
const PACE_MS: u32 = 5000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Callback<(), Run>,
}

#[component]
pub fn Announcer(Props { run }: &Props) -> Html {
    let words = use_state_eq(String::new);
    use_effect_with(run.clone(), {
        let words = words.setter();
        move |run| {
            let run = run.clone();
            let timer = Interval::new(PACE_MS, move || {
                let run = run.emit(());
                let caption = run.frame().filter(|_| run.is_playing()).map(|frame| &frame.caption);
                words.set(caption.map(|it| format!("{} {}", clock(it.at), it.text)).unwrap_or_default());
            });
            move || drop(timer)
        }
    });
    html! { <p class="announcer visually-hidden" aria-live="polite" aria-atomic="true">{&*words}</p> }
}
