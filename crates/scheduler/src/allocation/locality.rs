//! Delay scheduling (YARN-4287, YARN-6344): how many opportunities a request lets pass before it settles for less.

use crate::{NodeId, Proximity, Request, Scheduler};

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

impl Scheduler {
    #[inline]
    pub fn locality_delays(&self, request: &Request) -> LocalityDelays {
        let (nodes, settings) = (self.totals.nodes, self.settings.locality);
        let off_switch = if request.places.open() == 0 {
            -1.0
        } else if settings.rack_additional_delay >= 0 {
            nodes.min(settings.node_delay.wrapping_add(settings.rack_additional_delay)) as f32
        } else {
            let spread = (request.places.open() as f32 / nodes as f32).min(1.0);
            (request.pending as f32 * spread).min(nodes as f32)
        };
        LocalityDelays { rack_local: nodes.min(settings.node_delay), off_switch }
    }

    /// A request that holds the node's reservation does not wait to go off-switch.
    #[inline]
    pub(super) fn check_locality(&self, request: &Request, node: NodeId, holds_reservation: bool) -> LocalityCheck {
        let (places, missed) = (&request.places, request.missed + 1);
        let (delays, rack) = (self.locality_delays(request), places.wanted_rack(self.nodes[node].spec.rack));
        let is_tied = !places.anywhere || rack.is_some_and(|rack| !rack.will_do);
        let accepts = match rack {
            Some(_) if places.wants_host(node) => Some(Proximity::NodeLocal),
            Some(rack) if rack.will_do && missed as i32 > delays.rack_local => Some(Proximity::RackLocal),
            _ if !is_tied && (holds_reservation || missed as f32 > delays.off_switch) => Some(Proximity::OffSwitch),
            _ => None,
        };
        LocalityCheck { missed, accepts, is_tied }
    }

    /// Whether a new container or reservation at this proximity starts the wait afresh.
    #[inline]
    pub(super) fn restarts_wait(&self, proximity: Proximity) -> bool {
        match proximity {
            Proximity::NodeLocal => true,
            Proximity::RackLocal => self.settings.locality.rack_full_reset,
            Proximity::OffSwitch => false,
        }
    }
}
