//! A sentence that keeps the user's names apart from our words, so that each medium can keep them as text.

use std::fmt;

use headroom_analysis::view::{Link, Phrase};

use crate::Scope;

/// `Display` gives the plain words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub Vec<Span>);

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Plain(String),
    Strong(String),
    /// A name, key or value from a scenario.
    Literal(String),
    /// A queue, user or app, by its short name.
    Of(Scope),
    Link {
        label: String,
        address: String,
    },
}

/// Joins strings, spans and texts into one [`Text`].
macro_rules! text {
    ($($part:expr),* $(,)?) => {
        $crate::text::Text::default()$(.then($part))*
    };
}
pub(crate) use text;

impl Text {
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// `a`, `a and b`, `a, b and c`.
    pub fn list(items: Vec<Self>) -> Self {
        let mut items = items.into_iter().peekable();
        let mut list = items.next().unwrap_or_default();
        while let Some(item) = items.next() {
            list = list.then(if items.peek().is_some() { ", " } else { " and " }).then(item);
        }
        list
    }
}

impl Span {
    pub fn words(&self) -> &str {
        match self {
            Self::Plain(words) | Self::Strong(words) | Self::Literal(words) | Self::Link { label: words, .. } => words,
            Self::Of(Scope::Queue(path)) => path.strip_prefix("root.").unwrap_or(path),
            Self::Of(scope) => scope.name(),
        }
    }
}

impl From<Span> for Text {
    fn from(span: Span) -> Self {
        Self(vec![span])
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Span::Plain(words).into()
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<&Phrase> for Text {
    fn from(phrase: &Phrase) -> Self {
        let spans = phrase.0.iter().map(|words| match words.link {
            Some(Link::Select(_)) => Span::Literal(words.text.clone()),
            _ => Span::Plain(words.text.clone()),
        });
        Self(spans.collect())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| out.write_str(span.words()))
    }
}
