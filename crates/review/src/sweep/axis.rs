//! A setting and the values that it takes, as in `nodes.0.count=4..12 by 2`.

use std::str::FromStr;

use headroom_scenario::limits::SWEEP_VALUES;
use headroom_scenario::units::{format_size, format_time, parse_size, parse_time};
use headroom_scenario::{catalog, quoted};
use serde::{Deserialize, Serialize};

use crate::Variant;

/// A range without `by` has about so many steps.
const USUAL_STEPS: f64 = 6.0;
/// Plain numbers are counted in millionths, so that steps add up exactly.
const ONE: i64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axis {
    /// As an override has it.
    pub key: String,
    pub values: Vec<String>,
}

/// How the ends of a range are written.
struct Notation {
    read: fn(&str) -> Option<i64>,
    write: fn(i64) -> String,
    /// Round steps, from the finest.
    steps: fn() -> Vec<i64>,
}

/// In `1m..5m` the unit is minutes, so times come before sizes.
const NOTATIONS: [Notation; 4] = [
    Notation {
        read: |text| text.parse().ok().filter(|it: &i64| it.unsigned_abs() < 1 << 50),
        write: |it| it.to_string(),
        steps: decimal_steps,
    },
    Notation {
        read: |text| text.parse().ok().filter(|it: &f64| it.abs() < 1e9).map(|it| (it * ONE as f64).round() as i64),
        write: |millionths| (millionths as f64 / ONE as f64).to_string(),
        steps: decimal_steps,
    },
    Notation {
        read: |text| parse_time(text).ok(),
        write: |time| format_time(time.unsigned_abs()),
        steps: || {
            [1, 10, 50, 100, 500]
                .into_iter()
                .chain([1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].map(|it| it * 1000))
                .collect()
        },
    },
    Notation {
        read: |text| parse_size(text).ok(),
        write: format_size,
        steps: || (7..30).map(|power| 1 << power).collect(),
    },
];

fn decimal_steps() -> Vec<i64> {
    (0..16).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power))).collect()
}

impl FromStr for Axis {
    /// In words for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').map(|(key, values)| (key.trim(), values.trim()));
        let (key, written) = parts.filter(|(key, values)| !key.is_empty() && !values.is_empty()).ok_or_else(|| {
            format!("{} is not KEY=FROM..TO or KEY=A,B,C, as in `nodes.0.count=4..12`.", quoted(text))
        })?;
        let mut axis = Self { key: key.into(), values: Vec::new() };
        let values = match written.split_once("..") {
            Some((from, rest)) => {
                let is_fraction = matches!(axis.setting().map(|it| it.kind), Some(catalog::Kind::Number { .. }));
                range(from.trim(), rest, is_fraction).map_err(|cause| format!("In {}, {cause}.", quoted(written)))?
            }
            None => written.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect(),
        };
        for value in values.into_iter().take(2 * SWEEP_VALUES) {
            axis.values.extend((!axis.values.contains(&value)).then_some(value));
        }
        match axis.values.len() {
            2..=SWEEP_VALUES => Ok(axis),
            _ => Err(format!("{} needs from 2 to {SWEEP_VALUES} values.", quoted(key))),
        }
    }
}

/// Both ends, and the steps between: round ones unless `by` is given.
fn range(from: &str, rest: &str, is_fraction: bool) -> Result<Vec<String>, &'static str> {
    let (to, by) = rest.split_once(" by ").map_or((rest.trim(), None), |(to, by)| (to.trim(), Some(by.trim())));
    let read = |it: &'static Notation| {
        Some((it, (it.read)(from)?, (it.read)(to)?, by.map_or(Some(None), |by| (it.read)(by).map(Some))?))
    };
    let notations: &'static [Notation] = &NOTATIONS;
    let (notation, from, to, by) = notations[usize::from(is_fraction)..]
        .iter()
        .find_map(read)
        .ok_or("the ends must be numbers, times or sizes")?;
    if from >= to || by.is_some_and(|by| by <= 0) {
        return Err("the range must rise");
    }
    let is_coarse_enough = |&step: &i64| (to - from) as f64 / step as f64 <= USUAL_STEPS + 2.0;
    let step = by.or_else(|| (notation.steps)().into_iter().find(is_coarse_enough)).unwrap_or((to - from) / 5);
    let start = if by.is_some() { from } else { from - from.rem_euclid(step) };
    let between = std::iter::successors(Some(start), |value| value.checked_add(step)).skip(1).take_while(|&it| it < to);
    Ok([from].into_iter().chain(between.take(SWEEP_VALUES)).chain([to]).map(notation.write).collect())
}

impl Axis {
    fn change(&self) -> Option<headroom_scenario::edit::Change> {
        Variant { overrides: vec![format!("{}=0", self.key)], ..Variant::default() }.changes().pop()
    }

    fn setting(&self) -> Option<&'static catalog::Setting> {
        catalog::describe(&self.change()?.field?)
    }

    pub(super) fn is_same_setting(&self, other: &Self) -> bool {
        self.change().map(|it| it.key) == other.change().map(|it| it.key)
    }

    /// The catalog's title for it, or else its key.
    pub fn title(&self) -> String {
        let key = self.change().map(|change| change.key).unwrap_or_default();
        match (self.setting(), catalog::resolve(&key).and_then(|resolved| resolved.queue)) {
            (Some(setting), Some(path)) => format!("{} of {}", setting.title, path.trim_start_matches("root.")),
            (Some(setting), None) => setting.title.into(),
            (None, _) => self.key.clone(),
        }
    }

    /// Where each value lies from 0 to 1, if they are rising amounts.
    pub fn positions(&self) -> Option<Vec<f64>> {
        let amounts = |it: &Notation| self.values.iter().map(|value| (it.read)(value)).collect::<Option<Vec<_>>>();
        let amounts = NOTATIONS.iter().find_map(amounts).filter(|it| it.is_sorted_by(|a, b| a < b))?;
        let (first, last) = (amounts[0], amounts[amounts.len() - 1]);
        Some(amounts.iter().map(|amount| (amount - first) as f64 / (last - first) as f64).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_both_ends_and_round_steps() {
        let ranges = [
            ("k=1..4", "1 2 3 4"),
            ("k=3..40", "3 5 10 15 20 25 30 35 40"),
            ("k=0..10 by 4", "0 4 8 10"),
            ("k=0.1..0.4 by 0.1", "0.1 0.2 0.3 0.4"),
            ("preemption.natural_termination_factor=0..1", "0 0.2 0.4 0.6 0.8 1"),
            ("k=0..1m", "0s 10s 20s 30s 40s 50s 1m"),
            ("k=8GB..32GB by 8GB", "8GB 16GB 24GB 32GB"),
            ("k = true, false, true", "true false"),
        ];
        for (text, values) in ranges {
            assert_eq!(text.parse::<Axis>().unwrap().values.join(" "), values, "{text}");
        }
    }

    #[test]
    fn what_is_no_range_is_refused() {
        for text in [
            "k",
            "=1..2",
            "k=1",
            "k=2..1",
            "k=1..9 by 0",
            "k=1..1000000 by 1",
            "k=a..b",
            "k=1s..2GB",
            "k=1..inf",
            "k=-9223372036854775808..0",
        ] {
            assert!(text.parse::<Axis>().is_err(), "{text}");
        }
    }
}
