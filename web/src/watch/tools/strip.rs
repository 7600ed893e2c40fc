//! The strip's buttons, and the card that is open.

use headroom_analysis::units::clock;
use headroom_scenario::edit::may_have_ghost;
use headroom_wasm::Progress;
use yew::prelude::*;

use super::acting::Acting;
use super::job::{Work, use_job};
use super::{Find, Haunt, Popover, Props, expectations, findings, ghost};
use crate::controls::assign;
use crate::keys::use_letter;
use crate::parts::{part, use_part};
use crate::watch::player::Action;
use crate::watch::run::ByPointer;

#[derive(Clone, Copy, PartialEq)]
enum Card {
    Findings,
    Expectations,
    Ghost,
    Acting,
}

/// Only [`super::Tools`] may call it, or the first picture would wait for it.
pub fn view(props: &Props) -> Html {
    html! { <Strip ..props.clone() /> }
}

#[component]
fn Strip(Props { run, form, is_timeline_open, show_ghost }: &Props) -> Html {
    let (card, cluster) = (use_state_eq(|| None), &form.cluster);
    // They go no further than the run does, so stopping that bounds them too.
    let reach = run.reach().map(|until| (cluster.clone(), until));
    let found = use_job(reach.clone(), |(cluster, until)| Find { scenario: cluster.parcel.clone(), until: *until });
    let forked = reach.filter(|_| run.shown.progress == Progress::Complete);
    let has_ghost = use_memo(cluster.clone(), |cluster| may_have_ghost(&cluster.text));
    let haunting = use_job(forked.filter(|_| *has_ghost), |(cluster, _)| Haunt(cluster.text.to_string()));
    let ghost = match &*haunting {
        Work::Done(ghost) => ghost.as_ref(),
        _ => None,
    };
    use_effect_with(ghost.and_then(|ghost| Some((ghost.at, ByPointer(ghost.run.as_ref().ok()?.timeline.clone())))), {
        let show_ghost = show_ghost.clone();
        move |timeline| show_ghost.set(timeline.clone())
    });

    let toggle = |which: Card| assign::<_, ()>(&card, (*card != Some(which)).then_some(which));
    let expects = *use_memo(cluster.clone(), |cluster| cluster.text.contains(headroom_scenario::EXPECT));
    let checker = use_part(expects, || part!(expecting: fn(expectations::Props) -> Html = expectations::view));
    let (is_open, toggle_checks) = (*card == Some(Card::Expectations), toggle(Card::Expectations));
    let checks = || expectations::Props { run: run.clone(), form: form.clone(), is_open, toggle: toggle_checks };
    let toggle_acting = Callback::from({
        let (toggle, act, is_playing) = (toggle(Card::Acting), run.act.clone(), run.is_playing());
        move |()| {
            if is_playing {
                act.emit(Action::TogglePlay);
            }
            toggle.emit(());
        }
    });
    let toggle_timeline = assign::<_, ()>(is_timeline_open, !**is_timeline_open);
    use_letter("a", toggle_acting.clone());
    use_letter("l", toggle_timeline.clone());
    let opener = |which: Card, class: &'static str, toggle: Callback<()>, content: Html| {
        let is_open = (*card == Some(which)).to_string();
        html! {
            <button type="button" class={classes!("button", "quiet", class)} aria-expanded={is_open} onclick={toggle.reform(|_| ())}>
                {content}
            </button>
        }
    };

    let (on_close, at) = (assign(&card, None), run.shown.frame.as_ref().map_or(0, |frame| frame.moment.at));
    let open_card = match (*card, &*found, ghost) {
        (Some(Card::Findings), Work::Done(found), _) if !found.is_empty() => html! {
            <Popover key="findings" title="Findings" on_close={&on_close}>{findings::list(found, run, form, &on_close)}</Popover>
        },
        (Some(Card::Ghost), _, Some(ghost)) => html! {
            <Popover key="ghost" title={format!("Forked at {}", clock(ghost.at))} on_close={&on_close}>
                {ghost::figures(ghost, form, &on_close)}
            </Popover>
        },
        (Some(Card::Acting), ..) => html! {
            <Popover key="acting" title={format!("Fork at {}", clock(at))} class="end" on_close={&on_close}>
                <Acting run={run.clone()} form={form.clone()} {at} on_done={&on_close} />
            </Popover>
        },
        _ => Html::default(),
    };
    html! {
        <>
            {match &*found {
                Work::Done(found) if found.is_empty() => html! { <span class="muted">{"No findings"}</span> },
                Work::Done(found) => opener(Card::Findings, "findings", toggle(Card::Findings), findings::label(found)),
                other => pending(other, "Looking for findings"),
            }}
            if expects { {checker.map_or_else(|stand_in| stand_in, |view| view(checks()))} }
            {match ghost {
                Some(ghost) => opener(Card::Ghost, "ghost", toggle(Card::Ghost), ghost::label(ghost)),
                None => pending(&haunting, "Running the ghost"),
            }}
            <button type="button" class="button quiet to-end" aria-pressed={is_timeline_open.to_string()}
                title="Lanes, events and exports (L)" onclick={toggle_timeline.reform(|_| ())}>
                {"Timeline"}
            </button>
            {opener(Card::Acting, "fork", toggle_acting, html!({ "Fork here" }))}
            {open_card}
        </>
    }
}

/// Most jobs are over before they first report, and say nothing until then.
fn pending<T>(work: &Work<T>, doing: &str) -> Html {
    match work {
        Work::Running(done) if *done > 0.0 => {
            html! { <span class="muted figures">{format!("{doing}… {}%", (done * 100.0) as u32)}</span> }
        }
        Work::Failed(reason) => {
            html! { <span class="muted" title={reason.clone()}>{format!("{doing} failed. {reason}")}</span> }
        }
        _ => Html::default(),
    }
}
