//! A review of imported data, with stand-ins for its names.

use headroom_scenario::edit::privacy::{Kind, StandIns, wants_stand_ins};
use serde::{Deserialize, Serialize};

use crate::{Pair, Plan, Scope};

/// All that a report is made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub plan: Plan,
    pub pairs: Vec<Pair>,
    /// The scenario whose variants are compared, if it is one.
    pub source: Option<String>,
}

impl Material {
    /// As it is, unless a side wants stand-ins. They change no run, so no seed is run again.
    pub fn for_sharing(self) -> Self {
        let Self { mut plan, mut pairs, source } = self;
        let texts: Vec<&str> = plan.sides.iter().map(|side| &*side.text).chain(source.as_deref()).collect();
        if !texts.iter().any(|text| wants_stand_ins(text)) {
            return Self { plan, pairs, source };
        }
        let (names, mut texts) = StandIns::for_scenarios(&texts);
        let source = source.and_then(|_| texts.pop());
        for (side, text) in plan.sides.iter_mut().zip(texts) {
            (side.name, side.text) = (names.in_prose(&side.name), text);
        }
        let measured = pairs.iter_mut().flat_map(|pair| &mut pair.outcomes).flat_map(|outcome| &mut outcome.scopes);
        for scope in measured.map(|(scope, _)| scope).chain(plan.metrics.iter_mut().map(|metric| &mut metric.scope)) {
            match scope {
                Scope::Cluster => {}
                Scope::Queue(path) => *path = names.of_queue(path),
                Scope::User(name) => *name = names.of(Kind::User, name),
                Scope::App(name) => *name = names.of(Kind::App, name),
            }
        }
        Self { plan, pairs, source }
    }
}
