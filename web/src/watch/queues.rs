//! A bar for each queue: what it uses and wants, against what it may have.

use headroom_analysis::units::{Unit, count};
use headroom_analysis::view::{Amount, Frame, PartitionBars, QueueBar, Subject};
use web_sys::Element;
use yew::prelude::*;

use super::player::Action;
use super::{percent, round_step};
use crate::controls::clipped;

const COLUMNS: [(&str, &str); 5] =
    [("used", "Used"), ("pending", "Pending"), ("guarantee", "Guarantee"), ("ideal", "Ideal"), ("maximum", "Max")];

pub fn queue_bars(frame: &Frame, act: &Callback<Action>) -> Html {
    html! {
        <Scroller selection={frame.selection}>
            {for frame.partitions.iter().map(|partition| table(partition, frame, act))}
        </Scroller>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    selection: Option<Subject>,
    children: Html,
}

/// Brings a queue that is selected elsewhere into its own view. The page stays where it is.
#[component]
fn Scroller(Props { selection, children }: &Props) -> Html {
    let section = use_node_ref();
    use_effect_with((*selection, section.clone()), |(_, section)| {
        let Some(section) = section.cast::<Element>() else { return };
        if let Ok(Some(row)) = section.query_selector(".selected") {
            let (view, row) = (section.get_bounding_client_rect(), row.get_bounding_client_rect());
            // The heading covers the first row's worth.
            let distance = (row.bottom() - view.bottom()).max(0.0) + (row.top() - view.top() - row.height()).min(0.0);
            section.set_scroll_top(section.scroll_top() + distance as i32);
        }
    });
    html! { <section ref={section} class="queue-bars" aria-label="Use by queue">{children.clone()}</section> }
}

fn table(partition: &PartitionBars, frame: &Frame, act: &Callback<Action>) -> Html {
    let unit = frame.axis.unit(partition.total);
    let title = match partition.label.as_str() {
        "" if frame.partitions.len() == 1 => "Queues".to_owned(),
        "" => "No label".to_owned(),
        label => format!("Label {label}"),
    };
    html! {
        <div class="queue-table figures" role="table" aria-label={format!("{title}, in {}", unit.name)}>
            <div class="queue-row head" role="row">
                <b role="columnheader" title={title.clone()}>{title}</b>
                <div class="queue-scale" aria-hidden="true">{scale(partition.total, unit)}</div>
                for (class, name) in COLUMNS {
                    <span role="columnheader"><i class={classes!("key", class)} />{name}</span>
                }
            </div>
            {for partition.bars.iter().map(|bar| row(bar, partition.total, unit, frame, act))}
            if partition.left_out > 0 {
                <div class="muted" role="row">
                    <span role="cell">{format!("and {}", count(partition.left_out.into(), "more queue"))}</span>
                </div>
            }
        </div>
    }
}

fn scale(total: Amount, unit: Unit<'_>) -> Html {
    let step = round_step(total, unit.size, 4);
    // The total is always written, so a tick close to it is not.
    let ticks = (0..4).map(|index| index * step).filter(|tick| tick * 100 <= total * 76);
    html! {
        <>
            for tick in ticks {
                <span style={format!("left:{}", percent(tick as f64, total as f64))}>{unit.number(tick)}</span>
            }
            <span class="total">{format!("{} {}", unit.number(total), unit.name)}</span>
        </>
    }
}

fn row(bar: &QueueBar, total: Amount, unit: Unit<'_>, frame: &Frame, act: &Callback<Action>) -> Html {
    let subject = bar.subject;
    let select = act.reform(move |_: MouseEvent| Action::Select(Some(subject)));
    let part = |class: &'static str, from: Amount, to: Amount| {
        let share = |amount: Amount| percent(amount as f64, total as f64);
        let (from, to) = (from.clamp(0, total), to.clamp(0, total));
        html! { <i {class} hidden={to <= from} style={format!("left:{};width:{}", share(from), share(to - from))} /> }
    };
    let mark = |class: &'static str, at: Option<Amount>| {
        let style = at.map(|at| format!("left:{}", percent(at.min(total) as f64, total as f64)));
        html! { <i {class} hidden={at.is_none()} {style} /> }
    };
    let held = bar.used - bar.reserved;
    let figures = [Some(bar.used), Some(bar.pending), Some(bar.guarantee), bar.ideal, Some(bar.maximum)];
    let class = classes!("queue-row", bar.tint.class(), (frame.selection == Some(subject)).then_some("selected"));
    html! {
        <div {class} role="row" onclick={select}>
            <span role="rowheader" style={format!("padding-left:{}px", bar.depth.min(4) * 10)}>
                <button type="button" title={bar.name.clone()} aria-label={bar.name.clone()}>{clipped(&bar.name)}</button>
            </span>
            <div class="queue-bar" aria-hidden="true">
                {part("track", 0, bar.maximum)}
                {part("used", 0, held)}
                {part("killable", held - bar.killable, held)}
                // What is reserved is still pending too.
                {part("pending", held, held.saturating_add(bar.pending))}
                {part("reserved", held, bar.used)}
                {mark("guarantee", Some(bar.guarantee))}
                {mark("ideal", bar.ideal)}
                {mark("maximum", Some(bar.maximum))}
            </div>
            for figure in figures {
                <span role="cell">{figure.map_or("–".to_owned(), |amount| unit.number(amount))}</span>
            }
        </div>
    }
}
