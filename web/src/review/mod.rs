//! The Compare view: two variants over many seeds, and their runs side by side. This file is the door to it.

mod apps;
mod changes;
pub mod jobs;
mod measures;
pub mod page;
mod policies;
mod runs;
mod sharing;
mod words;

use std::rc::Rc;

use headroom_review::View;
use yew::prelude::*;

use crate::forms::Form;
use crate::parts::{part, use_screen};
use crate::watch::{ByPointer, Opening};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    /// Where the view starts. It starts again with each new one.
    pub opening: ByPointer<Opening>,
    /// Hears where a link should lead.
    pub on_move: Callback<Option<Opening>>,
}

/// Where the Compare view is, or `None` on the workbench. A new `opening` decides that afresh.
#[hook]
pub fn use_compared(opening: &Rc<Opening>) -> (Option<Opening>, Callback<Option<Opening>>) {
    let (chosen, opening) =
        (use_state_eq(|| None::<(ByPointer<Opening>, Option<Opening>)>), ByPointer(opening.clone()));
    let set = use_callback((chosen.setter(), opening.clone()), |place, (chosen, opening)| {
        chosen.set(Some((opening.clone(), place)));
    });
    match chosen.as_ref().filter(|(since, _)| *since == opening) {
        Some((_, place)) => (place.clone(), set),
        None => (opening.0.selection.starts_with(View::WORD).then(|| (*opening.0).clone()), set),
    }
}

#[component]
pub fn Compare(props: &Props) -> Html {
    use_screen(props, "review.css", || part!(reviewing: fn(&Props) -> Html = crate::explore::view))
}
