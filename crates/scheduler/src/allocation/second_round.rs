//! A second round at each heartbeat, which hands out what a node's containers leave unused.
//!
//! The bound is that of the YARN-1011 branch, which has no such round for the Capacity Scheduler. The round is our own:
//! it goes in the usual order of queues and apps, and its containers are opportunistic and charged to no queue.

use crate::settings::Oversubscription;
use crate::store::Stage;
use crate::{
    AppId, ContainerEvent, Millis, NodeId, NodeSet, Observer, Proximity, QueueId, Request, Resources, Scheduler, Usage,
};

/// What a node that oversubscribes says at its heartbeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UseReport {
    pub sample: Usage,
    /// All that waits in its lines.
    pub waiting: Resources,
    pub free_places: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SecondRound {
    /// The task groups that will take such containers, sorted.
    takers: Vec<(AppId, i32)>,
    /// No more than any of their open requests asks for; `None` if there is none.
    least: Option<Resources>,
    /// The nodes whose last report left room for a container.
    slack_nodes: NodeSet,
    /// Those of them that may have room for `least`.
    promising: NodeSet,
}

impl Scheduler {
    pub(crate) fn start_second_round(&mut self) {
        let mut nodes = NodeSet::new(self.nodes.len());
        self.nodes.entries().for_each(|(id, node)| nodes.set(id, node.is_up()));
        (self.second_round.slack_nodes, self.second_round.promising) = (nodes.clone(), nodes);
    }

    /// An app agrees to opportunistic containers for a group of guaranteed tasks, before it asks for any.
    pub fn handle_opt_in(&mut self, app: AppId, group: i32) {
        let takers = &mut self.second_round.takers;
        takers.insert(takers.partition_point(|&taker| taker < (app, group)), (app, group));
    }

    #[inline]
    pub(crate) fn note_taker(&mut self, app: AppId, group: i32, size: Resources) {
        let round = &mut self.second_round;
        if round.takers.binary_search(&(app, group)).is_ok() {
            let least = Some(size.each_min(round.least.unwrap_or(size)));
            if std::mem::replace(&mut round.least, least) != least {
                round.promising.clone_from(&round.slack_nodes);
            }
        }
    }

    /// The nodes whose second round may grant something, even if they have nothing new to report.
    #[inline]
    pub fn nodes_with_slack(&self) -> Option<&NodeSet> {
        self.second_round.least.map(|_| &self.second_round.promising)
    }

    /// Follows [`Self::handle_node_heartbeat`].
    pub fn handle_second_round(&mut self, now: Millis, node: NodeId, report: UseReport, observer: &mut impl Observer) {
        let Some(settings) = self.settings.node_manager.oversubscription else { return };
        let unused = self.unused(node, report, settings);
        let has_room_for = |size: Resources| size.memory <= unused.memory && size.vcores <= unused.vcores;
        let has_slack =
            self.nodes[node].is_up() && report.free_places > 0 && has_room_for(self.settings.minimum_allocation);
        let is_promising = has_slack && self.second_round.least.is_some_and(has_room_for);
        self.second_round.slack_nodes.set(node, has_slack);
        self.second_round.promising.set(node, is_promising);
        if !is_promising || self.is_first_round_cut_short(now, node) {
            return;
        }
        let mut allowance = self.second_round_allowance(node, report);
        for _ in 0..report.free_places {
            if !self.second_round.least.is_some_and(|least| least.is_within(allowance)) {
                return;
            }
            let Some((app, position, proximity)) = self.find_taker(QueueId::ROOT, node, allowance) else {
                return self.recount_takers();
            };
            allowance -= self.grant_unused(now, node, app, position, proximity, observer);
        }
    }

