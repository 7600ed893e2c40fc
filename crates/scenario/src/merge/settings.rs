//! The part of Hadoop's configuration that a scenario keeps.

use std::collections::HashSet;

use crate::Problem;
use crate::catalog::{self, PREEMPTION_PREFIX, SCHEDULER_PREFIX, Scope, Setting, Support, queue, scheduler, yarn};
use crate::edit::{Document, paths_from, tree};
use crate::hadoop::{self, Config, Properties, Property};
use crate::problem::Problems;
use crate::spelling::nearest;

/// Whether a property is about scheduling, or a slip for one that is. Nothing else may reach a scenario or a message.
pub fn concerns_scheduling(name: &str) -> bool {
    let known = catalog::in_scope(Scope::Hadoop).map(|setting| setting.key).chain([catalog::MONITOR_SWITCH]);
    name.starts_with(SCHEDULER_PREFIX)
        || name.starts_with(PREEMPTION_PREFIX)
        || catalog::resolve(name).is_some()
        || nearest(name, known).is_some()
}

impl Document {
    /// Takes what matters of these properties, and warns of the rest. A queue tree among them replaces the one here.
    pub fn adopt_settings(&mut self, settings: &[(String, String)]) -> Vec<Problem> {
        let mut kept = Properties::default();
        for (name, value) in settings.iter().cloned() {
            kept.set(Property { name, value, key_span: None, value_span: None });
        }
        let has_tree = kept.get(&queue::CHILDREN.of_queue("root").key).is_some();
        let paths = if has_tree { declare_tree(&kept, self) } else { self.queues() };
        let parents: HashSet<_> = paths.iter().filter_map(|path| Some(path.rsplit_once('.')?.0)).collect();
        let outline: hadoop::Outline = paths.iter().map(|path| (path.clone(), parents.contains(&**path))).collect();

        let mut left_out = Vec::new();
        for property in in_catalog_order(&kept) {
            let (name, value) = (&property.name, &property.value);
            match catalog::resolve(name).filter(|known| {
                known.queue.is_none_or(|path| outline.contains_key(path) || hadoop::may_be_created(&kept, path))
            }) {
                Some(known) if has_tree && known.setting == &queue::CHILDREN && is_implied(value) => {}
                // Stated, the default would only stand in the way of giving a node a label.
                Some(known) if known.setting == &yarn::LABELS_ENABLED && known.setting.is_default(value) => {}
                Some(known) if NAMING_PEOPLE.contains(&known.setting) => left_out.push(property),
                Some(known) if known.setting.support == Support::Modelled || hadoop::restricts(known, value) => {
                    self.set_property(name, tree::typed(Some(known.setting), value));
                }
                // Its default depends on the release.
                Some(known) if known.setting == &scheduler::ASYNCHRONOUS => {
                    self.set_property(name, tree::typed(Some(known.setting), value));
                }
                Some(known) if known.setting == &queue::DEFAULT_PRIORITY && known.setting.whole(value).is_err() => {
                    self.set_property(name, value.into());
                }
                Some(_) => {}
                // Even on a queue that does not exist, a label's key makes Hadoop check that label.
                None if name.contains(".accessible-node-labels.") => self.set_property(name, value.into()),
                None => left_out.push(property),
            }
        }
        self.drop_empty_root();
        let mut problems = Problems::default();
        hadoop::audit(&mut Config { properties: &kept, problems: &mut problems }, outline, left_out.iter());
        problems.finish()
    }
}

/// None of these is modelled, so they are reported and left out, and no link carries the names in them.
static NAMING_PEOPLE: &[&Setting] = &[&scheduler::JSON_MAPPINGS_FILE, &scheduler::WORKFLOW_PRIORITIES];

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
