//! Nodes at full size: a column each, in which height is the resource.

use headroom_analysis::units;
use headroom_analysis::view::{Amount, Axis, Callout, Node, Subject};
use yew::prelude::*;

use super::blocks::{container, lifted, reservation};
use super::sky::{self, Side};
use super::{Look, badges, line, meter};
use crate::watch::glyphs::Glyph;
use crate::watch::{percent, round_step};

pub fn draw(nodes: &[Node], has_promises: bool, look: Look) -> Html {
    let tallest = nodes.iter().map(|node| node.size).max().unwrap_or(0).max(1);
    let sides = Sides::of(nodes);
    let rack = |nodes: &[Node]| {
        html! {
            <div class="rack-group" style={format!("--count:{}", nodes.len())}>
                for node in nodes { <NodeView node={node.clone()} {tallest} {sides} {look} /> }
                <div class="rack-name" aria-hidden="true"><span>{format!("rack {}", nodes[0].rack)}</span></div>
            </div>
        }
    };
    let has_labels = nodes.iter().any(|node| !node.label.is_empty());
    let has_attributes = nodes.iter().any(|node| !node.attributes.is_empty());
    html! {
        <div class={classes!("nodes", has_promises.then_some("promising"), has_labels.then_some("labelled"), has_attributes.then_some("attributed"))}
            style={format!("--sky:{}", sky::height(nodes, tallest))}>
            {ruler(tallest, look.axis, nodes.first())}
            {for nodes.chunk_by(|a, b| a.rack == b.rack).map(rack)}
        </div>
    }
}

/// The node that carries each kind of callout, and on which side.
#[derive(Clone, Copy, PartialEq)]
struct Sides {
    kill: Option<(u32, Side)>,
    reservation: Option<(u32, Side)>,
}

impl Sides {
    fn of(nodes: &[Node]) -> Self {
        let kill = nodes.iter().position(|node| node.kill_callout.is_some());
        let reservation = nodes.iter().position(|node| node.reservation_callout.is_some());
        let columns: Vec<usize> = kill.into_iter().chain(reservation).collect();
        let mut sides = sky::sides(&columns, nodes.len()).into_iter();
        let mut next = |column: usize| Some((nodes[column].id, sides.next()??));
        Self { kill: kill.and_then(&mut next), reservation: reservation.and_then(&mut next) }
    }
}

