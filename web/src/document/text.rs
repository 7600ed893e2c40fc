//! A scenario's text, which may be megabytes long.

use std::ops::Deref;

use headroom_scenario::Problem;
use yew::AttrValue;
use yew::html::{ImplicitClone, IntoPropValue};

/// Cheap to clone, and to compare with its clones, which many props and hooks do for every frame.
#[derive(Clone, Default)]
pub struct Text(pub AttrValue);

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<str>(&**self, &**other) || **self == **other
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T: Into<AttrValue>> From<T> for Text {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl ImplicitClone for Text {}

impl IntoPropValue<AttrValue> for Text {
    fn into_prop_value(self) -> AttrValue {
        self.0
    }
}

/// What goes before a problem's words, if it has a place in the text.
pub fn line_of(problem: &Problem, text: &str) -> String {
    problem.line(text).map(|line| format!("Line {line}: ")).unwrap_or_default()
}

pub fn placed(problem: &Problem, text: &str) -> String {
    line_of(problem, text) + &problem.to_string()
}
