use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use wasm_bindgen_futures::JsFuture;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::controls::Icon;
use crate::document::{Action, Place};
use crate::keys::use_letter;
use crate::notice::Notice;

pub const CONFIRMATION_MS: u32 = 2000;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Gives what is on screen at this instant.
    pub place: Callback<(), Place>,
    /// Why the link would lack the latest edits.
    pub omission: Option<&'static str>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn CopyLink(Props { place, omission, dispatch }: &Props) -> Html {
    let is_copied = use_state_eq(|| false);
    let copy = Callback::from({
        let (place, omission, dispatch, is_copied) = (place.clone(), *omission, dispatch.clone(), is_copied.setter());
        move |()| {
            let (place, dispatch, is_copied) = (place.emit(()), dispatch.clone(), is_copied.clone());
            spawn_local(async move {
                if let Err(failure) = write(place, &dispatch).await {
                    return dispatch.emit(failure);
                }
                if let Some(cause) = omission {
                    dispatch.emit(Action::fail("Copied without your latest edits", cause));
                }
                is_copied.set(true);
                TimeoutFuture::new(CONFIRMATION_MS).await;
                is_copied.set(false);
            });
        }
    });
    use_letter("c", copy.clone());
    let (icon, label) = if *is_copied { (Icon::Check, "Copied") } else { (Icon::Link, "Copy link") };
    html! {
        <button class="button copy-link" onclick={copy.reform(|_| ())}>
            {icon.html()}<span aria-live="polite">{label}</span>
        </button>
    }
}

async fn write(place: Place, dispatch: &Callback<Action>) -> Result<(), Action> {
    let link = place.clone().link().await.map_err(|reason| Action::fail("No link was copied", reason))?;
    let link = link.ok_or_else(|| offer_file(place, dispatch.clone()))?;
    if copy(&link).await {
        return Ok(());
    }
    Err(Action::fail("The browser kept the clipboard shut", "The address bar holds the same link. Copy it from there."))
}

fn offer_file(place: Place, dispatch: Callback<Action>) -> Action {
    let save = move |_| {
        let (place, dispatch) = (place.clone(), dispatch.clone());
        spawn_local(async move {
            let failure = place.save().await.err().map(|reason| Notice::failure("No file was saved", reason));
            dispatch.emit(Action::Notify(failure));
        });
    };
    let notice =
        Notice::failure("This scenario is too big for a link", "Send it as a file, to be dropped on this page.");
    Action::Notify(Some(Notice { offer: Some(("Save a file to send", save.into())), ..notice }))
}

/// Whether the text reached the clipboard, which only a secure page has.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}
