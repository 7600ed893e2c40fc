//! Headroom's page.
//!
//! [`document`] holds the scenario's text, [`forms`] and [`editor`] change it, and [`watch`] shows its run.
//! Workers run this same program. What the first picture does not need is in [`parts`].

mod app;
mod batch;
mod controls;
mod document;
mod editing;
mod editor;
mod examples;
mod explore;
mod forms;
mod guide;
mod importing;
mod jobs;
mod keys;
mod lessons;
mod notice;
mod panel;
mod parts;
mod review;
mod sharing;
mod top_bar;
mod watch;
mod why;

fn main() {
    if cfg!(feature = "fast-engine") {
        headroom_wasm::add_details();
        headroom_wasm::add_selectors();
    }
    if cfg!(feature = "fast-engine") || web_sys::window().is_none() {
        return headroom_wasm::serve(jobs::find);
    }
    top_bar::apply_saved_theme();
    yew::platform::spawn_local(async {
        let keeper = document::Keeper::open().await;
        let first = std::cell::Cell::new(keeper.first_scenario().await).into();
        yew::Renderer::<app::App>::with_props(app::Props { keeper, first }).render();
    });
}
