//! All lessons and puzzles, and how far the reader has come.

use yew::prelude::*;

use super::course::{self, CHAPTERS};
use super::progress::Progress;
use crate::controls::{Icon, assign};
use crate::examples::{description, title};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub open: Callback<AttrValue>,
    pub notice: Html,
}

#[component]
pub fn List(Props { open, notice }: &Props) -> Html {
    let is_forgetting = use_state_eq(|| false);
    let forget = assign(&is_forgetting, false).reform(|_| course::all().for_each(Progress::forget));
    let finished = course::all().filter(|text| Progress::of(text).is_finished()).count();
    let is_begun = course::all().any(|text| Progress::of(text).is_begun());
    let next = course::all().find(|text| !Progress::of(text).is_finished());
    html! {
        <main class="syllabus">
            <div>
                {notice.clone()}
                <header>
                    <h2>{"Learn the scheduler in an hour"}</h2>
                    <p>
                        {"Many people share one cluster of machines. In Hadoop, a part named YARN decides whose work runs, \
                          and whose must wait or die. Each lesson takes a few minutes: you predict what it will do, watch, \
                          and then change something. You need to know nothing about it."}
                    </p>
                    <div class="course-start">
                        if let Some(text) = next {
                            <button class="button primary" onclick={open.reform(move |_| text.into())}>
                                {if is_begun { format!("Continue: {}", title(text)) } else { "Start the first lesson".into() }}
                                {Icon::Right.html()}
                            </button>
                        } else {
                            <button class="button primary" data-opens="gallery">{"Now try the examples"}{Icon::Right.html()}</button>
                        }
                        <span class="muted figures">{format!("{finished} of {} done", course::all().count())}</span>
                    </div>
                </header>
                for chapter in CHAPTERS {
                    <section aria-label={chapter.name}>
                        <h3>{chapter.name}{" "}<span class="muted">{chapter.about}</span></h3>
                        <ol>{for chapter.texts.iter().map(|text| card(text, open))}</ol>
                    </section>
                }
                <footer class="muted">
                    {"Your progress stays in this browser."}
                    if *is_forgetting {
                        <button class="button" onclick={forget}>{"Yes, forget it all"}</button>
                        <button class="button quiet" onclick={assign(&is_forgetting, false)}>{"Keep it"}</button>
                    } else if is_begun {
                        <button class="button quiet" onclick={assign(&is_forgetting, true)}>{"Forget it"}</button>
                    }
                </footer>
            </div>
        </main>
    }
}

fn card(text: &'static str, open: &Callback<AttrValue>) -> Html {
    let (progress, number) = (Progress::of(text), course::standing(text).map_or(0, |(_, number, _)| number));
    let state = match (progress.is_finished(), progress.points) {
        (false, _) => progress.is_begun().then(|| "Begun".into()),
        (true, 0) => Some("Done".into()),
        (true, points) => Some(format!("{points} points")),
    };
    html! {
        <li>
            <button class={classes!("card", progress.is_finished().then_some("finished"))} onclick={open.reform(move |_| text.into())}>
                <span class="tick figures" aria-hidden="true">if progress.is_finished() { {Icon::Check.html()} } else { {number} }</span>
                <strong>{title(text)}</strong>
                <span class="state">{state}</span>
                <span class="about">{description(text)}</span>
            </button>
        </li>
    }
}
