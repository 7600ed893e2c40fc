//! Why is this waiting?

mod claims;
mod diagnosis;
mod hindrance;
mod limits;
mod masters;
mod multi_node;
mod placement;
mod removed;
mod room;
mod tables;
mod turn;
mod user_limit;

use diagnosis::{Diagnosis, Standing};
use headroom_scheduler::{App, AppId, ContainerId, NodeId, Request, RequestKey, Scheduler};
use headroom_sim::State;

use super::case::{Case, many};
use super::explanation::line;
use super::fixes::{Aim, Goal};
use super::{Change, Explanation, Lead, Mark, Quest, Table};
use crate::phrase;
use crate::units::grouped;
use crate::view::Phrase;

/// Each other request in the list is diagnosed too.
const MOST_LISTED: usize = 6;

/// An answer, with what might change it.
#[derive(Default)]
pub(super) struct Cause {
    pub told: Explanation,
    /// The reason in a few words, for a list.
    pub brief: Phrase,
    pub leads: Vec<Lead>,
}

impl Cause {
    pub fn new(brief: impl Into<Phrase>, told: Explanation) -> Self {
        Self { told, brief: brief.into(), leads: Vec::new() }
    }

    /// The changes are alternatives, the smallest first.
    pub fn lead(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut rungs: Vec<Change> = changes.into_iter().collect();
        rungs.dedup();
        let lead = Lead { rungs, is_aimed: false };
        self.leads.extend((!lead.rungs.is_empty() && !self.leads.contains(&lead)).then_some(lead));
        self
    }

    pub fn map(self, change: impl FnOnce(Explanation) -> Explanation) -> Self {
        Self { told: change(self.told), ..self }
    }

    pub fn aimed_leads(&self) -> Vec<Lead> {
        let is_aimed = |lead: &Lead| self.told.keys.iter().any(|key| lead.rungs[0].keys.contains(&key.property()));
        self.leads.iter().map(|lead| Lead { is_aimed: is_aimed(lead), ..lead.clone() }).collect()
    }

    pub fn pursuing(self, goal: Goal) -> Explanation {
        let quest = (!self.leads.is_empty()).then_some(Quest { goal, leads: self.aimed_leads() });
        Explanation { quest, ..self.told }
    }
}

/// What an app waits for: the keys of its open requests, in the order in which they are served.
pub(super) fn open_requests(app: &App) -> impl Iterator<Item = RequestKey> {
    let requests = app.attempt.requests.iter().filter(|request| request.pending > 0).map(|request| request.key);
    requests.chain(app.attempt.unplaced.iter().map(|unplaced| unplaced.key))
}

impl<'a> Case<'a> {
    /// `reserved` narrows the question to the request's reservation on that node.
    pub fn explain_wait(
        self,
        state: State<'_>,
        app: &'a App,
        key: RequestKey,
        reserved: Option<NodeId>,
    ) -> Explanation {
        let scratch = &mut self.scheduler.clone();
        let cause = self.with_entitlement(app, self.cause(scratch, app, key, reserved, true));
        let cause = cause.lead(self.keep_own_queue(app.id));
        let others = self.waiting_table(scratch, "Also waiting", |other, its| (other.id, its) != (app.id, key));
        let goal = self.goal(state, app.id, key);
        let reservation = reserved
            .and_then(|node| self.scheduler.nodes()[node].reservation)
            .map(|slot| self.scheduler.container(slot).id);
        let told = match (key.promotes, reservation.zip(usize::try_from(key.group).ok())) {
            (Some(_), _) => cause.told,
            (_, Some((ContainerId { attempt, number, .. }, group))) => {
                cause.pursuing(Goal { aim: Aim::Reservation { group, attempt, number }, ..goal })
            }
            _ => cause.pursuing(goal),
        };
        told.asking("Why is this waiting?").tables([others])
    }

    fn goal(self, state: State<'_>, app: AppId, key: RequestKey) -> Goal {
        let (spec, group) = (&self.words.scenario.apps[app], usize::try_from(key.group).ok());
        let under_way = |group| super::fixes::under_way(state, app, Some(group), 0);
        let has_begun = (0..spec.tasks.len()).any(|group| under_way(group) > 0);
        let aim = match group {
            Some(group) if has_begun => Aim::Tasks { group: Some(group), count: under_way(group) + 1 },
            _ => Aim::Tasks { group: None, count: super::fixes::under_way(state, app, None, 0) + 1 },
        };
        Goal { app, at: self.now, aim }
    }

    /// Without `is_thorough`, it leaves out the tables and what preemption would do.
    pub fn cause(
        self,
        scratch: &mut Scheduler,
        app: &'a App,
        key: RequestKey,
        reserved: Option<NodeId>,
        is_thorough: bool,
    ) -> Cause {
        if let Some(unplaced) = app.attempt.unplaced.iter().find(|unplaced| unplaced.key == key) {
            return self.unplaced(app, unplaced);
        } else if self.scheduler.queues()[app.queue].is_removed {
            return self.left_behind(app);
        } else if app.attempt.is_parked {
            return self.parked(app);
        } else if !self.scheduler.queues()[app.queue].knows(app.user) {
            return self.forgotten(app);
        }
        let request = app.attempt.request(key).filter(|request| request.pending > 0);
        let partition = request.map_or(app.master.partition, |request| request.partition);
        let has_nodes = self.scheduler.nodes().iter().any(|node| node.is_up() && node.spec.partition == partition);
        let Some(request) = request else {
            return match reserved {
                Some(node) => self.unwanted_reservation(node),
                None if has_nodes => self.held_back(app),
                None => self.no_nodes(app, partition),
            };
        };
        let diagnosis = Diagnosis::of(self, scratch, app, request);
        if diagnosis.nodes.is_empty() {
            return self.no_nodes(app, partition);
        }
        let is_served = self.scheduler.queues()[app.queue].active_apps().any(|active| active == app.id);
        if !is_served {
            return self.held_back(app);
        }
        let cause = diagnosis.cause(reserved, is_thorough);
        if is_thorough { diagnosis.with_tables(cause) } else { cause }
    }

