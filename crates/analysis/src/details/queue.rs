//! A queue.

use headroom_scheduler::settings::{AppOrder, Basis, ChildOrder, CreationKind, QueueState};
use headroom_scheduler::{AppId, Decision, PartitionId, QueueId, Resources};

use super::{figure, list, row, section, tinted_row};
use crate::journal::Record;
use crate::scene::Scene;
use crate::shares::Configured;
use crate::units::span;
use crate::view::{Details, Row, Section, Subject};
use crate::why::number;
use crate::{phrase, wording};

impl Scene<'_> {
    pub(super) fn queue_details(&self, id: QueueId) -> Details {
        let Some(queue) = self.scheduler.queues().get(id.0 as usize) else {
            let headline = phrase!["This queue does not exist yet."];
            return Details { title: self.words.queue_name(id), headline, ..Details::default() };
        };
        let (used, pending) = (queue.total(|holding| holding.used), queue.total(|holding| holding.pending));
        let guarantee = queue.total(|holding| holding.guarantee);
        let write = |amount| self.words.axis.write(amount);
        let standing = match self.amount(used - guarantee) {
            0 => "It uses just its guarantee".to_owned(),
            over @ 1.. => format!("It uses {} more than its guarantee", write(over)),
            under => format!("It uses {} less than its guarantee", write(-under)),
        };
        let wish = match self.amount(pending) {
            0 => ", and asks for nothing.".to_owned(),
            pending => format!(", and asks for another {}.", write(pending)),
        };

        let has_stake = |&partition: &PartitionId| {
            let holding = &queue.holdings[partition];
            partition == PartitionId::DEFAULT || holding.guarantee + holding.used + holding.pending != Resources::NONE
        };
        let mut sections: Vec<Section> = queue.holdings.ids().filter(has_stake).map(|it| self.share(id, it)).collect();
        sections.push(self.rules(id));
        sections.push(list("Queues in it", &queue.children, |&child| {
            let used = self.scheduler.queues()[child].total(|holding| holding.used);
            tinted_row(self.words.queue_tint(child), self.words.queue(child), self.words.size(used))
        }));
        let apps = queue.active_apps().chain(queue.held_back_apps().iter().chain(queue.parked_apps()).copied());
        sections.push(list("Apps", apps, |app| self.app_row(app)));

        let mut is_within = vec![false; self.words.queue_paths.len()];
        self.scheduler.subtree(id).into_iter().for_each(|queue| is_within[queue.0 as usize] = true);
        let concerns = |record: &Record| match record.decision {
            Decision::Container(_, container) => Some(container.queue),
            Decision::App(_, app) => match self.run.fates[app].arrival {
                Some((_, arrival)) => Some(arrival.queue),
                None => self.scheduler.find_queue(&self.words.scenario.apps[app].queue).ok(),
            },
        };
        Details {
            title: queue.name().to_owned(),
            subtitle: format!("queue {}", queue.path),
            tint: Some(self.words.queue_tint(id)),
            status: match queue.settings.state {
                _ if queue.is_removed => Some("Removed".into()),
                QueueState::Stopped if used != Resources::NONE => Some("Draining".into()),
                QueueState::Stopped => Some("Stopped".into()),
                QueueState::Running => None,
            },
            headline: phrase![standing, wish],
            figures: [(used, "used"), (guarantee, "guarantee"), (queue.total(|holding| holding.maximum), "maximum")]
                .map(|(amount, label)| figure(self.words.size(amount), label))
                .into(),
            sections,
            history: self
                .story(Subject::Queue(id.0), |record| concerns(record).is_some_and(|it| is_within[it.0 as usize])),
            ..Details::default()
        }
    }

    fn share(&self, id: QueueId, partition: PartitionId) -> Section {
        let (queue, bar) = (&self.scheduler.queues()[id], self.bar(id, partition));
        let has_labels = queue.holdings.len() > 1;
        let amounts = [
            ("Used", Some(bar.used).filter(|_| has_labels)),
            ("Guarantee", Some(bar.guarantee).filter(|_| has_labels)),
            ("Maximum", Some(bar.maximum).filter(|_| has_labels)),
            ("Pending", Some(bar.pending)),
            ("Reserved", Some(bar.reserved)),
            ("Killable", Some(bar.killable)),
            ("Ideal share", bar.ideal),
        ];
        let mut rows: Vec<Row> =
            amounts.into_iter().filter_map(|(name, amount)| Some(row(name, self.words.axis.write(amount?)))).collect();
        if queue.is_leaf() {
            let masters = self.words.size(queue.holdings[partition].masters);
            let master_limit = self.words.size(self.scheduler.master_limit(id, partition).for_queue);
            rows.push(row("Used by AMs", format!("{masters} of a limit of {master_limit}")));
            let limit = self.scheduler.user_limit(id, partition).limit;
            rows.extend(queue.users(partition).take(super::MOST_ROWS).map(|(user, used)| {
                let name = &self.words.scenario.users[user];
                let limit = self.words.size(self.scheduler.weigh(limit, self.scheduler.user_weight(id, user)));
                row(format!("Used by {name}"), format!("{} of a limit of {limit}", self.words.size(used)))
            }));
        }
        let (settings, share) = (self.scheduler.settings(), &queue.settings.shares[partition]);
        let (guarantee, maximum) = (Configured::guarantee(settings, share), Configured::maximum(settings, share));
        match guarantee.plain() {
            Some((weight, Basis::Weight)) => rows.push(row("Weight", number(weight))),
            Some(_) => {}
            None => rows.push(row("Guarantee as set", guarantee.describe(settings))),
        }
        let given = queue.holdings[partition].guarantee.memory;
        if let Some(asked) = guarantee.absolute_memory().filter(|&asked| asked > given + 1) {
            rows.push(row("Cut down to fit", format!("{}% of its memory", given * 100 / asked)));
        }
        if maximum.plain().is_none() {
            rows.push(row("Maximum as set", maximum.describe(settings)));
        }
        let title = match self.scheduler.partitions()[partition].label.as_str() {
            "" if has_labels => "On nodes without a label".to_owned(),
            "" => "Share".to_owned(),
            label => format!("On label {label}"),
        };
        section(&title, rows)
    }

    /// The settings that differ from Hadoop's defaults, as they stand after any refresh.
    fn rules(&self, id: QueueId) -> Section {
        let queue = &self.scheduler.queues()[id];
        let settings = &queue.settings;
        let heeds_priority =
            |id: QueueId| self.scheduler.queues()[id].settings.child_order == ChildOrder::PriorityUtilization;
        let remark = if queue.parent.is_some_and(heeds_priority) { "" } else { ", which its parent ignores" };
        let order = match settings.app_order {
            _ if !queue.is_leaf() => heeds_priority(id).then_some("by priority, then by use"),
            AppOrder::Fifo => None,
            AppOrder::Fair { size_based_weight: false } => Some("fair"),
            AppOrder::Fair { size_based_weight: true } => Some("fair, favouring large apps"),
        };
        let admission = &settings.admission;
        let lifetime =
            |name, seconds: i64| (seconds > 0).then(|| row(name, span(seconds.min(u32::MAX.into()) as u64 * 1000)));
        let has_acls = self.scheduler.settings().admission.acls_enabled;
        let weights = admission.user_weights.entries().iter().take(super::MOST_ROWS);
        let creation = admission.creation.as_ref().map(|creation| match creation.kind {
            CreationKind::Flexible => "as apps need them, with weights",
            CreationKind::Legacy { .. } => "for mapped apps, with a guarantee while its own lasts",
        });
        let lacks_guarantee = queue.is_managed_leaf() && !queue.holdings[PartitionId::DEFAULT].is_entitled;
        let origin = if lacks_guarantee { "a template, without its guarantee for now" } else { "a template" };
        let rows = [
            creation.map(|how| row("Creates queues", how)),
            queue.created.map(|_| row("Created from", origin)),
            has_acls.then(|| row("Its own ACL admits", wording::acl(&admission.submitters))),
            (admission.parallel_apps < i32::MAX).then(|| row("Most apps at once", admission.parallel_apps.to_string())),
            lifetime("Longest lifetime", admission.maximum_lifetime),
            lifetime("Default lifetime", admission.default_lifetime),
            (settings.priority != 0).then(|| row("Priority", format!("{}{remark}", settings.priority))),
            order.map(|order| row("Order", order)),
            settings
                .default_label
                .as_deref()
                .filter(|label| !label.is_empty())
                .map(|label| row("Default label", label)),
            (settings.maximum_allocation != self.scheduler.settings().maximum_allocation)
                .then(|| row("Largest container", self.words.full_size(settings.maximum_allocation))),
            settings.preemption_disabled.then(|| row("Preempted", "never")),
        ];
        let weights = weights.map(|(user, weight)| row(format!("Weight of {user}"), weight.to_string()));
        section("Rules", rows.into_iter().flatten().chain(weights))
    }

    fn app_row(&self, id: AppId) -> Row {
        let state = match self.scheduler.app(id).map(|app| &app.attempt) {
            Some(attempt) if attempt.is_active => self.words.size(attempt.total(|holding| holding.used)),
            Some(attempt) if attempt.is_parked => "held back by a limit on parallel apps".to_owned(),
            _ => "held back by the AM limit".to_owned(),
        };
        let priority = self.scheduler.app(id).map(|app| app.priority).filter(|&priority| priority != 0);
        let state = priority.map(|priority| format!("priority {priority}, ")).unwrap_or_default() + &state;
        tinted_row(self.words.palette.app(id), self.words.app(id), state)
    }
}
