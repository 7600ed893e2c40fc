//! The keys that drive a run.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use headroom_analysis::view::{Direction, Moment, Stride};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::help::help;
use super::player::Action;
use crate::keys::is_chord;

/// Whether a field has the focus, so that the key is its own.
pub fn is_typing(event: &KeyboardEvent) -> bool {
    // The speed menu needs only the up and down arrows, which are not ours.
    is_within(event, "textarea, select:not(.speed *), [contenteditable], input:not([type=checkbox])")
}

/// Gives the list of keys, to be placed, and what opens it.
#[hook]
pub fn use_keys(act: Callback<Action>) -> (Html, Callback<()>) {
    let dialog = use_node_ref();
    let show_help = use_callback(dialog.clone(), |(), dialog| {
        dialog.cast::<HtmlDialogElement>().and_then(|dialog| dialog.show_modal().ok());
    });
    use_effect_with((act, show_help.clone()), |(act, show_help)| {
        let (act, show_help) = (act.clone(), show_help.clone());
        let options = EventListenerOptions::enable_prevent_default();
        let keys = EventListener::new_with_options(&document(), "keydown", options, move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>().filter(|event| is_ours(event)) else { return };
            match action_for(&event.key(), event.shift_key()) {
                Some(action) => act.emit(action),
                None if event.key() == "?" => show_help.emit(()),
                None => return,
            }
            // Escape may also have a menu to close.
            if event.key() != "Escape" {
                event.prevent_default();
            }
        });
        let clicks = EventListener::new(&document(), "click", release_focus);
        move || drop((keys, clicks))
    });
    (help(&dialog), show_help)
}

fn is_ours(event: &KeyboardEvent) -> bool {
    let presses_control = event.key() == " " && is_within(event, "button, summary, input");
    !(is_chord(event) || presses_control || event.default_prevented() || is_typing(event) || is_within(event, "dialog"))
}

fn action_for(key: &str, has_shift: bool) -> Option<Action> {
    let direction = if has_shift { Direction::Back } else { Direction::Forward };
    Some(match key {
        " " => Action::TogglePlay,
        "ArrowRight" => Action::Step(Stride::Decision, Direction::Forward),
        "ArrowLeft" => Action::Step(Stride::Decision, Direction::Back),
        "h" | "H" => Action::Step(Stride::Heartbeat, direction),
        "r" | "R" => Action::Step(Stride::Round, direction),
        "k" | "K" => Action::Step(Stride::Kill, direction),
        "w" | "W" => Action::SelectNextWaiting,
        "Home" => Action::Seek(Moment::default()),
        "End" => Action::SeekEnd,
        "+" | "=" => Action::ChangeSpeed(Direction::Forward),
        "-" => Action::ChangeSpeed(Direction::Back),
        "Escape" => Action::Select(None),
        _ => return None,
    })
}

/// After a click on the picture or its buttons, Space should play and the arrows should step.
/// They would not if the click left the focus there. A press by keyboard has no click count, and keeps it.
fn release_focus(event: &Event) {
    let is_by_pointer = event.dyn_ref::<MouseEvent>().is_some_and(|click| click.detail() > 0);
    let focused = document().active_element().and_then(|element| element.dyn_into::<HtmlElement>().ok());
    let is_ours = |focused: &HtmlElement| focused.matches(".cluster, :is(.stage, .inspector) button") == Ok(true);
    if let Some(focused) = focused.filter(|focused| is_by_pointer && is_ours(focused)) {
        focused.blur().ok();
    }
}

fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}
