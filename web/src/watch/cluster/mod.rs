//! The cluster at whichever scale the worker chose. It is one tab stop, with a cursor of its own.

mod badges;
mod blocks;
mod canvas;
mod cursor;
mod legend;
mod line;
mod meter;
mod nodes;
mod racks;
mod sky;
mod tiles;

use gloo::utils::document;
use headroom_analysis::view::{Axis, Cluster, Subject};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

pub use self::badges::signal;
pub(super) use self::canvas::blank;
pub use self::legend::legend;
use self::racks::Racks;
use super::act_on;
use super::player::Action;
use crate::controls::reveal;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub cluster: Cluster,
    pub axis: Axis,
    pub selection: Option<Subject>,
    pub act: Callback<Action>,
}

/// What every scale needs to know in order to draw a thing.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    axis: Axis,
    selection: Option<Subject>,
    cursor: Option<Subject>,
}

impl Look {
    /// Something that a click or the cursor can select.
    fn spot(self, subject: Subject, class: Classes, style: String, label: String, content: Html) -> Html {
        let is_selected = self.selection == Some(subject);
        html! {
            <div key={spot_id(subject)} id={spot_id(subject)} role="option" aria-selected={is_selected.to_string()}
                class={classes!(class, (self.cursor == Some(subject)).then_some("cursor"))} {style}
                title={label.clone()} aria-label={label} data-subject={subject.to_string()}>
                {content}
            </div>
        }
    }
}

fn spot_id(subject: Subject) -> String {
    format!("spot-{subject}")
}

#[component]
pub fn ClusterView(Props { cluster, axis, selection, act }: &Props) -> Html {
    let wanted_cursor = use_state_eq(|| None);
    let grid = cursor::Grid::of(cluster);
    let cursor = wanted_cursor.and_then(|wanted| grid.find(wanted));
    use_effect_with(cursor, |cursor| {
        reveal(cursor.and_then(|place| document().get_element_by_id(&spot_id(place.subject))))
    });

    let onfocus = {
        let (setter, start) = (wanted_cursor.setter(), grid.start(*selection));
        move |focus: FocusEvent| {
            let is_by_keyboard = focus.target_unchecked_into::<Element>().matches(":focus-visible") == Ok(true);
            setter.set(start.filter(|_| is_by_keyboard));
        }
    };
    let onblur = {
        let setter = wanted_cursor.setter();
        move |_| setter.set(None)
    };
    let onkeydown = {
        let act = act.clone();
        move |event: KeyboardEvent| {
            let Some(cursor) = cursor else { return };
            match grid.moved(cursor, &event.key()) {
                Some(place) => wanted_cursor.set(Some(place)),
                None if event.key() == "Enter" => act.emit(Action::Select(Some(cursor.subject))),
                None => return,
            }
            event.prevent_default();
        }
    };
    let onclick = act_on(act, |click: MouseEvent| {
        let spot = click.target()?.dyn_into::<Element>().ok()?.closest("[data-subject]").ok()?;
        Some(Action::Select(spot.and_then(|spot| Subject::parse(&spot.get_attribute("data-subject")?))))
    });

    let look = Look { axis: *axis, selection: *selection, cursor: cursor.map(|cursor| cursor.subject) };
    let is_merged = cluster.is_merged();
    if !is_merged && cluster.nodes.is_empty() {
        return html! { <div class="absence muted">{"This cluster has no nodes."}</div> };
    }
    html! {
        <div class={classes!("cluster", is_merged.then_some("merged"))} role="listbox" aria-label="Cluster" tabindex="0"
            aria-activedescendant={look.cursor.map(spot_id)} {onfocus} {onblur} {onkeydown} {onclick}>
            if is_merged {
                <div class="overview">
                    if let Some(rooms) = &cluster.rooms { {tiles::draw(&cluster.tiles, rooms, look)} }
                    if !cluster.racks.is_empty() {
                        <Racks racks={cluster.racks.clone()} open={cluster.nodes.first().map(|node| node.id)}
                            has_lines={cluster.has_lines} {look} {act} />
                    }
                </div>
            }
            if !cluster.nodes.is_empty() { {nodes::draw(&cluster.nodes, cluster.has_promises, look)} }
        </div>
    }
}
