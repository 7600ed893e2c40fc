//! Turning drags, pinches, the wheel and keys into moves of the chart's window.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::window::Move;

pub const ZOOM_STEP: f64 = 2.0;
const PAN_STEP: f64 = 0.2;
/// A pointer that strays fewer pixels has clicked.
const SLOP: f64 = 4.0;
/// So many pixels of the wheel double the zoom.
const WHEEL_DOUBLING: f64 = 150.0;
const PIXELS_PER_LINE: f64 = 16.0;

/// The pointers that are down, each with how far from the plot's left edge it was last seen.
#[derive(Default)]
pub struct Pointers {
    down: Vec<(i32, f64)>,
    pub has_dragged: bool,
}

impl Pointers {
    pub fn press(&mut self, id: i32, x: f64) {
        self.release(id);
        self.has_dragged = !self.down.is_empty();
        self.down.push((id, x));
    }

    pub fn release(&mut self, id: i32) {
        self.down.retain(|&(other, _)| other != id);
    }

    /// One pointer pans. With two, the time under the one that rests stays there.
    pub fn drag(&mut self, id: i32, x: f64, width: f64) -> Option<Move> {
        let resting = self.down.iter().find(|&&(other, _)| other != id).map(|&(_, x)| x);
        let (_, last) = self.down.iter_mut().find(|(other, _)| *other == id)?;
        self.has_dragged |= (x - *last).abs() > SLOP;
        let before = self.has_dragged.then(|| std::mem::replace(last, x))?;
        Some(match resting {
            None => Move::Pan((before - x) / width),
            Some(pivot) => {
                let gap = |x: f64| (x - pivot).abs().max(8.0 * SLOP);
                Move::Zoom { factor: gap(x) / gap(before), around: pivot / width }
            }
        })
    }
}

/// `playhead` is a share of the width, and is what the keys zoom around while it is in view.
pub fn key_move(key: &str, playhead: f64) -> Option<Move> {
    let around = if (0.0..=1.0).contains(&playhead) { playhead } else { 0.5 };
    Some(match key {
        "ArrowLeft" => Move::Pan(-PAN_STEP),
        "ArrowRight" => Move::Pan(PAN_STEP),
        "+" | "=" => Move::Zoom { factor: ZOOM_STEP, around },
        "-" => Move::Zoom { factor: 1.0 / ZOOM_STEP, around },
        "0" => Move::Fit,
        _ => return None,
    })
}

/// With Ctrl, as a pinch on a touchpad has it, the wheel zooms. Sideways it pans, and up and down it scrolls as ever.
#[hook]
pub fn use_wheel(plot: NodeRef, on_move: Callback<Move>) {
    use_effect_with((plot, on_move), |(plot, on_move)| {
        let on_move = on_move.clone();
        let listener = plot.cast::<Element>().map(|plot| {
            EventListener::new_with_options(
                &plot.clone(),
                "wheel",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    let (event, bounds): (&WheelEvent, _) = (event.unchecked_ref(), plot.get_bounding_client_rect());
                    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { PIXELS_PER_LINE };
                    let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
                    if event.ctrl_key() || event.meta_key() {
                        let around = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
                        on_move.emit(Move::Zoom { factor: (-down / WHEEL_DOUBLING).exp2(), around });
                    } else if event.shift_key() || across.abs() > down.abs() {
                        on_move.emit(Move::Pan(if across == 0.0 { down } else { across } / bounds.width()));
                    } else {
                        return;
                    }
                    event.prevent_default();
                },
            )
        });
        move || drop(listener)
    });
}
