//! An application.

use headroom_scenario::MasterKind;
use headroom_scheduler::{App, AppEvent, AppId, Decision, Request};

use super::{figure, list, row, section};
use crate::phrase;
use crate::recording::Fate;
use crate::scene::Scene;
use crate::units::{count, grouped, span};
use crate::view::{Details, Moment, Phase, Phrase, Row, Section, Stretch, Subject};
use crate::wording::{constraints, time};

impl Scene<'_> {
    pub(super) fn app_details(&self, id: AppId) -> Details {
        let (written, fate) = (&self.words.scenario.apps[id], self.run.fates[id]);
        let details = match (self.scheduler.app(id), fate.end.filter(|&(end, _)| end <= self.query.moment)) {
            (_, Some((end, event))) => Details {
                status: Some(ending(event).into()),
                headline: phrase!["At ", time(end), " it ", self.words.app_event(event, id), "."],
                ..Details::default()
            },
            (Some(app), None) => self.live_app(app),
            (None, None) if written.submit >= self.now() => {
                let headline = phrase!["It is not submitted until ", time(Moment::end_of(written.submit)), "."];
                Details { headline, ..Details::default() }
            }
            (None, None) => Details { headline: phrase!["It is ending."], ..Details::default() },
        };
        let is_about = |decision: &Decision| match *decision {
            Decision::App(_, app) => app == id,
            Decision::Container(_, container) => container.id.app == id,
        };
        let placed = fate.arrival.map(|(_, arrival)| arrival).filter(|arrival| arrival.mapping.is_some());
        Details {
            title: written.name.clone(),
            subtitle: format!(
                "app in queue {}",
                placed.map_or_else(|| written.queue.clone(), |it| self.words.queue_name(it.queue))
            ),
            tint: Some(self.words.palette.app(id)),
            sections: details.sections.into_iter().chain([self.outcome(id, fate)]).collect(),
            history: self.story(Subject::App(id.0), |record| is_about(&record.decision)),
            life: self.app_life(id, fate),
            ..details
        }
    }

    fn live_app(&self, app: &App) -> Details {
        let (attempt, queue) = (&app.attempt, self.words.queue(app.queue));
        let running: usize = attempt.requests.iter().map(Request::running).sum();
        let unplaced = attempt.unplaced.iter().map(|request| request.count);
        let pending: u64 = attempt.requests.iter().map(|request| request.pending).chain(unplaced).map(u64::from).sum();
        let holds = count(running as u64, "container");
        let (status, headline) = match pending {
            _ if attempt.is_parked => {
                ("Held back", phrase!["A limit on parallel apps keeps it from starting in ", queue, "."])
            }
            _ if !attempt.is_active => ("Held back", phrase!["The AM limit of ", queue, " keeps it from starting."]),
            _ if attempt.awaits_master => ("Waiting", phrase!["It waits in ", queue, " for its AM’s container."]),
            0 => ("Running", phrase![format!("It has {holds} in "), queue, ", and asks for no more."]),
            _ => (
                "Running",
                phrase![format!("It has {holds} in "), queue, format!(", and asks for {} more.", grouped(pending))],
            ),
        };
        let written = &self.words.scenario.apps[app.id];
        let kind = match written.master_kind {
            MasterKind::Stages => None,
            MasterKind::MapReduce { slow_start } => {
                Some(format!("MapReduce, with reduces from {}% of the maps", (slow_start * 100.0).round() as u32))
            }
            MasterKind::Pool => Some("a pool of executors".into()),
        };
        let cap = (app.priority < written.priority)
            .then(|| format!(", lowered from {} to the highest allowed", written.priority));
        let groups = self.scheduler.settings().admission.groups_of(self.words.user(app.id));
        let facts = [
            Some(row("User", self.words.scenario.users[app.user].as_str())),
            (!groups.is_empty()).then(|| row("Groups", groups.join(", "))),
            app.deadline.map(|deadline| row("Lifetime ends", time(Moment::end_of(deadline)))),
            Some(row("Priority", app.priority.to_string() + &cap.unwrap_or_default())),
            kind.map(|kind| row("Kind", kind)),
            written.hands_back.then(|| row("When warned", "it hands containers back")),
            Some(row("Attempt", attempt.number.to_string())),
        ];
        let groups = 0..self.words.scenario.apps[app.id].tasks.len();
        Details {
            status: Some(status.into()),
            headline,
            figures: vec![
                figure(self.words.size(attempt.total(|holding| holding.used)), "used"),
                figure(self.words.size(attempt.total(|holding| holding.reserved)), "reserved"),
                figure(self.words.size(attempt.total(|holding| holding.pending)), "pending"),
            ],
            delays: self.delays([app].into_iter()),
            sections: vec![
                self.locality_section([app].into_iter()),
                section("App", facts.into_iter().flatten()),
                list("Tasks", groups, |group| self.group_row(app, group)),
                list("Reservations", attempt.reservations(), |slot| {
                    let reservation = self.scheduler.container(slot);
                    let place =
                        phrase![self.words.portion(reservation.size), " on ", self.words.node(reservation.node)];
                    row(self.words.container(reservation.id), place)
                }),
            ],
            ..Details::default()
        }
    }

    fn group_row(&self, app: &App, index: usize) -> Row {
        let group = &self.words.scenario.apps[app.id].tasks[index];
        let request = app.attempt.requests.iter().find(|request| request.key.group == index as i32);
        let containers = request.into_iter().flat_map(|it| self.scheduler.containers_of_request(app.id, it.key));
        let containers: Vec<_> = containers.map(|slot| self.scheduler.container(slot)).collect();
        let stays = containers.iter().filter_map(|container| self.state.stay(container));
        let is_early = containers.first().is_some_and(|container| self.state.waits_for_maps(container));
        let in_line = stays.filter(|stay| stay.waits()).count() as u64;
        let unplaced = app.attempt.unplaced.iter().find(|request| request.key.group == index as i32);
        let counts = [
            (u64::from(self.state.progress(app.id, index).finished), "done"),
            (
                request.map_or(0, |request| request.running() as u64) - in_line,
                if is_early { "waiting for maps" } else { "running" },
            ),
            (in_line, "in line"),
            (unplaced.map_or(0, |request| request.count.into()), "to be placed"),
            (request.map_or(0, |request| request.pending.into()), "pending"),
            (request.filter(|request| request.pending > 0).map_or(0, |request| request.missed.into()), "offers missed"),
        ];
        let told: Vec<String> = counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, word)| format!("{} {word}", grouped(*number)))
            .collect();
        let label = format!("{} × {}", grouped(group.count.into()), self.words.portion(group.size));
        let label =
            if group.constraints.is_empty() { label } else { format!("{label}, {}", constraints(&group.constraints)) };
        row(label, if told.is_empty() { "not asked for yet".to_owned() } else { told.join(", ") })
    }

    fn outcome(&self, id: AppId, fate: Fate) -> Section {
        let submit = self.words.scenario.apps[id].submit;
        let after = |moment: Moment| phrase![time(moment), format!(", after {}", span(moment.at - submit))];
        let never = || Phrase::from(if self.run.is_complete { "not in this run" } else { "not so far" });
        let rows = [
            row("Submitted", time(Moment::end_of(submit))),
            row("First container", fate.start.map_or_else(never, after)),
            row(
                fate.end.map_or("Finished", |(_, event)| ending(event)),
                fate.end.map_or_else(never, |(end, _)| after(end)),
            ),
            row("Containers killed", grouped(fate.kills)),
        ];
        let evicted = self.has_lines().then(|| row("Containers evicted", grouped(fate.evictions)));
        section("Over the whole run", rows.into_iter().chain(evicted))
    }

    fn app_life(&self, id: AppId, fate: Fate) -> Vec<Stretch> {
        let (submit, end) =
            (self.words.scenario.apps[id].submit, fate.end.map_or(self.run.computed_until, |(end, _)| end.at));
        let start = fate.start.map_or(end, |start| start.at);
        let stretches = [(submit, start, Phase::Waiting), (start, end, Phase::Running)];
        stretches
            .into_iter()
            .filter(|(from, to, _)| from < to)
            .map(|(from, to, phase)| Stretch { from, to, phase })
            .collect()
    }
}

pub(super) fn ending(event: AppEvent) -> &'static str {
    match event {
        AppEvent::Submit(_) | AppEvent::Finish => "Finished",
        AppEvent::Reject(_) => "Rejected",
        AppEvent::Fail(_) => "Failed",
        AppEvent::Kill => "Killed",
        AppEvent::TimeOut(_) => "Timed out",
    }
}
