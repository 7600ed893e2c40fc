//! Typed access to properties. A value that cannot be read is reported, and counts as absent.

use std::str::FromStr;

use headroom_scheduler::Release;

use super::Properties;
use crate::catalog::Setting;
use crate::problem::Problems;
use crate::{Field, Problem};

pub(crate) struct Config<'a> {
    pub properties: &'a Properties,
    pub problems: &'a mut Problems,
}

/// How to read a value: one of `Setting`'s methods.
type Parse<T> = fn(&Setting, &str) -> Result<T, Problem>;

impl<'a> Config<'a> {
    pub fn release(&self) -> Release {
        self.properties.release
    }

    pub fn text(&self, field: &Field) -> Option<&'a str> {
        self.properties.get(&field.key).map(|property| property.value.as_str())
    }

    pub fn read<T>(&mut self, setting: &Setting, field: Field, parse: Parse<T>) -> Option<T> {
        parse(setting, self.text(&field)?).map_err(|problem| self.report(field, problem)).ok()
    }

    pub fn of_queue<T>(&mut self, setting: &Setting, path: &str, parse: Parse<T>) -> Option<T> {
        self.read(setting, setting.of_queue(path), parse)
    }

    /// A setting of the whole cluster, or its default.
    pub fn global<T: Default>(&mut self, setting: &Setting, parse: Parse<T>) -> T {
        self.read(setting, setting.field(), parse).unwrap_or_else(|| default_of(setting, parse))
    }

    pub fn flag(&mut self, setting: &Setting) -> bool {
        self.global(setting, Setting::flag)
    }

    pub fn int(&mut self, setting: &Setting) -> i32 {
        self.global(setting, Setting::whole) as i32
    }

    pub fn millis(&mut self, setting: &Setting) -> u64 {
        self.global(setting, Setting::whole) as u64
    }

    pub fn number<F: FromStr + Copy + Default + Into<f64>>(&mut self, setting: &Setting) -> F {
        self.global(setting, Setting::number)
    }

    /// Points the problem at the property's value, if it was written.
    pub fn report(&mut self, field: Field, problem: Problem) {
        let span = self.properties.get(&field.key).and_then(|property| property.value_span.clone());
        self.problems.push(problem.at(span).about(field));
    }
}

pub(super) fn default_of<T: Default>(setting: &Setting, parse: Parse<T>) -> T {
    setting.default.and_then(|text| parse(setting, text).ok()).unwrap_or_default()
}
