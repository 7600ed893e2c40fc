//! Makes links and files to hand on. A long scenario, or one whose names are to be replaced, goes to a worker for it.

use std::cell::RefCell;

use headroom_scenario::edit::privacy;
use headroom_scenario::link::{self, Link};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

use super::address::{LONGEST_QUICK_TEXT, base};
use super::errand::{Pending, in_worker};
use super::save_file;
use crate::examples::file_stem;

/// With the page's address. Its output is `None` if the scenario is too big for a link.
#[derive(Serialize, Deserialize)]
pub struct Pack(String, Link);

#[derive(Serialize, Deserialize)]
pub struct Disguise(String);

thread_local! {
    /// The last text and its stand-in, since a link is made anew at each pause.
    static LAST: RefCell<(String, String)> = RefCell::default();
}

impl Job for Pack {
    type Output = Option<String>;

    fn run(self, context: Context<'_>) -> Option<String> {
        link::address(&self.0, &Link { scenario: Disguise(self.1.scenario).run(context), ..self.1 }).ok()
    }
}

impl Job for Disguise {
    type Output = String;

    fn run(self, _: Context<'_>) -> String {
        LAST.with_borrow_mut(|(text, shared)| {
            if *text != self.0 {
                (*shared, *text) = (privacy::for_sharing(&self.0), self.0);
            }
            shared.clone()
        })
    }
}

pub fn pack(link: Link) -> Pending<Option<String>> {
    if link.scenario.len() > LONGEST_QUICK_TEXT || privacy::may_want_stand_ins(&link.scenario) {
        in_worker(&Pack(base(), link))
    } else {
        Box::pin(std::future::ready(Ok(link::address(&base(), &link).ok())))
    }
}

/// Saves what a link would hold.
pub fn save_to_send(text: &str) -> Pending<()> {
    let shared = in_worker(&Disguise(text.into()));
    Box::pin(async { shared.await.map(|text| save_file(&(file_stem(&text) + ".toml"), &text)) })
}
