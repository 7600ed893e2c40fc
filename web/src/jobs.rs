//! Every [`headroom_wasm::Job`], with the part that holds its code.

use headroom_wasm::{Listed, Runner, runner};

use crate::parts::part;

macro_rules! jobs {
    ($($part:ident: $job:ty,)*) => {
        $(impl Listed for $job {
            const NAME: &str = stringify!($job);
        })*

        pub async fn find(name: &str) -> Result<Runner, String> {
            $(if name == <$job as Listed>::NAME {
                return Ok(part!($part: Runner = runner::<$job>).await?);
            })*
            unreachable!("only a listed job can be ordered")
        }
    };
}

jobs! {
    charting: crate::watch::Draw,
    charting: crate::watch::List,
    charting: crate::watch::Write,
    expecting: crate::watch::Check,
    exploring: crate::explore::jobs::Attempt,
    exploring: crate::explore::jobs::RunPoint,
    exploring: crate::explore::jobs::Shrink,
    exporting: crate::watch::NextPiece,
    finding: crate::watch::Find,
    sketching: crate::guide::Sketch,
    haunting: crate::watch::Haunt,
    importing: crate::importing::jobs::Read,
    importing: crate::importing::jobs::Write,
    loading: crate::document::Load,
    packing: crate::document::Disguise,
    packing: crate::document::Pack,
    reviewing: crate::review::jobs::PrepareReport,
    reviewing: crate::review::jobs::RunSeed,
    reviewing: crate::review::jobs::FindParting,
    reviewing: crate::review::jobs::GatherEvidence,
    reviewing: crate::watch::FindStep,
    inspecting: crate::watch::AddDetails,
    explaining: crate::why::Ask,
    explaining: crate::why::Attempt,
    explaining: crate::why::Baseline,
    selecting: crate::watch::AddSelectors,
    teaching: crate::lessons::Study,
    ranking: crate::watch::Rank,
}
