//! Text whose names can be coloured and followed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Moment, Subject};
use crate::Tint;

/// `Display` gives the plain text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase(pub Vec<Words>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Words {
    pub text: String,
    pub link: Option<Link>,
    pub tint: Option<Tint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Link {
    Select(Subject),
    Seek(Moment),
}

/// Joins strings and phrases into one [`Phrase`].
#[macro_export]
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        $crate::view::Phrase::default()$(.then($part))*
    };
}

impl Phrase {
    pub fn link(text: impl Into<String>, link: Link, tint: Option<Tint>) -> Self {
        Self(vec![Words { text: text.into(), link: Some(link), tint }])
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        for words in more.into().0 {
            match self.0.last_mut() {
                Some(last) if last.link.is_none() && words.link.is_none() => last.text += &words.text,
                _ => self.0.push(words),
            }
        }
        self
    }

    /// `a`, `a and b`, `a, b and c`.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items = items.into_iter().peekable();
        let mut list = items.next().unwrap_or_default();
        while let Some(item) = items.next() {
            list = list.then(if items.peek().is_some() { ", " } else { " and " }).then(item);
        }
        list
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(vec![Words { text, link: None, tint: None }])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|words| out.write_str(&words.text))
    }
}
