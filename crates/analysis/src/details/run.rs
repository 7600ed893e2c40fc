//! The run as a whole, and what is waiting in it.

use headroom_scenario::MasterKind;
use headroom_scheduler::{App, AppEvent, AppId, PartitionId, Request};

use super::app::ending;
use super::{MOST_ROWS, figure, list, row, section, tinted_row};
use crate::scene::Scene;
use crate::units::{clock, count, grouped};
use crate::view::{Details, Moment, Phrase, Row, Section, Subject};
use crate::wording::{constraints, time};
use crate::{Summary, phrase};

/// Nobody steps through more than this many.
const MOST_WAITING_SUBJECTS: usize = 200;
/// Of more apps than this, the first few would say nothing about the moment.
const MOST_APPS_TO_BROWSE: usize = 100;

impl Scene<'_> {
    pub(super) fn run_details(&self) -> Details {
        let (apps, end) = (self.run.fates.len() as u64, time(Moment::end_of(self.run.computed_until)));
        let finished =
            self.run.fates.iter().filter(|fate| matches!(fate.end, Some((_, AppEvent::Finish)))).count() as u64;
        let tally = match finished {
            _ if apps == 0 => "It has no apps".to_owned(),
            0 => "No app finishes".to_owned(),
            1 if apps == 1 => "Its app finishes".to_owned(),
            2 if apps == 2 => "Both apps finish".to_owned(),
            _ if finished == apps => format!("All {} apps finish", grouped(apps)),
            _ => format!(
                "{} of {} finish{}",
                grouped(finished),
                count(apps, "app"),
                if finished == 1 { "es" } else { "" }
            ),
        };
        let kills = match self.run.summary.kills {
            0 => ", and preemption kills nothing.".to_owned(),
            kills => format!(", and preemption kills {}.", count(kills, "container")),
        };
        let kills = match self.run.summary.evictions {
            0 => kills,
            evictions => format!("{kills} Nodes evict {}.", count(evictions, "container")),
        };
        let gigabyte_seconds = |amount: f64| grouped(amount.round() as u64);
        let on_nodes = [
            row("Evicted or shed", grouped(self.run.summary.evictions)),
            row("Paused", grouped(self.run.summary.pauses)),
            row("Refused", grouped(self.run.summary.refusals)),
        ];
        let other_loss = (self.has_lines() || self.run.summary.other_lost_work > 0.0)
            .then(|| row("Other lost work", gigabyte_seconds(self.run.summary.other_lost_work) + " GB·s"));
        // The measure counts a pool's executors too, although their work is kept.
        let has_pool = self.words.scenario.apps.iter().any(|app| app.master_kind == MasterKind::Pool);
        let nodes = count(self.scheduler.nodes().len() as u64, "node");
        let is_long = self.run.fates.len() > MOST_APPS_TO_BROWSE;
        let listed = self.run.fates.ids().filter(|&app| !is_long || self.scheduler.app(app).is_some());
        Details {
            title: "This run".into(),
            subtitle: if self.run.is_complete { format!("{nodes}, {}", count(apps, "app")) } else { nodes },
            status: (!self.run.is_complete).then(|| format!("Up to {}", clock(self.run.computed_until / 1000 * 1000))),
            headline: if apps == 0 { phrase![tally, "."] } else { phrase![tally, " by ", end, kills] },
            figures: vec![
                figure(grouped(self.run.summary.allocations), "allocations"),
                figure(
                    gigabyte_seconds(self.run.summary.lost_work),
                    if has_pool { "GB·s preempted" } else { "GB·s of work lost" },
                ),
                figure(gigabyte_seconds(self.run.summary.starvation), "GB·s starved"),
            ],
            delays: self.delays(self.live_apps()),
            sections: vec![
                self.locality_section(self.live_apps()),
                self.preemption_section(),
                section(
                    if self.has_lines() { "On the nodes" } else { "Beside preemption" },
                    on_nodes.into_iter().filter(|_| self.has_lines()).chain(other_loss),
                ),
                list(if is_long { "Apps now" } else { "Apps" }, listed, |app| self.fate_row(app)),
                // At rest, the explanation lists them, with their reasons.
                if self.query.linger > 0 { self.waiting_section("Waiting now") } else { section("", []) },
                list("Events", &self.words.scenario.events, |event| {
                    row(self.words.event_name(event, self.scheduler), time(Moment::end_of(event.at)))
                }),
            ],
            ..Details::default()
        }
    }

    fn preemption_section(&self) -> Section {
        let Summary { marks, killable_events, kills, wasted_kills, .. } = self.run.summary;
        let counts =
            [("Marks", marks), ("Killable events", killable_events), ("Kills", kills), ("Wasted kills", wasted_kills)];
        let rows = counts.into_iter().filter(|_| marks > 0).map(|(name, number)| row(name, grouped(number)));
        Section { note: "over the whole run".into(), ..section("Preemption", rows) }
    }

    fn fate_row(&self, app: AppId) -> Row {
        let fate = self.run.fates[app];
        let losses = [(fate.kills, "kill"), (fate.evictions, "eviction")].into_iter().filter(|&(number, _)| number > 0);
        let kills: String = losses.map(|(number, noun)| count(number, noun) + ", ").collect();
        let end = match fate.end {
            Some((end, event)) => phrase![ending(event).to_ascii_lowercase(), " at ", time(end)],
            None => phrase![if fate.start.is_some() { "unfinished" } else { "no container" }],
        };
        tinted_row(self.words.palette.app(app), self.words.app(app), phrase![kills, end])
    }

    fn waiting_section(&self, title: &str) -> Section {
        let row = |(app, request): (&App, &Request)| {
            let state = match request.reservations.as_slice() {
                _ if app.attempt.is_parked => phrase![", held back by a limit on parallel apps"],
                _ if !app.attempt.is_active => phrase![", held back by the AM limit"],
                [] if let Some(node) = self.promised_node(app.id, request.key) => {
                    phrase![", promised ", self.words.node(node)]
                }
                [] if app.attempt.awaits_master => phrase![", for its AM"],
                [] if !request.constraints.is_empty() => phrase![", where ", constraints(&request.constraints)],
                [] if request.partition != PartitionId::DEFAULT => {
                    phrase![", on label ", self.scheduler.partitions()[request.partition].label.as_str()]
                }
                [] => phrase![],
                [first, others @ ..] => {
                    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
                    phrase![", reserved on ", self.words.node(self.scheduler.container(*first).node), more]
                }
            };
            self.request_row(app, request, state)
        };
        let section = list(title, self.waiting(), row);
        let containers = count(self.waiting().map(|(_, request)| u64::from(request.pending)).sum(), "container");
        Section {
            note: if section.note.is_empty() { containers } else { format!("{containers}; {} requests", section.note) },
            ..section
        }
    }

    pub(super) fn wants(&self) -> Vec<Row> {
        let row = |(app, request): (&App, &Request)| {
            let remark = match self.wanted_places(app, request) {
                _ if app.attempt.awaits_master => phrase![" AM"],
                Some(places) => phrase![", for ", places],
                None => phrase![],
            };
            self.request_row(app, request, remark)
        };
        self.waiting().take(MOST_ROWS).map(row).collect()
    }

    fn request_row(&self, app: &App, request: &Request, remark: Phrase) -> Row {
        let asked = format!("{} × {}", grouped(request.pending.into()), self.words.portion(request.size));
        tinted_row(self.words.palette.app(app.id), self.words.app(app.id), phrase![asked, remark])
    }

    /// A request is selected by its first reservation or, if it has none, by its app.
    pub(super) fn waiting_subjects(&self) -> Vec<Subject> {
        let mut subjects = Vec::new();
        for (app, request) in self.waiting().take(MOST_WAITING_SUBJECTS) {
            let reservation = request.reservations.first().map(|&slot| self.scheduler.container(slot).id.into());
            let subject = reservation.unwrap_or(Subject::App(app.id.0));
            if !subjects.contains(&subject) {
                subjects.push(subject);
            }
        }
        subjects
    }

    fn live_apps(&self) -> impl Iterator<Item = &App> {
        self.run.fates.ids().filter_map(|app| self.scheduler.app(app))
    }

    fn waiting(&self) -> impl Iterator<Item = (&App, &Request)> {
        self.live_apps().flat_map(|app| {
            app.attempt.requests.iter().filter(|request| request.pending > 0).map(move |request| (app, request))
        })
    }
}
