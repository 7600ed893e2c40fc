//! Watching a run: the picture, the transport and the inspector.
//!
//! [`use_run`] keeps a worker computing the scenario, and gives a [`Run`] that [`Stage`] and [`Inspector`] draw.

pub mod answer;
mod caption;
mod cluster;
mod connection;
mod delays;
mod glyphs;
mod help;
mod inspecting;
mod inspector;
mod keys;
mod order_preview;
mod phrase;
mod player;
mod queues;
mod run;
mod size;
mod stage;
mod status;
mod timeline;
mod tools;
mod transport;
mod twin;

pub use connection::AddSelectors;
pub use inspecting::{AddDetails, Inspector, use_details};
pub use inspector::figure;
pub use keys::is_typing;
pub use order_preview::{OrderPreview, Rank};
pub use phrase::unbroken;
pub use player::{Excerpt, SPEEDS};
pub use run::{ByPointer, Opening, Run, use_run};
pub use stage::Stage;
pub use timeline::{Draw, List, NextPiece, Write};
pub use tools::{Check, Find, Haunt};
pub use twin::{FindStep, Twin};

use yew::Callback;

use self::player::Action;

/// A handler for events of which only some call for an action.
fn act_on<E: 'static>(act: &Callback<Action>, choose: impl Fn(E) -> Option<Action> + 'static) -> Callback<E> {
    let act = act.clone();
    Callback::from(move |event| choose(event).into_iter().for_each(|action| act.emit(action)))
}

/// `part` of `whole` as a CSS percentage.
pub fn percent(part: f64, whole: f64) -> String {
    let hundredths = if whole > 0.0 { (part / whole * 10_000.0).round() as i64 } else { 0 }.max(0);
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// The smallest of 1, 2, 4, 10, 20, 40… times `unit` that divides `whole` into at most `parts`.
fn round_step(whole: i64, unit: i64, parts: i64) -> i64 {
    let steps = (0..12).flat_map(|power| [1, 2, 4].map(|digit| (digit * 10_i64.pow(power)).saturating_mul(unit)));
    steps.into_iter().find(|step| step.saturating_mul(parts) >= whole).unwrap_or(whole)
}
