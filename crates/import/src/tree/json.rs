//! JSON as a tree that knows where its keys are.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use headroom_scenario::Problem;
use headroom_scenario::limits::{FILE_DEPTH, FILE_VALUES};
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{Tree, too_deep, too_many};
use crate::file::File;

pub(super) fn read<'a>(file: &File<'a>) -> Result<Vec<Tree<'a>>, Problem> {
    let reading = Reading { text: file.text, at: Cell::new(0), values: Cell::new(0), refusal: Cell::new(None) };
    let (mut parser, mut trees) = (serde_json::Deserializer::from_str(file.text), Vec::new());
    let place = Place { reading: &reading, key: Cow::Borrowed(""), depth: 0, siblings: &mut trees };
    let outcome = place.deserialize(&mut parser).and_then(|()| parser.end());
    outcome.map(|()| trees).map_err(|error| {
        let problem = file.bad_json(&error);
        reading.refusal.take().map_or(problem.clone(), |refusal| refusal.at(problem.span))
    })
}

struct Reading<'a> {
    text: &'a str,
    /// Where the last key or string started.
    at: Cell<usize>,
    values: Cell<usize>,
    refusal: Cell<Option<Problem>>,
}

impl Reading<'_> {
    /// The parser lends out what has no escapes, and so tells where it is.
    fn pass(&self, lent: &str) {
        self.at.set(lent.as_ptr().addr() - self.text.as_ptr().addr());
    }
}

/// Where the next value goes.
struct Place<'r, 'a> {
    reading: &'r Reading<'a>,
    key: Cow<'a, str>,
    depth: usize,
    siblings: &'r mut Vec<Tree<'a>>,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Place<'_, 'a> {
    fn leaf<E>(self, text: Option<Cow<'a, str>>) -> Result<(), E> {
        self.siblings.push(Tree { key: self.key, at: self.reading.at.get(), text, children: Vec::new() });
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for Place<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        let Reading { values, refusal, .. } = self.reading;
        // Each item of a list gets a copy of its key.
        values.set(values.get() + 1 + self.key.len() / 256);
        if self.depth > FILE_DEPTH || values.get() > FILE_VALUES {
            refusal.set(Some(if self.depth > FILE_DEPTH { too_deep() } else { too_many() }));
            return Err(D::Error::custom("past a limit"));
        }
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Place<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.leaf(None)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.leaf(Some(if flag { "true" } else { "false" }.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.leaf(Some(number.to_string().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.leaf(Some(number.to_string().into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.leaf(Some(number.to_string().into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.leaf(Some(text.to_owned().into()))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<(), E> {
        self.reading.pass(text);
        self.leaf(Some(text.into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { reading, key, depth, siblings } = self;
        while items.next_element_seed(Place { reading, key: key.clone(), depth: depth + 1, siblings })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self { reading, key, depth, siblings } = self;
        let mut tree = Tree { key, at: reading.at.get(), ..Tree::default() };
        while let Some(Key(key)) = entries.next_key()? {
            if let Cow::Borrowed(lent) = key {
                reading.pass(lent);
            }
            // An item of a list has no key of its own to point at.
            if tree.children.is_empty() {
                tree.at = reading.at.get();
            }
            entries.next_value_seed(Place { reading, key, depth: depth + 1, siblings: &mut tree.children })?;
        }
        siblings.push(tree);
        Ok(())
    }
}
