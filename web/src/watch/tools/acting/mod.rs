//! The form that acts on the running cluster.

mod changes;

use headroom_analysis::view::{Moment, Subject};
use headroom_scenario::catalog::{Setting, own};
use headroom_scenario::edit::{Act, Document, NewApp, fork};
use headroom_scheduler::Millis;
use yew::prelude::*;

use self::changes::{Change, Changes};
use crate::controls::{Entry, Select, assign, message};
use crate::document;
use crate::forms::{Form, Tree, control_for, labelled};
use crate::watch::Run;
use crate::watch::player::Action;

/// A longer menu is of no use, so the name is typed.
const MOST_CHOICES: usize = 200;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Run,
    pub form: Form,
    /// The time on screen.
    pub at: Millis,
    pub on_done: Callback<()>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Submit,
    Kill,
    Add,
    Lose,
    Set,
}

const KINDS: [(Kind, &str); 5] = [
    (Kind::Submit, "Submit app"),
    (Kind::Kill, "Kill app"),
    (Kind::Add, "Add nodes"),
    (Kind::Lose, "Lose node"),
    (Kind::Set, "Settings"),
];

/// All that has been entered, for every kind.
#[derive(Clone, Default, PartialEq)]
struct Draft {
    kind: Kind,
    app: NewApp,
    tasks: String,
    victim: String,
    nodes: String,
    node: String,
    changes: Vec<Change>,
    refusal: Option<String>,
}

impl Draft {
    /// Starts from what is selected.
    fn new(run: &Run, apps: &[String], leaves: &[String], form: &Form) -> Self {
        let selected = run.selected_app().and_then(|app| form.cluster.scenario.apps.get(app.0 as usize));
        let node = run.shown.selection.filter(|subject| matches!(subject, Subject::Node(_)));
        let name = form.checked.values().map(Document::fresh_app_name).unwrap_or_default();
        let queue = leaves.first().cloned().unwrap_or_default();
        Self {
            app: NewApp {
                name,
                queue,
                user: "user".into(),
                memory: "2GB".into(),
                duration: "1m".into(),
                ..NewApp::default()
            },
            tasks: "10".into(),
            victim: selected.map(|app| &app.name).or(apps.first()).cloned().unwrap_or_default(),
            nodes: "1".into(),
            node: node.unwrap_or(Subject::Node(0)).to_string(),
            ..Self::default()
        }
    }

    fn act(&self) -> Result<Act, String> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|&number| number > 0)
                .ok_or(format!("`{text}` is not a whole number above 0."))
        };
        Ok(match self.kind {
            Kind::Submit => Act::Submit(NewApp { count: Some(number(&self.tasks)?), ..self.app.clone() }),
            Kind::Kill => Act::KillApp(self.victim.clone()),
            Kind::Add => Act::AddNodes(number(&self.nodes)?),
            Kind::Lose => Act::RemoveNode(self.node.clone()),
            Kind::Set => Act::Set(self.changes.iter().map(Change::as_override).collect()),
        })
    }
}

