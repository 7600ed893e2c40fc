//! Which colour a queue or an app is drawn in.

use std::collections::BTreeSet;

use headroom_scenario::{Action, Scenario};
use headroom_scheduler::settings::QueueSettings;
use headroom_scheduler::{AppId, Lineup, Table};
use serde::{Deserialize, Serialize};

/// Hue means queue, and the apps of one queue alternate two shades of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tint {
    /// From 0 to [`Tint::HUES`], exclusive.
    pub hue: u8,
    pub is_strong: bool,
}

impl Tint {
    pub const HUES: usize = 5;
    /// The grey shared by parents and by the leaves that have no hue of their own.
    pub const OTHER: Self = Self::of_hue(Self::HUES - 1);

    pub const fn of_hue(hue: usize) -> Self {
        Self { hue: hue as u8, is_strong: true }
    }

    /// The page's CSS classes for it.
    pub fn class(self) -> String {
        format!("q{} shade-{}", self.hue + 1, if self.is_strong { 'b' } else { 'a' })
    }
}

/// The colours of one scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Palette {
    /// The leaves that have a hue of their own, by hue.
    paths: Vec<String>,
    apps: Table<AppId, Tint>,
}

impl Palette {
    pub fn of(scenario: &Scenario) -> Self {
        let mut paths = Vec::new();
        collect_leaves(&scenario.settings.root, "root".into(), &mut paths);
        let destinations = destinations(scenario);
        let queue_of = |app: AppId| destinations.get(app.0 as usize).unwrap_or(&scenario.apps[app].queue);
        add_created_leaves(scenario, &destinations, &mut paths);
        if paths.len() > Tint::HUES {
            // Hues are scarce, so they go to the queues in which something happens.
            let mut named = BTreeSet::new();
            named.extend(scenario.apps.ids().map(|app| queue_of(app).as_str()));
            let (busy, idle): (Vec<_>, Vec<_>) =
                paths.into_iter().partition(|path| named.contains(path.as_str()) || named.contains(short_name(path)));
            paths = busy.into_iter().chain(idle).take(Tint::HUES - 1).collect();
        } else {
            add_later_leaves(scenario, &mut paths);
        }

        let mut siblings: [Vec<AppId>; Tint::HUES] = Default::default();
        let mut apps: Table<AppId, Tint> = Table::default();
        for queue in scenario.apps.ids().map(queue_of) {
            let hue = paths.iter().position(|path| path == queue || short_name(path) == queue);
            let tint = hue.map_or(Tint::OTHER, Tint::of_hue);
            siblings[usize::from(tint.hue)].push(apps.push(tint));
        }
        for siblings in siblings.iter().filter(|siblings| siblings.len() > 1) {
            siblings.iter().step_by(2).for_each(|&app| apps[app].is_strong = false);
        }
        Self { paths, apps }
    }

    /// `path` is the full one, such as `root.batch`.
    pub fn queue(&self, path: &str) -> Tint {
        self.paths.iter().position(|leaf| leaf == path).map_or(Tint::OTHER, Tint::of_hue)
    }

    pub fn app(&self, app: AppId) -> Tint {
        self.apps[app]
    }

    /// The paths of the leaves that have a hue of their own, by hue.
    pub fn leaves(&self) -> &[String] {
        &self.paths
    }
}

pub(crate) fn short_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// Where the first mappings send each app. Empty if they send none anywhere, and no queue is created.
fn destinations(scenario: &Scenario) -> Vec<String> {
    fn creates(queue: &QueueSettings) -> bool {
        queue.admission.creation.is_some() || queue.children.iter().any(creates)
    }
    if scenario.settings.admission.mappings.is_empty() && !creates(&scenario.settings.root) {
        return Vec::new();
    }
    let scheduler = scenario.scheduler_with(Lineup::BASIC);
    let destination = |app| match scheduler.map_app(&scenario.submission(app), &mut |_, _| {}) {
        Ok(Some((_, path))) => path,
        _ => scenario.apps[app].queue.clone(),
    };
    scenario.apps.ids().map(destination).collect()
}

fn add_created_leaves(scenario: &Scenario, destinations: &[String], paths: &mut Vec<String>) {
    let Some(scheduler) = destinations.first().map(|_| scenario.scheduler_with(Lineup::BASIC)) else { return };
    let most = paths.len() + Tint::HUES + 1;
    for path in destinations {
        if paths.len() < most
            && scheduler.find_queue(path).is_err()
            && scheduler.can_create(path)
            && !paths.contains(path)
        {
            paths.push(path.clone());
        }
    }
}

/// The leaves that refreshes add take the hues that are left, in the order in which they come.
fn add_later_leaves(scenario: &Scenario, paths: &mut Vec<String>) {
    let mut events: Vec<_> = scenario.events.iter().collect();
    headroom_scheduler::sort::by_key(&mut events, |event| event.at);
    for event in events {
        let (Action::Refresh(Ok(settings)), mut leaves) = (&event.action, Vec::new()) else { continue };
        collect_leaves(&settings.root, "root".into(), &mut leaves);
        for leaf in leaves {
            if paths.len() < Tint::HUES - 1 && !paths.contains(&leaf) {
                paths.push(leaf);
            }
        }
    }
}

fn collect_leaves(queue: &QueueSettings, path: String, leaves: &mut Vec<String>) {
    for child in &queue.children {
        collect_leaves(child, format!("{path}.{}", child.name), leaves);
    }
    if queue.is_leaf() {
        leaves.push(path);
    }
}
