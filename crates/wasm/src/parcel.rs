//! A scenario as it travels. It is packed once, however many workers get it.

use std::sync::Arc;

use gloo_timers::future::TimeoutFuture;
use headroom_scenario::Scenario;
use headroom_scheduler::Lineup;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::wire::{pack, unpack};

/// So many take about 5 ms to unpack.
const APPS_PER_TASK: usize = 4096;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parcel {
    /// The scenario without its apps, and then each of those.
    bytes: ByteBuf,
    /// Whether it can run with [`Lineup::BASIC`].
    pub is_basic: bool,
}

impl Parcel {
    /// `scenario` stays as it is.
    pub fn of(scenario: &mut Scenario) -> Self {
        let apps = std::mem::take(&mut scenario.apps);
        let mut bytes = pack(scenario);
        apps.iter().for_each(|app| bytes.extend_from_slice(&pack(app)));
        scenario.apps = apps;
        Self { bytes: bytes.into(), is_basic: scenario.can_run_with(Lineup::BASIC) }
    }

    pub fn unpack(&self) -> Scenario {
        let (mut scenario, apps) = unpack(&self.bytes);
        add_apps(&mut scenario, apps, usize::MAX);
        scenario
    }

    /// For the page, which must go on drawing meanwhile.
    pub async fn unpack_in_pieces(&self) -> Scenario {
        let (mut scenario, mut apps) = unpack(&self.bytes);
        loop {
            apps = add_apps(&mut scenario, apps, APPS_PER_TASK);
            if apps.is_empty() {
                return scenario;
            }
            TimeoutFuture::new(0).await;
        }
    }
}

impl From<Arc<Scenario>> for Parcel {
    fn from(mut scenario: Arc<Scenario>) -> Self {
        Self::of(Arc::make_mut(&mut scenario))
    }
}

/// Gives the bytes that are left.
fn add_apps<'a>(scenario: &mut Scenario, mut bytes: &'a [u8], most: usize) -> &'a [u8] {
    for _ in 0..most {
        if bytes.is_empty() {
            break;
        }
        let (app, rest) = unpack(bytes);
        scenario.apps.push(app);
        bytes = rest;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_arrives_as_it_left() {
        let loaded = headroom_scenario::load("[[workloads]]\njobs = 30\npreset = \"mixed\"").into_result().unwrap();
        let mut sent = loaded.clone();
        let parcel: Parcel = unpack(&pack(&Parcel::of(&mut sent))).0;
        assert_eq!((parcel.unpack(), sent), (loaded.clone(), loaded));
    }
}
