//! Play, speed and the steps.

use headroom_analysis::view::{Direction, Stride};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::act_on;
use super::glyphs::Glyph;
use super::player::{Action, SPEEDS};

const STRIDES: [(Stride, &str, &str); 4] = [
    (Stride::Decision, "Decision", "→"),
    (Stride::Heartbeat, "Heartbeat", "H"),
    (Stride::Round, "Round", "R"),
    (Stride::Kill, "Kill", "K"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub is_playing: bool,
    pub speed: u32,
    pub act: Callback<Action>,
    pub show_help: Callback<()>,
}

#[component]
pub fn Transport(Props { is_playing, speed, act, show_help }: &Props) -> Html {
    let select = use_node_ref();
    // Once the user has chosen, a select no longer follows its options' `selected` attributes.
    use_effect_with((*speed, select.clone()), |(speed, select)| {
        select.cast::<HtmlSelectElement>().inspect(|select| select.set_value(&speed.to_string()));
    });
    // Where there is no room for a row of steps, they fold into a menu.
    let is_menu_open = use_state_eq(|| false);
    let toggle_menu = {
        let is_menu_open = is_menu_open.clone();
        move |_| is_menu_open.set(!*is_menu_open)
    };
    let step = |(stride, name, key): (Stride, &'static str, &'static str)| {
        let onclick = act.reform(move |click: MouseEvent| {
            Action::Step(stride, if click.shift_key() { Direction::Back } else { Direction::Forward })
        });
        let title = format!("Next {}; with Shift, the previous one", name.to_ascii_lowercase());
        html! { <button type="button" {title} {onclick}>{name}<kbd aria-hidden="true">{key}</kbd></button> }
    };
    let (glyph, verb) = if *is_playing { (Glyph::Pause, "Pause") } else { (Glyph::Play, "Play") };
    html! {
        <div class="transport">
            <button type="button" class="button" title="Back one decision (←)"
                onclick={act.reform(|_| Action::Step(Stride::Decision, Direction::Back))}>
                {Glyph::Back.draw()}{"Back"}
            </button>
            <button type="button" class="button primary play" title="Play or pause (Space)"
                onclick={act.reform(|_| Action::TogglePlay)}>
                {glyph.draw()}{verb}
            </button>
            {speed_menu(&select, act)}
            <span class="step-label muted" id="step-label">{"Step to next"}</span>
            <button type="button" class="button step-menu" aria-expanded={is_menu_open.to_string()} onclick={toggle_menu}>
                {"Step"}{Glyph::Chevron.draw()}
            </button>
            <div class="steps" role="group" aria-labelledby="step-label">{for STRIDES.map(step)}</div>
            <button type="button" class="button quiet show-keys" onclick={show_help.reform(|_| ())}>
                {"Keys"}<kbd aria-hidden="true">{"?"}</kbd>
            </button>
        </div>
    }
}

fn speed_menu(select: &NodeRef, act: &Callback<Action>) -> Html {
    let onchange = act_on(act, |event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok().map(Action::SetSpeed)
    });
    html! {
        <span class="speed">
            <select ref={select} aria-label="Speed" {onchange}>
                for speed in SPEEDS { <option value={speed.to_string()}>{format!("{speed}×")}</option> }
            </select>
            {Glyph::Chevron.draw()}
        </span>
    }
}
