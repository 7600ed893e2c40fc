//! Saving the run for other tools. A worker writes the file in pieces, so that it never holds the whole.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use headroom_analysis::export::{Export, Format};
use headroom_scheduler::Millis;
use headroom_sim::Simulation;
use headroom_wasm::{Channel, Context, Job, Order, Parcel};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use web_sys::Blob;
use yew::prelude::*;

use crate::controls::assign;
use crate::document::{Cluster, save_blob};
use crate::watch::tools::Popover;

const STEPS_PER_PIECE: u32 = 16_384;
const FORMATS: [(Format, &str, &str, &str); 3] = [
    (Format::Perfetto, "Perfetto trace", "headroom-trace.json", "A slice for each container, to open in Perfetto."),
    (Format::Jsonl, "JSON Lines", "headroom-log.jsonl", "The decision log, a line for each."),
    (Format::Csv, "CSV", "headroom-log.csv", "The same for a spreadsheet, with queues and users."),
];

thread_local! {
    static UNDER_WAY: RefCell<Option<(Simulation, Export)>> = const { RefCell::new(None) };
}

/// The first says what to export.
#[derive(Serialize, Deserialize)]
pub struct NextPiece(Option<(Rc<Parcel>, Format)>);

impl Job for NextPiece {
    /// The text, and how far the run has come unless it is over.
    type Output = (String, Option<Millis>);

    fn run(self, _: Context<'_>) -> Self::Output {
        let started = self.0.map(|(parcel, format)| {
            let scenario = Arc::new(parcel.unpack());
            (Simulation::new(scenario.clone()), Export::new(&scenario, format))
        });
        let (mut simulation, mut export) = started.or(UNDER_WAY.take()).expect("the first piece has started it");
        let goes_on = (0..STEPS_PER_PIECE).all(|_| simulation.step_relayed(Millis::MAX, &mut export));
        if !goes_on {
            export.finish(simulation.state());
        }
        let piece = (export.drain(str::to_owned), goes_on.then(|| simulation.now()));
        UNDER_WAY.set(Some((simulation, export)));
        piece
    }
}

/// Dropping it cancels.
struct Transfer {
    worker: Channel,
    pieces: Array,
    name: &'static str,
    /// Hears how far the run has come, `None` at its end, or why it has failed.
    report: Callback<Result<Option<Millis>, String>>,
}

impl Transfer {
    fn fetch(self: &Rc<Self>, piece: NextPiece) {
        let this = Rc::downgrade(self);
        self.worker.run(Order::new(&piece, move |piece| {
            if let Some(this) = this.upgrade() {
                this.report.emit(piece.and_then(|piece| this.take(piece)));
            }
        }));
    }

    fn take(self: &Rc<Self>, (text, reached): (String, Option<Millis>)) -> Result<Option<Millis>, String> {
        let blob =
            |parts: &Array| Blob::new_with_str_sequence(parts).map_err(|_| "The browser has no room for the file.");
        self.pieces.push(&blob(&Array::of1(&text.into()))?.into());
        match reached {
            Some(_) => self.fetch(NextPiece(None)),
            None => save_blob(self.name, blob(&self.pieces)?),
        }
        Ok(reached)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub cluster: Rc<Cluster>,
    /// When the run ends, as far as that is known.
    pub end: Millis,
}

#[component]
pub fn Exports(Props { cluster, end }: &Props) -> Html {
    let (is_open, state, transfer) = (use_state_eq(|| false), use_state(|| Ok(None)), use_mut_ref(|| None));
    let report = Callback::from({
        let (state, transfer) = (state.setter(), Rc::downgrade(&transfer));
        move |news: Result<Option<Millis>, String>| {
            if !matches!(news, Ok(Some(_))) {
                transfer.upgrade().iter().for_each(|transfer| drop(transfer.take()));
            }
            state.set(news);
        }
    });
    let choice = |(format, title, name, meaning): (Format, &'static str, &'static str, &'static str)| {
        let (scenario, transfer, report) = (cluster.parcel.clone(), transfer.clone(), report.clone());
        let onclick = move |_| {
            let started =
                Rc::new(Transfer { worker: Channel::open(drop), pieces: Array::new(), name, report: report.clone() });
            started.fetch(NextPiece(Some((scenario.clone(), format))));
            transfer.replace(Some(started));
            report.emit(Ok(Some(0)));
        };
        html! {
            <li>
                <button type="button" class="button" disabled={matches!(*state, Ok(Some(_)))} {onclick}>{title}</button>
                <span class="muted">{meaning}</span>
            </li>
        }
    };
    html! {
        <>
            <button type="button" class="button" aria-expanded={is_open.to_string()} onclick={assign(&is_open, !*is_open)}>{"Save the run"}</button>
            if *is_open {
                <Popover title="Save the run" class="end below" on_close={assign(&is_open, false)}>
                    <ul class="formats">{for FORMATS.map(choice)}</ul>
                    {match &*state {
                        Ok(None) => Html::default(),
                        Ok(Some(reached)) => html! {
                            <footer>
                                <progress aria-label="Exporting" max={end.max(reached).to_string()} value={reached.to_string()} />
                                <button type="button" class="button" onclick={report.reform(|_| Ok(None))}>{"Cancel"}</button>
                            </footer>
                        },
                        Err(reason) => html! { <p class="remarks error" role="alert">{reason}</p> },
                    }}
                </Popover>
            }
        </>
    }
}
