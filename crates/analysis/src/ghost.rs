//! A forked run's figures beside those of its ghost.

use std::collections::BTreeMap;

use headroom_scheduler::AppEvent;
use serde::{Deserialize, Serialize};

use crate::units::{clock, grouped};
use crate::{Recording, Summary};

pub const NOT_VALID: &str = "The ghost cannot run: without what was forked, the scenario has mistakes.";

/// More would bury the measures.
const MOST_APPS: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contrast {
    pub name: String,
    pub ghost: String,
    pub now: String,
}

/// The main measures, the end of the run, and then the first apps that end differently.
pub fn contrast(ghost: &Recording, now: &Recording) -> Vec<Contrast> {
    let row = |name: &str, figure: &dyn Fn(&Recording) -> String| Contrast {
        name: name.into(),
        ghost: figure(ghost),
        now: figure(now),
    };
    let cost = |of: fn(Summary) -> f64| move |run: &Recording| grouped(of(run.summary()).round() as u64) + " GB·s";
    let measures = [
        row("Kills", &|run| grouped(run.summary().kills)),
        row("Lost work", &cost(|summary| summary.lost_work)),
        row("Other lost work", &cost(|summary| summary.other_lost_work)),
        row("Starvation", &cost(|summary| summary.starvation)),
        row("The run ends", &|run| clock(run.computed_until())),
    ];
    let mut before = BTreeMap::new();
    before.extend(endings(ghost));
    let apps = endings(now).map(|(name, now)| {
        let ghost = before.remove(name).unwrap_or_else(|| "absent".into());
        Contrast { name: format!("{name} finishes"), ghost, now }
    });
    measures.into_iter().chain(apps.filter(|app| app.ghost != app.now).take(MOST_APPS)).collect()
}

fn endings(run: &Recording) -> impl Iterator<Item = (&str, String)> {
    run.endings().map(|(name, end)| {
        let ending = match end {
            Some((moment, AppEvent::Finish)) => clock(moment.at),
            Some((_, AppEvent::Kill | AppEvent::TimeOut(_))) => "killed".into(),
            Some((_, AppEvent::Reject(_))) => "rejected".into(),
            Some(_) => "failed".into(),
            None => "never".into(),
        };
        (name, ending)
    })
}
