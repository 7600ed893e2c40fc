//! One sentence, its arithmetic, the key that binds, the fixes, and then the detail.

use headroom_analysis::Tint;
use headroom_analysis::units::clock;
use headroom_analysis::view::Phase;
use headroom_analysis::why::{Explanation, Key, Milestone};
use yew::prelude::*;

use super::fixes::FixList;
use super::tables::table;
use super::{Ask, Props, WithoutFixes};
use crate::watch::answer::use_answer;
use crate::watch::{Run, figure};

pub fn view(Props { run, text, dispatch, children }: &Props) -> Html {
    html! { <Answer run={run.clone()} {text} {dispatch}>{children.clone()}</Answer> }
}

#[component]
fn Answer(props: &Props) -> Html {
    let (run, is_styled) = (&props.run, use_state_eq(|| false));
    // Nobody reads an answer that changes sixty times a second, and play would wait for each.
    let frame = run.frame().filter(|_| !run.is_playing());
    let answer = use_answer(run, frame.map(|frame| Ask { moment: frame.moment, subject: frame.selection }));
    let answer =
        answer.filter(|answer| *is_styled && frame.is_some_and(|frame| frame.selection == answer.question.subject));
    let has_fixes = use_context::<WithoutFixes>().is_none();
    let (onload, onerror) = (is_styled.setter(), is_styled.setter());
    let shown = match answer.as_ref().map(|answer| &answer.output) {
        Some(Ok(Some(told))) => explanation(told, props, frame.and_then(|frame| frame.details.tint), has_fixes),
        Some(Err(reason)) => html! { <>{props.children.clone()}<section><p role="alert">{reason}</p></section></> },
        _ => props.children.clone(),
    };
    html! {
        <>
            {shown}
            <link rel="stylesheet" href="why.css"
                onload={move |_| onload.set(true)} onerror={move |_| onerror.set(true)} />
        </>
    }
}

fn explanation(
    told: &Explanation,
    Props { run, text, dispatch, children }: &Props,
    tint: Option<Tint>,
    has_fixes: bool,
) -> Html {
    let named: Vec<_> = told.keys.iter().map(Key::property).collect();
    html! {
        <>
            if told.is_aside { {children.clone()} }
            if !told.is_aside || told.reason != "untroubled" {
                <section class={classes!("why", told.is_aside.then_some("aside"))}>
                    <h3>{&told.question}</h3>
                    <p class={if told.is_aside { "hint" } else { "headline" }}>{run.phrase(&told.answer)}</p>
                    if !told.figures.is_empty() { <p class="sum figures">{for told.figures.iter().map(figure)}</p> }
                    if !told.life.is_empty() { {life(&told.life, run, tint)} }
                    for note in &told.notes { <p class="note">{run.phrase(note)}</p> }
                </section>
            }
            <>{for told.tables.iter().filter(|it| it.is_foremost).map(|it| table(it, run))}</>
            if !told.keys.is_empty() {
                <section class="binding">
                    <h3>{told.keys_title()}</h3>
                    {for told.keys.iter().map(key)}
                </section>
            }
            if let Some(quest) = told.quest.clone().filter(|_| has_fixes && !told.is_aside) {
                <FixList {text} {quest} {dispatch} {named} waits={!run.is_complete()} />
            }
            <>{for told.tables.iter().filter(|it| !it.is_foremost).map(|it| table(it, run))}</>
        </>
    }
}

fn key(key: &Key) -> Html {
    // A long name breaks at its dots.
    let parts = key.prefix.split_inclusive('.').map(|part| html! { <>{part}<wbr /></> });
    html! { <p><code><span class="prefix">{for parts}<b>{&key.name}</b></span>{"\u{a0}=\u{a0}"}{&key.value}</code></p> }
}

/// A victim's life as a bar. Each stretch is as wide as it is long, but has room for its label.
fn life(milestones: &[Milestone], run: &Run, tint: Option<Tint>) -> Html {
    let stretch = |(at, milestone): (usize, &Milestone)| {
        let length = milestones.get(at + 1).map_or(0, |next| next.moment.at - milestone.moment.at);
        let phase = match milestone.phase {
            Some(Phase::Marked) => "marked",
            Some(Phase::Killable) => "killable",
            Some(_) => "running",
            None if milestone.label == "killed" => "killed",
            None => "ended",
        };
        html! {
            <li class={classes!(phase, (milestone.moment > run.moment()).then_some("future"))}
                style={format!("flex-grow: {length}")}>
                <span>{&milestone.label}</span>
                <i />
                <button type="button" class="mention" title="Go to this moment" onclick={run.seek(milestone.moment)}>
                    {clock(milestone.moment.at / 100 * 100)}
                </button>
            </li>
        }
    };
    let class = classes!("lifeline", "figures", tint.map(Tint::class));
    html! { <ol {class}>{for milestones.iter().enumerate().map(stretch)}</ol> }
}
