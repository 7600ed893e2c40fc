//! Nodes are named by their place in the file. When an edit moves a node, whatever names it follows.

use toml_edit::{Item, Value};

use super::{Document, List, added_nodes_field, tree};
use crate::catalog::own;
use crate::load::{EXPECT, node_number};
use crate::{Field, Section, limits, sort_by_rank, units};

/// Each `[[nodes]]` and each `add-node` with its count, in the order in which their nodes are numbered.
pub(super) type Numbering = Vec<(Section, usize)>;

/// Whether its value can change a node's number.
pub(super) fn moves_nodes(Field { section, key }: &Field) -> bool {
    match section {
        Section::Nodes(_) => key == own::NODE_COUNT.key,
        Section::Event(_) => key == own::EVENT_AT.key || key.starts_with(own::ADD_NODE.key),
        _ => false,
    }
}

impl Document {
    /// How many nodes its groups add up to.
    pub fn node_count(&self) -> usize {
        self.founders().map(|(_, count)| count).fold(0, usize::saturating_add)
    }

    fn founders(&self) -> impl Iterator<Item = (Section, usize)> {
        let groups = (0..self.count(List::Nodes)).map(Section::Nodes);
        groups.map(|group| (group.clone(), self.size_of_group(&own::NODE_COUNT.of(group))))
    }

    fn size_of_group(&self, count: &Field) -> usize {
        self.get(count).and_then(|count| own::NODE_COUNT.whole(&count).ok()).unwrap_or(1) as usize
    }

    pub(super) fn numbering(&self) -> Numbering {
        let mut events: Vec<_> = (0..self.count(List::Events)).filter(|&event| self.adds_nodes(event)).collect();
        sort_by_rank(&mut events, |&event| {
            let at = self.get(&own::EVENT_AT.of(Section::Event(event)));
            (at.and_then(|at| units::parse_time(&at).ok()).unwrap_or(0) as u64, event)
        });
        let added = |event| (Section::Event(event), self.size_of_group(&added_nodes_field(event, &own::NODE_COUNT)));
        self.founders().chain(events.into_iter().map(added)).collect()
    }

    /// Makes an edit that keeps each group and event at its position.
    pub(super) fn following_nodes<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.numbering();
        let outcome = edit(self);
        self.follow_nodes(&before, &self.numbering());
        outcome
    }

    /// For a merge, in which the other's groups come before all nodes that our events add.
    pub(super) fn make_way_for_nodes(&mut self, other: &Self) {
        // Without groups of our own, these are the ones that our names were meant for.
        let (before, groups) = (self.numbering(), self.count(List::Nodes));
        if groups > 0 {
            let mut after = before.clone();
            after.insert(groups, (Section::Nodes(groups), other.node_count()));
            self.follow_nodes(&before, &after);
        }
    }

    /// The name of a node that is gone stays as it is written.
    pub(super) fn follow_nodes(&mut self, before: &Numbering, after: &Numbering) {
        let Some(numbers) = new_numbers(before, after) else { return };
        let renamed = |name: &str| Some(format!("n{}", (*numbers.get(node_number(name)? - 1)?)?));
        for key in ["events", "apps", crate::load::WORKLOADS] {
            tree::child_mut(self.root_mut(), key).into_iter().for_each(|list| rename_in_entries(list, &renamed));
        }
        tree::child_mut(self.root_mut(), EXPECT).into_iter().for_each(|list| rename_in_expectations(list, &renamed));
        self.rewrite_hosts_of_traces(&|hosts| rename_in_list(hosts, ' ', &renamed));
    }
}

/// By old number, less one. `None` if no node moves.
fn new_numbers(before: &Numbering, after: &Numbering) -> Option<Vec<Option<usize>>> {
    let index = |section: &Section| match *section {
        Section::Nodes(group) => 2 * group,
        Section::Event(event) => 2 * event + 1,
        _ => 0,
    };
    let (mut places, mut first) = (vec![0..0; before.iter().chain(after).map(|it| index(&it.0)).max()? + 1], 1_usize);
    for (section, count) in after {
        places[index(section)] = first..first.saturating_add(*count);
        first = first.saturating_add(*count);
    }
    let mut numbers = Vec::new();
    for (section, count) in before {
        let place = &places[index(section)];
        numbers.extend((0..*count).map(|offset| place.clone().nth(offset)).take(limits::NODES - numbers.len()));
    }
    numbers.iter().zip(1..).any(|(new, old)| new.is_some_and(|new| new != old)).then_some(numbers)
}

type Renamed<'a> = &'a dyn Fn(&str) -> Option<String>;

fn rename_in_entries(list: &mut Item, renamed: Renamed<'_>) {
    for index in 0..tree::length(Some(list)) {
        let Some(entry) = list.get_mut(index) else { continue };
        for setting in [&own::REMOVE_NODE, &own::APP_BLACKLIST, &own::TASK_HOSTS] {
            let value = tree::child_mut(entry, setting.key).and_then(Item::as_value_mut);
            value.into_iter().for_each(|value| rewrite_strings(value, &|list| rename_in_list(list, ',', renamed)));
        }
        tree::child_mut(entry, "tasks").into_iter().for_each(|tasks| rename_in_entries(tasks, renamed));
    }
}

fn rename_in_expectations(list: &mut Item, renamed: Renamed<'_>) {
    for index in 0..tree::length(Some(list)) {
        let claims = list.get_mut(index).and_then(|entry| tree::child_mut(entry, "that")?.as_value_mut());
        claims.into_iter().for_each(|claims| rewrite_strings(claims, &|claim| rename_in_claim(claim, renamed)));
    }
}

/// A claim names at most one node, as in `memory of node n3 > 0`.
fn rename_in_claim(claim: &str, renamed: Renamed<'_>) -> String {
    let rename = || {
        let (before, after) = claim.split_once(" node ")?;
        let name = after.trim_start().split(|next: char| !next.is_alphanumeric()).next()?;
        Some([before, &after.replacen(name, &renamed(name)?, 1)].join(" node "))
    };
    rename().unwrap_or_else(|| claim.to_owned())
}

fn rewrite_strings(value: &mut Value, rewrite: &dyn Fn(&str) -> String) {
    if let Some(items) = value.as_array_mut() {
        items.iter_mut().for_each(|item| rewrite_strings(item, rewrite));
    } else if let Some(list) = value.as_str().map(|old| (rewrite(old), old)).filter(|(new, old)| new != old) {
        let (mut new, decor) = (Value::from(list.0), value.decor().clone());
        *new.decor_mut() = decor;
        *value = new;
    }
}

fn rename_in_list(list: &str, separator: char, renamed: Renamed<'_>) -> String {
    let rename = |piece: &str| {
        let name = piece.trim_end_matches(separator).trim();
        renamed(name).map_or_else(|| piece.to_owned(), |new| piece.replace(name, &new))
    };
    list.split_inclusive(separator).map(rename).collect()
}
