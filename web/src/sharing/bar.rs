//! Search, Import, Export and Share in the top bar, and whichever dialog is open.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlAnchorElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::announcer::Announcer;
use super::{Desk, is_embedded, offline};
use crate::controls::{Icon, assign};
use crate::document::base;
use crate::examples::title;
use crate::guide::{self, Dialog, Terms};
use crate::keys::{use_letter, use_page_event};
use crate::parts::{part, use_part};

#[component]
pub fn Bar(desk: &Desk) -> Html {
    let (opened, is_styled, openings) = (use_state(|| None), use_state_eq(|| false), use_mut_ref(|| 0_u32));
    // Each opening has a key of its own, since one may follow a closing with no render between them.
    let open = use_callback(opened.setter(), move |wanted: Option<Dialog>, opened| {
        opened.set(wanted.map(|dialog| (dialog, openings.replace_with(|count| *count + 1))));
    });
    use_effect_with((), |()| offline::keep_a_copy());
    use_effect_with(desk.inbox.clone(), {
        let (open, is_open) = (open.clone(), matches!(*opened, Some((Dialog::Import, _))));
        move |inbox| _ = (!is_open && !inbox.is_empty()).then(|| open.emit(Some(Dialog::Import)))
    });
    use_letter("g", open.reform(|()| Some(Dialog::Glossary)));
    use_letter("/", open.reform(|()| Some(Dialog::Search)));
    // So a button anywhere on the page can open one.
    use_page_event("click", {
        let open = open.clone();
        move |click| asked_for(click).into_iter().for_each(|wanted| open.emit(Some(wanted)))
    });
    // Firefox would start its own search, and the key would land in the box that it opens.
    use_page_event("keydown", |event| {
        let is_ours = |key: &KeyboardEvent| matches!(&*key.key(), "/" | "g") && !key.ctrl_key() && !key.meta_key();
        if event.dyn_ref().is_some_and(|key| is_ours(key) && !crate::watch::is_typing(key)) {
            event.prevent_default();
        }
    });

    let view = use_part(opened.is_some(), || part!(guiding: fn(Dialog, guide::Props) -> Html = guide::view));
    let shown = opened.filter(|_| *is_styled).map(|(dialog, key)| match view {
        Ok(view) => html! { <key={key}>{view(dialog, guide::Props { desk: desk.clone(), open: open.clone() })}</> },
        Err(stand_in) => html! { <div class="awaited">{stand_in}</div> },
    });
    let styled = assign(&is_styled, true);
    html! {
        <>
            <link rel="stylesheet" href="importing.css" />
            <link rel="stylesheet" href="sharing.css" onload={styled.clone()} onerror={styled} />
            if is_embedded() {
                <h1>{title(&desk.form.cluster.text)}</h1>
                {way_out(desk)}
            } else {
                <button class="button quiet square wide-only" data-opens="search" aria-label="Search" title="Search (/)">
                    {Icon::Search.html()}
                </button>
                for (name, dialog) in [("Import", "import"), ("Export", "export"), ("Share", "share")] {
                    <button class="button quiet wide-only" data-opens={dialog}>{name}</button>
                }
            }
            <Announcer ..desk.clone() />
            if *is_styled { <Terms /> }
            <>{for shown}</>
        </>
    }
}

fn asked_for(click: &Event) -> Option<Dialog> {
    let button = click.target()?.dyn_into::<Element>().ok()?.closest("[data-opens]").ok()??;
    Dialog::named(&button.get_attribute("data-opens")?)
}

/// The address bar lags behind the picture, so the link is brought up to date as the pointer or the focus reaches it.
fn way_out(desk: &Desk) -> Html {
    let whole_page = |link: &str| link.replacen(&base(), base().split('?').next().unwrap_or_default(), 1);
    let aim = desk.place.clone();
    let aim = Callback::from(move |anchor: HtmlAnchorElement| {
        let place = aim.emit(());
        spawn_local(async move {
            place.link().await.into_iter().flatten().for_each(|link| anchor.set_href(&whole_page(&link)));
        });
    });
    let href = whole_page(&gloo::utils::window().location().href().unwrap_or_default());
    html! {
        <a class="button" {href} target="_blank" rel="noopener"
            onpointerenter={aim.reform(|event: PointerEvent| event.target_unchecked_into())}
            onfocus={aim.reform(|event: FocusEvent| event.target_unchecked_into())}>
            {"Open in Headroom"}
        </a>
    }
}
