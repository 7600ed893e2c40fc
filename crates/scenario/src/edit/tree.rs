//! Moving about a TOML tree, whether its tables have headers or are inline.

use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Table, TableLike, Value};

use crate::catalog::{Kind, Setting};
use crate::load::{VARIANTS, WORKLOADS};
use crate::{Section, units};

pub(crate) fn section<'a>(root: &'a Item, section: &Section) -> Option<&'a Item> {
    match section {
        Section::Top | Section::Hadoop => Some(root),
        Section::Nodes(index) => root.get("nodes")?.get(index),
        Section::Label(name) => root.get("labels")?.get(name),
        Section::App(index) => root.get("apps")?.get(index),
        Section::Tasks(app, index) => root.get("apps")?.get(app)?.get("tasks")?.get(index),
        Section::Event(index) => root.get("events")?.get(index),
        Section::Policy => root.get("policy"),
        Section::Workload(index) => root.get(WORKLOADS)?.get(index),
        Section::WorkloadTasks(class, index) => root.get(WORKLOADS)?.get(class)?.get("tasks")?.get(index),
        Section::Variant(index) => root.get(VARIANTS)?.get(index),
    }
}

pub(super) fn section_mut<'a>(root: &'a mut Item, section: &Section) -> Option<&'a mut Item> {
    match section {
        Section::Top | Section::Hadoop => Some(root),
        Section::Nodes(index) => child_mut(root, "nodes")?.get_mut(index),
        Section::Label(name) => child_mut(child_mut(root, "labels")?, name),
        Section::App(index) => child_mut(root, "apps")?.get_mut(index),
        Section::Tasks(app, index) => child_mut(child_mut(root, "apps")?.get_mut(app)?, "tasks")?.get_mut(index),
        Section::Event(index) => child_mut(root, "events")?.get_mut(index),
        Section::Policy => child_mut(root, "policy"),
        Section::Workload(index) => child_mut(root, WORKLOADS)?.get_mut(index),
        Section::WorkloadTasks(class, index) => {
            child_mut(child_mut(root, WORKLOADS)?.get_mut(class)?, "tasks")?.get_mut(index)
        }
        Section::Variant(index) => child_mut(root, VARIANTS)?.get_mut(index),
    }
}

/// Unlike `Item::get_mut`, this leaves no placeholder behind.
pub(super) fn child_mut<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    item.as_table_like_mut()?.get_mut(key)
}

pub(crate) fn descend<'a>(item: &'a Item, path: &[impl AsRef<str>]) -> Option<&'a Item> {
    path.iter().try_fold(item, |item, key| item.get(key.as_ref()))
}

pub(super) fn descend_mut<'a>(item: &'a mut Item, path: &[impl AsRef<str>]) -> Option<&'a mut Item> {
    path.iter().try_fold(item, |item, key| child_mut(item, key.as_ref()))
}

pub(super) fn remove(item: &mut Item, path: &[impl AsRef<str>]) -> Option<Item> {
    let (key, parents) = path.split_last()?;
    descend_mut(item, parents)?.as_table_like_mut()?.remove(key.as_ref())
}

/// How a new table is written.
#[derive(Clone, Copy)]
pub(super) enum Style {
    Header,
    /// Has a header only once it holds a value of its own.
    Implicit,
    Dotted,
    Inline,
}

/// The table under `key`, made if there is none. Any other value there gives way.
pub(super) fn table<'a>(parent: &'a mut Item, key: &str, style: Style) -> Option<&'a mut Item> {
    let in_header_table = parent.as_table().map(Table::is_dotted);
    let parent = parent.as_table_like_mut()?;
    if !parent.get(key).is_some_and(Item::is_table_like) {
        let mut made: Item = match (style, in_header_table) {
            (Style::Inline, _) | (_, None) => InlineTable::new().into(),
            _ => Table::new().into(),
        };
        if let Some(table) = made.as_table_mut() {
            table.set_implicit(!matches!(style, Style::Header));
        }
        made.as_table_like_mut()?.set_dotted(matches!(style, Style::Dotted));
        parent.insert(key, made);
    }
    parent.get_mut(key)
}

