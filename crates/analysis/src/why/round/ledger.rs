//! The ledger, and the cuts from a queue's excess to what a round takes.

use headroom_scheduler::{QueueId, Resources, Selector};

use super::Round;
use crate::phrase;
use crate::view::Phrase;
use crate::why::case::{many, number, percent, write};
use crate::why::explanation::line;
use crate::why::{Line, Mark, Table};

const MOST_QUEUES: usize = 12;

impl Round<'_> {
    /// In tree order. If there are many, only `focus` and the busiest, each with its parents.
    pub(super) fn shown_queues(&self, focus: Option<QueueId>) -> Vec<QueueId> {
        let scheduler = self.case.scheduler;
        let mut all = scheduler.subtree(QueueId::ROOT).split_off(1);
        if all.len() > MOST_QUEUES {
            let mut busiest: Vec<_> = self.case.leaves().collect();
            headroom_scheduler::sort::by_key(&mut busiest, |&it| {
                -self.axis.of(self.claim(it).used + self.claim(it).pending)
            });
            let kept: Vec<_> =
                focus.into_iter().chain(busiest).take(MOST_QUEUES / 2).flat_map(|it| scheduler.ancestry(it)).collect();
            all.retain(|queue| kept.contains(queue));
        }
        all
    }

    pub fn ledger_table(&self, title: &str, focus: Option<QueueId>) -> Table {
        let (case, axis, shown) = (self.case, self.axis, self.shown_queues(focus));
        let unit = axis.unit(axis.of(case.scheduler.partition_size(self.partition)));
        let is_capped =
            |queue: QueueId| axis.of(self.claim(queue).pending) < axis.of(case.holding(queue, self.partition).pending);
        let row = |&queue: &QueueId| {
            let (claim, cut, figure) =
                (self.claim(queue), self.cut(queue), |amount: Resources| unit.number(axis.of(amount)));
            let pending = format!("{}{}", if is_capped(queue) { "*" } else { "" }, figure(claim.pending));
            let over = if axis.of(cut.over) > 0 { figure(cut.over) } else { "–".into() };
            let figures = [figure(claim.guarantee), figure(claim.used), pending, figure(cut.ideal), over];
            Line {
                mark: if Some(queue) == focus { Mark::Stressed } else { Mark::Plain },
                depth: case.scheduler.ancestry(queue).count().min(8) as u8 - 2,
                cells: [case.words.queue(queue)].into_iter().chain(figures.map(Phrase::from)).collect(),
            }
        };
        let (root, left_out) = (self.claim(QueueId::ROOT), case.scheduler.queues().len() - 1 - shown.len());
        let remarks = [
            shown
                .iter()
                .any(|&queue| is_capped(queue))
                .then(|| "* Counted only as far as user and AM limits allow.".into()),
            Some("Ideal is its fair share now, given who wants more.".into()),
            self.is_positive(root.reserved).then(|| "Used includes reserved.".into()),
            self.is_positive(root.killable).then(|| "Over leaves out what is killable.".into()),
            (left_out > 0).then(|| format!("{} not shown.", many(left_out, "quieter queue"))),
        ];
        let title = match case.label(self.partition) {
            "" => title.to_owned(),
            label => format!("{title}, on label {label}"),
        };
        Table {
            columns: [unit.name, "Guarantee", "Used", "Pending", "Ideal", "Over"].map(String::from).into(),
            foot: remarks.into_iter().flatten().collect::<Vec<String>>().join(" ").into(),
            ..Table::new(title, shown.iter().map(row).collect())
        }
    }

    pub fn cuts_table(&self, leaf: QueueId) -> Table {
        let (case, claim, cut) = (self.case, self.claim(leaf), self.cut(leaf));
        let (settings, axis) = (case.settings().preemption, case.tightest(claim.used, cut.due));
        let unit = axis.unit(axis.of(claim.used));
        let figure = |amount: Resources| unit.number(axis.of(amount));
        let equals = |sum: String, result: Resources| format!("{sum} = {} {}", figure(result), unit.name);
        let killable =
            if axis.of(claim.killable) > 0 { format!(" − {}", figure(claim.killable)) } else { String::new() };
        let over = equals(format!("{}{killable} − {}", figure(claim.used), figure(cut.due)), cut.over);
        let mut rows =
            vec![line(Mark::Plain, if killable.is_empty() { "Used − ideal" } else { "Used − killable − ideal" }, over)];
        let zone = format!("up to {}", write(axis, case.scheduler.tolerated(claim)));
        if case.queue_settings(leaf).preemption_disabled {
            rows.push(line(Mark::Stressed, "Preemption is disabled for it", "nothing"));
        } else if cut.is_in_dead_zone {
            rows.push(line(Mark::Stressed, format!("Inside the dead zone, {zone}"), "nothing"));
        } else {
            rows.push(line(
                Mark::Faint,
                "Outside the dead zone",
                format!("{} > {}", figure(claim.used), write(axis, case.scheduler.tolerated(claim))),
            ));
            let whole = case.scheduler.cluster_size();
            let budget = match cut.budget {
                Some(left) if left == self.trace.budget && figure(left) == figure(cut.within_budget) => line(
                    Mark::Plain,
                    "Cut to the round’s budget",
                    equals(format!("{} × {}", percent(settings.round_budget), figure(whole)), left),
                ),
                Some(left) => line(
                    Mark::Plain,
                    "Its part of the budget",
                    format!("{} of {} {}", figure(cut.within_budget), figure(left), unit.name),
                ),
                None => line(
                    Mark::Faint,
                    "Within the round’s budget",
                    format!("{} ≤ {}", figure(cut.over), write(axis, self.trace.budget)),
                ),
            };
            rows.push(budget);
            let product =
                equals(format!("{} × {}", figure(cut.within_budget), number(settings.termination_factor)), cut.target);
            rows.extend(cut.has_factor.then(|| line(Mark::Stressed, "Times the termination factor", product)));
        }
        let is_targeted =
            self.reckoning.is_some_and(|it| it.selector != Selector::RequestAware) && self.is_positive(cut.over);
        Table::new(
            format!("What {} must give up", case.words.queue_name(leaf)),
            if is_targeted { rows } else { Vec::new() },
        )
    }

    /// Of preemption inside queues.
    pub fn dues_table(&self) -> Table {
        let dues =
            self.trace.dues.iter().filter(|due| due.partition == self.partition && due.held.memory != due.due.memory);
        let row = |due: &headroom_scheduler::trace::Due| {
            let app = phrase![self.case.words.app(due.app), ", by ", self.case.user(due.app)];
            line(
                Mark::Plain,
                app,
                format!("has {}, is due {}", self.case.words.size(due.held), self.case.words.size(due.due)),
            )
        };
        Table::new("Between the apps of a queue", dues.take(MOST_QUEUES).map(row).collect())
    }
}
