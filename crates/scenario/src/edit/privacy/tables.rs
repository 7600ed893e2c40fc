//! Where a scenario's tables hold names. The `set` of an event or a variant has the same shapes.

use toml_edit::{Item, Key, TableLike, Value};

use super::names::{Kind, StandIns};
use super::properties::each;
use crate::catalog::SCHEDULER_PREFIX;
use crate::edit::{Document, Override, tree};
use crate::load::{EXPECT, GHOST, SWEEP, TABLES, VARIANTS, WORKLOADS};
use crate::trace::TRACES;

impl StandIns {
    pub(super) fn replace_in(&mut self, document: &mut Document) {
        self.top(document.root_mut());
        document.rewrite_traced_jobs(&mut |[name, queue, user, ..]| {
            (*name, *user) = (self.name(Kind::App, name), self.name(Kind::User, user));
            *queue = self.of_queue(queue);
        });
    }

    fn top(&mut self, top: &mut Item) {
        for (key, item) in top.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut) {
            match (key.get(), TABLES.iter().find(|(table, _)| *table == key.get())) {
                ("queues", _) => {
                    rename_keys(item, &mut |path| self.of_queue(path));
                    // The path is replaced already, and must not be again.
                    for (_, queue) in item.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut) {
                        self.properties(queue, &[SCHEDULER_PREFIX, "root."].concat());
                    }
                }
                (_, Some((_, prefix))) => self.properties(item, prefix),
                (GHOST, _) => self.properties(item, ""),
                (TRACES | "policy" | "labels", _) => {}
                (list, _) => {
                    if list == "apps" {
                        rename_keys(item, &mut |app| self.of(Kind::App, app));
                    }
                    self.own(item, list, list);
                }
            }
        }
        // A variant may give a property by Hadoop's own name.
        self.properties_where(top, "", &|name| name.starts_with("yarn"));
    }

    /// `list` is the key at the top that leads here.
    fn own(&mut self, item: &mut Item, list: &str, key: &str) {
        if key == "set" {
            self.top(item);
        } else if let Some(table) = item.as_table_like_mut() {
            let is_free_form = matches!(key, "resources" | "attributes" | "constraints");
            // The keys right under a variant's `apps` are names, even if one of them is `set`.
            let is_by_name = key == list && list != SWEEP;
            for (inner, item) in table.iter_mut().filter(|_| !is_free_form) {
                self.own(item, list, if is_by_name { "" } else { inner.get() });
            }
        } else if item.get(0).is_some_and(Item::is_table_like) {
            for index in 0..tree::length(Some(item)) {
                item.get_mut(index).into_iter().for_each(|entry| self.own(entry, list, ""));
            }
        } else if let Some(value) = item.as_value_mut() {
            change_text(value, &mut |text| self.own_value(list, key, text));
        }
    }

    fn own_value(&mut self, list: &str, key: &str, text: &str) -> String {
        match (list, key) {
            ("apps", "name") => self.name(Kind::App, text),
            (_, "kill-app") => self.of(Kind::App, text),
            (WORKLOADS, "user") => self.list(Kind::User, text),
            (_, "user") => self.name(Kind::User, text),
            (_, "groups") => self.list(Kind::Group, text),
            (_, "queue") => each(text, &[','], &mut |queue| self.of_queue(queue)),
            (_, "rack") => self.name(Kind::Rack, text),
            (_, "racks" | "blacklist") => self.list(Kind::Rack, text),
            (_, "that" | "goals" | "measures") => self.in_claim(text),
            (EXPECT | VARIANTS, "name" | "variant") => self.in_prose(text),
            (SWEEP, "vary") => self.swept(text),
            _ => text.into(),
        }
    }

    /// In a claim, as `wait of user ann < 1m` or `next kill is etl #2`, or in a measure alone.
    pub fn in_claim(&self, claim: &str) -> String {
        let is_next = claim.find("next ").is_some_and(|next| claim.find(" of ").is_none_or(|of| next < of));
        let Some((_, rest)) = claim.split_once(if is_next { " is " } else { " of " }) else { return claim.into() };
        let before_limit =
            rest.rfind(['<', '>', '=', '≤', '≥']).filter(|_| !is_next).map_or(rest, |sign| &rest[..sign]);
        let who = before_limit.trim_end_matches(['<', '>', '=', '!']).trim_end();
        let replaced = match who.trim_start().split_once(' ').map(|(kind, name)| (kind, name.trim())) {
            Some(("queue", path)) => format!("queue {}", self.of_queue(path)),
            Some(("user", name)) => format!("user {}", self.of(Kind::User, name)),
            Some(("app", name)) if !name.starts_with('#') => format!("app {}", self.of(Kind::App, name)),
            _ => {
                who.rsplit_once('#').map_or(who.into(), |(app, it)| format!("{} #{it}", self.of(Kind::App, app.trim())))
            }
        };
        [&claim[..claim.len() - rest.len()], &replaced, &rest[who.len()..]].concat()
    }

    /// `KEY=VALUES`, where the key is that of an override.
    fn swept(&mut self, text: &str) -> String {
        let Ok(change) = Override::parse(text) else { return self.in_prose(text) };
        let (mut keys, property) = (change.keys.clone(), change.property(&[]));
        let values = each(change.value, &[','], &mut |value| match &property {
            Some(name) => self.property_value(name, value),
            None => self.own_value(&keys[0], &keys[keys.len() - 1], value),
        });
        match (property, &mut keys[..]) {
            (Some(name), _) => {
                keys = Some(self.property_name(&name)).filter(|new| *new != name).map_or(keys, |new| vec![new])
            }
            (None, [list, app, ..]) if list == "apps" => *app = self.of(Kind::App, app),
            _ => {}
        }
        format!("{}={values}", keys.iter().map(|key| Key::new(key).to_string()).collect::<Vec<_>>().join("."))
    }

    fn properties(&mut self, table: &mut Item, prefix: &str) {
        self.properties_where(table, prefix, &|_| true);
    }

    fn properties_where(&mut self, table: &mut Item, prefix: &str, is_property: &dyn Fn(&str) -> bool) {
        let paths = tree::leaves(table).into_iter().map(|(path, _)| path).filter(|path| is_property(&path[0]));
        let mut moved = Vec::new();
        for path in paths.collect::<Vec<_>>() {
            let name = [prefix, &path.join(".")].concat();
            let Some(value) = tree::descend_mut(table, &path).and_then(Item::as_value_mut) else { continue };
            // Hadoop gets an array with commas, and nothing else, between its entries.
            let text = value
                .as_array()
                .map_or(tree::shown(value), |items| items.iter().map(tree::shown).collect::<Vec<_>>().join(","));
            let replaced = self.property_value(&name, &text);
            if replaced != text {
                put(value, replaced);
            }
            let renamed = self.property_name(&name);
            if renamed != name {
                moved.extend(remove_with_tables(table, &path).map(|value| (renamed[prefix.len()..].to_owned(), value)));
            }
        }
        // Only now, since one's new key may be another's old one.
        for (key, value) in moved {
            table.as_table_like_mut().into_iter().for_each(|table| _ = table.insert(&key, value.clone()));
        }
    }
}

