//! An ApplicationMaster's life: its start, its heartbeats and its end.

use std::sync::Arc;

use headroom_scenario::MasterKind;
use headroom_scheduler::{AppEvent, AppId, Ask, InvalidRequest, Millis, RequestKey, Slot};

use super::Simulation;
use crate::master::{Plan, request_key};
use crate::node_managers::End;
use crate::{Observer, Phase, Status};

impl Simulation {
    #[inline]
    pub(super) fn beat_master(&mut self, app: AppId, observer: &mut impl Observer) {
        let spares = self.collect_containers(app, observer);
        let places = self.scenario.settings.placement.enabled;
        if places {
            self.complete_promotions(app, observer);
        }
        if std::mem::take(&mut self.workload.masters[app].has_news) || !spares.is_empty() || !self.agenda.skips {
            self.act_on_news(app, spares, observer);
        }
        if places && self.workload.masters[app].status == Status::Live {
            self.place_opportunistic(app, observer);
        }
    }

    fn act_on_news(&mut self, app: AppId, spares: Vec<Slot>, observer: &mut impl Observer) {
        let scenario = Arc::clone(&self.scenario);
        let (master, spec) = (&mut self.workload.masters[app], &scenario.apps[app]);
        if !std::mem::replace(&mut master.has_sent_blacklist, true) {
            self.scheduler.handle_blacklist(app, &spec.blacklisted_hosts, &spec.blacklisted_racks);
        }
        let (scheduler, managers) = (&self.scheduler, &self.nodes.managers);
        let at_work = |group: usize| {
            let containers = scheduler.containers_of_request(app, request_key(group, &spec.tasks[group]));
            let running = containers.filter(|&slot| managers.stay(slot).phase == Phase::Running);
            managers.are_on().then(|| running.count() as u32)
        };
        let Some(plan) = master.plan(self.now, spec, &at_work) else {
            return self.end_app(app, AppEvent::Finish, observer);
        };
        if let Err(invalid) = self.send(app, &plan) {
            return self.end_app(app, AppEvent::Fail(invalid), observer);
        }

        let mut handed_back = self.scheduler.take_warnings(app);
        handed_back.retain(|&slot| spec.hands_back && self.has_task(slot));
        let shed = plan.sheds.and_then(|group| self.containers_of(app, group).pop());
        handed_back.extend(shed.filter(|slot| !handed_back.contains(slot)));
        handed_back.extend(spares);
        if !handed_back.is_empty() {
            self.with_relay(observer, |scheduler, relay| scheduler.handle_releases(app, &handed_back, relay));
        }
    }

