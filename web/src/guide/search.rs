//! One box for commands, lessons, settings, examples and terms.

use headroom_scenario::catalog::{self, Scope, Setting, Support};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::commands::{COMMANDS, Command};
use super::glossary::TERMS;
use super::{Props, Sheet};
use crate::controls::{code, message};
use crate::examples::{GROUPS, description, title};
use crate::forms::{Form, Tree, global_settings, matches, search_box};
use crate::lessons::course;

/// In each group, until the query is narrowed.
const MOST_SHOWN: usize = 8;
const MOST_QUEUES: usize = 20;
const BOX: &str = "input[type=search]";

#[component]
pub fn Search(props: &Props) -> Html {
    let (query, area) = (use_state_eq(String::new), use_node_ref());
    let entry = |name: &str, detail: &str, command: Command| {
        let props = props.clone();
        html! {
            <button class="result" onclick={move |_| command.run(&props)}>
                <strong>{name}</strong>
                if let Some(key) = command.key() { <kbd>{key}</kbd> }
                if !detail.is_empty() { <span>{detail}</span> }
            </button>
        }
    };
    let scenarios = |heading, texts: Vec<&'static str>, words: fn(&str) -> String| {
        let described = texts.into_iter().map(|text| (title(text), words(text), text));
        group(heading, &query, described.collect(), &|text| entry(title(text), &description(text), Command::Load(text)))
    };
    let commands = COMMANDS.iter().map(|command| (command.0, String::new(), command));
    let mut groups = vec![group("Commands", &query, commands.collect(), &|&(name, command)| entry(name, "", command))];
    if !query.trim().is_empty() {
        let settings = catalog::all().filter(|setting| setting.support != Support::Irrelevant);
        let settings = settings.map(|it| (it.title, [&it.property(), it.meaning].join(" "), it));
        let terms = TERMS.iter().map(|term| (term.name, term.meaning.to_owned(), term));
        groups.extend([
            group("Settings", &query, settings.collect(), &|setting| {
                html! { <SettingResult key={format!("{:?}{}", setting.scope, setting.key)} {setting} form={props.desk.form.clone()} /> }
            }),
            scenarios("Lessons and puzzles", course::all().collect(), course::keywords),
            scenarios("Examples", GROUPS.iter().flat_map(|group| group.examples).copied().collect(), description),
            group("Terms", &query, terms.collect(), &|term| {
                html! { <p class="result" tabindex="0"><strong>{term.name}</strong><span>{term.meaning}</span></p> }
            }),
        ]);
    }
    let found: usize = groups.iter().map(|(count, _)| count).sum();
    // Enter may come before the results of the last letter are drawn, so it acts after a render.
    let is_entered = use_state_eq(|| false);
    use_effect_with(*is_entered, {
        let (area, is_entered) = (area.clone(), is_entered.setter());
        move |&is_due| {
            is_entered.set(false);
            let first =
                area.cast::<Element>().filter(|_| is_due).and_then(|area| area.query_selector(".result").ok()?);
            if let Some(first) = first.map(JsCast::unchecked_into::<HtmlElement>) {
                first.focus().ok();
                first.click();
            }
        }
    });
    let onkeydown = {
        let area = area.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Enter" && event.target_unchecked_into::<Element>().matches(BOX) == Ok(true) {
                event.prevent_default();
                is_entered.set(true);
            }
            area.cast().and_then(|area| steer(&area, &event));
        }
    };
    html! {
        <Sheet title="Search" class="finder" open={&props.open}>
            <div ref={area} {onkeydown}>
                {search_box("Settings, lessons, examples, terms and commands", &query)}
                <p role="status" class={classes!("muted", (found > 0).then_some("visually-hidden"))}>
                    {if found == 0 { "Nothing has those words.".into() } else { format!("{found} found") }}
                </p>
                <>{for groups.into_iter().map(|(_, group)| group)}</>
            </div>
        </Sheet>
    }
}

/// Each candidate is a name, its other words, and the thing. Those found by their name come first.
fn group<T: Copy>(
    heading: &'static str,
    query: &str,
    all: Vec<(&str, String, T)>,
    draw: &dyn Fn(T) -> Html,
) -> (usize, Html) {
    let found = all.iter().filter(|(name, words, _)| matches(query, &[name, words.as_str()].join(" ")));
    let (mut found, by_words): (Vec<_>, Vec<_>) = found.partition(|(name, ..)| matches(query, name));
    found.extend(by_words);
    let shown = if query.trim().is_empty() { found.len() } else { found.len().min(MOST_SHOWN) };
    let view = html! {
        if !found.is_empty() {
            <section aria-label={heading}>
                <h3>{heading}</h3>
                <>{for found[..shown].iter().map(|(.., thing)| draw(*thing))}</>
                if shown < found.len() { <p class="muted">{format!("and {} more. Add a word to narrow it.", found.len() - shown)}</p> }
            </section>
        }
    };
    (found.len(), view)
}

/// The arrows move between the box and the results.
fn steer(area: &Element, event: &KeyboardEvent) -> Option<()> {
    let (stops, target) =
        (area.query_selector_all(&format!("{BOX}, .result")).ok()?, event.target()?.dyn_into::<web_sys::Node>().ok());
    let here = (0..stops.length()).find(|&index| stops.item(index) == target)?;
    let next = match event.key().as_str() {
        "ArrowDown" => here + 1,
        "ArrowUp" => here.checked_sub(1)?,
        _ => return None,
    };
    event.prevent_default();
    stops.item(next)?.unchecked_into::<HtmlElement>().focus().ok()
}

#[derive(PartialEq, Properties)]
struct SettingProps {
    setting: &'static Setting,
    form: Form,
}

/// It opens to the setting's control, so that it can be changed on the spot.
#[component]
fn SettingResult(&SettingProps { setting, ref form }: &SettingProps) -> Html {
    let is_open = use_state_eq(|| false);
    html! {
        <>
            <button class="result" aria-expanded={is_open.to_string()} onclick={crate::controls::assign(&is_open, !*is_open)}>
                <strong>{setting.title}</strong>{code(setting.key)}<span>{message(setting.meaning)}</span>
            </button>
            if *is_open { <div class="controls">{controls(setting, form)}</div> }
        </>
    }
}

fn controls(setting: &'static Setting, form: &Form) -> Html {
    let elsewhere = |words: &str| html! { <p class="muted">{words}</p> };
    match setting.scope {
        _ if setting.support == Support::Unmodelled => elsewhere("Not modelled: a run leaves it out."),
        _ if form.checked.values().is_none() => elsewhere("It can be set once the text is TOML again."),
        _ if global_settings().any(|global| global == setting) => form.global_row(setting),
        Scope::Queue | Scope::Parent | Scope::Leaf => {
            let tree = Tree::of(form);
            let fields = (0..tree.0.len().min(MOST_QUEUES)).flat_map(|index| {
                let fields = tree.fields(form, index).into_iter().filter(|(_, (other, _))| *other == setting);
                fields.map(move |(title, described)| (index, title, described))
            });
            let row = |(index, title, described): (usize, String, _)| {
                let name = format!("{title} of {}", tree.0[index]);
                form.titled_row(&name, &described, form.control(&described, &name))
            };
            let rows: Vec<_> = fields.map(row).collect();
            let is_partial = rows.is_empty() || tree.0.len() > MOST_QUEUES;
            html! { <><>{for rows}</>if is_partial { {elsewhere("All settings, in the Build tab, has each queue's.")} }</> }
        }
        _ => elsewhere("Each entry has its own. Open the entry in the Build tab, or write the key in the TOML tab."),
    }
}
