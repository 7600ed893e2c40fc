//! Reads a playing run aloud. The caption speaks for itself at rest, but in play it changes too fast to be heard.

use gloo::timers::callback::Interval;
use headroom_analysis::units::clock;
use yew::prelude::*;

use super::Desk;

/// About as long as a caption takes to say.
const PACE_MS: u32 = 5000;

#[component]
pub fn Announcer(desk: &Desk) -> Html {
    let words = use_state_eq(String::new);
    use_effect_with(desk.clone(), {
        let words = words.setter();
        move |desk| {
            let desk = desk.clone();
            let timer = Interval::new(PACE_MS, move || {
                let playing = desk.exhibits().into_iter().filter(|it| it.run.is_playing()).find_map(|it| {
                    let caption = &it.run.frame()?.caption;
                    Some(format!("{} {} {}", it.name, clock(caption.at), caption.text).trim_start().to_owned())
                });
                words.set(playing.unwrap_or_default());
            });
            move || drop(timer)
        }
    });
    html! { <p class="announcer visually-hidden" aria-live="polite" aria-atomic="true">{&*words}</p> }
}
