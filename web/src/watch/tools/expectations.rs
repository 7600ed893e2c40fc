//! The scenario's expectations, met or broken, each a link to its moment.

use std::rc::Rc;

use headroom_analysis::units::{clock, count};
use headroom_review::expect::{self, Checked, Suite, Verdict};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::Popover;
use crate::batch::{State, use_batch};
use crate::controls::{Icon, message};
use crate::document::{self, Opened, placed};
use crate::forms::Form;
use crate::watch::player::Action;
use crate::watch::{ByPointer, Opening, Run};

#[derive(Serialize, Deserialize)]
pub struct Check(Rc<Suite>, expect::Run);

impl Job for Check {
    type Output = Result<Vec<Verdict>, String>;

    fn run(self, context: Context<'_>) -> Self::Output {
        self.0.run(self.1, context.progress).map_err(|problem| placed(&problem, &self.0.sides[0].text))
    }
}

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub run: Run,
    pub form: Form,
    pub is_open: bool,
    pub toggle: Callback<()>,
}

pub fn view(props: Props) -> Html {
    html! { <Expectations ..props /> }
}

#[component]
fn Expectations(props @ Props { run, form, is_open, toggle }: &Props) -> Html {
    let read = use_memo(form.cluster.text.clone(), |text| {
        let suite = Suite::of(text).map_err(|problems| problems.iter().map(|it| placed(it, text)).collect::<Vec<_>>());
        suite.map(|suite| (ByPointer(Rc::new(suite.runs())), ByPointer(Rc::new(suite))))
    });
    // They wait for the run on screen, so stopping that holds them back too.
    let is_due = run.shown.progress == headroom_wasm::Progress::Complete;
    let plan = read.as_ref().clone().ok().filter(|(runs, _)| is_due && !runs.0.is_empty());
    let runs = plan.as_ref().map_or(0, |(runs, _)| runs.0.len());
    let batch = use_batch(plan.clone(), runs, |(runs, suite), index| Check(suite.0.clone(), runs.0[index]));
    let state = batch.as_ref().map(|batch| batch.state());
    let checked = use_memo(batch.clone().filter(|_| state == Some(State::Done)).map(ByPointer), |batch| {
        let verdicts = batch.as_ref()?.0.outputs().iter().map(|verdicts| (**verdicts).clone()).collect();
        Some(plan.as_ref()?.1.0.conclude(verdicts))
    });

    let mistakes = |all: &[String]| {
        let list = html! { for mistake in all { <p class="remarks error" role="alert">{message(mistake)}</p> } };
        (Some(Icon::Warning), "An expectation has a mistake".to_owned(), list)
    };
    let (icon, label, content) = match (&*read, &*checked, state, &batch) {
        (Err(all), ..) => mistakes(all),
        (_, _, Some(State::Failed(reason)), _) => mistakes(&[reason]),
        (Ok((_, suite)), Some(checked), ..) => {
            let (broken, all) = (checked.iter().filter(|it| !it.verdict.is_met).count(), checked.len() as u64);
            let list = html! { <ul class="found">if *is_open { {for checked.iter().map(|it| props.item(it, &suite.0))} }</ul> };
            match broken {
                0 => (Some(Icon::Check), format!("{} met", count(all, "expectation")), list),
                _ => (Some(Icon::Close), format!("{broken} of {} broken", count(all, "expectation")), list),
            }
        }
        (.., state, Some(batch)) => {
            let label =
                if state == Some(State::Running) { "Checking expectations…" } else { "Expectations unchecked" };
            (
                None,
                label.into(),
                batch.status(&format!("{} of {} done", batch.outputs().len(), count(runs as u64, "run"))),
            )
        }
        _ => return Html::default(),
    };
    let tone = if icon == Some(Icon::Check) { "met" } else { "broken" };
    html! {
        <>
            <link rel="stylesheet" href="explore.css" />
            <button type="button" class={classes!("button", "quiet", "expectations", tone)} aria-expanded={is_open.to_string()} onclick={toggle.reform(|_| ())}>
                {icon.map(Icon::html)}<b>{label}</b>
            </button>
            if *is_open { <Popover title="Expectations" on_close={toggle}>{content}</Popover> }
        </>
    }
}

impl Props {
    fn item(&self, checked @ Checked { expectation, verdict, run, .. }: &Checked, suite: &Rc<Suite>) -> Html {
        let is_on_screen = *run == expect::Run { side: 0, seed: None };
        let (props, suite, shown, &Verdict { moment, subject, .. }) =
            (self.clone(), suite.clone(), checked.clone(), verdict);
        let onclick = move |_| {
            if is_on_screen {
                props.run.act.emit(subject.map_or(Action::Seek(moment), |subject| Action::Visit(moment, subject)));
            } else {
                let opening = Opening::at(moment, subject);
                let opened = Opened { text: suite.scenario_of(&shown).into(), opening, ..Opened::default() };
                props.form.dispatch.emit(document::Action::open(opened));
            }
            props.toggle.emit(());
        };
        let (class, icon, word) =
            if verdict.is_met { ("met", Icon::Check, "Met") } else { ("broken", Icon::Close, "Broken") };
        let claim = html! { <code>{expectation.claim.to_string()}</code> };
        html! {
            <li class={classes!("expectation", class)}>
                <span class="outcome">{icon.html()}{word}</span>
                <h3>{expectation.name.clone().map_or(claim.clone(), Html::from)}</h3>
                if expectation.name.is_some() { {claim} }
                <p>
                    {checked.setting()}{" "}{&verdict.found}{" "}
                    <button type="button" class="mention" {onclick}>
                        {if is_on_screen { "Go to " } else { "Open that run at " }}{clock(moment.at)}
                    </button>
                </p>
            </li>
        }
    }
}
