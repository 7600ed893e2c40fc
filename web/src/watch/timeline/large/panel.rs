//! The large timeline's controls, with the chart and the list beneath them.

use headroom_analysis::chart::{Grouping, Lanes, MOST_DECISIONS};
use headroom_analysis::units::{clock, grouped};
use headroom_analysis::view::{Moment, Subject};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Props;
use super::chart::Chart;
use super::events::Events;
use super::export::Exports;
use super::gestures::key_move;
use super::source::{Writing, use_source};
use super::window::{Move, Window};
use crate::controls::{Icon, assign, icon_button};

const GROUPINGS: [(Grouping, &str); 3] =
    [(Grouping::Queues, "Queues"), (Grouping::Apps, "Apps"), (Grouping::Nodes, "Nodes")];

/// Only [`super::LargeTimeline`] may call it, or the first picture would wait for it.
pub fn view(props: &Props) -> Html {
    html! { <Panel ..props.clone() /> }
}

#[component]
fn Panel(Props { run, cluster }: &Props) -> Html {
    let (source, writing) = use_source(run.reach().map(|until| (cluster.clone(), until)));
    let (grouping, filter, toggled) = (use_state_eq(Grouping::default), use_state_eq(String::new), use_state(Vec::new));
    let (window, end) = (use_reducer_eq(Window::default), source.as_ref().map_or(0, |source| source.outline.end));
    let on_move = use_callback((window.dispatcher(), end), |how, (window, end)| window.dispatch((*end, how)));
    let on_toggle = use_callback(toggled.clone(), |lane: Subject, toggled| {
        let others = toggled.iter().copied().filter(|&other| other != lane);
        toggled.set(others.chain((!toggled.contains(&lane)).then_some(lane)).collect());
    });
    let (moment, span) = (run.moment(), window.span(end));
    use_effect_with(moment.at, {
        let on_move = on_move.clone();
        move |&at| on_move.emit(Move::Reveal(at))
    });

    let playhead = (moment.at as f64 - span.0 as f64) / (span.1 - span.0) as f64;
    let press = |key| key_move(key, playhead).map(|how| on_move.reform(move |_: MouseEvent| how));
    let choice = |(choice, name): (Grouping, &'static str)| {
        html! { <button type="button" aria-pressed={(*grouping == choice).to_string()} onclick={assign(&grouping, choice)}>{name}</button> }
    };
    // In play the list could not be read if it moved with every frame.
    let listed = if run.is_playing() {
        Moment::end_of(moment.at - moment.at % (500 * u64::from(run.shown.speed)))
    } else {
        moment
    };
    html! {
        <>
            <div class="bar">
                <div class="segmented" role="group" aria-label="Lanes">{for GROUPINGS.map(choice)}</div>
                {search_box("Find a lane", "Find a lane", filter.clone())}
                <span class="zoom to-end" title="Drag to pan. Pinch, or hold Ctrl and scroll, to zoom.">
                    {icon_button(Icon::Minus, "Zoom out", press("-"))}
                    {icon_button(Icon::Plus, "Zoom in", press("+"))}
                    <button type="button" class="button quiet" onclick={press("0")}>{"Whole run"}</button>
                </span>
                <Exports cluster={cluster.clone()} end={run.shown.timeline.as_ref().map_or(0, |timeline| timeline.end)} />
            </div>
            if let Some(source) = &source {
                <Chart source={source.clone()} {span} at={moment.at} selection={run.shown.selection} {on_move} {on_toggle} act={&run.act}
                    lanes={Lanes { grouping: *grouping, filter: (*filter).clone(), toggled: (*toggled).clone() }} />
                if source.outline.is_cut {
                    <p class="muted">
                        {format!("It holds the first {} decisions, up to {}. An export has them all.", grouped(MOST_DECISIONS as u64), clock(end))}
                    </p>
                }
                <Events source={source.clone()} moment={listed} act={&run.act} />
            }
            {match &*writing {
                Writing::Done => Html::default(),
                Writing::Running(done) => html! {
                    <p class="writing">{"Laying out the run"}<progress aria-label="Laying out the run" max="100" value={((done * 100.0) as u32).to_string()} /></p>
                },
                Writing::Failed(reason) => html! { <p class="writing" role="alert">{reason}</p> },
            }}
        </>
    }
}

pub fn search_box(name: &'static str, placeholder: &'static str, text: UseStateHandle<String>) -> Html {
    let value = (*text).clone();
    let oninput = move |event: InputEvent| text.set(event.target_unchecked_into::<HtmlInputElement>().value());
    html! { <input type="search" class="find" aria-label={name} {placeholder} autocomplete="off" spellcheck="false" {value} {oninput} /> }
}
