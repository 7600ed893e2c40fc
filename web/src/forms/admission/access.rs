//! Access control lists, with a box each for the users and the groups that Hadoop parts by a space.

use headroom_scenario::catalog::{Setting, queue, yarn};
use yew::prelude::*;

use super::mappings;
use crate::controls::Entry;
use crate::forms::Form;
use crate::forms::fields::labelled;

pub fn summary(form: &Form) -> String {
    if form.cluster.scenario.settings.admission.acls_enabled { "enforced" } else { "off" }.into()
}

pub fn rows(form: &Form, picker: Html, path: &str) -> Html {
    html! {
        <>
            {form.global_row(&yarn::ACLS_ENABLED)}
            {picker}
            {list(form, &queue::SUBMIT_ACL, path)}
            {list(form, &queue::ADMINISTER_ACL, path)}
            if path != "root" { {form.row(&(&queue::PRIORITY_ACL, queue::PRIORITY_ACL.of_queue(path)))} }
            {mappings::groups(form)}
        </>
    }
}

fn list(form: &Form, setting: &'static Setting, path: &str) -> Html {
    let (field, is_root) = (setting.of_queue(path), path == "root");
    let written = form.written(&field).unwrap_or_else(|| if is_root { "*" } else { "" }.into());
    let (users, groups) = written.split_once(' ').unwrap_or((&written, ""));
    let sides = [users, groups].map(|names| names.trim().to_owned());
    let side = |(place, noun): (usize, &str)| {
        let (name, value, sides) =
            (format!("{noun} that {}", setting.title.to_lowercase()), sides[place].clone(), sides.clone());
        let on_edit = form.setter(&field).reform(move |(typed, gesture): (String, _)| {
            let mut sides = sides.clone();
            sides[place] = typed.split([',', ' ']).filter(|name| !name.is_empty()).collect::<Vec<_>>().join(",");
            // Without a list, root lets everyone in.
            let is_needed = is_root || sides.iter().any(|names| !names.is_empty());
            (if is_needed { sides.join(" ") } else { String::new() }, Some(gesture))
        });
        labelled(
            &name.clone(),
            setting.meaning,
            html! { <Entry {name} {value} placeholder="none" is_words=true {on_edit} /> },
        )
    };
    html! { <>{for ["Users", "Groups"].into_iter().enumerate().map(side)}{form.remarks(|other| *other == field)}</> }
}
