//! Files and pasted text on their way in, and files on their way out.

use std::rc::Rc;

use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use headroom_scenario::merge::{Source, opens_as_scenario};
use headroom_scenario::{check_syntax, limits, link};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ClipboardEvent, Element, FileList, HtmlAnchorElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::workspace::Revision;
use super::{Action, Opened, address, import};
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

    pub fn save(&self) {
        download(&self.name(), File::from(self.0.clone()).into());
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
pub fn use_drop_and_paste(revision: &Revision, dispatch: &Callback<Action>) -> (Callback<FileList>, bool) {
    let open_files = use_callback((revision.clone(), dispatch.clone()), |files: FileList, (revision, dispatch)| {
        let (files, revision, dispatch) = (gloo::file::FileList::from(files), revision.clone(), dispatch.clone());
        spawn_local(async move {
            match read(&files).await {
                Ok((sources, originals)) => open(sources, originals, &revision, &dispatch),
                Err(cause) => dispatch.emit(Action::fail(import::NOT_OPENED, cause)),
            }
        });
    });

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
        let (open_files, revision, dispatch) = (open_files.clone(), revision.clone(), dispatch.clone());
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
                None => {
                    let original = Original::new("pasted.xml", text.as_bytes());
                    open(vec![Source { name: "Pasted text".into(), text }], vec![original], &revision, &dispatch);
                }
            }
        }
    });
    (open_files, *is_hovering)
}

async fn read(files: &[File]) -> Result<(Vec<Source>, Vec<Original>), String> {
    let (mut sources, mut originals) = (Vec::new(), Vec::new());
    for file in files {
        let name = file.name();
        if file.size() > limits::FILE_BYTES as u64 {
            return Err(format!("{name} is larger than the limit of {} MB.", limits::FILE_BYTES >> 20));
        }
        let unreadable = |cause| format!("{name} could not be read: {cause}");
        // A copy, since the browser's own handle goes stale when the file on disk changes.
        originals.push(Original::new(&name, &gloo::file::futures::read_as_bytes(file).await.map_err(unreadable)?));
        let text = gloo::file::futures::read_as_text(file).await.map_err(unreadable)?;
        sources.push(Source { name, text });
    }
    Ok((sources, originals))
}

fn open(sources: Vec<Source>, originals: Vec<Original>, current: &Revision, dispatch: &Callback<Action>) {
    match &sources[..] {
        [] => {}
        [only] if link::is_link(&only.text) => dispatch.emit(match address::follow(&only.text) {
            Ok(opened) => Action::open(opened),
            Err(cause) => Action::Notify(Some(Notice::bad_link(cause))),
        }),
        [only] if opens_as_scenario(&only.text) || only.name.ends_with(".toml") => dispatch.emit(open_scenario(only)),
        _ => import::start(sources, originals, current, dispatch),
    }
}

/// A scenario with mistakes opens, to be mended. Anything else that is not TOML leaves the page as it is.
fn open_scenario(Source { name, text }: &Source) -> Action {
    match check_syntax(text) {
        Err(problem) if !name.ends_with(".toml") => {
            let line = problem.line(text).unwrap_or(1);
            Action::fail(
                import::NOT_OPENED,
                format!("{name} is neither a scenario nor Hadoop's XML.\nLine {line}: {problem}"),
            )
        }
        _ => Action::open(Opened::playing(text.clone())),
    }
}
