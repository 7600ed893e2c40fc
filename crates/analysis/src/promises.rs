//! The room that the request-aware selector holds on a node, and for whom.

use headroom_scheduler::policy::Selection;
use headroom_scheduler::{AppId, Container, ContainerEvent, NodeId, Promise, RequestKey};

use crate::phrase;
use crate::scene::Scene;
use crate::units::clock;
use crate::view::{Phrase, Promised};

impl Scene<'_> {
    pub(crate) fn makes_promises(&self) -> bool {
        self.scheduler.settings().policy.selection == Selection::RequestAware
    }

    pub(crate) fn promised(&self, node: NodeId) -> Option<Promised> {
        let promises = &self.scheduler.nodes()[node].promises;
        let app = promises.first()?.app;
        let (own, others): (Vec<&Promise>, Vec<_>) = promises.iter().partition(|promise| promise.app == app);
        Some(Promised {
            app: self.words.scenario.apps[app].name.clone(),
            tint: self.words.palette.app(app),
            size: own.iter().map(|promise| self.amount(promise.size)).sum(),
            others: others.len() as u32,
        })
    }

    pub(crate) fn promised_node(&self, app: AppId, request: RequestKey) -> Option<NodeId> {
        let mut promises = self.scheduler.nodes().iter().flat_map(|node| &node.promises);
        promises.find(|promise| (promise.app, promise.request) == (app, request)).map(|promise| promise.node)
    }

    /// `query’s 4 GB`
    pub(crate) fn promisee(&self, promise: &Promise) -> Phrase {
        phrase![self.words.app(promise.app), "’s ", self.words.portion(promise.size)]
    }

    /// Why a container is marked, if that is for a promise.
    pub(crate) fn promise_motive(&self, victim: &Container) -> Option<Phrase> {
        let promise = self.scheduler.promise_for(victim)?;
        Some(phrase![", to clear ", self.words.node(victim.node), " for ", self.promisee(promise)])
    }

    pub(crate) fn promise_caption(&self, event: ContainerEvent, victim: &Container) -> Option<Phrase> {
        let (promise, name) = (self.scheduler.promise_for(victim)?, self.words.container(victim.id));
        match event {
            ContainerEvent::Mark { killable_from, .. } => Some(phrase![
                "A round marks ",
                name,
                self.promise_motive(victim)?,
                format!(". It has until {}.", clock(killable_from)),
            ]),
            ContainerEvent::Killable => Some(phrase![
                "The wait is over for ",
                name,
                ". It dies only in the step that gives ",
                self.words.app(promise.app),
                format!(" its {} on ", self.words.portion(promise.size)),
                self.words.node(victim.node),
                ".",
            ]),
            _ => None,
        }
    }
}
