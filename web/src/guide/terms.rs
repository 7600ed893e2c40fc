//! Underlines the glossary's terms where they stand, and explains the one under the pointer.
//!
//! It uses the browser's highlights, which change no element, so no view needs to know of it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{body, document, document_element};
use wasm_bindgen::prelude::*;
use web_sys::{Element, MutationObserver, MutationObserverInit, Range};
use yew::prelude::*;

use super::glossary::{self, Term};
use crate::keys::use_page_event;

/// Where sentences stand. A term is underlined once in each.
const PROSE: &str = ".stage:not(.playing) .caption, .legend, .queue-row.head, .shell:not(:has(.playing)) .inspector, \
                     .banner, .tour, .lesson-words";
const NOT_PROSE: &str = "button, a, code, label, summary, h2";
const SHOW_TEXT: u32 = 4;
const SETTLE_MS: u32 = 300;
/// A link's notes can be of any length.
const MOST_BYTES: usize = 8000;
const CARD_WIDTH: f64 = 280.0;

#[wasm_bindgen]
extern "C" {
    type Highlight;
    /// Fails in a browser that has none.
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Result<Highlight, JsValue>;
    #[wasm_bindgen(method)]
    fn add(this: &Highlight, range: &Range);
    #[wasm_bindgen(js_namespace = ["CSS", "highlights"], js_name = set)]
    fn show(name: &str, highlight: &Highlight);
}

type Found = Vec<(&'static Term, Range)>;

pub fn on_screen() -> Found {
    let Ok(regions) = document().query_selector_all(PROSE) else { return Found::new() };
    (0..regions.length()).filter_map(|index| terms_in(&regions.item(index)?)).flatten().collect()
}

fn terms_in(region: &web_sys::Node) -> Option<Found> {
    let walker = document().create_tree_walker_with_what_to_show(region, SHOW_TEXT).ok()?;
    let (mut found, mut bytes_read) = (Found::new(), 0);
    while let Some(node) = walker.next_node().ok()? {
        let text = node.node_value()?;
        bytes_read += text.len();
        if bytes_read > MOST_BYTES {
            break;
        }
        for (term, bytes) in glossary::find(&text) {
            if found.iter().all(|(other, _)| *other != term) && node.parent_element()?.closest(NOT_PROSE) == Ok(None) {
                let (range, units) = (Range::new().ok()?, |end: usize| text[..end].encode_utf16().count() as u32);
                range.set_start(&node, units(bytes.start)).and(range.set_end(&node, units(bytes.end))).ok()?;
                found.push((term, range));
            }
        }
    }
    Some(found)
}

#[component]
pub fn Terms() -> Html {
    let (found, card) = (use_mut_ref(Found::new), use_state_eq(|| None));
    use_effect_with((), {
        let found = found.clone();
        move |()| {
            let watcher = Watcher::start(Rc::new(move || {
                found.replace(on_screen());
                if let Ok(highlight) = Highlight::new() {
                    found.borrow().iter().for_each(|(_, range)| highlight.add(range));
                    show("term", &highlight);
                }
            }));
            move || drop(watcher)
        }
    });
    let point = || {
        let (found, card) = (found.clone(), card.setter());
        move |event: &Event| card.set(event.dyn_ref().and_then(|pointer| card_under(pointer, &found.borrow())))
    };
    use_page_event("pointermove", point());
    use_page_event("pointerdown", point());
    use_page_event("keydown", point());
    use_page_event("pointercancel", point());
    html! {
        if let Some((term, style)) = &*card {
            <p class="term-card" role="tooltip" style={style.clone()}><b>{term.name}</b>{" "}{term.meaning}</p>
        }
    }
}

/// The term, and where its card goes.
fn card_under(pointer: &MouseEvent, found: &Found) -> Option<(&'static Term, String)> {
    let target = pointer.target()?.dyn_into::<Element>().ok()?;
    let (x, y) = (f64::from(pointer.client_x()), f64::from(pointer.client_y()));
    let near = found
        .iter()
        .filter(|(_, range)| range.start_container().is_ok_and(|text| text.parent_element().as_ref() == Some(&target)));
    let (term, word) = near
        .map(|(term, range)| (*term, range.get_bounding_client_rect()))
        .find(|(_, word)| (word.left()..word.right()).contains(&x) && (word.top()..word.bottom()).contains(&y))?;
    let (width, height) = (f64::from(document_element().client_width()), f64::from(document_element().client_height()));
    let left = word.left().min(width - CARD_WIDTH - 8.0).max(8.0);
    let (edge, gap) = if y < height / 2.0 { ("top", word.bottom()) } else { ("bottom", height - word.top()) };
    Some((term, format!("width:{CARD_WIDTH}px;left:{}px;{edge}:{}px", left as i32, gap as i32 + 6)))
}

/// Acts at once, and then soon after the page has changed.
struct Watcher {
    observer: MutationObserver,
    _on_change: Closure<dyn Fn()>,
}

impl Watcher {
    fn start(act: Rc<dyn Fn()>) -> Option<Self> {
        act();
        let pending = Rc::new(RefCell::new(None));
        let on_change = Closure::<dyn Fn()>::new(move || {
            let (act, finished) = (act.clone(), Rc::downgrade(&pending));
            pending.borrow_mut().get_or_insert_with(|| {
                Timeout::new(SETTLE_MS, move || {
                    let _timer = finished.upgrade().map(|pending| pending.take());
                    act();
                })
            });
        });
        let observer = MutationObserver::new(on_change.as_ref().unchecked_ref()).ok()?;
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_child_list(true);
        options.set_character_data(true);
        observer.observe_with_options(&body(), &options).ok()?;
        Some(Self { observer, _on_change: on_change })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
