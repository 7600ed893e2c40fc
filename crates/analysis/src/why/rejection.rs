//! Why was it rejected, or why did it fail?

use headroom_scenario::catalog::{queue, scheduler, yarn};
use headroom_scheduler::{AppEvent, AppId, InvalidRequest, QueueId, Rejection, Resources};

use super::case::{Case, figure, many, number};
use super::explanation::line;
use super::fixes::{Aim, Goal};
use super::keys::{Knob, quoted};
use super::waiting::Cause;
use super::{Change, Explanation, Key, Mark, Table};
use crate::phrase;
use crate::units::grouped;
use crate::view::Axis;

impl Case<'_> {
    /// The case is the cluster at that decision.
    pub fn explain_end(self, app: AppId, event: AppEvent, tasks_done: u32) -> Explanation {
        let goal = Goal { app, at: self.now, aim: Aim::Tasks { group: None, count: tasks_done + 1 } };
        let question = if let AppEvent::Fail(_) = event { "Why did it fail?" } else { "Why was it rejected?" };
        self.refusal(app, event).pursuing(goal).asking(question)
    }

    pub fn refusal(self, app: AppId, event: AppEvent) -> Cause {
        let words = self.words;
        let placed = self.scheduler.app(app).map(|app| app.queue);
        let leaf = placed.or_else(|| self.scheduler.find_queue(&self.destination(app)).ok()).unwrap_or(QueueId::ROOT);
        let told = Explanation::new("rejected", phrase!["It ", words.app_event(event, app), "."]);
        let cause = match event {
            AppEvent::Reject(Rejection::ByMapping(_)) => self.unmapped(app, told),
            AppEvent::Reject(Rejection::NotCreated(parent, obstacle)) => self.not_created(app, parent, obstacle, told),
            AppEvent::Reject(Rejection::Unmapped(leaf)) => self.named_managed_leaf(app, leaf, told),
            AppEvent::Reject(Rejection::Forbidden(queue)) => self.forbidden(app, queue, told),
            AppEvent::Reject(Rejection::PriorityForbidden { queue, highest }) => {
                self.priority_forbidden(app, queue, highest, told)
            }
            AppEvent::Fail(request) | AppEvent::Reject(Rejection::InvalidMaster(request)) => {
                self.invalid(app, leaf, request, told)
            }
            AppEvent::Reject(Rejection::StoppedQueue(stopped)) => {
                let knob = self.knob(stopped, &queue::STATE);
                let start = knob.to(quoted("RUNNING"), format!("Start the queue {}", words.queue_name(stopped)));
                Cause::new(
                    "",
                    told.note("A stopped queue lets its running apps finish, and takes no new ones.")
                        .key(knob.is("STOPPED")),
                )
                .lead([start])
            }
            AppEvent::Reject(
                Rejection::QueueFull { queue: full, limit } | Rejection::UserFull { queue: full, limit },
            ) => {
                let is_of_user = matches!(event, AppEvent::Reject(Rejection::UserFull { .. }));
                let (all, own) =
                    (Knob::of(&scheduler::MAXIMUM_APPLICATIONS), self.queue_settings(full).maximum_applications);
                let knob =
                    if full == QueueId::ROOT { all.clone() } else { self.knob(full, &queue::MAXIMUM_APPLICATIONS) };
                let mut told = match own.filter(|&own| own >= 0 && full != QueueId::ROOT) {
                    Some(own) => told.key(knob.is(own)),
                    None => told.key(all.is(self.settings().maximum_applications)),
                };
                told = told.note(
                    "Waiting apps count as well as running ones. A queue that sets no limit gets its capacity’s share \
                     of the cluster’s.",
                );
                if is_of_user {
                    let factor = self
                        .knob(full, &queue::USER_LIMIT_FACTOR)
                        .is(number(self.queue_settings(full).user_limit_factor));
                    told = told
                        .note("One user may have minimum-user-limit-percent of that, times user-limit-factor.")
                        .key(factor);
                }
                let raise = |times: usize| {
                    let to = (limit.max(own.unwrap_or(1)).max(1) as usize * times).min(1_000_000);
                    knob.to(to, format!("Allow {} in {}", many(to, "app"), words.queue_name(full)))
                };
                Cause::new("", told).lead([2, 10, 1000].map(raise))
            }
            _ => {
                let leaves: Vec<_> =
                    self.leaves().filter(|&it| self.scheduler.ancestry(it).any(|above| above == leaf)).collect();
                let names = leaves.iter().take(6).map(|&it| self.scheduler.queues()[it].path.to_string().into());
                let more = (leaves.len() > 6).then(|| format!("{} more", leaves.len() - 6).into());
                let note = phrase![
                    "An app goes to the queue that it names, which must be a leaf: ",
                    crate::view::Phrase::list(names.chain(more)),
                    "."
                ];
                let send = |&to: &QueueId| {
                    let path = &self.scheduler.queues()[to].path;
                    self.app_change(app, "queue", quoted(path), format!("Submit it to {path}"))
                };
                return Cause::new("", told.note(note)).lead(leaves.iter().take(4).map(send));
            }
        };
        let submission = words.scenario.submission(app);
        if self.scheduler.map_app(&submission, &mut |_, _| {}) != Ok(None) {
            return cause.lead(self.keep_own_queue(app)).map(|told| self.with_mappings(app, told));
        }
        let placed = format!(
            "User {} submitted it to {}: an app goes to the queue that it names.",
            self.user(app),
            self.scheduler
                .find_queue(submission.queue)
                .map_or(submission.queue, |it| &self.scheduler.queues()[it].path)
        );
        cause.map(|told| told.note(placed))
    }

    fn invalid(self, app: AppId, leaf: QueueId, request: InvalidRequest, told: Explanation) -> Cause {
        match request {
            InvalidRequest::TooLarge { asked, maximum } => self.too_large((app, leaf), asked, maximum, told),
            InvalidRequest::LabelDenied(partition) => {
                let is_barred = |&queue: &QueueId| !self.queue_settings(queue).shares[partition].accessible;
                self.no_access(self.scheduler.ancestry(leaf).filter(is_barred).last().unwrap_or(leaf), partition)
            }
            InvalidRequest::UnknownLabel => {
                let told = told.note("A label exists only once a node carries it, so no queue’s share will help.");
                Cause::new("", told.tables([self.labels_table(leaf)]))
            }
        }
    }

    fn too_large(
        self,
        (app, leaf): (AppId, QueueId),
        asked: Resources,
        maximum: Resources,
        told: Explanation,
    ) -> Cause {
        let axis = Axis::all(self.settings()).find(|axis| axis.of(asked) > axis.of(maximum)).unwrap_or_default();
        let write =
            |amount: i64| if axis == Axis::Memory { grouped(amount as u64) + " MB" } else { axis.write(amount) };
        let (configured, step) =
            (axis.of(self.settings().maximum_allocation), axis.of(self.settings().minimum_allocation).max(1));
        let largest =
            self.scheduler.nodes().iter().filter(|node| node.is_up()).map(|node| axis.of(node.spec.size)).max();
        let (asked, permitted) = (axis.of(asked), axis.of(maximum));
        let of_queue = Some(axis.of(self.queue_settings(leaf).maximum_allocation)).filter(|&own| own < configured);
        let rounded = (asked + step - 1) / step * step;
        let mark = |bound: i64| if bound == permitted { Mark::Binds } else { Mark::of(bound >= asked) };
        let rows = [
            Some(line(Mark::Plain, "Asked for", write(asked))),
            (rounded != asked)
                .then(|| line(Mark::Plain, format!("Rounded up to steps of {}", write(step)), write(rounded))),
            matches!(axis, Axis::Memory | Axis::Vcores)
                .then(|| line(mark(configured), "The configured maximum", write(configured))),
            of_queue.map(|own| line(mark(own), "The queue’s maximum", write(own))),
            largest.map(|largest| line(mark(largest), "The largest node", write(largest))),
        ];
        let spec = &self.words.scenario.apps[app];
        let is_master = spec.master.is_some_and(|size| axis.of(size) == asked);
        let asker = if is_master { "Its AM" } else { "One of its tasks" };
        let told = Explanation {
            answer: format!(
                "{asker} asks for {}, and no container{} may have more than {}.",
                write(asked),
                if of_queue == Some(permitted) { " of its queue" } else { "" },
                write(permitted)
            )
            .into(),
            ..told
        };
        let figures = vec![figure(None, write(asked), "asked for"), figure(Some('>'), write(permitted), "permitted")];
        let mut told = told
            .with_figures(figures)
            .tables([Table::new("The size of one container", rows.into_iter().flatten().collect())]);
        let knob = Knob::of(if axis == Axis::Memory { &yarn::MAXIMUM_MEMORY } else { &yarn::MAXIMUM_VCORES });
        let is_configured = configured < asked && matches!(axis, Axis::Memory | Axis::Vcores);
        if is_configured {
            told = told.key(knob.is(configured));
        }
        let raises = of_queue.filter(|&own| own < asked).map(|_| self.raise_allocation(leaf, axis, rounded));
        let (keys, raises): (Vec<_>, Vec<_>) = raises.into_iter().flatten().unzip();
        told = keys.into_iter().fold(told, Explanation::key);
        if largest.is_some_and(|largest| largest < asked) {
            told = told.note("The largest node caps the maximum, whatever is configured, so no setting will help.");
        }
        let group = spec.tasks.iter().position(|tasks| tasks.size.memory == asked).filter(|_| !is_master);
        let key = group.map_or("am.memory".into(), |group| format!("tasks.{group}.memory"));
        let shrink = self.app_change(app, &key, format!("\"{permitted}MB\""), format!("Ask for {}", write(permitted)));
        Cause::new("", told)
            .lead(is_configured.then(|| knob.to(rounded, format!("Allow containers of {}", write(rounded)))))
            .lead(raises.into_iter().filter(|_| !is_configured))
            .lead((axis == Axis::Memory).then_some(shrink))
    }

    /// The key that sets a leaf's largest container, and the change that lets it have `amount` of one resource.
    fn raise_allocation(self, leaf: QueueId, axis: Axis, amount: i64) -> Option<(Key, Change)> {
        let own = self.queue_settings(leaf).maximum_allocation;
        let owner = self.scheduler.ancestry(leaf).take_while(|&it| self.queue_settings(it).maximum_allocation == own);
        let owner = owner.last()?;
        let title = format!("Allow containers of {} in {}", axis.write(amount), self.words.queue_name(owner));
        if !self.queue_settings(owner).lists_allocation {
            let setting = if axis == Axis::Memory { &queue::MAXIMUM_MEMORY } else { &queue::MAXIMUM_VCORES };
            let knob = self.knob(owner, setting);
            return Some((knob.is(axis.of(own)), knob.to(amount, title)));
        }
        let list = |raised: Option<Axis>| {
            let names =
                ["memory-mb", "vcores"].into_iter().chain(self.settings().custom_resources.iter().map(|it| &**it));
            let amounts = Axis::all(self.settings()).map(|it| if Some(it) == raised { amount } else { it.of(own) });
            let pairs = names.zip(amounts).filter(|&(_, amount)| amount > 0);
            pairs.map(|(name, amount)| format!("{name}={amount}")).collect::<Vec<_>>().join(",")
        };
        let knob = self.knob(owner, &queue::MAXIMUM_ALLOCATION);
        Some((knob.is(list(None)), knob.to(quoted(&list(Some(axis))), title)))
    }
}
