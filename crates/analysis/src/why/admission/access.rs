//! Rejections by an ACL.

use headroom_scenario::catalog::{queue, yarn};
use headroom_scheduler::settings::Acl;
use headroom_scheduler::{AppId, QueueId};

use crate::why::case::Case;
use crate::why::keys::{Knob, quoted};
use crate::why::waiting::Cause;
use crate::why::{Explanation, Line, Mark, Table};
use crate::{phrase, wording};

/// As Hadoop writes it, with one more user if there is one.
fn written(acl: &Acl, added: Option<&str>) -> String {
    let users: Vec<&str> = acl.users.iter().map(String::as_str).chain(added).collect();
    let text = if acl.is_open { "*".into() } else { format!("{} {}", users.join(","), acl.groups.join(",")) };
    if text == " " { text } else { text.trim_end().into() }
}

impl Case<'_> {
    pub(in crate::why) fn forbidden(self, app: AppId, nearest: QueueId, told: Explanation) -> Cause {
        let row = |queue: QueueId| {
            let lists = &self.queue_settings(queue).admission;
            let [submitters, administrators] = [&lists.submitters, &lists.administrators].map(wording::acl);
            Line {
                mark: Mark::Refuses,
                depth: 0,
                cells: vec![self.words.queue(queue), submitters.into(), administrators.into()],
            }
        };
        let is_registered = |&queue: &QueueId| self.scheduler.queues()[queue].is_registered();
        let known = self.scheduler.ancestry(nearest).find(is_registered).unwrap_or(nearest);
        let told = match known == nearest {
            true => told,
            false => told.note(
                "A template’s ACL counts for the app that creates the queue, and then not until the next refresh.",
            ),
        };
        let nearest = known;
        let rows = self.scheduler.ancestry(nearest).map(row).collect();
        let columns = ["Queue", "May submit", "May administer"].map(String::from).into();
        let (knob, list) = (self.knob(nearest, &queue::SUBMIT_ACL), &self.queue_settings(nearest).admission.submitters);
        let told = told
            .note(format!(
                "{} A place on either list of the queue, or of any queue above it, would do.",
                self.membership(app)
            ))
            .key(knob.is(quoted(&written(list, None))))
            .key(Knob::of(&yarn::ACLS_ENABLED).is(true))
            .tables([Table { columns, is_foremost: true, ..Table::new("Who is let in", rows) }]);
        let title = format!("Let {} submit to {}", self.user(app), self.words.queue_name(nearest));
        Cause::new("", told).lead([knob.to(quoted(&written(list, Some(self.user(app)))), title)])
    }

    pub(in crate::why) fn priority_forbidden(
        self,
        app: AppId,
        leaf: QueueId,
        highest: Option<i32>,
        told: Explanation,
    ) -> Cause {
        let (user, asked) = (self.user(app), self.words.scenario.apps[app].priority);
        let entry = |(acl, highest): &(Acl, i32)| {
            let users = if acl.is_open { "*".into() } else { acl.users.join(",") };
            let groups = if acl.groups.is_empty() { String::new() } else { format!(" group={}", acl.groups.join(",")) };
            format!("[user={users}{groups} max_priority={highest}]")
        };
        let knob = self.knob(leaf, &queue::PRIORITY_ACL);
        let entries: String = self.queue_settings(leaf).admission.priorities.iter().map(entry).collect();
        let note = format!(
            " It asks for priority {asked}. Once a queue has such a list, it turns away all who are not on it."
        );
        let told = told.note(phrase![self.membership(app), note]).key(knob.is(&entries));
        let allow = quoted(&format!("{entries}[user={user} max_priority={asked}]"));
        let lower = |highest| self.app_change(app, "priority", highest, format!("Ask for priority {highest}"));
        Cause::new("", told).lead([knob.to(allow, format!("Let {user} use priority {asked}"))]).lead(highest.map(lower))
    }
}
