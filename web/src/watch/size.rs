//! A hook for drawings that must know their size in pixels.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// The element's width and height; zero until it is laid out.
#[hook]
pub fn use_size(node: &NodeRef) -> (f64, f64) {
    let size = use_state_eq(|| (0.0, 0.0));
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let watching = node.cast::<Element>().and_then(|element| {
            let measured = element.clone();
            let measure = Closure::<dyn Fn()>::new(move || {
                setter.set((measured.client_width().into(), measured.client_height().into()));
            });
            let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, measure))
        });
        move || watching.iter().for_each(|(observer, _)| observer.disconnect())
    });
    *size
}
