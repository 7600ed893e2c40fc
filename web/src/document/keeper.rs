//! Saves every edit as a draft, and decides what a visit opens.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::drafts::{Draft, Drafts, Result};
use super::loading::LONGEST_LIGHT_TEXT;
use super::workspace::Revision;
use super::{Action, Opened, Original, address};
use crate::examples;
use crate::notice::Notice;
use crate::sharing::is_embedded;
use crate::watch::Opening;

/// The drafts, or the reason why this browser keeps none.
#[derive(Clone)]
pub struct Keeper(Rc<std::result::Result<Drafts, String>>);

impl PartialEq for Keeper {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Keeper {
    pub async fn open() -> Self {
        if is_embedded() {
            // What a reader tries in someone's article is not their work.
            return Self(Rc::new(Err(String::new())));
        }
        address::recall_draft_after_reload();
        Self(Rc::new(Drafts::open().await.map_err(|cause| cause.to_string())))
    }

    /// Newest first.
    pub async fn drafts(&self) -> Vec<Draft> {
        let Ok(drafts) = &*self.0 else { return Vec::new() };
        drafts.all().await.unwrap_or_default()
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        self.write(None, Some(id)).await
    }

    async fn write(&self, draft: Option<&Draft>, obsolete: Option<&str>) -> Result<()> {
        self.0.as_ref().as_ref().map_err(String::as_str)?.write(draft, obsolete).await
    }

    /// What the address asks for. Without a link in it, the latest draft, or else the opening example.
    pub async fn first_scenario(&self) -> Opened {
        let (link, remembered) = (address::current(), address::remembered_draft());
        let drafts = self.drafts().await;
        let own = drafts.iter().find(|draft| Some(&draft.id) == remembered.as_ref());
        match (link, own) {
            (Some(Ok(link)), Some(draft)) => Opened { opening: link.opening, ..resume(draft) },
            (Some(Ok(link)), None) => link,
            (link, own) => {
                let notice = link.and_then(std::result::Result::err).map(Notice::bad_link);
                let opening = Opening { tour: notice.is_none(), ..Opening::default() };
                let example = || Opened { opening, ..Opened::example(examples::OPENING) };
                Opened { notice, ..own.or(drafts.first()).map_or_else(example, resume) }
            }
        }
    }
}

pub fn resume(draft: &Draft) -> Opened {
    Opened {
        last_good: Some(draft.last_good.clone().into()),
        replaces: Some(draft.id.clone()),
        originals: draft.originals.iter().map(Original::from_stored).collect(),
        ..Opened::playing(draft.text.clone())
    }
}

#[hook]
pub fn use_keeper(keeper: &Keeper, revision: &Revision, dispatch: &Callback<Action>) {
    let has_complained = use_mut_ref(is_embedded);
    // The draft that was resumed goes with the first save only: later, another tab may have put it back.
    let replaced = use_mut_ref(Vec::<String>::new);
    // An effect would wait until the whole page is drawn, and a reload meanwhile would lose the edit.
    // The last good text matters only while this one has mistakes, so it is not worth a save of its own.
    use_memo((revision.text.clone(), revision.origin.clone()), {
        let (keeper, dispatch, last_good) = (keeper.clone(), dispatch.clone(), &revision.last_good);
        move |(text, origin)| {
            let draft = (origin.borrowed.as_ref() != Some(text)).then(|| Draft {
                id: origin.draft_id.clone(),
                saved: js_sys::Date::now(),
                text: text.to_string(),
                last_good: last_good.to_string(),
                originals: origin.originals.iter().map(Original::to_stored).collect(),
            });
            address::remember_draft(draft.as_ref().map(|draft| draft.id.as_str()));
            let obsolete = match &draft {
                Some(_) => origin.replaces.clone().filter(|id| !replaced.borrow().contains(id)),
                None => Some(origin.draft_id.clone()),
            };
            replaced.borrow_mut().extend(origin.replaces.iter().filter(|&id| obsolete.as_ref() == Some(id)).cloned());
            let is_long = text.len() > LONGEST_LIGHT_TEXT;
            spawn_local(async move {
                if is_long {
                    // Storing it is a task's worth of work.
                    TimeoutFuture::new(0).await;
                }
                if let Err(cause) = keeper.write(draft.as_ref(), obsolete.as_deref()).await
                    && draft.is_some()
                    && !has_complained.replace(true)
                {
                    let advice = format!("Save the scenario as a file, or copy its link. The browser says: {cause}");
                    dispatch.emit(Action::fail("This browser is not keeping your edits", advice));
                }
            });
        }
    });

    use_effect_with((keeper.clone(), dispatch.clone()), |(keeper, dispatch)| {
        let (keeper, dispatch) = (keeper.clone(), dispatch.clone());
        let listener =
            EventListener::new(&window(), "hashchange", move |_| {
                let (keeper, dispatch) = (keeper.clone(), dispatch.clone());
                match address::current() {
                    Some(Ok(_)) => spawn_local(async move {
                        dispatch.emit(Action::open(keeper.first_scenario().await.prepared().await))
                    }),
                    Some(Err(cause)) => dispatch.emit(Action::Notify(Some(Notice::bad_link(cause)))),
                    None => {}
                }
            });
        move || drop(listener)
    });
}
