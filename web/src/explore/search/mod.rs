//! The Counterexample tab: the search, the shrinking, and what was found.

mod question;

use std::ops::Range;
use std::rc::Rc;

use headroom_analysis::units::{count, grouped};
use headroom_review::search::{Counterexample, Hit, Search};
use headroom_review::{Plan, View};
use headroom_scenario::load;
use headroom_wasm::Parcel;
use yew::prelude::*;

use self::question::{Asked, Question};
use super::jobs::{Attempt, Shrink};
use super::{Screen, Tabs};
use crate::batch::{State, use_batch};
use crate::controls::message;
use crate::document::{Action, Opened, save_file};
use crate::forms::Form;
use crate::sharing::{Exhibit, tables_button, use_exhibits};
use crate::watch::{ByPointer, Opening, Stage, Twin, use_run};

/// Attempts in one job.
const SHARE: u32 = 10;

#[component]
pub(super) fn Page(screen: &Screen) -> Html {
    let asked = use_state(|| None::<Result<Asked, String>>);
    let hit = use_state(|| None::<Shrink>);
    let ask = use_callback((asked.setter(), hit.setter()), |question, (asked, hit)| {
        asked.set(question);
        hit.set(None);
    });
    let valid = asked.as_ref().and_then(|asked| asked.as_ref().ok());
    let total = valid.map_or(0, |asked| asked.attempts);
    let searching =
        use_batch(valid.filter(|_| hit.is_none()).cloned(), total.div_ceil(SHARE) as usize, |asked, index| {
            let first = index as u32 * SHARE;
            Attempt(asked.search.0.clone(), first..(first + SHARE).min(asked.attempts))
        });
    let tried = searching.as_ref().map(|batch| batch.outputs()).unwrap_or_default();
    use_effect_with(first_hit(&tried).zip(valid.map(|asked| asked.search.clone())), {
        let hit = hit.setter();
        move |found: &Option<(Hit, ByPointer<Search>)>| {
            found.iter().for_each(|(found, search)| hit.set(Some(Shrink(search.0.clone(), found.clone()))));
        }
    });
    let shrinking = use_batch((*hit).clone(), 1, |job, _| job.clone());
    let found = shrinking.as_ref().and_then(|batch| batch.outputs().pop());

    let done: usize = tried.iter().map(|output| output.0.len()).sum();
    let is_fruitless = searching.as_ref().is_some_and(|it| it.state() == State::Done) && first_hit(&tried).is_none();
    html! {
        <>
            <main class="centre review explore">
                <Tabs />
                if let Some(batch) = &searching {
                    {batch.status(&format!("{} of {} tried", grouped(done as u64), count(total.into(), "scenario")))}
                }
                if let Some(batch) = &shrinking { {batch.status("Found one. Cutting it down…")} }
                if let Some(Err(mistake)) = &*asked {
                    <div class="absence" role="alert"><h2>{"This search cannot start yet"}</h2><p>{message(mistake)}</p></div>
                } else if is_fruitless {
                    <div class="absence" role="status"><h2>{Search::no_luck(total)}</h2></div>
                } else if let Some(found) = &found {
                    <Found key={Rc::as_ptr(found) as usize} found={ByPointer(found.clone())} form={screen.form.clone()} />
                } else if asked.is_none() {
                    <div class="absence">
                        <h2>{"When does this go wrong?"}</h2>
                        <p class="muted">{"Say what must hold, or how B must not be worse than A. The search keeps your settings and queues, tries small clusters and workloads until one shows the fault, and cuts that down until you can read it."}</p>
                    </div>
                }
            </main>
            <aside class="answers review-answers" aria-label="The scenario found">
                if let Some(found) = &found {
                    <div class="panel-head"><h2>{"The scenario"}</h2><span class="muted">{found.size.words()}</span></div>
                    <pre class="found-text" tabindex="0">{&found.scenario}</pre>
                }
            </aside>
            <Question cluster={screen.form.cluster.clone()} {ask} />
        </>
    }
}

/// A hit counts once all attempts before it are done, so the answer is that of the command line.
fn first_hit(tried: &[Rc<(Range<u32>, Option<Hit>)>]) -> Option<Hit> {
    let unbroken = tried.iter().zip(0..).take_while(|(output, index)| output.0.start == index * SHARE);
    unbroken.filter_map(|(output, _)| output.1.clone()).next()
}

#[derive(Properties, PartialEq)]
struct FoundProps {
    found: ByPointer<Counterexample>,
    form: Form,
}

#[component]
fn Found(FoundProps { found: ByPointer(found), form }: &FoundProps) -> Html {
    let opening = Opening::at(found.moment, found.subject);
    let sides = View { sides: [1, 2], seed: None };
    let picture = use_memo((), |()| {
        let opening = Rc::new(opening.clone());
        if found.has_variants {
            let scenarios = Twin::scenarios(&Plan::of_variants(&found.scenario, sides.sides).ok()?, None)?;
            let moment = headroom_analysis::view::Moment::end_of(opening.moment.at);
            let openings = ByPointer(Rc::new([Opening { moment, ..Opening::default() }.into(), opening]));
            Some(
                html! { <div class="side-by-side"><Twin {scenarios} {openings} shows_clusters=true on_rest={|_| ()} /></div> },
            )
        } else {
            Some(
                html! { <Preview scenario={Rc::new(Parcel::of(&mut load(&found.scenario).scenario?))} {opening} form={form.clone()} /> },
            )
        }
    });
    let opening = if found.has_variants { Opening { selection: sides.to_string(), ..opening } } else { opening };
    let (opened, saved) = (found.scenario.clone(), found.clone());
    let open = form.dispatch.reform(move |_| {
        Action::open(Opened { text: opened.clone().into(), opening: opening.clone(), ..Opened::default() })
    });
    html! {
        <>
            <section class="survey" aria-label="Counterexample">
                <header>
                    <p class="muted">{found.origin()}</p>
                    <span class="buttons">
                        <button class="button" onclick={move |_| save_file("counterexample.toml", &saved.scenario)}>{"Save"}</button>
                        <button class="button primary" onclick={open}>{"Open it"}</button>
                    </span>
                    <h2 class="fault">{message(&found.fault)}</h2>
                </header>
            </section>
            {(*picture).clone()}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    scenario: Rc<Parcel>,
    opening: Rc<Opening>,
    form: Form,
}

#[component]
fn Preview(PreviewProps { scenario, opening, form }: &PreviewProps) -> Html {
    let run = use_run(scenario.clone(), opening.clone());
    use_exhibits(vec![Exhibit { name: "", run: run.clone() }]);
    html! { <>{tables_button()}<Stage {run} form={form.clone()} is_plain=true /></> }
}
