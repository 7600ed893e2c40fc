//! The importer's worker.

use gloo_worker::Registrable;

fn main() {
    headroom_importer::Importer::registrar().register();
}
