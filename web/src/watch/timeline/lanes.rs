//! The parts of the timeline that stay still in play.

use headroom_analysis::units::{clock, count};
use headroom_analysis::view::{Axis, Burst, Lane, Milestone, Moment, Sample, Timeline};
use headroom_scheduler::Millis;
use yew::prelude::*;

use super::geometry::{HOUR, LANE_UNITS, area, label_step, line, merge, place};
use crate::controls::clipped;
use crate::watch::glyphs::Glyph;
use crate::watch::percent;
use crate::watch::player::Action;
use crate::watch::run::ByPointer;

#[derive(PartialEq, Properties)]
pub(super) struct LanesProps {
    pub timeline: ByPointer<Timeline>,
    /// When the run was forked, and how it would have gone.
    pub ghost: Option<(Millis, ByPointer<Timeline>)>,
    pub axis: Axis,
    pub width: f64,
    pub act: Callback<Action>,
}

/// The clock and each queue's use, all on one vertical scale.
#[component]
pub(super) fn Lanes(LanesProps { timeline: ByPointer(timeline), ghost, axis, width, act }: &LanesProps) -> Html {
    let step = label_step(timeline.end, *width, if timeline.end < 10 * HOUR { 56.0 } else { 76.0 });
    let labels = (0..=timeline.end / step).map(|index| index * step);
    let fork = ghost.as_ref().map_or(0, |(at, _)| at / timeline.step);
    // The ghost's use of a lane, at this run's steps from the fork on.
    let haunting = |lane: &Lane| {
        let (_, ByPointer(ghost)) = ghost.as_ref()?;
        let samples = ghost.lanes.iter().find(|twin| twin.name == lane.name)?.samples(*axis);
        let sample = move |step| samples.get((step * timeline.step / ghost.step) as usize).map_or(0.0, |it| it.used);
        Some((fork..timeline.end / timeline.step).map(sample))
    };
    let peak = |lane: &Lane| {
        let own = lane.samples(*axis).iter().map(|it| it.used.max(it.guarantee));
        own.chain(haunting(lane).into_iter().flatten()).fold(1.0, f32::max)
    };
    let tallest = timeline.lanes.iter().map(peak).fold(1.0, f32::max);
    let steps = (timeline.end.max(1) * 100 / timeline.step).max(1);
    let view_box = format!("0 0 {}.{:02} {}", steps / 100, steps % 100, LANE_UNITS as u32);
    let stretched = |paths: Html| html! { <svg viewBox={view_box.clone()} preserveAspectRatio="none">{paths}</svg> };

    let lane = |lane: &Lane| {
        // A lane must be tall enough for its name.
        let peak = peak(lane).max(tallest * 0.36);
        let path = |value: fn(&Sample) -> f32| line(lane.samples(*axis).iter().map(value), peak);
        let subject = lane.subject;
        let style = format!("flex-grow:{}", (peak / tallest * 100.0) as u32);
        let (used, guarantee) = (path(|it| it.used), path(|it| it.guarantee));
        // The dotted line is named once, where there is room above it.
        let last_guarantee = lane.samples(*axis).last().map_or(peak, |last| last.guarantee);
        let note = (peak == tallest && last_guarantee < peak * 0.7)
            .then(|| format!("bottom:{}", percent(last_guarantee.into(), peak.into())));
        let hatching = format!("hatching-{}", lane.tint.hue);
        html! {
            <div class={classes!("lane", "use", lane.tint.class())} {style}>
                <b title={lane.name.clone()} onclick={act.reform(move |_| Action::Select(subject))}>{clipped(&lane.name)}</b>
                <div><svg>
                    // The hatching is drawn outside the stretched coordinates, which would shear it.
                    <pattern id={hatching.clone()} width="3" height="3" patternUnits="userSpaceOnUse"
                        patternTransform="rotate(45)"><rect width="1" height="3" /></pattern>
                    <mask id={format!("{hatching}-mask")}>
                        {stretched(html! { <path class="gap" d={area(&used) + &area(&path(|it| it.used - it.killable))} /> })}
                    </mask>
                    {stretched(html! {
                        <>
                            <path class="band" d={area(&guarantee)} />
                            <path class="area" d={area(&used)} />
                            <path class="edge" d={used.clone()} />
                            <path class="limit" d={guarantee} />
                            if let Some(used) = haunting(lane) {
                                <path class="ghost" d={line(used, peak)} transform={format!("translate({fork})")} />
                            }
                        </>
                    })}
                    <rect width="100%" height="100%" fill={format!("url(#{hatching})")} mask={format!("url(#{hatching}-mask)")} />
                </svg>
                if let Some(style) = note { <span {style}>{"guarantee"}</span> }
                </div>
            </div>
        }
    };
    html! {
        <>
            <div class="lane clock figures" aria-hidden="true">
                <b />
                <div>
                    for at in labels {
                        <span style={place(at, timeline.end)}>{clock(at)}</span>
                        <i style={place(at, timeline.end)} />
                    }
                </div>
            </div>
            <div class="uses" aria-hidden="true">{for timeline.lanes.iter().map(lane)}</div>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct EventsProps {
    pub timeline: ByPointer<Timeline>,
    /// The time of the current decision.
    pub current: Millis,
    pub width: f64,
    pub act: Callback<Action>,
}

/// Rings for marks, crosses for kills, and a lane each for evictions and pauses if there are any.
///
/// A click on one goes there; the keyboard has its own steps.
#[component]
pub(super) fn Events(EventsProps { timeline: ByPointer(timeline), current, width, act }: &EventsProps) -> Html {
    let lane = |noun: &'static str, bursts: &[Burst], pixels: f64, content: fn(u32) -> Html| {
        let burst = |burst: Burst| {
            let is_current = (burst.first.at..=burst.last_at).contains(current);
            let class = classes!(noun, is_current.then_some("current"), (burst.first.at > *current).then_some("ahead"));
            let style = format!("left:{}", percent(burst.first.at as f64, timeline.end as f64));
            let title = format!("{} from {}", count(burst.count.into(), noun), clock(burst.first.at));
            let onclick = act.reform(move |_| Action::Seek(burst.first));
            html! { <span {class} {style} {title} {onclick}>{content(burst.count)}</span> }
        };
        let gap = (timeline.end as f64 * pixels / width.max(1.0)) as Millis;
        html! {
            <div class={classes!("lane", "events", "figures", format!("{noun}s"))} aria-hidden="true">
                <b>{format!("{noun}s")}</b>
                <div>{for merge(bursts, gap).into_iter().map(burst)}</div>
            </div>
        }
    };
    let room = |bursts: &[Burst]| {
        18.0 + 7.0 * bursts.iter().map(|it| u64::from(it.count)).sum::<u64>().to_string().len() as f64
    };
    html! {
        <>
            if !timeline.events.is_empty() { {milestones(timeline, *current, *width, act)} }
            {lane("mark", &timeline.marks, 5.0, |_| Html::default())}
            {lane("kill", &timeline.kills, room(&timeline.kills), |count| html! { <>{Glyph::Cross.draw()}{count}</> })}
            if !timeline.evictions.is_empty() {
                {lane("eviction", &timeline.evictions, room(&timeline.evictions), |count| html! { <>{Glyph::Eject.draw()}{count}</> })}
            }
            if !timeline.pauses.is_empty() {
                {lane("pause", &timeline.pauses, room(&timeline.pauses), |count| html! { <>{Glyph::Pause.draw()}{count}</> })}
            }
        </>
    }
}

/// A flag for each of the scenario's events, with as much of its name as fits before the next.
fn milestones(timeline: &Timeline, current: Millis, width: f64, act: &Callback<Action>) -> Html {
    let pixel = |at: Millis| at as f64 / timeline.end.max(1) as f64 * width;
    let flag = |(index, event): (usize, &Milestone)| {
        let (at, until) = (event.at, timeline.events.get(index + 1).map_or(timeline.end, |next| next.at));
        let style = format!(
            "left:{};max-width:{}px",
            percent(at as f64, timeline.end as f64),
            (pixel(until) - pixel(at)) as u32
        );
        let (title, onclick) =
            (format!("{} at {}", event.name, clock(at)), act.reform(move |_| Action::Seek(Moment::end_of(at))));
        html! { <span class={classes!("milestone", (at > current).then_some("ahead"))} {style} {title} {onclick}>{&event.name}</span> }
    };
    html! {
        <div class="lane events milestones" aria-hidden="true">
            <b>{"events"}</b>
            <div>{for timeline.events.iter().enumerate().map(flag)}</div>
        </div>
    }
}
