//! Typed access to one TOML table, by the catalog. A value that cannot be read is reported, and counts as absent.

use std::borrow::Cow;
use std::ops::Range;

use headroom_scheduler::Constraint;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::distribution::Distribution;
use crate::catalog::{self, Scope, Setting, own};
use crate::dice::Seed;
use crate::problem::{Problems, quoted};
use crate::{Field, Problem, ProblemKind, Section, limits};

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Entries<'a, 'p> {
    table: &'a DeTable<'a>,
    span: Range<usize>,
    section: Section,
    /// What the keys of its fields start with, if it is a table inside its section's.
    prefix: &'static str,
    /// Has the keys that the table leaves out.
    pub preset: Option<&'a DeTable<'a>>,
    /// With it, a whole number, size or time may be a [`Distribution`], and is drawn.
    pub seed: Option<Seed>,
    pub problems: &'p mut Problems,
}

impl<'a, 'p> Entries<'a, 'p> {
    pub fn new(table: &'a DeTable<'a>, span: Range<usize>, section: Section, problems: &'p mut Problems) -> Self {
        Self { table, span, section, prefix: "", preset: None, seed: None, problems }
    }

    /// Reports anything but a table.
    pub fn of(value: &'a Value<'a>, section: Section, problems: &'p mut Problems) -> Option<Self> {
        let Some(table) = value.get_ref().as_table() else {
            let message = format!("A table is expected here, not a value of type {}.", value.get_ref().type_str());
            problems.push(ProblemKind::BadInput.because(message).at(value.span()).about(Field::new(section, "")));
            return None;
        };
        Some(Self::new(table, value.span(), section, problems))
    }

    pub fn with_prefix(self, prefix: &'static str) -> Self {
        Self { prefix, ..self }
    }

    pub fn reporting_to<'q>(&self, problems: &'q mut Problems) -> Entries<'a, 'q> {
        let Self { table, prefix, preset, seed, .. } = *self;
        Entries { table, span: self.span.clone(), section: self.section.clone(), prefix, preset, seed, problems }
    }

    /// One of the task groups of this app or workload.
    pub fn task_group(&mut self, value: &'a Value<'a>, position: usize) -> Option<Entries<'a, '_>> {
        let seed = self.seed.map(|seed| seed.at(position));
        Entries::of(value, self.section.tasks(position), self.problems).map(|group| Entries { seed, ..group })
    }

    /// Refuses every key but those of the scope and the `tables` that it may hold.
    pub fn allow_only(&mut self, scope: Scope, tables: &[&'static str]) {
        let known = || catalog::in_scope(scope).map(|setting| setting.key).chain(tables.iter().copied());
        for key in self.table.keys() {
            let name: &str = key.get_ref();
            if (name.contains('.') || !known().any(|known| known == name)) && !self.problems.skip_error() {
                self.unknown(name, key.span(), &known().collect::<Vec<_>>());
            }
        }
    }

    pub fn unknown(&mut self, key: &str, span: Range<usize>, known: &[&str]) {
        let hint = match known.contains(&key) {
            true => Some("Write it without quotes.".to_owned()),
            false => self.problems.suggest(key, known.iter().copied()),
        };
        let hint = hint.unwrap_or_else(|| format!("The keys here are `{}`.", known.join("`, `")));
        let problem = ProblemKind::BadInput.because(format!("Unknown key {}.", quoted(key))).with_hint(hint);
        self.problems.push(problem.at(span).about(self.field(key)));
        self.problems.are_beyond_mending = true;
    }

    pub fn field(&self, key: &str) -> Field {
        Field::new(self.section.clone(), [self.prefix, key].concat())
    }

    pub fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        let top = |key: &str| look_up(self.table, key).or_else(|| look_up(self.preset?, key));
        match key.as_bytes().contains(&b'.').then(|| key.split_once('.')).flatten() {
            Some((outer, inner)) => look_up(top(outer)?.get_ref().as_table()?, inner),
            None => top(key),
        }
    }

    /// Points the problem at the key's value, or at the table if it is absent.
    pub fn report(&mut self, key: &str, problem: Problem) {
        let span = self.get(key).map_or(self.span.clone(), Spanned::span);
        self.problems.push(problem.at(span).about(self.field(key)));
    }

    pub fn written<T>(&mut self, setting: &Setting, parse: impl Fn(Cow<'a, str>) -> Result<T, Problem>) -> Option<T> {
        let value = self.get(setting.key)?;
        let text = scalar(value.get_ref()).ok_or_else(|| not_single(setting.key, value.get_ref()));
        text.and_then(parse).map_err(|problem| self.report(setting.key, problem)).ok()
    }

    /// What is written, else the default.
    fn read<T>(&mut self, setting: &Setting, parse: impl Fn(Cow<'a, str>) -> Result<T, Problem>) -> Option<T> {
        self.written(setting, &parse).or_else(|| parse(setting.default?.into()).ok())
    }

    pub fn optional_whole(&mut self, setting: &Setting) -> Option<i64> {
        let Some((seed, value)) = self.seed.and_then(|seed| Some((seed, self.get(setting.key)?))) else {
            return self.read(setting, |text| setting.whole(&text));
        };
        let distribution = Distribution::parse(setting, value.get_ref()).map_err(|it| self.report(setting.key, it));
        Some(distribution.ok()?.draw(setting, seed.of(setting.key).dice()))
    }

    /// Of what would be drawn. It reports nothing.
    pub fn mean(&self, setting: &Setting) -> Option<f64> {
        match self.get(setting.key) {
            Some(value) => Distribution::parse(setting, value.get_ref()).ok().map(|distribution| distribution.mean()),
            None => setting.whole(setting.default?).ok().map(|default| default as f64),
        }
    }

    pub fn whole(&mut self, setting: &Setting) -> i64 {
        self.optional_whole(setting).unwrap_or_default()
    }

    pub fn flag(&mut self, setting: &Setting) -> bool {
        self.read(setting, |text| setting.flag(&text)).unwrap_or_default()
    }

    /// The choice as the catalog spells it.
    pub fn choice(&mut self, setting: &Setting) -> &'static str {
        self.read(setting, |text| setting.choice(&text)).unwrap_or_default()
    }

    pub fn number(&mut self, setting: &Setting) -> f64 {
        self.read(setting, |text| setting.number(&text)).unwrap_or_default()
    }

    /// A list of `name=value`, or a table of the same.
    pub fn terms(&mut self, setting: &Setting) -> Vec<Constraint> {
        let Some(value) = self.get(setting.key) else { return Vec::new() };
        let written = match value.get_ref().as_table() {
            Some(table) => (table.iter())
                .map(|(key, value)| format!("{}={}", key.get_ref(), scalar(value.get_ref()).unwrap_or_default()).into())
                .collect(),
            None => self.names(setting),
        };
        let terms: Result<_, _> = written.iter().map(|text| term(setting, text)).collect();
        terms.map_err(|problem| self.report(setting.key, problem)).unwrap_or_default()
    }

    pub fn name(&mut self, setting: &Setting) -> Option<Cow<'a, str>> {
        self.read(setting, |text| checked_name(setting, text))
    }

    /// An array, or one string with commas.
    pub fn names(&mut self, setting: &Setting) -> Vec<Cow<'a, str>> {
        let Some(value) = self.get(setting.key) else { return Vec::new() };
        let names: Result<_, _> = match value.get_ref() {
            DeValue::String(list) => {
                let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
                names.map(|name| checked_name(setting, name.into())).collect()
            }
            DeValue::Array(items) => items
                .iter()
                .map(|item| checked_name(setting, scalar(item.get_ref()).ok_or_else(|| not_a_list(setting))?))
                .collect(),
            _ => Err(not_a_list(setting)),
        };
        names.map_err(|problem| self.report(setting.key, problem)).unwrap_or_default()
    }

    /// An array of tables, such as `[[nodes]]`. `None` if it is absent.
    pub fn list(&mut self, key: &str, header: &str, most: usize) -> Option<&'a [Value<'a>]> {
        let problem = match self.get(key)?.get_ref().as_array() {
            Some(items) if items.len() <= most => return Some(items),
            Some(_) => {
                self.problems.are_beyond_mending = true;
                limits::too_many_in(&quoted(key), most, "entries")
            }
            None => ProblemKind::BadInput
                .because(format!("`{key}` must be a list of tables."))
                .with_hint(format!("Start each with [[{header}]], in double brackets.")),
        };
        self.report(key, problem);
        Some(&[])
    }
}

