//! The line that says what has just happened, and the choice of resource.

use headroom_analysis::units::clock;
use headroom_analysis::view::{Axis, Frame};
use yew::prelude::*;

use super::phrase::phrase;
use super::player::Action;

pub fn caption_bar(frame: Option<&Frame>, axis: Axis, is_playing: bool, act: &Callback<Action>) -> Html {
    let axes = frame.map_or(&[Axis::Memory, Axis::Vcores][..], |frame| &frame.axes);
    let shown = axes.get(axis.index()).copied().unwrap_or_default();
    let choice = |&choice: &Axis| {
        let onclick = act.reform(move |_| Action::SetAxis(choice));
        html! { <button type="button" aria-pressed={(choice == shown).to_string()} {onclick}>{choice.name()}</button> }
    };
    html! {
        <div class="caption-bar">
            // In play there are too many captions to read aloud.
            <p class="caption" aria-live={if is_playing { "off" } else { "polite" }} aria-atomic="true">
                if let Some(Frame { caption, .. }) = frame {
                    <b class="figures">{clock(caption.at)}</b>{" "}
                    <span>{phrase(&caption.text, act)}</span>
                }
            </p>
            <div class="segmented" role="group" aria-label="Resource shown">
                {for axes.iter().map(choice)}
            </div>
        </div>
    }
}
