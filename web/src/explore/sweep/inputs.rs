//! The form for the scenario's `[sweep]`.

use std::rc::Rc;

use headroom_review::sweep::{Axis, Setup, Sweep};
use headroom_scenario::catalog::{Kind, Scope, Setting, queue};
use headroom_scenario::limits;
use headroom_scenario::limits::SWEEP_AXES;
use yew::prelude::*;

use crate::controls::{Entry, Icon, Select, icon_button};
use crate::document::Action;
use crate::explore::{claim_options, measure_options};
use crate::forms::{Form, global_settings, labelled};

/// Past these, a queue's key can be typed.
const MOST_LEAVES: usize = 20;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub setup: Setup,
    pub sweep: Option<Rc<Sweep>>,
}

#[component]
pub fn Inputs(props: &Props) -> Html {
    let Props { form, setup, sweep } = props;
    let offers =
        use_memo(form.cluster.clone(), |cluster| (suggestions(form), claim_options(&cluster.text, "Add a goal…")));
    let prompt = if setup.axes.is_empty() { "Vary a setting…" } else { "Vary a second setting…" };
    let options: Vec<_> = [(String::new(), prompt.into())].into_iter().chain(offers.0.iter().cloned()).collect();
    let metrics: Vec<_> = sweep.iter().flat_map(|sweep| &sweep.metrics[..2]).map(ToString::to_string).collect();
    let measure = |(position, value): (usize, &String)| {
        let (name, metrics) = (["First measure", "Second measure"][position], metrics.clone());
        let on_choose = props.edit(move |setup, chosen: String| {
            setup.measures.splice(..setup.measures.len().min(2), metrics.clone());
            match metrics[1 - position] == chosen {
                true => setup.measures.swap(0, 1),
                false => setup.measures[position] = chosen,
            }
        });
        labelled(
            name,
            "The frontier is that of these two.",
            html! { <Select {name} value={value.clone()} options={measure_options()} {on_choose} /> },
        )
    };
    let goal = |(position, goal): (usize, &String)| {
        let on_edit = props.edit(move |setup, (typed, _): (String, _)| replace(&mut setup.goals, position, typed));
        let remove = props.edit(move |setup, _| replace(&mut setup.goals, position, String::new()));
        html! {
            <div class="goal">
                <Entry name={format!("Goal {}", position + 1)} value={goal.clone()} is_words=true waits=true {on_edit} />
                {icon_button(Icon::Close, format!("Remove the goal {goal}"), Some(remove))}
            </div>
        }
    };
    let on_edit = props.edit(|setup, (typed, _): (String, _)| {
        setup.seeds = typed.trim().parse().map_or(setup.seeds, |seeds: u32| seeds.min(limits::SEEDS as u32));
    });
    let seeds = html! { <Entry name="Seeds" value={setup.seeds.to_string()} waits=true {on_edit} /> };
    html! {
        <aside class="review-inputs explore-inputs" aria-label="What to sweep">
            <div class="tabs"><h2>{"What to vary"}</h2></div>
            <div class="forms">
                <section class="part" aria-label="Settings">
                    {for setup.axes.iter().enumerate().map(|(position, axis)| props.axis(position, axis))}
                    if setup.axes.len() < SWEEP_AXES {
                        <Select name="Vary a setting" value="" {options} on_choose={props.edit(|setup, axis| setup.axes.push(axis))} />
                    }
                    <p class="muted">{"Values are a range, as in 4..12 or 0..1 by 0.25, or a list with commas. Any key of an override will do."}</p>
                </section>
                <section class="part" aria-label="Measures">
                    {for metrics.iter().enumerate().map(measure)}
                    {labelled("Seeds", "Each point runs on these. With 0, it runs once as written.", seeds)}
                </section>
                <section class="part" aria-label="Goals">
                    <div class="part-head"><h2>{"Goals"}</h2></div>
                    {for setup.goals.iter().enumerate().map(goal)}
                    <Select name="Add a goal" value="" options={offers.1.clone()} on_choose={props.edit(|setup, goal| setup.goals.push(goal))} />
                    <p class="muted">{"The values that meet all goals are then checked on seeds that the search did not use."}</p>
                </section>
            </div>
        </aside>
    }
}

