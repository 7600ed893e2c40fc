//! The centre of the page: the picture, and time beneath it.

use yew::prelude::*;

use super::caption::caption_bar;
use super::cluster::{ClusterView, legend};
use super::keys::use_keys;
use super::queues::queue_bars;
use super::run::{ByPointer, Run};
use super::status::{absence, status};
use super::timeline::{LargeTimeline, TimelineView};
use super::tools::Tools;
use super::transport::Transport;
use crate::forms::Form;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Run,
    pub form: Form,
    /// Leaves out findings, forks and the large timeline.
    #[prop_or_default]
    pub is_plain: bool,
    /// Goes beneath the nodes.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Stage(Props { run: run @ Run { shown, act, .. }, form, is_plain, children }: &Props) -> Html {
    let (help, show_help) = use_keys(act.clone());
    let (is_timeline_open, ghost) = (use_state_eq(|| false), use_state(|| None));

    let (frame, is_playing) = (shown.frame.as_ref(), shown.is_playing);
    html! {
        <div class={classes!("stage", is_playing.then_some("playing"))}>
            {caption_bar(frame.map(AsRef::as_ref), shown.axis, is_playing, act)}
            if *is_timeline_open && frame.is_some() {
                <LargeTimeline run={run.clone()} cluster={form.cluster.clone()} />
            } else if let Some(frame) = frame {
                <ClusterView cluster={frame.cluster.clone()} axis={frame.axis} selection={frame.selection} {act} />
                {legend(frame)}
                {children.clone()}
                {queue_bars(frame, act)}
            } else {
                {absence(shown, act)}
            }
            if !is_plain {
                <Tools run={run.clone()} form={form.clone()} {is_timeline_open} show_ghost={ghost.setter()} />
            }
            <section class="time" aria-label="Time">
                {status(shown, act)}
                <Transport {is_playing} speed={shown.speed} {act} {show_help} />
                if let (Some(timeline), Some(frame)) = (&shown.timeline, frame) {
                    <TimelineView timeline={ByPointer(timeline.clone())} frame={ByPointer(frame.clone())}
                        ghost={(*ghost).clone()} at={shown.moment.at.min(timeline.computed_until)} {is_playing} {act} />
                }
            </section>
            {help}
        </div>
    }
}
