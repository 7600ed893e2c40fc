//! Whether two decision logs say the same.

use std::fmt;

use anyhow::{Context, Result};
use serde::Deserialize;

/// The fields that count. Further ones, and the order within a millisecond, do not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Line {
    pub t: u64,
    pub event: String,
    pub app: String,
    attempt: Option<u32>,
    container: Option<u32>,
    node: Option<String>,
    memory: Option<i64>,
    vcores: Option<i64>,
    execution: Option<String>,
    cause: Option<String>,
    queue: Option<String>,
}

/// The first millisecond at which two logs differ.
#[derive(Debug)]
pub struct Difference {
    pub missing: Vec<Line>,
    pub extra: Vec<Line>,
}

pub fn lines(log: &str) -> impl Iterator<Item = Result<Line>> {
    log.lines().map(|line| serde_json::from_str(line).with_context(|| format!("not a line of a log: {line}")))
}

/// A log a millisecond at a time, each sorted.
fn instants(log: &str) -> impl Iterator<Item = Result<Vec<Line>>> {
    let mut lines = lines(log).peekable();
    std::iter::from_fn(move || {
        Some(lines.next()?.map(|first| {
            let t = first.t;
            let rest = std::iter::from_fn(|| lines.next_if(|line| line.as_ref().is_ok_and(|line| line.t == t))?.ok());
            let mut instant: Vec<_> = std::iter::once(first).chain(rest).collect();
            instant.sort();
            instant
        }))
    })
}

pub fn first_difference(expected: &str, actual: &str) -> Result<Option<Difference>> {
    let (mut expected, mut actual) = (instants(expected), instants(actual));
    loop {
        let mut missing = expected.next().transpose()?.unwrap_or_default();
        let mut extra = actual.next().transpose()?.unwrap_or_default();
        let Some(t) = missing.iter().chain(&extra).map(|line| line.t).min() else { return Ok(None) };
        if missing != extra {
            extra.retain(|line| line.t == t);
            missing.retain(|line| {
                line.t == t && extra.iter().position(|other| other == line).map(|at| extra.remove(at)).is_none()
            });
            return Ok(Some(Difference { missing, extra }));
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.t, self.event, self.app)?;
        if let Self {
            attempt: Some(attempt),
            container: Some(number),
            node: Some(node),
            memory: Some(memory),
            vcores: Some(vcores),
            ..
        } = self
        {
            write!(f, " {attempt}#{number} on {node} ({memory} MB, {vcores} vcores)")?;
        }
        self.execution.iter().chain(&self.cause).chain(&self.queue).try_for_each(|word| write!(f, " {word}"))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let missing = self.missing.iter().take(3).map(|line| format!("missing {line}"));
        let extra = self.extra.iter().take(3).map(|line| format!("extra {line}"));
        write!(f, "{}", missing.chain(extra).collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(lines: &[(u64, &str)]) -> String {
        lines.iter().map(|(t, app)| format!("{{\"t\":{t},\"event\":\"app-submit\",\"app\":\"{app}\"}}\n")).collect()
    }

    fn compare(expected: &[(u64, &str)], actual: &[(u64, &str)]) -> Option<String> {
        first_difference(&log(expected), &log(actual)).unwrap().map(|difference| difference.to_string())
    }

    #[test]
    fn only_the_order_within_a_millisecond_is_free() {
        assert_eq!(compare(&[(1, "a"), (1, "b")], &[(1, "b"), (1, "a")]), None);
        assert_eq!(compare(&[(1, "a"), (1, "a")], &[(1, "a")]).unwrap(), "missing 1 app-submit a");
        assert_eq!(compare(&[(2, "a")], &[(1, "a")]).unwrap(), "extra 1 app-submit a");
        assert_eq!(compare(&[(1, "a")], &[(1, "a"), (5, "b")]).unwrap(), "extra 5 app-submit b");
    }
}
