//! A heartbeat in slow motion: the walk down the queue tree, and each check with its verdict.

use headroom_scenario::catalog::scheduler;
use headroom_scheduler::checks::{Fit, Verdict, Veto};
use headroom_scheduler::{
    AppId, Container, ContainerEvent, Decision, LocalityCheck, LocalityDelays, NodeId, Observer, Proximity, QueueId,
    RequestKey, Scheduler, Subject,
};

use super::case::{Case, figure, many, write};
use super::keys::Knob;
use super::{Explanation, Line, Mark, Table};
use crate::phrase;
use crate::units::clock;
use crate::view::{Axis, Phrase};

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
    fn outcome(&self) -> Phrase {
        let (words, node) = (self.case.words, &self.case.scheduler.nodes()[self.node]);
        let those = |wanted: fn(ContainerEvent) -> bool| -> Vec<&Container> {
            self.deeds.iter().filter(|(event, _)| wanted(*event)).map(|(_, it)| it).collect()
        };
        let (granted, killed) = (
            those(|it| matches!(it, ContainerEvent::Allocate { .. })),
            those(|it| matches!(it, ContainerEvent::Kill(_))),
        );
        let kills = if killed.is_empty() {
            String::new()
        } else {
            format!(", killing {} for it", many(killed.len(), "container"))
        };
        let reservation = node.reservation.map(|slot| self.case.scheduler.container(slot));
        let (is_multi_node, offered) =
            (self.case.settings().multi_node.is_some(), "offered every node of its partition");
        match (granted.as_slice(), those(|it| it == ContainerEvent::Reserve).first(), reservation) {
            ([first, ..], ..) if is_multi_node => phrase![
                format!("{offered}, and placed {}, the first for ", many(granted.len(), "container")),
                words.app(first.id.app),
                " on ",
                words.node(first.node),
                kills
            ],
            (_, Some(new), _) if is_multi_node => {
                phrase![
                    format!("{offered}, and reserved the last, "),
                    words.node(new.node),
                    ", for ",
                    words.app(new.id.app)
                ]
            }
            _ if is_multi_node => match self.refusal.clone() {
                Some(refusal) => phrase![format!("{offered}, but placed nothing: "), refusal],
                None => phrase![format!("{offered}, but placed nothing")],
            },
            ([only], ..) => phrase!["gave ", words.portion(only.size), " to ", words.app(only.id.app), kills],
            ([first, ..], ..) => phrase![
                "handed out ",
                many(granted.len(), "container"),
                ", the first to ",
                words.app(first.id.app),
                kills
            ],
            (_, Some(new), _) => phrase![
                "had too little room for ",
                words.app(new.id.app),
                ", which came first, and was reserved for it"
            ],
            _ if !node.promises.is_empty() => {
                phrase!["was kept for ", words.app(node.promises[0].app), ", to which preemption has promised it"]
            }
            (.., Some(old)) if !self.deeds.is_empty() => {
                phrase!["dropped the reservation ", words.container(old.id), ", which was no longer wanted"]
            }
            (.., Some(old)) => {
                phrase!["stayed reserved for ", words.app(old.id.app), ", and was offered to no one else"]
            }
            _ if self.has_room == Some(false) => phrase!["had no room for even the smallest container"],
            _ => match self.refusal.clone() {
                Some(refusal) => phrase!["had room, but placed nothing: ", refusal],
                None => phrase!["had room, but no running app was asking for a node like it"],
            },
        }
    }

    fn depth(&self, subject: Subject) -> usize {
        let of_queue = |queue: QueueId| self.case.scheduler.ancestry(queue).count() - 1;
        let of_app = |app: AppId| self.case.scheduler.app(app).map_or(0, |app| of_queue(app.queue) + 1);
        match subject {
            Subject::Node(_) => 0,
            Subject::Queue(queue) => of_queue(queue),
            Subject::App(app) | Subject::Request(app, _) => of_app(app),
        }
    }

    /// A check's name, whether it passes, and its numbers. `None` for one that has nothing to say.
    fn read(&self, subject: Subject, verdict: Verdict) -> Option<(Phrase, bool, Phrase)> {
        let (case, words) = (self.case, self.case.words);
        let (name, app) = match subject {
            Subject::Node(node) => (words.node(node), None),
            Subject::Queue(QueueId::ROOT) => ("The cluster".into(), None),
            Subject::Queue(queue) => (words.queue(queue), None),
            Subject::App(app) | Subject::Request(app, _) => (words.app(app), Some(app)),
        };
        let refused = |label: &str, reason: &str| (label.into(), false, reason.into());
        Some(match verdict {
            Verdict::Access(true)
            | Verdict::Partition(true)
            | Verdict::Constraints(true)
            | Verdict::Blacklist(true)
            | Verdict::Commit(Ok(())) => return None,
            Verdict::NodeRoom(check) => {
                (name, check.passes, phrase![write(case.tightest(check.minimum, check.room), check.room), " of room"])
            }
            Verdict::Considered => (name, true, "next in the sorted order".into()),
            Verdict::Access(false) => (name, false, "no access to this label".into()),
            Verdict::QueueLimit(check) => {
                (name, check.passes, format!("uses {} allowed", case.part_of(check.used, check.limit)).into())
            }
            Verdict::UserRoom(check) => (
                name,
                check.passes,
                format!("{} holds {}", case.user(app?), case.part_of(check.used, check.limit)).into(),
            ),
            Verdict::Partition(false) => refused("Label", "it asks for another"),
            Verdict::Constraints(false) => refused("Attributes", "the node lacks them"),
            Verdict::Blacklist(false) => refused("Blacklist", "the app bars this node"),
            Verdict::Reservations(check) => (
                "Reservations".into(),
                check.passes,
                format!("has {} for {} wanted", check.reserved, check.pending).into(),
            ),
            Verdict::Loan(loan) => (
                "Borrowing".into(),
                loan.passes,
                format!(
                    "would leave {} of the {} kept free",
                    Axis::Memory.write(loan.left.max(0)),
                    Axis::Memory.write(loan.kept)
                )
                .into(),
            ),
            Verdict::Headroom(check) => {
                let axis = case.tightest(check.size, check.headroom + check.tradable);
                (
                    phrase!["Asks for ", write(axis, check.size)],
                    check.passes,
                    phrase![write(axis, check.headroom + check.tradable), " left under its limits"],
                )
            }
            Verdict::Borrowing(check) => (
                "Borrowing".into(),
                check.passes,
                format!("offer {} of the {} that it needs", check.missed, check.needed).into(),
            ),
            Verdict::Locality(check) => {
                ("Locality".into(), check.accepts.is_some(), self.locality(subject, check)?.into())
            }
            Verdict::Fit(fit) => {
                let reading = match fit {
                    Fit::Grant { kills: 0, trade: None } => "it fits".into(),
                    Fit::Grant { kills: 0, .. } => "it fits, for a reservation elsewhere".into(),
                    Fit::Grant { kills, .. } => format!("it fits after {}", many(kills, "kill")),
                    Fit::Reserve { short } => format!(
                        "{} short{}",
                        write(case.tightest(short, case.scheduler.nodes()[self.considered].spec.size), short),
                        if case.settings().multi_node.is_some() { "" } else { ", so it reserves" }
                    ),
                    Fit::NodeTooSmall => "the node is too small".into(),
                    Fit::NothingToTrade(_) => "it fits, but the app is at a limit".into(),
                    Fit::MayNotReserve => "no room, and it may reserve no more".into(),
                };
                ("Room".into(), matches!(fit, Fit::Grant { .. }), reading.into())
            }
            Verdict::Commit(Err(veto)) => {
                let reading = match veto {
                    Veto::VictimGone => phrase!["its victim is spoken for"],
                    Veto::NodeOverdrawn => phrase!["the node is overdrawn"],
                    Veto::NodeTaken => phrase!["the node is reserved or gone, and the search does not go on"],
                    Veto::Constraints => phrase!["the node lacks its attributes"],
                    Veto::UserLimit { used, limit } => phrase!["its user holds ", case.part_of(used, limit)],
                    Veto::QueueMaximum { queue, would_use, maximum } => {
                        phrase![words.queue(queue), " would use ", case.part_of(would_use, maximum)]
                    }
                };
                ("Last check".into(), false, reading)
            }
        })
    }

    /// `None` for a request that names no places.
    fn delays(&self, subject: Subject) -> Option<(AppId, LocalityDelays)> {
        let Subject::Request(app, key) = subject else { return None };
        let request =
            self.case.scheduler.app(app)?.attempt.request(key).filter(|request| request.places.are_named())?;
        let changed = self.delays.iter().rfind(|it| (it.0, it.1) == (app, key)).map(|it| it.2);
        Some((app, changed.unwrap_or_else(|| self.case.scheduler.locality_delays(request))))
    }

    fn locality(&self, subject: Subject, check: LocalityCheck) -> Option<String> {
        let (_, delays) = self.delays(subject)?;
        let count = format!(
            "{} offers missed; the rack needs {}, any node {}",
            check.missed - 1,
            delays.rack_local.max(0),
            delays.off_switch.max(0.0) as u32
        );
        Some(match check.accepts {
            Some(Proximity::NodeLocal) => "a host that it names".into(),
            Some(Proximity::RackLocal) => format!("settles for the rack: {count}"),
            Some(Proximity::OffSwitch) => format!("settles for any node: {count}"),
            None if check.is_tied => "it accepts only the places that it names".into(),
            None => format!("waits for a nearer node: {count}"),
        })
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
