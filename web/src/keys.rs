//! The keys that act on the scenario. Those that drive a run are in `watch`.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::document::Action;
use crate::watch::is_typing;

/// Undo or redo, if that is what the keys mean.
pub fn history_action(event: &KeyboardEvent) -> Option<Action> {
    match event.key().as_str() {
        _ if !(event.ctrl_key() || event.meta_key()) || event.alt_key() => None,
        "z" | "Z" if event.shift_key() => Some(Action::Redo),
        "z" | "Z" => Some(Action::Undo),
        "y" | "Y" => Some(Action::Redo),
        _ => None,
    }
}

#[hook]
pub fn use_history_keys(dispatch: Callback<Action>) {
    use_keydown(move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        // A box whose text is not in the scenario keeps the browser's own undo.
        let is_ours = |target: Element| target.matches("[data-undoes-scenario], select, [type=range]") == Ok(true);
        if let Some(action) = history_action(event).filter(|_| !is_typing(event) || target.is_some_and(is_ours)) {
            event.prevent_default();
            dispatch.emit(action);
        }
    });
}

/// Acts on a plain letter, unless a field has the focus.
#[hook]
pub fn use_letter(letter: &'static str, act: Callback<()>) {
    use_letter_or_capital(letter, act.reform(drop));
}

/// The same, where `act` hears whether Shift is held.
#[hook]
pub fn use_letter_or_capital(letter: &'static str, act: Callback<bool>) {
    use_keydown(move |event| {
        if event.key().eq_ignore_ascii_case(letter) && !is_chord(event) && !is_typing(event) {
            act.emit(event.shift_key());
        }
    });
}

/// Such a key is the browser's.
pub fn is_chord(event: &KeyboardEvent) -> bool {
    event.ctrl_key() || event.meta_key() || event.alt_key()
}

#[hook]
fn use_keydown(handler: impl Fn(&KeyboardEvent) + 'static) {
    use_page_event("keydown", move |event| event.dyn_ref().into_iter().for_each(&handler));
}

/// Listens to the whole page, always with the handler of the latest render.
#[hook]
pub fn use_page_event(kind: &'static str, handler: impl Fn(&Event) + 'static) {
    let latest = use_mut_ref(Callback::<Event>::noop);
    latest.replace(Callback::from(move |event| handler(&event)));
    use_effect_with(kind, move |&kind| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo::utils::document(), kind, options, move |event| {
            let handler = latest.borrow().clone();
            handler.emit(event.clone());
        });
        move || drop(listener)
    });
}
