//! The quirks of created queues and parked apps.

use headroom_scheduler::policy::Selection;
use headroom_scheduler::{App, QueueId, Resources};
use headroom_sim::State;

use super::Kind;
use super::found::Found;
use crate::phrase;
use crate::view::Subject;

pub(super) fn survey(state: State<'_>, found: &mut Found) {
    let (scheduler, settings) = (state.scheduler, state.scheduler.settings());
    let is_wanted = scheduler.queues()[QueueId::ROOT].total(|holding| holding.pending) != Resources::NONE;
    let preempts = settings.preemption.enabled && settings.policy.selection == Selection::Hadoop;
    if let Some(parent) = (preempts && is_wanted).then(|| scheduler.derailing_parent()).flatten() {
        found.raise_once(state, Kind::EmptyParent, Subject::Queue(parent.0), &|words| {
            phrase![
                words.queue(parent),
                " has created no leaf yet. The monitor takes it for one, and every round throws."
            ]
        });
    }
    for leaf in scheduler.queues().iter().filter(|leaf| leaf.miscounts_users()) {
        let mut apps = leaf.active_apps().filter_map(|app| scheduler.app(app));
        let waits = |app: &App| app.attempt.total(|holding| holding.pending) != Resources::NONE;
        let Some(app) = apps.find(|app| waits(app) && !leaf.knows(app.user)) else { continue };
        found.raise_once(state, Kind::ForgottenUser, Subject::App(app.id.0), &|words| {
            phrase![
                words.app(app.id),
                " is not served: an app that had to wait its turn has ended, and ",
                words.queue(app.queue),
                format!(" has dropped its record of {} with it.", words.user(app.id))
            ]
        });
    }
}
