//! A goal, the controls with which to meet it, and the score.

use headroom_analysis::units::count;
use headroom_lessons::{Check, Goal, Score, Sheet};
use yew::prelude::*;

use super::panel::Props;
use super::prose::prose;
use super::spot::Spot;
use crate::controls::Icon;
use crate::watch::unbroken;

pub fn set(goal: &Goal, sheet: &Sheet, props: &Props) -> Html {
    let step = &props.lesson.0.steps[props.spot.step];
    let changes = step.changes(&props.spot.positions);
    let is_over = !step.allows(&props.spot.positions);
    html! {
        <>
            <section class="task" aria-label="Goal">
                <h3>{"Goal"}</h3>
                <ul class="conditions">{for sheet.checks.iter().map(check)}</ul>
                if let Some(Score { name, yours, best, .. }) = &sheet.score {
                    <p class="scored muted figures">{unbroken(&format!("{name} sets your score: {yours} in this run, {best} at best."))}</p>
                }
            </section>
            <section class="task" aria-label="Controls">
                <h3>
                    {"Try"}
                    if let Some(most) = goal.most_changes {
                        <span class={classes!("budget", is_over.then_some("over"))} aria-live="polite">
                            {budget(changes, most)}
                        </span>
                    }
                </h3>
                <>{for goal.controls.iter().map(|&position| control(position, goal, props))}</>
            </section>
        </>
    }
}

fn budget(changes: usize, most: usize) -> String {
    match most.checked_sub(changes) {
        Some(left) if changes == 0 => format!("You may make {}", count(left as u64, "change")),
        Some(0) => "No change left".into(),
        Some(left) => format!("{} left", count(left as u64, "change")),
        None => format!("{} too many: put one back", count((changes - most) as u64, "change")),
    }
}

fn check(Check { name, is_met, figure, counted }: &Check) -> Html {
    let label = counted.as_ref().map_or("This run".into(), |counted| format!("{counted} in this run"));
    html! {
        <li class={classes!(is_met.then_some("met"))}>
            <span class="tick" role="img" aria-label={if *is_met { "Met" } else { "Not met" }}>
                if *is_met { {Icon::Check.html()} }
            </span>
            <span>{unbroken(name)}</span>
            if let Some(figure) = figure { <span class="muted figures">{format!("{label}: {figure}")}</span> }
        </li>
    }
}

fn control(position: usize, goal: &Goal, props: &Props) -> Html {
    let (lesson, chosen) = (&props.lesson.0, props.spot.positions[position]);
    let (control, start) = (&lesson.controls[position], lesson.steps[props.spot.step].start[position]);
    let is_changed = goal.most_changes.is_some() && chosen != start;
    html! {
        <div class="control">
            <p>
                <b title={control.keys.join("\n")}>{&control.name}</b>
                if is_changed { <span class="muted">{format!(" was {}", control.choices[start].name)}</span> }
            </p>
            <div class="segmented" role="group" aria-label={control.name.clone()}>
                for (choice, it) in control.choices.iter().enumerate() {
                    <button aria-pressed={(choice == chosen).to_string()}
                        onclick={props.change(|spot| spot.positions[position] = choice)}>{&it.name}</button>
                }
            </div>
            <p class="muted">{&control.about}</p>
        </div>
    }
}

pub fn result(sheet: &Sheet, spot: &Spot) -> Html {
    let points = sheet.score.as_ref().map(|score| score.points);
    let heading = match points {
        _ if !sheet.is_met => return Html::default(),
        None => "Goal met".into(),
        Some(_) if spot.is_given_away => "Solved with help, for no points".into(),
        Some(points) => format!("Solved: {points} of 100 points"),
    };
    html! {
        <div class="result prose right">
            <h3>{Icon::Check.html()}{heading}</h3>
            if points.is_some_and(|points| points < 100) {
                <p>{"That meets the goal. A better answer exists: can you find it?"}</p>
            } else {
                {prose(&sheet.then)}
            }
        </div>
    }
}
