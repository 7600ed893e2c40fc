//! The form that says what to look for.

use std::rc::Rc;

use headroom_review::search::{Aim, Harm, Search, USUAL_ATTEMPTS};
use headroom_review::{Variant, View, sides};
use headroom_scenario::limits::ATTEMPTS;
use yew::prelude::*;

use crate::controls::{Entry, Select, switch};
use crate::document::Cluster;
use crate::explore::{claim_options, measure_options};
use crate::forms::labelled;
use crate::watch::ByPointer;

#[derive(Clone, PartialEq)]
pub struct Asked {
    pub search: ByPointer<Search>,
    pub attempts: u32,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub cluster: Rc<Cluster>,
    /// Hears `None` when the scenario has changed under an answer.
    pub ask: Callback<Option<Result<Asked, String>>>,
}

#[derive(Clone)]
struct Draft {
    compares: bool,
    claim: String,
    measure: String,
    margin: String,
    /// Positions in [`sides`].
    a: Option<usize>,
    b: usize,
    keeps_nodes: bool,
    attempts: String,
}

#[component]
pub fn Question(Props { cluster, ask }: &Props) -> Html {
    let known =
        use_memo(cluster.clone(), |it| (sides(&it.text).unwrap_or_default(), claim_options(&it.text, "Start from…")));
    let (offered, claims) = &*known;
    let draft = use_state(|| Draft {
        compares: false,
        claim: claims[1].0.clone(),
        measure: "lost-work".into(),
        margin: String::new(),
        a: None,
        b: 0,
        keeps_nodes: false,
        attempts: USUAL_ATTEMPTS.to_string(),
    });
    use_effect_with(cluster.clone(), {
        let ask = ask.clone();
        move |_| ask.emit(None)
    });
    let entry =
        |name: &'static str, value: &String, placeholder: &'static str, field: fn(&mut Draft) -> &mut String| {
            let on_edit = edit(&draft, move |draft, (typed, _)| *field(draft) = typed);
            html! { <Entry {name} value={value.clone()} {placeholder} is_words={!placeholder.is_empty()} {on_edit} /> }
        };
    let first = View::first(offered.len()).sides;
    let mode = |compares: bool, title: &'static str| {
        let onclick = edit(&draft, move |draft, _| {
            (draft.a, draft.b) = if compares { (Some(first[0]), first[1]) } else { (None, 0) };
            draft.compares = compares;
        });
        html! { <button aria-pressed={(draft.compares == compares).to_string()} {onclick}>{title}</button> }
    };
    let names = || offered.iter().enumerate().map(|(position, side)| (position.to_string(), side.name.clone()));
    let nothing = (!draft.compares).then(|| (String::new(), "Nothing".to_owned()));
    let a = html! {
        <Select name="Side A" value={draft.a.map(|a| a.to_string()).unwrap_or_default()} options={nothing.into_iter().chain(names()).collect::<Vec<_>>()}
            on_choose={edit(&draft, |draft, chosen: String| draft.a = chosen.parse().ok())} />
    };
    let b = html! {
        <Select name="Side B" value={draft.b.to_string()} options={names().collect::<Vec<_>>()}
            on_choose={edit(&draft, |draft, chosen: String| draft.b = chosen.parse().unwrap_or(0))} />
    };
    let measure = html! {
        <Select name="Measure" value={draft.measure.clone()} options={measure_options()} on_choose={edit(&draft, |draft, chosen| draft.measure = chosen)} />
    };
    let keeps_nodes =
        switch("Keep my nodes", draft.keeps_nodes, edit(&draft, |draft, keeps| draft.keeps_nodes = keeps));
    let onclick = ask.reform({
        let (draft, known, cluster) = (draft.clone(), known.clone(), cluster.clone());
        move |_| {
            // On a phone the answer is above the form.
            gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
            Some(draft.asked(&cluster.text, &known.0))
        }
    });
    html! {
        <aside class="review-inputs explore-inputs" aria-label="What to look for">
            <div class="tabs"><h2>{"Find a scenario that"}</h2></div>
            <div class="forms">
                <section class="part" aria-label="The fault">
                    <div class="segmented">{mode(false, "Breaks a claim")}{mode(true, "Is worse in B")}</div>
                    if draft.compares {
                        {labelled("Measure", "What B is worse by.", measure)}
                        {labelled("By more than", "In the measure’s unit.", entry("By more than", &draft.margin, "as in 2m or 500", |it| &mut it.margin))}
                    } else {
                        {entry("Claim", &draft.claim, "as in am-kills = 0", |it| &mut it.claim)}
                        <Select name="Start from a claim" value="" options={claims.clone()} on_choose={edit(&draft, |draft, chosen| draft.claim = chosen)} />
                    }
                </section>
                if offered.len() > 1 {
                    <section class="part" aria-label="Sides">
                        {labelled(if draft.compares { "B" } else { "Broken by" }, "The variant that comes to harm.", b)}
                        {labelled(if draft.compares { "A" } else { "But met by" }, "The variant that does not.", a)}
                    </section>
                }
                <section class="part" aria-label="The search">
                    {labelled("Keep my nodes", "Draws only workloads.", keeps_nodes)}
                    {labelled("Scenarios to try", "It gives up after these.", entry("Scenarios to try", &draft.attempts, "", |it| &mut it.attempts))}
                    <button class="button primary" {onclick}>{"Find one"}</button>
                </section>
            </div>
        </aside>
    }
}

fn edit<E>(draft: &UseStateHandle<Draft>, change: impl Fn(&mut Draft, E) + 'static) -> Callback<E> {
    let draft = draft.clone();
    Callback::from(move |event| {
        let mut changed = (*draft).clone();
        change(&mut changed, event);
        draft.set(changed);
    })
}

impl Draft {
    fn asked(&self, text: &str, offered: &[Variant]) -> Result<Asked, String> {
        let harm = match self.compares {
            true if offered.len() < 2 => return Err("There is no B yet. Under Review, change a setting in B.".into()),
            true => Harm::worsens(self.measure.parse()?, Some(self.margin.trim()).filter(|it| !it.is_empty()))?,
            false => Harm::Breaks(self.claim.parse()?),
        };
        let attempts = self.attempts.trim().parse().ok().filter(|attempts| (1..=ATTEMPTS).contains(attempts));
        let attempts = attempts.ok_or(format!("A search tries from 1 to {ATTEMPTS} scenarios."))?;
        let side = |position: usize| offered.get(position).cloned().unwrap_or_default();
        let search = Search::new(text, vec![Aim { a: self.a.map(side), b: side(self.b), harm }], self.keeps_nodes);
        Ok(Asked { search: ByPointer(search.map_err(|problem| problem.to_string())?.into()), attempts })
    }
}
