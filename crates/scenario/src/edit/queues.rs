//! Adding, removing and renaming queues.

use std::collections::{BTreeMap, BTreeSet};

use toml_edit::{Item, Key, Value};

use super::{Document, EditError, List, properties, tree};
use crate::catalog::{self, SCHEDULER_PREFIX, Scope, own, queue};
use crate::hadoop::is_queue_name;
use crate::problem::quoted;
use crate::{Section, limits};

/// What the names of a queue's properties, and its descendants', start with.
pub(super) fn prefix_of(path: &str) -> String {
    [SCHEDULER_PREFIX, path, "."].concat()
}

fn parent_of(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(parent, _)| parent)
}

/// What follows `ancestor` in a path at or below it.
fn below<'a>(path: &'a str, ancestor: &str) -> Option<&'a str> {
    path.strip_prefix(ancestor).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The paths of a tree, parents first, given each queue's list of children. Names that `load` refuses are left out.
pub fn paths_from(children: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let (mut paths, mut stack) = (Vec::new(), vec!["root".to_owned()]);
    while let Some(path) = stack.pop().filter(|_| paths.len() <= limits::QUEUES + 1) {
        let list = children(&path).filter(|_| path.matches('.').count() <= limits::QUEUE_DEPTH).unwrap_or_default();
        let mut seen = BTreeSet::new();
        let names = list.split(',').map(str::trim).filter(|&name| is_queue_name(name) && seen.insert(name));
        let names: Vec<_> = names.take(limits::QUEUES + 1).collect();
        stack.extend(names.iter().rev().map(|name| format!("{path}.{name}")));
        paths.push(path);
    }
    paths
}

impl Document {
    /// The path of every queue, root first and each parent before its children.
    pub fn queues(&self) -> Vec<String> {
        let mut implied = BTreeMap::<&str, Vec<&str>>::new();
        let tables = self.root().get("queues").and_then(Item::as_table_like);
        for (parent, name) in
            tables.iter().flat_map(|tables| tables.iter()).filter_map(|(path, _)| path.rsplit_once('.'))
        {
            implied.entry(parent).or_default().push(name);
        }
        paths_from(|path| self.get(&queue::CHILDREN.of_queue(path)).or_else(|| Some(implied.get(path)?.join(","))))
    }

    /// Gives it an equal share, which its siblings pay for. A leaf's first child takes over its apps and limits.
    pub fn add_queue(&mut self, parent: &str, name: &str) -> Result<String, EditError> {
        let path = self.free_path(parent, name.trim())?;
        let siblings = self.children(parent);
        self.declare_queue(&path);
        self.place_after_relatives(parent, &path);
        edit_list(self.root_mut(), parent, |names| names.push(name.trim().into()));

        self.give_shares(parent, &siblings, &path)?;
        if siblings.is_empty() && parent != "root" {
            self.move_apps(parent, &path, true)?;
            for setting in catalog::in_scope(Scope::Leaf) {
                let value = self.get(&setting.of_queue(parent)).unwrap_or_default();
                self.unset(&setting.of_queue(parent));
                self.set(&setting.of_queue(&path), &value)?;
            }
        }
        Ok(path)
    }

    /// Removes it and all below it. Its siblings share its capacity.
    pub fn remove_queue(&mut self, path: &str) -> Result<(), EditError> {
        let (parent, name) = self.existing(path)?;
        if parent == "root" && self.children(parent).len() == 1 {
            return Err(EditError("A scenario needs at least one queue under `root`.".into()));
        }
        let labels = self.labels_shared_by(path);
        self.in_all_tables(|tables| {
            move_subtree(tables, path, None);
            edit_list(tables, parent, |names| names.retain(|other| other != name));
        });
        let siblings = self.children(parent);
        if siblings.is_empty() {
            catalog::in_scope(Scope::Parent).for_each(|setting| self.unset(&setting.of_queue(parent)));
        }
        self.hand_on_shares(&siblings, &labels)
    }

    /// The apps and events that name it follow. Returns its new path.
    pub fn rename_queue(&mut self, path: &str, name: &str) -> Result<String, EditError> {
        let ((parent, old_name), name) = (self.existing(path)?, name.trim());
        if name == old_name {
            return Ok(path.into());
        }
        let new_path = self.free_path(parent, name)?;
        let is_leaf = self.children(path).is_empty();
        self.in_all_tables(|tables| {
            move_subtree(tables, path, Some(&new_path));
            edit_list(tables, parent, |names| {
                names.iter_mut().filter(|other| *other == old_name).for_each(|other| *other = name.into());
            });
        });
        self.move_apps(path, &new_path, is_leaf)?;
        Ok(new_path)
    }

    /// The name by which an app can ask for the first leaf.
    pub(super) fn first_leaf(&self) -> String {
        let paths = self.queues();
        let is_parent = |index: usize| paths.get(index + 1).is_some_and(|next| parent_of(next) == Some(&paths[index]));
        let leaf = (1..paths.len()).find(|&index| !is_parent(index));
        leaf.map_or_else(
            || own::APP_QUEUE.default.unwrap_or_default().into(),
            |leaf| shortest_name(&paths, &paths[leaf]),
        )
    }

    /// Forgets every queue, root's own settings included.
    pub(crate) fn clear_queues(&mut self) {
        move_subtree(self.root_mut(), "root", None);
    }

