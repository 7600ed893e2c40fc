//! Headroom's page.

mod app;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
