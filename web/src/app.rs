//! The shell: it holds the document and places the three columns.

use yew::prelude::*;

use crate::watch::{Inspector, Opening, Stage, use_run};

#[component]
pub fn App() -> Html {
    let opening = use_memo((), |()| Opening { tour: true, ..Opening::default() });
    let run = use_run(include_str!("../examples/scattered-marks.toml").into(), opening);
    html! {
        <div class="shell">
            <header class="top-bar"></header>
            <aside class="inputs" aria-label="Scenario"></aside>
            <main class="centre"><Stage run={run.clone()} /></main>
            <aside class="answers" aria-label="Details"><Inspector {run} on_kill_app={Callback::noop()} /></aside>
        </div>
    }
}
