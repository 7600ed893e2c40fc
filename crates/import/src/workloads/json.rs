//! The JSON of traces: objects one after another, whose numbers may be in quotes.

use std::borrow::Cow;

use headroom_scenario::{Problem, ProblemKind, limits, quoted};
use serde_json::{Deserializer, Value};

use crate::file::File;

#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    value: &'a Value,
    /// Where the outermost object starts.
    pub at: usize,
}

/// Whether the file is JSON with one of these keys, in any letter case, near its start.
pub(super) fn has_any_key(file: &File<'_>, keys: &[&str]) -> bool {
    let head = || file.text[..file.text.floor_char_boundary(1 << 16)].to_ascii_lowercase();
    file.is_json() && {
        let head = File { text: &head(), ..*file };
        keys.iter().any(|key| head.has_key(&key.to_ascii_lowercase()))
    }
}

/// The objects may also stand in a list.
pub(super) fn each(file: &File<'_>, mut visit: impl FnMut(Object<'_>) -> Result<(), Problem>) -> Result<(), Problem> {
    if file.text.len() > limits::TABLE_MARKS && file.text.matches('{').count() > limits::TABLE_MARKS {
        return Err(limits::too_many_in("A trace", limits::TABLE_MARKS, "objects"));
    }
    let mut stream = Deserializer::from_str(file.text).into_iter::<Value>();
    loop {
        let at = file.text.len() - file.text[stream.byte_offset()..].trim_start().len();
        let Some(value) = stream.next() else { return Ok(()) };
        let value = value.map_err(|error| file.bad_json(&error))?;
        for value in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            visit(Object::of(value, at)?)?;
        }
    }
}

impl<'a> Object<'a> {
    fn of(value: &'a Value, at: usize) -> Result<Self, Problem> {
        let object = Self { value, at };
        if value.is_object() { Ok(object) } else { Err(object.fault(format!("{} is not an object.", shown(value)))) }
    }

    pub fn fault(self, message: impl Into<String>) -> Problem {
        ProblemKind::BadInput.because(message).at(self.at..self.at)
    }

    /// In any letter case. `null` counts as absent.
    pub fn get(self, key: &str) -> Option<&'a Value> {
        let in_any_case = || self.value.as_object()?.iter().find(|(its, _)| its.eq_ignore_ascii_case(key));
        self.value.get(key).or_else(|| in_any_case().map(|(_, value)| value)).filter(|value| !value.is_null())
    }

    /// Many jobs may copy it, so it is cut just past the length at which a name is refused.
    pub fn text(self, key: &str) -> Option<String> {
        let value = self.get(key)?;
        let text = value.as_str().map_or_else(|| Cow::from(value.to_string()), |text| text.trim().into());
        Some(text[..text.ceil_char_boundary(limits::NAME_BYTES + 1)].to_owned()).filter(|it| !it.is_empty())
    }

    pub fn number(self, key: &str) -> Result<Option<f64>, Problem> {
        self.get(key).map(|value| self.as_number(key, value)).transpose()
    }

    pub fn whole(self, key: &str) -> Result<Option<i64>, Problem> {
        Ok(self.number(key)?.map(|number| number.round() as i64))
    }

    /// A whole number that may not be negative.
    pub fn amount(self, key: &str) -> Result<Option<i64>, Problem> {
        match self.whole(key)? {
            Some(..0) => Err(self.fault(format!("`{key}` cannot be negative."))),
            amount => Ok(amount),
        }
    }

    pub fn needed<T>(self, key: &str, read: fn(Self, &str) -> Result<Option<T>, Problem>) -> Result<T, Problem> {
        read(self, key)?.ok_or_else(|| self.fault(format!("`{key}` is missing.")))
    }

    pub fn object(self, key: &str) -> Result<Option<Self>, Problem> {
        self.get(key).map(|value| Self::of(value, self.at)).transpose()
    }

    pub fn list(self, key: &str) -> Result<&'a [Value], Problem> {
        let list = self.get(key).map_or(Some(&[][..]), |value| value.as_array().map(Vec::as_slice));
        list.ok_or_else(|| self.fault(format!("`{key}` must be a list.")))
    }

    pub fn objects(self, key: &str) -> Result<Vec<Self>, Problem> {
        self.list(key)?.iter().map(|value| Self::of(value, self.at)).collect()
    }

    pub fn numbers(self, key: &str) -> Result<Vec<f64>, Problem> {
        self.list(key)?.iter().map(|value| self.as_number(key, value)).collect()
    }

    fn as_number(self, key: &str, value: &Value) -> Result<f64, Problem> {
        match value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()) {
            Some(number) if number.abs() <= limits::TRACE_NUMBER => Ok(number),
            Some(number) if number.is_finite() => Err(self.fault(format!("`{key}` is too large: {}.", shown(value)))),
            _ => Err(self.fault(format!("`{key}` must be a number, not {}.", shown(value)))),
        }
    }
}

fn shown(value: &Value) -> String {
    quoted(&value.as_str().map_or_else(|| value.to_string(), String::from))
}
