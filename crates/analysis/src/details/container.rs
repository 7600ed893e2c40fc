//! A container or a reservation.

use headroom_scheduler::{Container, ContainerEvent, ContainerId, Millis, ReleaseCause};

use super::{figure, joined, row, section};
use crate::journal::Record;
use crate::phrase;
use crate::scene::Scene;
use crate::units::{clock, memory, span};
use crate::view::{Details, Figure, Moment, Phase, Role, Section};
use crate::wording::{constraints, selector_name, time};

impl Scene<'_> {
    pub(super) fn container_details(&self) -> Details {
        let Some(id) = self.selected_id() else { return Details::default() };
        let is_about = |record: &Record| record.container().is_some_and(|(_, container)| container.id == id);
        let last = self.excerpt.past().iter().rfind(|record| is_about(record));
        let next = || self.excerpt.future().iter().find(|record| is_about(record));
        let live = self.selected;
        let details = match (live, last) {
            (Some(live), _) if live.is_reservation => self.reserved(live),
            (Some(live), _) => self.idle_details(live).unwrap_or_else(|| self.running(live)),
            (None, Some(last)) => self.ended(last),
            (None, None) => self.absent(next()),
        };
        let known = live.or_else(|| last.or_else(next)?.container().map(|(_, container)| container));
        let under_way =
            live.map(|live| (live.since, if live.is_reservation { Phase::Reserved } else { Phase::Running }));
        let subtitle =
            |it: &Container| format!("{}, queue {}", self.words.portion(it.size), self.words.queue_name(it.queue));
        Details {
            title: self.words.container_name(id),
            subtitle: known.map(subtitle).unwrap_or_default(),
            tint: Some(self.words.palette.app(id.app)),
            sections: known.map(|known| self.facts(known, last)).into_iter().chain(details.sections).collect(),
            history: self.story(id.into(), is_about),
            life: self.life(under_way, is_about),
            ..details
        }
    }

    fn reserved(&self, reservation: &Container) -> Details {
        let (node, write) = (self.words.node(reservation.node), |amount| self.words.axis.write(amount));
        let ((free, killable), asked) = (self.room(reservation.node), self.amount(reservation.size));
        let headline = match asked - free - killable {
            missing @ 1.. if killable == 0 => {
                phrase![
                    "Its reservation on ",
                    node.clone(),
                    format!(" is {} short, and nothing there is killable.", write(missing))
                ]
            }
            missing @ 1.. => {
                phrase![
                    "Its reservation on ",
                    node.clone(),
                    format!(" is {} short, even counting what is killable.", write(missing))
                ]
            }
            _ if asked > free => phrase!["Its reservation on ", node.clone(), " fits only if killable containers die."],
            _ => phrase!["It holds a reservation on ", node.clone(), format!(", which has {} free.", write(free))],
        };
        Details {
            status: Some(format!("Waiting {}", clock((self.now() - reservation.since) / 1000 * 1000))),
            headline,
            figures: vec![
                figure(write(free), format!("free on {node}")),
                joined('+', figure(write(killable), format!("killable on {node}"))),
                joined(if free + killable < asked { '<' } else { '≥' }, figure(write(asked), "asked for")),
            ],
            ..Details::default()
        }
    }

    fn running(&self, container: &Container) -> Details {
        let (node, now) = (self.words.node(container.node), self.now());
        let (status, headline) = match (container.killable_at, self.countdown(container)) {
            (Some(since), _) => {
                let since = time(Moment::end_of(since));
                (
                    "Killable",
                    phrase![
                        "It has been killable since ",
                        since,
                        ", and runs on until its room on ",
                        node,
                        " is taken."
                    ],
                )
            }
            (None, Some((from, to))) => {
                let tense = if to > now { "can" } else { "could" };
                let deadline = format!(", and {tense} become killable from {}.", clock(to));
                let motive = self.promise_motive(container);
                let motive = motive.or_else(|| Some(self.words.motive(self.mark_of(container)?.0, container)));
                (
                    "Marked",
                    phrase!["It was marked at ", time(Moment::end_of(from)), motive.unwrap_or_default(), deadline],
                )
            }
            (None, None) if container.is_master => (
                "Running",
                phrase!["It is the ApplicationMaster of ", self.words.app(container.id.app), ", on ", node, "."],
            ),
            (None, None) if self.role(container) == Role::EarlyReduce => (
                "Idle",
                phrase!["It holds its room on ", node, " for a reduce, which starts when the last map is done."],
            ),
            (None, None) => {
                let due = self.state.end_of(container).map(|end| format!(", and needs until {} to finish", clock(end)));
                let runs = match self.role(container) {
                    _ if container.is_opportunistic() => "It runs in spare room on ",
                    Role::Borrower => "It runs in borrowed room on ",
                    _ if self.words.keeps_work(container) => "It is one of a pool of executors. It runs on ",
                    _ => "It runs on ",
                };
                ("Running", phrase![runs, node, due.unwrap_or_default(), "."])
            }
        };
        Details {
            status: Some(status.into()),
            headline,
            figures: extent(
                container,
                self.state.stay(container).map_or(now - container.since, |stay| stay.ran(now)),
                "so far",
            ),
            ..Details::default()
        }
    }

    fn ended(&self, last: &Record) -> Details {
        let Some((event, container)) = last.container() else { return Details::default() };
        let lost = if self.words.keeps_work(container) { "of work, kept" } else { "of work lost" };
        let (status, deed, age) = match event {
            ContainerEvent::Kill(cause) => ("Killed", phrase!["it was ", self.words.death(cause)], lost),
            ContainerEvent::Finish => ("Finished", phrase!["it finished"], "in all"),
            ContainerEvent::Release(ReleaseCause::HandedBack) => ("Handed back", phrase!["its AM gave it up"], lost),
            ContainerEvent::Release(ReleaseCause::NodeLost) => ("Lost", phrase!["its node was lost"], lost),
            ContainerEvent::Release(ReleaseCause::AttemptEnded) => ("Released", phrase!["its attempt ended"], "in all"),
            ContainerEvent::Release(ReleaseCause::StoodIn) => {
                ("Released", phrase!["it had served as a stand-in"], "in all")
            }
            ContainerEvent::Release(ReleaseCause::TurnedOut) => {
                let is_cause = |record: &&Record| {
                    record.on_node().is_some() && record.container().is_some_and(|(_, it)| it.id == container.id)
                };
                let cause = self.excerpt.past().iter().rfind(is_cause).unwrap_or(last);
                let deed = cause.on_node().map(|event| self.words.node_deed(event, phrase![]));
                return Details {
                    status: Some(super::stay::removal(cause.on_node()).into()),
                    headline: phrase!["At ", time(cause.moment), " it ", deed.unwrap_or("is gone".into()), "."],
                    figures: extent(container, cause.moment.at - container.since, "on its node"),
                    ..Details::default()
                };
            }
            _ => ("Given up", phrase!["the reservation was given up"], "reserved"),
        };
        Details {
            status: Some(status.into()),
            headline: phrase!["At ", time(last.moment), " ", deed, "."],
            figures: extent(container, last.moment.at - container.since, age),
            ..Details::default()
        }
    }

    fn absent(&self, next: Option<&Record>) -> Details {
        let headline = match next {
            Some(next) => phrase!["It does not exist until ", time(next.moment), "."],
            None if self.excerpt.is_whole && self.run.is_complete => phrase!["This run has no such container."],
            None => phrase!["It does not exist in this part of the run."],
        };
        Details { headline, ..Details::default() }
    }

    fn facts(&self, container: &Container, last: Option<&Record>) -> Section {
        let ContainerId { app, attempt, .. } = container.id;
        let scenario = self.words.scenario;
        let attempt = if attempt > 1 { format!(", attempt {attempt}") } else { String::new() };
        let task = self
            .selected
            .filter(|live| !live.is_reservation)
            .and_then(|live| self.state.task_of(live))
            .or(last.and_then(|last| last.task));
        let size = self.words.full_size(container.size);
        let rack = &scenario.racks[scenario.nodes[container.node].rack];
        let label = &scenario.partitions[container.partition].label;
        let borrowed = if self.scheduler.is_borrowing(container) { ", borrowed" } else { "" };
        let group = usize::try_from(container.request.group).ok().and_then(|group| scenario.apps[app].tasks.get(group));
        let rows = [
            Some(row("App", phrase![self.words.app(app), attempt])),
            task.map(|task| row("Task", self.words.task(task))),
            Some(row(
                "Queue and user",
                phrase![self.words.queue(container.queue), ", ", scenario.users[scenario.apps[app].user].as_str()],
            )),
            Some(row("Node", phrase![self.words.node(container.node), format!(", rack {rack}")])),
            self.locality_row(container),
            (!label.is_empty()).then(|| row("Label", phrase![label.as_str(), borrowed])),
            group
                .filter(|group| !group.constraints.is_empty())
                .map(|it| row("Constraints", constraints(&it.constraints))),
            self.mark_of(container).map(|(selector, _)| row("Selector", selector_name(selector))),
            self.scheduler.promise_for(container).map(|promise| row("Marked for", self.promisee(promise))),
            container.is_reservation.then(|| row("Size", size)),
            container.is_opportunistic().then(|| {
                row(
                    "Execution",
                    if container.is_of_second_round { "opportunistic, by the second round" } else { "opportunistic" },
                )
            }),
            self.selected.and_then(|live| self.use_row(live)),
            container.is_promoted.then(|| row("Execution", "guaranteed, by promotion")),
            Some(row("Priority", container.request.priority.to_string())),
        ];
        section(if container.is_reservation { "Reservation" } else { "Container" }, rows.into_iter().flatten())
    }
}

fn extent(container: &Container, age: Millis, label: &str) -> Vec<Figure> {
    vec![
        figure(memory(container.size.memory), "memory"),
        figure(container.size.vcores.to_string(), if container.size.vcores == 1 { "vcore" } else { "vcores" }),
        figure(span(age / 1000 * 1000), label),
    ]
}
