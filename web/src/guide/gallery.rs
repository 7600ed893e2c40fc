//! Every example, with a thumbnail of its run.

use std::rc::Rc;

use yew::prelude::*;

use super::thumbnail::{self, Sketch, Thumbnail};
use super::{Props, Sheet};
use crate::batch::use_batch;
use crate::document::Action;
use crate::examples::{self, GROUPS, description, title};
use crate::forms::{matches, search_box};

fn all() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().flat_map(|group| group.examples).copied()
}

#[component]
pub fn Gallery(Props { desk, open }: &Props) -> Html {
    let query = use_state_eq(String::new);
    let sketch = |(): &(), number| Sketch { number, text: all().nth(number).unwrap_or_default().to_owned() };
    let batch = use_batch(Some(()), all().count(), sketch);
    let thumbnails = batch.as_ref().map(|batch| batch.outputs()).unwrap_or_default();
    let choose = use_callback((desk.form.dispatch.clone(), open.clone()), |text, (dispatch, open)| {
        dispatch.emit(Action::open(examples::opened(text)));
        open.emit(None);
    });

    let (mut numbers, mut sections) = (0.., Vec::new());
    for group in GROUPS {
        let is_found =
            |text| query.is_empty() || matches(&query, &[group.name, title(text), &description(text)].join(" "));
        let card = |(&text, number): (&&'static str, usize)| {
            let thumbnail = thumbnails.iter().find(|it| it.number == number).cloned();
            is_found(text).then(|| html! { <Card key={number} {text} {thumbnail} choose={&choose} /> })
        };
        let cards: Vec<_> = group.examples.iter().zip(&mut numbers).filter_map(card).collect();
        if !cards.is_empty() {
            sections.push(html! { <section key={group.name}><h3>{group.name}</h3><ul>{for cards}</ul></section> });
        }
    }
    html! {
        <Sheet title="Gallery" class="gallery" {open}>
            <div class="lead">
                {search_box(&format!("Search {} examples", all().count()), &query)}
                <p class="muted">{"Each picture is a whole run: memory by queue over time, with a cross for kills and evictions."}</p>
                {batch.map(|batch| batch.status(&format!("{} of {} drawn", thumbnails.len(), all().count())))}
            </div>
            if sections.is_empty() { <p class="muted">{"No example has those words."}</p> }
            <div>{for sections}</div>
        </Sheet>
    }
}

#[derive(PartialEq, Properties)]
struct CardProps {
    text: &'static str,
    thumbnail: Option<Rc<Thumbnail>>,
    choose: Callback<&'static str>,
}

#[component]
fn Card(&CardProps { text, ref thumbnail, ref choose }: &CardProps) -> Html {
    html! {
        <li>
            <button onclick={choose.reform(move |_| text)}>
                {thumbnail::draw(thumbnail.as_deref())}
                <strong>{title(text)}</strong>
                <span>{description(text)}</span>
                <small class="muted figures">{thumbnail.as_ref().map(|it| it.summary.clone())}</small>
            </button>
        </li>
    }
}
