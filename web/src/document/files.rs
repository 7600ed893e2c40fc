//! Files and pasted text on their way in, and files on their way out.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use headroom_scenario::merge::{Source, opens_as_scenario};
use headroom_scenario::{limits, link};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ClipboardEvent, Element, FileList, HtmlAnchorElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{Action, Opened, address};
use crate::keys::use_page_event;
use crate::notice::Notice;

/// A download needs its address for a while after the click.
const DOWNLOAD_MS: u32 = 60_000;

/// An imported file, byte for byte. It stays beside the draft, and never enters a scenario or a link.
#[derive(Clone, PartialEq)]
pub struct Original(web_sys::File);

impl Original {
    fn new(name: &str, bytes: &[u8]) -> Self {
        Self(AsRef::<web_sys::File>::as_ref(&File::new(name, bytes)).clone())
    }

    pub(super) fn from_stored(file: JsValue) -> Self {
        Self(file.unchecked_into())
    }

    pub(super) fn to_stored(&self) -> JsValue {
        self.0.clone().into()
    }

    pub fn name(&self) -> String {
        self.0.name()
    }

    async fn read(&self) -> Result<Source, String> {
        let text = gloo::file::futures::read_as_text(&File::from(self.0.clone())).await;
        Ok(Source { name: self.name(), text: text.map_err(|cause| unreadable(&self.name(), cause))? })
    }

    pub async fn read_all(originals: &[Self]) -> Result<Vec<Source>, String> {
        let mut sources = Vec::new();
        for original in originals {
            sources.push(original.read().await?);
        }
        Ok(sources)
    }

    pub fn save(&self) {
        download(&self.name(), File::from(self.0.clone()).into());
    }
}

/// Files on their way to the import dialog, which takes them out.
#[derive(Clone, Default)]
pub struct Inbox(Rc<RefCell<Vec<Original>>>);

impl Inbox {
    /// Another inbox, with these after any that are still here.
    pub(super) fn with(&self, files: Vec<Original>) -> Self {
        Self(Rc::new([self.take(), files].concat().into()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn take(&self) -> Vec<Original> {
        self.0.take()
    }
}

impl PartialEq for Inbox {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub fn save_file(name: &str, text: &str) {
    save_as(name, "application/toml", text);
}

pub fn save_as(name: &str, media_type: &str, text: &str) {
    download(name, Blob::new_with_options(text, Some(media_type)).into());
}

pub fn save_blob(name: &str, blob: web_sys::Blob) {
    download(name, Blob::from(blob).into());
}

fn download(name: &str, address: ObjectUrl) {
    if let Ok(anchor) = gloo::utils::document().create_element("a") {
        let anchor: HtmlAnchorElement = anchor.unchecked_into();
        anchor.set_href(&address);
        anchor.set_download(name);
        anchor.click();
        Timeout::new(DOWNLOAD_MS, move || drop(address)).forget();
    }
}

/// Opens what is dropped or pasted on the page. Gives the same for chosen files, and whether one hovers over the page.
#[hook]
pub fn use_drop_and_paste(dispatch: &Callback<Action>) -> (Callback<FileList>, bool) {
    let open_files = use_callback(dispatch.clone(), |files, dispatch| open_files(files, dispatch.clone()));
    let is_hovering = use_state_eq(|| false);
    let hover = is_hovering.setter();
    let follow_drag = Rc::new({
        let open_files = open_files.clone();
        move |event: &Event| {
            let transfer = event.dyn_ref::<DragEvent>().and_then(DragEvent::data_transfer);
            if let Some(transfer) = transfer.filter(|transfer| transfer.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                hover.set(event.type_() == "dragover");
                transfer
                    .files()
                    .filter(|_| event.type_() == "drop")
                    .into_iter()
                    .for_each(|files| open_files.emit(files));
            }
        }
    });
    let follower = || {
        let follow_drag = follow_drag.clone();
        move |event: &Event| follow_drag(event)
    };
    use_page_event("dragover", follower());
    use_page_event("dragleave", follower());
    use_page_event("drop", follower());

    use_page_event("paste", {
        let (open_files, dispatch) = (open_files.clone(), dispatch.clone());
        move |event| {
            let Some(clipboard) = event.dyn_ref().and_then(ClipboardEvent::clipboard_data) else { return };
            let text = clipboard.get_data("text/plain").unwrap_or_default();
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let is_in = |selector| target.as_ref().is_some_and(|target| target.matches(selector) == Ok(true));
            // A phone can paste only into a box, so the TOML tab hands whole XML files on.
            if is_in("input")
                || is_in("textarea") && !(text.trim_start().starts_with('<') && text.contains("<property"))
            {
                return;
            }
            event.prevent_default();
            match clipboard.files().filter(|files| files.length() > 0) {
                Some(files) => open_files.emit(files),
                None if text.trim().is_empty() => {}
                None => open_pasted(&text, &dispatch),
            }
        }
    });
    (open_files, *is_hovering)
}

pub fn open_files(files: FileList, dispatch: Callback<Action>) {
    let files = gloo::file::FileList::from(files);
    spawn_local(async move {
        if !files.is_empty() {
            dispatch.emit(open(&files).await.unwrap_or_else(|cause| Action::fail("Nothing was opened", cause)));
        }
    });
}

pub fn open_pasted(text: &str, dispatch: &Callback<Action>) {
    let imported = || Action::Import(vec![Original::new("Pasted text", text.as_bytes())]);
    dispatch.emit(open_at_once("", text).unwrap_or_else(imported));
}

async fn open(files: &[File]) -> Result<Action, String> {
    let mut originals = Vec::new();
    for file in files {
        let name = file.name();
        if file.size() > limits::FILE_BYTES as u64 {
            return Err(format!("{name} is larger than the limit of {} MB.", limits::FILE_BYTES >> 20));
        }
        // A copy, since the browser's own handle goes stale when the file on disk changes.
        let bytes = gloo::file::futures::read_as_bytes(file).await.map_err(|cause| unreadable(&name, cause))?;
        originals.push(Original::new(&name, &bytes));
    }
    let at_once = match &originals[..] {
        [only] => only.read().await.map(|Source { name, text }| open_at_once(&name, &text))?,
        _ => None,
    };
    Ok(match at_once {
        Some(Action::Open(opened)) => Action::open(opened.prepared().await),
        other => other.unwrap_or(Action::Import(originals)),
    })
}

fn unreadable(name: &str, cause: gloo::file::FileReadError) -> String {
    format!("{name} could not be read: {cause}")
}

/// A link or a scenario needs no importer. A scenario with mistakes opens, to be mended.
fn open_at_once(name: &str, text: &str) -> Option<Action> {
    if link::is_link(text) {
        return Some(match address::follow(text) {
            Ok(opened) => Action::open(opened),
            Err(cause) => Action::Notify(Some(Notice::bad_link(cause))),
        });
    }
    let is_scenario = name.ends_with(".toml") || opens_as_scenario(text) && !text.trim().is_empty();
    is_scenario.then(|| Action::open(Opened::playing(text.into())))
}
