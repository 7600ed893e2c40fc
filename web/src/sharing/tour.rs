//! Above the picture: the sender's notes, and the way through their tour.

use gloo::timers::callback::Timeout;
use headroom_analysis::units::{clock, count};
use yew::prelude::*;

use super::preface::{MOST_STOPS, Preface, Stop};
use crate::controls::{Icon, icon_button};
use crate::document::Text;
use crate::watch::Run;

/// A stop lasts for a look at the picture, and for reading its words.
const LOOK_MS: u32 = 2500;
const LETTER_MS: u32 = 50;
const LONGEST_READ: usize = 600;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: Text,
    pub run: Run,
}

#[component]
pub fn Tour(Props { text, run }: &Props) -> Html {
    let preface = use_memo(text.clone(), |text| Preface::of(text));
    let stops = &preface.stops[..preface.stops.len().min(MOST_STOPS)];
    let (last_visited, is_playing) = (use_state_eq(|| None::<usize>), use_state_eq(|| false));
    // A link or a reload may open on a stop, and two stops may share a moment.
    let is_here = |&index: &usize| stops.get(index).is_some_and(|stop| stop.moment == run.moment());
    let here = last_visited.filter(is_here).or_else(|| (0..stops.len()).find(is_here));
    let (previous, next) = match here {
        Some(index) => (index.checked_sub(1), Some(index + 1).filter(|&next| next < stops.len())),
        None => (None, (!stops.is_empty()).then_some(0)),
    };
    let visit = Callback::from({
        let (run, preface, last_visited) = (run.clone(), preface.clone(), last_visited.setter());
        move |index: usize| {
            run.visit(preface.stops[index].moment, preface.stops[index].selection);
            last_visited.set(Some(index));
        }
    });
    // It ends at the last stop, or when the viewer goes elsewhere.
    use_effect_with((*is_playing, here.map(|index| stops[index].clone()).zip(next)), {
        let (visit, is_playing) = (visit.clone(), is_playing.setter());
        move |(is_on, leg)| {
            let timer = leg.clone().filter(|_| *is_on).map(|(stop, next)| {
                let reading = stop.words.len().min(LONGEST_READ) as u32 * LETTER_MS;
                Timeout::new(LOOK_MS + reading, move || visit.emit(next))
            });
            is_playing.set(timer.is_some());
            move || drop(timer)
        }
    });
    let toggle = {
        let (visit, is_playing) = (visit.clone(), is_playing.clone());
        move |_| {
            if !*is_playing {
                visit.emit(here.filter(|_| next.is_some()).unwrap_or(0));
            }
            is_playing.set(!*is_playing);
        }
    };
    let go = |index: Option<usize>| index.map(|index| visit.reform(move |_| index));
    let standing = here.map(|index| (index + 1, &stops[index]));
    html! {
        <>
            if !preface.notes.is_empty() || !stops.is_empty() {
                <section class="tour" aria-label="Notes and tour">
                    if !preface.notes.is_empty() { <p class="notes" tabindex="0">{&preface.notes}</p> }
                    if !stops.is_empty() {
                        <div>
                            <button class="button" onclick={toggle}>{if *is_playing { "Pause the tour" } else { "Play the tour" }}</button>
                            {icon_button(Icon::Left, "Previous stop", go(previous))}
                            {icon_button(Icon::Right, "Next stop", go(next))}
                            <p class="stop" aria-live="polite" aria-atomic="true" tabindex="0">
                                if let Some((number, Stop { moment, words, .. })) = standing {
                                    <b class="figures">{format!("{number} of {}, at {}", stops.len(), clock(moment.at))}</b>
                                    {" "}{words}
                                } else {
                                    <span class="muted">{count(stops.len() as u64, "stop")}</span>
                                }
                            </p>
                        </div>
                    }
                </section>
            }
            {super::tables_button()}
        </>
    }
}
