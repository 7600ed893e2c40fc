//! The numbers and the history of the selection.

use headroom_analysis::Tint;
use headroom_analysis::units::clock;
use headroom_analysis::view::{Figure, Happening, Moment, Section, Story};
use headroom_scheduler::Millis;
use yew::prelude::*;

use super::glyphs::Glyph;
use super::phrase::phrase;
use super::player::Action;
use super::run::Run;
use crate::document::Text;
use crate::why::Why;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Run,
    /// The scenario's text.
    pub text: Text,
    /// Asks for an event that kills the app of this name at this time.
    pub on_kill_app: Callback<(String, Millis)>,
    pub dispatch: Callback<crate::document::Action>,
}

/// Only [`super::inspecting`] may call it, or the first picture would wait for it.
pub fn view(Props { run, text, on_kill_app, dispatch }: &Props) -> Html {
    html! { <Contents run={run.clone()} {text} {on_kill_app} {dispatch} /> }
}

#[component]
fn Contents(Props { run: run @ Run { shown, act, .. }, text, on_kill_app, dispatch }: &Props) -> Html {
    let hint = use_memo(text.clone(), |text| AttrValue::from(crate::examples::hint(text)));
    let Some(frame) = &shown.frame else { return html! { <div class="inspector"></div> } };
    let details = &frame.details;
    let kill = details.live_app.clone().map(|app| {
        // Events come first in their millisecond, so one at this very time would undo what is on screen.
        let at = frame.moment.at + 1;
        let (act, on_kill_app) = (act.clone(), on_kill_app.clone());
        let onclick = move |_| {
            on_kill_app.emit((app.clone(), at));
            act.emit(Action::Seek(Moment::end_of(at)));
        };
        html! {
            <section class="act">
                <button type="button" class="button" {onclick}>{Glyph::Cross.draw()}{"Kill this app now"}</button>
                <p class="muted">{"Forks the run here. You can undo it."}</p>
            </section>
        }
    });
    html! {
        <div class="inspector">
            <header>
                if let Some(tint) = details.tint { {swatch(tint)} }
                <h2>{&details.title}</h2>
                <span class="muted subtitle">{&details.subtitle}</span>
                if let Some(status) = &details.status { <span class="state figures">{status}</span> }
                if frame.selection.is_some() {
                    <button type="button" class="button quiet square" aria-label="Deselect" title="Deselect (Esc)"
                        onclick={act.reform(|_| Action::Select(None))}>
                        {Glyph::Cross.draw()}
                    </button>
                }
            </header>
            <Why run={run.clone()} {text} {dispatch}>
                <section>
                    <p class="headline">{phrase(&details.headline, act)}</p>
                    <p class="sum figures" hidden={details.figures.is_empty()}>{for details.figures.iter().map(figure)}</p>
                </section>
                if frame.selection.is_none() && !hint.is_empty() {
                    <section><h3>{"What to watch"}</h3><p class="hint">{&*hint}</p></section>
                }
            </Why>
            {super::delays::delays(&details.delays, act)}
            <>{for details.sections.iter().map(|section| facts(section, act))}</>
            if let Some(story) = &details.history { {history(story, act)} }
            {kill}
        </div>
    }
}

fn swatch(tint: Tint) -> Html {
    html! { <span class={classes!("swatch", tint.class())} /> }
}

pub fn figure(figure: &Figure) -> Html {
    html! {
        <>
            if let Some(operator) = figure.operator {
                <span class={classes!("operator", matches!(operator, '<' | '>').then_some("short"))}>{format!(" {operator} ")}</span>
            }
            <span class="figure"><b>{&figure.value}</b>{" "}<span>{&figure.label}</span></span>
        </>
    }
}

fn facts(section: &Section, act: &Callback<Action>) -> Html {
    html! {
        <section>
            <h3>{&section.title}{" "}<span class="muted">{&section.note}</span></h3>
            <dl class="facts figures">
                for row in &section.rows {
                    <div>
                        <dt>{row.tint.map(swatch)}<span>{phrase(&row.label, act)}</span></dt>
                        <dd>{phrase(&row.value, act)}</dd>
                    </div>
                }
            </dl>
        </section>
    }
}

fn history(story: &Story, act: &Callback<Action>) -> Html {
    let happening = |&Happening { moment, is_future, ref text }| {
        html! {
            <li class={classes!(is_future.then_some("future"))}>
                <button type="button" class="mention figures" title="Go to this moment"
                    onclick={act.reform(move |_| Action::Seek(moment))}>
                    {clock(moment.at)}
                </button>
                <span>{phrase(text, act)}</span>
            </li>
        }
    };
    html! {
        <section>
            <h3>{"History "}<span class="muted">{&story.note}</span></h3>
            <ol class="history">{for story.happenings.iter().map(happening)}</ol>
        </section>
    }
}
