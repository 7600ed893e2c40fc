//! A prediction, and whether it came true.

use headroom_analysis::view::Subject;
use headroom_lessons::{Answer, Question, Sheet};
use yew::prelude::*;

use super::panel::Props;
use super::prose::prose;
use super::spot::Spot;
use crate::controls::Icon;
use crate::watch::unbroken;

pub fn ask(question: &Question, sheet: &Sheet, props: &Props) -> Html {
    let guess = props.spot.guess;
    let option = |(position, name): (usize, &String)| {
        let this = Some(Answer::Option(position));
        let (is_right, is_chosen) = (guess.is_some() && sheet.answer == this, guess == this);
        let mark = if is_right { Some(Icon::Check) } else { is_chosen.then_some(Icon::Close) };
        html! {
            <button class={classes!("option", is_right.then_some("right"))} aria-pressed={is_chosen.to_string()}
                aria-disabled={guess.is_some().to_string()} onclick={guess.is_none().then(|| props.change(|spot| spot.guess = this))}>
                <span class="tick">{mark.map(Icon::html)}</span>{name}
            </button>
        }
    };
    html! {
        <section class="task" aria-label="Prediction">
            <h3>{"Predict"}</h3>
            <p class="ask">{unbroken(&question.ask)}</p>
            if !question.options.is_empty() {
                <div class="options">{for question.options.iter().enumerate().map(option)}</div>
            } else if guess.is_none() {
                <p class="muted" aria-live="polite">{match sheet.answer {
                    _ if !props.spot.has_missed => "Answer in the picture.",
                    Some(Answer::Thing(Subject::Node(_))) => "That is not a node. Nodes are the tall boxes, named n1, n2 and so on.",
                    _ => "That is not a container. Containers are the coloured boxes inside the nodes.",
                }}<span class="by-keyboard">{" By keyboard: Tab to it, then the arrows and Enter."}</span></p>
            }
        </section>
    }
}

pub fn result(question: &Question, sheet: &Sheet, spot: &Spot) -> Html {
    let Some(guess) = spot.guess else { return Html::default() };
    let is_right = sheet.answer == Some(guess);
    let heading = match sheet.answer {
        _ if is_right => "Right".into(),
        Some(Answer::Option(answer)) => format!("Not quite. The answer is “{}”", question.options[answer]),
        Some(Answer::Thing(node @ Subject::Node(_))) if let Answer::Thing(chosen) = guess => {
            format!("Not quite. It is {node}, and you chose {chosen}")
        }
        _ => "Not quite".into(),
    };
    html! {
        <div class={classes!("result", "prose", is_right.then_some("right"))}>
            <h3>if is_right { {Icon::Check.html()} }{heading}</h3>
            {prose(&sheet.then)}
        </div>
    }
}
