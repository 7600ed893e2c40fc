//! The page's one state, and the actions that change it.

use std::rc::Rc;

use headroom_review::View;
use headroom_scenario::edit::{Document, EditError};
use yew::Reducible;

use super::loading::is_heavy;
use super::undo::Undoable;
use super::{Checked, Cluster, Gesture, Inbox, Loaded, Original, Part, Text};
use crate::examples;
use crate::explore::SWEEP_TAB;
use crate::notice::Notice;
use crate::watch::Opening;

#[derive(Clone)]
pub struct Workspace {
    history: Undoable<Revision>,
    pub checked: Rc<Checked>,
    /// The last one without mistakes.
    pub cluster: Rc<Cluster>,
    pub opening: Rc<Opening>,
    pub notice: Option<Rc<Notice>>,
    pub inbox: Inbox,
    /// Counts openings, undos and redos. What a worker began to load before the latest is of no use.
    pub(super) leaps: u32,
}

#[derive(Clone, PartialEq)]
pub struct Revision {
    pub text: Text,
    pub last_good: Text,
    pub origin: Rc<Origin>,
}

/// What the revisions since one opening share.
#[derive(PartialEq)]
pub struct Origin {
    pub draft_id: String,
    /// The text of an example or a link. It can be had again, so it makes no draft.
    pub borrowed: Option<Text>,
    /// The stored draft that this one continues.
    pub replaces: Option<String>,
    pub originals: Vec<Original>,
}

/// A scenario from elsewhere. It gets a draft of its own, so opening it destroys nothing.
#[derive(Default)]
pub struct Opened {
    pub text: Text,
    /// See [`Self::prepared`].
    pub loaded: Option<Loaded>,
    /// What to show if `text` has mistakes. Without it, the picture stays.
    pub last_good: Option<Text>,
    pub is_borrowed: bool,
    pub replaces: Option<String>,
    pub originals: Vec<Original>,
    pub opening: Opening,
    pub notice: Option<Notice>,
}

impl Opened {
    pub fn example(text: &'static str) -> Self {
        Self { is_borrowed: true, ..Self::playing(text.to_owned()) }
    }

    /// At time 0 a cluster is empty, so a scenario that comes without a moment starts to play.
    /// One that has variants opens on their comparison, and one that has a sweep on that.
    pub fn playing(text: String) -> Self {
        let opening = match text.contains("\n[[variants]]") {
            true => Opening { selection: View::WORD.into(), ..Opening::default() },
            false if text.contains("\n[sweep]") => Opening { selection: SWEEP_TAB.into(), ..Opening::default() },
            false => Opening { plays: true, ..Opening::default() },
        };
        Self { text: text.into(), opening, ..Self::default() }
    }
}

/// It brings its own way to edit, so that the reducer does not lead to that code: see [`crate::editing`].
type Rewrite = Box<dyn FnOnce(&Checked) -> Result<String, String>>;

pub enum Action {
    Type(Text, Gesture),
    Edit(Rewrite, Option<Gesture>),
    Open(Box<Opened>),
    Import(Vec<Original>),
    /// From a worker that began after so many [`Workspace::leaps`].
    Loaded(Loaded, u32),
    /// Waits for no worker.
    LoadHere,
    Undo,
    Redo,
    Notify(Option<Notice>),
}

impl Action {
    pub fn open(opened: Opened) -> Self {
        Self::Open(Box::new(opened))
    }

    pub fn edit(
        part: Part,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Document) -> Result<(), EditError> + 'static,
    ) -> Self {
        Self::Edit(Box::new(move |checked| checked.edited(part, Box::new(change))), gesture)
    }

    pub fn fail(title: &str, cause: impl ToString) -> Self {
        Self::Notify(Some(Notice::failure(title, cause)))
    }
}

