//! The shell: it holds the document and places the three columns.

use std::cell::Cell;
use std::rc::Rc;

use headroom_review::View;
use yew::prelude::*;

use crate::document::{Action, Keeper, Opened, Place, Workspace};
use crate::document::{use_address_bar, use_drop_and_paste, use_keeper, use_loading};
use crate::editing;
use crate::forms::{Form, Playhead};
use crate::keys::{use_history_keys, use_letter};
use crate::lessons::{Lessons, use_learning, welcome};
use crate::panel::{Inputs, Layout, sheet_tabs};
use crate::review::{Compare, use_compared};
use crate::sharing::{Desk, use_extras};
use crate::top_bar::{Screen, TopBar};
use crate::watch::{ByPointer, Inspector, Opening, Run, Stage, use_run};

#[derive(Properties)]
pub struct Props {
    pub keeper: Keeper,
    /// Taken by the first render.
    pub first: Rc<Cell<Opened>>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.first, &other.first)
    }
}

/// It renders for every frame of a playing run, so all that it hands to the panels keeps its identity.
#[component]
pub fn App(Props { keeper, first }: &Props) -> Html {
    let workspace = use_reducer(|| Workspace::new(first.take()));
    let dispatch = use_callback(workspace.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let text = workspace.cluster.text.clone();
    let run = use_run(workspace.cluster.parcel.clone(), workspace.opening.clone());
    use_loading(&workspace, run.has_answered(), &dispatch);
    use_keeper(keeper, workspace.revision(), &dispatch);
    let (compared, on_move) = use_compared(&workspace.opening);
    let (is_learning, set_learning) = use_learning(&workspace.opening, &text);
    let screen = match compared {
        Some(_) => Screen::Compare,
        None if is_learning => Screen::Lessons,
        None => Screen::Workbench,
    };
    let in_lesson = use_state_eq(|| None);
    let on_step = use_callback(in_lesson.setter(), |step, in_lesson| in_lesson.set(step));
    let elsewhere = compared.clone().or((*in_lesson).clone());
    use_address_bar(text.clone(), &run, elsewhere.as_ref());
    use_history_keys(dispatch.clone());
    let (import, is_dropping) = use_drop_and_paste(&dispatch);

    let layout = use_state_eq(Layout::default);
    let arrange = use_callback(layout.setter(), |layout, setter| setter.set(layout));
    use_letter(
        "t",
        arrange.reform({
            let toggled = layout.with_toml_toggled();
            move |()| toggled
        }),
    );

    let latest = use_mut_ref(|| run.clone());
    latest.replace(run.clone());
    let now = use_callback((), {
        let latest = latest.clone();
        move |(), ()| latest.borrow().moment().at
    });
    let show = use_callback((on_move.clone(), set_learning), {
        let latest = latest.clone();
        move |screen, (on_move, set_learning)| {
            let run = latest.borrow().clone();
            run.pause();
            set_learning.emit(screen == Screen::Lessons);
            on_move.emit(
                (screen == Screen::Compare).then(|| Opening { selection: View::WORD.into(), ..Opening::default() }),
            );
        }
    });
    let current_run = use_callback((), {
        let latest = latest.clone();
        move |(), ()| latest.borrow().clone()
    });
    let place = use_callback((text.clone(), elsewhere), move |(), (text, elsewhere)| {
        Place::of(text.clone(), &latest.borrow()).or_in(elsewhere.as_ref())
    });
    let on_kill_app =
        use_callback(dispatch.clone(), |(app, at), dispatch| editing::kill_app(app, at, dispatch.clone()));
    let (select_app, select_queue) = (run.select_app.clone(), run.select_queue.clone());
    let playhead = Playhead { now, selected_app: run.selected_app(), select_app, select_queue };
    let checked = editing::use_advised(&workspace.checked, &workspace.cluster, run.has_answered());
    let form = Form { checked: checked.clone(), cluster: workspace.cluster.clone(), dispatch: dispatch.clone() };
    let banner = editing::use_banner(form.clone(), run.has_answered());
    let (origin, inbox) = (workspace.revision().origin.clone(), workspace.inbox.clone());
    let desk =
        Desk { origin, inbox, form: form.clone(), screen, show: show.clone(), run: current_run, place: place.clone() };
    let to_lessons = show.reform(|_| Screen::Lessons);
    let (extras, tour) = use_extras(desk, &run);

    html! {
        <div class={classes!("shell", layout.classes(), is_dropping.then_some("dropping"))}>
            <TopBar
                revision={workspace.revision().clone()}
                is_pending={checked.is_pending}
                can_undo={workspace.can_undo()}
                can_redo={workspace.can_redo()}
                keeper={keeper.clone()}
                dispatch={&dispatch}
                layout={*layout}
                arrange={&arrange}
                {import}
                {place}
                {screen}
                {show}
                {extras}
                may_fetch={run.has_answered()}
            />
            if let Some(notice) = &workspace.notice { {notice.html(dispatch.reform(|_| Action::Notify(None)))} }
            if compared.is_some() {
                <Compare {form} opening={ByPointer(workspace.opening.clone())} {on_move} />
            } else if is_learning {
                <Lessons {text} opening={ByPointer(workspace.opening.clone())} {dispatch} {on_step} />
            } else {
                <main class="centre">{tour}{banner}<Stage run={run.clone()} {form} /></main>
                <div class="sheet">
                    {sheet_tabs(*layout, &arrange, &checked)}
                    <ContextProvider<Run> context={run.clone()}>
                        <Inputs
                            checked={checked.clone()}
                            cluster={workspace.cluster.clone()}
                            layout={*layout}
                            {arrange}
                            dispatch={&dispatch}
                            {playhead}
                            may_fetch={run.has_answered()}
                        />
                    </ContextProvider<Run>>
                    <aside class="answers" aria-label="Details">
                        if workspace.opening.tour { {welcome(to_lessons)} }
                        <Inspector {run} {text} {on_kill_app} {dispatch} />
                    </aside>
                </div>
            }
        </div>
    }
}
