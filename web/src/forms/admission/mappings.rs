//! The rules that choose an app's queue, and the groups that they go by.

use headroom_analysis::units::count;
use headroom_scenario::catalog::{Setting, scheduler, yarn};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::or_none;
use crate::controls::Entry;
use crate::document::Part;
use crate::forms::Form;

const FIRST_JSON_RULE: &str = r#"{"rules": [
  {"type": "user", "matches": "*",
   "policy": "user",
   "fallbackResult": "skip"}
]}"#;

pub fn summary(form: &Form) -> String {
    let rules = form.cluster.scenario.settings.admission.mappings.len();
    or_none((rules > 0).then(|| count(rules as u64, "rule")).into_iter().collect())
}

pub fn rows(form: &Form, _: Html, _: &str) -> Html {
    let is_json = form.written(&scheduler::MAPPINGS_FORMAT.field()).is_some_and(|format| format == "json");
    html! {
        <>
            {form.global_row(&scheduler::MAPPINGS_FORMAT)}
            {form.global_row(&scheduler::MAPPINGS_OVERRIDE)}
            if is_json {
                {json(form)}
            } else {
                {lines(form, &scheduler::MAPPINGS, "Rule", ',', "as in u:ann:etl or g:dev:%user")}
                {lines(form, &yarn::APP_NAME_MAPPINGS, "Rule by app name", ',', "as in nightly:etl")}
            }
            {groups(form)}
        </>
    }
}

pub fn groups(form: &Form) -> Html {
    lines(form, &yarn::GROUPS, "Groups of user", ';', "as in ann=dev,ops")
}

/// A box for each entry of a list, and an empty one for the next.
fn lines(form: &Form, setting: &'static Setting, noun: &str, separator: char, placeholder: &'static str) -> Html {
    let (field, written) = (setting.field(), form.value(setting, &setting.field()));
    let entries: Vec<_> = written.split(separator).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect();
    let line = |place: usize| {
        let (mut all, field) = (entries.clone(), field.clone());
        all.push(String::new());
        let value = all[place].clone();
        let on_edit = form.on(move |form, (text, _): (String, _)| {
            let (mut all, field) = (all.clone(), field.clone());
            all[place] = text.trim().to_owned();
            all.retain(|entry| !entry.is_empty());
            form.edit(Part::Other, None, move |document| document.set(&field, &all.join(&separator.to_string())));
        });
        html! { <Entry name={format!("{noun} {}", place + 1)} {value} {placeholder} is_words=true waits=true {on_edit} /> }
    };
    html! {
        <div class="task-group entry-list" title={setting.meaning.replace('`', "")}>
            <h3>{setting.title}</h3>
            {for (0..=entries.len()).map(line)}
            {form.remarks(|other| *other == field)}
        </div>
    }
}

fn json(form: &Form) -> Html {
    let (setting, field) = (&scheduler::JSON_MAPPINGS, scheduler::JSON_MAPPINGS.field());
    let onchange =
        form.setter(&field).reform(|event: Event| (event.target_unchecked_into::<HtmlTextAreaElement>().value(), None));
    html! {
        <div class="task-group entry-list">
            <h3>{setting.title}</h3>
            <textarea
                aria-label={setting.title}
                aria-invalid={form.is_invalid(&field).to_string()}
                rows="12"
                spellcheck="false"
                placeholder={FIRST_JSON_RULE}
                value={form.value(setting, &field)}
                {onchange}
            />
            {form.remarks(|other| *other == field)}
        </div>
    }
}
