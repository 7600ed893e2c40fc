//! Properties that do not do what their writer expects: misspelt, misplaced, or not modelled.

use std::collections::{BTreeMap, BTreeSet};

use headroom_scheduler::settings::QueueSettings;

use super::{Config, Properties, Property};
use crate::catalog::{self, PREEMPTION_PREFIX, Resolved, SCHEDULER_PREFIX, Scope, Support, queue};
use crate::problem::quoted;
use crate::{Field, Problem, ProblemKind};

/// The path of each queue, and whether it is a parent.
pub(crate) type Outline = BTreeMap<String, bool>;

/// Whether settings for this path may serve a queue that an app creates.
pub(crate) fn may_be_created(properties: &Properties, path: &str) -> bool {
    let is_on =
        |field: Field| properties.get(&field.key).is_some_and(|it| it.value.trim().eq_ignore_ascii_case("true"));
    let creates =
        |parent: &str| [&queue::AUTO_CREATE, &queue::AUTO_CREATE_FLEXIBLE].iter().any(|it| is_on(it.of_queue(parent)));
    path.ends_with(".*") || path.match_indices('.').any(|(dot, _)| creates(&path[..dot]))
}

pub(crate) fn outline(root: &QueueSettings) -> Outline {
    root.walk().map(|(path, queue)| (path, !queue.is_leaf())).collect()
}

/// Whether a property that is not modelled would change what a real cluster does.
pub(crate) fn restricts(Resolved { setting, .. }: Resolved<'_>, value: &str) -> bool {
    setting.support == Support::Unmodelled && !setting.is_default(value)
}

pub(crate) fn audit<'a>(config: &mut Config<'_>, is_parent: Outline, written: impl Iterator<Item = &'a Property>) {
    let mut audit = Audit { config, is_parent, strays: BTreeSet::new() };
    for property in written {
        let problem = match catalog::resolve(&property.name) {
            Some(resolved) => audit.known(property, resolved),
            None => Some(audit.unknown(&property.name)),
        };
        if let Some(problem) = problem {
            audit.config.problems.push(problem.at(property.key_span.clone()).about(Field::property(&property.name)));
        }
    }
}

struct Audit<'a, 'b, 'c> {
    config: &'b mut Config<'a>,
    is_parent: Outline,
    /// Paths outside the tree that were reported already.
    strays: BTreeSet<&'c str>,
}

impl<'c> Audit<'_, '_, 'c> {
    fn known(&mut self, property: &Property, resolved: Resolved<'c>) -> Option<Problem> {
        let Resolved { setting, queue, key } = resolved;
        if setting.support == Support::Irrelevant {
            return None;
        }
        if let Some((template, inner)) =
            setting.key.strip_suffix("template.*").and_then(|_| key.split_once("template."))
        {
            let name = [SCHEDULER_PREFIX, "root.", inner].concat();
            if catalog::resolve(&name).is_none_or(|it| it.queue != Some("root")) {
                let hint = self.unknown(&name).hint;
                let message = format!("`{template}template` has no setting {}.", quoted(inner));
                return Some(ProblemKind::Doubtful.because(message).with_hint(hint));
            }
        }
        if let Some(path) =
            queue.filter(|path| self.is_parent.contains_key(*path) || !may_be_created(self.config.properties, path))
        {
            let Some(&is_parent) = self.is_parent.get(path) else { return self.stray(path) };
            if is_parent && setting.scope == Scope::Leaf && !setting.is_default(&property.value) {
                let message = format!("`{}` has no effect on {}, which is a parent.", setting.key, quoted(path));
                let hint = "Leaves do not inherit it. Set it on each of them.".to_owned();
                return Some(ProblemKind::Doubtful.because(message).with_hint(hint));
            }
        }
        restricts(resolved, &property.value).then(|| {
            let (first, rest) = setting.title.split_at(1);
            let of_queue = queue.map(|path| format!(" of {}", quoted(path))).unwrap_or_default();
            let feature = first.to_ascii_lowercase() + rest;
            ProblemKind::Unmodelled
                .because(format!("Not modelled: {feature}. This run leaves out {}{of_queue}.", quoted(key)))
        })
    }

    fn stray(&mut self, path: &'c str) -> Option<Problem> {
        self.strays.insert(path).then(|| {
            let (parent, _) = path.rsplit_once('.').unwrap_or_default();
            let cause = match self.is_parent.contains_key(parent) {
                true => format!("It is not among the `queues` of {}.", quoted(parent)),
                false => format!("There is no queue {} above it.", quoted(parent)),
            };
            let hint = self.config.problems.suggest(path, self.is_parent.keys().map(String::as_str));
            let message = format!("{} is not in the queue tree, so its settings have no effect. {cause}", quoted(path));
            ProblemKind::Doubtful.because(message).with_hint(hint)
        })
    }

    fn unknown(&self, name: &str) -> Problem {
        let (key, scopes): (_, &[_]) = match (name.strip_prefix(SCHEDULER_PREFIX), name.strip_prefix(PREEMPTION_PREFIX))
        {
            (Some(rest), _) => match self.within_queue(rest) {
                Some(key) => (key, &[Scope::Queue, Scope::Parent, Scope::Leaf]),
                None => (rest, &[Scope::Scheduler]),
            },
            (_, Some(key)) => (key, &[Scope::Preemption]),
            _ => (name, &[Scope::Hadoop]),
        };
        let keys = scopes.iter().flat_map(|&scope| catalog::in_scope(scope)).map(|setting| setting.key);
        let hint = misplaced(key).or_else(|| self.config.problems.suggest(key, keys.filter(|&known| known != key)));
        ProblemKind::Doubtful
            .because(format!("{} is not a setting that Headroom knows, and has no effect.", quoted(name)))
            .with_hint(hint)
    }

    /// What follows the longest path of a queue.
    fn within_queue<'k>(&self, rest: &'k str) -> Option<&'k str> {
        let dots = rest.match_indices('.').map(|(dot, _)| dot);
        dots.take_while(|&dot| self.is_parent.contains_key(&rest[..dot])).last().map(|dot| &rest[dot + 1..])
    }
}

/// A hint for a key that is spelt well, but under the wrong prefix.
fn misplaced(key: &str) -> Option<String> {
    if key == catalog::preemption::ENABLED.key {
        return Some(format!("Preemption is turned on by `{}`.", catalog::MONITOR_SWITCH));
    }
    let exact = |scope| catalog::in_scope(scope).find(|setting| setting.key == key);
    let tables = [(Scope::Scheduler, "[scheduler]"), (Scope::Preemption, "[preemption]"), (Scope::Hadoop, "[hadoop]")];
    let queue_tables = [Scope::Queue, Scope::Parent, Scope::Leaf].map(|scope| (scope, "a queue"));
    if let Some((setting, table)) =
        tables.into_iter().chain(queue_tables).find_map(|(scope, table)| Some((exact(scope)?, table)))
    {
        return Some(format!("Did you mean `{}` of {table}?", setting.key));
    }
    let under_root = format!("{SCHEDULER_PREFIX}root.{key}");
    let lacks_root = catalog::resolve(&under_root).is_some_and(|resolved| resolved.queue != Some("root"));
    (lacks_root && !key.starts_with("yarn.")).then(|| "A queue's path starts with `root.`".to_owned())
}
