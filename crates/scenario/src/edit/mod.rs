//! Changing a scenario's text while keeping its comments and layout.
//!
//! An edit checks only that it has a place. Whether the result is a valid scenario is for [`load`](crate::load) to say.

mod amounts;
mod capacities;
mod events;
mod expand;
mod fork;
mod lists;
mod node_names;
mod overrides;
pub mod privacy;
pub(crate) mod properties;
mod queues;
mod shrink;
mod siblings;
mod traces;
pub(crate) mod tree;
mod variants;

use std::fmt;

use headroom_scheduler::Release;
use toml_edit::{DocumentMut, Item, Value};

pub use self::amounts::{in_brackets, resource_names};
pub use self::capacities::{capacity_field, maximum_field};
pub use self::events::{NewEvent, added_nodes_field};
pub use self::expand::expand;
pub use self::fork::{Act, Ghost, NewApp, fork, ghost, may_have_ghost, restart_note};
pub use self::lists::List;
pub(crate) use self::overrides::Override;
pub use self::queues::paths_from;
pub use self::shrink::{Cut, shrink};
use self::tree::Style;
pub use self::variants::{Change, Difference, Variant, differences, variants, with_overrides};
use crate::catalog::{self, Kind, Setting, own};
use crate::hadoop::{Properties, Property};
use crate::load::{TABLES, check_toml_size, syntax_error};
use crate::{Field, Problem, Section, Supplied, limits};

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The opening comment, kept apart so that it outlives whatever follows it.
    heading: String,
    toml: DocumentMut,
}

/// Why an edit was not made, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(String);

impl EditError {
    fn no_place() -> Self {
        Self("The scenario has no such part.".into())
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        check_toml_size(text)?;
        let unmarked = text.trim_start_matches('\u{feff}');
        let comments = unmarked.split_inclusive('\n').take_while(|line| is_comment(line));
        let (heading, body) = unmarked.split_at(comments.map(str::len).sum());
        let toml = body.parse().map_err(|error: toml_edit::TomlError| {
            let skipped = text.len() - body.len();
            syntax_error(text, error.message(), error.span().map(|span| span.start + skipped..span.end + skipped))
        })?;
        Ok(Self { heading: heading.replace('\r', ""), toml })
    }

    /// The default one if `release` is not written, or names none.
    pub fn release(&self) -> Release {
        self.get(&own::RELEASE.field()).and_then(|name| Release::named(&name)).unwrap_or_default()
    }

