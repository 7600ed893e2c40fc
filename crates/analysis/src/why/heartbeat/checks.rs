//! Each check of a heartbeat, in words.

use headroom_scheduler::checks::{Fit, Verdict, Veto};
use headroom_scheduler::{AppId, LocalityCheck, LocalityDelays, Proximity, QueueId, Subject};

use super::Walk;
use crate::phrase;
use crate::view::{Axis, Phrase};
use crate::why::case::{many, write};

impl Walk<'_> {
    /// A check's name, whether it passes, and its numbers. `None` for one that has nothing to say.
    pub(super) fn read(&self, subject: Subject, verdict: Verdict) -> Option<(Phrase, bool, Phrase)> {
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
    pub(super) fn delays(&self, subject: Subject) -> Option<(AppId, LocalityDelays)> {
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
