//! The lanes: a canvas that holds little more than what is scrolled into view, with their names beside it.

use gloo::render::request_animation_frame;
use headroom_analysis::chart::{Bar, Drawing, DrawnLane, HEAD_HEIGHT, Lanes, ROW_HEIGHT, Viewport};
use headroom_analysis::units::clock;
use headroom_analysis::view::{Moment, Subject};
use headroom_scheduler::Millis;
use web_sys::Element;
use yew::prelude::*;

use super::gestures::{Pointers, key_move, use_wheel};
use super::paint::{paint, probes};
use super::source::{Draw, Source, use_latest};
use super::window::Move;
use crate::controls::{Icon, clipped, icon_button};
use crate::keys::is_chord;
use crate::watch::percent;
use crate::watch::player::Action;
use crate::watch::run::ByPointer;
use crate::watch::size::use_size;
use crate::watch::timeline::geometry::{label_step, time_at};

/// The canvas moves in steps of this many pixels, and reaches at least as far beyond the screen.
const OVERSCAN: u32 = 100;
/// A bar of two pixels can still be hit.
const REACH: f64 = 2.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub source: Source,
    pub lanes: Lanes,
    pub span: (Millis, Millis),
    pub at: Millis,
    pub selection: Option<Subject>,
    pub on_move: Callback<Move>,
    pub on_toggle: Callback<Subject>,
    pub act: Callback<Action>,
}

#[component]
pub fn Chart(props @ Props { source, lanes, span, at, selection, on_move, act, .. }: &Props) -> Html {
    let [scroller, plot, canvas, inks] = [use_node_ref(), use_node_ref(), use_node_ref(), use_node_ref()];
    let ((width, _), (_, height), (from, to)) = (use_size(&plot), use_size(&scroller), *span);
    let (top, themes) = (use_state_eq(|| 0), use_state(|| 0));
    let view = Viewport {
        lanes: lanes.clone(),
        from,
        to,
        width: width as u32,
        top: *top,
        height: height as u32 + 3 * OVERSCAN,
    };
    let answer = use_latest(source, Draw(view));
    use_wheel(plot.clone(), on_move.clone());
    use_effect_with((lanes.grouping, lanes.filter.clone()), {
        let scroller = scroller.clone();
        move |_| scroller.cast::<Element>().iter().for_each(|scroller| scroller.set_scroll_top(0))
    });
    use_effect_with((answer.clone().map(ByPointer), *span, *selection, *themes), {
        let (canvas, inks) = (canvas.clone(), inks.clone());
        move |(answer, span, selection, _)| {
            let (answer, span, selection) = (answer.clone(), *span, *selection);
            // A move and its answer often fall in one frame, and then only the later is painted.
            let frame = request_animation_frame(move |_| {
                if let (Some(ByPointer(answer)), Some(elements)) = (answer, canvas.cast().zip(inks.cast())) {
                    paint(elements, (&answer.0.0, &answer.1), span, selection);
                }
            });
            move || drop(frame)
        }
    });

    let place = {
        let plot = plot.clone();
        move |event: &MouseEvent| {
            let (left, top) = plot
                .cast::<Element>()
                .map(|it| it.get_bounding_client_rect())
                .map_or((0.0, 0.0), |it| (it.left(), it.top()));
            (f64::from(event.client_x()) - left, f64::from(event.client_y()) - top)
        }
    };
    let time = move |x: f64| from + time_at(x, width, to - from);
    let pointers = use_mut_ref(Pointers::default);
    let on_pointer = Callback::from({
        let (pointers, place, answer, on_move, plot) =
            (pointers.clone(), place.clone(), answer.clone(), on_move.clone(), plot.clone());
        move |event: PointerEvent| {
            let (Some(plot), id, (x, y)) = (plot.cast::<Element>(), event.pointer_id(), place(&event)) else { return };
            match event.type_().as_str() {
                "pointerdown" if event.button() == 0 => {
                    plot.set_pointer_capture(id).ok();
                    pointers.borrow_mut().press(id, x);
                }
                "pointermove" => {
                    let bar = answer.as_ref().and_then(|answer| bar_at(&answer.1, time(x - REACH), time(x + REACH), y));
                    plot.set_attribute("title", &bar.map(describe).unwrap_or_default()).ok();
                    let moved = pointers.borrow_mut().drag(id, x, width);
                    moved.into_iter().for_each(|how| on_move.emit(how));
                }
                _ => pointers.borrow_mut().release(id),
            }
        }
    });
    let onclick = {
        let (place, answer, on_move, act) = (place.clone(), answer.clone(), on_move.clone(), act.clone());
        move |event: MouseEvent| {
            let (x, y) = place(&event);
            match answer.as_ref().and_then(|answer| bar_at(&answer.1, time(x - REACH), time(x + REACH), y)) {
                _ if pointers.borrow().has_dragged => {}
                Some(&Bar { subject: Some(subject), from, to, .. }) => {
                    act.emit(Action::Visit(Moment::end_of(time(x).min(to.saturating_sub(1)).max(from)), subject));
                }
                Some(_) => on_move.emit(Move::Zoom { factor: 8.0, around: x / width }),
                None => act.emit(Action::Seek(Moment::end_of(time(x)))),
            }
        }
    };
    let playhead = (*at as f64 - from as f64) / (to - from) as f64;
    let onkeydown = {
        let on_move = on_move.clone();
        move |event: KeyboardEvent| {
            if let Some(how) = key_move(&event.key(), playhead).filter(|_| !is_chord(&event)) {
                event.prevent_default();
                on_move.emit(how);
            }
        }
    };
    let onscroll = move |event: Event| {
        let scrolled = event.target_unchecked_into::<Element>().scroll_top().max(0) as u32;
        top.set((scrolled / OVERSCAN).saturating_sub(1) * OVERSCAN);
    };
    let seek = act.reform(move |event: MouseEvent| Action::Seek(Moment::end_of(time(place(&event).0))));

    let (view, drawing) = answer.as_deref().map(|(Draw(view), drawing)| (view, drawing)).unzip();
    let frame = view.map(|view| format!("top:{}px;width:{}px;height:{}px", view.top, view.width, view.height));
    html! {
        <div class="chart">
            <div class="times figures" style={format!("width:{width}px")} aria-hidden="true" onclick={seek}>{ticks(from, to, width)}</div>
            <div ref={scroller} class="scroller" role="group" tabindex="0" {onkeydown} {onscroll}
                aria-label={format!("Lanes from {} to {}", clock(from), clock(to))}
                aria-description="Left and right pan, plus and minus zoom, and 0 shows the whole run.">
                <div class="lanes" style={format!("height:{}px", drawing.map_or(0, |drawing| drawing.height))}>
                    <ul>{for drawing.iter().flat_map(|drawing| &drawing.lanes).map(|lane| name(lane, props))}</ul>
                    <div ref={plot} class="surface" {onclick} onpointerdown={&on_pointer} onpointermove={&on_pointer}
                        onpointerup={&on_pointer} onpointercancel={&on_pointer}>
                        <canvas ref={canvas} style={frame} />
                        <i class="now" hidden={!(0.0..=1.0).contains(&playhead)} style={format!("left:{}", percent(playhead, 1.0))} />
                    </div>
                </div>
            </div>
            if drawing.is_some_and(|drawing| drawing.height == 0) { <p class="muted">{"No lane has that name."}</p> }
            // A change of theme ends a transition of these.
            <div ref={inks} class="inks" ontransitionend={move |_| themes.set(*themes + 1)}>{probes()}</div>
        </div>
    }
}

