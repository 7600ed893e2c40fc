//! Nodes at full size: a column each, in which height is the resource.

use headroom_analysis::units;
use headroom_analysis::view::{Amount, Axis, Block, BlockState, Callout, Nearness, Node, Role, Subject};
use yew::prelude::*;

use super::sky::{self, Side};
use super::{Look, badges, line, meter};
use crate::watch::glyphs::Glyph;
use crate::watch::{percent, round_step};

/// More than this many kills are not lifted one by one.
const MOST_LIFTED: usize = 4;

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

fn container(block: &Block, style: String, look: Look) -> Html {
    let (state, words, note) = match block.state {
        BlockState::New => ("new", "just granted".to_owned(), html! { <b>{"new"}</b> }),
        BlockState::Killable => ("killable", "killable".to_owned(), Html::default()),
        BlockState::Spared => ("running", "just spared".to_owned(), html! { <b>{"spared"}</b> }),
        BlockState::Marked { left, wait } => {
            let seconds = format!("{} s", (left + 500) / 1000);
            let bar = html! { <i><i style={format!("width:{}", percent(left as f64, wait as f64))} /></i> };
            let words = format!("marked, {seconds} until it can become killable");
            ("marked", words, html! { <b class="countdown figures">{bar}{seconds}</b> })
        }
        _ if block.role == Role::EarlyReduce => {
            ("running", "waits for maps".to_owned(), html!(<em>{"waits for maps"}</em>))
        }
        _ if block.role == Role::Borrower => ("running", "running".to_owned(), html!(<em>{"borrowed"}</em>)),
        _ if let Some(cost) = block.nearness.and_then(Nearness::cost) => {
            ("running", "running".to_owned(), html!(<em>{cost}</em>))
        }
        _ if block.extras.is_empty() => ("running", "running".to_owned(), Html::default()),
        _ => ("running", "running".to_owned(), html!(<em>{&block.extras}</em>)),
    };
    draw_block(
        block,
        classes!(state, role_class(block.role), block.is_master.then_some("master")),
        style,
        &words,
        note,
        look,
    )
}

fn role_class(role: Role) -> Option<&'static str> {
    match role {
        Role::Plain => None,
        Role::Borrower => Some("borrowed"),
        Role::EarlyReduce => Some("early"),
    }
}

fn reservation(block: &Block, style: String, look: Look) -> Html {
    let words = if matches!(block.state, BlockState::Marked { .. }) { "reserved, marked" } else { "reserved" };
    draw_block(block, classes!("reserved"), style, words, html! { <em>{words}</em> }, look)
}

fn lifted(killed: &[Block], look: Look) -> Html {
    let drawn = if killed.len() > MOST_LIFTED { MOST_LIFTED - 1 } else { killed.len() };
    let is_turned_out =
        |block: &Block| matches!(block.state, BlockState::Evicted | BlockState::Shed | BlockState::Refused);
    let handed_back = |block: &Block| (block.state == BlockState::HandedBack).then_some("handed-back");
    let block = |block: &Block| {
        let (glyph, word) = match block.state {
            BlockState::Evicted => (Glyph::Eject, "evicted"),
            BlockState::Shed => (Glyph::Eject, "shed"),
            BlockState::Refused => (Glyph::Eject, "refused"),
            BlockState::HandedBack => (Glyph::Return, "handed back"),
            _ => (Glyph::Cross, "killed"),
        };
        let class = classes!("killed", is_turned_out(block).then_some("evicted"), handed_back(block));
        draw_block(block, class, String::new(), &format!("just {word}"), html! { <em>{glyph.draw()}{word}</em> }, look)
    };
    html! {
        <>
            <>{for killed[..drawn].iter().map(block)}</>
            if drawn < killed.len() {
                <div class={classes!("block", "killed", is_turned_out(&killed[drawn]).then_some("evicted opportunistic"), handed_back(&killed[drawn]))}
                    aria-hidden="true">
                    <div><span>{format!("{} more", killed.len() - drawn)}</span></div>
                </div>
            }
        </>
    }
}

fn number(block: &Block) -> String {
    if block.count > 1 { format!("×{}", block.count) } else { format!("#{}", block.number) }
}

/// `scan #4, opportunistic, 2 GB`
pub(super) fn name(block: &Block, look: Look) -> String {
    let role = match block {
        Block { is_master: true, .. } => ", ApplicationMaster",
        Block { is_opportunistic: true, .. } => ", opportunistic",
        Block { role: Role::Borrower, .. } => ", borrowed",
        _ => "",
    };
    format!("{} {}{role}, {}", block.app, number(block), look.axis.write(block.size))
}

fn draw_block(block: &Block, class: Classes, style: String, state: &str, note: Html, look: Look) -> Html {
    let nearness = block.nearness.map(|nearness| format!(", {nearness}")).unwrap_or_default();
    let label = format!("{}, {state}{nearness}", name(block, look));
    let class = classes!(class, block.is_opportunistic.then_some("opportunistic"));
    let content = html! {
        <div>
            <span><span>{&block.app}</span>if !block.is_master { <span class="number">{number(block)}</span> }</span>
            {note}
            {block.nearness.map(|nearness| badges::signal(nearness.locality))}
        </div>
    };
    look.spot(block.subject, classes!("block", class, block.tint.class()), style, label, content)
}

fn draw_callout(callout: &Callout, side: Side) -> Html {
    html! {
        <div class={classes!("callout", if side == Side::Left { "left" } else { "right" })} aria-hidden="true">
            <p><b>{&callout.title}</b><span>{&callout.arithmetic}</span></p>
        </div>
    }
}
