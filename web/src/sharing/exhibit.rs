//! What is in the picture, for what reads it aloud, sets it in tables or saves it.

use std::cell::RefCell;

use yew::prelude::*;

use super::{Chart, Desk};
use crate::top_bar::Screen;
use crate::watch::Run;

#[derive(Clone)]
pub struct Exhibit {
    /// Empty if it is the only one.
    pub name: &'static str,
    pub run: Run,
}

thread_local! {
    /// Not a context: the dialogs are not beneath the views, and must not render with each frame.
    static ON_SHOW: RefCell<Vec<Exhibit>> = const { RefCell::new(Vec::new()) };
    static CHART: RefCell<Option<Callback<String, Chart>>> = const { RefCell::new(None) };
}

/// For a view with runs of its own.
#[hook]
pub fn use_exhibits(exhibits: Vec<Exhibit>) {
    use_effect(move || {
        ON_SHOW.set(exhibits);
        || ON_SHOW.set(Vec::new())
    });
}

/// For a view whose picture is a chart. It is given its title, and made only when it is saved.
#[hook]
pub fn use_chart(chart: Callback<String, Chart>) {
    use_effect(move || {
        CHART.set(Some(chart));
        || CHART.set(None)
    });
}

pub fn chart() -> Option<Callback<String, Chart>> {
    CHART.with_borrow(Option::clone)
}

impl Desk {
    /// Those on screen at this instant.
    pub fn exhibits(&self) -> Vec<Exhibit> {
        match self.screen {
            Screen::Workbench => vec![Exhibit { name: "", run: self.run.emit(()) }],
            _ => ON_SHOW.with_borrow(Vec::clone),
        }
    }
}

/// It shows only while it has the focus.
pub fn tables_button() -> Html {
    html! { <button class="button on-focus visually-hidden" data-opens="tables">{"Read the picture as tables"}</button> }
}
