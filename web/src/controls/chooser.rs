use web_sys::{FileList, HtmlElement, HtmlInputElement};
use yew::prelude::*;

/// A hidden input to place, and a handler that opens the browser's dialog through it.
#[hook]
pub fn use_file_chooser(on_choose: Callback<FileList>) -> (Html, Callback<MouseEvent>) {
    let node = use_node_ref();
    let open = use_callback(node.clone(), |_, node| node.cast::<HtmlElement>().iter().for_each(HtmlElement::click));
    let onchange = move |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        input.files().into_iter().for_each(|files| on_choose.emit(files));
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
    };
    (html! { <input ref={node} type="file" multiple=true hidden=true {onchange} /> }, open)
}
