//! Amounts of resources as Hadoop writes them: `[memory=8Gi,vcores=50%]`, and `memory-mb=4096,vcores=2`.
//!
//! Hadoop has three readers for these, which disagree on spaces, units and what they pass over in silence.

use headroom_scheduler::settings::{Basis, Part, Vector};
use headroom_scheduler::{KINDS, Release, Resources};

use crate::problem::quoted;
use crate::{Problem, ProblemKind};

/// Far above any cluster, and low enough for the sums of all queues to fit.
const LARGEST: f64 = 1e14;

/// The position of a resource in [`Resources::amounts`].
pub(crate) fn kind_of(name: &str, custom: &[String]) -> Option<usize> {
    match name {
        "memory" | "memory-mb" => Some(0),
        "vcores" => Some(1),
        _ => custom.iter().position(|known| known == name).map(|position| 2 + position),
    }
}

/// The `name=value` pairs between brackets, if nothing but names, numbers and `more` stands there.
fn bracketed<'a>(text: &'a str, more: &str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
    let inside = text.strip_suffix('\n').unwrap_or(text).strip_prefix('[')?.strip_suffix(']')?;
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "_.,-= /".contains(it) || more.contains(it);
    let pairs = inside.trim().split(',').filter_map(|pair| {
        let mut sides = pair.trim_end_matches('=').split('=');
        sides.next().zip(sides.next())
    });
    (!inside.is_empty() && inside.chars().all(is_allowed)).then_some(pairs)
}

/// Whether legacy mode takes this for absolute amounts.
pub(crate) fn is_absolute(text: &str) -> bool {
    bracketed(text, "").is_some()
}

/// Whether this has the form of a capacity vector.
pub(crate) fn is_vector(text: &str) -> bool {
    let text = text.replace(' ', "");
    let sides: Vec<&str> = text.trim_matches(['[', ']', '\n']).split('=').collect();
    let is_whole = |(at, side): (usize, &&str)| side.len() > usize::from(at > 0 && at + 1 < sides.len());
    bracketed(&text, "%").is_some() && sides.len() > 1 && sides.iter().enumerate().all(is_whole)
}

/// Mebibytes, rounded down, if Hadoop knows the unit. No unit means bytes.
pub(crate) fn in_mebibytes(amount: i64, unit: &str) -> Option<i64> {
    let decimal = ["p", "n", "u", "m", "", "k", "M", "G", "T", "P"].iter().position(|&known| known == unit);
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi"].iter().position(|&known| known == unit);
    let (times, over) = match decimal {
        Some(steps @ ..4) => (1, 1000_i64.pow(4 - steps as u32)),
        Some(steps) => (1000_i64.pow(steps as u32 - 4), 1),
        None => (1024_i64.pow(binary? as u32 + 1), 1),
    };
    Some(amount.checked_mul(times).map_or(i64::MAX, |bytes| bytes / over / (1 << 20)))
}

fn split_unit(value: &str) -> (&str, &str) {
    value.split_at(value.find(|it: char| it.is_ascii_alphabetic()).unwrap_or(value.len()))
}

fn unreadable(name: &str, value: &str, hint: &str) -> Problem {
    let message = format!("Hadoop cannot read {} as an amount of {}.", quoted(value), quoted(name));
    ProblemKind::Refused.because(message).with_hint(hint.to_owned())
}

fn check_range(amount: f64, value: &str) -> Result<(), Problem> {
    match amount {
        0.0..=LARGEST => Ok(()),
        _ => Err(ProblemKind::BadInput.because(format!("The amount {} is negative or too large.", quoted(value)))),
    }
}

/// As legacy mode reads it. It skips unknown names and units, and without memory it comes to nothing.
pub(crate) fn absolute(text: &str, custom: &[String]) -> Result<Resources, Problem> {
    let mut amounts = [0; KINDS];
    for (name, value) in bracketed(text, "").into_iter().flatten() {
        let Some(kind) = kind_of(name.trim(), custom) else { continue };
        let (number, unit) = split_unit(value);
        let fault = || unreadable(name.trim(), value, "Write a whole number without spaces, as in `1536` or `8Gi`.");
        if !unit.chars().all(|it| it.is_ascii_alphabetic()) {
            return Err(fault());
        }
        if in_mebibytes(0, unit).is_some() {
            let number = number.parse().map_err(|_| fault())?;
            amounts[kind] = in_mebibytes(number, unit).filter(|_| !unit.is_empty()).unwrap_or(number);
            check_range(amounts[kind] as f64, value)?;
        }
    }
    Ok(if amounts[0] == 0 { Resources::NONE } else { Resources::from_fn(|kind| amounts[kind]) })
}

