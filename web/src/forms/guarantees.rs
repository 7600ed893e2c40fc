//! The bar that shares a parent's guarantee among its children.

use headroom_analysis::units::memory;
use headroom_scenario::catalog::queue::CAPACITY;
use headroom_scenario::edit::{capacity_field, in_brackets};
use web_sys::Element;
use yew::prelude::*;

use super::Form;
use super::amounts::Stake;
use super::fields::actions;
use super::tree::short_name;
use super::unit::tidy;
use crate::document::{Gesture, Part};

/// With more, the handles would cover the bar.
const MOST_HANDLES: usize = 12;

/// A bar for the default partition, and one for each label that the queues have a share of.
pub fn guarantee_bars(form: &Form, children: &[String], are_under_root: bool) -> Html {
    let of_label = |label: &String| {
        let is_shared = children.iter().any(|path| form.written(&capacity_field(path, label)).is_some());
        let share = form.on({
            let label = label.clone();
            move |form, _| {
                let (label, scheduler) = (label.clone(), form.cluster.scheduler());
                let size = scheduler.partitions().entries().find(|(_, it)| it.label == label);
                let size = size.map(|(partition, _)| scheduler.partition_size(partition)).unwrap_or_default();
                let whole = in_brackets(size, &scheduler.settings().custom_resources);
                form.edit(Part::Queues, None, move |document| document.share_label(&label, &whole));
            }
        });
        html! {
            if is_shared {
                <p class="label-heading">{format!("of label {label}")}</p>
                {guarantee_bar(form, children, label)}
            } else if are_under_root {
                <p class="label-heading">{format!("No queue has a share of label {label}.")}</p>
                {actions(&[("Share it equally", share)])}
            }
        }
    };
    let labels = form.cluster.scenario.partitions.iter().skip(1).map(|partition| of_label(&partition.label));
    html! { <>{guarantee_bar(form, children, "")}{for labels}</> }
}

/// A queue's capacity in a few letters. Of a value in brackets, that is the memory that it comes to.
pub fn short_capacity(form: &Form, path: &str, label: &str) -> String {
    let (stake, written) = (Stake { form, path, label }, form.value(&CAPACITY, &capacity_field(path, label)));
    match written.parse::<f64>() {
        Ok(percent) => format!("{}%", (percent * 10.0).round() / 10.0),
        Err(_) if stake.has_amounts() => stake.holding().map(|it| memory(it.guarantee.memory)).unwrap_or_default(),
        Err(_) => written,
    }
}

fn guarantee_bar(form: &Form, children: &[String], label: &str) -> Html {
    let written: Vec<_> = children.iter().map(|path| form.value(&CAPACITY, &capacity_field(path, label))).collect();
    let are_percentages =
        written.iter().all(|text| text.parse::<f64>().is_ok_and(|size| (0.0..=100.0).contains(&size)));
    let are_alike = are_percentages || written.iter().all(|text| text.ends_with('w'));
    let guarantee = |path: &str| Stake { form, path, label }.holding().map_or(0.0, |it| it.guarantee.memory as f64);
    let size = |(path, text): (&String, &String)| match are_alike {
        true => text.trim_end_matches('w').parse().ok().filter(|size: &f64| size.is_finite() && *size > 0.0),
        false => Some(guarantee(path)),
    };
    let sizes: Vec<f64> = children.iter().zip(&written).map(|child| size(child).unwrap_or(0.0)).collect();
    // Percentages and amounts that fall short leave a gap.
    let least = match children.first().and_then(|path| path.rsplit_once('.')) {
        _ if are_percentages => 100.0,
        Some((parent, _)) if !are_alike => guarantee(parent),
        _ => 0.0,
    };
    let whole = sizes.iter().sum::<f64>().max(least).max(f64::MIN_POSITIVE);

    let mut start = 0.0;
    let shares = children.iter().enumerate().map(|(index, path)| {
        let (before, size) = (start, sizes[index]);
        start += size;
        let text = short_capacity(form, path, label);
        let next = children.get(index + 1).filter(|_| are_percentages && children.len() <= MOST_HANDLES);
        html! {
            <>
                <span
                    class={classes!("share", form.cluster.palette.queue(path).class())}
                    style={format!("width: {}%", size / whole * 100.0)}
                    title={format!("{}: {text}", short_name(path))}
                >
                    {(size / whole >= 0.04 * text.len() as f64 + 0.02).then_some(text.clone())}
                </span>
                if let Some(next) = next {
                    <Handle
                        form={form.clone()}
                        paths={[path.clone(), next.clone()]}
                        label={label.to_owned()}
                        sizes={[size, sizes[index + 1]]}
                        {before}
                        {whole}
                    />
                }
            </>
        }
    });
    html! { <div class="guarantees">{for shares}</div> }
}

#[derive(Properties, PartialEq)]
struct Props {
    form: Form,
    /// The queues on either side. What one gains, the other loses.
    paths: [String; 2],
    label: String,
    sizes: [f64; 2],
    /// The sum of the shares to their left.
    before: f64,
    whole: f64,
}

#[component]
fn Handle(Props { form, paths, label, sizes: [left, right], before, whole }: &Props) -> Html {
    let (left, both, before, whole) = (*left, left + right, *before, *whole);
    let drag = use_mut_ref(|| None::<Gesture>);
    let give = form.on({
        let (fields, drag) = (paths.each_ref().map(|path| capacity_field(path, label)), drag.clone());
        move |form, wanted: f64| {
            let ([left, right], share) = (fields.clone(), tidy(wanted.round().clamp(0.0, both)));
            form.edit(Part::Queues, *drag.borrow(), move |document| {
                document.set(&left, &share.to_string())?;
                document.set(&right, &tidy(both - share).to_string())
            });
        }
    });
    let onpointerdown = {
        let drag = drag.clone();
        move |event: PointerEvent| {
            event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
            drag.replace(Some(Gesture::begin()));
        }
    };
    let onpointermove = {
        let (drag, give) = (drag.clone(), give.clone());
        move |event: PointerEvent| {
            let bar = event.target_unchecked_into::<Element>().parent_element().filter(|_| drag.borrow().is_some());
            if let Some(bar) = bar.map(|bar| bar.get_bounding_client_rect()) {
                give.emit((f64::from(event.client_x()) - bar.left()) / bar.width() * whole - before);
            }
        }
    };
    let onlostpointercapture = move |_| _ = drag.take();
    let onkeydown = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" | "ArrowDown" => -1.0,
            "ArrowRight" | "ArrowUp" => 1.0,
            "PageDown" => -10.0,
            "PageUp" => 10.0,
            "Home" => -both,
            "End" => both,
            _ => return,
        };
        event.prevent_default();
        give.emit(left + step);
    };
    let of_label = if label.is_empty() { String::new() } else { format!(", on label {label}") };
    html! {
        <span
            class="handle"
            role="slider"
            tabindex="0"
            aria-label={format!("Guarantee of {}, against {}{of_label}", short_name(&paths[0]), short_name(&paths[1]))}
            aria-valuemin="0"
            aria-valuemax={tidy(both).to_string()}
            aria-valuenow={left.to_string()}
            style={format!("left: {}%", (before + left) / whole * 100.0)}
            {onpointerdown}
            {onpointermove}
            {onlostpointercapture}
            {onkeydown}
        />
    }
}
