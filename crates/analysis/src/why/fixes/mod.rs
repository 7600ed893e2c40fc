//! Fixes that are proven: each candidate change is applied from time 0 and rerun, and is offered only if it works.

mod goal;
mod trial;

use std::fmt;

pub(super) use goal::under_way;
pub use goal::{Aim, Goal};
use serde::{Deserialize, Serialize};
pub use trial::{Outcome, amend};

use super::case::many;

/// What a fix must achieve, and the changes to try.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    pub goal: Goal,
    /// The likeliest first.
    pub leads: Vec<Lead>,
}

/// One idea, in ever larger doses. The first that works is the fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub rungs: Vec<Change>,
    /// Whether it changes a key that binds. If it only uncovers another limit, it is then joined by a change to that.
    pub is_aimed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub title: String,
    /// Overrides, as `--set` takes them.
    pub set: Vec<String>,
    /// The Hadoop properties among them, by their full names.
    pub keys: Vec<String>,
    pub remedy: Remedy,
}

/// What a change touches, in the order of preference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Remedy {
    Hadoop,
    /// A switch that Hadoop does not have.
    Policy,
    /// The apps or the nodes.
    #[default]
    Workload,
}

/// A change that has been rerun.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub change: Change,
    /// Who gains and who pays, the goal first; or else how it falls short.
    pub result: Result<Vec<Effect>, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub label: String,
    pub before: String,
    pub after: String,
    /// Such as `1:41 sooner`. It may be empty.
    pub difference: String,
    pub is_gain: bool,
}

/// What the trials of a quest come to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fixes {
    /// The smallest first. Others than Hadoop's own settings are offered only if none of those works.
    pub proven: Vec<(Change, Vec<Effect>)>,
    pub ruled_out: Vec<(Change, String)>,
    /// Says so if no Hadoop setting works.
    pub remark: Option<String>,
}

impl Change {
    /// Both changes. A later value of a key replaces an earlier one.
    pub(super) fn and(mut self, other: Self) -> Self {
        let key = |set: &str| set.rsplit_once('=').map(|(key, _)| key.to_owned());
        self.set.retain(|own| other.set.iter().all(|theirs| key(theirs) != key(own)));
        self.set.extend(other.set);
        self.keys.retain(|own| !other.keys.contains(own));
        self.keys.extend(other.keys);
        let mut rest = other.title.chars();
        let title =
            format!("{}, and {}{}", self.title, rest.next().unwrap_or_default().to_ascii_lowercase(), rest.as_str());
        Self { title, remedy: self.remedy.max(other.remedy), ..self }
    }

    fn includes(&self, other: &Self) -> bool {
        other.set.iter().all(|set| self.set.contains(set))
    }
}

impl Fixes {
    /// `trials` are in the order of their leads, with `None` for those still under way.
    pub fn of(trials: &[Option<Trial>]) -> Self {
        let (mut fixes, is_complete) = (Self::default(), trials.iter().all(Option::is_some));
        let mut trials: Vec<&Trial> = trials.iter().flatten().collect();
        headroom_scheduler::sort::by_key(&mut trials, |trial| (trial.change.remedy, trial.change.set.len()));
        let is_hadoops = |trial: &&Trial| trial.change.remedy == Remedy::Hadoop;
        let hadoop_helps = trials.iter().any(|trial| is_hadoops(trial) && trial.result.is_ok());
        for trial in trials.iter().filter(|trial| is_hadoops(trial) || is_complete && !hadoop_helps) {
            match &trial.result {
                Ok(_) if fixes.proven.iter().any(|(smaller, _)| trial.change.includes(smaller)) => {}
                // A change of many keys says little once one of few has worked.
                _ if trial.change.set.len() > 3 && !fixes.proven.is_empty() => {}
                Ok(effects) => fixes.proven.push((trial.change.clone(), effects.clone())),
                Err(shortfall) => fixes.ruled_out.push((trial.change.clone(), shortfall.clone())),
            }
        }
        fixes.remark =
            (is_complete && !hadoop_helps).then(|| match trials.iter().copied().filter(is_hadoops).count() {
                0 => "No Hadoop setting helps.".into(),
                tried => format!(
                    "No Hadoop setting helps: {} tried, and none worked.",
                    many(tried, "change") + if tried == 1 { " was" } else { " were" }
                ),
            });
        fixes
    }
}

impl Remedy {
    /// What to know before applying it.
    pub fn caveat(self) -> Option<&'static str> {
        (self == Self::Policy).then_some("Hadoop has no such setting: this is one of Headroom’s [policy] switches.")
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {} → {}", self.label, self.before, self.after)?;
        if self.difference.is_empty() { Ok(()) } else { write!(out, " ({})", self.difference) }
    }
}
