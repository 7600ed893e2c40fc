//! The line that says what has just happened, and the choice of resource.

use headroom_analysis::units::clock;
use headroom_analysis::view::{Axis, Caption};
use yew::prelude::*;

use super::phrase::phrase;
use super::player::Action;

pub fn caption_bar(caption: Option<&Caption>, axis: Axis, is_playing: bool, act: &Callback<Action>) -> Html {
    let choice = |choice: Axis, name: &'static str| {
        let onclick = act.reform(move |_| Action::SetAxis(choice));
        html! { <button type="button" aria-pressed={(choice == axis).to_string()} {onclick}>{name}</button> }
    };
    html! {
        <div class="caption-bar">
            // In play there are too many captions to read aloud.
            <p class="caption" aria-live={if is_playing { "off" } else { "polite" }} aria-atomic="true">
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
