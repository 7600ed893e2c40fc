//! The buttons that hand a review on.

use gloo::timers::future::TimeoutFuture;
use headroom_review::report::{self, Evidence, Material, Report};
use headroom_review::{Review, View};
use headroom_scenario::edit::privacy;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::jobs::PrepareReport;
use crate::batch::{State, use_batch};
use crate::document::{Action, base, save_as};
use crate::forms::Form;
use crate::top_bar::{CONFIRMATION_MS, copy};
use crate::watch::ByPointer;

#[derive(Properties, Clone, PartialEq)]
pub struct Props {
    pub review: ByPointer<Review>,
    /// The buttons wait for it.
    pub evidence: Option<ByPointer<Evidence>>,
    pub form: Form,
    pub sides: [usize; 2],
}

#[component]
pub fn Sharing(props: &Props) -> Html {
    let is_copied = use_state_eq(|| false);
    let text = &props.form.cluster.text;
    let is_private = privacy::may_want_stand_ins(text);
    let question = props.evidence.as_ref().filter(|_| is_private).map(|_| (props.review.clone(), text.clone()));
    let preparing = use_batch(question, 1, |(ByPointer(review), text), _| {
        PrepareReport(Material {
            plan: review.plan.clone(),
            pairs: review.pairs.clone(),
            source: Some(text.to_string()),
        })
    });
    let prepared = preparing.as_ref().and_then(|batch| batch.outputs().pop());
    let writing = |write: fn(Report<'_>) -> String, then: Callback<String>| {
        let (Props { review, evidence, form, sides }, prepared) = (props.clone(), prepared.clone());
        evidence.filter(|_| is_private == prepared.is_some()).map(|evidence| {
            then.reform(move |_: MouseEvent| {
                let report = |review: &Review, evidence: &Evidence, text: Option<&str>| {
                    write(Report {
                        review,
                        evidence,
                        base: &base(),
                        source: text.zip(Some(View { sides, seed: None })),
                    })
                };
                match prepared.as_deref() {
                    Some((Material { plan, pairs, source }, evidence)) => {
                        report(&Review::new(plan.clone(), pairs.clone()), evidence, source.as_deref())
                    }
                    None => report(&review.0, &evidence.0, Some(&form.cluster.text)),
                }
            })
        })
    };
    let to_file = |name, kind| Callback::from(move |text: String| save_as(name, kind, &text));
    let to_clipboard = Callback::from({
        let (is_copied, dispatch) = (is_copied.setter(), props.form.dispatch.clone());
        move |text: String| {
            let (is_copied, dispatch) = (is_copied.clone(), dispatch.clone());
            spawn_local(async move {
                if !copy(&text).await {
                    save_as("review.md", "text/markdown", &text);
                    return dispatch
                        .emit(Action::fail("The browser kept the clipboard shut", "The report is saved as a file."));
                }
                is_copied.set(true);
                TimeoutFuture::new(CONFIRMATION_MS).await;
                is_copied.set(false);
            });
        }
    });
    let button = |class: &'static str, label: &'static str, onclick: Option<Callback<MouseEvent>>| {
        html! { <button class={classes!("button", class)} disabled={onclick.is_none()} {onclick}>{label}</button> }
    };
    html! {
        <div class="exports">
            {for preparing.iter().filter(|batch| batch.state() != State::Running).map(|batch| batch.status(""))}
            {button("quiet", "Save CSV", writing(|it| report::csv(it.review), to_file("review.csv", "text/csv")))}
            {button("quiet", "Save HTML", writing(|it| it.html(), to_file("review.html", "text/html")))}
            {button("primary", if *is_copied { "Copied" } else { "Copy as Markdown" }, writing(|it| it.markdown(), to_clipboard))}
        </div>
    }
}
