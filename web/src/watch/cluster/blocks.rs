//! The containers in and above a node at full size.

use headroom_analysis::view::{Block, BlockState, Nearness, Role};
use yew::prelude::*;

use super::{Look, badges};
use crate::watch::glyphs::Glyph;
use crate::watch::percent;

/// More than this many kills are not lifted one by one.
const MOST_LIFTED: usize = 4;

pub fn container(block: &Block, style: String, look: Look) -> Html {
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

pub fn reservation(block: &Block, style: String, look: Look) -> Html {
    let words = if matches!(block.state, BlockState::Marked { .. }) { "reserved, marked" } else { "reserved" };
    draw_block(block, classes!("reserved"), style, words, html! { <em>{words}</em> }, look)
}

pub fn lifted(killed: &[Block], look: Look) -> Html {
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
pub fn name(block: &Block, look: Look) -> String {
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
