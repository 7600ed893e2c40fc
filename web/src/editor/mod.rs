//! The TOML tab.

mod fold;
mod highlight;
mod lines;

use std::rc::Rc;

use headroom_scenario::Problem;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use self::fold::Folded;
use self::lines::{Lines, ROW_HEIGHT};
use crate::controls::{Icon, message};
use crate::document::{Action, Checked, Gesture, line_of};

/// Typing after a pause this long is a new step to undo.
const PAUSE_MS: f64 = 1000.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub checked: Rc<Checked>,
    pub dispatch: Callback<Action>,
    /// Each rise goes to the first problem.
    pub problem_visits: u32,
}

#[component]
pub fn Editor(Props { checked, dispatch, problem_visits }: &Props) -> Html {
    let node = use_node_ref();
    let scroll = use_state_eq(|| (0, 0));
    let typing = use_mut_ref(|| (Gesture::begin(), 0.0));

    let shown = use_memo(checked.clone(), |checked| Folded::of(checked.text.0.clone(), &checked.problems));
    use_effect_with(shown.text.clone(), {
        let node = node.clone();
        move |text| {
            node.cast().into_iter().for_each(|area| {
                show(&area, text);
                uncover_caret(&area, text);
            })
        }
    });
    let visit = Callback::from({
        let (node, shown) = (node.clone(), shown.clone());
        move |index: usize| {
            let span = shown.problems.get(index).and_then(|problem| problem.span.as_ref());
            if let (Some(area), Some(span)) = (node.cast::<HtmlTextAreaElement>(), span) {
                place_caret(&area, shown.text.get(..span.start).unwrap_or_default());
                area.focus().ok();
            }
        }
    });
    use_effect_with(*problem_visits, {
        let visit = visit.clone();
        move |&visits| {
            if visits > 0 {
                visit.emit(0);
            }
        }
    });

    let edited = shown.clone();
    let oninput = dispatch.reform(move |event: InputEvent| {
        let (gesture, last) = *typing.borrow();
        let gesture = if event.time_stamp() - last < PAUSE_MS { gesture } else { Gesture::begin() };
        typing.replace((gesture, event.time_stamp()));
        Action::Type(edited.unfold(&event.target_unchecked_into::<HtmlTextAreaElement>().value()).into(), gesture)
    });
    let onscroll = {
        let scroll = scroll.setter();
        move |event: Event| {
            let area = event.target_unchecked_into::<HtmlTextAreaElement>();
            scroll.set((area.scroll_left(), area.scroll_top()));
        }
    };
    let item = |(index, problem): (usize, &Problem)| {
        let place = line_of(problem, &checked.text);
        let icon = if lines::flag(problem).is_some() { Icon::Warning } else { Icon::Check };
        let words = html! { <>{icon.html()}<span><b>{place}</b>{message(&problem.to_string())}</span></> };
        html! {
            <li class={lines::flag(problem)}>
                if problem.span.is_some() {
                    <button onclick={visit.reform(move |_| index)}>{words}</button>
                } else {
                    <div>{words}</div>
                }
            </li>
        }
    };
    html! {
        <>
            <div class="editor">
                <Lines {shown} scroll={*scroll} />
                <textarea
                    ref={node}
                    aria-label="Scenario as TOML"
                    aria-invalid={checked.has_errors().to_string()}
                    data-undoes-scenario=""
                    wrap="off"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    {oninput}
                    {onscroll}
                />
            </div>
            if !checked.problems.is_empty() {
                <section class="problems" aria-label="Problems" tabindex="0">
                    <ul>{for checked.problems.iter().enumerate().map(item)}</ul>
                    if checked.has_errors() { <p>{"The picture shows the last cluster without mistakes."}</p> }
                </section>
            }
        </>
    }
}

/// Puts a text that came from elsewhere, such as an undo, into the box, with the caret where it differs.
fn show(area: &HtmlTextAreaElement, text: &str) {
    let (old, new) = (area.value(), text.replace("\r\n", "\n"));
    if old != new {
        area.set_value(&new);
        let same = new.char_indices().zip(old.chars()).find(|((_, new), old)| new != old);
        let same = same.map_or(new.floor_char_boundary(old.len()), |((at, _), _)| at);
        place_caret(area, &new[..same]);
    }
}

/// A mistake makes the list of problems grow, over the very line that is being typed.
fn uncover_caret(area: &HtmlTextAreaElement, text: &str) {
    let (Ok(true), Ok(Some(caret))) = (area.matches(":focus"), area.selection_end()) else { return };
    let before = text.encode_utf16().filter(|&unit| unit != u16::from(b'\r')).take(caret as usize);
    let row = before.filter(|&unit| unit == u16::from(b'\n')).count() as i32;
    area.set_scroll_top(area.scroll_top().max((row + 2) * ROW_HEIGHT - area.client_height()));
}

/// Puts the caret after `before`, which is the start of the text, and scrolls there if it is out of sight.
fn place_caret(area: &HtmlTextAreaElement, before: &str) {
    let position = before.encode_utf16().filter(|&unit| unit != u16::from(b'\r')).count() as u32;
    let (top, height) = (area.scroll_top(), area.client_height());
    area.set_selection_range(position, position).ok();
    let caret = before.matches('\n').count() as i32 * ROW_HEIGHT;
    let is_in_sight = (top..top + height - 2 * ROW_HEIGHT).contains(&caret);
    area.set_scroll_top(if is_in_sight { top } else { caret - height / 3 });
}
