//! Has a worker load a scenario that would hold up the page.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use headroom_analysis::Palette;
use headroom_scenario::{Problem, Scenario, Supplied};
use headroom_wasm::{Context, Job, Parcel};
use serde::{Deserialize, Serialize};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::errand::in_worker;
use super::{Action, Checked, Cluster, Loaded, Opened, Text, Workspace};
use crate::parts::{part, use_part};

// Each takes about 5 ms to load.
pub(super) const LONGEST_LIGHT_TEXT: usize = 30_000;
const MOST_LIGHT_THINGS: usize = 3000;

/// A short text can ask for many generated jobs, so the scenario `before` it counts too.
pub(super) fn is_heavy(text: &str, before: &Scenario) -> bool {
    text.len() > LONGEST_LIGHT_TEXT || before.apps.len() + before.nodes.len() > MOST_LIGHT_THINGS
}

#[derive(Serialize, Deserialize)]
pub struct Load(String);

impl Job for Load {
    type Output = (Vec<Problem>, Supplied, Option<(Parcel, Palette)>);

    fn run(self, _: Context<'_>) -> Self::Output {
        let headroom_scenario::Loaded { scenario, problems, supplied } = headroom_scenario::load(&self.0);
        (problems, supplied, scenario.map(|mut scenario| (Parcel::of(&mut scenario), Palette::of(&scenario))))
    }
}

type Loading = Pin<Box<dyn Future<Output = Loaded>>>;

/// Starts at once. If no worker can do it, the page does.
fn load(text: Text) -> Loading {
    let answer = in_worker(&Load(text.to_string()));
    Box::pin(async move {
        let Ok((problems, supplied, found)) = answer.await else { return Checked::of(text) };
        let cluster = match found {
            Some((parcel, palette)) => {
                Some(Cluster::new(text.clone(), parcel.unpack_in_pieces().await, parcel, palette))
            }
            None => None,
        };
        (Checked::new(text, problems, supplied).into(), cluster)
    })
}

/// Also parses it for the forms, which is a task's worth of work by itself.
fn prepare(text: Text) -> Loading {
    Box::pin(async move {
        let loaded = load(text).await;
        TimeoutFuture::new(0).await;
        loaded.0.values();
        TimeoutFuture::new(0).await;
        loaded
    })
}

impl Opened {
    /// The same, loaded already if it is long.
    pub async fn prepared(mut self) -> Self {
        if self.text.len() > LONGEST_LIGHT_TEXT
            && let Ok(prepare) = part!(editing: fn(Text) -> Loading = prepare).await
        {
            self.loaded = Some(prepare(self.text.clone()).await);
        }
        self
    }
}

/// Loads the workspace's text while that is pending. One goes at a time, so a drag only skips some.
#[hook]
pub fn use_loading(workspace: &Workspace, may_fetch: bool, dispatch: &Callback<Action>) {
    let load = use_part(may_fetch, || part!(editing: fn(Text) -> Loading = load));
    let is_busy: Rc<RefCell<bool>> = use_mut_ref(|| false);
    // An effect would wait until the forms are drawn, and the worker can load meanwhile.
    if workspace.checked.is_pending && !is_busy.replace(true) {
        let loading = load.ok().map(|load| load(workspace.checked.text.clone()));
        let (leaps, dispatch) = (workspace.leaps, dispatch.clone());
        spawn_local(async move {
            let action = match loading {
                Some(loading) => Action::Loaded(loading.await, leaps),
                None => Action::LoadHere,
            };
            is_busy.replace(false);
            dispatch.emit(action);
        });
    }
}
