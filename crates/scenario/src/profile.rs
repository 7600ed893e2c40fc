//! How much of its container a task really uses, over the time that it runs.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use crate::problem::quoted;
use crate::{limits, units};

/// Steps in order, each with the running time from which it holds and a percentage. Before the first, use is 100%.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile(Vec<(Millis, u16)>);

impl Profile {
    /// Reads steps such as `20%` and `90% from 30s`.
    pub(crate) fn parse(steps: &[impl AsRef<str>]) -> Result<Self, String> {
        if steps.len() > limits::PROFILE_STEPS {
            return Err(format!("it may have {} steps, not {}", limits::PROFILE_STEPS, steps.len()));
        }
        let mut profile = Vec::with_capacity(steps.len());
        for text in steps.iter().map(AsRef::as_ref) {
            let (percent, from) = step(text)?;
            if profile.last().is_some_and(|&(before, _)| from <= before) {
                return Err(format!("{} must start later than the step before it", quoted(text)));
            }
            profile.push((from, percent));
        }
        Ok(Self(profile))
    }

    pub fn is_written(&self) -> bool {
        !self.0.is_empty()
    }

    /// The percentage after running for this long, and until when it holds; `Millis::MAX` means for good.
    #[inline]
    pub fn at(&self, ran: Millis) -> (u16, Millis) {
        let (past, future) = self.0.split_at(self.0.partition_point(|&(from, _)| from <= ran));
        (past.last().map_or(100, |step| step.1), future.first().map_or(Millis::MAX, |step| step.0))
    }
}

fn step(text: &str) -> Result<(u16, Millis), String> {
    let misshapen = || format!("{} is not a step such as \"20%\" or \"90% from 30s\"", quoted(text));
    let (percent, rest) = text.split_once('%').ok_or_else(misshapen)?;
    let percent = percent.trim().parse().ok().filter(|&percent| percent <= limits::USE_PERCENT);
    let percent = percent
        .ok_or_else(|| format!("{} needs a whole percentage from 0 to {}", quoted(text), limits::USE_PERCENT))?;
    let from = match rest.trim() {
        "" => 0,
        rest => units::parse_time(rest.strip_prefix("from ").ok_or_else(misshapen)?)?,
    };
    Ok((percent, from.min(limits::TIME_MS + 1) as Millis))
}
