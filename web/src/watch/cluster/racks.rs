//! Rows of racks, a narrow column for each node.

use std::rc::Rc;

use headroom_analysis::view::{Amount, Column, Load, Rack, Subject};
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::Look;
use super::canvas::{Inks, PROBES, paint};
use super::tiles::describe;
use crate::watch::player::Action;
use crate::watch::size::use_size;
use crate::watch::{act_on, percent};

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub racks: Vec<Rack>,
    /// The node that is also drawn at full size.
    pub open: Option<u32>,
    pub has_lines: bool,
    pub look: Look,
    pub act: Callback<Action>,
}

#[component]
pub(super) fn Racks(Props { racks, open, has_lines, look, act }: &Props) -> Html {
    // A canvas cannot use CSS colours, so they are read from probes, whose transition tells of a new theme.
    let (probes, inks) = (use_node_ref(), use_state_eq(|| None));
    let read_inks = use_callback((probes.clone(), inks.setter()), |(), (probes, inks)| {
        inks.set(probes.cast().and_then(|probes| Inks::read(&probes)).map(Rc::new));
    });
    use_effect_with(read_inks.clone(), |read_inks| read_inks.emit(()));

    let columns = || racks.iter().flat_map(|rack| &rack.columns);
    // Room for what is oversubscribed grows by half a node at a time, so that the picture seldom moves.
    let height = |load: &Load| match load.real_use {
        Some(_) if load.size > 1 => {
            load.size.max((load.running() as u64).next_multiple_of(load.size as u64 / 2) as Amount)
        }
        _ => load.size,
    };
    let tallest = columns().map(|column| height(&column.load)).max().unwrap_or(0).max(1);
    let pitch = match columns().count() {
        0..=20 => 26,
        21..=40 => 20,
        _ => 14,
    };
    html! {
        <div class="racks" style={format!("--pitch:{pitch}px")}>
            <div ref={probes} class="probes" ontransitionend={read_inks.reform(|_| ())}>
                for class in PROBES { <i {class} /> }
            </div>
            for rack in racks { <RackCanvas rack={rack.clone()} {tallest} inks={(*inks).clone()} {open} {has_lines} look={*look} {act} /> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct RackProps {
    rack: Rack,
    tallest: Amount,
    inks: Option<Rc<Inks>>,
    open: Option<u32>,
    has_lines: bool,
    look: Look,
    act: Callback<Action>,
}

#[component]
fn RackCanvas(RackProps { rack, tallest, inks, open, has_lines, look, act }: &RackProps) -> Html {
    let canvas = use_node_ref();
    let size = use_size(&canvas);
    use_effect({
        let (canvas, columns, tallest, inks) = (canvas.clone(), rack.columns.clone(), *tallest, inks.clone());
        let has_lines = *has_lines;
        move || {
            if let (Some(canvas), Some(inks)) = (canvas.cast::<HtmlCanvasElement>(), inks) {
                paint(&canvas, size, &columns, tallest, has_lines, &inks);
            }
        }
    });

    let count = rack.columns.len();
    let hovered = use_state_eq(|| 0);
    let index_at = move |event: &MouseEvent| (f64::from(event.offset_x()) / size.0 * count as f64) as usize;
    let onmousemove = {
        let hovered = hovered.setter();
        move |event: MouseEvent| hovered.set(index_at(&event))
    };
    let ids: Vec<u32> = rack.columns.iter().map(|column| column.id).collect();
    let onclick = act_on(act, move |click: MouseEvent| {
        click.stop_propagation();
        ids.get(index_at(&click)).map(|&id| Action::Select(Some(Subject::Node(id))))
    });

    let label = |column: &Column| {
        let farthest = column.farthest.map(|locality| format!(", {}", locality.name())).unwrap_or_default();
        let promised = if column.is_promised { ", promised" } else { "" };
        format!("{}, {}{farthest}{promised}", Subject::Node(column.id), describe(&column.load, look.axis))
    };
    let frame = |(index, column): (usize, &Column)| {
        let subject = Subject::Node(column.id);
        let style = format!("left:{};width:{}", percent(index as f64, count as f64), percent(1.0, count as f64));
        if *open == Some(column.id) {
            Some(html! { <div key="open" class="column-frame open" {style} /> })
        } else {
            // The first is always there, so that a screen reader finds each rack.
            let is_needed = index == 0 || look.cursor == Some(subject);
            is_needed.then(|| look.spot(subject, classes!("column-frame"), style, label(column), Html::default()))
        }
    };
    html! {
        <div class="rack" role="group" aria-label={format!("rack {}", rack.name)} style={format!("--count:{count}")}>
            <div class="columns">
                <canvas ref={canvas} aria-hidden="true" title={rack.columns.get(*hovered).map(label)} {onclick} {onmousemove} />
                <>{for rack.columns.iter().enumerate().filter_map(frame)}</>
            </div>
            <div class="rack-name" aria-hidden="true">
                <span>{&rack.name}if !rack.label.is_empty() { {format!(" · {}", rack.label)} }</span>
            </div>
        </div>
    }
}
