//! The containers that a round considered in one leaf, in order, each with its fate.

use headroom_scheduler::policy::Victims;
use headroom_scheduler::settings::AppOrder;
use headroom_scheduler::trace::{Candidacy, Candidate};
use headroom_scheduler::{AppId, Container, ContainerId, QueueId, Selector};

use super::Round;
use crate::phrase;
use crate::units::span;
use crate::view::Phrase;
use crate::why::case::{many, write};
use crate::why::{Line, Mark, Table};

const MOST_ROWS: usize = 8;
const MOST_APPS: usize = 3;

fn row(mark: Mark, name: impl Into<Phrase>, fate: impl Into<Phrase>, tally: String) -> Line {
    Line { mark, depth: 0, cells: vec![name.into(), fate.into(), tally.into()] }
}

impl<'a> Round<'a> {
    /// What became of a container, if it was considered. An AM that is passed over at first may be chosen later.
    pub fn candidacy(&self, id: ContainerId) -> Option<&'a Candidate> {
        let own = || self.trace.candidates.iter().filter(|it| it.container.id == id);
        own().find(|it| it.fate == Candidacy::Chosen).or_else(|| own().next_back())
    }

    /// The leaf's containers that the round did not come to, in the order of victims.
    pub fn unreached(&self, leaf: QueueId) -> Vec<&'a Container> {
        let mut seen: Vec<ContainerId> = self.trace.candidates.iter().map(|it| it.container.id).collect();
        headroom_scheduler::sort::by(&mut seen, Ord::cmp);
        let mut all = self.case.scheduler.victims_in_order(self.case.now, leaf, &self.case.settings().policy.victims);
        all.retain(|it| {
            it.partition == self.partition && it.killable_at.is_none() && seen.binary_search(&it.id).is_err()
        });
        all
    }

    pub fn order(&self, selector: Selector, leaf: QueueId) -> &'static str {
        match (selector, &self.case.settings().policy.victims) {
            (Selector::Reservation, _) => "On the reserved node, the newest app’s containers go first.",
            (Selector::QueuePriority, _) => {
                "On the reserved node, queues of lower priority give way, the oldest container first."
            }
            (Selector::IntraQueue, _) => "The least deserving app goes first; in it, the newest container.",
            (Selector::RequestAware, _) => "The node that is cheapest to clear goes first.",
            (Selector::AppFair, _) | (_, Victims::Level) => "Each victim comes from the app that has the most left.",
            (_, Victims::Hadoop) if self.case.queue_settings(leaf).app_order != AppOrder::Fifo => {
                "The app that holds most goes first; in it, the newest container."
            }
            (_, Victims::Hadoop | Victims::Priority) => {
                "The newest app of the lowest priority goes first; in it, the newest container."
            }
            (_, Victims::Submission) => "The newest app goes first; in it, the newest container.",
            (_, Victims::Youngest) => "The container that was granted last goes first.",
            (_, Victims::Demand) => "The app that wants most goes first; in it, the newest container.",
            (_, Victims::ContainerPriorityFirst) => "Every app’s least urgent containers go first.",
            (_, Victims::Rule(_)) => "The order is that of this scenario’s own rule.",
        }
    }

    /// Follows the container's name.
    pub fn fate(&self, candidate: &Candidate) -> Phrase {
        let (container, node) = (&candidate.container, self.case.words.node(candidate.container.node));
        match candidate.fate {
            Candidacy::Chosen if container.is_reservation => "reservation, dropped".into(),
            Candidacy::Chosen if container.marked_at.is_some() => phrase!["still marked on ", node],
            Candidacy::Chosen => phrase!["marked on ", node],
            Candidacy::OtherPartition => "spared: nothing is owed on its label".into(),
            Candidacy::Exempt => "spared: it is opportunistic".into(),
            Candidacy::NoHelp => "spared: it would not reduce the debt".into(),
            Candidacy::OverBudget { left } => {
                let axis = self.case.tightest(container.size, left);
                format!(
                    "spared: its {} is more than the {} left of the budget",
                    write(axis, container.size),
                    write(axis, left)
                )
                .into()
            }
            Candidacy::TooOld { limit } => format!("spared: it would lose more than {} of work", span(limit)).into(),
            Candidacy::Master => "spared: AMs go last".into(),
            Candidacy::UserAtLimit { limit } => {
                format!("spared: its user would be down to the limit of {}", write(self.axis, limit)).into()
            }
        }
    }

    pub fn candidates_table(&self, title: &str, leaf: QueueId, focus: Option<ContainerId>) -> Table {
        let (case, own) = (self.case, focus.and_then(|id| self.candidacy(id)));
        let of_leaf = || self.trace.candidates.iter().filter(|it| it.container.queue == leaf);
        let selector = own.or_else(|| of_leaf().find(|it| it.fate == Candidacy::Chosen)).or_else(|| of_leaf().next());
        let Some(selector) = selector.map(|it| it.selector) else { return Table::default() };
        let all: Vec<&Candidate> = of_leaf().filter(|it| it.selector == selector).collect();
        let target = all.iter().find_map(|it| it.owed);
        let axis = target.map_or(self.axis, |target| case.tightest(target, case.scheduler.cluster_size()));
        let unit = axis.unit(
            all.iter().map(|it| axis.of(it.container.size)).chain(target.map(|it| axis.of(it))).max().unwrap_or(0),
        );
        let candidate_row = |it: &&Candidate| {
            let tally = match it.owed.zip(target).filter(|_| it.fate == Candidacy::Chosen) {
                Some((owed, target)) => {
                    let taken = axis.of(target - owed + it.container.size);
                    format!("{} of {} {}", unit.number(taken), unit.number(axis.of(target)), unit.name)
                }
                None if it.fate == Candidacy::Chosen => write(axis, it.container.size),
                None => String::new(),
            };
            let mark = match it.fate {
                _ if Some(it.container.id) == focus => Mark::Stressed,
                Candidacy::Chosen => Mark::Plain,
                _ => Mark::Faint,
            };
            row(mark, case.words.container(it.container.id), self.fate(it), tally)
        };
        let position = all.iter().rposition(|it| Some(it.container.id) == focus).unwrap_or_default();
        let from = (position + 2).saturating_sub(MOST_ROWS);
        let skipped = |number: usize, words: &str| {
            (number > 0).then(|| row(Mark::Faint, format!("{number} more"), words, String::new()))
        };
        let mut rows: Vec<Line> = skipped(from, "came before").into_iter().collect();
        rows.extend(all[from..].iter().take(MOST_ROWS).map(candidate_row));
        rows.extend(skipped(all.len().saturating_sub(from + MOST_ROWS), "were considered after"));
        if matches!(selector, Selector::Fifo | Selector::Balance) {
            rows.extend(self.spared_rows(leaf, focus));
        }
        Table { lead: self.order(selector, leaf).into(), ..Table::new(title, rows) }
    }

    fn spared_rows(&self, leaf: QueueId, focus: Option<ContainerId>) -> Vec<Line> {
        let (words, rest) = (self.case.words, self.unreached(leaf));
        let Some(next) = rest.first() else { return Vec::new() };
        let mark = |id| if Some(id) == focus { Mark::Stressed } else { Mark::Faint };
        let divider = Line { mark: Mark::Divider, depth: 0, cells: vec!["target met, the rest are spared".into()] };
        let mut rows = vec![divider, row(mark(next.id), words.container(next.id), "next in line", String::new())];
        let mut apps: Vec<(AppId, usize)> = Vec::new();
        for container in &rest[1..] {
            match apps.iter().position(|&(app, _)| app == container.id.app) {
                Some(at) => apps[at].1 += 1,
                None if apps.len() < MOST_APPS => apps.push((container.id.app, 1)),
                None => {}
            }
        }
        let others = rest.len() - 1 - apps.iter().map(|&(_, number)| number).sum::<usize>();
        rows.extend(apps.into_iter().map(|(app, number)| {
            row(Mark::Faint, words.app(app), format!("{} further back", many(number, "container")), String::new())
        }));
        rows.extend((others > 0).then(|| row(Mark::Faint, "other apps", many(others, "container"), String::new())));
        rows
    }
}
