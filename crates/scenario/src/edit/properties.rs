//! Hadoop properties in the four tables, under any of their spellings. `tables` is the document or an event's `set`.

use toml_edit::{Item, Value};

use super::tree::{self, Style};
use crate::catalog::{self, MONITOR_SWITCH, PREEMPTION_PREFIX, SCHEDULER_PREFIX, Scope, preemption};
use crate::load::{TABLES, canonical};

/// The keys that lead to each spelling of a property. The last is the one that counts.
pub(crate) fn spellings(tables: &Item, name: &str) -> Vec<Vec<String>> {
    let alias = (name == MONITOR_SWITCH).then(|| [PREEMPTION_PREFIX, preemption::ENABLED.key].concat());
    let mut found = Vec::new();
    for (table, prefix) in TABLES {
        for rest in [Some(name), alias.as_deref()].into_iter().flatten().filter_map(|name| name.strip_prefix(prefix)) {
            if let Some(item) = tables.get(table) {
                search(item, rest, &mut vec![table], &mut found);
            }
        }
    }
    found
}

fn search<'a>(table: &Item, rest: &'a str, path: &mut Vec<&'a str>, found: &mut Vec<Vec<String>>) {
    for (dot, _) in rest.match_indices('.') {
        if let Some(inner) = table.get(&rest[..dot]) {
            path.push(&rest[..dot]);
            search(inner, &rest[dot + 1..], path, found);
            path.pop();
        }
    }
    if table.get(rest).is_some_and(|item| !item.is_table_like()) {
        found.push(path.iter().chain([&rest]).map(|&key| key.to_owned()).collect());
    }
}

pub(crate) fn find<'a>(tables: &'a Item, name: &str) -> Option<&'a Value> {
    tree::descend(tables, spellings(tables, name).last()?)?.as_value()
}

/// The property that keys such as `queues`, `root.a`, `capacity` spell.
pub(super) fn name_of(path: &[String]) -> Option<String> {
    let (table, keys) = path.split_first().filter(|(_, keys)| !keys.is_empty())?;
    let (_, prefix) = TABLES.iter().find(|(name, _)| name == table)?;
    Some(canonical([prefix, keys.join(".").as_str()].concat()))
}

/// Every property with its value, the one that counts last.
pub(super) fn all(tables: &Item) -> Vec<(String, Value)> {
    let leaves = TABLES.iter().filter_map(|(table, _)| Some((table, tree::leaves(tables.get(table)?))));
    let paths = leaves.flat_map(|(&table, leaves)| {
        leaves.into_iter().map(move |(path, value)| ([vec![table.to_owned()], path].concat(), value))
    });
    paths.filter_map(|(path, value)| Some((name_of(&path)?, value.clone()))).collect()
}

pub(super) fn unset(tables: &mut Item, name: &str) {
    for path in spellings(tables, name) {
        tree::remove(tables, &path);
    }
}

/// Replaces the property where it is written, or adds it where it belongs.
///
/// A queue's table declares the queue. Without `declare`, a queue that has none gets its key under `[scheduler]`.
pub(super) fn set(tables: &mut Item, name: &str, value: Value, declare: bool) -> Option<()> {
    let mut spellings = spellings(tables, name);
    if let Some(mut path) = spellings.pop() {
        spellings.iter().for_each(|other| drop(tree::remove(tables, other)));
        let key = path.pop()?;
        tree::put(tree::descend_mut(tables, &path)?.as_table_like_mut()?, &key, value);
        return Some(());
    }
    let style = if tables.as_table_like()?.is_dotted() { Style::Dotted } else { Style::Header };
    match queue_of(tables, name).filter(|(path, _)| declare || tree::descend(tables, &["queues", path]).is_some()) {
        Some((path, key)) => add(queue_table(tables, path)?, key, value),
        None if name == MONITOR_SWITCH => {
            add(tree::table(tables, "preemption", style)?, preemption::ENABLED.key, value)
        }
        None => match (name.strip_prefix(SCHEDULER_PREFIX), name.strip_prefix(PREEMPTION_PREFIX)) {
            (Some(key), _) => add(tree::table(tables, "scheduler", style)?, key, value),
            (_, Some(key)) => add(tree::table(tables, "preemption", style)?, key, value),
            _ => add(tree::table(tables, "hadoop", style)?, name, value),
        },
    }
}

pub(super) fn queue_table<'a>(tables: &'a mut Item, path: &str) -> Option<&'a mut Item> {
    let is_dotted = |item: &Item| item.as_table_like().is_some_and(|table| table.is_dotted());
    let style = if is_dotted(tables) { Style::Dotted } else { Style::Implicit };
    let queues = tree::table(tables, "queues", style)?;
    let style = if is_dotted(queues) { Style::Dotted } else { Style::Header };
    tree::table(queues, path, style)
}

/// A property's queue and its key there: by the catalog, or else by the tables that exist.
fn queue_of<'a>(tables: &Item, name: &'a str) -> Option<(&'a str, &'a str)> {
    if let Some(resolved) = catalog::resolve(name) {
        return Some((resolved.queue?, resolved.key));
    }
    let rest = name.strip_prefix(SCHEDULER_PREFIX)?;
    let mut splits = rest.rmatch_indices('.').map(|(dot, _)| (&rest[..dot], &rest[dot + 1..]));
    splits.find(|(path, _)| tree::descend(tables, &["queues", path]).is_some())
}

/// Writes `a.b = 1`, but `"a.b" = 1` where `a` may be a property too, since TOML cannot hold both.
fn add(table: &mut Item, key: &str, value: Value) -> Option<()> {
    let is_free = |first: &str| {
        let is_property = catalog::all().any(|setting| setting.key == first && setting.scope != Scope::App);
        !is_property && table.get(first).is_none_or(Item::is_table_like)
    };
    match key.split_once('.').filter(|&(first, rest)| !rest.contains('.') && is_free(first)) {
        Some((first, rest)) => add(tree::table(table, first, Style::Dotted)?, rest, value),
        None => {
            let table = table.as_table_like_mut()?;
            let longer = table.get(key).is_some_and(Item::is_table_like).then(|| table.remove(key)).flatten();
            tree::put(table, key, value);
            for (path, value) in longer.iter().flat_map(tree::leaves) {
                table.insert(&format!("{key}.{}", path.join(".")), value.clone().into());
            }
            Some(())
        }
    }
}
