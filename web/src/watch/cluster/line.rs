//! The containers that wait on a node, drawn beneath it.

use headroom_analysis::view::{Block, BlockState, Line};
use yew::prelude::*;

use super::Look;
use crate::watch::glyphs::Glyph;

/// The head of the line is at the top left.
pub fn draw(line: &Line, look: Look) -> Html {
    let place = |(index, block): (usize, &Block)| {
        let name = html! { <span><span>{&block.app}{" "}</span>{format!("#{}", block.number)}</span> };
        let (class, state, content) = match block.state {
            BlockState::Paused => ("paused", "paused", Glyph::Pause.draw()),
            BlockState::Arriving => ("arriving", "on its way", name),
            _ => ("waiting", "waiting", name),
        };
        let label = format!("{}, {state}, number {} in line", super::blocks::name(block, look), index + 1);
        let class = classes!("place", class, block.is_opportunistic.then_some("opportunistic"), block.tint.class());
        look.spot(block.subject, class, String::new(), label, content)
    };
    html! {
        <div class="node-line figures">
            <>{for line.first.iter().enumerate().map(place)}</>
            if line.more > 0 { <div class="more-in-line" aria-hidden="true">{format!("+{}", line.more)}</div> }
        </div>
    }
}