/// Keeps the comments around a value that is replaced.
pub(super) fn put(table: &mut dyn TableLike, key: &str, mut value: Value) {
    value.decor_mut().clear();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

pub(crate) fn length(list: Option<&Item>) -> usize {
    match list {
        Some(Item::ArrayOfTables(tables)) => tables.len(),
        Some(Item::Value(Value::Array(values))) => values.len(),
        _ => 0,
    }
}

/// Appends to a list of tables, in the style that the list has.
pub(super) fn push(parent: &mut Item, key: &str, mut entry: Table) -> Option<usize> {
    let index = length(parent.get(key));
    if index == 0 {
        let empty: Item = if parent.is_table() { ArrayOfTables::new().into() } else { Array::new().into() };
        parent.as_table_like_mut()?.insert(key, empty);
    }
    forget_positions(&mut entry);
    match child_mut(parent, key)? {
        Item::ArrayOfTables(tables) => tables.push(entry),
        list => list.as_array_mut()?.push(entry.into_inline_table()),
    }
    Some(index)
}

/// A table from another document must not keep its place there.
pub(super) fn forget_positions(table: &mut Table) {
    table.set_position(None);
    if table.decor().prefix().and_then(|prefix| prefix.as_str()) == Some("") {
        table.decor_mut().set_prefix("\n");
    }
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => forget_positions(inner),
            Item::ArrayOfTables(tables) => tables.iter_mut().for_each(forget_positions),
            _ => {}
        }
    }
}

/// Every value under a table, with its keys.
pub(crate) fn leaves(item: &Item) -> Vec<(Vec<String>, &Value)> {
    let mut found = Vec::new();
    for (key, inner) in item.as_table_like().into_iter().flat_map(TableLike::iter) {
        let below = match inner.as_value().filter(|_| !inner.is_table_like()) {
            Some(value) => vec![(Vec::new(), value)],
            None => leaves(inner),
        };
        found.extend(below.into_iter().map(|(path, value)| ([vec![key.to_owned()], path].concat(), value)));
    }
    found
}

/// A value as a form shows it.
pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        other => written(other),
    }
}

/// The same, without the spellings of numbers that only TOML has, such as `1_000`.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Integer(number) => number.value().to_string(),
        Value::Float(_) => written(value).replace('_', ""),
        other => shown(other),
    }
}

/// A value in TOML, without its comments.
pub(super) fn written(value: &Value) -> String {
    value.clone().decorated("", "").to_string()
}

/// Text as the TOML type that suits its setting. What does not fit stays text, for `load` to explain.
pub(crate) fn typed(setting: Option<&Setting>, text: &str) -> Value {
    let trimmed = text.trim();
    let whole = || trimmed.parse::<i64>().ok().map(Value::from);
    let decimal = || trimmed.parse::<f64>().ok().and(trimmed.parse::<Value>().ok());
    let value = match setting.map_or(Kind::Text, |setting| setting.kind) {
        Kind::Flag => trimmed.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
        Kind::Whole { .. } if text != trimmed && setting.is_some_and(Setting::is_read_untrimmed) => None,
        Kind::Whole { .. } => whole(),
        // Outside legacy mode, Hadoop takes `1e1`, or a number after a line break, for no capacity at all.
        Kind::Capacity if !text.trim_end().chars().all(|it| it.is_ascii_digit() || " .-".contains(it)) => None,
        Kind::Number { .. } | Kind::Capacity => whole().or_else(decimal),
        // A bare number is easily taken for GB or seconds, so show what it means.
        Kind::Size { .. } => trimmed.parse::<u32>().ok().map(|size| units::format_size(size.into()).into()),
        Kind::Time => trimmed.parse().ok().map(|time| units::format_time(time).into()),
        Kind::List => Some(text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect()),
        Kind::Choice(_) => Some(trimmed.into()),
        Kind::Word(_) | Kind::Rule(_) | Kind::Text => None,
    };
    value.unwrap_or_else(|| text.into())
}
