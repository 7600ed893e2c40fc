//! Work that the page hands to a worker, which fetches the code for it when it is first needed.

use std::rc::Rc;

use headroom_analysis::Recording;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{pack, unpack};

/// It and its output travel as postcard, which supports neither `flatten`, `untagged` nor `skip_serializing_if`.
pub trait Job: Serialize + DeserializeOwned {
    type Output: Serialize + DeserializeOwned;

    fn run(self, context: Context<'_>) -> Self::Output;
}

/// A job that the workers can find by name. See [`crate::serve`].
pub trait Listed: Job {
    const NAME: &str;
}

pub struct Context<'a> {
    /// The worker's run, as far as it is computed. A pool's workers have none.
    pub recording: Option<&'a mut Recording>,
    /// Tells the page how much is done, from 0 to 1. Calls that come too often are dropped.
    pub progress: &'a dyn Fn(f64),
}

/// Turns a packed job into its packed output.
pub type Runner = fn(&[u8], Context<'_>) -> Vec<u8>;

pub fn runner<J: Job>(input: &[u8], context: Context<'_>) -> Vec<u8> {
    pack(&unpack::<J>(input).0.run(context))
}

pub(crate) type Done = Box<dyn FnOnce(Result<&[u8], String>)>;

/// A job, and who wants to hear of it.
pub struct Order {
    pub(crate) name: &'static str,
    pub(crate) input: Vec<u8>,
    pub(crate) progress: Rc<dyn Fn(f64)>,
    pub(crate) done: Done,
}

impl Order {
    /// `done` gets an error, worded for the user, if the code cannot be fetched or the worker dies.
    pub fn new<J: Listed>(job: &J, done: impl FnOnce(Result<J::Output, String>) + 'static) -> Self {
        let done: Done = Box::new(|output| done(output.map(|bytes| unpack(bytes).0)));
        Self { name: J::NAME, input: pack(job), progress: Rc::new(|_| ()), done }
    }

    pub fn with_progress(self, progress: impl Fn(f64) + 'static) -> Self {
        Self { progress: Rc::new(progress), ..self }
    }
}
