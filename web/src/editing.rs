//! The door to the forms, the editor and all else that edits a scenario. They are fetched after the first picture.

use std::rc::Rc;

use headroom_scenario::edit::{Act, fork};
use headroom_scheduler::Millis;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::document::{Action, Checked, Cluster};
use crate::forms::{Banner, Form};
use crate::panel;
use crate::parts::{part, use_part};

/// The forms or the editor, once they are here.
#[hook]
pub fn use_current_tab(props: &panel::Props) -> Html {
    match use_part(props.may_fetch, || part!(editing: fn(&panel::Props) -> Html = panel::current_tab)) {
        Ok(current_tab) => current_tab(props),
        Err(stand_in) => stand_in,
    }
}

/// What stands above the picture, once it is here.
#[hook]
pub fn use_banner(form: Form, may_fetch: bool) -> Html {
    use_part(may_fetch, || part!(editing: fn(Form) -> Html = banner)).map(|banner| banner(form)).unwrap_or_default()
}

/// The text with all its warnings, once the code that finds them is here.
#[hook]
pub fn use_advised(checked: &Rc<Checked>, cluster: &Cluster, may_fetch: bool) -> Rc<Checked> {
    type Advise = fn(&Rc<Checked>, &Cluster, &Checked) -> Rc<Checked>;
    let advised = use_part(may_fetch, || part!(editing: Advise = Checked::advised)).ok();
    let shown = use_mut_ref(|| checked.clone());
    use_memo((checked.clone(), advised.is_some()), |(checked, _)| {
        shown.replace_with(|before| advised.map_or(checked.clone(), |advised| advised(checked, cluster, before)));
    });
    shown.borrow().clone()
}

fn banner(form: Form) -> Html {
    html! { <Banner {form} /> }
}

pub fn kill_app(app: String, at: Millis, dispatch: Callback<Action>) {
    spawn_local(async move {
        dispatch.emit(match part!(editing: fn(String, Millis) -> Action = add_kill).await {
            Ok(add_kill) => add_kill(app, at),
            Err(reason) => Action::fail("That edit was not made", reason),
        });
    });
}

fn add_kill(app: String, at: Millis) -> Action {
    forking(at, Act::KillApp(app))
}

pub fn forking(at: Millis, act: Act) -> Action {
    Action::Edit(Box::new(move |checked| fork(&checked.text, at, &act).map_err(|refusal| refusal.to_string())), None)
}
