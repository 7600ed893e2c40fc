//! A heartbeat in slow motion: the walk down the queue tree, and each check with its verdict.

mod checks;
mod outcome;

use headroom_scenario::catalog::scheduler;
use headroom_scheduler::checks::Verdict;
use headroom_scheduler::{
    AppId, Container, ContainerEvent, Decision, LocalityCheck, LocalityDelays, NodeId, Observer, Proximity, QueueId,
    RequestKey, Scheduler, Subject,
};

use super::case::{Case, figure, many};
use super::keys::Knob;
use super::{Explanation, Line, Mark, Table};
use crate::phrase;
use crate::units::clock;
use crate::view::Phrase;

const MOST_ROWS: usize = 40;

/// Writes a heartbeat down as it happens. The case is the cluster just before it.
struct Walk<'a> {
    case: Case<'a>,
    node: NodeId,
    /// The node that the checks are about, which is another only under multi-node placement.
    considered: NodeId,
    rows: Vec<Line>,
    /// The last refusal, as the end of a sentence.
    refusal: Option<Phrase>,
    last_subject: Option<Subject>,
    /// Of the requests that this heartbeat has served, and so changed.
    delays: Vec<(AppId, RequestKey, LocalityDelays)>,
    deeds: Vec<(ContainerEvent, Container)>,
    has_room: Option<bool>,
    /// Of the last request that was ready to take less than a host that it names.
    offer: Option<(AppId, LocalityCheck, LocalityDelays)>,
    /// The first such that was granted.
    compromise: Option<(AppId, LocalityCheck, LocalityDelays)>,
}

impl Case<'_> {
    /// The case must be the cluster just before the heartbeat.
    pub fn explain_heartbeat(self, node: NodeId) -> Explanation {
        let mut walk = Walk {
            case: self,
            node,
            considered: node,
            rows: Vec::new(),
            refusal: None,
            last_subject: None,
            delays: Vec::new(),
            deeds: Vec::new(),
            has_room: None,
            offer: None,
            compromise: None,
        };
        self.scheduler.clone().handle_node_heartbeat(self.now, node, &mut walk);
        let answer = phrase!["At ", clock(self.now), ", ", self.words.node(node), " ", walk.outcome(), "."];
        let mut told = Explanation::new("heartbeat", answer).aside();
        if let Some((app, check, delays)) = walk.compromise.filter(|_| self.settings().multi_node.is_none()) {
            told = self.compromise(node, app, check, delays);
        }
        let Walk { mut rows, deeds, has_room, .. } = walk;
        let is_grant = |(event, _): &&(ContainerEvent, Container)| matches!(event, ContainerEvent::Allocate { .. });
        let grants = deeds.iter().filter(is_grant).count();
        let ends_on_grant =
            rows.last().is_some_and(|row| row.mark == Mark::Stressed) && deeds.last().is_some_and(|it| is_grant(&it));
        if ends_on_grant && has_room.is_some() {
            let words = format!("{} is the most for this heartbeat", many(grants, "container"));
            rows.push(Line { mark: Mark::Divider, depth: 0, cells: vec![words.into()] });
        }
        let foot = if rows.len() > MOST_ROWS {
            format!("And {}.", many(rows.len() - MOST_ROWS, "more step")).into()
        } else {
            Phrase::default()
        };
        rows.truncate(MOST_ROWS);
        told = told.tables([Table { foot, ..Table::new("The heartbeat in slow motion", rows) }]);
        told.asking("What did this node’s heartbeat decide?")
    }

    /// A request has taken a node that it did not name.
    fn compromise(self, node: NodeId, app: AppId, check: LocalityCheck, delays: LocalityDelays) -> Explanation {
        let (is_rack, locality) = (check.accepts == Some(Proximity::RackLocal), self.settings().locality);
        let (in_rack, anywhere) = (delays.rack_local.max(0) as usize, delays.off_switch.max(0.0) as usize);
        let answer = phrase![
            "At ",
            clock(self.now),
            ", ",
            self.words.app(app),
            " settled for ",
            self.words.node(node),
            if is_rack { ", in the right rack, " } else { ", far from its data, " },
            format!("having let {} pass.", many(check.missed as usize - 1, "offer"))
        ];
        let note = format!(
            "A host is only a preference. Each heartbeat of another node with room is an offer. After {in_rack} of \
             them a request accepts any node in its hosts’ racks, and after {anywhere} any node at all, even if its \
             hosts have room."
        );
        let key = match is_rack {
            true => Knob::of(&scheduler::NODE_LOCALITY_DELAY).is(locality.node_delay),
            false => Knob::of(&scheduler::RACK_LOCALITY_DELAY).is(locality.rack_additional_delay),
        };
        let figures = vec![
            figure(None, (check.missed - 1).to_string(), "offers missed"),
            figure(Some('≥'), if is_rack { in_rack } else { anywhere }.to_string(), "before it settles"),
        ];
        Explanation::new("settled", answer).with_figures(figures).note(note).key(key)
    }
}

