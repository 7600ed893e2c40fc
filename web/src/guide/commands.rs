//! What the search can do.

use gloo::timers::callback::Timeout;
use web_sys::KeyboardEventInit;
use yew::prelude::*;

use super::{Dialog, Props};
use crate::document::Action;
use crate::examples;
use crate::top_bar::Screen;

#[derive(Clone, Copy)]
pub enum Command {
    /// Presses a key, so that whichever view is on screen answers as it would to the keyboard.
    Press(&'static str),
    Open(Dialog),
    Show(Screen),
    Load(&'static str),
    Undo,
    Redo,
}

pub const COMMANDS: &[(&str, Command)] = &[
    ("Gallery of examples", Command::Open(Dialog::Gallery)),
    ("Glossary", Command::Open(Dialog::Glossary)),
    ("Share: title, notes, tour, iframe, SVG, PNG or file", Command::Open(Dialog::Share)),
    ("Import a configuration, REST replies or a trace", Command::Open(Dialog::Import)),
    ("Export the settings as a patch, XML or a REST call", Command::Open(Dialog::Export)),
    ("Read the picture as tables", Command::Open(Dialog::Tables)),
    ("Go to the workbench", Command::Show(Screen::Workbench)),
    ("Go to the lessons", Command::Show(Screen::Lessons)),
    ("Compare variants", Command::Show(Screen::Compare)),
    ("New cluster", Command::Load(examples::BLANK)),
    ("Copy the link", Command::Press("C")),
    ("Play or pause", Command::Press(" ")),
    ("Next decision", Command::Press("ArrowRight")),
    ("Back one decision", Command::Press("ArrowLeft")),
    ("Next heartbeat", Command::Press("H")),
    ("Next preemption round", Command::Press("R")),
    ("Next kill", Command::Press("K")),
    ("Start of the run", Command::Press("Home")),
    ("End of the run", Command::Press("End")),
    ("Play faster", Command::Press("+")),
    ("Play slower", Command::Press("-")),
    ("Select the next waiting request", Command::Press("W")),
    ("Large timeline, events and exports", Command::Press("L")),
    ("Fork the run here", Command::Press("A")),
    ("TOML or forms", Command::Press("T")),
    ("List the keys", Command::Press("?")),
    ("Undo", Command::Undo),
    ("Redo", Command::Redo),
];

impl Command {
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::Press(" ") => Some("Space"),
            Self::Press("ArrowRight") => Some("→"),
            Self::Press("ArrowLeft") => Some("←"),
            Self::Press(key) => Some(key),
            Self::Open(Dialog::Glossary) => Some("G"),
            _ => None,
        }
    }

    pub fn run(self, Props { desk, open }: &Props) {
        open.emit(if let Self::Open(dialog) = self { Some(dialog) } else { None });
        match self {
            // Not within this event, whose handlers are still at work.
            Self::Press(key) => _ = Timeout::new(0, move || press(key)).forget(),
            Self::Open(_) => {}
            Self::Show(screen) if screen == desk.screen => {}
            Self::Show(screen) => desk.show.emit(screen),
            Self::Load(text) => desk.form.dispatch.emit(Action::open(examples::opened(text))),
            Self::Undo => desk.form.dispatch.emit(Action::Undo),
            Self::Redo => desk.form.dispatch.emit(Action::Redo),
        }
    }
}

fn press(key: &str) {
    let options = KeyboardEventInit::new();
    options.set_key(key);
    options.set_bubbles(true);
    if let Ok(event) = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &options) {
        gloo::utils::body().dispatch_event(&event).ok();
    }
}
