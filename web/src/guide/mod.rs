//! Ways to find things: the gallery, the glossary, the search, and the picture as tables.

mod commands;
mod gallery;
mod glossary;
mod search;
mod sheet;
mod tables;
mod terms;
mod thumbnail;

use yew::prelude::*;

pub use self::sheet::Sheet;
pub use self::terms::Terms;
pub use self::thumbnail::Sketch;
use crate::importing::{Export, Import};
use crate::sharing::Desk;
use crate::sharing::panel::Share;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Export,
    Gallery,
    Glossary,
    Import,
    Search,
    Share,
    Tables,
}

impl Dialog {
    /// As a button's `data-opens` names it.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "gallery" => Self::Gallery,
            "glossary" => Self::Glossary,
            "import" => Self::Import,
            "export" => Self::Export,
            "search" => Self::Search,
            "share" => Self::Share,
            "tables" => Self::Tables,
            _ => return None,
        })
    }
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
    /// Opens another dialog in place of this one, or none.
    pub open: Callback<Option<Dialog>>,
}

/// Only the top bar's `part!` may call it.
pub fn view(dialog: Dialog, props: Props) -> Html {
    match dialog {
        Dialog::Gallery => html! { <gallery::Gallery ..props /> },
        Dialog::Glossary => html! { <glossary::Glossary ..props /> },
        Dialog::Import => html! { <Import ..props /> },
        Dialog::Export => html! { <Export ..props /> },
        Dialog::Search => html! { <search::Search ..props /> },
        Dialog::Share => html! { <Share ..props /> },
        Dialog::Tables => html! { <tables::Tables ..props /> },
    }
}
