//! Controls that know nothing of scenarios.

mod chooser;
mod entry;
mod icon;
mod select;

pub use chooser::use_file_chooser;
pub use entry::{Entry, is_bare_number};
pub use icon::{Icon, icon_button};
pub use select::Select;

use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

pub fn switch(name: &str, is_on: bool, on_toggle: Callback<bool>) -> Html {
    let onclick = on_toggle.reform(move |_| !is_on);
    let (name, is_checked) = (name.to_owned(), is_on.to_string());
    html! { <button class="switch" role="switch" aria-label={name} aria-checked={is_checked} {onclick} /> }
}

/// A handler that gives a state a fixed value.
pub fn assign<T: Clone + 'static, E>(state: &UseStateHandle<T>, value: T) -> Callback<E> {
    let state = state.setter();
    Callback::from(move |_| state.set(value.clone()))
}

/// A name that loses its middle if it does not fit, since siblings' names mostly differ at the end.
pub fn clipped(name: &str) -> Html {
    let (head, tail) = name.split_at(name.char_indices().nth_back(3).map_or(0, |(at, _)| at));
    // Without the label, a screen reader would take its two pieces for two words.
    html! { <span class="clipped" role="img" aria-label={name.to_owned()}><span>{head}</span>{tail}</span> }
}

/// A message in which backticks enclose keys and values.
pub fn message(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 0 { html!({ part }) } else { code(part) };
    text.split('`').enumerate().map(part).collect()
}

/// A key or a value. A long key breaks after a dot.
pub fn code(text: &str) -> Html {
    html! { <code>{for text.split_inclusive('.').map(|part| html!(<>{part}<wbr /></>))}</code> }
}

/// Scrolls as little as brings it into view.
pub fn reveal(element: Option<Element>) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}
