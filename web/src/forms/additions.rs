//! The forms of the events that add nodes or a queue.

use headroom_scenario::catalog::{self, Scope};
use headroom_scenario::edit::added_nodes_field;
use headroom_scenario::{Action, sort_by_rank};
use headroom_scheduler::Millis;
use yew::prelude::*;

use super::Form;
use super::fields::{Described, actions, labelled};
use super::listing::details;
use super::tree::Tree;
use crate::controls::{Entry, Select};
use crate::document::Part;

pub fn added_nodes(event: usize) -> Vec<Described> {
    catalog::in_scope(Scope::Nodes).map(|setting| (setting, added_nodes_field(event, setting))).collect()
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub now: Callback<(), Millis>,
    pub on_added: Callback<MouseEvent>,
}

/// Asks for what cannot be changed in one place afterwards, and then writes the refresh.
#[component]
pub fn NewQueue(Props { form, now, on_added }: &Props) -> Html {
    let (name, parent) = (use_state_eq(|| "new".to_owned()), use_state_eq(|| "root".to_owned()));
    let tree = Tree::of(form);
    let parents = (0..tree.0.len()).filter(|&index| !tree.is_leaf(index));
    let options: Vec<_> = parents.map(|index| (tree.0[index].clone(), tree.0[index].clone())).collect();
    let add = form.on({
        let (name, parent, now, on_added) = ((*name).clone(), (*parent).clone(), now.clone(), on_added.clone());
        move |form, click| {
            let (name, parent, at) = (name.clone(), parent.clone(), now.emit(()));
            let events = &form.cluster.scenario.events;
            let is_in_force =
                |&index: &usize| events[index].at <= at && matches!(events[index].action, Action::Refresh(Ok(_)));
            let mut earlier: Vec<_> = (0..events.len()).filter(is_in_force).collect();
            sort_by_rank(&mut earlier, |&index| (events[index].at, index));
            form.edit(Part::Queues, None, move |document| document.add_queue_at(at, &earlier, &parent, &name));
            on_added.emit(click);
        }
    });
    let (value, chosen) = ((*name).clone(), (*parent).clone());
    let name = html!(<Entry name="Name" {value} is_words=true on_edit={move |(typed, _)| name.set(typed)} />);
    let parent = html!(<Select name="Under" value={chosen} {options} on_choose={move |path| parent.set(path)} />);
    details(
        "new queue",
        html! {
            <>
                {labelled("Name", "", name)}
                {labelled("Under", "Its siblings give up an equal share for it.", parent)}
                {actions(&[("Add it by a refresh", add)])}
            </>
        },
    )
}
