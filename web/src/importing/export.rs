//! The export dialog: what has changed since the import, in a form that the cluster takes.

use std::rc::Rc;

use headroom_import::export::{Change, Exported, Form};
use headroom_scenario::catalog::SCHEDULER_PREFIX;
use headroom_scenario::merge::Source;
use headroom_wasm::{Order, Pool};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{Code, jobs, report, working};
use crate::controls::{assign, code, message};
use crate::document::{Original, save_as};
use crate::guide::{Props, Sheet};

/// Each with its name, what it is, and the commands that apply it.
const FORMS: [(Form, &str, &str, &str); 5] = [
    (
        Form::Patch,
        "Patch",
        "Only the changes, against your own XML. Apply it in the folder that holds those files.",
        "patch -p1 < headroom.patch\nyarn rmadmin -refreshQueues\n",
    ),
    (Form::Xml, "Whole files", "Your own XML keeps its comments and its order.", "yarn rmadmin -refreshQueues\n"),
    (
        Form::Rest,
        "REST call",
        "For a ResourceManager that keeps its queues in a store.",
        "curl -X PUT -H 'Content-Type: application/xml' --data-binary @sched-conf.xml \\\n  http://resourcemanager:8088/ws/v1/cluster/scheduler-conf\n",
    ),
    (Form::Properties, "key=value", "All of the scheduler's settings, as Ambari's box takes them.", ""),
    (Form::Sls, "SLS workload", "The apps and nodes, for Hadoop's Scheduler Load Simulator.", ""),
];
const MOST_CHANGES: usize = 200;
const MOST_LINES: usize = 300;

#[component]
pub fn Export(Props { desk, open }: &Props) -> Html {
    let originals = &desk.origin.originals;
    let form =
        use_state_eq(|| if originals.iter().any(|it| it.name().ends_with(".xml")) { Form::Patch } else { Form::Xml });
    let answer = use_state(|| None::<(Form, Result<Exported, String>)>);
    let pool = use_memo((), |()| Pool::default());
    use_effect_with((*form, desk.form.checked.text.clone()), {
        let (originals, answer, pool) = (originals.clone(), answer.setter(), Rc::downgrade(&pool));
        move |(form, text)| {
            let (form, scenario, is_wanted) = (*form, text.to_string(), Rc::new(()));
            let wanted = Rc::downgrade(&is_wanted);
            let tell = move |result| _ = wanted.upgrade().map(|_| answer.set(Some((form, result))));
            spawn_local(async move {
                let job = match Original::read_all(&originals).await {
                    Ok(originals) => jobs::Write { scenario, originals, form },
                    Err(cause) => return tell(Err(cause)),
                };
                if let Some(pool) = pool.upgrade() {
                    pool.run(Order::new(&job, move |result| tell(result.flatten())));
                }
            });
            move || drop(is_wanted)
        }
    });

    let (_, _, about, commands) = FORMS.into_iter().find(|(its, ..)| *its == *form).unwrap_or(FORMS[0]);
    let shown = match answer.as_ref().filter(|(of, _)| *of == *form).map(|(_, result)| result) {
        None => working("Writing"),
        Some(Err(cause)) => report::verdict(false, "Nothing to save in this form", cause),
        Some(Ok(Exported { files, changes, notes })) => html! {
            <>
                if files.is_empty() {
                    {report::verdict(true, "No change to save in this form", "Change a queue or a setting, and it shows here.")}
                }
                {for files.iter().enumerate().map(|(index, source)| file(source, index == 0))}
                if !notes.is_empty() {
                    <ul class="cautions">{for notes.iter().map(|note| html!(<li>{message(note)}</li>))}</ul>
                }
                if !files.is_empty() && !commands.is_empty() {
                    <h3>{"Then, on the cluster"}</h3>
                    <Code name="the commands" text={commands} />
                    if changes.iter().any(|change| !change.name.starts_with(SCHEDULER_PREFIX)) {
                        <p class="muted">{"A change to yarn-site.xml may need a restart of the ResourceManager."}</p>
                    }
                }
                if !changes.is_empty() && !originals.is_empty() { {changed(changes)} }
            </>
        },
    };
    html! {
        <Sheet title="Export" class="importing" {open}>
            <div class="segmented" role="group" aria-label="Form">
                for (its, name, ..) in FORMS {
                    <button aria-pressed={(its == *form).to_string()} onclick={assign(&form, its)}>{name}</button>
                }
            </div>
            <p class="lead">{if originals.is_empty() && *form == Form::Xml { "This scenario was not imported, so these are new files." } else { about }}</p>
            {shown}
        </Sheet>
    }
}

fn file(Source { name, text }: &Source, is_first: bool) -> Html {
    let (saved_name, text) = (name.clone(), AttrValue::from(text.clone()));
    let more = text.lines().count().saturating_sub(MOST_LINES);
    let excerpt = (more > 0)
        .then(|| format!("{}… and {more} more lines", text.split_inclusive('\n').take(MOST_LINES).collect::<String>()));
    let saved = text.clone();
    html! {
        <div class="file">
            <button class={classes!("button", is_first.then_some("primary"))} onclick={move |_| save_as(&saved_name, "application/octet-stream", &saved)}>
                {format!("Save {name}")}
            </button>
            // A yarn-site.xml may hold passwords, and a screen may be shared.
            if is_first { <Code name="the file" {text} {excerpt} /> }
        </div>
    }
}

fn changed(changes: &[Change]) -> Html {
    let value = |value: &Option<String>| value.as_deref().map_or(html!(<span class="muted">{"not set"}</span>), code);
    html! {
        <details open={changes.len() <= 20}>
            <summary>{"Changed since the import "}<span class="muted">{changes.len()}</span></summary>
            <table>
                <thead><tr><th>{"Setting"}</th><th>{"Was"}</th><th>{"Now"}</th></tr></thead>
                <tbody>
                    for Change { name, old, new } in changes.iter().take(MOST_CHANGES) {
                        <tr>
                            <td>{code(name.strip_prefix(SCHEDULER_PREFIX).unwrap_or(name))}</td>
                            <td>{if old.is_none() && new.is_none() { html!("set") } else { value(old) }}</td>
                            <td>{value(new)}</td>
                        </tr>
                    }
                </tbody>
            </table>
            if changes.len() > MOST_CHANGES { <p class="muted">{format!("And {} more.", changes.len() - MOST_CHANGES)}</p> }
        </details>
    }
}
