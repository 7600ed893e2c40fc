//! The scenario menu: files, drafts and examples.

use gloo::utils::window;
use wasm_bindgen::JsValue;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::controls::{Icon, assign, icon_button};
use crate::document::{Action, Draft, Keeper, Revision, resume, save_file};
use crate::examples::{self, GROUPS, Group, description, file_stem, title};
use crate::parts::{part, use_part};

pub const ID: &str = "scenario-menu";

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub revision: Revision,
    pub keeper: Keeper,
    pub dispatch: Callback<Action>,
    pub choose_files: Callback<MouseEvent>,
    pub may_fetch: bool,
}

/// What it holds, the examples above all, comes with the forms.
#[component]
pub fn Menu(props: &Props) -> Html {
    let toggles = use_state(|| 0);
    let contents = match use_part(props.may_fetch, || part!(editing: fn(Props, u32) -> Html = contents)) {
        Ok(contents) => contents(props.clone(), *toggles),
        Err(stand_in) => stand_in,
    };
    let ontoggle = move |_| toggles.set(*toggles + 1);
    html! { <div id={ID} class="menu" popover="" role="dialog" aria-label="Scenarios" {ontoggle}>{contents}</div> }
}

fn contents(menu: Props, toggles: u32) -> Html {
    html! { <Contents {menu} {toggles} /> }
}

#[derive(Properties, PartialEq)]
struct ContentsProps {
    menu: Props,
    /// Each rise reads the drafts again.
    toggles: u32,
}

#[component]
fn Contents(ContentsProps { menu, toggles }: &ContentsProps) -> Html {
    let Props { revision, keeper, dispatch, choose_files, .. } = menu;
    let drafts = use_state(Vec::<Draft>::new);
    let chosen_group = use_state_eq(|| None);
    // Reads the drafts, after deleting one if it is given its id.
    let refresh = Callback::from({
        let (keeper, drafts, dispatch) = (keeper.clone(), drafts.setter(), dispatch.clone());
        move |unwanted: Option<String>| {
            let (keeper, drafts, dispatch) = (keeper.clone(), drafts.clone(), dispatch.clone());
            spawn_local(async move {
                if let Some(id) = unwanted
                    && let Err(cause) = keeper.delete(&id).await
                {
                    dispatch.emit(Action::fail("The draft was not deleted", cause));
                }
                drafts.set(keeper.drafts().await);
            });
        }
    });
    use_effect_with(*toggles, {
        let refresh = refresh.clone();
        move |&toggles| {
            if toggles > 0 {
                refresh.emit(None);
            }
        }
    });

    let draft_item = |draft: &Draft| {
        let is_current = draft.id == revision.origin.draft_id;
        let (name, saved) = (title(&draft.text), js_sys::Date::new(&draft.saved.into()));
        let saved = String::from(saved.to_locale_string("default", &JsValue::UNDEFINED));
        let (opened, id, question) = (draft.clone(), draft.id.clone(), format!("Delete the draft “{name}” for good?"));
        let dispatch = dispatch.clone();
        let open = move |_| {
            let (opened, dispatch) = (resume(&opened), dispatch.clone());
            spawn_local(async move { dispatch.emit(Action::open(opened.prepared().await)) });
        };
        let open = if is_current { Callback::noop() } else { open.into() };
        let delete =
            refresh.reform(move |_| (window().confirm_with_message(&question) == Ok(true)).then(|| id.clone()));
        html! {
            <li>
                {item(name, &format!("Saved {saved}"), is_current, open)}
                if !is_current { {icon_button(Icon::Trash, format!("Delete the draft {name}"), Some(delete))} }
            </li>
        }
    };
    let open = |text: &'static str| dispatch.reform(move |_| Action::open(examples::opened(text)));
    let example_item = |&text: &&'static str| {
        html! { <li>{item(title(text), &description(text), *revision.text == *text, open(text))}</li> }
    };
    let current = || GROUPS.iter().position(|group| group.examples.iter().any(|&text| *revision.text == *text));
    let shown = chosen_group.or_else(current).unwrap_or(0);
    let tab = |(index, group): (usize, &Group)| {
        html! {
            <button aria-pressed={(index == shown).to_string()} onclick={assign(&chosen_group, Some(index))}>
                {group.name}<span aria-hidden="true">{group.examples.len()}</span>
            </button>
        }
    };
    let text = revision.text.clone();
    let save = Callback::from(move |_| save_file(&(file_stem(&text) + ".toml"), &text));
    html! {
        <>
            <div class="menu-actions">
                {action("New cluster", open(examples::BLANK))}
                {action("Open files…", choose_files.clone())}
                {action("Save as file", save)}
                for (name, dialog) in [("Import…", "import"), ("Export…", "export"), ("Gallery", "gallery"), ("Glossary", "glossary"), ("Search…", "search"), ("Share…", "share")] {
                    <button class="button" popovertarget={ID} popovertargetaction="hide" data-opens={dialog}>{name}</button>
                }
                for original in revision.origin.originals.clone() {
                    {action(&format!("Save the original {}", original.name()), (move |_| original.save()).into())}
                }
            </div>
            if !drafts.is_empty() {
                <h2>{"Your drafts, kept in this browser"}</h2>
                <ul aria-label="Drafts">{for drafts.iter().map(draft_item)}</ul>
            }
            <h2>{"Examples"}</h2>
            <div class="menu-examples">
                <div class="menu-groups" role="group" aria-label="Groups of examples">{for GROUPS.iter().enumerate().map(tab)}</div>
                <ul aria-label={GROUPS[shown].name}>{for GROUPS[shown].examples.iter().map(example_item)}</ul>
            </div>
        </>
    }
}

fn action(name: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="button" popovertarget={ID} {onclick}>{name}</button> }
}

fn item(name: &str, detail: &str, is_current: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="menu-item" popovertarget={ID} aria-current={is_current.to_string()} {onclick}>
            <strong>{name}</strong>
            <span>{detail}</span>
        </button>
    }
}