impl Walk<'_> {
    fn depth(&self, subject: Subject) -> usize {
        let of_queue = |queue: QueueId| self.case.scheduler.ancestry(queue).count() - 1;
        let of_app = |app: AppId| self.case.scheduler.app(app).map_or(0, |app| of_queue(app.queue) + 1);
        match subject {
            Subject::Node(_) => 0,
            Subject::Queue(queue) => of_queue(queue),
            Subject::App(app) | Subject::Request(app, _) => of_app(app),
        }
    }
}

impl Observer for Walk<'_> {
    fn decided(&mut self, scheduler: &Scheduler, decision: Decision) {
        let Decision::Container(event, container) = decision else { return };
        let request = scheduler.app(container.id.app).and_then(|app| app.attempt.request(container.request));
        self.delays
            .extend(request.map(|request| (container.id.app, container.request, scheduler.locality_delays(request))));
        let size = self.case.words.portion(container.size);
        let deed = match event {
            ContainerEvent::Allocate { .. } => format!("is granted {size}"),
            ContainerEvent::Reserve => format!("reserves {size}"),
            ContainerEvent::Kill(_) => "is killed".into(),
            _ => "is given up".into(),
        };
        self.rows.push(Line {
            mark: Mark::Stressed,
            depth: 0,
            cells: vec![self.case.words.container(container.id), deed.into()],
        });
        self.deeds.push((event, container));
        if let ContainerEvent::Allocate { .. } = event {
            self.compromise = self.compromise.or(self.offer.take());
        }
    }

    fn checked(&mut self, subject: Subject, verdict: Verdict) {
        if let Verdict::NodeRoom(room) = verdict {
            self.has_room.get_or_insert(room.passes);
        }
        if let (Subject::Queue(QueueId::ROOT), Some(_)) = (subject, self.case.settings().multi_node) {
            self.has_room.get_or_insert(true);
        }
        if let (Subject::Node(node), Verdict::Considered) = (subject, verdict) {
            self.considered = node;
        }
        if let Verdict::Locality(check) = verdict {
            let has_waited = |(_, delays): &(AppId, LocalityDelays)| {
                check.accepts > Some(Proximity::NodeLocal) && delays.off_switch >= 0.0
            };
            self.offer = self
                .delays(subject)
                .filter(has_waited)
                .map(|(app, delays)| (app, check, delays))
                .filter(|_| self.has_room.is_some());
        }
        let is_repeat = self.last_subject.replace(subject) == Some(subject);
        let Some((label, passes, reading)) = self.read(subject, verdict) else { return };
        if !passes {
            self.refusal = Some(match (subject, verdict) {
                (Subject::Request(app, _), Verdict::Locality(LocalityCheck { is_tied: false, .. })) => {
                    phrase![self.case.words.app(app), " waits for a nearer node"]
                }
                (Subject::Request(app, _), _) => phrase!["for ", self.case.words.app(app), ", ", reading.clone()],
                (Subject::App(app), _) => phrase!["the user of ", self.case.words.app(app), " is over the user limit"],
                (Subject::Queue(queue), Verdict::Access(_)) => {
                    phrase![self.case.words.queue(queue), " has no access to its label"]
                }
                (Subject::Queue(queue), _) => phrase![self.case.words.queue(queue), " is at its limit"],
                (Subject::Node(_), _) => reading.clone(),
            });
        }
        let is_below_app = matches!(subject, Subject::Request(..)) && self.has_room.is_some();
        let depth = if self.has_room.is_some() { self.depth(subject) + usize::from(is_below_app) } else { 0 };
        let depth =
            if verdict == Verdict::Considered { self.rows.last().map_or(0, |row| row.depth.into()) } else { depth };
        let mark = if verdict == Verdict::Considered { Mark::Plain } else { Mark::of(passes) };
        let row = Line { mark, depth: depth.min(6) as u8, cells: vec![label, reading] };
        if !is_repeat || self.rows.last() != Some(&row) {
            self.rows.push(row);
        }
    }
}
