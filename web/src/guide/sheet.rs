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
        let opener = gloo::utils::document().active_element();
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            if is_modal {
                _ = dialog.show_modal()
            } else {
                dialog.show()
            }
            let first = dialog.query_selector("input[type=search]").ok().flatten();
            first.map(|first| first.unchecked_into::<HtmlElement>().focus());
        }
        move || _ = opener.filter(|_| is_modal).map(|opener| opener.unchecked_into::<HtmlElement>().focus())
    });
    // Closing it so takes the focus out of a box first, which saves what was typed there.
    let close = Callback::from({
        let dialog = dialog.clone();
        move |()| dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close)
    });
    let onkeydown = close.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <dialog ref={dialog} class={classes!("guide", class)} aria-label={title} closedby={is_modal.then_some("any")}
            onclose={open.reform(|_| None)} onkeydown={move |event| _ = onkeydown.emit(event)}>
            <header><h2>{title}</h2>{icon_button(Icon::Close, "Close", Some(close.reform(|_| ())))}</header>
            {children.clone()}
        </dialog>
    }
}