    /// The requests that wait, each with its reason in a few words.
    pub fn waiting_table(
        self,
        scratch: &mut Scheduler,
        title: &str,
        is_listed: impl Fn(&App, RequestKey) -> bool,
    ) -> Table {
        let apps = self.words.scenario.apps.ids().filter_map(|app| self.scheduler.app(app));
        let all = apps.flat_map(|app| open_requests(app).map(move |key| (app, key)));
        let all: Vec<_> = all.filter(|&(app, key)| is_listed(app, key)).collect();
        let wanted = |&(app, key): &(&App, RequestKey)| match app.attempt.unplaced.iter().find(|it| it.key == key) {
            Some(unplaced) => (unplaced.count, unplaced.size),
            None => app.attempt.request(key).map(|request| (request.pending, request.size)).unwrap_or_default(),
        };
        let row = |entry: &(&'a App, RequestKey)| {
            let (count, size) = wanted(entry);
            let count = if entry.1 == RequestKey::MASTER { "AM,".into() } else { grouped(count.into()) + " ×" };
            let label = phrase![self.words.app(entry.0.id), format!(" {count} {}", self.words.portion(size))];
            line(Mark::Plain, label, self.cause(scratch, entry.0, entry.1, None, false).brief)
        };
        let mut table = Table::new(title, all.iter().take(MOST_LISTED).map(row).collect());
        table.aside = many(all.iter().map(|entry| wanted(entry).0 as usize).sum(), "container").into();
        if all.len() > MOST_LISTED {
            table.foot = phrase!["And ", many(all.len() - MOST_LISTED, "more request"), "."];
        }
        table
    }

    /// `its AM`, or `its next task`.
    fn wanted(self, app: &App, request: &Request) -> &'static str {
        let has_tasks = app.attempt.requests.iter().any(|it| it.key != RequestKey::MASTER && it.running() > 0);
        match request.key {
            RequestKey::MASTER => "its AM",
            RequestKey { promotes: Some(_), .. } => "its promotion",
            _ if has_tasks => "its next task",
            _ => "its task",
        }
    }
}

impl Diagnosis<'_> {
    fn cause(&self, reserved: Option<NodeId>, is_thorough: bool) -> Cause {
        let (best, limits) = (self.best().unwrap_or(Standing::Short), self.limits());
        let own = |node| self.nodes.iter().find(|(_, prospect)| prospect.node == node).map(|&(standing, _)| standing);
        let is_booked = self.full_queue().is_some() || best == Standing::Vetoed;
        let nearest_reservation = || {
            let free = |node: NodeId| self.case.scheduler.nodes()[node].room().memory;
            self.those(Standing::Reserved).map(|it| it.node).min_by_key(|&node| -free(node))
        };
        let reservation = match reserved {
            Some(node) if own(node) == Some(Standing::Ready) => return self.ready(node),
            Some(node) if own(node) != Some(Standing::Promised) => Some(node),
            _ if best >= Standing::Promised => None,
            _ => nearest_reservation().filter(|_| best == Standing::Reserved || !limits.is_empty() || is_booked),
        };
        let cause = match (reservation, best) {
            (Some(node), _) => self.reservation(node, reserved.is_some()),
            (_, Standing::Ready) => return self.ready(self.soonest(best)),
            (_, Standing::Promised) => return self.promised(),
            _ if best <= Standing::TooSmall => return self.unsuitable(best),
            _ if !limits.is_empty() => self.limited(&limits),
            (_, Standing::Short) => self.no_room(),
            (_, Standing::Taken) => self.taken(),
            (_, Standing::Gated) => return self.gated(self.soonest(best), false),
            (_, Standing::Freeing) => return self.freeing(),
            _ if is_booked => self.booked(),
            (_, Standing::NothingToTrade) => return self.nothing_to_trade(),
            (_, Standing::NotBorrowedYet) => return self.not_borrowed_yet(),
            (_, Standing::Distant) => return self.distant(),
            _ => return self.in_turn(),
        };
        let cause = self.check_for_deadlock(cause, &limits);
        let is_for_preemption =
            matches!(cause.told.reason.as_str(), "reservation" | "full" | "fragments" | "booked" | "taken");
        if is_thorough && is_for_preemption { self.with_hindrance(cause, reservation) } else { cause }
    }

    /// Of the nodes of one standing, the next to beat.
    fn soonest(&self, standing: Standing) -> NodeId {
        let beats = headroom_sim::Heartbeats::of(self.case.words.scenario);
        let nodes = self.those(standing).map(|prospect| prospect.node);
        nodes.min_by_key(|&node| beats.next_of(node, self.case.now + 1)).unwrap_or_default()
    }

    fn wanted(&self) -> &'static str {
        self.case.wanted(self.app, self.request)
    }
}
