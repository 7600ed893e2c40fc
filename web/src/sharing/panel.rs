//! The Share panel. It leaves the picture in use, so that a tour can be gathered while it is open.

use headroom_analysis::units::clock;
use headroom_analysis::view::Subject;
use headroom_scenario::catalog::own;
use headroom_scenario::edit::privacy;
use headroom_scenario::link;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::exhibit::chart;
use super::preface::{MOST_STOPS, Preface, Stop};
use super::words::Words;
use super::{Desk, picture};
use crate::controls::{Icon, icon_button};
use crate::document::{Action, Opened, base, save_file};
use crate::examples::{LONGEST_TITLE, file_stem, title};
use crate::forms::Form;
use crate::guide::{Props, Sheet};
use crate::top_bar::{Screen, copy, is_dark};

#[component]
pub fn Share(Props { desk, open }: &Props) -> Html {
    let preface = use_memo(desk.form.checked.text.clone(), |text| Preface::of(text));
    let (outcome, uncopied) = (use_state_eq(|| ""), use_state_eq(String::new));
    let set_title = editor(desk, |preface, title| preface.title = title);
    let set_notes = editor(desk, |preface, notes| preface.notes = notes);

    let copier = |wrap: fn(&str) -> String, done: &'static str| {
        let (desk, outcome, uncopied) = (desk.clone(), outcome.setter(), uncopied.setter());
        move |_| {
            let place = desk.place.emit(());
            let (outcome, uncopied) = (outcome.clone(), uncopied.clone());
            spawn_local(async move {
                let words = match place.link().await {
                    Ok(Some(link)) => wrap(&link),
                    Ok(None) => return outcome.set("This scenario is too big for a link. Save a file to send."),
                    Err(reason) => return outcome.set(reason),
                };
                let is_copied = copy(&words).await;
                outcome.set(if is_copied { done } else { "The browser kept the clipboard shut. Copy it from here." });
                uncopied.set(if is_copied { String::new() } else { words });
            });
        }
    };
    let saver = |save: fn(&picture::Picture, &str)| {
        let (desk, outcome) = (desk.clone(), outcome.setter());
        move |_| {
            let (exhibits, text) = (desk.exhibits(), &desk.form.cluster.text);
            let frames: Vec<_> = exhibits.iter().filter_map(|it| Some((it.name, it.run.frame()?))).collect();
            match chart() {
                Some(chart) => save(&chart.emit(title(text).into()).draw(is_dark()), &file_stem(text)),
                None if frames.is_empty() => outcome.set("There is no picture yet."),
                None => save(&picture::draw(&frames, title(text), is_dark()), &file_stem(text)),
            }
        }
    };
    let text = desk.form.checked.text.clone();
    let save = move |_| save_file(&(file_stem(&text) + ".toml"), &text);
    let send_file = {
        let (place, outcome) = (desk.place.clone(), outcome.setter());
        move |_| {
            let (place, outcome) = (place.emit(()), outcome.clone());
            spawn_local(async move { outcome.set(place.save().await.err().unwrap_or("It holds what a link would.")) });
        }
    };
    let keep = {
        let (desk, outcome) = (desk.clone(), outcome.setter());
        move |_| {
            desk.form.dispatch.emit(Action::open(duplicate(&desk)));
            outcome.set("You are now working on the copy. It is among your drafts in the menu.");
        }
    };
    html! {
        <Sheet title="Share" class="sharing" is_modal=false {open}>
            <label>{"Title"}<Words name="Title" value={preface.title.clone()} longest={LONGEST_TITLE} on_change={set_title} /></label>
            <label>
                {"Notes"}
                <Words name="Notes" value={preface.notes.clone()} on_change={set_notes} has_lines=true />
            </label>
            if desk.screen == Screen::Workbench { {tour(desk, &preface.stops)} }
            <h3>{"Send"}</h3>
            if desk.form.checked.has_errors() {
                <p class="remarks error">{"The text has a mistake, so links and pictures hold the last version without one."}</p>
            }
            <div class="choices">
                <button class="button primary" onclick={copier(str::to_owned, "The link is copied.")}>{"Copy the link"}</button>
                <button class="button" onclick={copier(iframe, "The code is copied. Paste it into a blog or wiki.")}>{"Copy an iframe"}</button>
                <button class="button" onclick={send_file}>{"Save a file to send"}</button>
            </div>
            {names(&desk.form)}
            <h3>{"Save"}</h3>
            <div class="choices">
                if desk.screen != Screen::Lessons || !desk.exhibits().is_empty() {
                    <button class="button" onclick={saver(picture::save_svg)}>{"Picture as SVG"}</button>
                    <button class="button" onclick={saver(picture::save_png)}>{"Picture as PNG"}</button>
                }
                <button class="button" onclick={save}>{"Scenario as a file"}</button>
                <button class="button" onclick={keep}>{"A copy in this browser"}</button>
            </div>
            <p role="status">{*outcome}</p>
            if !uncopied.is_empty() { <textarea aria-label="To copy" readonly=true value={(*uncopied).clone()} /> }
        </Sheet>
    }
}

