//! The one switch that a scenario invites its reader to try.

use headroom_scenario::catalog::{self, Scope, Setting};
use headroom_scenario::edit::Document;

const TABLES: [(&str, Scope); 4] = [
    ("policy", Scope::Policy),
    ("scheduler", Scope::Scheduler),
    ("preemption", Scope::Preemption),
    ("hadoop", Scope::Hadoop),
];
/// More would not fit above the picture.
const MOST_VALUES: usize = 4;

/// From a leading comment such as `Try: policy.selector = hadoop | request-aware`.
#[derive(Debug, PartialEq)]
pub struct Trial<'a> {
    pub setting: &'static Setting,
    pub values: Vec<&'a str>,
}

impl<'a> Trial<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let (path, values) =
            super::leading_comments(text).find_map(|line| line.strip_prefix("Try:"))?.split_once('=')?;
        let (table, key) = path.trim().split_once('.')?;
        let &(_, scope) = TABLES.iter().find(|(name, _)| *name == table)?;
        let setting = catalog::in_scope(scope).find(|setting| setting.key == key.trim_matches('"'))?;
        Some(Self { setting, values: values.split(" | ").map(str::trim).take(MOST_VALUES).collect() })
    }

    /// The text as a form leaves it after choosing `value`. Empty if it is not TOML.
    pub fn tried(&self, text: &str, value: &str) -> String {
        let edit = |mut document: Document| document.set(&self.setting.field(), value).ok().map(|()| document);
        Document::parse(text).ok().and_then(edit).map(|document| document.to_string()).unwrap_or_default()
    }
}
