//! The searchable list of decisions. It follows the playhead, a page at a time.

use headroom_analysis::chart::{EVENTS_PER_PAGE, ListedEvent, Page, Search};
use headroom_analysis::units::{clock, grouped};
use headroom_analysis::view::Moment;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::panel::search_box;
use super::source::{List, Source, use_latest};
use crate::controls::{Icon, assign, icon_button};
use crate::watch::phrase::phrase;
use crate::watch::player::Action;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub source: Source,
    pub moment: Moment,
    pub act: Callback<Action>,
}

#[component]
pub fn Events(Props { source, moment, act }: &Props) -> Html {
    let (words, list) = (use_state_eq(String::new), use_node_ref());
    // A page that was turned to holds until the playhead or the search changes.
    let turned = use_state_eq(|| None::<(u32, Moment, String)>);
    let page = turned.as_ref().filter(|(_, at, of)| at == moment && *of == *words);
    let page = page.map_or(Page::Around(*moment), |&(number, ..)| Page::Number(number));
    let answer = use_latest(source, List(Search { words: (*words).clone(), page }));
    let (events, page, matches) =
        answer.as_deref().map_or((&[][..], 0, 0), |(_, it)| (&it.events, it.page, it.matches));
    let current = events.iter().rposition(|event| event.moment <= *moment);
    use_effect_with((page, matches, current), {
        let list = list.clone();
        move |&(.., current)| list.cast().iter().for_each(|list| scroll_to(list, current.unwrap_or(0)))
    });

    let (first, last) = (page * EVENTS_PER_PAGE, page * EVENTS_PER_PAGE + events.len() as u32);
    let turn = |to: Option<u32>| to.map(|page| assign(&turned, Some((page, *moment, (*words).clone()))));
    let row = |&ListedEvent { moment: at, subject, ref word, ref text }| {
        html! {
            <li class={classes!((at > *moment).then_some("future"), (word == "kill").then_some("kill"))}>
                <button type="button" class="mention figures" title="Go to this moment" onclick={act.reform(move |_| Action::Visit(at, subject))}>
                    {clock(at.at)}
                </button>
                <b>{word}</b>
                <span>{phrase(text, act)}</span>
            </li>
        }
    };
    let tally = match matches {
        0 if answer.is_some() => "No event matches".to_owned(),
        0 => String::new(),
        _ => format!("{}–{} of {}", grouped(u64::from(first) + 1), grouped(last.into()), grouped(matches.into())),
    };
    html! {
        <div class="event-list">
            <div class="bar">
                {search_box("Search events", "Search events, as in: kill n9", words.clone())}
                <span class="muted figures to-end">{tally}</span>
                {icon_button(Icon::Left, "Earlier events", turn(page.checked_sub(1)))}
                {icon_button(Icon::Right, "Later events", turn((last < matches).then_some(page + 1)))}
            </div>
            <ol ref={list} aria-label="Events">{for events.iter().map(row)}</ol>
        </div>
    }
}

/// Brings a row to the middle, unless it is in view. All rows are equally high.
fn scroll_to(list: &HtmlElement, row: usize) {
    let height = list.first_element_child().map_or(0, |first| first.client_height());
    let (top, room) = (height * row as i32, list.client_height() - height);
    if !(list.scroll_top()..=list.scroll_top() + room).contains(&top) {
        list.set_scroll_top(top - room / 2);
    }
}
