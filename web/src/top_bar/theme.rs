//! Light or dark. Until a person chooses, the system does.

use gloo::utils::{document_element, window};
use web_sys::Storage;
use yew::prelude::*;

use crate::controls::{Icon, icon_button};

const KEY: &str = "headroom.theme";

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn apply_saved_theme() {
    if let Some(theme) = storage().and_then(|storage| storage.get_item(KEY).ok().flatten()) {
        document_element().set_attribute("data-theme", &theme).ok();
    }
}

pub fn is_dark() -> bool {
    match document_element().get_attribute("data-theme") {
        Some(theme) => theme == "dark",
        None => window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|dark| dark.matches()),
    }
}

#[component]
pub fn ThemeSwitch() -> Html {
    let redraw = use_force_update();
    let (icon, name) = if is_dark() { (Icon::Sun, "Use the light theme") } else { (Icon::Moon, "Use the dark theme") };
    let switch = Callback::from(move |_| {
        let theme = if is_dark() { "light" } else { "dark" };
        document_element().set_attribute("data-theme", theme).ok();
        storage().map(|storage| storage.set_item(KEY, theme));
        redraw.force_update();
    });
    icon_button(icon, name, Some(switch))
}