#[component]
pub fn Acting(Props { run, form, at: now, on_done }: &Props) -> Html {
    // Events come first in their millisecond, so one at this very time would undo what is on screen.
    let (at, scenario, tree) = (now + 1, &form.cluster.scenario, Tree::with_additions(form));
    let leaves: Vec<_> =
        (0..tree.0.len()).filter(|&index| tree.is_leaf(index)).map(|index| tree.0[index].clone()).collect();
    let apps: Vec<_> = scenario
        .apps
        .iter()
        .take_while(|app| app.submit < at)
        .take(MOST_CHOICES + 1)
        .map(|app| app.name.clone())
        .collect();
    let draft = use_state(|| Draft::new(run, &apps, &leaves, form));
    let setter = |place: fn(&mut Draft) -> &mut String| {
        let draft = draft.clone();
        Callback::from(move |text| {
            let mut next = Draft { refusal: None, ..(*draft).clone() };
            *place(&mut next) = text;
            draft.set(next);
        })
    };
    let value = |place: fn(&mut Draft) -> &mut String| std::mem::take(place(&mut (*draft).clone()));
    let row = |setting: &'static Setting, place| {
        let on_edit = setter(place).reform(|(text, _)| text);
        labelled(setting.title, setting.meaning, control_for(setting, setting.title, value(place), false, on_edit))
    };
    let choice = |name: &'static str, names: Vec<String>, place| {
        let (value, on_choose) = (value(place), setter(place));
        let control = match names.len() > MOST_CHOICES {
            true => html!(<Entry {name} {value} is_words=true on_edit={on_choose.reform(|(text, _)| text)} />),
            false => {
                html!(<Select {name} {value} options={names.into_iter().map(|it| (it.clone(), it)).collect::<Vec<_>>()} {on_choose} />)
            }
        };
        labelled(name, "", control)
    };
    let fields = match draft.kind {
        Kind::Submit => html! {
            <>
                {row(&own::APP_NAME, |draft| &mut draft.app.name)}
                {choice("Queue", leaves, |draft| &mut draft.app.queue)}
                {row(&own::APP_USER, |draft| &mut draft.app.user)}
                {row(&own::TASK_COUNT, |draft| &mut draft.tasks)}
                {row(&own::TASK_MEMORY, |draft| &mut draft.app.memory)}
                {row(&own::TASK_DURATION, |draft| &mut draft.app.duration)}
            </>
        },
        Kind::Kill if apps.is_empty() => html! { <p class="muted">{"No app has been submitted yet."}</p> },
        Kind::Kill => choice("App", apps, |draft| &mut draft.victim),
        Kind::Add => html! {
            <>{row(&own::NODE_COUNT, |draft| &mut draft.nodes)}<p class="muted">{"They are like n1. The event’s form can change that."}</p></>
        },
        Kind::Lose => {
            let present = scenario.nodes.iter().take_while(|node| node.joins_at.is_none_or(|joins| joins < at));
            let names = (0..).zip(present).take(MOST_CHOICES + 1).map(|(node, _)| Subject::Node(node).to_string());
            choice("Node", names.collect(), |draft| &mut draft.node)
        }
        Kind::Set => {
            let draft = draft.clone();
            let changes = draft.changes.clone();
            let on_change = move |changes| draft.set(Draft { changes, refusal: None, ..(*draft).clone() });
            html! { <Changes form={form.clone()} {at} {changes} {on_change} /> }
        }
    };

    let restarts = draft.kind == Kind::Set && draft.changes.iter().any(|change| change.setting.is_read_at_start());
    let is_over = run.shown.timeline.as_ref().is_some_and(|timeline| at > timeline.end);
    let onclick = form.on({
        let (draft, act, on_done) = (draft.clone(), run.act.clone(), on_done.clone());
        move |form, _| match draft.act().and_then(|act| fork(&form.checked.text, at, &act).map_err(|it| it.to_string()))
        {
            Ok(text) => {
                form.dispatch.emit(document::Action::Edit(Box::new(|_| Ok(text)), None));
                act.emit(Action::Seek(Moment::end_of(at)));
                on_done.emit(());
            }
            Err(refusal) => draft.set(Draft { refusal: Some(refusal), ..(*draft).clone() }),
        }
    });
    let kind = |(kind, name): (Kind, &'static str)| {
        let onclick = assign(&draft, Draft { kind, refusal: None, ..(*draft).clone() });
        html! { <button type="button" aria-pressed={(draft.kind == kind).to_string()} {onclick}>{name}</button> }
    };
    let note = match (restarts, is_over && draft.kind != Kind::Submit) {
        (true, _) => "The old run stays as a ghost.",
        (_, true) => "The run is over by now, so this changes nothing.",
        _ => "The past stays. The old future becomes a ghost.",
    };
    html! {
        <div class="acting">
            <div class="segmented" role="group" aria-label="Act">{for KINDS.map(kind)}</div>
            <div><div key={draft.kind as u8}>{fields}</div></div>
            if let Some(refusal) = &draft.refusal { <p class="remarks error" role="alert">{message(refusal)}</p> }
            <footer>
                <button type="button" class="button primary" {onclick}>{if restarts { "Rerun from 0" } else { "Fork" }}</button>
                <span class="muted">{note}</span>
            </footer>
        </div>
    }
}
