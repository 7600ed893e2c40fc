//! Limits on parallel apps, lifetimes and users' weights.

use headroom_scenario::Field;
use headroom_scenario::catalog::{Setting, queue, scheduler};
use headroom_scheduler::settings::QueueAdmission;
use yew::prelude::*;

use super::{or_none, queues_where};
use crate::forms::Form;

/// The TOML tab has the rest.
const MOST_USERS: usize = 8;

pub fn summary(form: &Form) -> String {
    let settings = &form.cluster.scenario.settings.admission;
    let any = |holds: fn(&QueueAdmission) -> bool| !queues_where(form, &|queue| holds(&queue.admission)).is_empty();
    let of_users = settings.parallel_apps_per_user < i32::MAX || !settings.parallel_apps_by_user.entries().is_empty();
    let kinds = [
        (of_users || any(|it| it.parallel_apps < i32::MAX), "apps at once"),
        (any(|it| it.default_lifetime > 0 || it.maximum_lifetime > 0), "lifetimes"),
        (any(|it| it.has_weights), "user weights"),
    ];
    or_none(kinds.into_iter().filter(|&(is_set, _)| is_set).map(|(_, name)| name.into()).collect())
}

pub fn rows(form: &Form, picker: Html, path: &str) -> Html {
    let of_queue = |setting: &'static Setting| form.row(&(setting, setting.of_queue(path)));
    let limit = &scheduler::NAMED_USER_PARALLEL_APPS;
    html! {
        <>
            {form.global_row(&scheduler::USER_PARALLEL_APPS)}
            <div class="dependent">{per_user(form, limit, &|user| Field::property(limit.property().replace('*', user)))}</div>
            {picker}
            {for [&queue::PARALLEL_APPS, &queue::MAXIMUM_LIFETIME, &queue::DEFAULT_LIFETIME].map(of_queue)}
            {per_user(form, &queue::USER_WEIGHT, &|user| queue::USER_WEIGHT.of_label(path, user))}
        </>
    }
}

/// A row for each of the apps' users, those that have a value first.
fn per_user(form: &Form, setting: &'static Setting, field: &dyn Fn(&str) -> Field) -> Html {
    let (set, unset): (Vec<_>, Vec<_>) =
        form.cluster.scenario.users.iter().partition(|it| form.written(&field(it)).is_some());
    let mut shown: Vec<&String> = set.into_iter().chain(unset).take(MOST_USERS).collect();
    headroom_scheduler::sort::by(&mut shown, Ord::cmp);
    let row = |user: &String| {
        let (title, described) = (setting.title.replace("the user", user), (setting, field(user)));
        form.titled_row(&title, &described, form.control(&described, &title))
    };
    html! { {for shown.into_iter().map(row)} }
}
