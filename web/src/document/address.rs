//! The address bar, which holds a link to what is on screen.

use std::sync::atomic::{AtomicU32, Ordering};

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use headroom_analysis::view::Moment;
use headroom_scenario::link::{self, Link, LinkError};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{NavigationType, PerformanceNavigationTiming};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::errand::Pending;
use super::{Opened, Text, packing};
use crate::parts::part;
use crate::watch::{Opening, Run};

/// Browsers limit how often a page may change its address.
const SETTLE_MS: u32 = 200;
const SETTLE_IN_PLAY_MS: u32 = 1000;
/// A longer text is packed by a worker. Its address would make play stutter, and so has no moment until the next pause.
pub const LONGEST_QUICK_TEXT: usize = 100_000;
const DRAFT_KEY: &str = "headroom-draft";

/// The page's own address, without a fragment.
pub fn base() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned()
}

/// What a link leads to.
#[derive(Clone, PartialEq)]
pub struct Place {
    text: Text,
    moment: Moment,
    selection: String,
}

impl Place {
    pub fn of(text: Text, run: &Run) -> Self {
        Self { text, moment: run.moment(), selection: run.selection() }
    }

    /// The Compare view has a moment and a selection of its own, and a lesson has its step.
    pub fn or_in(self, compared: Option<&Opening>) -> Self {
        match compared {
            Some(Opening { moment, selection, .. }) => Self { moment: *moment, selection: selection.clone(), ..self },
            None => self,
        }
    }

    /// `None` if the scenario is too big for a link. The code that packs it comes with the forms.
    pub async fn link(self) -> Result<Option<String>, &'static str> {
        let Self { text, moment, selection } = self;
        let (moment, selection) = (Some((moment.at, moment.decisions)), (!selection.is_empty()).then_some(selection));
        let pack = part!(editing: fn(Link) -> Pending<Option<String>> = packing::pack).await?;
        pack(Link { scenario: text.to_string(), moment, selection }).await
    }

    /// Saves what its link would hold, for a scenario that is too big for one.
    pub async fn save(self) -> Result<(), &'static str> {
        part!(editing: fn(&str) -> Pending<()> = packing::save_to_send).await?(&self.text).await
    }
}

pub fn follow(link: &str) -> Result<Opened, LinkError> {
    let Link { scenario, moment, selection } = link::decode(link)?;
    let moment = moment.map(|(at, decisions)| Moment { at, decisions }).unwrap_or_default();
    let opening = Opening { moment, selection: selection.unwrap_or_default(), ..Opening::default() };
    Ok(Opened { text: scenario.into(), is_borrowed: true, opening, ..Opened::default() })
}

/// What the address leads to, if it has a fragment.
pub fn current() -> Option<Result<Opened, LinkError>> {
    window().location().hash().ok().filter(|fragment| !fragment.is_empty()).map(|fragment| follow(&fragment))
}

/// The draft that this tab was working on. It outlives a reload, but is no part of the address.
pub fn remembered_draft() -> Option<String> {
    history().state().ok()?.as_string()
}

pub fn remember_draft(id: Option<&str>) {
    if remembered_draft().as_deref() != id {
        history().replace_state(&id.map_or(JsValue::NULL, JsValue::from_str), "").ok();
    }
    if let Ok(Some(storage)) = window().session_storage() {
        storage.set_item(DRAFT_KEY, id.unwrap_or_default()).ok();
    }
}

/// Chromium drops the history's state if the address changes while a reload is under way, so a copy restores it.
pub fn recall_draft_after_reload() -> Option<()> {
    let arrival: PerformanceNavigationTiming =
        window().performance()?.get_entries_by_type("navigation").get(0).dyn_into().ok()?;
    let id = window().session_storage().ok()??.get_item(DRAFT_KEY).ok()??;
    (arrival.type_() == NavigationType::Reload && !id.is_empty()).then(|| remember_draft(Some(&id)))
}

/// Keeps the address current. A scenario too big for a link leaves it bare.
#[hook]
pub fn use_address_bar(text: Text, run: &Run, compared: Option<&Opening>) {
    let latest = use_mut_ref(|| None);
    let pending = use_mut_ref(|| None::<Timeout>);
    let is_long = text.len() > LONGEST_QUICK_TEXT;
    let delay = if run.is_playing() || is_long { SETTLE_IN_PLAY_MS } else { SETTLE_MS };
    let is_due = !(run.is_playing() && is_long);
    let place = Place { moment: if is_due { run.moment() } else { Moment::default() }, ..Place::of(text, run) };
    use_effect_with(run.has_answered().then(|| place.or_in(compared)), move |place| {
        // Packing a long text takes a core for a while, so that waits until the viewer has come to rest.
        if place.is_some() && (latest.replace(place.clone()).is_none() || is_long) {
            pending.replace(Some(Timeout::new(delay, move || latest.take().into_iter().for_each(show))));
        }
    });
}

fn show(place: Place) {
    static NEWEST: AtomicU32 = AtomicU32::new(0);
    let turn = NEWEST.fetch_add(1, Ordering::Relaxed) + 1;
    spawn_local(async move {
        // A worker's link may come after that of a later place.
        let (Ok(link), true) = (place.link().await, NEWEST.load(Ordering::Relaxed) == turn) else { return };
        let address = link.unwrap_or_else(base);
        let state = history().state().unwrap_or(JsValue::NULL);
        history().replace_state_with_url(&state, "", Some(&address)).ok();
    });
}
