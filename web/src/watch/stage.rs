//! The centre of the page: the picture, and time beneath it.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::caption::CaptionBar;
use super::cluster::{ClusterView, Legend};
use super::help::Help;
use super::keys::use_keys;
use super::queues::QueueBars;
use super::run::{ByPointer, Run};
use super::status::{absence, status};
use super::timeline::TimelineView;
use super::transport::Transport;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Run,
}

#[component]
pub fn Stage(Props { run: Run { shown, act, .. } }: &Props) -> Html {
    let dialog = use_node_ref();
    let show_help = use_callback(dialog.clone(), |(), dialog| {
        dialog.cast::<HtmlDialogElement>().and_then(|dialog| dialog.show_modal().ok());
    });
    use_keys(act.clone(), show_help.clone());

    let (frame, is_playing) = (shown.frame.as_ref(), shown.is_playing);
    html! {
        <div class={classes!("stage", is_playing.then_some("playing"))}>
            <CaptionBar caption={frame.map(|frame| frame.caption.clone())} axis={shown.axis} {is_playing} {act} />
            if let Some(frame) = frame {
                <ClusterView cluster={frame.cluster.clone()} axis={frame.axis} selection={frame.selection} {act} />
                <Legend is_axis_ignored={frame.is_axis_ignored} is_merged={!frame.cluster.racks.is_empty() || !frame.cluster.tiles.is_empty()} />
                <QueueBars partitions={frame.partitions.clone()} axis={frame.axis} selection={frame.selection} {act} />
            } else {
                {absence(shown, act)}
            }
            <section class="time" aria-label="Time">
                {status(shown, act)}
                <Transport {is_playing} speed={shown.speed} {act} {show_help} />
                if let (Some(timeline), Some(frame)) = (&shown.timeline, frame) {
                    <TimelineView timeline={ByPointer(timeline.clone())} frame={ByPointer(frame.clone())}
                        at={shown.moment.at.min(timeline.computed_until)} {is_playing} {act} />
                }
            </section>
            <Help {dialog} />
        </div>
    }
}
