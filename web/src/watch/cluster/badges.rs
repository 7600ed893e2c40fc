//! The small signs of locality and of promises.

use headroom_analysis::view::{Axis, Locality, Promised};
use yew::prelude::*;

/// How many of a signal's three bars are lit.
pub(super) fn strength(locality: Locality) -> usize {
    Locality::ALL.len() - locality as usize
}

pub fn signal(locality: Locality) -> Html {
    html! { <i class="signal" style={format!("--lit:{}", strength(locality))} aria-hidden="true" /> }
}

/// `promised to query, 4 GB`
pub(super) fn describe(promised: &Promised, axis: Axis) -> String {
    let more = if promised.others > 0 { format!(", and {} more", promised.others) } else { String::new() };
    format!("promised to {}, {}{more}", promised.app, axis.write(promised.size))
}

pub(super) fn promise(promised: &Promised, axis: Axis) -> Html {
    html! {
        <span class={promised.tint.class()} title={describe(promised, axis)}>
            <b>{&promised.app}</b>{axis.write(promised.size)}if promised.others > 0 { {" +"} }
        </span>
    }
}
