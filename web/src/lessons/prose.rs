//! A lesson's words. They may be a stranger's, and only ever become text.

use headroom_lessons::{Prose, Span};
use headroom_scenario::Problem;
use yew::prelude::*;

use crate::controls::{code, message};
use crate::watch::unbroken;

pub fn prose(prose: &Prose) -> Html {
    let span = |span: &Span| match span {
        Span::Plain(text) => html! { {unbroken(text)} },
        Span::Term(text) => html! { <strong>{text}</strong> },
        Span::Code(text) => code(text),
        Span::Name(text, tint) => html! { <b class={classes!("hued", tint.class())}>{text}</b> },
        Span::Figure(text) => html! { <span class="measured">{text}</span> },
    };
    prose.iter().map(|spans| html! { <p>{for spans.iter().map(span)}</p> }).collect()
}

pub fn mistake(problem: &Problem, text: &str) -> Html {
    let place = problem.line(text).map(|line| format!(" on line {line}")).unwrap_or_default();
    html! {
        <div class="lesson-mistake" role="alert">
            <p><strong>{format!("This lesson has a mistake{place}.")}</strong></p>
            <p>{message(&problem.message)}{" "}{problem.hint.as_deref().map(message)}</p>
            <p class="muted">{"To mend it, go to Workbench, and then to TOML."}</p>
        </div>
    }
}
