//! The same tasks and apps in two runs: which died on one side only, and when an app fell behind.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use headroom_analysis::units::clock;
use headroom_analysis::view::{Moment, Subject};
use headroom_scenario::Scenario;
use headroom_scheduler::{AppEvent, AppId, ContainerEvent, Decision, Millis, NodeEvent, Table};
use headroom_sim::TaskId;
use serde::{Deserialize, Serialize};

use super::lockstep::{Instant, app_of};
use crate::text::{Span, Text, text};
use crate::trial::app_scope;

const MOST_DEATHS: usize = 100;

/// A task that is killed or evicted on one side, and never on the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Death {
    /// 0 for A.
    pub side: usize,
    pub moment: Moment,
    pub app: String,
    pub group: u32,
    pub index: u32,
    /// The task as each side knows it.
    pub subjects: [Subject; 2],
}

/// Where it went wrong for an app that ends later under B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setback {
    pub app: String,
    /// `None` for an app that does not finish.
    pub ends: [Option<Millis>; 2],
    /// In B's run.
    pub moment: Moment,
    pub subjects: [Subject; 2],
    /// How many of its containers each side kills or evicts.
    pub losses: [u64; 2],
    /// Whether the moment is that of a death that A spares it. If not, A is ahead from then on for longest.
    pub is_death: bool,
}

