use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::document::Gesture;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub name: AttrValue,
    pub value: String,
    /// Shown after a bare number.
    #[prop_or_default]
    pub unit: &'static str,
    #[prop_or_default]
    pub placeholder: &'static str,
    #[prop_or_default]
    pub is_words: bool,
    #[prop_or_default]
    pub is_invalid: bool,
    /// Reports only on Enter or on leaving. A name needs that: half of it may be another's.
    #[prop_or_default]
    pub waits: bool,
    pub on_edit: Callback<(String, Gesture)>,
}

pub fn is_bare_number(text: &str) -> bool {
    text.trim_end().ends_with(|last: char| last.is_ascii_digit() || last == '.')
}

/// A text box that keeps what is being typed, however the scenario comes to spell it.
#[component]
pub fn Entry(props: &Props) -> Html {
    let typed = use_state(|| None::<String>);
    let gesture = use_mut_ref(Gesture::begin);
    // A value that changes without a keystroke comes from elsewhere, such as an undo, and wins.
    let seen = use_mut_ref(|| None);
    use_effect_with(((*typed).clone(), props.value.clone()), {
        let typed = typed.clone();
        move |(text, _)| {
            if seen.replace(text.clone()) == *text && text.is_some() {
                typed.set(None);
            }
        }
    });
    let shown = typed.as_ref().unwrap_or(&props.value).clone();
    let report = props.on_edit.reform({
        let gesture = gesture.clone();
        move |text| (text, *gesture.borrow())
    });
    let waits = props.waits;
    // An empty box is usually on the way to another value.
    let is_held_back = move |text: &str| waits || text.trim().is_empty();

    let oninput = {
        let (typed, report) = (typed.clone(), report.clone());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            typed.set(Some(text.clone()));
            if !is_held_back(&text) {
                report.emit(text);
            }
        }
    };
    let held_back = typed.as_ref().filter(|text| is_held_back(text)).cloned();
    let finish = Callback::from({
        let (typed, report, held_back) = (typed.clone(), report.clone(), held_back.clone());
        move |()| {
            typed.set(None);
            held_back.iter().for_each(|text| report.emit(text.clone()));
            *gesture.borrow_mut() = Gesture::begin();
        }
    });
    let onkeydown = {
        let (finish, is_reported) = (finish.clone(), held_back.is_none());
        let whole = shown.parse::<i64>().ok().filter(|_| !props.is_words);
        move |event: KeyboardEvent| match (event.key().as_str(), whole) {
            ("Enter", _) => finish.emit(()),
            ("Escape", _) => typed.set(None),
            (key @ ("ArrowUp" | "ArrowDown"), Some(whole)) => {
                event.prevent_default();
                typed.set(None);
                report.emit(whole.saturating_add(if key == "ArrowUp" { 1 } else { -1 }).to_string());
            }
            // The undo may come before the effect above has seen the keystroke that it undoes.
            _ if crate::keys::history_action(&event).is_some() && is_reported => typed.set(None),
            _ => {}
        }
    };
    html! {
        <label class={classes!("entry", props.is_words.then_some("words"))}>
            <input
                aria-label={&props.name}
                aria-invalid={props.is_invalid.to_string()}
                data-undoes-scenario={held_back.is_none().then_some("")}
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder={props.placeholder}
                value={shown.clone()}
                {oninput}
                {onkeydown}
                onblur={finish.reform(|_| ())}
            />
            if !props.unit.is_empty() && is_bare_number(&shown) { <span>{props.unit}</span> }
        </label>
    }
}
