//! A list of entries of which one may be open. A long one is searched, and shown a page at a time.

use headroom_analysis::units::grouped;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::controls::assign;

pub const PAGE: usize = 20;
/// A longer list is for searching, and must not bury the parts below it.
const GLIMPSE: usize = 6;

#[derive(Clone)]
pub struct Listing {
    open: UseStateHandle<Option<usize>>,
    /// How many the user has asked to see beyond the first.
    more: UseStateHandle<usize>,
    query: UseStateHandle<String>,
}

#[hook]
pub fn use_listing() -> Listing {
    Listing { open: use_state_eq(|| None), more: use_state_eq(|| 0), query: use_state_eq(String::new) }
}

pub fn search_box(name: &str, query: &UseStateHandle<String>) -> Html {
    let (name, setter) = (AttrValue::from(name.to_owned()), query.setter());
    let oninput = move |event: InputEvent| setter.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let value = (**query).clone();
    html! { <input class="search" type="search" aria-label={&name} placeholder={name} {value} {oninput} /> }
}

/// Whether a text has every word of the query, in any letter case.
pub fn matches(query: &str, text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    query.split_whitespace().all(|word| text.contains(&word.to_ascii_lowercase()))
}

impl Listing {
    pub fn is_open(&self, index: usize) -> bool {
        *self.open == Some(index)
    }

    pub fn opened(&self) -> Option<usize> {
        *self.open
    }

    pub fn open(&self, index: Option<usize>) {
        self.open.set(index);
    }

    /// A handler that opens an entry, or none, once `first` has made an edit.
    pub fn opening(&self, index: Option<usize>, first: Callback<()>) -> Callback<MouseEvent> {
        let listing = self.clone();
        Callback::from(move |_| {
            first.emit(());
            listing.open(index);
        })
    }

    /// The button that opens and closes an entry. `also` hears of each opening.
    pub fn opener(&self, index: usize, also: Option<Callback<()>>, content: Html) -> Html {
        let is_open = self.is_open(index);
        let onclick = self.opening((!is_open).then_some(index), also.filter(|_| !is_open).unwrap_or_default());
        html! {
            <button class="opener" title="Show or hide its settings" aria-expanded={is_open.to_string()} {onclick}>
                {content}
            </button>
        }
    }

    /// `words` is what a search looks through. The open entry is always shown.
    pub fn html(
        &self,
        nouns: &str,
        indices: &[usize],
        words: &dyn Fn(usize) -> String,
        entry: &dyn Fn(usize) -> Html,
    ) -> Html {
        let is_long = indices.len() > PAGE;
        let limit = *self.more + if is_long && self.query.is_empty() { GLIMPSE } else { PAGE };
        let is_found = |index| !is_long || self.query.is_empty() || matches(&self.query, &words(index));
        let found: Vec<_> = indices.iter().copied().filter(|&index| self.is_open(index) || is_found(index)).collect();
        let shown = found.iter().enumerate().filter(|&(place, &index)| place < limit || self.is_open(index));
        let entries = shown.map(|(_, &index)| {
            html! { <li key={index}>{entry(index)}</li> }
        });
        html! {
            <>
                if is_long { {search_box(&format!("Search {} {nouns}", grouped(indices.len() as u64)), &self.query)} }
                <ul>{for entries}</ul>
                if found.len() > limit {
                    <button class="more" onclick={assign(&self.more, *self.more + 5 * PAGE)}>
                        {format!("Show more of the other {}", grouped((found.len() - limit) as u64))}
                    </button>
                }
            </>
        }
    }
}

/// The fields of an open entry.
pub fn details(name: &str, content: Html) -> Html {
    html! { <div class="details" role="group" aria-label={name.to_owned()}>{content}</div> }
}
