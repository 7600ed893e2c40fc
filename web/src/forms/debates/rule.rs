//! The editor of a typed victim order.

use headroom_scenario::Problem;
use headroom_scenario::catalog::Setting;
use headroom_scenario::rule::{self, NAMES, Name};
use yew::prelude::*;

use crate::controls::{Entry, message};
use crate::forms::Form;
use crate::watch::OrderPreview;

/// The containers that have done the least work go first.
pub const EXAMPLE: &str = "container.age * container.size";

pub fn editor(form: &Form, setting: &'static Setting) -> Html {
    let (value, set) = (super::current(form, setting), form.setter(&setting.field()));
    let parsed = rule::parse(&value);
    let is_named = setting.choices().iter().any(|choice| choice.eq_ignore_ascii_case(value.trim()));
    let typed = if is_named { String::new() } else { value };
    let name = |name: &Name| {
        let longer = extended(&typed, name.name);
        html! {
            <li>
                <button title="Add it to the rule" onclick={set.reform(move |_| (longer.clone(), None))}>
                    <code>{name.name}</code>{" "}<span>{name.meaning}</span>
                </button>
            </li>
        }
    };
    html! {
        <div class="rule">
            <Entry name="Rule" value={typed.clone()} placeholder="Type a rule of your own" is_words=true
                is_invalid={parsed.is_err()} on_edit={set.reform(|(text, gesture)| (text, Some(gesture)))} />
            if let Err(problem) = &parsed { {mistake(&typed, problem)} }
            <details>
                <summary>{"What a rule can say"}</summary>
                <p>{message("The lowest key goes first, and a comma starts a key that breaks ties. A key may use \
                    `+ - * /`, comparisons, `&& || !`, `min(a, b)`, `max(a, b)` and these names.")}</p>
                <ul>{for NAMES.iter().map(name)}</ul>
            </details>
            if let Ok(order) = parsed { <OrderPreview {order} /> }
        </div>
    }
}

/// After a whole key, a name starts another.
fn extended(rule: &str, name: &str) -> String {
    let joint = if rule.ends_with(|last: char| last.is_alphanumeric() || last == ')') { ", " } else { " " };
    [rule, joint, name].concat()
}

fn mistake(rule: &str, problem: &Problem) -> Html {
    let pieces = problem
        .span
        .clone()
        .and_then(|span| Some([rule.get(..span.start)?, rule.get(span.clone())?, rule.get(span.end..)?]));
    html! {
        <div class="remarks error" role="alert">
            if let Some([before, wrong, after]) = pieces { <p><code>{before}<mark>{wrong}</mark>{after}</code></p> }
            <p>{message(&problem.to_string())}</p>
        </div>
    }
}
