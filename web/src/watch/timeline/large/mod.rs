//! The large timeline, which takes the picture's place: lanes to zoom and pan, the list of events, and exports.

mod chart;
mod events;
mod export;
mod gestures;
mod paint;
mod panel;
mod source;
mod window;

use yew::prelude::*;

pub use self::export::NextPiece;
pub use self::source::{Draw, List, Write};
use crate::document::Cluster;
use crate::parts::{part, use_part};
use crate::watch::Run;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub run: Run,
    pub cluster: std::rc::Rc<Cluster>,
}

#[component]
pub fn LargeTimeline(props: &Props) -> Html {
    let view = use_part(true, || part!(charting: fn(&Props) -> Html = panel::view));
    html! {
        <section class="large" aria-label="Timeline">{view.map_or_else(|stand_in| stand_in, |view| view(props))}</section>
    }
}
