//! Headroom's page.

mod app;
mod watch;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
