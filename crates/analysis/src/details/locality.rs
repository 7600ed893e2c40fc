//! Delay scheduling: how long requests have waited for a near node, and where their containers went.

use headroom_scenario::TaskGroup;
use headroom_scheduler::{App, Container, ContainerEvent, Request};

use super::{MOST_ROWS, row, section};
use crate::phrase;
use crate::scene::Scene;
use crate::units::grouped;
use crate::view::{Delay, Locality, Phrase, Row, Section};

const MOST_PLACES: usize = 2;

impl<'a> Scene<'a> {
    pub(super) fn delays(&self, apps: impl Iterator<Item = &'a App>) -> Vec<Delay> {
        let requests = apps.flat_map(|app| app.attempt.requests.iter().map(move |request| (app, request)));
        let waiting = requests.filter(|(_, request)| request.pending > 0 && request.places.open() > 0);
        waiting.filter_map(|(app, request)| self.delay(app, request)).take(MOST_ROWS).collect()
    }

    fn tasks_of(&self, app: &App, request: &Request) -> Option<&TaskGroup> {
        self.words.scenario.apps[app.id].tasks.get(usize::try_from(request.key.group).ok()?)
    }

    /// The nodes and racks that a request names, if any.
    pub(super) fn wanted_places(&self, app: &App, request: &Request) -> Option<Phrase> {
        let (scenario, tasks) = (self.words.scenario, self.tasks_of(app, request)?);
        let hosts = tasks.hosts.iter().map(|&host| self.words.node(host));
        let racks = tasks.racks.iter().map(|&rack| phrase!["rack ", scenario.racks[rack].as_str()]);
        let unnamed = (tasks.hosts.len() + tasks.racks.len()).saturating_sub(MOST_PLACES);
        let rest = (unnamed > 0).then(|| format!("{} more", grouped(unnamed as u64)).into());
        let places = Phrase::list(hosts.chain(racks).take(MOST_PLACES).chain(rest));
        (!places.0.is_empty()).then_some(places)
    }

    fn delay(&self, app: &App, request: &Request) -> Option<Delay> {
        let (tasks, places) = (self.tasks_of(app, request)?, self.wanted_places(app, request)?);
        let delays = self.scheduler.locality_delays(request);
        Some(Delay {
            request: phrase![self.words.app(app.id), format!(" wants {} on ", grouped(request.pending.into())), places],
            missed: request.missed,
            rack_local: (request.places.anywhere || !tasks.racks.is_empty()).then_some(delays.rack_local.max(0) as u32),
            off_switch: request.places.anywhere.then_some(delays.off_switch as u32),
        })
    }

    /// Counts the running containers whose tasks name a place.
    pub(super) fn locality_section(&self, apps: impl Iterator<Item = &'a App>) -> Section {
        let mut counts = [0; Locality::ALL.len()];
        let placed = apps.filter(|app| app.attempt.requests.iter().any(|request| request.places.are_named()));
        let containers = placed.flat_map(|app| self.scheduler.containers_of(app.id));
        for nearness in containers.filter_map(|slot| self.nearness(self.scheduler.container(slot))) {
            counts[nearness.locality as usize] += 1;
        }
        let rows = Locality::ALL.into_iter().zip(counts).map(|(locality, count)| row(locality.title(), grouped(count)));
        section("Running now", rows.filter(|_| counts.iter().any(|&count| count > 0)))
    }

    pub(super) fn locality_row(&self, container: &Container) -> Option<Row> {
        let nearness = self.nearness(container)?;
        let booked = self.excerpt.made_at(container.since).iter().find_map(|record| match record.container()? {
            (ContainerEvent::Allocate { locality, .. }, granted) if granted.id == container.id => Some(locality.into()),
            _ => None,
        });
        let booked = booked.filter(|&booked: &Locality| booked != nearness.locality);
        let booked = booked.map(|booked| format!("; booked as {}", booked.name())).unwrap_or_default();
        Some(row("Locality", format!("{nearness}{booked}")))
    }
}
