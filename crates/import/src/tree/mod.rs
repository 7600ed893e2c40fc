//! JSON, XML and YAML in one shape, so that a reply is read the same way in each.
//!
//! As in XML, a list is its items side by side, each under the list's key.

mod json;
pub(crate) mod markup;
mod yaml;

use std::borrow::Cow;
use std::ops::Range;

use headroom_scenario::limits::{self, FILE_DEPTH, FILE_VALUES};
use headroom_scenario::{Problem, ProblemKind};

use crate::file::File;

#[derive(Debug, Default)]
pub(crate) struct Tree<'a> {
    pub key: Cow<'a, str>,
    /// Where its key starts, or failing that the nearest place before.
    pub at: usize,
    pub text: Option<Cow<'a, str>>,
    pub children: Vec<Tree<'a>>,
}

impl<'a> Tree<'a> {
    /// The root has no key.
    pub fn read(file: &File<'a>) -> Result<Self, Problem> {
        let children = if file.is_xml() {
            vec![markup::tree(markup::parse(file.text)?.root_element())]
        } else if file.is_json() {
            json::read(file)?
        } else {
            yaml::read(file)?
        };
        let mut root = Self { children, ..Self::default() };
        if let [only] = &mut root.children[..]
            && only.key.is_empty()
        {
            return Ok(std::mem::take(only));
        }
        Ok(root)
    }

    pub fn all<'t>(&'t self, key: &'t str) -> impl Iterator<Item = &'t Self> {
        self.children.iter().filter(move |child| child.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    /// Every `item` in `list`.
    pub fn items<'t>(&'t self, list: &'t str, item: &'t str) -> impl Iterator<Item = &'t Self> {
        self.all(list).flat_map(move |list| list.all(item))
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text.as_deref()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.text(key)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// From 0, since replies write -1 for what they do not know, to far more than any cluster has.
    pub fn amount(&self, key: &str) -> i64 {
        (self.number(key).unwrap_or(0.0) as i64).clamp(0, 1 << 44)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.text(key)?.trim().parse().ok()
    }

    pub fn span(&self) -> Range<usize> {
        self.at..self.at
    }
}

fn too_deep() -> Problem {
    ProblemKind::BadInput.because(format!("This file nests more than {FILE_DEPTH} levels deep."))
}

fn too_many() -> Problem {
    limits::too_many_in("A file", FILE_VALUES, "values")
}
