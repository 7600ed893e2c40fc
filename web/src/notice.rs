//! A card that says why something that the person did has failed. It stays until it is closed.

use headroom_scenario::link::LinkError;
use yew::prelude::*;

use crate::controls::{Icon, icon_button, message};

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub title: String,
    pub text: String,
    /// A button's label, and what it does.
    pub offer: Option<(&'static str, Callback<MouseEvent>)>,
}

impl Notice {
    pub fn failure(title: &str, cause: impl ToString) -> Self {
        Self { title: title.to_owned(), text: cause.to_string(), offer: None }
    }

    pub fn bad_link(cause: LinkError) -> Self {
        Self::failure("This link cannot be opened", format!("{cause}\nThe cluster on screen is not from the link."))
    }

    pub fn html(&self, on_close: Callback<MouseEvent>) -> Html {
        html! {
            <section class="notice" aria-label="Notice">
                <div class="notice-head">
                    {Icon::Warning.html()}
                    <h2>{&self.title}</h2>
                    {icon_button(Icon::Close, "Close the notice", Some(on_close))}
                </div>
                <p role="alert">{message(&self.text)}</p>
                if let Some((label, onclick)) = &self.offer { <button class="button primary" {onclick}>{*label}</button> }
            </section>
        }
    }
}