    fn send(&mut self, app: AppId, plan: &Plan<'_>) -> Result<(), InvalidRequest> {
        for &(group, ends_at) in &plan.retimed {
            for slot in self.containers_of(app, group) {
                self.retime(slot, ends_at);
            }
        }
        let (mut plain, mut constrained) = (Vec::<Ask<'_>>::new(), Vec::new());
        for ask in &plan.asks {
            if self.scenario.is_opportunistic(&self.scenario.apps[app].tasks[ask.key.group as usize]) {
                self.scheduler.handle_opportunistic_ask(app, ask);
            } else {
                if ask.constraints.is_empty() { &mut plain } else { &mut constrained }.push(*ask);
            }
        }
        for asks in [plain, constrained].iter().filter(|asks| !asks.is_empty()) {
            self.scheduler.handle_asks(app, asks)?;
        }
        let to_promote = std::mem::take(&mut self.workload.masters[app].to_promote);
        if !to_promote.is_empty() {
            self.scheduler.handle_promotion_asks(app, &to_promote);
        }
        Ok(())
    }

    /// A task that does not run has as long left as it would have from now, but a pool's executors all exit together.
    fn retime(&mut self, slot: Slot, ends_at: Millis) {
        let (container, managers) = (self.scheduler.container(slot), &mut self.nodes.managers);
        let spec = &self.scenario.apps[container.id.app];
        let ends_at = match spec.master_kind {
            MasterKind::Pool => ends_at,
            _ => {
                let tasks = &spec.tasks[container.request.group as usize];
                self.now + self.scenario.duration_on(tasks, container.node, ends_at - self.now)
            }
        };
        if !managers.are_on() {
            self.workload.retime(slot, ends_at);
            return self.nodes.retime(container.node, slot, ends_at);
        }
        let end = match spec.master_kind {
            _ if ends_at == Millis::MAX => End::Unknown,
            MasterKind::Pool => End::At(ends_at),
            _ => End::After(managers.stay(slot).ran(self.now) + ends_at - self.now),
        };
        managers.set_end(container, end);
    }

    /// The live containers of a group's tasks, by number.
    fn containers_of(&self, app: AppId, group: usize) -> Vec<Slot> {
        let key = request_key(group, &self.scenario.apps[app].tasks[group]);
        self.scheduler.containers_of_request(app, key).filter(|&slot| self.has_task(slot)).collect()
    }

    #[inline]
    fn has_task(&self, slot: Slot) -> bool {
        self.workload.task_of(self.scheduler.container(slot)).is_some()
    }

    /// Starts the containers granted to an app, and returns those that it has no use for.
    #[inline]
    fn collect_containers(&mut self, app: AppId, observer: &mut impl Observer) -> Vec<Slot> {
        let (mut collected, mut spares) = (std::mem::take(&mut self.collected), Vec::new());
        self.scheduler.handle_master_heartbeat(app, &mut collected);
        for slot in collected.drain(..) {
            match self.has_task(slot) || self.scheduler.container(slot).is_master {
                true => self.start_container(slot, observer),
                false => spares.push(slot),
            }
        }
        self.collected = collected;
        spares
    }

    #[inline]
    fn start_container(&mut self, slot: Slot, observer: &mut impl Observer) {
        let container = self.scheduler.container(slot);
        let ends_at = self.workload.start(self.now, container, &self.scenario);
        match self.nodes.managers.are_on() {
            true => self.send_to_node(slot, ends_at, observer),
            false => self.nodes.start(container.node, slot, ends_at),
        }
    }

    fn complete_promotions(&mut self, app: AppId, observer: &mut impl Observer) {
        let mut promoted = Vec::new();
        self.with_relay(observer, |scheduler, relay| scheduler.handle_promotions(app, &mut promoted, relay));
        promoted.into_iter().for_each(|slot| self.promote_on_node(slot, observer));
    }

    fn place_opportunistic(&mut self, app: AppId, observer: &mut impl Observer) {
        self.flush_ended(observer);
        let mut placed = Vec::new();
        self.with_relay(observer, |scheduler, relay| scheduler.handle_placement(relay.now, app, &mut placed, relay));
        for slot in placed {
            let container = self.scheduler.container(slot);
            let wait = self.scenario.apps[app].tasks[container.request.group as usize].promote_after;
            self.nodes.managers.set_reminder(container, wait.map(|wait| self.now + wait.max(1)));
            self.start_container(slot, observer);
        }
    }

    pub(super) fn end_app(&mut self, app: AppId, event: AppEvent, observer: &mut impl Observer) {
        self.agenda.masters.stop(app);
        self.with_relay(observer, |scheduler, relay| scheduler.handle_app_end(app, event, relay));
    }

    /// Restarts the apps that the last step cost their ApplicationMaster, and starts those that it granted one.
    #[inline]
    pub(super) fn settle_masters(&mut self, was_round: bool, observer: &mut impl Observer) {
        if self.workload.lost_master.is_empty() && self.workload.granted_master.is_empty() {
            return;
        }
        for app in std::mem::take(&mut self.workload.lost_master) {
            self.agenda.masters.stop(app);
            self.with_relay(observer, |scheduler, relay| scheduler.handle_master_loss(relay.now, app, relay));
            self.workload.masters[app].start_attempt(&self.scenario.apps[app]);
        }
        self.flush_ended(observer);
        for app in std::mem::take(&mut self.workload.granted_master) {
            self.collect_containers(app, observer);
            if !self.master_joined_line(app) {
                // A round comes after all the heartbeats of its millisecond.
                self.agenda.masters.start(self.now + Millis::from(was_round), app);
            }
        }
    }

    /// Whether its container had to wait on its node. It then first beats a millisecond after that starts it.
    fn master_joined_line(&self, app: AppId) -> bool {
        let managers = &self.nodes.managers;
        let has_waited = |slot| managers.stay(slot).waits() || managers.stay(slot).reminder.is_some();
        managers.are_on() && self.scheduler.containers_of_request(app, RequestKey::MASTER).any(has_waited)
    }
}