pub(super) struct Fates {
    scenarios: [Arc<Scenario>; 2],
    /// For each of A's apps, B's of the same name.
    in_b: Table<AppId, Option<AppId>>,
    /// By B's apps, like the next.
    races: Table<AppId, Race>,
    first_deaths: BTreeMap<TaskId, [Option<Moment>; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Race {
    in_a: Option<AppId>,
    ends: [Option<Millis>; 2],
    losses: [u64; 2],
    grants: [u64; 2],
    /// Since when A has granted it more containers that it kept.
    behind_since: Option<Millis>,
    /// The length and start of the longest such time that is over.
    longest_behind: Option<(Millis, Millis)>,
}

impl Fates {
    pub fn new(scenarios: &[Arc<Scenario>; 2]) -> Self {
        let by_name: HashMap<_, _> = scenarios[1].apps.entries().map(|(id, app)| (&app.name, id)).collect();
        let in_b: Table<AppId, _> = scenarios[0].apps.iter().map(|app| by_name.get(&app.name).copied()).collect();
        let mut races: Table<AppId, _> = scenarios[1].apps.iter().map(|_| Race::default()).collect();
        in_b.entries().filter_map(|(a, b)| Some((a, (*b)?))).for_each(|(a, b)| races[b].in_a = Some(a));
        Self { scenarios: scenarios.clone(), in_b, races, first_deaths: BTreeMap::new() }
    }

    pub fn follow(&mut self, Instant { at, entries }: &Instant) {
        for (side, entries) in entries.iter().enumerate() {
            for (entry, decisions) in entries.iter().zip(1..) {
                let app = if side == 0 { self.in_b[app_of(entry)] } else { Some(app_of(entry)) };
                let Some(app) = app.filter(|&app| self.races[app].in_a.is_some()) else { continue };
                let race = &mut self.races[app];
                match entry.decision {
                    Decision::App(AppEvent::Finish | AppEvent::Kill | AppEvent::TimeOut(_), _) => {
                        race.ends[side] = Some(*at)
                    }
                    Decision::Container(ContainerEvent::Allocate { .. }, _) => race.grants[side] += 1,
                    Decision::Container(ContainerEvent::Kill(_) | ContainerEvent::Node(NodeEvent::Evict(_)), _) => {
                        race.losses[side] += 1;
                        if let Some(task) = entry.task {
                            let deaths = self.first_deaths.entry(TaskId { app, ..task }).or_default();
                            deaths[side].get_or_insert(Moment { at: *at, decisions });
                        }
                    }
                    _ => {}
                }
                race.note_lead(*at);
            }
        }
    }

    /// In order of time.
    fn one_sided(&self) -> Vec<(Moment, usize, TaskId)> {
        let one_sided = self.first_deaths.iter().filter_map(|(&task, deaths)| match *deaths {
            [Some(moment), None] => Some((moment, 0, task)),
            [None, Some(moment)] => Some((moment, 1, task)),
            _ => None,
        });
        let mut deaths: Vec<_> = one_sided.collect();
        deaths.sort_unstable();
        deaths
    }

    fn apps(&self, in_b: AppId) -> [u32; 2] {
        [self.races[in_b].in_a.unwrap_or(in_b).0, in_b.0]
    }

    fn subjects(&self, TaskId { app, group, index }: TaskId) -> [Subject; 2] {
        self.apps(app).map(|app| Subject::Task { app, group, index })
    }

    pub fn deaths(&self) -> ([usize; 2], Vec<Death>) {
        let all = self.one_sided();
        let death = |&(moment, side, task): &(_, _, TaskId)| {
            let app = self.scenarios[1].apps[task.app].name.clone();
            Death { side, moment, app, group: task.group, index: task.index, subjects: self.subjects(task) }
        };
        let counts = [0, 1].map(|wanted| all.iter().filter(|(_, side, _)| *side == wanted).count());
        (counts, all.iter().take(MOST_DEATHS).map(death).collect())
    }

    /// Of a class, it takes the job that B delays most.
    pub fn setback(&self, focus: &str) -> Option<Setback> {
        let [a, b] = &self.scenarios;
        let delay =
            |Race { ends, .. }: &Race| ends[1].unwrap_or(b.duration).saturating_sub(ends[0].unwrap_or(a.duration));
        let in_focus = self.races.entries().filter(|&(app, race)| race.in_a.is_some() && app_scope(b, app) == focus);
        let (app, race) = in_focus.filter(|(_, race)| delay(race) > 0).max_by_key(|(_, race)| delay(race))?;
        let deaths = self.one_sided();
        let death =
            deaths.iter().find(|(_, side, task)| *side == 1 && task.app == app && race.losses[1] > race.losses[0]);
        let still_behind = race.behind_since.map(|since| (b.duration.saturating_sub(since), since));
        let fell_behind = race.longest_behind.max(still_behind).map_or(b.apps[app].submit, |(_, since)| since);
        Some(Setback {
            app: b.apps[app].name.clone(),
            ends: race.ends,
            moment: death.map_or(Moment::end_of(fell_behind), |&(moment, ..)| moment),
            subjects: death.map_or(self.apps(app).map(Subject::App), |&(.., task)| self.subjects(task)),
            losses: race.losses,
            is_death: death.is_some(),
        })
    }
}

impl Race {
    fn note_lead(&mut self, now: Millis) {
        if self.grants[0] + self.losses[1] > self.grants[1] + self.losses[0] {
            self.behind_since.get_or_insert(now);
        } else if let Some(since) = self.behind_since.take().filter(|&since| since < now) {
            self.longest_behind = self.longest_behind.max(Some((now - since, since)));
        }
    }
}

impl Death {
    pub fn text(&self) -> Text {
        let (died, lived) = if self.side == 0 { ("A", "B") } else { ("B", "A") };
        let group = if self.group > 0 { format!(" of group {}", self.group + 1) } else { String::new() };
        text![
            Span::Literal(self.app.clone()),
            format!("’s task {}{group} dies in {died}, and lives in {lived}.", self.index + 1)
        ]
    }
}

impl Setback {
    pub fn text(&self) -> Text {
        let [a, b] = self
            .ends
            .map(|end| end.map_or("does not finish".into(), |end| format!("ends at {}", clock(end / 1000 * 1000))));
        let at = clock(self.moment.at);
        let cause = match self.losses {
            [a, b] if self.is_death => {
                format!("B takes {b} of its containers where A takes {a}, and at {at} it loses a task that A spares.")
            }
            _ => format!("It falls behind at {at}, from when A has given it more containers."),
        };
        text![Span::Literal(self.app.clone()), format!(" {a} under A, and {b} under B. {cause}")]
    }
}
