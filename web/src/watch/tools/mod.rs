//! The strip above the transport: findings, expectations, the ghost, the large timeline and acting. It follows the first picture.

mod acting;
mod expectations;
mod findings;
mod ghost;
mod job;
mod popover;
mod strip;

use headroom_analysis::view::Timeline;
use headroom_scheduler::Millis;
use yew::prelude::*;

pub use self::expectations::Check;
pub use self::findings::Find;
pub use self::ghost::Haunt;
pub(super) use self::popover::Popover;
use super::run::{ByPointer, Run};
use crate::forms::Form;
use crate::parts::{part, use_part};

#[derive(Clone, PartialEq, Properties)]
pub(super) struct Props {
    pub run: Run,
    pub form: Form,
    pub is_timeline_open: UseStateHandle<bool>,
    /// Takes the time of the fork and the ghost's run, for the small timeline.
    pub show_ghost: UseStateSetter<Option<(Millis, ByPointer<Timeline>)>>,
}

#[component]
pub(super) fn Tools(props: &Props) -> Html {
    let view = use_part(props.run.has_answered(), || part!(tools: fn(&Props) -> Html = strip::view));
    html! { <div class="tools">{view.map_or_else(|stand_in| stand_in, |view| view(props))}</div> }
}