/// Keeps their order, and the comments before them.
fn rename_keys(table: &mut Item, rename: &mut dyn FnMut(&str) -> String) {
    let Some(table) = table.as_table_like_mut() else { return };
    let keys: Vec<_> = table.iter().filter_map(|(key, _)| table.key(key).cloned()).collect();
    let items: Vec<_> = keys.iter().filter_map(|key| table.remove(key.get())).collect();
    for (key, item) in keys.into_iter().zip(items) {
        let renamed = Some(rename(key.get())).filter(|new| new != key.get());
        let key = renamed.map_or(key.clone(), |new| Key::new(new).with_leaf_decor(key.leaf_decor().clone()));
        table.entry_format(&key).or_insert(item);
    }
}

/// The tables that held nothing else go too, since their keys are parts of the name.
fn remove_with_tables(table: &mut Item, path: &[String]) -> Option<Item> {
    let removed = tree::remove(table, path);
    for above in (1..path.len()).rev().map(|length| &path[..length]) {
        if tree::descend(table, above).and_then(Item::as_table_like).is_some_and(TableLike::is_empty) {
            tree::remove(table, above);
        }
    }
    removed
}

fn change_text(value: &mut Value, change: &mut dyn FnMut(&str) -> String) {
    if let Some(items) = value.as_array_mut() {
        return items.iter_mut().for_each(|item| change_text(item, change));
    }
    let text = tree::shown(value);
    let changed = change(&text);
    if changed != text {
        put(value, changed);
    }
}

fn put(value: &mut Value, text: String) {
    let decor = value.decor().clone();
    *value = text.into();
    *value.decor_mut() = decor;
}
