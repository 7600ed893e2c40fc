//! The small pictures of the transport and the cluster.

use yew::prelude::*;

#[derive(Clone, Copy)]
pub enum Glyph {
    Back,
    Play,
    Pause,
    Pulse,
    Cross,
    Eject,
    Return,
    Chevron,
}

impl Glyph {
    pub fn draw(self) -> Html {
        let (class, path) = match self {
            Self::Back => ("icon solid", "M3.5 3.5v9M12.5 4v8L6.5 8z"),
            Self::Play => ("icon solid", "M4.5 3.5v9L12.5 8z"),
            Self::Pause => ("icon solid", "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z"),
            Self::Pulse => ("icon", "M1.5 8h3l2-4.5 3 9 2-4.5h3"),
            Self::Cross => ("icon", "M4.5 4.5l7 7m0-7l-7 7"),
            Self::Eject => ("icon solid", "M8 3.5l4.5 8h-9z"),
            Self::Return => ("icon", "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7"),
            Self::Chevron => ("icon", "M5 6.5l3 3 3-3"),
        };
        html! { <svg {class} viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
    }
}
