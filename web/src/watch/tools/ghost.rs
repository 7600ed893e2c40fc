//! The run as it would have gone without the fork.

use std::rc::Rc;

use headroom_analysis::Recording;
use headroom_analysis::ghost::{Contrast, NOT_VALID, contrast};
use headroom_analysis::units::clock;
use headroom_analysis::view::Timeline;
use headroom_scenario::edit;
use headroom_scheduler::Millis;
use headroom_wasm::{ALLOWANCE_SECONDS, Context, Job};
use js_sys::Date;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::document::{Action, Part};
use crate::forms::Form;

const STEPS_BETWEEN_REPORTS: u64 = 4096;

/// Runs the scenario of this text and its ghost, if it has one.
#[derive(Serialize, Deserialize)]
pub struct Haunt(pub String);

#[derive(Serialize, Deserialize)]
pub struct Ghost {
    pub at: Millis,
    pub run: Result<GhostRun, String>,
}

#[derive(Serialize, Deserialize)]
pub struct GhostRun {
    pub timeline: Rc<Timeline>,
    contrasts: Vec<Contrast>,
}

impl Job for Haunt {
    type Output = Option<Ghost>;

    fn run(self, context: Context<'_>) -> Option<Ghost> {
        let edit::Ghost { at, text } = edit::ghost(&self.0)?;
        let run = record(&text, &|done| (context.progress)(done / 2.0)).and_then(|ghost| {
            let now = record(&self.0, &|done| (context.progress)(0.5 + done / 2.0))?;
            Ok(GhostRun { timeline: ghost.timeline().into(), contrasts: contrast(&ghost, &now) })
        });
        Some(Ghost { at, run })
    }
}

fn record(text: &str, progress: &dyn Fn(f64)) -> Result<Recording, String> {
    let scenario = headroom_scenario::load(text).scenario.ok_or(NOT_VALID)?;
    let (duration, deadline) = (scenario.duration as f64, Date::now() + f64::from(ALLOWANCE_SECONDS) * 1000.0);
    let mut recording = Recording::new(scenario.into());
    while !recording.extend(STEPS_BETWEEN_REPORTS) {
        if Date::now() > deadline {
            return Err(format!(
                "A run takes over {ALLOWANCE_SECONDS} seconds here. `headroom run` compares them in full."
            ));
        }
        progress(recording.computed_until() as f64 / duration);
    }
    Ok(recording)
}

pub fn label(ghost: &Ghost) -> Html {
    let news = ghost.run.as_ref().map(|run| match run.contrasts.iter().find(|row| row.ghost != row.now) {
        Some(Contrast { name, ghost, now }) => format!("{name} {ghost} → {now}"),
        None => "The figures stay the same".to_owned(),
    });
    html! { <><i class="ghost-line" /><b>{"Ghost from "}{clock(ghost.at)}</b><span>{news.unwrap_or_default()}</span></> }
}

pub fn figures(ghost: &Ghost, form: &Form, on_close: &Callback<()>) -> Html {
    let button = |name: &'static str, action: fn() -> Action| {
        let on_close = on_close.clone();
        let onclick = form.on(move |form, _| {
            form.dispatch.emit(action());
            on_close.emit(());
        });
        html! { <button type="button" class="button" {onclick}>{name}</button> }
    };
    let go_back = || {
        let ghost = |text: &str| edit::ghost(text).map(|ghost| ghost.text).ok_or("The scenario has mistakes.".into());
        Action::Edit(Box::new(move |checked| ghost(&checked.text)), None)
    };
    let forget = || {
        Action::edit(Part::Other, None, |document| {
            document.forget_ghost();
            Ok(())
        })
    };
    html! {
        <>
            <p class="muted">{"The ghost is the run without what you did. The timelines draw it dashed."}</p>
            {match &ghost.run {
                Ok(run) => table(&run.contrasts),
                Err(reason) => html! { <p role="alert">{crate::controls::message(reason)}</p> },
            }}
            <footer>{button("Keep this run", forget)}{button("Go back to the ghost", go_back)}</footer>
        </>
    }
}

fn table(contrasts: &[Contrast]) -> Html {
    html! {
        <table class="contrasts figures">
            <thead><tr><td /><th scope="col">{"Ghost"}</th><th scope="col">{"Now"}</th></tr></thead>
            <tbody>
                for Contrast { name, ghost, now } in contrasts {
                    <tr class={classes!((ghost != now).then_some("differs"))}>
                        <th scope="row">{name}</th><td>{ghost}</td><td>{now}</td>
                    </tr>
                }
            </tbody>
        </table>
    }
}
