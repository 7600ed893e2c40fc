//! Several XML files as the one configuration that Hadoop makes of them, and the part of it that a scenario keeps.

use std::collections::{HashMap, HashSet};

use super::origins::Origin;
use super::xml::XmlProperty;
use crate::catalog::{self, PREEMPTION_PREFIX, SCHEDULER_PREFIX, Scope, Setting, Support, queue, scheduler, yarn};
use crate::edit::{Document, paths_from, tree};
use crate::hadoop::{self, Config, Properties, Property};
use crate::problem::{Problems, nearest, quoted};
use crate::{Field, ProblemKind, limits};

/// Hadoop gives up on a value after this many.
const SUBSTITUTIONS: usize = 20;

#[derive(Default)]
pub(super) struct Configuration {
    properties: Properties,
    finals: HashSet<String>,
    pub origins: HashMap<Field, Origin>,
}

/// Whether a property is about scheduling, or a slip for one that is. Nothing else may reach a scenario or a message.
fn concerns_scheduling(name: &str) -> bool {
    let known = catalog::in_scope(Scope::Hadoop).map(|setting| setting.key).chain([catalog::MONITOR_SWITCH]);
    name.starts_with(SCHEDULER_PREFIX)
        || name.starts_with(PREEMPTION_PREFIX)
        || catalog::resolve(name).is_some()
        || nearest(name, known).is_some()
}

impl Configuration {
    pub fn add(&mut self, source: usize, properties: Vec<XmlProperty>, problems: &mut Problems) {
        for XmlProperty { name, value, is_final, name_span, value_span, is_template } in properties {
            let mut doubt = |message: &str| {
                if concerns_scheduling(&name) {
                    let problem = ProblemKind::Doubtful.because(format!("{} {message}", quoted(&name)));
                    problems.push(problem.at(value_span.clone()));
                }
            };
            if is_template {
                doubt("has an element in its value, as a template does. Only the text counts.");
            }
            if let Some(value) = value {
                let is_fixed = self.finals.contains(&name);
                match self.properties.get(&name).filter(|earlier| earlier.value.trim() != value.trim()) {
                    Some(_) if is_fixed => doubt("was set earlier and marked final, so this value has no effect."),
                    Some(_) => doubt("was set earlier too. This value replaces that one."),
                    None => {}
                }
                if !is_fixed {
                    self.origins.insert(Field::property(&name), Origin { source, key: name_span, value: value_span });
                    self.properties.set(Property { name: name.clone(), value, key_span: None, value_span: None });
                }
            }
            if is_final {
                self.finals.insert(name);
            }
        }
    }

    /// Writes what matters to scheduling into a scenario. A queue tree here replaces the one there. Returns a summary.
    pub fn write(&self, document: &mut Document, problems: &mut Problems) -> String {
        let kept = self.expanded(problems);
        let has_tree = kept.get(&queue::CHILDREN.of_queue("root").key).is_some();
        let paths = if has_tree { declare_tree(&kept, document) } else { document.queues() };
        let parents: HashSet<_> = paths.iter().filter_map(|path| Some(path.rsplit_once('.')?.0)).collect();
        let outline: hadoop::Outline = paths.iter().map(|path| (path.clone(), parents.contains(&**path))).collect();

        let (mut taken, mut left_out) = (0, Vec::new());
        for property in in_catalog_order(&kept) {
            let (name, value) = (&property.name, &property.value);
            match catalog::resolve(name).filter(|known| known.queue.is_none_or(|path| outline.contains_key(path))) {
                Some(known) if has_tree && known.setting == &queue::CHILDREN && is_implied(value) => taken += 1,
                // Stated, the default would only stand in the way of giving a node a label.
                Some(known) if known.setting == &yarn::LABELS_ENABLED && known.setting.is_default(value) => {}
                Some(known) if NAMING_PEOPLE.contains(&known.setting) => left_out.push(property),
                Some(known) if known.setting.support == Support::Modelled || hadoop::restricts(known, value) => {
                    document.set_property(name, tree::typed(Some(known.setting), value));
                    taken += 1;
                }
                Some(_) => {}
                // Even on a queue that does not exist, a label's key makes Hadoop check that label.
                None if name.contains(".accessible-node-labels.") => document.set_property(name, value.into()),
                None => left_out.push(property),
            }
        }
        document.drop_empty_root();
        hadoop::audit(&mut Config { properties: &kept, problems }, outline, left_out.iter());
        let all = self.properties.iter().len();
        let queues = if has_tree { format!(" Queues below root: {}.", paths.len() - 1) } else { String::new() };
        format!("Settings that bear on scheduling: {taken} of {all}.{queues}")
    }

