//! The import dialog. Each file that arrives while it is open is read with those before it, and the result opens
//! behind it.

use std::cell::RefCell;
use std::rc::Rc;

use headroom_analysis::view::{Moment, Subject};
use headroom_import::{Arrivals, Joined, Options, Report};
use headroom_wasm::{Order, Pool};
use yew::platform::pinned::oneshot;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::sources::Sources;
use super::{jobs, report, trace, working};
use crate::document::{Action, Opened, Original};
use crate::examples::LONGEST_TITLE;
use crate::guide::{Props, Sheet};
use crate::watch::Opening;

/// What is asked for. Any change to it is read again.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Wish {
    files: Vec<Original>,
    /// How many of them came before the latest.
    older: usize,
    pub options: Options,
    joins: Option<bool>,
}

enum Outcome {
    None,
    Working,
    Failed(String),
    Done(Joined),
}

#[component]
pub fn Import(Props { desk, open }: &Props) -> Html {
    // What was on screen when the dialog opened.
    let before = use_memo((), |()| (desk.form.checked.text.clone(), desk.origin.clone()));
    let (wish, outcome) = (
        use_state_eq(Wish::default),
        use_state(|| if desk.inbox.is_empty() { Outcome::None } else { Outcome::Working }),
    );
    // The files that the scenario behind the dialog comes from, once it does.
    let accepted = use_mut_ref(|| None::<Vec<Original>>);
    use_effect_with(desk.inbox.clone(), {
        let (wish, accepted) = (wish.clone(), accepted.clone());
        move |inbox| {
            let new = inbox.take();
            if !new.is_empty() {
                let earlier = accepted.borrow().clone().unwrap_or_default();
                wish.set(Wish { older: earlier.len(), files: [earlier, new].concat(), ..(*wish).clone() });
            }
        }
    });
    // A scenario or a link needs no report, and opens by itself.
    let is_ours = use_mut_ref(|| true);
    use_effect_with(desk.origin.draft_id.clone(), {
        let (is_ours, open) = (is_ours.clone(), open.clone());
        move |_| _ = (!is_ours.replace(false)).then(|| open.emit(None))
    });
    let latest_draft = use_mut_ref(String::new);
    latest_draft.replace(desk.origin.draft_id.clone());

    use_effect_with((*wish).clone(), {
        let (before, outcome, dispatch) = (before.clone(), outcome.setter(), desk.form.dispatch.clone());
        move |wish| {
            let (wish, pool) = (wish.clone(), Rc::new(RefCell::new(Some(Pool::default()))));
            let waiting = Rc::downgrade(&pool);
            if !wish.files.is_empty() {
                outcome.set(Outcome::Working);
            }
            spawn_local(async move {
                let (scenario, earlier) = (before.0.to_string(), &before.1.originals);
                let Wish { files, older, options, joins } = wish;
                let (originals, new) = match (Original::read_all(earlier).await, Original::read_all(&files).await) {
                    (_, Ok(new)) if new.is_empty() => return,
                    (Ok(originals), Ok(new)) => (originals, new),
                    (Err(cause), _) | (_, Err(cause)) => return outcome.set(Outcome::Failed(cause)),
                };
                let all = [earlier.clone(), files.clone()].concat();
                let job = jobs::Read(Arrivals { scenario, originals, files: new, older, options, joins });
                let Some(pool) = waiting.upgrade().and_then(|pool| pool.borrow().clone()) else { return };
                let (send, receive) = oneshot::channel();
                pool.run(Order::new(&job, move |joined| _ = send.send(joined)));
                drop(pool);
                let Ok(joined) = receive.await else { return };
                // The worker may hold a large file's worth of memory, so it does not wait for the dialog to close.
                drop(waiting.upgrade().map(|pool| pool.take()));
                if let Some(opened) = joined.as_ref().ok().and_then(|joined| opened(joined, &all)) {
                    let opened = opened.prepared().await;
                    if waiting.strong_count() == 0 {
                        return;
                    }
                    let kept = files.into_iter().filter(|file| opened.originals.contains(file)).collect();
                    let replaces = accepted.replace(Some(kept)).map(|_| latest_draft.take());
                    is_ours.replace(true);
                    dispatch.emit(Action::open(Opened { replaces, ..opened }));
                }
                outcome.set(joined.map_or_else(Outcome::Failed, Outcome::Done));
            });
            move || drop(pool)
        }
    });

    let choices = use_mut_ref(Html::default);
    let choice = |name: &str, joins: bool, chosen: bool| {
        let onclick = crate::controls::assign(&wish, Wish { joins: Some(joins), ..(*wish).clone() });
        html! { <button aria-pressed={(joins == chosen).to_string()} {onclick}>{name}</button> }
    };
    let close = open.reform(|_| None);
    let shown = match &*outcome {
        Outcome::None => {
            html!(<p class="lead">{"Drop in whatever you have of your cluster. Nothing leaves this browser, and only scheduling settings are taken."}</p>)
        }
        Outcome::Working => working("Reading"),
        Outcome::Failed(cause) => report::verdict(false, report::NOT_OPENED, cause),
        Outcome::Done(Joined { report, joins, .. }) => html! {
            <>
                {report::summary(report)}
                if report.scenario.is_some() {
                    <div class="choices">
                        <button class="button primary" onclick={close}>{report::onward(report)}</button>
                        <div class="segmented" role="group" aria-label="Where the files go">
                            {choice("A new scenario", false, *joins)}{choice("Added to the open one", true, *joins)}
                        </div>
                    </div>
                }
            </>
        },
    };
    let done = if let Outcome::Done(joined) = &*outcome { Some(&joined.report) } else { None };
    let set_options = Callback::from({
        let wish = wish.clone();
        move |options| wish.set(Wish { options, ..(*wish).clone() })
    });
    // They stay while the files are read again, so that a menu keeps the focus.
    if let Some(report) = done {
        *choices.borrow_mut() = trace::choices(report, &wish.options, &set_options);
    }
    html! {
        <Sheet title="Import" class="importing" {open}>
            {shown}
            {choices.borrow().clone()}
            {for done.map(report::details)}
            <Sources dispatch={&desk.form.dispatch} is_first={matches!(*outcome, Outcome::None)} />
        </Sheet>
    }
}

/// A running cluster opens at the present, on an app that waits.
fn opened(Joined { report, kept, .. }: &Joined, all: &[Original]) -> Option<Opened> {
    let Report { scenario, present, .. } = report;
    let (text, originals) = (scenario.as_ref()?, kept.iter().map(|&index| all[index].clone()).collect::<Vec<_>>());
    let mut opened =
        Opened::playing(if text.starts_with('#') { text.clone() } else { format!("# {}\n{text}", title(&originals)) });
    if let Some(present) = present {
        let waiting = present.waiting.first().map(|&(app, _)| Subject::App(app));
        opened.opening = Opening::at(Moment::end_of(present.at), waiting);
    }
    Some(Opened { originals, ..opened })
}

fn title(files: &[Original]) -> String {
    let names: Vec<_> = files.iter().map(|file| file.name().replace(char::is_control, " ")).collect();
    let all = names.join(", ");
    match all.chars().count() <= LONGEST_TITLE {
        true => all,
        false => all.chars().take(LONGEST_TITLE - 1).chain(['…']).collect(),
    }
}
