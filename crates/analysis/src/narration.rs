//! What a [`Scene`]'s caption is about: a decision, a round, a heartbeat that decided nothing, or an event.

use headroom_scenario::{Action, Event};
use headroom_scheduler::settings::NodeRules;
use headroom_scheduler::{Container, ContainerEvent, NodeEvent, NodeId};

use crate::journal::Record;
use crate::phrase;
use crate::scene::Scene;
use crate::units::{count, grouped};
use crate::view::{Caption, Locality, Moment, Phrase, Role, Subject};

/// What a reservation was given up for follows within a few decisions.
const MOST_LOOKED_AHEAD: usize = 32;

impl Scene<'_> {
    /// The caption, and the node whose heartbeat it tells of, if that is now.
    pub(crate) fn narrate(&self) -> (Caption, Option<NodeId>) {
        let (moment, is_paused) = (self.query.moment, self.query.linger == 0);
        let now = |text: Phrase| Caption { at: moment.at, text };
        let beat = self.excerpt.current();
        let decided_at = beat.last().map(|last| last.moment.at);
        let events = self.words.scenario.events.iter().filter(|event| Moment { at: event.at, decisions: 0 } < moment);
        let latest_event = events.max_by_key(|event| event.at);
        let silent_event = latest_event.filter(|event| Some(event.at) > decided_at);
        let is_latest = |&(at, _): &(_, _)| Some(at) > decided_at && Some(at) >= latest_event.map(|event| event.at);
        let expiry = self.scheduler.last_expiry().filter(is_latest);
        // No decision tells of these, so they lead whatever else happens in their millisecond.
        let with_event = |Caption { at, text }| {
            let is_untold = |event: &&Event| matches!(event.action, Action::AddNodes(_) | Action::Refresh(_));
            match latest_event.filter(|event| event.at == at).filter(is_untold) {
                Some(event) => {
                    Caption { at, text: phrase![self.words.event_caption(event, self.scheduler), " ", text] }
                }
                None => Caption { at, text },
            }
        };

        if let Some(node) = self.quiet_heartbeat().filter(|_| is_paused) {
            (now(self.quiet_heartbeat_caption(node)), Some(node))
        } else if is_paused
            && moment == Moment::end_of(moment.at)
            && expiry.is_none_or(|(at, _)| at < moment.at)
            && self.is_round_worth_telling()
        {
            (with_event(now(self.round_caption())), None)
        } else if let Some((at, queue)) = expiry {
            let text = phrase!["The created queue ", self.words.queue(queue), " has been idle, and is removed."];
            (Caption { at, text }, None)
        } else if let Some(event) = silent_event {
            (Caption { at: event.at, text: self.words.event_caption(event, self.scheduler) }, None)
        } else if let Some(at) = decided_at {
            (
                with_event(Caption { at, text: self.decision_caption(beat) }),
                self.fresh_beat().first().and_then(Record::beating_node),
            )
        } else {
            let advice = if is_paused { " Play, or step to the first decision." } else { "" };
            (now(phrase!["Nothing has happened yet.", advice]), None)
        }
    }

    fn decision_caption(&self, beat: &[Record]) -> Phrase {
        let same_instant = |next: &&Record| next.moment.at == beat[0].moment.at;
        let mut following = self.excerpt.future().iter().take_while(same_instant).take(MOST_LOOKED_AHEAD);
        match (beat.len(), beat[0].container()) {
            (1, Some((ContainerEvent::Unreserve, ended))) => following.find_map(|next| self.words.trade(ended, next)),
            (1, Some((ContainerEvent::Allocate { locality, .. }, granted))) if !granted.is_of_second_round => {
                let aside = self.aside(granted).or_else(|| self.distance(granted, locality.into()));
                aside.map(|aside| phrase![self.words.caption(beat), " ", aside])
            }
            (1, Some((ContainerEvent::Node(NodeEvent::Start), started))) => {
                self.start_in_slack(beat[0].moment.at, started)
            }
            (1, Some((ContainerEvent::Node(NodeEvent::Enqueue), waiting))) => self.wait_despite_room(waiting),
            (1, Some((event, victim))) if !beat[0].is_reminder() => self.promise_caption(event, victim),
            _ => None,
        }
        .unwrap_or_else(|| self.words.caption(beat))
    }

    /// Only the rules before YARN-6706 leave a guaranteed container waiting although it fits.
    fn wait_despite_room(&self, waiting: &Container) -> Option<Phrase> {
        let rules = self.words.scenario.settings.node_manager.rules;
        let queue = self.state.node_queue(waiting.node).filter(|_| rules == NodeRules::Before)?;
        let is_next = queue.waiting().next().is_some_and(|next| next.key == waiting.slot);
        (is_next && !waiting.is_opportunistic() && queue.check_room(waiting.size, waiting.execution).passes()).then(
            || {
                let (name, node) = (self.words.container(waiting.id), self.words.node(waiting.node));
                phrase![name, " is guaranteed and fits, but ", node, " has a line. It waits until some container ends."]
            },
        )
    }

    /// What is unusual about a container that has just been granted.
    fn aside(&self, granted: &Container) -> Option<Phrase> {
        let excess = self.excess(granted.node);
        match self.role(granted) {
            _ if excess > 0 => Some(phrase![format!("That overfills the node by {}.", self.words.axis.write(excess))]),
            Role::Borrower => Some(phrase!["It borrows this node, whose label is ", self.label(&[granted.node]), "."]),
            Role::EarlyReduce => Some(phrase!["It is for a reduce, which must wait for the maps."]),
            Role::Plain => None,
        }
    }

    /// Where a new container truly is, if it was booked as elsewhere, and what that costs.
    fn distance(&self, granted: &Container, booked: Locality) -> Option<Phrase> {
        let nearness = self.nearness(granted)?;
        match (nearness.locality == booked, nearness.cost()) {
            (true, cost) => Some(phrase!["Its task takes ", cost?, " there."]),
            (false, None) => Some(phrase!["Hadoop books it so, but it is ", nearness.locality.name(), "."]),
            (false, Some(cost)) => {
                Some(phrase!["Hadoop books it so, but it is ", nearness.locality.name(), ", and takes ", cost, "."])
            }
        }
    }

    /// The node whose heartbeat this moment names, if it decided nothing.
    fn quiet_heartbeat(&self) -> Option<NodeId> {
        let moment = self.query.moment;
        let made = self.excerpt.made_at(moment.at);
        let names_heartbeat = moment.decisions == 0 || moment.decisions as usize > made.len();
        if !names_heartbeat || moment == Moment::default() || moment == Moment::end_of(moment.at) {
            return None;
        }
        let beating = || self.run.timetable.beating(moment.at, self.scheduler);
        let is_own = self.words.scenario.settings.multi_node.is_none();
        match beating().find(|node| is_own && self.query.selection == Some(Subject::Node(node.0))) {
            Some(selected) => made.iter().all(|record| record.beating_node() != Some(selected)).then_some(selected),
            None => beating().next().filter(|_| made.iter().all(|record| record.beating_node().is_none())),
        }
    }

    fn quiet_heartbeat_caption(&self, node: NodeId) -> Phrase {
        if let Some(promise) = self.scheduler.nodes()[node].promises.first() {
            return phrase![self.words.node(node), " heartbeats, and stays promised to ", self.promisee(promise), "."];
        }
        let outcome = match (self.reservation_on(node), self.room(node)) {
            (Some(reservation), _) => phrase![", and stays reserved for ", self.words.container(reservation.id), "."],
            (None, (0, 0)) => phrase![". It is full, and nothing is placed."],
            (None, (free, 0)) => phrase![format!(" with {} free, and nothing is placed.", self.words.axis.write(free))],
            (None, (0, killable)) => {
                phrase![format!(" with {} killable and none free. Nothing is placed.", self.words.axis.write(killable))]
            }
            (None, (free, killable)) => {
                let [free, killable] = [free, killable].map(|amount| self.words.axis.write(amount));
                phrase![format!(" with {free} free and {killable} killable, and nothing is placed.")]
            }
        };
        phrase![self.words.node(node), " heartbeats", outcome]
    }

    /// An idle round does not hide the end of the run, or an event.
    fn is_round_worth_telling(&self) -> bool {
        let is_last = self.run.is_complete && self.now() == self.run.computed_until && self.excerpt.is_on_decision;
        self.run.timetable.has_round(self.now()) && !is_last
    }

    fn round_caption(&self) -> Phrase {
        let made = self.excerpt.made_at(self.now());
        let news: Vec<&Record> = made.iter().filter(|record| record.is_by_round() && !record.is_reminder()).collect();
        let number = |wanted: fn(ContainerEvent) -> bool| {
            news.iter().filter_map(|record| record.container()).filter(|(event, _)| wanted(*event)).count() as u64
        };
        let marked = number(|event| matches!(event, ContainerEvent::Mark { .. }));
        let killed = number(|event| matches!(event, ContainerEvent::Kill(_)));
        let killable = number(|event| event == ContainerEvent::Killable).saturating_sub(killed);
        let spared = number(|event| event == ContainerEvent::Unmark);
        let deeds = [
            (spared, "spares ", ""),
            (marked, "marks ", ""),
            (killable, "makes ", " killable"),
            (killed, "kills ", ""),
        ];
        let deeds = deeds.into_iter().filter(|(number, ..)| *number > 0).enumerate();
        let deeds = Phrase::list(deeds.map(|(index, (number, verb, rest))| {
            phrase![verb, if index == 0 { count(number, "container") } else { grouped(number) }, rest]
        }));
        let kept = news.iter().filter_map(|record| match record.container()? {
            (ContainerEvent::Allocate { .. }, granted) => Some(granted),
            _ => None,
        });
        let kept = match kept.collect::<Vec<_>>()[..] {
            [] => phrase![],
            [granted] => phrase![" ", self.words.app(granted.id.app), " gets the room that it was promised."],
            ref all => phrase![format!(" It keeps {} promises.", grouped(all.len() as u64))],
        };
        phrase![
            "A preemption round ",
            if deeds.0.is_empty() { phrase!["passes, with no new mark and no kill"] } else { deeds },
            ".",
            kept,
        ]
    }
}
