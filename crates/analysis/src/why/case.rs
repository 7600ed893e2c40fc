//! The cluster at the moment asked about, and how its amounts are put into words.

use headroom_scheduler::settings::{Calculator, QueueSettings, Settings};
use headroom_scheduler::{AppId, Holding, Millis, NodeId, PartitionId, QueueId, Resources, Scheduler};
use headroom_sim::State;

use crate::phrase;
use crate::units::{count, grouped};
use crate::view::{Amount, Axis, Figure, Phrase};
use crate::wording::Wording;

/// More nodes than this are counted, not named.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub now: Millis,
    pub scheduler: &'a Scheduler,
    pub words: Wording<'a>,
}

impl<'a> Case<'a> {
    pub fn of(state: State<'a>, words: Wording<'a>) -> Self {
        Self { now: state.now, scheduler: state.scheduler, words }
    }

    pub fn settings(self) -> &'a Settings {
        self.scheduler.settings()
    }

    pub fn queue_settings(self, queue: QueueId) -> &'a QueueSettings {
        &self.scheduler.queues()[queue].settings
    }

    pub fn holding(self, queue: QueueId, partition: PartitionId) -> &'a Holding {
        &self.scheduler.queues()[queue].holdings[partition]
    }

    pub fn leaves(self) -> impl Iterator<Item = QueueId> {
        self.scheduler.queues().entries().filter(|(_, queue)| queue.is_leaf() && !queue.is_removed).map(|(id, _)| id)
    }

    pub fn user(self, app: AppId) -> &'a str {
        &self.words.scenario.users[self.words.scenario.apps[app].user]
    }

    pub fn label(self, partition: PartitionId) -> &'a str {
        &self.scheduler.partitions()[partition].label
    }

    pub fn fits(self, size: Resources, room: Resources) -> bool {
        self.settings().calculator.fits(size, room)
    }

    /// The resources that the scheduler goes by.
    pub fn axes(self) -> impl Iterator<Item = Axis> {
        let counted = if self.settings().calculator == Calculator::Memory { 1 } else { Axis::MOST };
        Axis::all(self.settings()).take(counted)
    }

    /// The resource in which `need` is largest beside `limit`, so the one to tell a comparison in.
    pub fn tightest(self, need: Resources, limit: Resources) -> Axis {
        let strain = |axis: Axis| axis.of(need).max(0) as f64 / (axis.of(limit).max(0) as f64 + 1e-3);
        self.axes().fold(Axis::Memory, |best, axis| if strain(axis) > strain(best) { axis } else { best })
    }

    /// `20 of 56 GB`
    pub fn part_of(self, used: Resources, limit: Resources) -> String {
        let axis = self.tightest(used, limit);
        let (used, limit) = (axis.of(used), axis.of(limit));
        let unit = axis.unit(used.max(limit));
        format!("{} of {} {}", unit.number(used), unit.number(limit), unit.name)
    }

    /// `n2, n5 and n6`, or `n2, n5 and 12 more`.
    pub fn nodes(self, nodes: &[NodeId]) -> Phrase {
        let named = if nodes.len() > MOST_NAMED { MOST_NAMED - 1 } else { nodes.len() };
        let more = (nodes.len() > named).then(|| phrase![grouped((nodes.len() - named) as u64), " more"]);
        Phrase::list(nodes[..named].iter().map(|&node| self.words.node(node)).chain(more))
    }

    /// `the cluster`, or `the label gpu`.
    pub fn place(self, partition: PartitionId) -> String {
        match self.label(partition) {
            "" if self.scheduler.partitions().len() > 1 => "the unlabelled part of the cluster".into(),
            "" => "the cluster".into(),
            label => format!("the {label} part of the cluster"),
        }
    }
}

pub(super) fn write(axis: Axis, amount: Resources) -> String {
    axis.write(axis.of(amount))
}

pub(super) fn figure(operator: Option<char>, value: String, label: impl Into<String>) -> Figure {
    Figure { operator, value, label: label.into() }
}

/// The terms added up, against a bound. It is in MB if rounding would hide the difference.
pub(super) fn sum(axis: Axis, terms: &[(Resources, &str)], (bound, label): (Resources, &str)) -> Vec<Figure> {
    let (total, bound): (Amount, _) = (terms.iter().map(|&(term, _)| axis.of(term)).sum(), axis.of(bound));
    let is_close = total != bound && axis.write(total) == axis.write(bound);
    let write = |amount: Amount| match is_close && amount >= 0 {
        true => format!("{} MB", grouped(amount as u64)),
        false => axis.write(amount),
    };
    let sign = ['<', '=', '>'][(total.cmp(&bound) as i8 + 1) as usize];
    let term = |(at, &(term, label)): (usize, &(Resources, &str))| {
        figure((at > 0).then_some('+'), write(axis.of(term)), label)
    };
    terms.iter().enumerate().map(term).chain([figure(Some(sign), write(bound), label)]).collect()
}

/// With at most three decimals, and without the code that prints floats.
pub(crate) fn number(value: impl Into<f64>) -> String {
    let thousandths = (value.into() * 1000.0).round() as i64;
    let text = format!(
        "{}{}.{:03}",
        if thousandths < 0 { "-" } else { "" },
        thousandths.abs() / 1000,
        thousandths.abs() % 1000
    );
    text.trim_end_matches('0').trim_end_matches('.').into()
}

pub(super) fn percent(fraction: impl Into<f64>) -> String {
    number(fraction.into() * 100.0) + "%"
}

pub(super) fn many(number: usize, noun: &str) -> String {
    count(number as u64, noun)
}
