//! The four tables of Hadoop properties, flattened.

use std::collections::BTreeMap;
use std::ops::Range;

use headroom_scheduler::Release;
use toml::de::{DeTable, DeValue};

use super::entries::{Value, not_single, scalar};
use crate::catalog::{MONITOR_SWITCH, PREEMPTION_PREFIX, SCHEDULER_PREFIX, preemption, queue};
use crate::hadoop::{self, Properties, Property};
use crate::problem::{Problems, quoted};
use crate::{Field, ProblemKind, Section, limits};

/// With their prefixes. Where two spell one property, the later wins.
pub(crate) const TABLES: [(&str, &str); 4] =
    [("hadoop", ""), ("scheduler", SCHEDULER_PREFIX), ("preemption", PREEMPTION_PREFIX), ("queues", SCHEDULER_PREFIX)];

/// Room for the deepest path of the longest names.
const LONGEST_PROPERTY: usize = (limits::QUEUE_DEPTH + 2) * (limits::NAME_BYTES + 1);

/// Hadoop's name for the property that a table's prefix and a key spell.
pub(crate) fn canonical(name: String) -> String {
    if name.strip_prefix(PREEMPTION_PREFIX) == Some(preemption::ENABLED.key) { MONITOR_SWITCH.into() } else { name }
}

pub(super) fn flatten(tables: &DeTable<'_>, release: Release, problems: &mut Problems) -> Properties {
    let mut flattener = Flattener { properties: Properties::default(), room: 4 * limits::FILE_BYTES, problems };
    flattener.properties.release = release;
    for (name, prefix) in TABLES {
        let Some(value) = tables.get(name) else { continue };
        match value.get_ref().as_table() {
            Some(table) => flattener.table(prefix, table),
            None => flattener.problems.push(
                ProblemKind::BadInput
                    .because(format!("`{name}` must be a table."))
                    .with_hint(format!(
                        "Start it with [{}].",
                        if name == "queues" { "queues.\"root.a\"" } else { name }
                    ))
                    .at(value.span())
                    .about(Field::new(Section::Top, name)),
            ),
        }
    }
    flattener.properties
}

struct Flattener<'p> {
    properties: Properties,
    /// Bytes left for names, since a long prefix is repeated for each key under it.
    room: usize,
    problems: &'p mut Problems,
}

impl Flattener<'_> {
    fn table(&mut self, prefix: &str, table: &DeTable<'_>) {
        for (key, value) in table {
            let length = prefix.len() + key.get_ref().len();
            if length > LONGEST_PROPERTY.min(self.room) {
                return self.problems.push(ProblemKind::BadInput.because("This key is too long.").at(key.span()));
            }
            if self.properties.iter().len() >= limits::PROPERTIES {
                return self.problems.push(limits::too_many(limits::PROPERTIES, "properties").at(key.span()));
            }
            self.room -= length;
            match value.get_ref() {
                DeValue::Table(inner) => self.table(&[prefix, key.get_ref(), "."].concat(), inner),
                _ => self.property(canonical([prefix, key.get_ref()].concat()), key.span(), value),
            }
        }
    }

    fn property(&mut self, name: String, key_span: Range<usize>, value: &Value<'_>) {
        let text = match value.get_ref() {
            DeValue::Array(items) => {
                items.iter().map(|item| scalar(item.get_ref())).collect::<Option<Vec<_>>>().map(|items| items.join(","))
            }
            single => scalar(single).map(String::from),
        };
        let Some(text) = text else {
            return self
                .problems
                .push(not_single(&name, value.get_ref()).at(value.span()).about(Field::property(name)));
        };
        if let Some(problem) = hadoop::too_new(self.properties.release, &name, &text) {
            return self.problems.push(problem.at(key_span).about(Field::property(name)));
        }
        let property = Property { name, value: text, key_span: Some(key_span), value_span: Some(value.span()) };
        if let Some(earlier) = self.properties.set(property) {
            let message = format!("{} is set twice, and this value is not the one that counts.", quoted(&earlier.name));
            let problem = ProblemKind::Doubtful.because(message).at(earlier.value_span);
            self.problems.push(problem.about(Field::property(earlier.name)));
        }
    }
}

/// Gives each parent that lists no `queues` its children in file order. Returns whether any table names a child.
pub(super) fn imply_children(tables: &DeTable<'_>, properties: &mut Properties, problems: &mut Problems) -> bool {
    let Some(queues) = tables.get("queues").and_then(|value| value.get_ref().as_table()) else { return false };
    let mut children: BTreeMap<&str, (Range<usize>, Vec<&str>)> = BTreeMap::new();
    let errors = problems.errors();
    for (key, value) in queues {
        let path: &str = key.get_ref();
        let mut refuse = |message: String, better: String| {
            let problem = ProblemKind::BadInput.because(message).with_hint(format!("Write [queues.\"{better}\"]."));
            problems.push(problem.at(key.span()).about(queue::CAPACITY.of_queue(path)));
        };
        if path != "root" && !path.starts_with("root.") {
            refuse(
                format!("{} is not the path of a queue, which starts with `root.`", quoted(path)),
                "root.NAME".into(),
            );
        } else if !value.get_ref().is_table() {
            refuse(format!("{} must be a table of the queue's settings.", quoted(path)), "root.NAME".into());
        } else if let Some(name) =
            unquoted_child(value.get_ref()).filter(|_| properties.get(&queue::CHILDREN.of_queue(path).key).is_none())
        {
            refuse(
                "A queue's path must be one quoted key.".into(),
                format!("{path}.{name}").escape_debug().to_string(),
            );
        } else if let Some((parent, name)) = path.rsplit_once('.') {
            children.entry(parent).or_insert_with(|| (key.span(), Vec::new())).1.push(name);
        }
    }
    let declared = !children.is_empty() || problems.errors() > errors;
    for (parent, (span, names)) in children {
        properties.set_if_absent(queue::CHILDREN.of_queue(parent).key, names.join(","), Some(span));
    }
    declared
}

/// Finds the `a` of `[queues.root.a]`, which TOML reads as a table inside root's.
fn unquoted_child<'a>(queue: &'a DeValue<'_>) -> Option<&'a str> {
    queue.as_table()?.iter().find_map(|(key, value)| {
        let is_child = key.get_ref() != "leaf-queue-template"
            && !key.get_ref().contains('.')
            && value.get_ref().as_table()?.contains_key(queue::CAPACITY.key);
        is_child.then(|| key.get_ref().as_ref())
    })
}