/// Most tables have a few keys, and are asked for many that they lack. Comparing lengths is then cheaper than hashing.
fn look_up<'a>(table: &'a DeTable<'a>, key: &str) -> Option<&'a Value<'a>> {
    match table.len() {
        ..12 => table.iter().find(|(its, _)| its.get_ref() == key).map(|(_, value)| value),
        _ => table.get(key),
    }
}

/// A single value as Hadoop would be given it.
pub(super) fn scalar<'a>(value: &'a DeValue<'_>) -> Option<Cow<'a, str>> {
    Some(match value {
        DeValue::String(text) => Cow::Borrowed(text.as_ref()),
        DeValue::Boolean(flag) => if *flag { "true" } else { "false" }.into(),
        DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().trim_start_matches('+').into(),
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok()?.to_string().into(),
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(round) if round.fract() == 0.0 && round.abs() < 1e15 => (round as i64).to_string().into(),
            _ => number.as_str().into(),
        },
        DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => return None,
    })
}

pub(super) fn not_single(key: &str, value: &DeValue<'_>) -> Problem {
    let hint = value.is_datetime().then(|| "Write a time as \"1h 30m\".".to_owned());
    ProblemKind::BadInput.because(format!("{} cannot take this {}.", quoted(key), value.type_str())).with_hint(hint)
}

/// Only constraints may have `!=`.
fn term(setting: &Setting, text: &str) -> Result<Constraint, Problem> {
    let (name, value) = text.split_once('=').unwrap_or_default();
    let negated = name.strip_suffix('!').filter(|_| setting.key == own::TASK_CONSTRAINTS.key);
    let (name, value) = (negated.unwrap_or(name).trim(), value.trim());
    let is_word = |word: &str| {
        (1..=limits::NAME_BYTES).contains(&word.len())
            && word.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it))
    };
    if !is_word(name) || !is_word(value) {
        let problem = ProblemKind::BadInput.because(format!("{} is not of the form name=value.", quoted(text)));
        return Err(problem.with_hint("Both are made of letters, digits, `-`, `_`, `.` and `/`.".to_owned()));
    }
    Ok(Constraint { name: name.into(), value: value.into(), must_equal: negated.is_none() })
}

fn not_a_list(setting: &Setting) -> Problem {
    ProblemKind::BadInput.because(format!("`{}` must be a list of names, such as [\"n1\", \"n2\"].", setting.key))
}

pub(super) fn checked_name<'a>(setting: &Setting, name: Cow<'a, str>) -> Result<Cow<'a, str>, Problem> {
    let fault = if name.len() > limits::NAME_BYTES {
        format!("is longer than {} bytes", limits::NAME_BYTES)
    } else if name.contains(char::is_control) {
        "holds a line break or another control character".to_owned()
    } else if name.is_empty() && setting.key != "label" {
        "is empty".to_owned()
    } else {
        return Ok(name);
    };
    Err(ProblemKind::BadInput.because(format!("`{}` {fault}.", setting.key)))
}
