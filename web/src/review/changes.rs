//! What differs between A and B, and the controls that change B.

use std::rc::Rc;

use headroom_analysis::units::count;
use headroom_review::wording::setting_title;
use headroom_review::{Plan, Variant};
use headroom_scenario::Section;
use headroom_scenario::catalog::{self, Kind, Scope, Setting, own, workload};
use headroom_scenario::edit::{Change, Difference, List, differences};
use yew::prelude::*;

use super::words::badge;
use crate::controls::{Entry, Icon, Select, code, icon_button};
use crate::document::{Gesture, Part};
use crate::forms::{Form, control_for, global_settings};
use crate::watch::ByPointer;

#[derive(Properties, Clone, PartialEq)]
pub struct Props {
    pub form: Form,
    pub offered: ByPointer<Vec<Variant>>,
    pub sides: [usize; 2],
    pub plan: Option<Rc<Plan>>,
    pub choose: Callback<[usize; 2]>,
}

#[component]
pub fn Changes(props: &Props) -> Html {
    let Props { form, offered, sides, plan, .. } = props;
    let found =
        use_memo(plan.clone(), |plan| plan.as_ref().map(|it| differences(&it.sides[0].text, &it.sides[1].text)));
    let changes = offered.0.get(sides[1]).map(Variant::changes).unwrap_or_default();
    let all = found.as_deref().unwrap_or_default();
    let of_a = all.iter().filter(|difference| changes.iter().all(|change| change.key != difference.key));

    let is_about_runs = |it: &Setting| it.scope == Scope::Top && ![&own::RELEASE, &own::VENDOR].contains(&it);
    let settings: Vec<_> = global_settings().filter(|it| !is_about_runs(it) && it.default.is_some()).collect();
    let options = settings.iter().enumerate().map(|(index, setting)| (index.to_string(), setting.title.to_owned()));
    let options: Vec<_> = [(String::new(), "Change a setting in B…".into())].into_iter().chain(options).collect();
    let on_choose = props.on(move |props, index: String| {
        if let Some(setting) = index.parse().ok().and_then(|index: usize| settings.get(index)) {
            let key =
                if setting.scope == Scope::Policy { format!("policy.{}", setting.key) } else { setting.property() };
            props.write(None, Some(format!("{key}={}", other_value(setting, &props.form))), None);
        }
    });
    let on_edit = props.on(|props, (typed, _): (String, Gesture)| {
        if !typed.trim().is_empty() {
            props.write(None, Some(typed), None);
        }
    });
    html! {
        <section class="part" aria-label="What differs">
            <div class="part-head">
                <h2>{"What differs"}</h2>
                if found.is_some() { <span class="muted">{count(all.len() as u64, "setting")}</span> }
            </div>
            {for changes.iter().enumerate().map(|(index, change)| props.card(index, change, found.as_deref()))}
            {for of_a.map(fixed_card)}
            <div class="add-change">
                <Select name="Change a setting in B" value="" {options} {on_choose} />
                <Entry name="Any override for B" value="" placeholder="or type nodes.0.count=12" is_words=true waits=true {on_edit} />
            </div>
            if form.checked.has_errors() {
                <p class="remarks error">{"The text has a mistake, so this shows the last version without one."}</p>
            }
        </section>
    }
}

impl Props {
    fn on<E>(&self, handle: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let props = self.clone();
        Callback::from(move |event| handle(&props, event))
    }

    /// Replaces, removes or adds one of B's overrides. If B is the scenario as written, it becomes a new variant.
    fn write(&self, position: Option<usize>, written: Option<String>, gesture: Option<Gesture>) {
        let [a, b] = self.sides;
        let mut overrides = self.offered.0.get(b).map(|variant| variant.overrides.clone()).unwrap_or_default();
        overrides.splice(position.map_or(overrides.len()..overrides.len(), |it| it..it + 1), written);
        let variant = b.checked_sub(1).unwrap_or(self.form.count(List::Variants));
        self.form.edit(Part::Other, gesture, move |document| {
            if b == 0 {
                document.add(List::Variants);
            }
            if b == 0 && variant == 0 {
                document.set(&workload::VARIANT_NAME.of(Section::Variant(0)), "Changed")?;
            }
            document.set_variant(variant, &overrides)
        });
        if b == 0 {
            self.choose.emit([a, variant + 1]);
        }
    }

    fn card(&self, position: usize, Change { key, field, value }: &Change, found: Option<&[Difference]>) -> Html {
        let difference = found.map(|all| all.iter().find(|difference| difference.key == *key));
        let setting = field.as_ref().and_then(catalog::describe);
        let title = setting.map(|it| it.title).or(difference.flatten().and_then(setting_title)).unwrap_or("Setting");
        let in_a = difference.map(|difference| difference.map_or(Some(value), |it| it.values[0].as_ref()));
        let written_key = key.clone();
        let set = self.on(move |props, (typed, gesture): (String, Option<Gesture>)| {
            props.write(Some(position), (!typed.trim().is_empty()).then(|| format!("{written_key}={typed}")), gesture);
        });
        let name = format!("{title} in B");
        let control = match setting {
            Some(setting) => control_for(setting, &name, value.clone(), false, set),
            None => {
                html! { <Entry {name} value={value.clone()} on_edit={set.reform(|(typed, it)| (typed, Some(it)))} /> }
            }
        };
        let remove = self.on(move |props, _| props.write(Some(position), None, None));
        html! {
            <div key={key.clone()} class="change">
                <h3>{title}{icon_button(Icon::Close, format!("Stop changing {key}"), Some(remove))}</h3>
                {key_line(key)}
                <p>{badge(0)}if let Some(in_a) = in_a { {shown(in_a)} } else { <span /> }{badge(1)}{control}</p>
            </div>
        }
    }
}

/// A difference that is A's doing.
fn fixed_card(difference: &Difference) -> Html {
    let [a, b] = difference.values.each_ref().map(|value| shown(value.as_ref()));
    html! {
        <div key={difference.key.clone()} class="change">
            <h3>{setting_title(difference).unwrap_or("Setting")}</h3>
            {key_line(&difference.key)}
            <p>{badge(0)}{a}{badge(1)}{b}</p>
        </div>
    }
}

fn key_line(key: &str) -> Html {
    let short = [catalog::PREEMPTION_PREFIX, catalog::SCHEDULER_PREFIX].into_iter().find_map(|it| key.strip_prefix(it));
    html! { <div class="muted" title={key.to_owned()}>{code(&short.map_or(key.into(), |short| format!("…{short}")))}</div> }
}

fn shown(value: Option<&String>) -> Html {
    html! { <span>{value.map_or("not set", String::as_str)}</span> }
}

/// A switch starts flipped, and a choice at another. A number starts as it is.
fn other_value(setting: &Setting, form: &Form) -> String {
    let present = form.value(setting, &setting.field());
    let choices = if setting.kind == Kind::Flag { &["true", "false"] } else { setting.choices() };
    choices.iter().find(|choice| !choice.eq_ignore_ascii_case(&present)).map_or(present.clone(), |&it| it.into())
}