/// As it is read outside legacy mode. A plain percentage or weight stands for the same of every resource.
pub(crate) fn vector(text: &str, custom: &[String], release: Release) -> Result<Option<Vector>, Problem> {
    let is_digit = |it: char| it.is_ascii_digit() || it == '.';
    let number = |name, digits: &str, value| {
        digits.parse::<f32>().map_err(|_| unreadable(name, value, "Write a number, as in `8Gi`, `50%` or `2w`."))
    };
    let text = text.replace(' ', "");
    if !is_vector(&text) {
        let line = text.split(['\n', '\r']).next().unwrap_or_default();
        let (digits, basis) = line.strip_suffix('w').map_or((line, Basis::Percent), |digits| (digits, Basis::Weight));
        let value = digits.parse().ok().filter(|_| digits.chars().all(is_digit));
        return Ok(value.map(|value| [Part { value, basis }; KINDS]));
    }
    let mut parts = [Part { value: 0.0, basis: Basis::Absolute }; KINDS];
    for (name, written) in bracketed(&text, "%").into_iter().flatten() {
        let suffix = written.replace(is_digit, "");
        let Some(digits) = written.strip_suffix(&suffix) else { continue };
        let value = number(name, digits, written)?;
        let part = match (suffix.as_str(), in_mebibytes(value as i64, &suffix)) {
            ("%", _) => Part { value, basis: Basis::Percent },
            ("w", _) => Part { value, basis: Basis::Weight },
            ("", _) | (_, None) => Part { value, basis: Basis::Absolute },
            (_, Some(mebibytes)) => Part { value: mebibytes as f32, basis: Basis::Absolute },
        };
        check_range(part.value.into(), written)?;
        if let Some(kind) = kind_of(name, custom) {
            parts[kind] = part;
        }
    }
    let memory = parts[0];
    parts[2 + custom.len()..].fill(memory);
    Ok((memory.value != 0.0 || release >= Release::V3_5).then_some(parts))
}

/// The names and values of a capacity vector, as written but for spaces.
pub(crate) fn entries(text: &str) -> Vec<(String, String)> {
    let text = text.replace(' ', "");
    bracketed(&text, "%").into_iter().flatten().map(|(name, value)| (name.into(), value.into())).collect()
}

/// A queue's `maximum-allocation`. A resource that it leaves out gets nothing.
pub(crate) fn allocation(text: &str, custom: &[String]) -> Result<Resources, Problem> {
    let mut amounts = [0; KINDS];
    for pair in text.trim().trim_end_matches(',').split(',').map(str::trim) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let (number, unit) = split_unit(value);
        let digits = number.strip_suffix(' ').unwrap_or(number);
        let factor = match (name, unit) {
            ("memory" | "memory-mb", "G" | "g") => Some(1 << 10),
            (_, "" | "M" | "m" | "G" | "g") => Some(1),
            _ => None,
        };
        let amount = digits.parse::<i64>().ok().filter(|_| digits.starts_with(|it: char| it.is_ascii_digit()));
        let Some((amount, factor)) = amount.zip(factor) else {
            return Err(unreadable(
                name,
                value,
                "Write it as in `memory-mb=4096,vcores=2`. The units are `M` and `G`.",
            ));
        };
        let full_name = if matches!(name, "gpu" | "fpga") { ["yarn.io/", name].concat() } else { name.into() };
        let Some(kind) = kind_of(&full_name, custom) else {
            return Err(ProblemKind::Refused.because(format!("There is no resource {}.", quoted(&full_name))));
        };
        // Under this name, a bare number is bytes.
        amounts[kind] = if (name, unit) == ("memory", "") { amount >> 20 } else { amount.saturating_mul(factor) };
    }
    Ok(Resources::from_fn(|kind| amounts[kind]))
}
