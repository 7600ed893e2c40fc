//! What the shapes mean.

use headroom_analysis::view::{Frame, Locality};
use yew::prelude::*;

use crate::watch::glyphs::Glyph;

pub fn legend(frame: &Frame) -> Html {
    let entry = |class: &'static str, name: &'static str, glyph: Option<Glyph>| {
        html! { <li><i class={classes!("sample", class)}>{glyph.map(Glyph::draw)}</i>{name}</li> }
    };
    html! {
        <ul class="legend" aria-label="Legend">
            if frame.cluster.is_merged() {
                {entry("running", "Used", None)}
                {entry("killable", "Killable", None)}
                {entry("flag ring", "Marks", None)}
                {entry("flag cross", "Just killed", Some(Glyph::Cross))}
                {entry("flag dash", "Reservation", None)}
            } else {
                {entry("master", "AM", None)}
                {entry("running", "Running", None)}
                {entry("marked", "Marked", None)}
                {entry("killable", "Killable", None)}
                {entry("killed", "Just killed", Some(Glyph::Cross))}
                {entry("reserved", "Reserved", None)}
                {entry("beating", "Heartbeat", Some(Glyph::Pulse))}
            }
            if frame.cluster.has_promises && frame.cluster.tiles.is_empty() { {entry("promised", "Promised", None)} }
            if frame.cluster.has_places && frame.cluster.tiles.is_empty() {
                for locality in Locality::ALL { <li>{super::signal(locality)}{locality.title()}</li> }
            }
            if frame.cluster.has_lines {
                {entry("opportunistic", "Opportunistic", None)}
                if frame.cluster.is_merged() {
                    {entry("flag queued", "In line", None)}
                    {entry("flag eject", "Just evicted", None)}
                } else {
                    {entry("paused", "Paused", Some(Glyph::Pause))}
                    {entry("evicted", "Just evicted", Some(Glyph::Eject))}
                }
            }
            if frame.cluster.has_meters {
                {entry(if frame.cluster.is_merged() { "use-mark" } else { "used" }, "Real use", None)}
            }
            if frame.cluster.has_thresholds && !frame.cluster.nodes.is_empty() {
                {entry("start-below", "Starts more below", None)}
                {entry("evict-above", "Evicts above", None)}
            }
            if frame.is_axis_ignored && frame.cluster.has_lines {
                <li class="note">{"Nodes count this, but the scheduler does not"}</li>
            } else if frame.is_axis_ignored {
                <li class="note" title="The default resource calculator compares memory alone.">{"Only memory counts here"}</li>
            } else if frame.cluster.has_lines {
                <li class="note muted">{"room = free + killable, as if nothing opportunistic ran"}</li>
            } else {
                <li class="note muted">{"room = free + killable"}</li>
            }
        </ul>
    }
}