/// The choice that a scenario with imported data has.
fn names(form: &Form) -> Html {
    let Some(choice) = form.written(&own::IMPORTED_NAMES.field()) else { return Html::default() };
    let keeps = choice.trim() == privacy::KEEP;
    let onchange = form.on(move |form, _: Event| {
        form.set(&own::IMPORTED_NAMES.field(), if keeps { privacy::REPLACE } else { privacy::KEEP }.into(), None);
    });
    let effect = match keeps {
        true => "Links, reports and the address bar show the names of your users, groups, racks and apps.",
        false => {
            "Links, reports and the address bar have stand-ins for your users, groups, racks and apps, and the same run."
        }
    };
    html! {
        <>
            <label class="choice"><input type="checkbox" checked={keeps} {onchange} />{"Keep the imported names"}</label>
            <p class="muted">{effect}{" What is saved below has the real ones."}</p>
        </>
    }
}

fn tour(desk: &Desk, stops: &[Stop]) -> Html {
    let run = desk.run.clone();
    let add = editor(desk, |preface, stop: Stop| {
        let place = preface.stops.iter().rposition(|other| other.moment <= stop.moment);
        preface.stops.insert(place.map_or(0, |place| place + 1), stop);
    });
    let add = add.reform(move |_| {
        let run = run.emit(());
        let words = run.frame().map(|frame| frame.caption.text.to_string()).unwrap_or_default();
        Stop { moment: run.moment(), selection: Subject::parse(&run.selection()), words }
    });
    let row = |(index, &Stop { moment, selection, ref words }): (usize, &Stop)| {
        let (run, number) = (desk.run.clone(), index + 1);
        let reword = editor(desk, move |preface, words: String| {
            preface.stops.get_mut(index).into_iter().for_each(|stop| stop.words.clone_from(&words));
        });
        let remove = editor(desk, move |preface, _: MouseEvent| {
            if index < preface.stops.len() {
                preface.stops.remove(index);
            }
        });
        html! {
            <li>
                <button class="mention figures" title="Go to this moment" onclick={move |_| run.emit(()).visit(moment, selection)}>
                    {clock(moment.at)}
                </button>
                <Words name={format!("Words at stop {number}")} value={words.clone()} on_change={reword} />
                {icon_button(Icon::Trash, format!("Remove stop {number}"), Some(remove))}
            </li>
        }
    };
    html! {
        <>
            <h3>{"Tour"}</h3>
            <p class="muted">{"Go to a moment, select what matters there, and bookmark it."}</p>
            if !stops.is_empty() { <ol>{for stops.iter().take(MOST_STOPS).enumerate().map(row)}</ol> }
            <button class="button" disabled={stops.len() >= MOST_STOPS} onclick={add}>{Icon::Plus.html()}{"Bookmark this moment"}</button>
        </>
    }
}

/// A handler that changes the preface, as one step of undo.
fn editor<T: 'static>(desk: &Desk, change: impl Fn(&mut Preface, T) + Copy + 'static) -> Callback<T> {
    desk.form.dispatch.reform(move |input| {
        let rewrite = move |checked: &crate::document::Checked| {
            let mut preface = Preface::of(&checked.text);
            change(&mut preface, input);
            Ok(preface.written_into(&checked.text))
        };
        Action::Edit(Box::new(rewrite), None)
    })
}

fn duplicate(desk: &Desk) -> Opened {
    let (text, run) = (&desk.form.checked.text, desk.run.emit(()));
    let preface = Preface { title: format!("Copy of {}", title(text)), ..Preface::of(text) };
    let opening = run.opening();
    Opened { text: preface.written_into(text).into(), opening, ..Opened::default() }
}

/// The title is the link's own, in which names may be replaced.
fn iframe(link: &str) -> String {
    let text = link::decode(link).unwrap_or_default().scenario;
    let (base, fragment) = (base(), link.split_once('#').unwrap_or_default().1);
    let address = format!("{}?embed#{fragment}", base.split('?').next().unwrap_or_default());
    let [address, title] = [&address, title(&text)].map(html_escape::encode_double_quoted_attribute);
    format!(
        r#"<iframe src="{address}" title="{title}" width="100%" height="760" loading="lazy" style="border: 1px solid #8886"></iframe>"#
    )
}
