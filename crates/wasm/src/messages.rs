//! What the page and the worker say to each other.

use std::rc::Rc;

use headroom_analysis::view::{Direction, Frame, Query, Stride, Timeline};
use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use crate::Parcel;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Drops the run, and starts to compute that of this scenario.
    Load {
        scenario: Rc<Parcel>,
        /// The time that will be looked at first.
        wanted: Millis,
        /// Whether it stops after [`ALLOWANCE_SECONDS`].
        is_bounded: bool,
    },
    /// Computes and draws the start of a run unheard, so that the browser compiles the engine before it is needed.
    Rehearse(Rc<Parcel>),
    /// Asks for a frame, after a step from the query's moment if one is given. Gets exactly one [`Reply::Frame`].
    Look(Query, Option<(Stride, Direction)>),
    /// Stops computing. What is computed can still be looked at.
    Cancel,
    /// Goes on computing, for as long as it takes.
    Resume,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Progress(Progress, Timeline),
    /// `None` if there is no run, or if the step asked for has nowhere to go.
    Frame(Option<Box<Frame>>),
    /// The run has turned out long enough to be worth the fast engine.
    Long,
    /// The worker has panicked or could not start, and will answer no more.
    Died(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    #[default]
    Computing,
    Complete,
    Cancelled,
    /// It has used up [`ALLOWANCE_SECONDS`].
    OutOfTime,
}

/// How long a link may compute unasked. It is a stranger's input, and must not keep a core busy for ever.
pub const ALLOWANCE_SECONDS: u32 = 20;
