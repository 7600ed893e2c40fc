//! Cutting a TOML text down while it keeps a property.

use toml_edit::{DocumentMut, Item, Value};

use super::tree;
use crate::units::{format_size, format_time, parse_size, parse_time};

/// Round lengths of time, in seconds.
const ROUND_TIMES: [i64; 12] = [1, 5, 10, 20, 30, 60, 120, 180, 300, 600, 1800, 3600];

/// One small simplification.
#[derive(Clone, Debug)]
pub struct Cut {
    /// Positions in arrays, or keys, down from the root.
    path: Vec<Result<usize, String>>,
    /// `None` removes the value.
    replacement: Option<Value>,
}

/// Makes `allowed` cuts until none is left that `keeps` the property. That is asked of up to `batch` texts at a time.
pub fn shrink<E>(
    text: &str,
    batch: usize,
    allowed: &dyn Fn(&Cut) -> bool,
    keeps: impl Fn(&[String]) -> Result<Vec<bool>, E>,
) -> Result<String, E> {
    let Ok(mut best) = text.parse::<DocumentMut>() else { return Ok(text.into()) };
    // It goes on from where it last cut, and is done after a whole pass without one.
    let (mut start, mut is_pass_whole) = (0, true);
    loop {
        let all: Vec<_> = cuts(best.as_item()).into_iter().filter(allowed).collect();
        let Some(tried) = all.get(start..).and_then(|rest| rest.chunks(batch).next()) else {
            if is_pass_whole {
                return Ok(best.to_string());
            }
            (start, is_pass_whole) = (0, true);
            continue;
        };
        let texts: Vec<_> = tried.iter().map(|cut| with_cuts(&best, &[cut]).to_string()).collect();
        let good: Vec<_> = tried.iter().zip(keeps(&texts)?).filter_map(|(cut, keeps)| keeps.then_some(cut)).collect();
        if good.is_empty() {
            start += batch;
            continue;
        }
        // Cuts that work alone often work together, so try ever more of them at once. The first is known to work.
        let texts: Vec<_> = (2..=good.len()).map(|count| with_cuts(&best, &good[..count]).to_string()).collect();
        let kept = if texts.is_empty() { Vec::new() } else { keeps(&texts)? };
        let count = kept.iter().rposition(|&keeps| keeps).map_or(1, |last| last + 2);
        (best, is_pass_whole) = (with_cuts(&best, &good[..count]), start == 0);
    }
}

/// From the last back, so that positions stay true.
fn with_cuts(document: &DocumentMut, cuts: &[&Cut]) -> DocumentMut {
    let mut document = document.clone();
    let mut cuts = cuts.to_vec();
    cuts.sort_by(|a, b| b.path.cmp(&a.path));
    cuts.dedup_by_key(|cut| &cut.path);
    cuts.iter().for_each(|cut| _ = cut.make(document.as_item_mut()));
    document
}

/// The largest first: those near the root, and then in document order.
fn cuts(root: &Item) -> Vec<Cut> {
    let (mut found, mut level) = (Vec::new(), vec![(Vec::new(), root)]);
    while !level.is_empty() {
        let mut below = Vec::new();
        for (path, item) in level {
            let keyed = item.as_table_like().into_iter().flat_map(|table| table.iter());
            let listed = (0..tree::length(Some(item))).map(|at| (Ok(at), &item[at]));
            for (step, child) in keyed.map(|(key, child)| (Err(key.to_owned()), child)).chain(listed) {
                let smaller = step.as_ref().err().zip(child.as_value()).map(|(key, value)| smaller(key, value));
                let path = [path.clone(), vec![step]].concat();
                let replacements = [None].into_iter().chain(smaller.unwrap_or_default().into_iter().map(Some));
                found.extend(replacements.map(|replacement| Cut { path: path.clone(), replacement }));
                below.push((path, child));
            }
        }
        level = below;
    }
    found
}

fn smaller(key: &str, value: &Value) -> Vec<Value> {
    let read = |parse: fn(&str) -> Result<i64, String>| parse(value.as_str()?).ok();
    let write = |mut amounts: Vec<i64>, write: fn(i64) -> Value| {
        amounts.dedup();
        amounts.into_iter().filter(|&amount| amount > 0).map(write).collect()
    };
    match (key, value.as_integer(), read(parse_size), read(parse_time)) {
        ("count", Some(count @ 2..), ..) => write(vec![count / 2, count - 1], Value::from),
        ("duration", Some(time @ 2..), ..) => write(vec![time / 3 * 2], Value::from),
        ("memory", _, Some(size), _) => {
            write(vec![size / 2048 * 1024, (size - 1) / 1024 * 1024], |size| format_size(size).into())
        }
        ("duration" | "submit" | "at", .., Some(time)) => {
            let shorter = ROUND_TIMES.iter().rev().map(|seconds| seconds * 1000).filter(|&it| it < time);
            write(shorter.take(2).collect(), |time| format_time(time.unsigned_abs()).into())
        }
        _ => Vec::new(),
    }
}

impl Cut {
    /// The keys on the way to its place, without positions in lists.
    pub fn keys(&self) -> Vec<&str> {
        self.path.iter().filter_map(|step| step.as_ref().err()).map(String::as_str).collect()
    }

    pub fn is_removal(&self) -> bool {
        self.replacement.is_none()
    }

    fn make(&self, root: &mut Item) -> Option<()> {
        let (last, way) = self.path.split_last()?;
        let parent = way.iter().try_fold(root, |item, step| match step {
            Ok(at) => item.get_mut(at),
            Err(key) => tree::child_mut(item, key),
        })?;
        match (&mut *parent, last, &self.replacement) {
            (Item::ArrayOfTables(tables), &Ok(at), _) => _ = tables.remove(at),
            (Item::Value(Value::Array(values)), &Ok(at), _) => _ = values.remove(at),
            (table, Err(key), None) => _ = table.as_table_like_mut()?.remove(key),
            (table, Err(key), Some(value)) => tree::put(table.as_table_like_mut()?, key, value.clone()),
            _ => {}
        }
        match parent {
            Item::Value(Value::Array(values)) => values.fmt(),
            Item::Value(Value::InlineTable(table)) => table.fmt(),
            _ => {}
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_matters_is_left() {
        let is_large = |text: &String| {
            let document: DocumentMut = text.parse().unwrap();
            let mut apps = document.get("apps").and_then(Item::as_array_of_tables).into_iter().flatten();
            apps.any(|app| app.get("count").and_then(Item::as_integer) >= Some(4) && app.contains_key("submit"))
        };
        let text = "a = 1\nb = 2\n[[apps]]\ncount = 2\n[[apps]]\ncount = 9 # tasks\nname = 'x'\nsubmit = '47s'\n";
        for batch in [1, 3, 100] {
            let keeps = |texts: &[String]| Ok::<_, ()>(texts.iter().map(is_large).collect());
            let shrunk = shrink(text, batch, &|cut| cut.keys() != ["b"], keeps);
            assert_eq!(shrunk.unwrap(), "b = 2\n[[apps]]\ncount = 4 # tasks\nsubmit = \"1s\"\n");
        }
    }
}
