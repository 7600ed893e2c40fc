//! Reading a value by its setting's kind. The rules are those of Hadoop's `Configuration`.

use std::str::FromStr;

use super::{Kind, Scope, Setting};
use crate::problem::{did_you_mean, quoted};
use crate::{Problem, ProblemKind, limits, units};

impl Setting {
    pub(crate) fn flag(&self, text: &str) -> Result<bool, Problem> {
        let spelt =
            [("false", false), ("true", true)].into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        spelt.map(|(_, flag)| flag).ok_or_else(|| {
            let problem = self.unreadable(text, "`true` or `false`");
            match problem.kind {
                ProblemKind::Refused => Problem { kind: ProblemKind::Doubtful, ..problem }
                    .with_hint("Hadoop ignores any other word, and so does this run.".to_owned()),
                _ => problem,
            }
        })
    }

    /// A whole number, a size in MB or a time in milliseconds.
    pub(crate) fn whole(&self, text: &str) -> Result<i64, Problem> {
        let with_unit = |cause| ProblemKind::BadInput.because(format!("`{}`: {cause}.", self.key));
        let (value, min, max) = match self.kind {
            Kind::Size { min } => (units::parse_size(text).map_err(with_unit)?, min, limits::MEMORY_MB),
            Kind::Time => (units::parse_time(text).map_err(with_unit)?, 0, limits::TIME_MS),
            Kind::Whole { min, max } => (parse_whole(text).ok_or_else(|| self.not_whole(text))?, min, max),
            _ => return Err(self.not_whole(text)),
        };
        let show = |bound: i64| match self.kind {
            Kind::Size { .. } => units::format_size(bound),
            Kind::Time => units::format_time(bound.unsigned_abs()),
            _ => bound.to_string(),
        };
        if (min..=max).contains(&value) { Ok(value) } else { Err(self.out_of_range(text, &show(min), &show(max))) }
    }

    /// Parsed straight into the width that Hadoop uses, since rounding twice could differ.
    pub(crate) fn number<F: FromStr + Copy + Into<f64>>(&self, text: &str) -> Result<F, Problem> {
        let value: F = parse_float(text).ok_or_else(|| {
            let hint = match text.trim_end().strip_suffix('%') {
                Some(_) => Some("Hadoop takes no percent sign.".to_owned()),
                None => text.contains(',').then(|| "Write decimals with a point, and no separators.".to_owned()),
            };
            self.unreadable(text, "a number").with_hint(hint)
        })?;
        let (min, max) = match self.kind {
            Kind::Number { min, max } => (min, max),
            _ => (-limits::FACTOR, limits::FACTOR),
        };
        let in_range = (min..=max).contains(&value.into());
        if in_range { Ok(value) } else { Err(self.out_of_range(text, &min.to_string(), &max.to_string())) }
    }

    /// The choice as the catalog spells it.
    pub(crate) fn choice(&self, text: &str) -> Result<&'static str, Problem> {
        let (choices, found) = match self.kind {
            Kind::Choice(choices) => (choices, choices.iter().find(|&&choice| choice == text.trim())),
            Kind::Word(words) | Kind::Rule(words) => (words, words.iter().find(|word| word.eq_ignore_ascii_case(text))),
            _ => (&[][..], None),
        };
        found.copied().ok_or_else(|| {
            let listed: Vec<_> = choices.iter().map(|choice| format!("`{choice}`")).collect();
            self.unreadable(text, &listed.join(" or ")).with_hint(did_you_mean(text.trim(), choices.iter().copied()))
        })
    }

    pub(crate) fn is_read_untrimmed(&self) -> bool {
        [&super::queue::PARALLEL_APPS, &super::scheduler::NAMED_USER_PARALLEL_APPS].contains(&self)
    }

    fn is_hadoop_property(&self) -> bool {
        use Scope::{Hadoop, Leaf, Parent, Preemption, Queue, Scheduler};
        matches!(self.scope, Hadoop | Scheduler | Preemption | Queue | Parent | Leaf)
    }

    fn not_whole(&self, text: &str) -> Problem {
        let number = units::parse_time(text).or_else(|_| units::parse_size(text)).ok();
        let hint = number.filter(|_| self.is_hadoop_property() && !text.trim_end().ends_with(['m', 'M']));
        self.unreadable(text, "a whole number").with_hint(hint.map(|number| format!("Hadoop needs it as {number}.")))
    }

    fn unreadable(&self, text: &str, expected: &str) -> Problem {
        let kind = if self.is_hadoop_property() { ProblemKind::Refused } else { ProblemKind::BadInput };
        kind.because(format!("`{}` must be {expected}, not {}.", self.key, quoted(text)))
    }

    fn out_of_range(&self, text: &str, min: &str, max: &str) -> Problem {
        ProblemKind::BadInput.because(format!("`{}` must be from {min} to {max}, not {}.", self.key, quoted(text)))
    }
}

/// Decimal, or hexadecimal after `0x`.
fn parse_whole(text: &str) -> Option<i64> {
    let text = text.trim();
    text.parse().ok().or_else(|| {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        let digits = digits.strip_prefix("0x").or(digits.strip_prefix("0X"))?;
        i64::from_str_radix(digits, 16).ok()?.checked_mul(sign)
    })
}

/// Java allows a literal's suffix, as in `0.5f`.
pub(crate) fn parse_float<F: FromStr>(text: &str) -> Option<F> {
    let text = text.trim();
    text.parse().ok().or_else(|| text.strip_suffix(['f', 'F', 'd', 'D'])?.parse().ok())
}
