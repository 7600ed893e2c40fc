//! The Lessons view: the list of lessons and puzzles, and the player. This file is the door to it.

pub mod course;
mod goal;
mod job;
mod list;
mod page;
mod panel;
mod player;
mod progress;
mod prose;
mod question;
mod spot;
mod waiting;

use std::rc::Rc;

use headroom_scenario::has_lesson;
use yew::prelude::*;

pub use self::job::Study;
use crate::document::Action;
use crate::parts::{part, use_screen};
use crate::watch::{ByPointer, Opening};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Of the scenario, which may be no lesson.
    pub text: AttrValue,
    /// Each new one leaves the list for the lesson.
    pub opening: ByPointer<Opening>,
    pub dispatch: Callback<Action>,
    /// Hears where a link should lead, while a lesson is open.
    pub on_step: Callback<Option<Opening>>,
}

/// For a first visit.
pub fn welcome(onclick: Callback<MouseEvent>) -> Html {
    html! {
        <p class="welcome">
            {"This simulates how Hadoop shares a cluster of machines. New to it? "}
            <button class="mention" {onclick}>{"Start with the lessons"}</button>
        </p>
    }
}

/// Whether the Lessons view is on screen. A scenario that is opened decides that afresh, by whether it is a lesson.
#[hook]
pub fn use_learning(opening: &Rc<Opening>, text: &str) -> (bool, Callback<bool>) {
    let (opening, redraw) = (ByPointer(opening.clone()), use_force_update());
    let is_learning = use_memo(opening.clone(), |_| std::cell::Cell::new(has_lesson(text)));
    let is_on_screen = is_learning.get();
    let set = use_callback(opening, move |is_wanted, _| {
        is_learning.set(is_wanted);
        redraw.force_update();
    });
    (is_on_screen, set)
}

#[component]
pub fn Lessons(props: &Props) -> Html {
    use_screen(props, "lessons.css", || part!(teaching: fn(&Props) -> Html = page::view))
}
