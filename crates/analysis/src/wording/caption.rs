//! A sentence or two for each decision.

use headroom_scheduler::settings::Calculator;
use headroom_scheduler::{
    AppEvent, AppId, Container, ContainerEvent, Decision, InvalidRequest, KillCause, Millis, Occasion, Proximity,
    ReleaseCause, Selector,
};

use super::{Wording, in_words};
use crate::journal::Record;
use crate::phrase;
use crate::units::{clock, count, grouped, span};
use crate::view::{Axis, Phrase};

impl Wording<'_> {
    /// `beat` is a decision and those that read as one with it.
    pub(crate) fn caption(self, beat: &[Record]) -> Phrase {
        let (Some(first), Some(last)) = (beat.first(), beat.last()) else { return Phrase::default() };
        let (event, container) = match first.decision {
            Decision::App(event, app) => return self.app_caption(event, app, &beat[1..]),
            Decision::Container(event, container) => (event, container),
        };
        let (name, app, node) = (self.container(container.id), self.app(container.id.app), self.node(container.node));
        let (size, now) = (self.portion(container.size), first.moment.at);
        match event {
            ContainerEvent::Allocate { .. } if container.is_of_second_round => self.second_round(&container, beat),
            ContainerEvent::Allocate { .. } if container.is_opportunistic() => self.placement(&container, beat),
            ContainerEvent::Node(event) => self.node_caption(event, &container, beat),
            ContainerEvent::Promote => {
                phrase![
                    name,
                    " is promoted on ",
                    node,
                    ". It is guaranteed now, and counts against ",
                    self.queue(container.queue),
                    "."
                ]
            }
            ContainerEvent::Release(ReleaseCause::StoodIn) => {
                phrase![name, " was granted for a promotion that is no longer needed, and is released."]
            }
            ContainerEvent::Release(ReleaseCause::TurnedOut) if beat.len() > 1 => {
                phrase![node, format!(" heartbeats, and reports the {} containers that it has removed.", beat.len())]
            }
            ContainerEvent::Release(ReleaseCause::TurnedOut) => {
                phrase![node, " heartbeats, and reports that it has removed ", name, "."]
            }
            ContainerEvent::Allocate { locality, was_reserved, promised } => {
                self.allocation(&container, locality, was_reserved, promised, &beat[1..])
            }
            ContainerEvent::Reserve if first.beating_node().is_none() => {
                phrase!["A round moves the reservation ", name, " to ", node, "."]
            }
            ContainerEvent::Reserve => {
                let size = match self.scenario.settings.calculator {
                    Calculator::Memory => size,
                    Calculator::Dominant => self.full_size(container.size),
                };
                match self.scenario.settings.multi_node {
                    Some(_) => phrase![
                        "No node takes ",
                        app,
                        "’s ",
                        size,
                        ". The last one tried, ",
                        node,
                        ", is reserved for it."
                    ],
                    None => {
                        phrase![node, " heartbeats. It has no room for ", app, "’s ", size, ", and is reserved for it."]
                    }
                }
            }
            ContainerEvent::Unreserve if beat.len() > 1 => {
                phrase![app, format!(" gives up {} reservations.", beat.len())]
            }
            ContainerEvent::Unreserve => phrase![app, " gives up its reservation of ", size, " on ", node, "."],
            ContainerEvent::Mark { selector, killable_from } => phrase![
                if container.is_reservation { "A round marks the reservation " } else { "A round marks " },
                name,
                self.motive(selector, &container),
                format!(". It has until {}.", clock(killable_from)),
            ],
            ContainerEvent::Killable if first.is_reminder() && beat.len() > 1 => {
                phrase![format!("A round finds that {} are still killable.", count(beat.len() as u64, "container"))]
            }
            ContainerEvent::Killable if first.is_reminder() => {
                phrase!["A round finds that ", name, " is still killable."]
            }
            ContainerEvent::Killable if last.killed().is_some() => self.eager_kill(&container, now),
            ContainerEvent::Killable if beat.len() > 1 => {
                phrase!["The wait is over for ", name, ", which loses its reservation on ", node, "."]
            }
            ContainerEvent::Killable => phrase!["The wait is over for ", name, " on ", node, ". It is now killable."],
            ContainerEvent::Unmark => phrase!["A round withdraws the mark on ", name, ", which no one needs any more."],
            ContainerEvent::Kill(KillCause::Eager) => self.eager_kill(&container, now),
            ContainerEvent::Kill(cause) => phrase![name, " is ", self.death(cause), "."],
            ContainerEvent::Finish => {
                phrase![node, " heartbeats. ", name, " has finished, which frees ", size, "."]
            }
            ContainerEvent::Release(ReleaseCause::HandedBack) => {
                let why = match container.marked_at {
                    Some(_) => ", rather than wait for it to be killed.",
                    None => ", a reduce, as no map has a container.",
                };
                phrase![app, " hands back ", name, " on ", node, why]
            }
            ContainerEvent::Release(ReleaseCause::NodeLost) => {
                phrase![node, " is lost", released(beat), "."]
            }
            ContainerEvent::Release(ReleaseCause::AttemptEnded) => {
                phrase![format!("Attempt {} of ", container.id.attempt), app, " ends", released(beat), "."]
            }
        }
    }

    fn allocation(
        self,
        granted: &Container,
        locality: Proximity,
        was_reserved: bool,
        promised: Option<Occasion>,
        kills: &[Record],
    ) -> Phrase {
        let victims: Vec<AppId> = kills.iter().filter_map(Record::killed).map(|victim| victim.id.app).collect();
        let deaths = match victims.as_slice() {
            [] => phrase![", and "],
            [first, rest @ ..] => phrase![
                format!(". {} killable ", in_words(victims.len())),
                if rest.iter().all(|app| app == first) { self.app(*first).then(" ") } else { Phrase::default() },
                if rest.is_empty() { "container dies, and " } else { "containers die, and " },
            ],
        };
        let size = self.portion(granted.size);
        phrase![
            match promised {
                Some(Occasion::Round) => phrase!["A round clears ", self.node(granted.node)],
                None if self.scenario.settings.multi_node.is_some() => {
                    phrase!["Multi-node placement picks ", self.node(granted.node)]
                }
                _ => phrase![self.node(granted.node), " heartbeats"],
            },
            deaths,
            self.app(granted.id.app),
            match (was_reserved, promised) {
                (true, _) => format!(" gets the {size} that it reserved"),
                (_, Some(_)) => format!(" gets the {size} that it was promised"),
                _ => format!(" gets {size}"),
            },
            match self.promoted_by(granted) {
                Some(promoted) => phrase![", with which to promote ", promoted],
                None => phrase![if granted.is_master { " for its AM" } else { self.nearness(granted, locality) }],
            },
            ".",
        ]
    }

    /// For an end of a reservation that `next`, of the same millisecond, makes good elsewhere.
    pub(crate) fn trade(self, ended: &Container, next: &Record) -> Option<Phrase> {
        let (event, other) = next.container().filter(|(_, other)| other.node != ended.node)?;
        let (from, to) = (self.node(ended.node), self.node(other.node));
        match event {
            ContainerEvent::Reserve if other.id == ended.id => Some(phrase![
                "A round takes the reservation ",
                self.container(ended.id),
                " off ",
                from,
                ", to move it to ",
                to,
                "."
            ]),
            ContainerEvent::Allocate { .. } if (other.id.app, other.request) == (ended.id.app, ended.request) => {
                Some(phrase![
                    self.app(ended.id.app),
                    " gives up its reservation on ",
                    from,
                    ", to take room on ",
                    to,
                    "."
                ])
            }
            _ => None,
        }
    }

    /// Empty unless the request named a place.
    pub(super) fn nearness(self, container: &Container, locality: Proximity) -> &'static str {
        let groups = &self.scenario.apps[container.id.app].tasks;
        let group = usize::try_from(container.request.group).ok().and_then(|group| groups.get(group));
        match locality {
            _ if group.is_none_or(|group| group.hosts.is_empty() && group.racks.is_empty()) => "",
            Proximity::NodeLocal => ", node-local",
            Proximity::RackLocal => ", rack-local",
            Proximity::OffSwitch => ", off-switch",
        }
    }

    fn eager_kill(self, victim: &Container, now: Millis) -> Phrase {
        let lost = match self.keeps_work(victim) {
            true => ", but its pool keeps its work.".to_owned(),
            false => format!(", and loses {} of work.", span(now - victim.since)),
        };
        phrase!["The wait is over for ", self.container(victim.id), ". It is killed on ", self.node(victim.node), lost]
    }

    pub(crate) fn motive(self, selector: Selector, victim: &Container) -> Phrase {
        match selector {
            Selector::Fifo => phrase![", as ", self.queue(victim.queue), " is over its ideal share"],
            Selector::Reservation => phrase![", to make room for a reservation"],
            Selector::QueuePriority => phrase![", for a queue of higher priority"],
            Selector::Balance => phrase![", to even out what the queues borrow"],
            Selector::IntraQueue => phrase![", for another app in ", self.queue(victim.queue)],
            Selector::AppFair => phrase![", as its app has more than its part of ", self.queue(victim.queue)],
            Selector::RequestAware => phrase![", to clear ", self.node(victim.node), " for a waiting request"],
        }
    }

    pub(crate) fn death(self, cause: KillCause) -> Phrase {
        match cause {
            KillCause::Eager => phrase!["killed at the end of its wait"],
            KillCause::MakeRoom(successor) => phrase!["killed to fit ", self.container(successor)],
            KillCause::OverMaximum(queue) => phrase!["killed, as ", self.queue(queue), " was over its maximum"],
        }
    }

    fn app_caption(self, event: AppEvent, app: AppId, releases: &[Record]) -> Phrase {
        phrase![self.app(app), " ", self.app_event(event, app), released(releases), "."]
    }

    /// What follows the app's name.
    pub(crate) fn app_event(self, event: AppEvent, app: AppId) -> Phrase {
        match event {
            AppEvent::Submit(arrival) => self.arrival(arrival, app),
            AppEvent::Reject(rejection) => phrase!["is rejected: ", self.rejection(rejection, app)],
            AppEvent::Finish => phrase!["finishes"],
            AppEvent::Fail(request) => phrase!["fails: ", self.invalid(request)],
            AppEvent::Kill => phrase!["is killed by an event"],
            AppEvent::TimeOut(seconds) => {
                phrase![format!("is killed, as its lifetime of {} is over", span(seconds * 1000))]
            }
        }
    }

    pub(super) fn invalid(self, request: InvalidRequest) -> String {
        match request {
            InvalidRequest::TooLarge { asked, maximum } if asked.memory > maximum.memory => {
                // Rounded to GB, a narrow miss would look like a fit.
                let [asked, maximum] = [asked, maximum].map(|size| grouped(size.memory as u64));
                format!("it asks for {asked} MB, and a container may have {maximum} MB")
            }
            InvalidRequest::TooLarge { asked, maximum } => {
                let over = Axis::all(&self.scenario.settings).find(|axis| axis.of(asked) > axis.of(maximum));
                let axis = over.unwrap_or(Axis::Vcores);
                format!("it asks for {}, and a container may have {}", axis.write(axis.of(asked)), axis.of(maximum))
            }
            InvalidRequest::UnknownLabel => "it asks for a label that no node has".to_owned(),
            InvalidRequest::LabelDenied(partition) => {
                format!("its queue has no access to the label {}", self.scenario.partitions[partition].label)
            }
        }
    }
}

fn released(ends: &[Record]) -> Phrase {
    let is_unreserve = |record: &&Record| matches!(record.container(), Some((ContainerEvent::Unreserve, _)));
    let reservations = ends.iter().filter(is_unreserve).count();
    let kinds = [(ends.len() - reservations, "container"), (reservations, "reservation")];
    let kinds =
        kinds.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number as u64, noun).into());
    if ends.is_empty() { phrase![] } else { phrase![". That releases ", Phrase::list(kinds)] }
}
