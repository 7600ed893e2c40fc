//! How messages travel between the page and a worker: a header, and then a job's input or output.

use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use crate::{Reply, Request};

/// Tells one channel's jobs apart.
pub type Ticket = u32;

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Request(Request),
    Job(Ticket, String),
}

#[derive(Serialize, Deserialize)]
pub enum ToPage {
    Reply(Reply),
    Progress(Ticket, f64),
    Done(Ticket, Result<(), String>),
}

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every message can be packed")
}

/// A value, and the bytes that follow it.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> (T, &[u8]) {
    postcard::take_from_bytes(bytes).expect("both ends use the same types")
}

/// With the list that has it handed over, and not copied.
pub fn message(header: &impl Serialize, body: &[u8]) -> (Uint8Array, Array) {
    let mut bytes = pack(header);
    bytes.extend_from_slice(body);
    let message = Uint8Array::from(bytes.as_slice());
    let transfer = Array::of1(&message.buffer());
    (message, transfer)
}

pub fn listener<Header: DeserializeOwned>(receive: impl Fn(Header, &[u8]) + 'static) -> Closure<dyn Fn(MessageEvent)> {
    Closure::new(move |event: MessageEvent| {
        let bytes = event.data().unchecked_into::<Uint8Array>().to_vec();
        let (header, body) = unpack(&bytes);
        receive(header, body);
    })
}
