//! Which program a new worker runs: the page's own module, which is small, or the fast engine once that is here.

use std::cell::{Cell, RefCell};

use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Worker, WorkerOptions, WorkerType};

#[wasm_bindgen(raw_module = "./parts.js")]
extern "C" {
    #[wasm_bindgen(js_name = fetchFastEngine)]
    fn fetch() -> Promise;
}

thread_local! {
    /// Its script and its module.
    static FAST: RefCell<Option<(String, JsValue)>> = const { RefCell::new(None) };
    static IS_FETCHING: Cell<bool> = const { Cell::new(false) };
}

/// Workers that are opened after this has finished run the fast engine. If it cannot be fetched, they do without.
pub async fn fetch_fast_engine() {
    if !has_fast_engine() && !IS_FETCHING.replace(true) {
        let fetched = wasm_bindgen_futures::JsFuture::from(fetch()).await.ok().map(Array::unchecked_from_js);
        FAST.set(fetched.and_then(|fetched: Array| Some((fetched.get(0).as_string()?, fetched.get(1)))));
        IS_FETCHING.set(false);
    }
}

pub(crate) fn has_fast_engine() -> bool {
    FAST.with_borrow(Option::is_some)
}

pub(crate) fn launch() -> Worker {
    let open = |script: &str| {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        Worker::new_with_options(script, &options).unwrap_throw()
    };
    let (worker, module) = match FAST.with_borrow(Clone::clone) {
        Some((script, module)) => (open(&script), module),
        None => (take_first_worker().unwrap_or_else(|| open("worker.js")), wasm_bindgen::module()),
    };
    // The script starts the module that is its first message.
    worker.post_message(&module).unwrap_throw();
    worker
}

/// boot.js opens one while the module is still on its way.
fn take_first_worker() -> Option<Worker> {
    let (window, name) = (js_sys::global(), "firstWorker".into());
    let worker = Reflect::get(&window, &name).ok().filter(JsValue::is_object)?;
    Reflect::set(&window, &name, &JsValue::NULL).ok()?;
    Some(worker.unchecked_into())
}
