//! The shell: it holds the document and places the three columns.

use yew::prelude::*;

#[component]
pub fn App() -> Html {
    html! {
        <div class="shell">
            <header class="top-bar"></header>
            <aside class="inputs" aria-label="Scenario"></aside>
            <main class="centre"></main>
            <aside class="answers" aria-label="Details"></aside>
        </div>
    }
}
