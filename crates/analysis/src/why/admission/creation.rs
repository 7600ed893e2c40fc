//! Queues that could not be created, and those that were but have no guarantee.

use headroom_scenario::catalog::{preemption, queue, scheduler, yarn};
use headroom_scenario::{DELETION_POLICY, MANAGEMENT_POLICY};
use headroom_scheduler::settings::CreationKind;
use headroom_scheduler::{App, AppId, Obstacle, PartitionId, QueueId};

use crate::phrase;
use crate::why::case::{Case, many, number};
use crate::why::keys::{Knob, quoted};
use crate::why::waiting::Cause;
use crate::why::{Change, Explanation, Key};

impl Case<'_> {
    pub(in crate::why) fn not_created(
        self,
        app: AppId,
        parent: QueueId,
        obstacle: Obstacle,
        told: Explanation,
    ) -> Cause {
        let (name, queue) = (self.words.queue_name(parent), &self.scheduler.queues()[parent]);
        match obstacle {
            Obstacle::TooMany(most) => {
                let is_legacy = self.scheduler.is_managed_parent(parent);
                let knob = self
                    .knob(parent, if is_legacy { &queue::MOST_CREATED_QUEUES } else { &queue::MOST_FLEXIBLE_QUEUES });
                let raise = |to: usize| knob.to(to, format!("Let {name} have {}", many(to, "queue")));
                let told = told.note("Configured children count as well as created ones.").key(knob.is(most));
                Cause::new("", told).lead([queue.children.len() + 1, 1000].map(raise))
            }
            Obstacle::TooDeep => {
                let is_configured = |&it: &QueueId| self.scheduler.queues()[it].created.is_none();
                let top = self.scheduler.ancestry(parent).find(is_configured).unwrap_or(parent);
                let levels = self.destination(app).split('.').count() - self.scheduler.ancestry(top).count();
                let raise = self
                    .knob(top, &queue::CREATION_DEPTH)
                    .to(levels, format!("Let {} create {}", self.words.queue_name(top), many(levels, "level")));
                let note =
                    phrase![format!("Its queue would be {} below ", many(levels, "level")), self.words.queue(top), "."];
                Cause::new("", told.note(note)).lead([raise])
            }
            Obstacle::Unweighted => {
                let knob = Knob::of(&scheduler::LEGACY_MODE);
                let told =
                    told.note("A created queue has a weight, and in legacy mode its siblings must have weights too.");
                let weigh = |&child: &QueueId| {
                    let percent = self.queue_settings(child).shares[PartitionId::DEFAULT].fraction() * 100.0;
                    self.knob(child, &queue::CAPACITY).to(quoted(&(number(percent / 10.0) + "w")), "")
                };
                let weights = queue.children.iter().map(weigh).reduce(Change::and);
                Cause::new("", told.key(knob.is(true))).lead(weights.map(|it| Change {
                    title: format!("Give the children of {name} weights, a tenth of their percentages"),
                    ..it
                }))
            }
            Obstacle::Full => {
                let knob = self.knob(parent, &queue::MUST_FIT);
                let allow = knob.to(false, format!("Let {name} create leaves without a guarantee"));
                Cause::new("", told.key(knob.is(true))).lead([allow]).lead(self.smaller_template(parent, 1))
            }
            Obstacle::BadTemplate => Cause::new("", told.note("The scenario’s warnings say what is wrong with it.")),
        }
    }

    /// For an app that has named a leaf of a legacy parent.
    pub(in crate::why) fn named_managed_leaf(self, app: AppId, leaf: QueueId, told: Explanation) -> Cause {
        let note =
            "A legacy parent creates a leaf for any app that names one, but lets in only those that a mapping sends.";
        let overrule = Knob::of(&scheduler::MAPPINGS_OVERRIDE).to(true, "Apply the mappings to every app");
        let map = self.mapping_to(app, leaf).map(|rule| rule.and(overrule.clone()));
        Cause::new("", told.note(note)).lead([overrule]).lead(map).lead([self.app_change(
            app,
            "queue",
            quoted("default"),
            "Leave its queue to the mappings".into(),
        )])
    }

    /// A template with which all of a legacy parent's leaves, and so many more, have a guarantee.
    fn smaller_template(self, parent: QueueId, more: usize) -> Option<Change> {
        let percent = 100 / (self.scheduler.queues()[parent].children.len() + more).max(1);
        let knob = self.knob_named(parent, queue::LEGACY_TEMPLATE.key.replace('*', queue::CAPACITY.key));
        (percent > 0)
            .then(|| knob.to(percent, format!("Give each leaf of {} {percent}%", self.words.queue_name(parent))))
    }

    /// Adds to the cause of a wait that the app's leaf is one of those that a legacy parent has no guarantee for.
    pub(in crate::why) fn with_entitlement(self, app: &App, cause: Cause) -> Cause {
        let leaf = &self.scheduler.queues()[app.queue];
        let is_left_out = leaf.is_managed_leaf() && !leaf.holdings[PartitionId::DEFAULT].is_entitled;
        let Some(parent) = leaf.parent.filter(|_| is_left_out) else { return cause };
        let is_managed = self.settings().admission.management_interval.is_some();
        let note = phrase![
            "Its queue has no guarantee, as ",
            self.words.queue(parent),
            " has given all of its own to other leaves. ",
            if is_managed {
                "It gets one when one of those is empty."
            } else {
                "They keep it even when they are empty, since no monitor manages them."
            }
        ];
        let manage = self.start_policy(MANAGEMENT_POLICY, "Run the monitor that moves guarantees from empty leaves");
        let mut cause = cause.map(|told| told.note(note));
        let own = Cause::default().lead((!is_managed).then_some(manage)).lead(self.smaller_template(parent, 0));
        cause.leads.splice(0..0, own.leads);
        cause
    }

    /// The path and key under which a setting reaches a queue. A created one has it from a template.
    pub(in crate::why) fn place_of_setting(self, id: QueueId, key: &str) -> (String, String) {
        let (queues, queue) = (self.scheduler.queues(), &self.scheduler.queues()[id]);
        let template = match queue.created {
            Some(CreationKind::Legacy { .. }) => &queue::LEGACY_TEMPLATE,
            Some(_) if queue.is_leaf() => &queue::LEAF_TEMPLATE,
            Some(_) => &queue::PARENT_TEMPLATE,
            None => return (queue.path.to_string(), key.into()),
        };
        let (path, inner) = (&queues[queue.parent.unwrap_or(id)].path, template.key.replace('*', key));
        // Hadoop takes users' weights from no template.
        if key.starts_with("user-settings.") { (queue.path.to_string(), key.into()) } else { (path.to_string(), inner) }
    }
}

