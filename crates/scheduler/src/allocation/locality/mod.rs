//! Delay scheduling (YARN-4287, YARN-6344): how many opportunities a request lets pass before it settles for less.

mod before;
mod draft;
mod shipped;

use crate::policy::LocalityRules;
use crate::settings::Settings;
use crate::{AppId, NodeId, Proximity, Request, Scheduler};

trait LocalityRule {
    /// `computed` is the request's containers times the share of the cluster's `nodes` that it names.
    fn delays(&self, settings: &Settings, nodes: i32, computed: f32) -> LocalityDelays;

    /// Whether a rack-local grant starts the wait afresh.
    fn restarts_after_rack(&self, settings: &Settings) -> bool;
}

impl LocalityRules {
    #[inline]
    fn rule(self) -> &'static dyn LocalityRule {
        match self {
            Self::Shipped => &shipped::Shipped,
            Self::Before => &before::Before,
            Self::Draft => &draft::Draft,
        }
    }
}

/// Is this node near enough, by now?
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalityCheck {
    /// Counting the present one.
    pub missed: u32,
    /// The nearest proximity at which the request would take the node.
    pub accepts: Option<Proximity>,
    /// The request is tied to other places. A refusal then costs it no opportunity, and the app's next request is tried.
    pub is_tied: bool,
}

/// A request goes rack-local, and off-switch, once it has missed more than so many opportunities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalityDelays {
    pub rack_local: i32,
    pub off_switch: f32,
}

impl LocalityDelays {
    const NONE: Self = Self { rack_local: -1, off_switch: -1.0 };
}

impl Scheduler {
    #[cfg_attr(for_speed, inline(always))]
    pub fn locality_delays(&self, request: &Request) -> LocalityDelays {
        if request.places.open() == 0 {
            return LocalityDelays::NONE;
        }
        let (nodes, policy) = (self.totals.nodes, &self.settings.policy.locality);
        let computed = request.pending as f32 * (request.places.open() as f32 / nodes as f32).min(1.0);
        let delays = policy.rules.rule().delays(&self.queues[request.leaf].configured_by, nodes, computed);
        match policy.keeps_node_delay {
            true => LocalityDelays { off_switch: delays.off_switch.max(delays.rack_local as f32), ..delays },
            false => delays,
        }
    }

    /// A request that holds the node's reservation does not wait to go off-switch.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_locality(&self, request: &Request, node: NodeId, holds_reservation: bool) -> LocalityCheck {
        let delays = self.locality_delays(request);
        let off_switch = if holds_reservation { LocalityDelays::NONE.off_switch } else { delays.off_switch };
        self.check_locality_after(request, node, LocalityDelays { off_switch, ..delays })
    }

    /// The proximity at which a request would take a node once it had waited, if at any.
    #[inline]
    pub fn eventual_proximity(&self, request: &Request, node: NodeId) -> Option<Proximity> {
        self.check_locality_after(request, node, LocalityDelays::NONE).accepts
    }

    #[cfg_attr(for_speed, inline(always))]
    fn check_locality_after(&self, request: &Request, node: NodeId, delays: LocalityDelays) -> LocalityCheck {
        let (places, missed) = (&request.places, request.missed + 1);
        let rack = places.wanted_rack(self.nodes[node].spec.rack);
        let is_tied = !places.anywhere || rack.is_some_and(|rack| !rack.will_do);
        let accepts = match rack {
            Some(_) if places.wants_host(node) => Some(Proximity::NodeLocal),
            Some(rack) if rack.will_do && missed as i32 > delays.rack_local => Some(Proximity::RackLocal),
            _ if !is_tied && missed as f32 > delays.off_switch => Some(Proximity::OffSwitch),
            _ => None,
        };
        LocalityCheck { missed, accepts, is_tied }
    }

    /// Whether a refusal by a request that is tied to places counts as a missed opportunity after all.
    #[inline]
    pub(super) fn counts_tied_refusal(&self, request: &Request, node: NodeId) -> bool {
        self.settings.policy.mends.rack_only && self.eventual_proximity(request, node) == Some(Proximity::RackLocal)
    }

    /// No threshold lies beyond this count, so a request that waits for ever stops being a change.
    #[inline]
    pub(super) fn highest_count(&self, request: &Request) -> u32 {
        let nodes = self.nodes.len() as u32 + 1;
        match self.settings.policy.locality.rules {
            LocalityRules::Shipped => nodes,
            _ => (nodes + request.pending + request.running() as u32).max(request.missed),
        }
    }

    /// Whether a new container or reservation at this proximity starts the wait afresh.
    #[inline]
    pub(super) fn restarts_wait(&self, app: AppId, proximity: Proximity) -> bool {
        match proximity {
            Proximity::NodeLocal => true,
            Proximity::RackLocal => {
                let settings = &self.queues[self.live_app(app).queue].configured_by;
                self.settings.policy.locality.rules.rule().restarts_after_rack(settings)
            }
            Proximity::OffSwitch => false,
        }
    }
}