    /// What holds where a setting is not written, by the release and the vendor.
    pub fn default_of(&self, setting: &Setting) -> Option<&'static str> {
        setting.default_under(self.release(), &self.get(&own::VENDOR.field()).unwrap_or_default())
    }

    /// The value as written, under any spelling, in the form that [`set`](Self::set) takes.
    pub fn get(&self, field: &Field) -> Option<String> {
        if field.section == Section::Hadoop {
            return properties::find(self.root(), &field.key).map(tree::shown);
        }
        let keys: Vec<_> = field.key.split('.').collect();
        let item = tree::descend(tree::section(self.root(), &field.section)?, &keys)?;
        if is_refresh(field) {
            return Some(events::shown_changes(item));
        }
        if item.is_table_like() && catalog::describe(field).is_some_and(|setting| matches!(setting.kind, Kind::List)) {
            let terms =
                tree::leaves(item).into_iter().map(|(name, value)| [name.join("."), tree::shown(value)].join("="));
            return Some(terms.collect::<Vec<_>>().join(", "));
        }
        item.as_value().filter(|_| !item.is_table_like()).map(tree::shown)
    }

    /// Sets a field to what a user typed, as the type that the catalog gives it. Empty text unsets it.
    pub fn set(&mut self, field: &Field, text: &str) -> Result<(), EditError> {
        // In an ACL, a space comes before the groups, and alone means nobody.
        let is_acl = [&catalog::queue::SUBMIT_ACL, &catalog::queue::ADMINISTER_ACL]
            .iter()
            .any(|acl| field.key.ends_with(acl.key));
        let text = match is_acl && text.starts_with(' ') {
            true => &text[..text.trim_end().len().max(1)],
            false => text.trim(),
        };
        if text.is_empty() {
            self.unset(field);
            Ok(())
        } else if is_refresh(field) {
            self.set_changes(&field.section, text)
        } else {
            self.set_value(field, tree::typed(catalog::describe(field), text))
        }
    }

    /// The entries of a list, which may hold commas if it is written as an array.
    pub fn get_list(&self, field: &Field) -> Vec<String> {
        let written = tree::section(self.root(), &field.section).and_then(|section| section.get(&field.key));
        match written.and_then(Item::as_array) {
            Some(items) => items.iter().map(tree::shown).collect(),
            None => self
                .get(field)
                .iter()
                .flat_map(|list| list.split(','))
                .map(|it| it.trim().to_owned())
                .filter(|it| !it.is_empty())
                .collect(),
        }
    }

    /// Without entries, it unsets the field.
    pub fn set_list(&mut self, field: &Field, entries: &[String]) -> Result<(), EditError> {
        self.unset(field);
        if entries.is_empty() { Ok(()) } else { self.set_value(field, entries.iter().collect()) }
    }

    pub fn unset(&mut self, field: &Field) {
        if field.section == Section::Hadoop {
            properties::unset(self.root_mut(), &field.key);
        } else if field.section == Section::Policy {
            tree::remove(self.root_mut(), &["policy", &field.key]);
        } else {
            let keys: Vec<_> = field.key.split('.').collect();
            self.change(field, |document| tree::remove(tree::section_mut(document.root_mut(), &field.section)?, &keys));
        }
    }

    /// Hadoop's properties as Hadoop would have them, with each parent's list of children.
    pub fn properties(&self) -> Vec<(String, String)> {
        let mut all = Properties::default();
        let mut set = |name, value| all.set(Property { name, value, key_span: None, value_span: None });
        let paths = self.queues();
        let mut families: Vec<_> = paths.iter().filter_map(|path| path.rsplit_once('.')).collect();
        families.sort_by_key(|&(parent, _)| parent);
        for (name, value) in properties::all(self.root()) {
            let items = value.as_array().map(|items| items.iter().map(tree::shown).collect::<Vec<_>>().join(","));
            let text = items.unwrap_or_else(|| tree::plain(&value));
            // In Hadoop's files an empty value counts as none, and a space is an empty list.
            set(name, if text.is_empty() { " ".into() } else { text });
        }
        for family in families.chunk_by(|one, next| one.0 == next.0) {
            let names: Vec<_> = family.iter().map(|&(_, name)| name).collect();
            set(catalog::queue::CHILDREN.of_queue(family[0].0).key, names.join(","));
        }
        all.iter().map(|property| (property.name.clone(), property.value.clone())).collect()
    }

    pub fn has_policy(&self) -> bool {
        self.root().get("policy").is_some_and(|policy| !tree::leaves(policy).is_empty())
    }

    /// Writes out what [`load`](crate::load) supplied for this text, so that it can be edited.
    pub fn write_supplied(&mut self, supplied: &Supplied) {
        let absent = [
            (&supplied.nodes, self.root().get("nodes").is_none()),
            (&supplied.queues, supplied.queues.is_some() && self.queues().len() == 1),
            (&supplied.apps, self.root().get("apps").is_none()),
        ];
        for text in absent.into_iter().filter_map(|(text, is_absent)| text.as_ref().filter(|_| is_absent)) {
            if let Ok(part) = Self::parse(text) {
                self.merge(part);
            }
        }
    }

    /// Adds another scenario: its lists follow ours, and its values replace ours.
    pub fn merge(&mut self, other: Self) {
        self.make_way_for_nodes(&other);
        let their_queues = other.root().get("queues").and_then(Item::as_table_like);
        for (path, _) in their_queues.iter().flat_map(|queues| queues.iter()) {
            self.declare_queue(path);
        }
        for (name, value) in properties::all(other.root()) {
            self.set_property(&name, value);
        }
        for (key, item) in other.toml.into_table() {
            let is_newer = |version: &Item| version.as_integer().is_some_and(|version| version > limits::VERSION);
            let was_merged = item.is_table_like() && TABLES.iter().any(|(table, _)| *table == &*key);
            if !(was_merged || &*key == own::VERSION.key && self.root().get(&*key).is_some_and(is_newer)) {
                self.merge_item(&key, item);
            }
        }
    }

    fn merge_item(&mut self, key: &str, item: Item) {
        let item = match item.into_array_of_tables() {
            Ok(entries) => return entries.into_iter().for_each(|entry| _ = tree::push(self.root_mut(), key, entry)),
            Err(item) if item.as_array().is_some_and(|list| list.is_empty()) && self.toml.contains_key(key) => return,
            Err(item) => item,
        };
        match item.into_table() {
            Ok(mut theirs) => {
                tree::forget_positions(&mut theirs);
                let ours = tree::table(self.root_mut(), key, Style::Implicit).and_then(Item::as_table_like_mut);
                ours.into_iter()
                    .for_each(|ours| theirs.iter().for_each(|(key, item)| _ = ours.insert(key, item.clone())));
            }
            Err(item) => {
                item.into_value().into_iter().for_each(|value| tree::put(self.toml.as_table_mut(), key, value))
            }
        }
    }

    /// Gives a queue a table, if it has none.
    pub(crate) fn declare_queue(&mut self, path: &str) {
        properties::queue_table(self.root_mut(), path);
    }

    /// Never declares a queue.
    pub(crate) fn set_property(&mut self, name: &str, value: Value) {
        let is_of_root = catalog::resolve(name).is_some_and(|resolved| resolved.queue == Some("root"));
        properties::set(self.root_mut(), name, value, is_of_root);
    }

    fn change<T>(&mut self, field: &Field, edit: impl FnOnce(&mut Self) -> T) -> T {
        if node_names::moves_nodes(field) { self.following_nodes(edit) } else { edit(self) }
    }

    fn set_value(&mut self, field: &Field, value: Value) -> Result<(), EditError> {
        self.change(field, |document| document.put_value(field, value))
    }

    fn put_value(&mut self, field: &Field, value: Value) -> Result<(), EditError> {
        if field.section == Section::Hadoop {
            self.set_property(&field.key, value);
            return Ok(());
        }
        if let Section::Label(name) = &field.section {
            tree::table(self.root_mut(), "labels", Style::Implicit)
                .and_then(|all| tree::table(all, name, Style::Header));
        } else if field.section == Section::Policy {
            tree::table(self.root_mut(), "policy", Style::Implicit);
        }
        let section = tree::section_mut(self.root_mut(), &field.section).ok_or_else(EditError::no_place)?;
        // `am = true` is what a size says already.
        if value.as_bool() == Some(true) && section.get(&field.key).is_some_and(Item::is_table_like) {
            return Ok(());
        }
        let (table, key) = match field.key.split_once('.') {
            Some((outer, key)) => (tree::table(section, outer, Style::Inline), key),
            None => (Some(section), field.key.as_str()),
        };
        let table = table.ok_or_else(EditError::no_place)?;
        tree::put(table.as_table_like_mut().ok_or_else(EditError::no_place)?, key, value);
        if let Some(inline) = table.as_inline_table_mut().filter(|inline| !inline.to_string().contains('#')) {
            inline.fmt();
        }
        Ok(())
    }

    fn root(&self) -> &Item {
        self.toml.as_item()
    }

    fn root_mut(&mut self) -> &mut Item {
        self.toml.as_item_mut()
    }
}

fn is_refresh(field: &Field) -> bool {
    matches!(field.section, Section::Event(_)) && field.key == own::SET.key
}

/// Whether it is a whole line that TOML takes for a comment. A control character is for the parser to refuse.
fn is_comment(line: &str) -> bool {
    let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n'));
    content.is_some_and(|text| text.starts_with('#') && !text.contains(|it: char| it.is_ascii_control() && it != '\t'))
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.heading, self.toml)
    }
}