impl Case<'_> {
    /// What the monitor runs.
    fn policies(self) -> Vec<&'static str> {
        let settings = self.settings();
        let all = [
            yarn::MONITOR_POLICIES.default.filter(|_| settings.preemption.enabled),
            settings.admission.management_interval.map(|_| MANAGEMENT_POLICY),
            settings.admission.removes_queues.then_some(DELETION_POLICY),
        ];
        all.into_iter().flatten().collect()
    }

    fn start_policy(self, policy: &str, title: &str) -> Change {
        let policies: Vec<_> = self.policies().into_iter().chain([policy]).collect();
        let listed = Knob::of(&yarn::MONITOR_POLICIES).to(quoted(&policies.join(",")), "");
        Change { title: title.into(), ..listed.and(Knob::of(&preemption::ENABLED).to(true, "")) }
    }

    /// The key that keeps preemption off, and the change that turns it on. The monitor may be running other policies.
    pub(in crate::why) fn preemption_switch(self) -> (Key, Change) {
        let (knob, title, list) = (Knob::of(&preemption::ENABLED), "Turn preemption on", &yarn::MONITOR_POLICIES);
        match &self.policies()[..] {
            [] => (knob.is(false), knob.to(true, title)),
            others => (Knob::of(list).is(others.join(",")), self.start_policy(list.default.unwrap_or_default(), title)),
        }
    }
}
