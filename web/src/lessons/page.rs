//! The list or the player, whichever is due.

use std::rc::Rc;

use headroom_lessons::Lesson;
use headroom_scenario::has_lesson;
use yew::prelude::*;

use super::Props;
use super::list::List;
use super::player::Player;
use super::prose::mistake;
use super::spot::Spot;
use crate::controls::assign;
use crate::document::{Action, Opened};
use crate::watch::ByPointer;

/// Only [`super::Lessons`] may call it, or the first picture would wait for it.
pub fn view(Props { text, opening, dispatch, on_step }: &Props) -> Html {
    html! { <Page {text} opening={opening.clone()} {dispatch} {on_step} /> }
}

#[component]
fn Page(Props { text, opening, dispatch, on_step }: &Props) -> Html {
    let read = use_memo(text.clone(), |text| match has_lesson(text) {
        true => Lesson::read(text).map(|lesson| lesson.map(Rc::new)),
        false => Ok(None),
    });
    let listed_since = use_state_eq(|| None);
    let open = dispatch
        .reform(|text: AttrValue| Action::open(Opened { text: text.into(), is_borrowed: true, ..Opened::default() }));
    let show_list = assign(&listed_since, Some(opening.clone()));
    match &*read {
        Ok(Some(lesson)) if listed_since.as_ref() != Some(opening) => html! {
            // A list is what makes a key count.
            <>{for [html! {
                <Player key={format!("{:p}{:p}", *lesson, opening.0)} {text} lesson={ByPointer(lesson.clone())}
                    linked_step={Spot::step_in(&opening.0, lesson)} {open} {show_list} {dispatch} {on_step} />
            }]}</>
        },
        _ => {
            let notice = read.as_ref().as_ref().err().map(|problem| mistake(problem, text)).unwrap_or_default();
            html! { <List {open} {notice} /> }
        }
    }
}