impl Workspace {
    pub fn new(mut opened: Opened) -> Self {
        let (checked, cluster) = opened.loaded.unwrap_or_else(|| Checked::of(opened.text.clone()));
        let cluster = cluster.or_else(|| Checked::of(opened.last_good.take()?).1);
        let cluster = cluster.or_else(|| Checked::of(examples::BLANK.into()).1).expect("the blank scenario is valid");
        let is_valid = !checked.has_errors();
        let origin = Origin {
            draft_id: if cfg!(test) { String::new() } else { super::drafts::new_id() },
            borrowed: (opened.is_borrowed && is_valid).then(|| opened.text.clone()),
            replaces: opened.replaces,
            originals: opened.originals,
        };
        let revision = Revision { text: opened.text, last_good: cluster.text.clone(), origin: origin.into() };
        let opening =
            Opening { plays: opened.opening.plays && is_valid, is_own: !opened.is_borrowed, ..opened.opening }.into();
        let notice = opened.notice.map(Rc::new);
        Self { history: Undoable::new(revision), checked, cluster, opening, notice, inbox: Inbox::default(), leaps: 0 }
    }

    pub fn revision(&self) -> &Revision {
        self.history.present()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    fn open(&mut self, mut opened: Opened) {
        opened.last_good.get_or_insert_with(|| self.cluster.text.clone());
        let mut next = Self::new(opened);
        self.history.change(next.revision().clone(), None);
        std::mem::swap(&mut self.history, &mut next.history);
        (next.inbox, next.leaps) = (self.inbox.clone(), self.leaps + 1);
        *self = next;
    }

    fn write(&mut self, text: Text, gesture: Option<Gesture>) {
        if text != self.checked.text {
            self.check(text.clone());
            let origin = self.revision().origin.clone();
            self.history.change(Revision { text, last_good: self.cluster.text.clone(), origin }, gesture);
        }
    }

    fn check(&mut self, text: Text) {
        match is_heavy(&text, &self.cluster.scenario) {
            true => self.checked = self.checked.followed_by(text),
            false => self.take(Checked::of(text)),
        }
    }

    fn take(&mut self, (checked, cluster): Loaded) {
        self.checked = checked;
        if let Some(cluster) = cluster {
            self.cluster = cluster;
        }
    }

    /// It may be of a text that has been edited since, whose picture is then still the best there is.
    fn receive(&mut self, (found, cluster): Loaded) {
        let checked =
            if found.text == self.checked.text { self.checked.settled_as(found) } else { self.checked.clone() };
        self.take((checked, cluster));
        self.history.amend().last_good = self.cluster.text.clone();
    }

    fn travel(&mut self, step: fn(&mut Undoable<Revision>)) {
        step(&mut self.history);
        let Revision { text, last_good, .. } = self.revision().clone();
        if last_good != text && last_good != self.cluster.text {
            self.take(Checked::of(last_good));
        }
        self.check(text);
        if !self.checked.is_pending {
            // It may have been left before a worker had loaded it.
            self.history.amend().last_good = self.cluster.text.clone();
        }
        (self.notice, self.leaps) = (None, self.leaps + 1);
    }
}

impl Reducible for Workspace {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        match action {
            Action::Type(text, gesture) => next.write(text, Some(gesture)),
            Action::Edit(rewrite, gesture) => {
                let refusal = rewrite(&next.checked).map(|text| next.write(text.into(), gesture)).err();
                next.notice = refusal.map(|cause| Notice::failure("That edit was not made", cause).into());
            }
            Action::Open(opened) => next.open(*opened),
            Action::Import(files) => (next.inbox, next.notice) = (next.inbox.with(files), None),
            Action::Loaded(loaded, leaps) if next.checked.is_pending && leaps == next.leaps => next.receive(loaded),
            Action::LoadHere if next.checked.is_pending => next.receive(Checked::of(next.checked.text.clone())),
            Action::Loaded(..) | Action::LoadHere => {}
            Action::Undo => next.travel(Undoable::undo),
            Action::Redo => next.travel(Undoable::redo),
            Action::Notify(notice) => next.notice = notice.map(Rc::new),
        }
        Rc::new(next)
    }
}

#[cfg(test)]
mod tests;
