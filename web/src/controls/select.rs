use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub name: AttrValue,
    pub value: String,
    /// Each value with its label. A `value` that is not among them is offered too.
    pub options: Vec<(String, String)>,
    #[prop_or_default]
    pub is_invalid: bool,
    pub on_choose: Callback<String>,
}

#[component]
pub fn Select(Props { name, value, options, is_invalid, on_choose }: &Props) -> Html {
    let node = use_node_ref();
    // Once a person has chosen, the `selected` attribute no longer counts.
    use_effect({
        let (node, value) = (node.clone(), value.clone());
        move || node.cast::<HtmlSelectElement>().into_iter().for_each(|select| select.set_value(&value))
    });
    let stray = options.iter().all(|(offered, _)| offered != value).then_some((value, value));
    let options = options.iter().map(|(value, label)| (value, label)).chain(stray);
    let onchange = on_choose.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <select ref={node} class="select" aria-label={name} aria-invalid={is_invalid.to_string()} {onchange}>
            {for options.map(|(value, label)| html!(<option value={value.clone()}>{label}</option>))}
        </select>
    }
}
