//! The answer about the selection. It is fetched after the inspector, on the page and in the workers.

mod answer;
mod filling;
mod fixes;
mod jobs;
mod search;
mod tables;

pub use jobs::{Ask, Attempt, Baseline};
use yew::prelude::*;

use crate::document::{Action, Text};
use crate::parts::{part, use_part};
use crate::watch::Run;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Run,
    /// Of the scenario that is running.
    pub text: Text,
    pub dispatch: Callback<Action>,
    /// What the inspector says first. An answer about a thing in trouble takes its place.
    pub children: Html,
}

/// As a context, it leaves the fixes out, for a reader who is to find them.
#[derive(Clone, PartialEq)]
pub struct WithoutFixes;

#[component]
pub fn Why(props: &Props) -> Html {
    match use_part(true, || part!(explaining: fn(&Props) -> Html = answer::view)) {
        Ok(view) => view(props),
        Err(stand_in) => html! { <>{props.children.clone()}{stand_in}</> },
    }
}
