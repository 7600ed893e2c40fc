//! One run, and all its measures.

use std::collections::BTreeMap;
use std::sync::Arc;

use headroom_analysis::accounts::Accounts;
use headroom_scenario::{Problem, Scenario, load_with_seed};
use headroom_scheduler::{AppId, Millis};
use headroom_sim::{Simulation, State};
use serde::{Deserialize, Serialize};

use crate::{Figures, Metric, Scope};

/// Of each kind of scope, an [`Outcome`] has only the first so many, in order of submission.
pub const MOST_SCOPES: usize = 200;

/// Runs a scenario to its end. A seed that is given replaces the scenario's own.
pub fn trial(text: &str, seed: Option<u32>) -> Result<Outcome, Vec<Problem>> {
    Ok(Trial::new(runnable(text, seed)?).finish())
}

/// A valid scenario whose run will end.
pub(crate) fn runnable(text: &str, seed: Option<u32>) -> Result<Arc<Scenario>, Vec<Problem>> {
    headroom_sim::runnable(load_with_seed(text, seed).into_result()?.into()).map_err(|problem| vec![problem])
}

/// A run that can be taken in slices, and measured on the way.
#[derive(Clone, Debug)]
pub struct Trial {
    simulation: Simulation,
    accounts: Accounts,
}

/// The measures of the cluster, and of each leaf, user and app that has had a submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The cluster first.
    pub scopes: Vec<(Scope, Figures)>,
    /// Whether there were too many to list. They count in the cluster's figures all the same.
    pub leaves_some_out: bool,
}

impl Outcome {
    /// `None` also for a short name that several queues have.
    pub fn of(&self, wanted: &Scope) -> Option<&Figures> {
        let mut found = self.scopes.iter().filter(|(scope, _)| scope.answers_to(wanted));
        found.next().filter(|(scope, _)| scope == wanted || found.next().is_none()).map(|(_, figures)| figures)
    }

    /// `None` if no app of that scope was submitted, or the measure does not apply.
    pub fn get(&self, metric: &Metric) -> Option<f64> {
        self.of(&metric.scope)?.get(metric.measure)
    }
}

impl Trial {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        let simulation = Simulation::new(scenario);
        Self { accounts: Accounts::new(simulation.state()), simulation }
    }

    /// Takes up to `steps` more steps, and tells whether the run is over.
    pub fn advance(&mut self, steps: usize) -> bool {
        _ = (0..steps).all(|_| self.simulation.step_relayed(Millis::MAX, &mut self.accounts));
        self.simulation.is_over()
    }

    pub fn finish(mut self) -> Outcome {
        while !self.advance(usize::MAX) {}
        self.outcome()
    }

    pub fn state(&self) -> State<'_> {
        self.simulation.state()
    }

    pub fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    /// So far.
    pub fn outcome(&self) -> Outcome {
        let (state, accounts) = (self.state(), &self.accounts);
        let Scenario { apps, users, .. } = state.scenario;
        let mut outcome =
            Outcome { scopes: vec![(Scope::Cluster, accounts.of_cluster(state))], leaves_some_out: false };
        for (leaf, apps) in outcome.group(state, |app| accounts.leaf_named(state, app)) {
            let path = state.scheduler.queues()[leaf].path.to_string();
            outcome.scopes.push((Scope::Queue(path), accounts.of_leaf(state, leaf, &apps)));
        }
        for (user, apps) in outcome.group(state, |app| Some(users[apps[app].user].as_str())) {
            outcome.scopes.push((Scope::User(user.into()), accounts.of_apps(state, &apps)));
        }
        for (name, apps) in outcome.group(state, |app| Some(app_scope(state.scenario, app))) {
            outcome.scopes.push((Scope::App(name.into()), accounts.of_apps(state, &apps)));
        }
        outcome
    }
}

/// A generated app is another in each seed, so it goes by its class.
pub fn app_scope(scenario: &Scenario, app: AppId) -> &str {
    let app = &scenario.apps[app];
    app.class.map_or(&app.name, |class| &scenario.classes[class].name)
}

impl Outcome {
    fn group<K: Ord>(&mut self, state: State<'_>, key: impl Fn(AppId) -> Option<K>) -> BTreeMap<K, Vec<AppId>> {
        let mut groups = BTreeMap::<K, Vec<AppId>>::new();
        let submitted = state.scenario.apps.entries().take_while(|(_, app)| app.submit <= state.now);
        for (key, app) in submitted.filter_map(|(app, _)| Some((key(app)?, app))) {
            match groups.len() < MOST_SCOPES || groups.contains_key(&key) {
                true => groups.entry(key).or_default().push(app),
                false => self.leaves_some_out = true,
            }
        }
        groups
    }
}
