//! The page's worker.

use gloo_worker::Registrable;

fn main() {
    headroom_wasm::RunWorker::registrar().register();
}
