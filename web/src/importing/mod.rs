//! The dialogs that bring a cluster's files in, and take its settings home. Workers do the reading and writing.

mod export;
mod import;
pub mod jobs;
mod report;
mod sources;
mod trace;

use yew::platform::spawn_local;
use yew::prelude::*;

pub use self::export::Export;
pub use self::import::Import;
use crate::top_bar::copy;

#[derive(PartialEq, Properties)]
struct CodeProps {
    name: &'static str,
    text: AttrValue,
    /// What is shown, if not all of it.
    #[prop_or_default]
    excerpt: Option<AttrValue>,
}

/// Text to take elsewhere.
#[component]
fn Code(CodeProps { name, text, excerpt }: &CodeProps) -> Html {
    let copied = use_state(|| None::<(AttrValue, bool)>);
    let outcome = copied.as_ref().filter(|(what, _)| what == text).map(|&(_, has_worked)| has_worked);
    let onclick = {
        let text = text.clone();
        move |_| {
            let (text, copied) = (text.clone(), copied.setter());
            spawn_local(async move { copied.set(Some((text.clone(), copy(&text).await))) });
        }
    };
    let is_patch = text.starts_with("--- ");
    let line = |line: &str| {
        let class =
            [('+', "added"), ('-', "removed")].into_iter().find(|&(sign, _)| is_patch && line.starts_with(sign));
        html! { <span class={class.map(|(_, class)| class)}>{line}</span> }
    };
    html! {
        <div class="takeaway">
            <pre tabindex="0" role="group" aria-label={*name}>{for excerpt.as_ref().unwrap_or(text).split_inclusive('\n').map(line)}</pre>
            <button class="button" aria-label={format!("Copy {name}")} {onclick}>
                <span aria-live="polite">{outcome.map_or("Copy", |has_worked| if has_worked { "Copied" } else { "Select it by hand" })}</span>
            </button>
        </div>
    }
}

fn working(what: &str) -> Html {
    html! { <p class="under-way" role="status"><progress aria-label={what.to_owned()} />{what}{"… Close this to cancel."}</p> }
}
