//! An ApplicationMaster's life: its start, its heartbeats and its end.

use std::sync::Arc;

use headroom_scheduler::{AppEvent, AppId, InvalidRequest, Slot};

use super::Simulation;
use crate::Observer;
use crate::master::{Plan, request_key};

impl Simulation {
    #[inline]
    pub(super) fn beat_master(&mut self, app: AppId, observer: &mut impl Observer) {
        self.collect_containers(app);
        if std::mem::take(&mut self.workload.masters[app].has_news) || !self.agenda.skips {
            self.act_on_news(app, observer);
        }
    }

    fn act_on_news(&mut self, app: AppId, observer: &mut impl Observer) {
        let scenario = Arc::clone(&self.scenario);
        let (master, spec) = (&mut self.workload.masters[app], &scenario.apps[app]);
        if !std::mem::replace(&mut master.has_sent_blacklist, true) {
            self.scheduler.handle_blacklist(app, &spec.blacklisted_hosts, &spec.blacklisted_racks);
        }
        let Some(plan) = master.plan(self.now, spec) else { return self.end_app(app, AppEvent::Finish, observer) };
        if let Err(invalid) = self.send(app, &plan) {
            return self.end_app(app, AppEvent::Fail(invalid), observer);
        }

        let mut handed_back = self.scheduler.take_warnings(app);
        handed_back.retain(|&slot| spec.hands_back && !self.scheduler.container(slot).is_master);
        let shed = plan.sheds.and_then(|group| self.containers_of(app, group).pop());
        handed_back.extend(shed.filter(|slot| !handed_back.contains(slot)));
        if !handed_back.is_empty() {
            self.with_relay(observer, |scheduler, relay| scheduler.handle_releases(app, &handed_back, relay));
        }
    }

    fn send(&mut self, app: AppId, plan: &Plan<'_>) -> Result<(), InvalidRequest> {
        for &(group, ends_at) in &plan.retimed {
            for slot in self.containers_of(app, group) {
                self.workload.retime(slot, ends_at);
                self.nodes.retime(self.scheduler.container(slot).node, slot, ends_at);
            }
        }
        let (plain, constrained): (Vec<_>, Vec<_>) = plan.asks.iter().partition(|ask| ask.constraints.is_empty());
        [plain, constrained]
            .iter()
            .filter(|asks| !asks.is_empty())
            .try_for_each(|asks| self.scheduler.handle_asks(app, asks))
    }

    /// A task group's live containers, by number.
    fn containers_of(&self, app: AppId, group: usize) -> Vec<Slot> {
        self.scheduler.containers_of_request(app, request_key(group, &self.scenario.apps[app].tasks[group])).collect()
    }

    #[inline]
    fn collect_containers(&mut self, app: AppId) {
        self.scheduler.handle_master_heartbeat(app, &mut self.collected);
        for slot in self.collected.drain(..) {
            let container = self.scheduler.container(slot);
            self.nodes.start(container.node, slot, self.workload.start(self.now, container, &self.scenario));
        }
    }

    pub(super) fn end_app(&mut self, app: AppId, event: AppEvent, observer: &mut impl Observer) {
        self.agenda.masters.stop(app);
        self.with_relay(observer, |scheduler, relay| scheduler.handle_app_end(app, event, relay));
    }

    /// Restarts the apps that the last step cost their ApplicationMaster, and starts those that it granted one.
    #[inline]
    pub(super) fn settle_masters(&mut self, observer: &mut impl Observer) {
        if self.workload.lost_master.is_empty() && self.workload.granted_master.is_empty() {
            return;
        }
        for app in std::mem::take(&mut self.workload.lost_master) {
            self.agenda.masters.stop(app);
            self.with_relay(observer, |scheduler, relay| scheduler.handle_master_loss(relay.now, app, relay));
            self.workload.masters[app].start_attempt(&self.scenario.apps[app]);
        }
        for app in std::mem::take(&mut self.workload.granted_master) {
            self.collect_containers(app);
            self.agenda.masters.start(self.now, app);
        }
    }
}