fn bar_at(drawing: &Drawing, from: Millis, to: Millis, y: f64) -> Option<&Bar> {
    drawing
        .bars
        .iter()
        .find(|bar| (bar.top..bar.top + ROW_HEIGHT).contains(&(y as u32)) && bar.from <= to && from <= bar.to)
}

fn describe(bar: &Bar) -> String {
    let (name, end) = match bar.subject {
        Some(_) => (bar.label.as_str(), if bar.is_killed { ", killed" } else { "" }),
        None => ("Short containers", ". Click to zoom in"),
    };
    format!("{name}: {} to {}{end}", clock(bar.from), clock(bar.to))
}

fn ticks(from: Millis, to: Millis, width: f64) -> Html {
    const SPACING: f64 = 80.0;
    let least = (to - from) as f64 * SPACING / width.max(SPACING);
    let within_a_second = [10, 20, 50, 100, 200, 500].into_iter().find(|&step| step as f64 >= least);
    let step = within_a_second.unwrap_or_else(|| label_step(to - from, width, SPACING));
    let tick = |at: Millis| html! { <span style={format!("left:{}", percent((at - from) as f64, (to - from) as f64))}>{clock(at)}</span> };
    (from.div_ceil(step)..=to / step).map(|index| tick(index * step)).collect()
}

fn name(lane: &DrawnLane, Props { selection, on_toggle, act, .. }: &Props) -> Html {
    let (subject, icon, verb) =
        if lane.is_open { (lane.subject, Icon::Down, "Hide") } else { (lane.subject, Icon::Right, "Show") };
    html! {
        <li key={subject.to_string()} class={lane.tint.class()} style={format!("top:{}px;height:{}px", lane.top, lane.height)}>
            <div style={format!("height:{HEAD_HEIGHT}px")}>
                {icon_button(icon, format!("{verb} the containers of {}", lane.name), Some(on_toggle.reform(move |_| subject)))}
                <button type="button" class="name" title={lane.name.clone()} aria-pressed={(*selection == Some(subject)).to_string()}
                    onclick={act.reform(move |_| Action::Select(Some(subject)))}>
                    <b>{clipped(&lane.name)}</b>{" "}<span class="muted figures">{&lane.scale}</span>
                </button>
            </div>
        </li>
    }
}
