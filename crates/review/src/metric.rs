//! A measure of someone, as in `wait-p95 of queue adhoc`.

use std::fmt;
use std::str::FromStr;

use headroom_scenario::{did_you_mean, quoted};
use serde::{Deserialize, Serialize};

use crate::Measure;

/// Whose measure it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scope {
    Cluster,
    /// A leaf, by path. A short name finds it too.
    Queue(String),
    User(String),
    /// A written app, or all the jobs of a generated class.
    App(String),
}

impl Scope {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Queue(_) => "queue",
            Self::User(_) => "user",
            Self::App(_) => "app",
        }
    }

    /// Empty for the cluster.
    pub fn name(&self) -> &str {
        match self {
            Self::Cluster => "",
            Self::Queue(name) | Self::User(name) | Self::App(name) => name,
        }
    }

    /// Whether it is the one that `wanted` asks for.
    pub fn answers_to(&self, wanted: &Self) -> bool {
        let is_short_for = |path: &str, name| path.rsplit('.').next() == Some(name);
        self == wanted || matches!((self, wanted), (Self::Queue(path), Self::Queue(name)) if is_short_for(path, name))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Metric {
    pub measure: Measure,
    pub scope: Scope,
}

impl From<Measure> for Metric {
    fn from(measure: Measure) -> Self {
        Self { measure, scope: Scope::Cluster }
    }
}

impl FromStr for Metric {
    /// In words for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, whose) = text.trim().split_once(" of ").map_or((text.trim(), None), |(key, of)| (key, Some(of)));
        let keys = || Measure::ALL.iter().map(|measure| measure.key());
        let measure = Measure::find(key.trim()).ok_or_else(|| {
            let all = || format!("The measures are {}.", keys().collect::<Vec<_>>().join(", "));
            format!("There is no measure {}. {}", quoted(key), did_you_mean(key, keys()).unwrap_or_else(all))
        })?;
        let scope = match whose.map(|whose| whose.trim().split_once(' ').unwrap_or_default()) {
            None => Scope::Cluster,
            Some(("queue", name)) => Scope::Queue(name.trim().into()),
            Some(("user", name)) => Scope::User(name.trim().into()),
            Some(("app", name)) => Scope::App(name.trim().into()),
            Some(_) => return Err(format!("After `of`, {} needs `queue`, `user` or `app`, and a name.", quoted(text))),
        };
        Ok(Self { measure, scope })
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.scope {
            Scope::Cluster => out.write_str(self.measure.key()),
            scope => write!(out, "{} of {} {}", self.measure.key(), scope.kind(), scope.name()),
        }
    }
}
