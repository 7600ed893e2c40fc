use yew::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Check,
    Close,
    Down,
    Left,
    Link,
    Minus,
    Moon,
    Panel,
    Plus,
    Redo,
    Right,
    Search,
    Sun,
    Trash,
    Undo,
    Up,
    Warning,
}

impl Icon {
    /// A decoration: whatever holds it needs a name of its own.
    pub fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.path()} /></svg> }
    }

    fn path(self) -> &'static str {
        match self {
            Self::Check => "M3.5 8.5l3 3 6-7",
            Self::Close => "M4 4l8 8M12 4l-8 8",
            Self::Down => "M4.5 6.5l3.5 3.5 3.5-3.5",
            Self::Left => "M9.5 4.5L6 8l3.5 3.5",
            Self::Link => {
                "M7 9a2.8 2.8 0 0 0 4 0l2-2a2.8 2.8 0 0 0-4-4l-.7.7M9 7a2.8 2.8 0 0 0-4 0L3 9a2.8 2.8 0 0 0 4 4l.7-.7"
            }
            Self::Minus => "M4 8h8",
            Self::Moon => "M13.5 9.5a5.7 5.7 0 1 1-7-7 4.6 4.6 0 0 0 7 7z",
            Self::Panel => "M2 3h12v10H2zM6 3v10",
            Self::Plus => "M4 8h8M8 4v8",
            Self::Redo => "M10.5 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
            Self::Right => "M6.5 4.5L10 8l-3.5 3.5",
            Self::Search => "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
            Self::Sun => {
                "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1\
                 M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7"
            }
            Self::Trash => "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
            Self::Undo => "M5.5 3l-3 3 3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
            Self::Up => "M4.5 9.5L8 6l3.5 3.5",
            Self::Warning => "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4v.1",
        }
    }
}

/// A button that shows only an icon.
pub fn icon_button(icon: Icon, name: impl Into<AttrValue>, onclick: Option<Callback<MouseEvent>>) -> Html {
    let name = name.into();
    html! {
        <button class="button quiet square" aria-label={&name} title={name} disabled={onclick.is_none()} {onclick}>
            {icon.html()}
        </button>
    }
}