    /// The properties that concern scheduling, with their `${variables}` filled in.
    fn expanded(&self, problems: &mut Problems) -> Properties {
        let mut expanded = Properties::default();
        let mut room = limits::FILE_BYTES;
        for property in self.properties.iter().filter(|property| concerns_scheduling(&property.name)) {
            let Some(value) = self.expand(&property.value, &mut room) else {
                let message = format!("The variables in {} nest too deeply, or are too long.", quoted(&property.name));
                problems.push(ProblemKind::BadInput.because(message).about(Field::property(&property.name)));
                continue;
            };
            expanded.set(Property { value, ..property.clone() });
        }
        expanded
    }

    /// As in Hadoop, an unknown variable stays as it is. The ResourceManager's environment counts as empty.
    fn expand(&self, written: &str, room: &mut usize) -> Option<String> {
        let mut value = written.to_owned();
        for _ in 0..SUBSTITUTIONS {
            let Some((start, name)) = first_variable(&value) else { return Some(value) };
            let fallback =
                name.strip_prefix("env.").and_then(|name| name.split_once('-')).map(|(_, fallback)| fallback);
            let replacement = fallback.or_else(|| Some(self.properties.get(name)?.value.as_str()));
            let Some(replacement) = replacement else { return Some(value) };
            if replacement.contains(&format!("${{{name}}}")) {
                return Some(written.into());
            }
            *room = room.checked_sub(replacement.len())?;
            value = [&value[..start], replacement, &value[start + name.len() + "${}".len()..]].concat();
        }
        None
    }
}

/// None of these is modelled, so they are reported and left out, and no link carries the names in them.
static NAMING_PEOPLE: &[&Setting] = &[
    &queue::SUBMIT_ACL,
    &queue::PRIORITY_ACL,
    &queue::USER_WEIGHT,
    &scheduler::MAPPINGS,
    &scheduler::JSON_MAPPINGS,
    &scheduler::JSON_MAPPINGS_FILE,
    &scheduler::WORKFLOW_PRIORITIES,
    &scheduler::NAMED_USER_PARALLEL_APPS,
    &yarn::APP_NAME_MAPPINGS,
];

/// Where the first innermost `${name}` starts, and the name.
fn first_variable(value: &str) -> Option<(usize, &str)> {
    value.match_indices("${").find_map(|(start, opening)| {
        let rest = &value[start + opening.len()..];
        let end = rest.find(['}', '$', ' ']).filter(|&end| end > 0 && rest[end..].starts_with('}'))?;
        Some((start, &rest[..end]))
    })
}

fn declare_tree(properties: &Properties, document: &mut Document) -> Vec<String> {
    let paths = paths_from(|path| Some(properties.get(&queue::CHILDREN.of_queue(path).key)?.value.clone()));
    document.clear_queues();
    paths.iter().for_each(|path| document.declare_queue(path));
    paths
}

/// Whether the tables of the children say all that the list does. If not, it is kept for `load` to refuse.
fn is_implied(list: &str) -> bool {
    let mut seen = HashSet::new();
    let mut names = list.split(',').map(str::trim).filter(|name| !name.is_empty()).peekable();
    names.peek().is_some() && names.all(|name| hadoop::is_queue_name(name) && seen.insert(name))
}

/// So that a tool's export, whose order is arbitrary, reads like a file written by hand.
fn in_catalog_order(properties: &Properties) -> Vec<Property> {
    let mut ordered: Vec<_> = properties.iter().cloned().collect();
    ordered.sort_by_cached_key(|property| {
        let setting = catalog::resolve(&property.name).map(|known| known.setting);
        setting.and_then(|setting| catalog::all().position(|other| std::ptr::eq(other, setting))).unwrap_or(usize::MAX)
    });
    ordered
}
