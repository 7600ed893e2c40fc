//! Reading TOML so that each mistake has its place.

use headroom_review::expect::{Claim, read_time};
use headroom_review::tables::{self, fault};
use headroom_scenario::limits::{LESSON_ENTRIES, LESSON_TEXT_BYTES};
use headroom_scenario::{Problem, did_you_mean, quoted};
use toml_edit::{Item, TableLike, Value};

use crate::lesson::{Place, Stated};

pub type Result<T> = std::result::Result<T, Problem>;

pub struct Table<'a> {
    entries: &'a dyn TableLike,
    pub place: Place,
}

impl<'a> Table<'a> {
    pub fn of(item: &'a Item) -> Result<Self> {
        let entries = item.as_table_like().ok_or_else(|| fault("This must be a table.", item.span()))?;
        Ok(Self { entries, place: item.span() })
    }

    pub fn allow_only(&self, keys: &[&str]) -> Result<()> {
        tables::allow_only(self.entries, keys)
    }

    pub fn get(&self, key: &str) -> Option<&'a Item> {
        self.entries.get(key)
    }

    pub fn need(&self, key: &str) -> Result<&'a Item> {
        self.get(key).ok_or_else(|| fault(format!("This table needs `{key}`."), self.place.clone()))
    }

    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&'a Item) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Empty if the key is absent.
    pub fn each<T>(&self, key: &str, read: impl FnMut(&'a Item) -> Result<T>) -> Result<Vec<T>> {
        self.optional(key, list)?.into_iter().flatten().map(read).collect()
    }
}

/// A single value counts as a list of one.
pub fn list(item: &Item) -> Result<Vec<&Item>> {
    match item.is_array() || item.is_array_of_tables() {
        true => bounded((0..).map_while(|index: usize| item.get(index)), item),
        false => Ok(vec![item]),
    }
}

/// A table whose keys are the author's own words, in file order.
pub fn named(item: &Item) -> Result<Vec<(&str, &Item)>> {
    let entries = bounded(Table::of(item)?.entries.iter(), item)?;
    if entries.is_empty() || entries.iter().any(|(name, _)| name.trim().is_empty() || name.len() > LESSON_TEXT_BYTES) {
        return Err(fault("This table needs entries, each with a short name.", item.span()));
    }
    Ok(entries)
}

fn bounded<T>(entries: impl Iterator<Item = T>, item: &Item) -> Result<Vec<T>> {
    let entries: Vec<_> = entries.take(LESSON_ENTRIES + 1).collect();
    let too_long = || fault(format!("A list in a lesson may have at most {LESSON_ENTRIES} entries."), item.span());
    (entries.len() <= LESSON_ENTRIES).then_some(entries).ok_or_else(too_long)
}

pub fn text(item: &Item) -> Result<&str> {
    match item.as_str() {
        Some(text) if text.len() <= LESSON_TEXT_BYTES => Ok(text),
        Some(_) => Err(fault(format!("A text in a lesson may have at most {LESSON_TEXT_BYTES} bytes."), item.span())),
        None => Err(fault("This must be text, in quotes.", item.span())),
    }
}

/// Reads a text with something whose error is in words for the user.
pub fn parsed<T>(item: &Item, parse: impl FnOnce(&str) -> std::result::Result<T, String>) -> Result<T> {
    parse(text(item)?).map_err(|cause| fault(cause, item.span()))
}

pub fn time(item: &Item) -> Result<u64> {
    parsed(item, read_time)
}

pub fn claim(item: &Item) -> Result<Stated> {
    stated(item, str::parse)
}

pub fn stated(item: &Item, parse: impl FnOnce(&str) -> std::result::Result<Claim, String>) -> Result<Stated> {
    Ok(Stated { claim: parsed(item, parse)?, place: item.span() })
}

/// As an override takes it.
pub fn value(item: &Item) -> Result<String> {
    let value: &Value = item.as_value().ok_or_else(|| fault("This must be a value.", item.span()))?;
    Ok(value.clone().decorated("", "").to_string())
}

/// The position of a name among those that are known.
pub fn find<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone, item: &Item) -> Result<usize> {
    let unknown = || fault(format!("There is no {noun} {}.", quoted(name)), item.span());
    known.clone().position(|it| it == name).ok_or_else(|| unknown().with_hint(did_you_mean(name, known)))
}
