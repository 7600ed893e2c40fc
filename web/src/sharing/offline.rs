//! Starts `static/offline.js`, which keeps a copy of the page.

use wasm_bindgen_futures::JsFuture;
use yew::platform::spawn_local;

/// Only a secure page has service workers, and a browser may refuse one. The page then works as ever, online.
pub fn keep_a_copy() {
    let navigator = gloo::utils::window().navigator();
    if !super::is_embedded() && js_sys::Reflect::has(&navigator, &"serviceWorker".into()) == Ok(true) {
        spawn_local(async move { _ = JsFuture::from(navigator.service_worker().register("offline.js")).await });
    }
}
