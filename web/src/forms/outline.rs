//! A long queue tree, which folds and is searched. Only the rows in view are drawn.

use std::collections::HashSet;
use std::rc::Rc;

use headroom_analysis::units::grouped;
use headroom_scenario::Severity;
use web_sys::Element;
use yew::prelude::*;

use super::Form;
use super::guarantees::short_capacity;
use super::listing::{matches, search_box};
use super::tree::{Tree, depth, queue_of, short_name};
use crate::controls::{Icon, clipped};

/// The height of the box, and what is drawn beyond each edge so that scrolling and the Tab key find it there.
const ROWS_IN_VIEW: usize = 10;
const MARGIN: usize = 6;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub tree: Rc<Tree>,
    /// Positions in the tree.
    pub open: Option<usize>,
    pub on_open: Callback<Option<usize>>,
}

#[component]
pub fn Outline(Props { form, tree, open, on_open }: &Props) -> Html {
    let query = use_state_eq(String::new);
    let unfolded = use_state(|| first_unfolded(tree));
    let (scroller, first) = (use_node_ref(), use_state_eq(|| 0));
    let rows = rows(tree, &query, &unfolded);
    let count = rows.len();

    // A queue that was just added or found may be in a folded branch, or out of view.
    let opened = open.and_then(|index| tree.0.get(index)).cloned();
    use_effect_with(opened, {
        let unfolded = unfolded.clone();
        move |path| {
            let above = path.iter().flat_map(|path| path.match_indices('.').map(|(dot, _)| path[..dot].to_owned()));
            unfolded.set(unfolded.iter().cloned().chain(above).collect());
        }
    });
    let place = rows.iter().position(|&index| Some(index) == *open);
    use_effect_with((*open, place.is_some(), (*query).clone()), {
        let scroller = scroller.clone();
        move |_| scroller.cast::<Element>().into_iter().for_each(|scroller| reveal(&scroller, place, count))
    });
    let onscroll = {
        let first = first.setter();
        move |event: Event| {
            let scroller = event.target_unchecked_into::<Element>();
            first.set((f64::from(scroller.scroll_top()) / row_height(&scroller, count)) as usize);
        }
    };

    let troubles: Vec<_> =
        form.checked.problems.iter().filter_map(|it| Some((queue_of(it.field.as_ref()?)?, it.severity()))).collect();
    let row = |(place, &index): (usize, &usize)| {
        let (path, is_open) = (&tree.0[index], Some(index) == *open);
        let (name, is_leaf) = (short_name(path), tree.is_leaf(index));
        let is_unfolded = !query.is_empty() || unfolded.contains(path);
        let is_its = |other: &str| {
            other.strip_prefix(&**path).is_some_and(|rest| rest.is_empty() || !is_unfolded && rest.starts_with('.'))
        };
        let trouble = troubles.iter().filter(|(other, _)| is_its(other)).map(|&(_, severity)| severity).min();
        let fold = {
            let (unfolded, path) = (unfolded.clone(), path.clone());
            move |_| unfolded.set(&*unfolded ^ &HashSet::from([path.clone()]))
        };
        html! {
            <li key={path.clone()} style={format!("--place: {place}; --depth: {}", (depth(path) - 1).min(8))}
                aria-level={depth(path).to_string()} aria-posinset={(place + 1).to_string()} aria-setsize={count.to_string()}>
                if is_leaf {
                    <span class="fold"><span class={classes!("swatch", form.cluster.palette.queue(path).class())} /></span>
                } else {
                    <button class="fold" aria-label={format!("Queues under {name}")} aria-expanded={is_unfolded.to_string()}
                        disabled={!query.is_empty()} onclick={fold}>
                        {if is_unfolded { Icon::Down } else { Icon::Right }.html()}
                    </button>
                }
                <button class="opener" title={path.clone()} aria-label={name.to_owned()} aria-expanded={is_open.to_string()}
                    onclick={on_open.reform(move |_| (!is_open).then_some(index))}>
                    {clipped(name)}
                </button>
                if let Some(severity) = trouble {
                    <span class={if severity == Severity::Error { "trouble error" } else { "trouble" }} role="img"
                        aria-label="Has a problem">{Icon::Warning.html()}</span>
                }
                <span class="when">{short_capacity(form, path, "")}</span>
            </li>
        }
    };
    let from = (*first).min(count.saturating_sub(ROWS_IN_VIEW)).saturating_sub(MARGIN);
    html! {
        <>
            {search_box(&format!("Search {} queues", grouped(tree.0.len() as u64 - 1)), &query)}
            <div ref={scroller} class="outline" style={format!("--in-view: {ROWS_IN_VIEW}; --rows: {count}")} {onscroll}>
                <ul>{for rows.iter().enumerate().skip(from).take(ROWS_IN_VIEW + 2 * MARGIN).map(row)}</ul>
            </div>
            if count == 0 { <p class="remarks note">{"No queue has those words in its path."}</p> }
        </>
    }
}

/// As many whole levels as fit the box.
fn first_unfolded(tree: &Tree) -> HashSet<String> {
    let fits = |&levels: &usize| tree.0[1..].iter().filter(|path| depth(path) <= levels + 1).count() <= ROWS_IN_VIEW;
    let levels = (1..ROWS_IN_VIEW).take_while(fits).count();
    tree.0.iter().filter(|path| depth(path) <= levels).cloned().collect()
}

/// The positions of the queues that have a row. A search shows what it finds with all above that, folded or not.
fn rows(tree: &Tree, query: &str, unfolded: &HashSet<String>) -> Vec<usize> {
    let mut rows = Vec::new();
    if query.is_empty() {
        let mut folded_at = usize::MAX;
        for (index, path) in tree.0.iter().enumerate().skip(1) {
            if depth(path) <= folded_at {
                folded_at = if unfolded.contains(path) { usize::MAX } else { depth(path) };
                rows.push(index);
            }
        }
        return rows;
    }
    let mut needed_above = 0;
    for (index, path) in tree.0.iter().enumerate().skip(1).rev() {
        if depth(path) < needed_above || matches(query, &path["root.".len()..]) {
            needed_above = depth(path);
            rows.push(index);
        }
    }
    rows.reverse();
    rows
}

/// The stylesheet knows it, and makes it larger for a finger.
fn row_height(scroller: &Element, rows: usize) -> f64 {
    (f64::from(scroller.scroll_height()) / rows.max(1) as f64).max(1.0)
}

/// Scrolls as little as brings a row into view, or else to the top.
fn reveal(scroller: &Element, place: Option<usize>, rows: usize) {
    let height = row_height(scroller, rows);
    let top = place.map_or(0.0, |place| place as f64 * height);
    let lowest = top - (ROWS_IN_VIEW - 1) as f64 * height;
    scroller.set_scroll_top(f64::from(scroller.scroll_top()).clamp(lowest, top) as i32);
}
