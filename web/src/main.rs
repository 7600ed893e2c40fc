//! Headroom's page.
//!
//! [`document`] holds the scenario's text, [`forms`] and [`editor`] change it, and [`watch`] shows its run.

mod app;
mod controls;
mod document;
mod editor;
mod examples;
mod forms;
mod keys;
mod notice;
mod panel;
mod top_bar;
mod watch;

fn main() {
    top_bar::apply_saved_theme();
    yew::platform::spawn_local(async {
        let keeper = document::Keeper::open().await;
        let first = std::cell::Cell::new(keeper.first_scenario().await).into();
        yew::Renderer::<app::App>::with_props(app::Props { keeper, first }).render();
    });
}
