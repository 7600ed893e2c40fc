//! What the readers of `[[expect]]`, `[sweep]` and `[lesson]` share, so that each mistake has its place.

use std::ops::Range;

use headroom_scenario::{Problem, ProblemKind, did_you_mean, limits, quoted};
use toml_edit::{Item, TableLike};

pub fn fault(message: impl Into<String>, span: Option<Range<usize>>) -> Problem {
    Problem { span, ..ProblemKind::BadInput.because(message) }
}

pub fn allow_only(table: &dyn TableLike, keys: &[&str]) -> Result<(), Problem> {
    let Some((key, _)) = table.iter().find(|(key, _)| !keys.contains(key)) else { return Ok(()) };
    let hint = did_you_mean(key, keys.iter().copied());
    let hint = hint.unwrap_or_else(|| format!("The keys here are {}.", keys.join(", ")));
    Err(fault(format!("Unknown key {}.", quoted(key)), table.key(key).and_then(|it| it.span())).with_hint(hint))
}

pub(crate) fn read_seeds(item: &Item) -> Result<u32, Problem> {
    let seeds = item.as_integer().filter(|seeds| (0..=limits::SEEDS).contains(seeds)).map(|seeds| seeds as u32);
    seeds.ok_or_else(|| fault(format!("`seeds` is a whole number from 0 to {}.", limits::SEEDS), item.span()))
}
