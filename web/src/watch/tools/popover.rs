//! A card that opens from a button, and leaves the rest of the page in use.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::controls::{Icon, icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: &'static str,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Popover(Props { title, class, on_close, children }: &Props) -> Html {
    let dialog = use_node_ref();
    // Showing and closing it so moves the focus in, and back to the button.
    use_effect_with(dialog.clone(), |dialog| {
        dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::show)
    });
    let close = Callback::from({
        let (dialog, on_close) = (dialog.clone(), on_close.clone());
        move |()| {
            dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close);
            on_close.emit(());
        }
    });
    let onkeydown = close.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <dialog ref={dialog} class={classes!("popover", *class)} aria-label={title} onkeydown={move |event| _ = onkeydown.emit(event)}>
            <header><h2>{title}</h2>{icon_button(Icon::Close, "Close", Some(close.reform(|_| ())))}</header>
            {children.clone()}
        </dialog>
    }
}
