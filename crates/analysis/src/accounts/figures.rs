//! From the accounts of some apps to their figures.

use headroom_scheduler::{AppId, Id, Millis, QueueId};
use headroom_sim::{State, Status};

use super::waits::Lengths;
use super::{Account, Accounts, Figures, Leaf, Measure};

const MB_MS_IN_A_GB_SECOND: f64 = 1_024_000.0;

/// Each figure is as of `state`, which is no earlier than the last decision.
impl Accounts {
    pub fn of_cluster(&self, state: State<'_>) -> Figures {
        let apps: Vec<_> = self.apps.ids().collect();
        self.with_leaves(state, &apps, &self.leaves, self.measures.summary(state.now).starvation)
    }

    /// `apps` are those that were submitted to it.
    pub fn of_leaf(&self, state: State<'_>, leaf: QueueId, apps: &[AppId]) -> Figures {
        let leaves = self.leaves.get(leaf.index()..=leaf.index()).unwrap_or_default();
        self.with_leaves(state, apps, leaves, self.measures.of_leaf(leaf, state.now).starvation)
    }

    fn with_leaves(&self, state: State<'_>, apps: &[AppId], leaves: &[Leaf], starvation: f64) -> Figures {
        let longest = leaves.iter().map(|leaf| leaf.longest_starvation(state.now)).max().unwrap_or(0);
        let mut figures = self.of_apps(state, apps);
        figures.set(Measure::LongestStarvation, longest as f64 / 1000.0);
        // The sum of the apps' shares could differ in its last digit.
        figures.set(Measure::Starvation, starvation);
        figures
    }

    /// When an app ended. Work that is not done counts until the scenario's duration, or until now if more is to come.
    pub fn end_of(&self, state: State<'_>, app: AppId) -> Millis {
        let is_hopeless = matches!(state.status(app), Status::Rejected | Status::Failed);
        self.apps[app].ended_at.unwrap_or(if is_hopeless { state.scenario.duration } else { state.now })
    }

    /// `apps` are in order. Those that are not yet submitted count for nothing.
    pub fn of_apps(&self, state: State<'_>, apps: &[AppId]) -> Figures {
        let now = state.now;
        let submitted = || apps.iter().copied().filter(|&app| state.status(app) != Status::Unsubmitted);
        let accounts = || submitted().map(|app| &self.apps[app]);
        let count = |figure: fn(&Account) -> u64| accounts().map(figure).sum::<u64>() as f64;
        let work = |figure: &dyn Fn(&Account) -> i128| accounts().map(figure).sum::<i128>() as f64;
        let times_until = |time: fn(&Account) -> Option<Millis>| {
            let until = |app| time(&self.apps[app]).unwrap_or_else(|| self.end_of(state, app));
            Lengths::of(submitted().map(|app| (until(app) - state.scenario.apps[app].submit, 1)))
        };
        let (turnarounds, guarantees) = (times_until(|it| it.ended_at), times_until(|it| it.guaranteed_at));
        let waits =
            Lengths::of(submitted().flat_map(|app| self.apps[app].waits.all(state, app, self.end_of(state, app))));
        let (lost, other_lost) = (work(&|it| it.lost_work), work(&|it| it.other_lost_work));
        let held = work(&|it| it.guaranteed.until(now) + it.opportunistic.until(now));
        let of_cluster = |work: f64| 100.0 * work / self.cluster_memory.until(now).max(1) as f64;
        let mut groups = submitted().flat_map(|app| &state.scenario.apps[app].tasks);
        let names_places = groups.any(|tasks| !tasks.hosts.is_empty() || !tasks.racks.is_empty());
        let placed = if names_places { count(|it| it.placed).max(1.0) } else { f64::NAN };

        Figures::of(|measure| match measure {
            Measure::LostWork => lost / MB_MS_IN_A_GB_SECOND,
            Measure::OtherLostWork => other_lost / MB_MS_IN_A_GB_SECOND,
            Measure::Starvation => {
                accounts().fold(0.0, |sum, account| sum + self.starvation(account, now)) / MB_MS_IN_A_GB_SECOND
            }
            Measure::LongestStarvation => f64::NAN,
            Measure::TimeToGuarantee => guarantees.mean(),
            Measure::TimeToGuaranteeMax => guarantees.percentile(100),
            Measure::Kills => count(|it| it.kills),
            Measure::WastedKills => {
                let overdue = self.waste.overdue(now).filter(|victim| apps.binary_search(victim).is_ok());
                count(|it| it.wasted_kills) + overdue.count() as f64
            }
            Measure::MasterKills => count(|it| it.master_kills),
            Measure::Marks => count(|it| it.marks),
            Measure::NeverKilled => count(|it| it.never_killed),
            Measure::Evictions => count(|it| it.evictions),
            Measure::Start => times_until(|it| it.first_task_at).mean(),
            Measure::Wait => waits.mean(),
            Measure::WaitMedian => waits.percentile(50),
            Measure::WaitP95 => waits.percentile(95),
            Measure::Turnaround => turnarounds.mean(),
            Measure::TurnaroundMedian => turnarounds.percentile(50),
            Measure::TurnaroundP95 => turnarounds.percentile(95),
            Measure::Makespan => {
                submitted().map(|app| self.end_of(state, app)).max().map_or(f64::NAN, |end| end as f64 / 1000.0)
            }
            Measure::UnfinishedApps => count(|it| it.ended_at.is_none().into()),
            Measure::FinishedTasks => count(|it| it.finished_tasks),
            Measure::Allocations => count(|it| it.allocations),
            Measure::Utilisation => of_cluster(held),
            Measure::UsefulUtilisation => of_cluster(held - lost - other_lost),
            Measure::Locality => 100.0 * count(|it| it.local) / placed,
            Measure::OffSwitch => 100.0 * count(|it| it.off_switch) / placed,
            Measure::Fairness => jain(accounts().filter_map(|account| account.satisfaction(now))),
        })
    }

    fn starvation(&self, account: &Account, now: Millis) -> f64 {
        let uncounted = account.leaf.map_or(0.0, |leaf| self.leaves[leaf].starved_share(now) - account.share_counted);
        account.starvation + account.unmet.level as f64 * uncounted
    }
}

impl Account {
    /// The share of its demand that it held, if it had any.
    fn satisfaction(&self, now: Millis) -> Option<f64> {
        let demand = self.demand.until(now);
        (demand > 0).then(|| 1.0 - self.unmet.until(now) as f64 / demand as f64)
    }
}

fn jain(shares: impl Iterator<Item = f64>) -> f64 {
    let (count, sum, squares) =
        shares.fold((0.0, 0.0, 0.0), |(count, sum, squares), it| (count + 1.0, sum + it, squares + it * it));
    if count > 0.0 && squares == 0.0 { 1.0 } else { sum * sum / (count * squares) }
}
