//! Cutting a scenario down while it keeps a property.

use anyhow::Result;
use toml::{Table, Value};

/// How many candidates share one start of the JVM.
const BATCH: usize = 150;

/// `keeps` tells which of several scenarios still have the property.
pub fn shrink(text: &str, keeps: impl Fn(&[String]) -> Result<Vec<bool>>) -> Result<String> {
    let mut best = Value::Table(text.parse::<Table>()?);
    let mut start = 0;
    while let Some(batch) = edits(&best).get(start..).and_then(|rest| rest.chunks(BATCH).next()) {
        let good: Vec<&Edit> = batch
            .iter()
            .zip(keeps(&render(batch.iter().map(|edit| edit.applied_to(&best))))?)
            .filter_map(|(edit, keeps)| keeps.then_some(edit))
            .collect();
        if good.is_empty() {
            start += BATCH;
            continue;
        }
        // Edits that work alone often work together, so try ever more of them at once. The first is known to work.
        let combined: Vec<Value> = (1..=good.len())
            .map(|count| good[..count].iter().rev().fold(best.clone(), |value, edit| edit.applied_to(&value)))
            .collect();
        let most = keeps(&render(combined.iter().cloned()))?.iter().rposition(|&keeps| keeps).unwrap_or(0);
        (best, start) = (combined[most].clone(), 0);
    }
    Ok(toml::to_string(&best)?)
}

fn render(values: impl Iterator<Item = Value>) -> Vec<String> {
    values.map(|value| toml::to_string(&value).unwrap_or_default()).collect()
}

#[derive(Clone)]
struct Edit {
    /// Positions in arrays, or keys, down from the root.
    path: Vec<Result<usize, String>>,
    /// `None` removes the value.
    replacement: Option<i64>,
}

/// Every small simplification, in document order.
fn edits(value: &Value) -> Vec<Edit> {
    let children: Vec<(Result<usize, String>, &Value)> = match value {
        Value::Table(table) => table.iter().map(|(key, child)| (Err(key.clone()), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, child)| (Ok(at), child)).collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for (step, child) in children {
        let is_amount = matches!(&step, Err(key) if key == "count" || key == "duration");
        let smaller = child.as_integer().filter(|&number| is_amount && number > 1).map(|number| number * 2 / 3);
        let own = [None].into_iter().chain(smaller.map(Some)).map(|replacement| Edit { path: Vec::new(), replacement });
        found.extend(
            own.chain(edits(child)).map(|edit| Edit { path: [vec![step.clone()], edit.path].concat(), ..edit }),
        );
    }
    found
}

impl Edit {
    /// An edit whose place has gone does nothing.
    fn applied_to(&self, value: &Value) -> Value {
        let mut value = value.clone();
        let Some((last, way)) = self.path.split_last() else { return value };
        match (way.iter().try_fold(&mut value, child), last, self.replacement) {
            (Some(parent), _, Some(number)) => child(parent, last).into_iter().for_each(|old| *old = number.into()),
            (Some(Value::Array(items)), &Ok(at), None) if at < items.len() => drop(items.remove(at)),
            (Some(Value::Table(table)), Err(key), None) => table.retain(|other, _| other != key),
            _ => {}
        }
        value
    }
}

fn child<'a>(parent: &'a mut Value, step: &Result<usize, String>) -> Option<&'a mut Value> {
    match step {
        Ok(at) => parent.get_mut(*at),
        Err(key) => parent.get_mut(key),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_matters_is_left() {
        let is_large = |text: &String| {
            let apps = text.parse::<toml::Table>().unwrap().get("apps").and_then(|apps| apps.as_array().cloned());
            apps.unwrap_or_default().iter().any(|app| app.get("count").and_then(|count| count.as_integer()) >= Some(4))
        };
        let text = "a = 1\n[[apps]]\ncount = 2\n[[apps]]\ncount = 9\nname = 'x'";
        let shrunk = super::shrink(text, |texts| Ok(texts.iter().map(is_large).collect())).unwrap();
        assert_eq!(shrunk, "[[apps]]\ncount = 4\n");
    }
}
