//! The line that says what has just happened, and the choice of resource.

use headroom_analysis::units::clock;
use headroom_analysis::view::{Axis, Caption};
use yew::prelude::*;

use super::phrase::phrase;
use super::player::Action;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub caption: Option<Caption>,
    pub axis: Axis,
    pub is_playing: bool,
    pub act: Callback<Action>,
}

#[component]
pub fn CaptionBar(Props { caption, axis, is_playing, act }: &Props) -> Html {
    let choice = |choice: Axis, name: &'static str| {
        let onclick = act.reform(move |_| Action::SetAxis(choice));
        html! { <button type="button" aria-pressed={(choice == *axis).to_string()} {onclick}>{name}</button> }
    };
    html! {
        <div class="caption-bar">
            // In play there are too many captions to read aloud.
            <p class="caption" aria-live={if *is_playing { "off" } else { "polite" }} aria-atomic="true">
                if let Some(caption) = caption {
                    <b class="figures">{clock(caption.at)}</b>{" "}
                    <span>{phrase(&caption.text, act)}</span>
                }
            </p>
            <div class="segmented" role="group" aria-label="Resource shown">
                {choice(Axis::Memory, "Memory")}{choice(Axis::Vcores, "vcores")}
            </div>
        </div>
    }
}
