//! A box that reports when it is left. Each report reruns the scenario, which a keystroke is not worth.

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: AttrValue,
    pub value: String,
    #[prop_or_default]
    pub longest: Option<usize>,
    #[prop_or_default]
    pub has_lines: bool,
    pub on_change: Callback<String>,
}

#[component]
pub fn Words(Props { name, value, longest, has_lines, on_change }: &Props) -> Html {
    let typed = use_mut_ref(|| None::<String>);
    let shown = typed.borrow().clone().unwrap_or_else(|| value.clone());
    let redraw = use_force_update();
    let oninput = Callback::from({
        let typed = typed.clone();
        move |event: InputEvent| {
            let lines = event.target_dyn_into::<HtmlTextAreaElement>().map(|area| area.value());
            typed.replace(lines.or_else(|| Some(event.target_dyn_into::<HtmlInputElement>()?.value())));
        }
    });
    let on_change = on_change.clone();
    let finish = Callback::from(move |()| {
        typed.take().into_iter().for_each(|words| on_change.emit(words));
        redraw.force_update();
    });
    let (onblur, onchange) = (finish.reform(|_| ()), finish.reform(|_| ()));
    html! {
        if *has_lines {
            <textarea aria-label={name} rows="3" value={shown} {oninput} {onblur} />
        } else {
            <input aria-label={name} maxlength={longest.map(|it| it.to_string())} value={shown} {oninput} {onblur} {onchange} />
        }
    }
}