fn ruler(tallest: Amount, axis: Axis, any_node: Option<&Node>) -> Html {
    let unit = axis.unit(tallest);
    let quarter = tallest / 4;
    let step = if quarter > 0 && tallest % (4 * unit.size) == 0 { quarter } else { round_step(tallest, unit.size, 5) };
    let tick = |amount: Amount, text: String| {
        html! { <span style={format!("bottom:{}", percent(amount as f64, tallest as f64))}>{text}</span> }
    };
    let below_top = (0..5).map(|index| index * step).filter(|amount| amount * 10 <= tallest * 9);
    let top = if axis == Axis::Memory { axis.write(tallest) } else { unit.number(tallest) };
    html! {
        <div class="ruler node figures" aria-hidden="true">
            <div class="plot">
                <div class="scale">{for below_top.map(|amount| tick(amount, unit.number(amount)))}{tick(tallest, top)}</div>
            </div>
            if any_node.is_some_and(|node| node.line.is_some()) { <div class="node-line">{"line"}</div> }
            <div class="node-name">{"node"}</div>
            <div class="node-label">{"label"}</div>
            <div class="node-attributes">{"has"}</div>
            <div class="node-promise">{"for"}</div>
            <div class="node-room">{"room"}</div>
            if any_node.is_some_and(|node| node.meter.is_some()) { <div class="node-use">{"in use"}</div> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    node: Node,
    tallest: Amount,
    sides: Sides,
    look: Look,
}

#[component]
fn NodeView(&Props { ref node, tallest, sides, look }: &Props) -> Html {
    let subject = Subject::Node(node.id);
    let room =
        if node.size > 0 { look.axis.write(node.free + node.killable) } else { format!("no {}", look.axis.name()) };
    let excess = (node.excess > 0).then(|| format!("{} over", look.axis.write(node.excess)));
    let place = |from: Amount, size: Amount| {
        let share = |amount: Amount| percent(amount as f64, node.size.max(1) as f64);
        format!("bottom:{};height:{}", share(from), share(size))
    };
    let callout = |callout: &Option<Callout>, at: Option<(u32, Side)>| match (callout, at) {
        (Some(callout), Some((id, side))) if id == node.id => draw_callout(callout, side),
        _ => Html::default(),
    };

    let mut filled = 0;
    let containers: Vec<Html> = (node.containers.iter().filter(|block| block.size > 0))
        .map(|block| {
            filled += block.size;
            container(block, place(filled - block.size, block.size), look)
        })
        .collect();
    let taken = node.size - node.free;
    let (name, pulse) = (subject.to_string(), node.is_beating.then(|| Glyph::Pulse.draw()));
    let description = match (node.absence.as_ref().or(excess.as_ref()), node.label.as_str()) {
        (Some(state), _) => format!("{name}, {state}"),
        (None, "") => format!("{name}, room for {room}"),
        (None, label) => format!("{name}, label {label}, room for {room}"),
    };
    let description = node.promised.iter().fold(description, |text, it| text + ", " + &badges::describe(it, look.axis));
    let description = node.meter.iter().fold(description, |text, meter| format!("{text}, {}", meter::describe(meter)));
    let overflow = node.meter.map_or(0, |_| node.overflow());
    let lift = format!("--overflow:{:.4}", overflow as f64 / tallest as f64);
    let class = classes!(
        "node",
        node.meter.is_some().then_some("metered"),
        node.meter.as_ref().is_some_and(meter::is_too_high).then_some("strained"),
        (overflow > 0).then_some("oversubscribed"),
        node.promised.as_ref().map(|promised| classes!("promised", promised.tint.class())),
        node.is_beating.then_some("beating"),
        node.absence.is_some().then_some("absent"),
        node.is_lost.then_some("lost"),
        excess.is_some().then_some("overfull"),
        (look.selection == Some(subject)).then_some("selected"),
        (node.kill_callout.is_some() || node.reservation_callout.is_some()).then_some("called-out"),
    );
    html! {
        <div {class} role="group" aria-label={name.clone()}>
            <div class="plot"><div class="scale">
                <div class="vessel" data-subject={name.clone()}
                    style={format!("height:{}", percent(node.size as f64, tallest as f64))}>
                    <div class="contents">
                        <>{for containers}</>
                        if taken > filled && node.absence.is_none() && node.line.is_none() {
                            <div class="block stopping" style={place(filled, taken - filled)} aria-hidden="true"
                                title="Stopped. The node has this room back at its next heartbeat.">
                                <div><span>{"stopping"}</span></div>
                            </div>
                        }
                        if let Some(block) = &node.reservation {
                            {reservation(block, place(taken, block.size), look)}
                            <div class="overhang" style={place(node.size, block.size - node.free)}>
                                {callout(&node.reservation_callout, sides.reservation)}
                            </div>
                        }
                    </div>
                    if let Some(meter) = &node.meter { {meter::draw(meter)} }
                    if !node.just_killed.is_empty() {
                        <div class="lifted" style={lift}>{lifted(&node.just_killed, look)}{callout(&node.kill_callout, sides.kill)}</div>
                    }
                </div>
            </div></div>
            if let Some(waiting) = &node.line { {line::draw(waiting, look)} }
            {look.spot(subject, classes!("node-name"), String::new(), description, html! { <span>{pulse}{name}</span> })}
            <div class="node-label" aria-hidden="true">{&node.label}</div>
            <div class="node-attributes" title={node.attributes.clone()}>{&node.attributes}</div>
            <div class="node-promise" aria-hidden="true">{node.promised.as_ref().map(|it| badges::promise(it, look.axis))}</div>
            <div class={classes!("node-room", "figures", (node.killable > 0).then_some("ample"))} aria-hidden="true">
                {node.absence.clone().or(excess).unwrap_or(room)}
            </div>
            if let Some(meter) = node.meter {
                <div class="node-use figures" aria-hidden="true">{units::percent(meter.used)}</div>
            }
        </div>
    }
}

fn draw_callout(callout: &Callout, side: Side) -> Html {
    html! {
        <div class={classes!("callout", if side == Side::Left { "left" } else { "right" })} aria-hidden="true">
            <p><b>{&callout.title}</b><span>{&callout.arithmetic}</span></p>
        </div>
    }
}
