//! The frame of a dialog.

use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::Dialog;
use crate::controls::{Icon, icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub class: &'static str,
    #[prop_or(true)]
    pub is_modal: bool,
    pub open: Callback<Option<Dialog>>,
    pub children: Html,
}

#[component]
pub fn Sheet(&Props { title, class, is_modal, ref open, ref children }: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), move |dialog| {
        let dialog = dialog.cast::<HtmlDialogElement>();
        if let Some(dialog) = &dialog {
            if is_modal {
                _ = dialog.show_modal()
            } else {
                dialog.show()
            }
            let first = dialog.query_selector("input[type=search]").ok().flatten();
            first.map(|first| first.unchecked_into::<HtmlElement>().focus());
        }
        // Closing gives the focus back.
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    let close = Callback::from({
        let (dialog, open) = (dialog.clone(), open.clone());
        move |()| {
            if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
                // A box saves what was typed when it loses the focus.
                dialog.focus().ok();
                dialog.close();
            }
            open.emit(None);
        }
    });
    let escape = close.filter_reform(|key: KeyboardEvent| (key.key() == "Escape").then(|| key.prevent_default()));
    html! {
        <dialog ref={dialog} class={classes!("guide", class)} aria-label={title} closedby={is_modal.then_some("any")}
            tabindex="-1" oncancel={close.reform(|_| ())} onkeydown={move |event| _ = escape.emit(event)}>
            <div class="guide-head"><h2>{title}</h2>{icon_button(Icon::Close, "Close", Some(close.reform(|_| ())))}</div>
            {children.clone()}
        </dialog>
    }
}
