//! The list of keys.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::glyphs::Glyph;

type Keys = &'static [(&'static [&'static str], &'static str)];

const TIME: Keys = &[
    (&["Space"], "Play or pause"),
    (&["→"], "Next decision"),
    (&["←"], "Back one decision"),
    (&["H"], "Next heartbeat"),
    (&["R"], "Next preemption round"),
    (&["K"], "Next kill"),
    (&["Shift"], "With H, R or K: the previous one"),
    (&["Home", "End"], "Start or end of the run"),
    (&["+", "-"], "Faster or slower"),
    (&["L"], "The large timeline, or the picture"),
    (&["←", "→"], "In its lanes: pan"),
    (&["+", "-", "0"], "In its lanes: zoom, or the whole run"),
];
const SELECTION: Keys = &[
    (&["W"], "Select the next waiting request"),
    (&["Esc"], "Deselect"),
    (&["Tab"], "Into the cluster, and out of it"),
    (&["←", "→"], "In the cluster: between nodes"),
    (&["↑", "↓"], "In a node: between containers"),
    (&["Enter"], "In the cluster: select"),
];
const SCENARIO: Keys = &[
    (&["F"], "Apply the first fix"),
    (&["T"], "TOML or forms"),
    (&["A"], "Act: fork the run here"),
    (&["C"], "Copy the link"),
    (&["/"], "Search"),
    (&["G"], "Glossary"),
    (&["Ctrl", "Z"], "Undo an edit"),
];

/// `dialog` is for the owner to open it by.
pub fn help(dialog: &NodeRef) -> Html {
    let owned = dialog.clone();
    let close = move |_| owned.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close);
    html! {
        <dialog ref={dialog} class="key-list" aria-label="Keys" closedby="any">
            <header>
                <h2>{"Keys"}</h2>
                <button type="button" class="button quiet square" aria-label="Close" onclick={close}>
                    {Glyph::Cross.draw()}
                </button>
            </header>
            <div>{group("Time", TIME)}{group("Selection", SELECTION)}{group("Scenario", SCENARIO)}</div>
        </dialog>
    }
}

fn group(title: &'static str, keys: Keys) -> Html {
    html! {
        <section>
            <h3>{title}</h3>
            <dl>
                for (keys, meaning) in keys {
                    <dt>for key in *keys { <kbd>{*key}</kbd> }</dt>
                    <dd>{*meaning}</dd>
                }
            </dl>
        </section>
    }
}
