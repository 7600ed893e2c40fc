//! The bar along the top.

mod copy_link;
mod menu;
mod theme;

use web_sys::FileList;
use yew::prelude::*;

use self::copy_link::CopyLink;
pub use self::copy_link::{CONFIRMATION_MS, copy};
use self::menu::Menu;
use self::theme::ThemeSwitch;
pub use self::theme::{apply_saved_theme, is_dark};
use crate::controls::{Icon, icon_button, use_file_chooser};
use crate::document::{Action, Keeper, Place, Revision};
use crate::examples::title;
use crate::panel::Layout;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Workbench,
    Lessons,
    Compare,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub revision: Revision,
    /// Whether a worker is still loading that revision.
    pub is_pending: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub keeper: Keeper,
    pub layout: Layout,
    pub arrange: Callback<Layout>,
    pub dispatch: Callback<Action>,
    pub import: Callback<FileList>,
    pub place: Callback<(), Place>,
    pub screen: Screen,
    pub show: Callback<Screen>,
    /// The buttons that open dialogs.
    pub extras: Html,
    /// The first picture has the network to itself.
    pub may_fetch: bool,
}

#[component]
pub fn TopBar(props: &Props) -> Html {
    let Props { revision, keeper, layout, arrange, dispatch, place, may_fetch, .. } = props;
    let name = title(&revision.text);
    use_effect_with(name.to_owned(), |name| gloo::utils::document().set_title(&format!("{name} · Headroom")));

    let (chooser, choose_files) = use_file_chooser(props.import.clone());
    let omission = match props.is_pending {
        true => Some("They were still being read. Copy the link again."),
        false => (revision.text != revision.last_good)
            .then_some("They have a mistake, so the link holds the cluster in the picture."),
    };
    let toggled = layout.with_inputs_toggled();
    html! {
        <header class="top-bar">
            <button
                class="button drawer-only"
                hidden={props.screen != Screen::Workbench}
                aria-expanded={layout.has_inputs_open().to_string()}
                onclick={arrange.reform(move |_| toggled)}
            >
                {Icon::Panel.html()}{"Edit"}
            </button>
            <h1 class="brand">
                <svg viewBox="0 0 18 18" aria-hidden="true" fill="currentColor">
                    <rect x="1" y="1" width="16" height="16" rx="4" />
                    <path d="M4.5 9.5h4v4h-4zM9.7 6h4v7.5h-4z" />
                </svg>
                <span>{"Headroom"}</span>
            </h1>
            <span class="slash wide-only" aria-hidden="true">{"/"}</span>
            <button class="button quiet scenario-name" popovertarget={menu::ID} title="Examples, drafts and files">
                <span>{name}</span>{Icon::Down.html()}
            </button>
            <Menu revision={revision.clone()} keeper={keeper.clone()} {dispatch} {choose_files} {may_fetch} />
            <nav class="segmented views" aria-label="View">
                for (name, screen) in [("Workbench", Screen::Workbench), ("Lessons", Screen::Lessons), ("Compare", Screen::Compare)] {
                    <button aria-pressed={(props.screen == screen).to_string()}
                        onclick={(props.screen != screen).then(|| props.show.reform(move |_| screen))}>{name}</button>
                }
            </nav>
            {icon_button(Icon::Undo, "Undo", props.can_undo.then(|| dispatch.reform(|_| Action::Undo)))}
            {icon_button(Icon::Redo, "Redo", props.can_redo.then(|| dispatch.reform(|_| Action::Redo)))}
            <span class="divider wide-only" />
            <ThemeSwitch />
            {chooser}
            <div class="extras">{props.extras.clone()}</div>
            <CopyLink {place} {omission} {dispatch} />
        </header>
    }
}
