//! A large cluster: a tile for each rack, beside a histogram of room.

use headroom_analysis::Tint;
use headroom_analysis::units::{self, count, grouped};
use headroom_analysis::view::{Amount, Axis, Histogram, Load, Tile};
use yew::prelude::*;

use super::Look;
use crate::watch::percent;
use crate::watch::phrase::unbroken;

pub fn draw(tiles: &[Tile], rooms: &Histogram, look: Look) -> Html {
    let tile = |tile: &Tile| {
        // Only the tile concerned is redrawn when the selection or the cursor moves.
        let own = |subject: Option<_>| subject.filter(|&subject| subject == tile.subject);
        let look = Look { selection: own(look.selection), cursor: own(look.cursor), ..look };
        html! { <TileView tile={tile.clone()} {look} /> }
    };
    let width = match tiles.len() {
        0..=16 => 130,
        17..=48 => 92,
        _ => 74,
    };
    html! {
        <div class="tiles-and-rooms">
            <div class="tiles" style={format!("--width:{width}px")}>{for tiles.iter().map(tile)}</div>
            {histogram(rooms, look.axis)}
        </div>
    }
}

pub fn describe(load: &Load, axis: Axis) -> String {
    let used = load.used.iter().sum::<Amount>() + load.killable;
    let mut text = format!("{} of {} used", axis.write(used), axis.write(load.size));
    if load.killable > 0 {
        text += &format!(", {} killable", axis.write(load.killable));
    }
    if let opportunistic @ 1.. = load.opportunistic.iter().sum() {
        text += &format!(", {} opportunistic", axis.write(opportunistic));
    }
    if let Some(share) = load.real_use {
        text += &format!(", {} really used", units::percent(share));
    }
    let counts = [
        (load.waiting, "waiting container"),
        (load.evictions, "eviction"),
        (load.marks, "mark"),
        (load.kills, "kill"),
        (load.reservations, "reservation"),
        (load.absent_nodes, "absent node"),
    ];
    for (number, noun) in counts.into_iter().filter(|(number, _)| *number > 0) {
        text += &format!(", {}", count(number.into(), noun));
    }
    text
}

#[derive(PartialEq, Properties)]
struct Props {
    tile: Tile,
    look: Look,
}

#[component]
fn TileView(Props { tile, look }: &Props) -> Html {
    let load = &tile.load;
    let whole = load.real_use.map_or(load.size, |_| load.size.max(load.running())) as f64;
    let band = |class: String, amount: Amount| {
        (amount > 0).then(|| html! { <i {class} style={format!("width:{}", percent(amount as f64, whole))} /> })
    };
    let flag = |class: &'static str, number: u32| (number > 0).then(|| html! { <b {class}>{number}</b> });
    let name = if tile.label.is_empty() { tile.name.clone() } else { format!("{} · {}", tile.name, tile.label) };
    let label = format!("{name}, {}", describe(load, look.axis));
    let content = html! {
        <>
            <span>{name}</span>
            <div class="bands">
                {for (0..Tint::HUES).filter_map(|hue| band(Tint::of_hue(hue).class(), load.used[hue]))}
                {band("killable".into(), load.killable)}
                {for (0..Tint::HUES).filter_map(|hue| band(Tint::of_hue(hue).class() + " opportunistic", load.opportunistic[hue]))}
                if let Some(share) = load.real_use {
                    <i class="use-mark" style={format!("left:{}", percent(share * load.size as f64, whole))} />
                }
            </div>
            <span class="flags">
                {flag("cross", load.kills)}{flag("ring", load.marks)}{flag("dash", load.reservations)}
                {flag("eject", load.evictions)}{flag("queued", load.waiting)}{flag("gone", load.absent_nodes)}
            </span>
        </>
    };
    look.spot(tile.subject, classes!("tile", tile.is_open.then_some("open")), String::new(), label, content)
}

fn histogram(rooms: &Histogram, axis: Axis) -> Html {
    let highest = rooms.bins.iter().copied().max().unwrap_or(0);
    let width = rooms.step * rooms.bins.len() as Amount;
    let bar = |(index, &nodes): (usize, &u32)| {
        let title = format!(
            "{} with {} or a little more",
            count(nodes.into(), "node"),
            axis.write(rooms.step * index as Amount)
        );
        let style = format!("height:{}", percent(nodes.into(), highest.into()));
        html! { <i class={classes!((nodes > 0).then_some("some"))} {title} {style} /> }
    };
    html! {
        <div class="rooms figures" aria-hidden="true">
            <p><b>{"Nodes by room"}</b><span class="muted">{format!("up to {}", grouped(highest.into()))}</span></p>
            <div class="bins">
                {for rooms.bins.iter().enumerate().map(bar)}
                if let Some((size, _)) = rooms.request {
                    <span style={format!("left:{}", percent(size.min(width) as f64, width as f64))} />
                }
            </div>
            <p class="muted"><span>{"0"}</span><span>{axis.write(width - rooms.step)}</span></p>
            if let Some((size, nodes)) = rooms.request {
                <p>{unbroken(&format!("{} with room for {}", count(nodes.into(), "node"), axis.write(size)))}</p>
            }
        </div>
    }
}
