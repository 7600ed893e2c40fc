//! The inputs: a column on a wide screen, a drawer on a narrower one, and a sheet on a phone.

use std::rc::Rc;

use headroom_analysis::units::count;
use headroom_scenario::Severity;
use yew::prelude::*;

use crate::controls::{Icon, icon_button};
use crate::document::{Action, Checked, Cluster};
use crate::editing::use_current_tab;
use crate::editor::Editor;
use crate::forms::{Form, Forms, Playhead};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Layout {
    tab: Tab,
    /// What the drawer or the sheet has open. A wide screen shows everything anyway.
    open: Option<Pane>,
    /// Counts the requests to go to the first problem, so that each is a change.
    problem_visits: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Build,
    Toml,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pane {
    Inputs,
    Answers,
}

impl Layout {
    pub fn classes(self) -> Classes {
        let open = self.open.map(|pane| if pane == Pane::Inputs { "open-inputs" } else { "open-answers" });
        classes!(open, (self.tab == Tab::Toml).then_some("tab-toml"))
    }

    pub fn has_inputs_open(self) -> bool {
        self.open == Some(Pane::Inputs)
    }

    pub fn with_inputs_toggled(self) -> Self {
        Self { open: (!self.has_inputs_open()).then_some(Pane::Inputs), ..self }
    }

    pub fn with_toml_toggled(self) -> Self {
        self.showing(if self.tab == Tab::Toml { Tab::Build } else { Tab::Toml })
    }

    fn showing(self, tab: Tab) -> Self {
        Self { tab, open: Some(Pane::Inputs), problem_visits: 0 }
    }

    fn showing_problems(self) -> Self {
        Self { problem_visits: self.problem_visits + 1, ..self.showing(Tab::Toml) }
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub checked: Rc<Checked>,
    pub cluster: Rc<Cluster>,
    pub layout: Layout,
    pub arrange: Callback<Layout>,
    pub dispatch: Callback<Action>,
    pub playhead: Playhead,
    /// The first picture has the network to itself.
    pub may_fetch: bool,
}

#[component]
pub fn Inputs(props: &Props) -> Html {
    let (Props { checked, arrange, .. }, layout) = (props, props.layout);
    let current_tab = use_current_tab(props);
    let show_problems = arrange.reform(move |_| layout.showing_problems());
    let close = arrange.reform(move |_| Layout { open: None, ..layout });
    html! {
        <aside class="inputs" aria-label="Scenario">
            <div class="tabs">
                {tab("Build", layout.tab == Tab::Build, layout.showing(Tab::Build), arrange)}
                {tab("TOML", layout.tab == Tab::Toml, layout.showing(Tab::Toml), arrange)}
                {validity(checked, show_problems)}
                <span class="drawer-only">
                    {icon_button(Icon::Close, "Close the drawer", Some(close))}
                </span>
            </div>
            {current_tab}
        </aside>
    }
}

/// Only [`crate::editing`] may call it, or the first picture would wait for the forms.
pub fn current_tab(Props { checked, cluster, layout, arrange, dispatch, playhead, .. }: &Props) -> Html {
    let layout = *layout;
    let show_problems = arrange.reform(move |_| layout.showing_problems());
    let form = Form { checked: checked.clone(), cluster: cluster.clone(), dispatch: dispatch.clone() };
    html! {
        if layout.tab == Tab::Toml {
            <Editor checked={checked.clone()} {dispatch} problem_visits={layout.problem_visits} />
        } else {
            <Forms {form} playhead={playhead.clone()} {show_problems} />
        }
    }
}

pub fn sheet_tabs(layout: Layout, arrange: &Callback<Layout>, checked: &Checked) -> Html {
    let is_showing = |tab| layout.has_inputs_open() && layout.tab == tab;
    let answers = Layout { open: Some(Pane::Answers), ..layout };
    let (icon, name, toggled) = match layout.open {
        Some(_) => (Icon::Down, "Lower the sheet", Layout { open: None, ..layout }),
        None => (Icon::Up, "Raise the sheet", answers),
    };
    html! {
        <nav class="tabs sheet-tabs" aria-label="Sheet">
            {tab("Build", is_showing(Tab::Build), layout.showing(Tab::Build), arrange)}
            {tab("TOML", is_showing(Tab::Toml), layout.showing(Tab::Toml), arrange)}
            {tab("Details", !layout.has_inputs_open(), answers, arrange)}
            {validity(checked, arrange.reform(move |_| layout.showing_problems()))}
            {icon_button(icon, name, Some(arrange.reform(move |_| toggled)))}
        </nav>
    }
}

fn tab(name: &'static str, is_current: bool, layout: Layout, arrange: &Callback<Layout>) -> Html {
    let onclick = arrange.reform(move |_| layout);
    html! { <button class="tab" aria-pressed={is_current.to_string()} {onclick}>{name}</button> }
}

fn validity(checked: &Checked, onclick: Callback<MouseEvent>) -> Html {
    let number = |severity| checked.problems.iter().filter(|problem| problem.severity() == severity).count() as u64;
    let (class, text) = match (number(Severity::Error), number(Severity::Warning)) {
        (0, 0) => return html! { <span class="validity">{Icon::Check.html()}{"Valid"}</span> },
        (0, warnings) => ("warning", count(warnings, "warning")),
        (errors, _) => ("error", count(errors, "mistake")),
    };
    html! { <button class={classes!("validity", class)} {onclick}>{Icon::Warning.html()}{text}</button> }
}
