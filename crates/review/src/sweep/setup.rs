//! A sweep as it is written: the scenario's `[sweep]` table.

use headroom_scenario::{Problem, SWEEP, check_syntax};
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Value};

use crate::tables::{allow_only, fault, read_seeds};

const VARY: &str = "vary";
const MEASURES: &str = "measures";
const GOALS: &str = "goals";
const SEEDS: &str = "seeds";
const USUAL_SEEDS: u32 = 10;

/// Its words are checked when it becomes a [`Sweep`](super::Sweep), so a form can hold half-typed ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub axes: Vec<String>,
    pub measures: Vec<String>,
    pub goals: Vec<String>,
    pub seeds: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Self { axes: Vec::new(), measures: Vec::new(), goals: Vec::new(), seeds: USUAL_SEEDS }
    }
}

impl Setup {
    /// `text` is a valid scenario.
    pub fn read(text: &str) -> Result<Self, Problem> {
        let toml = toml_edit::Document::parse(text).ok();
        let Some(item) = toml.as_ref().and_then(|toml| toml.get(SWEEP)) else { return Ok(Self::default()) };
        let table = item.as_table_like().ok_or_else(|| fault("`sweep` is a table.", item.span()))?;
        allow_only(table, &[VARY, MEASURES, GOALS, SEEDS])?;
        let texts = |key| {
            let Some(item) = table.get(key) else { return Ok(Vec::new()) };
            let listed = || item.as_array()?.iter().map(|it| it.as_str().map(String::from)).collect();
            let texts = item.as_str().map(|one| vec![one.to_owned()]).or_else(listed);
            texts.ok_or_else(|| fault(format!("`{key}` is text, or a list of texts."), item.span()))
        };
        let seeds = table.get(SEEDS).map_or(Ok(USUAL_SEEDS), read_seeds)?;
        Ok(Self { axes: texts(VARY)?, measures: texts(MEASURES)?, goals: texts(GOALS)?, seeds })
    }

    /// The scenario with this as its `[sweep]`.
    pub fn write(&self, text: &str) -> Result<String, Problem> {
        check_syntax(text)?;
        let Ok(mut document) = text.parse::<DocumentMut>() else { return Ok(text.into()) };
        if !document.get(SWEEP).is_some_and(Item::is_table_like) {
            document.insert(SWEEP, toml_edit::table());
        }
        let list = |texts: &[String]| (!texts.is_empty()).then(|| Value::from_iter(texts));
        let seeds = (self.seeds != USUAL_SEEDS).then(|| i64::from(self.seeds).into());
        let values =
            [(VARY, list(&self.axes)), (MEASURES, list(&self.measures)), (GOALS, list(&self.goals)), (SEEDS, seeds)];
        for (key, value) in values {
            match (document[SWEEP].as_table_like_mut(), value) {
                (Some(table), Some(value)) => *table.entry(key).or_insert(Item::None) = value.into(),
                (Some(table), None) => _ = table.remove(key),
                (None, _) => {}
            }
        }
        Ok(document.to_string())
    }
}
