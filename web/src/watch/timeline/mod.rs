//! The whole run, with a playhead to drag.

mod geometry;
mod lanes;
mod large;

use headroom_analysis::units::clock;
use headroom_analysis::view::{Details, Frame, Moment, Phase, Stretch, Timeline};
use headroom_scheduler::Millis;
use web_sys::Element;
use yew::prelude::*;

use self::lanes::{Events, Lanes};
pub use self::large::{Draw, LargeTimeline, List, NextPiece, Write};
use super::player::Action;
use super::run::ByPointer;
use super::size::use_size;
use super::{act_on, percent};

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub timeline: ByPointer<Timeline>,
    pub frame: ByPointer<Frame>,
    pub ghost: Option<(Millis, ByPointer<Timeline>)>,
    pub at: Millis,
    pub is_playing: bool,
    pub act: Callback<Action>,
}

#[component]
pub(super) fn TimelineView(
    Props { timeline: ByPointer(timeline), frame: ByPointer(frame), ghost, at, is_playing, act }: &Props,
) -> Html {
    let scrubber = use_node_ref();
    let (width, _) = use_size(&scrubber);
    let (end, reach) = (timeline.end, timeline.computed_until);
    let seek = use_callback(
        (scrubber.clone(), act.clone(), end, reach),
        |event: PointerEvent, (scrubber, act, end, reach)| {
            let Some(scrubber) = scrubber.cast::<Element>() else { return };
            if event.type_() == "pointerdown" && event.button() == 0 {
                scrubber.set_pointer_capture(event.pointer_id()).ok();
            }
            if scrubber.has_pointer_capture(event.pointer_id()) {
                let bounds = scrubber.get_bounding_client_rect();
                let at = geometry::time_at(f64::from(event.client_x()) - bounds.left(), bounds.width(), *end);
                act.emit(Action::Seek(Moment::end_of(at.min(*reach))));
            }
        },
    );
    let at = *at;
    let leap = act_on(act, move |event: KeyboardEvent| {
        let to = match event.key().as_str() {
            "PageUp" => at + end / 10,
            "PageDown" => at.saturating_sub(end / 10),
            _ => return None,
        };
        event.prevent_default();
        Some(Action::Seek(Moment::end_of(to.min(reach))))
    });

    // In play the digits would blur, and the label would change its width.
    let now = clock(if *is_playing { at / 1000 * 1000 } else { at });
    let left = geometry::place(at, end);
    let letters = timeline.lanes.iter().map(|lane| lane.name.chars().count()).max().unwrap_or(0);
    let style = format!("--letters:{letters};{}", if *is_playing { String::new() } else { left.replace("at", "now") });
    html! {
        <div class="timeline" {style}>
            <Lanes timeline={ByPointer(timeline.clone())} ghost={ghost.clone()} axis={frame.axis} {width} {act} />
            <Events timeline={ByPointer(timeline.clone())} current={frame.caption.at} {width} {act} />
            {life(&frame.details, end)}
            <div ref={scrubber} class="scrubber" role="slider" tabindex="0" aria-label="Time"
                aria-valuemin="0" aria-valuemax={end.to_string()} aria-valuenow={at.to_string()} aria-valuetext={now.clone()}
                onpointerdown={seek.clone()} onpointermove={seek} onkeydown={leap}>
                <div class="future" style={left.clone()} />
                <div class="playhead" style={left}><b class="figures">{now}</b></div>
            </div>
        </div>
    }
}

/// The selection's lane. It keeps its place when empty, so that selecting does not move the picture.
fn life(details: &Details, end: Millis) -> Html {
    let stretch = |&Stretch { from, to, phase }| {
        let class = match phase {
            Phase::Waiting => "waiting",
            Phase::Reserved => "reserved",
            Phase::Running => "running",
            Phase::Marked => "marked",
            Phase::Killable => "killable",
        };
        let share = |time: Millis| percent(time as f64, end as f64);
        html! { <i {class} style={format!("left:{};width:{}", share(from), share(to.saturating_sub(from)))} /> }
    };
    html! {
        <div class={classes!("lane", "life", details.tint.map(|tint| tint.class()))} aria-hidden="true">
            <b>if !details.life.is_empty() { {&details.title} }</b>
            <div>{for details.life.iter().map(stretch)}</div>
        </div>
    }
}