    /// What the second round may grant on a node: what is below the allocation threshold, less all that is granted and
    /// not launched, and within the ratio. Custom resources are never oversubscribed.
    pub fn second_round_allowance(&self, node: NodeId, report: UseReport) -> Resources {
        let Some(settings) = self.settings.node_manager.oversubscription else { return Resources::NONE };
        let (mut unused, mut within_ratio) =
            (self.unused(node, report, settings), self.nodes[node].spec.size.scaled(settings.ratio));
        for record in self.nodes[node].containers.iter().map(|&slot| &self.containers[slot]) {
            if record.stage == Stage::Granted {
                unused -= record.container.size;
            }
            if record.container.is_opportunistic() {
                within_ratio -= record.container.size;
            }
        }
        unused.each_min(within_ratio).non_negative()
    }

    fn unused(&self, node: NodeId, report: UseReport, settings: Oversubscription) -> Resources {
        (Usage::at(settings.allocation, self.nodes[node].spec.size) - report.sample).rounded() - report.waiting
    }

    /// A node that has just granted a container and still has room will grant more at its next heartbeat.
    fn is_first_round_cut_short(&self, now: Millis, node: NodeId) -> bool {
        let newest = self.nodes[node].containers.last().map(|&slot| self.container(slot));
        self.roomy_nodes.contains(node) && newest.is_some_and(|it| it.since == now && !it.is_opportunistic())
    }

    /// The first request below `queue` that would take the node. Declining costs it no opportunity.
    fn find_taker(&self, queue: QueueId, node: NodeId, allowance: Resources) -> Option<(AppId, usize, Proximity)> {
        let spec = &self.nodes[node].spec;
        let holding = self.holding(queue, spec.partition);
        if holding.pending.memory <= 0 {
            return None;
        }
        if !self.queues[queue].is_leaf() {
            return holding
                .ranked_children
                .iter()
                .take_while(|rank| rank.wants_anything())
                .find_map(|rank| self.find_taker(rank.queue(), node, allowance));
        }
        self.queues[queue].leaf.active.iter().find_map(|app| {
            let attempt = &self.live_app(app).attempt;
            attempt.requests.iter().enumerate().find_map(|(position, request)| {
                let will_do = is_open(request)
                    && request.size.is_within(allowance)
                    && request.partition == spec.partition
                    && self.second_round.takers.binary_search(&(app, request.key.group)).is_ok()
                    && !attempt.blacklist.bars(node, spec)
                    && self.meets_constraints(request, node);
                Some((app, position, will_do.then(|| self.check_locality(request, node, false).accepts)??))
            })
        })
    }

    fn recount_takers(&mut self) {
        let mut takers = std::mem::take(&mut self.second_round.takers);
        takers.retain(|&(app, _)| self.app(app).is_some());
        let requests = takers.iter().flat_map(|&(app, group)| {
            self.live_app(app).attempt.requests.iter().filter(move |it| it.key.group == group && is_open(it))
        });
        self.second_round.least = requests.map(|request| request.size).reduce(Resources::each_min);
        self.second_round.takers = takers;
    }

    fn grant_unused(
        &mut self,
        now: Millis,
        node: NodeId,
        app: AppId,
        position: usize,
        locality: Proximity,
        observer: &mut impl Observer,
    ) -> Resources {
        let Request { key, size, partition, .. } = self.live_app(app).attempt.requests[position];
        let (slot, rack) = (self.create_opportunistic(now, app, key, size, node), self.nodes[node].spec.rack);
        let record = &mut self.containers[slot];
        (record.stage, record.asked_partition, record.proximity) = (Stage::Granted, partition, locality);
        record.container.is_of_second_round = true;
        let attempt = &mut self.live_app_mut(app).attempt;
        attempt.uncollected.push(slot);
        attempt.requests[position].places.adjust(node, rack, locality, -1);
        self.fill_request(app, position);
        self.announce(
            ContainerEvent::Allocate { locality, was_reserved: false, promised: None },
            *self.container(slot),
            observer,
        );
        size
    }
}

fn is_open(request: &Request) -> bool {
    request.pending > 0 && request.key.promotes.is_none()
}
