//! A review's sentences, with each name in its queue's hue.

use headroom_analysis::Tint;
use headroom_review::Scope;
use headroom_review::text::{Span, Text};
use yew::prelude::*;

use crate::document::Cluster;
use crate::watch::unbroken;

pub fn words(text: &Text, cluster: &Cluster) -> Html {
    let span = |span: &Span| match span {
        Span::Strong(words) => html! { <strong>{unbroken(words)}</strong> },
        Span::Of(scope) => html! { <b class={classes!("named", tint(scope, cluster).class())}>{span.words()}</b> },
        Span::Literal(words) => html! { <b class="literal">{words}</b> },
        Span::Plain(_) | Span::Link { .. } => html! { {unbroken(span.words())} },
    };
    text.0.iter().map(span).collect()
}

/// Grey for a user, and for a class whose jobs go to several queues.
pub fn tint(wanted: &Scope, Cluster { scenario, palette, .. }: &Cluster) -> Tint {
    match wanted {
        Scope::Queue(_) => {
            let leaf = palette.leaves().iter().find(|&path| Scope::Queue(path.clone()).answers_to(wanted));
            leaf.map_or(Tint::OTHER, |path| palette.queue(path))
        }
        Scope::App(name) => {
            let apps = scenario.apps.ids().filter(|&app| headroom_review::app_scope(scenario, app) == name);
            let shared = |first: Tint, next: Tint| if first.hue == next.hue { first } else { Tint::OTHER };
            apps.map(|app| palette.app(app)).reduce(shared).unwrap_or(Tint::OTHER)
        }
        Scope::Cluster | Scope::User(_) => Tint::OTHER,
    }
}

pub fn badge(side: usize) -> Html {
    let name = if side == 0 { "A" } else { "B" };
    html! { <b class={classes!("side", name)}>{name}</b> }
}