impl Props {
    fn edit<E>(&self, change: impl Fn(&mut Setup, E) + 'static) -> Callback<E> {
        let setup = self.setup.clone();
        self.form.dispatch.reform(move |event| {
            let mut setup = setup.clone();
            change(&mut setup, event);
            Action::Edit(
                Box::new(move |checked| setup.write(&checked.text).map_err(|problem| problem.to_string())),
                None,
            )
        })
    }

    fn axis(&self, position: usize, written: &str) -> Html {
        let (key, values) = written.split_once('=').map_or((written, ""), |(key, values)| (key.trim(), values.trim()));
        let entry = |part: usize, name: &str| {
            let parts = [key.to_owned(), values.to_owned()];
            let value = parts[part].clone();
            let on_edit = self.edit(move |setup, (typed, _): (String, _)| {
                let mut parts = parts.clone();
                parts[part] = typed;
                setup.axes[position] = parts.join("=");
            });
            html! { <Entry name={format!("{name} of setting {}", position + 1)} {value} is_words=true waits=true {on_edit} /> }
        };
        let axis = written.parse::<Axis>().ok();
        let remove = self.edit(move |setup, _| replace(&mut setup.axes, position, String::new()));
        html! {
            <div class="change">
                <h3>{axis.as_ref().map_or("Setting".into(), Axis::title)}{icon_button(Icon::Close, format!("Stop varying {key}"), Some(remove))}</h3>
                {entry(0, "Key")}
                {entry(1, "Values")}
                if let Some(axis) = axis { <span class="muted figures">{axis.values.join(" · ")}</span> }
            </div>
        }
    }
}

/// Empty text removes it.
fn replace(list: &mut Vec<String>, position: usize, text: String) {
    list.splice(position..=position, (!text.trim().is_empty()).then_some(text));
}

/// Axes to start from, each with its title.
fn suggestions(form: &Form) -> Vec<(String, String)> {
    let scenario = &form.cluster.scenario;
    let nodes = form.written(&headroom_scenario::catalog::own::NODE_COUNT.of(headroom_scenario::Section::Nodes(0)));
    let nodes: u64 = nodes.and_then(|count| count.parse().ok()).unwrap_or(1);
    let mut all = vec![(format!("nodes.0.count={}..{}", (nodes / 2).max(1), (nodes * 2).max(4)), "Nodes".to_owned())];
    all.extend((!scenario.classes.is_empty()).then(|| ("workloads.0.load=0.6..1.4".into(), "Load".into())));
    let mut settings: Vec<_> = global_settings().filter(|setting| setting.scope != Scope::Top).collect();
    settings.sort_by_key(|setting| setting.scope != Scope::Preemption);
    for setting in settings {
        let key = match setting.scope {
            Scope::Preemption => format!("preemption.{}", setting.key),
            Scope::Scheduler => format!("scheduler.{}", setting.key),
            Scope::Policy => format!("policy.{}", setting.key),
            _ => setting.property(),
        };
        let values = values_around(setting, &form.value(setting, &setting.field()));
        all.extend(values.map(|values| (format!("{key}={values}"), setting.title.to_owned())));
    }
    let scheduler = scenario.scheduler();
    for leaf in scheduler.queues().iter().filter(|queue| queue.is_leaf()).take(MOST_LEAVES) {
        for (setting, values) in [(&queue::CAPACITY, "10..90 by 20"), (&queue::USER_LIMIT_FACTOR, "1..5 by 1")] {
            all.push((
                format!("queues.{}.{}={values}", leaf.path, setting.key),
                format!("{} of {}", setting.title, leaf.name()),
            ));
        }
    }
    all
}

fn values_around(setting: &Setting, present: &str) -> Option<String> {
    match setting.kind {
        Kind::Flag => Some("false, true".into()),
        Kind::Number { .. } => present
            .parse()
            .ok()
            .map(|it: f64| if it <= 1.0 { "0.1..1".into() } else { format!("{}..{}", it / 2.0, it * 2.0) }),
        Kind::Whole { min, max } => present
            .parse()
            .ok()
            .map(|it: i64| format!("{}..{}", (it / 3).max(min.max(0)), it.saturating_mul(3).max(10).min(max))),
        Kind::Size { .. } => Some("1GB..8GB".into()),
        Kind::Time => Some("10s..1m".into()),
        _ => Some(setting.choices().join(", ")).filter(|_| setting.choices().len() > 1),
    }
}
