//! Text with links that select a thing or seek to a time.

use headroom_analysis::Tint;
use headroom_analysis::view::{Link, Phrase};
use yew::prelude::*;

use super::player::Action;

pub fn phrase(phrase: &Phrase, act: &Callback<Action>) -> Html {
    let words = phrase.0.iter().map(|words| match words.link {
        None => html! { {unbroken(&words.text)} },
        Some(link) => {
            let action = match link {
                Link::Select(subject) => Action::Select(Some(subject)),
                Link::Seek(moment) => Action::Seek(moment),
            };
            let class = classes!("mention", words.tint.map(|_| "tinted"), words.tint.map(Tint::class));
            html! { <button type="button" {class} onclick={act.reform(move |_| action)}>{&words.text}</button> }
        }
    });
    words.collect()
}

/// Keeps each number on one line with its unit.
pub fn unbroken(text: &str) -> String {
    let before = std::iter::once(' ').chain(text.chars());
    text.chars()
        .zip(before)
        .map(|(this, before)| if this == ' ' && before.is_ascii_digit() { '\u{a0}' } else { this })
        .collect()
}
