//! What a scenario's reader gets beside it: notes, a tour, an embedded page and pictures. This file is the door to it.

mod announcer;
mod bar;
mod exhibit;
mod offline;
pub mod panel;
mod picture;
mod preface;
mod tour;
mod words;

use std::rc::Rc;

use yew::prelude::*;

pub use self::exhibit::{Exhibit, tables_button, use_chart, use_exhibits};
pub use self::picture::Chart;
use crate::document::{Inbox, Origin, Place};
use crate::forms::Form;
use crate::parts::{part, use_part};
use crate::top_bar::Screen;
use crate::watch::Run;

/// What the dialogs need of the page. It keeps its identity while a run plays.
#[derive(Clone, PartialEq, Properties)]
pub struct Desk {
    pub form: Form,
    pub origin: Rc<Origin>,
    pub inbox: Inbox,
    pub screen: Screen,
    pub show: Callback<Screen>,
    /// These two give what is on screen at this instant.
    pub run: Callback<(), Run>,
    pub place: Callback<(), Place>,
}

/// What goes into the top bar and what goes above the picture, once they are here. They come with the forms.
#[hook]
pub fn use_extras(desk: Desk, run: &Run) -> (Html, Html) {
    let view = use_part(run.has_answered(), || part!(editing: fn(Desk, &Run) -> (Html, Html) = extras));
    view.map(|view| view(desk, run)).unwrap_or_default()
}

fn extras(desk: Desk, run: &Run) -> (Html, Html) {
    let text = desk.form.cluster.text.clone();
    (html! { <bar::Bar ..desk /> }, html! { <tour::Tour {text} run={run.clone()} /> })
}

/// Whether this is the compact page for an iframe. `boot.js` reads that from the address.
pub fn is_embedded() -> bool {
    gloo::utils::document_element().has_attribute("data-embed")
}
