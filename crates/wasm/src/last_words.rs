//! Lets a worker that panics tell the page, which would otherwise hear nothing.

use std::cell::Cell;

use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

type Tell = Box<dyn FnOnce(String)>;

thread_local! {
    // A panic hook must be `Send`, and the way to the page is not.
    static TELL: Cell<Option<Tell>> = const { Cell::new(None) };
}

pub fn leave(tell: impl FnOnce(String) + 'static) {
    TELL.set(Some(Box::new(tell)));
    std::panic::set_hook(Box::new(|panic| {
        if let Some(tell) = TELL.take() {
            tell(format!("The engine {panic}"));
        }
        js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().close();
    }));
}