    /// Root needs no table to exist.
    pub(crate) fn drop_empty_root(&mut self) {
        let path = ["queues", "root"];
        if tree::descend(self.root(), &path).is_some_and(|root| tree::leaves(root).is_empty()) {
            tree::remove(self.root_mut(), &path);
        }
    }

    pub(super) fn children(&self, parent: &str) -> Vec<String> {
        self.queues().into_iter().filter(|path| parent_of(path) == Some(parent)).collect()
    }

    /// Its parent's path and its own name.
    fn existing<'a>(&self, path: &'a str) -> Result<(&'a str, &'a str), EditError> {
        let parts = path.rsplit_once('.').filter(|_| self.queues().iter().any(|known| known == path));
        parts.ok_or_else(|| EditError(format!("There is no queue {} below `root`.", quoted(path))))
    }

    fn free_path(&self, parent: &str, name: &str) -> Result<String, EditError> {
        let (path, known) = (format!("{parent}.{name}"), self.queues());
        if !is_queue_name(name) {
            Err(EditError(format!("A queue's name has 1 to {} characters, and no dot or comma.", limits::NAME_BYTES)))
        } else if !known.iter().any(|known| known == parent) {
            Err(EditError(format!("There is no queue {}.", quoted(parent))))
        } else if known.contains(&path) {
            Err(EditError(format!("There is a queue {} already.", quoted(&path))))
        } else {
            Ok(path)
        }
    }

    /// Moves a new table up to follow those of its parent and siblings.
    fn place_after_relatives(&mut self, parent: &str, path: &str) {
        let Some(tables) = self.toml.get_mut("queues").and_then(Item::as_table_mut) else { return };
        let relatives = tables.iter().filter(|(other, _)| *other != path && below(other, parent).is_some());
        let positions: Option<Vec<_>> = relatives.map(|(_, table)| table.as_table()?.position()).collect();
        if let Some(table) = tables.get_mut(path).and_then(Item::as_table_mut) {
            table.set_position(positions.and_then(|positions| positions.into_iter().max()));
        }
    }

    /// Points the apps of `old`, and of the queues below it, at `new`.
    fn move_apps(&mut self, old: &str, new: &str, was_leaf: bool) -> Result<(), EditError> {
        let (old_name, new_name) = (old.rsplit('.').next(), shortest_name(&self.queues(), new));
        let moved = |written: &str| {
            let written = if written.is_empty() { own::APP_QUEUE.default.unwrap_or_default() } else { written };
            let by_path = below(written, old).map(|rest| [new, rest].concat());
            by_path.or_else(|| (was_leaf && Some(written) == old_name).then(|| new_name.clone()))
        };
        for field in (0..self.count(List::Apps)).map(|app| own::APP_QUEUE.of(Section::App(app))) {
            if let Some(queue) = moved(&self.get(&field).unwrap_or_default()) {
                self.set(&field, &queue)?;
            }
        }
        self.rewrite_traced_jobs(&mut |[_, queue, ..]| moved(queue).into_iter().for_each(|moved| *queue = moved));
        Ok(())
    }

    /// The document's own four tables, and those of each refresh.
    fn in_all_tables(&mut self, edit: impl Fn(&mut Item)) {
        edit(self.root_mut());
        for event in (0..self.count(List::Events)).map(Section::Event) {
            let event = tree::section_mut(self.root_mut(), &event);
            event.and_then(|event| tree::child_mut(event, own::SET.key)).into_iter().for_each(&edit);
        }
    }
}

/// The last part of a path, unless another queue shares it.
fn shortest_name(paths: &[String], path: &str) -> String {
    let name = path.rsplit('.').next();
    let is_shared = paths.iter().any(|other| other != path && other.rsplit('.').next() == name);
    name.filter(|_| !is_shared).unwrap_or(path).into()
}

/// Changes a parent's `queues`, if it is written.
fn edit_list(tables: &mut Item, parent: &str, edit: impl FnOnce(&mut Vec<String>)) {
    let name = queue::CHILDREN.of_queue(parent).key;
    let Some(list) = properties::find(tables, &name).map(tree::shown) else { return };
    let mut names = list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
    edit(&mut names);
    properties::set(tables, &name, names.into_iter().collect::<Value>(), false);
}

/// Renames or removes the tables of a subtree, and its properties wherever else they are spelt.
fn move_subtree(tables: &mut Item, old: &str, new: Option<&str>) {
    if let Some(queues) = tree::child_mut(tables, "queues").and_then(Item::as_table_like_mut) {
        let paths: Vec<_> = queues.iter().map(|(path, _)| path.to_owned()).collect();
        let entries: Vec<_> = paths
            .iter()
            .filter_map(|path| queues.get_key_value(path))
            .map(|(key, table)| (key.clone(), table.clone()))
            .collect();
        // Their order is that of the children, so all are put back.
        queues.clear();
        for (key, table) in entries {
            let key = match (below(key.get(), old), new) {
                (None, _) => key,
                (Some(rest), Some(new)) => Key::new([new, rest].concat()).with_leaf_decor(key.leaf_decor().clone()),
                (Some(_), None) => continue,
            };
            queues.entry_format(&key).or_insert(table);
        }
    }
    let prefix = prefix_of(old);
    for (name, value) in properties::all(tables) {
        let Some(key) = name.strip_prefix(&prefix) else { continue };
        properties::unset(tables, &name);
        if let Some(new) = new {
            properties::set(tables, &(prefix_of(new) + key), value, false);
        }
    }
}
