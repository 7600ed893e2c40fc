//! The workers that load and pack the document.

use std::pin::Pin;

use headroom_wasm::{Listed, Order, Pool};
use yew::platform::pinned::oneshot;

pub type Pending<T> = Pin<Box<dyn Future<Output = Result<T, &'static str>>>>;

thread_local! {
    static POOL: Pool = Pool::default();
}

/// Starts at once.
pub fn in_worker<J: Listed<Output: 'static>>(job: &J) -> Pending<J::Output> {
    let (send, receive) = oneshot::channel();
    POOL.with(|pool| pool.run(Order::new(job, move |output| _ = send.send(output))));
    Box::pin(async { receive.await.ok().and_then(Result::ok).ok_or(crate::parts::NOT_FETCHED) })
}
