//! The ways to give a file: choosing it, pasting it, and fetching a cluster's replies.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::Code;
use crate::controls::use_file_chooser;
use crate::document::{Action, open_files, open_pasted};

const COMMANDS: &str = "RM=http://resourcemanager:8088/ws/v1/cluster
curl -fsSL -o scheduler.json \"$RM/scheduler\"
curl -fsSL -o nodes.json \"$RM/nodes\"
curl -fsSL -o apps.json \"$RM/apps?states=RUNNING,ACCEPTED\"
# Only where the queues are kept in a store:
curl -fsSL -o scheduler-conf.json \"$RM/scheduler-conf\"
";

const KINDS: [(&str, &str); 3] = [
    (
        "Configuration",
        "capacity-scheduler.xml, yarn-site.xml, key=value lines, and Ambari's, Cloudera's, EMR's and Docker's forms",
    ),
    ("A running cluster", "the ResourceManager's replies about its scheduler, nodes and apps"),
    ("Jobs", "SLS, Rumen, DynoYARN and SWIM traces, or a CSV"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatch: Callback<Action>,
    /// Whether no file has been given yet.
    pub is_first: bool,
}

#[component]
pub fn Sources(Props { dispatch, is_first }: &Props) -> Html {
    let pasted = use_state(String::new);
    let (chooser, choose) = use_file_chooser(Callback::from({
        let dispatch = dispatch.clone();
        move |files| open_files(files, dispatch.clone())
    }));
    let oninput = {
        let pasted = pasted.setter();
        move |event: InputEvent| pasted.set(event.target_unchecked_into::<HtmlTextAreaElement>().value())
    };
    let import_text = {
        let (pasted, dispatch) = (pasted.clone(), dispatch.clone());
        move |_| {
            open_pasted(&pasted, &dispatch);
            pasted.set(String::new());
        }
    };
    html! {
        <section class="sources" aria-label="Files">
            if !is_first { <h3>{"Add more of this cluster"}</h3> }
            <div class="drop-zone">
                <button class={classes!("button", is_first.then_some("primary"))} onclick={choose}>{"Choose files…"}</button>
                <span class="muted">{"or drop them anywhere, several at once"}</span>
                {chooser}
            </div>
            if *is_first {
                <ul class="remarks">
                    for (name, kinds) in KINDS { <li><b>{name}</b><span>{kinds}</span></li> }
                </ul>
            }
            <div class="pasting">
                <textarea aria-label="Text to import" placeholder="Or paste a file's text" rows="2" spellcheck="false"
                    value={(*pasted).clone()} {oninput} />
                <button class="button" disabled={pasted.trim().is_empty()} onclick={import_text}>{"Import the text"}</button>
            </div>
            <details open={*is_first}>
                <summary>{"Why is my job stuck right now?"}</summary>
                <p>
                    {"Run these with your ResourceManager's address, and drop the files here. Headroom fetches nothing itself. With Kerberos, add "}
                    <code>{"--negotiate -u :"}</code>
                </p>
                <Code name="the commands" text={COMMANDS} />
            </details>
        </section>
    }
}
