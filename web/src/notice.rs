//! A card that says what came of something the person did. It stays until it is closed.

use headroom_scenario::link::LinkError;
use yew::prelude::*;

use crate::controls::{Icon, icon_button, message};

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub is_failure: bool,
    pub title: String,
    pub text: String,
    /// A button's label, and what it does.
    pub offer: Option<(&'static str, Callback<MouseEvent>)>,
}

impl Notice {
    pub fn failure(title: &str, cause: impl ToString) -> Self {
        Self { is_failure: true, title: title.to_owned(), text: cause.to_string(), offer: None }
    }

    pub fn bad_link(cause: LinkError) -> Self {
        Self::failure("This link cannot be opened", format!("{cause}\nThe cluster on screen is not from the link."))
    }

    pub fn html(&self, on_close: Callback<MouseEvent>) -> Html {
        let (icon, role) = if self.is_failure { (Icon::Warning, "alert") } else { (Icon::Check, "status") };
        html! {
            <section class={classes!("notice", self.is_failure.then_some("failure"))} aria-label="Notice">
                <div class="notice-head">
                    {icon.html()}
                    <h2>{&self.title}</h2>
                    {icon_button(Icon::Close, "Close the notice", Some(on_close))}
                </div>
                <p {role}>{message(&self.text)}</p>
                if let Some((label, onclick)) = &self.offer { <button class="button primary" {onclick}>{*label}</button> }
            </section>
        }
    }
}
