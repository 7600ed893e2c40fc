//! What is asked for and not yet granted. A lesson's questions are mostly about that, and the nodes do not show it.

use headroom_analysis::view::Row;
use yew::prelude::*;

use crate::watch::{Run, unbroken};

pub fn waiting(run: &Run) -> Html {
    let wants = run.frame().map_or(&[][..], |frame| &frame.details.wants);
    let chips: Vec<_> = wants.chunk_by(|a, b| a.value == b.value && hue(a) == hue(b)).map(chip).collect();
    html! {
        <div class="wants figures" role="group" aria-label="Asked for">
            <b>{"Asked for"}</b>
            if chips.is_empty() { <span class="muted">{"nothing more"}</span> }
            <>{for chips}</>
        </div>
    }
}

fn hue(want: &Row) -> Option<u8> {
    want.tint.map(|tint| tint.hue)
}

/// Neighbours that want the same share one.
fn chip(alike: &[Row]) -> Html {
    let names: Vec<_> = alike.iter().map(|want| want.label.to_string()).collect();
    let each = if alike.len() > 1 { " each" } else { "" };
    html! {
        <span class={classes!("want", alike[0].tint.map(|tint| tint.class()))}>
            <b>{names.join(", ")}</b>{" "}{unbroken(&format!("{}{each}", alike[0].value))}
        </span>
    }
}
