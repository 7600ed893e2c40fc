//! The templates of automatic queue creation, spelt out as the properties of queues that do not exist yet.
//!
//! Such a blueprint is then read like any queue. Its name ends in a mark, after a real name if there are settings for
//! that name, so that `root.users.ann (new leaf)` serves Ann and `root.users.(new leaf)` everyone else.

use headroom_scheduler::Release;
use headroom_scheduler::settings::{Capacity, Creation, CreationKind, QueueSettings, Share};

use crate::catalog::{self, SCHEDULER_PREFIX, Setting, queue, scheduler};
use crate::edit::capacity_field;
use crate::hadoop::capacities::Ground;
use crate::hadoop::{Config, Properties, Property, amounts};
use crate::problem::{Problems, quoted};
use crate::{Field, Problem, ProblemKind, limits};

const LEAF: &str = "(new leaf)";
const PARENT: &str = "(new parent)";
/// The key under which a parent lists its blueprints.
const BLUEPRINTS: &str = "(blueprints)";

fn prefix(path: &str) -> String {
    [SCHEDULER_PREFIX, path, "."].concat()
}

fn kind_of(config: &mut Config<'_>, path: &str) -> Option<CreationKind> {
    let mut is_on = |switch| config.of_queue(switch, path, Setting::flag) == Some(true);
    match is_on(&queue::AUTO_CREATE) {
        true => Some(CreationKind::Legacy { must_fit: is_on(&queue::MUST_FIT) }),
        false => is_on(&queue::AUTO_CREATE_FLEXIBLE).then_some(CreationKind::Flexible),
    }
}

/// The properties with those of the blueprints added. `None` if no queue creates any.
pub(in crate::hadoop) fn spell_out(config: &mut Config<'_>) -> Option<Properties> {
    let mut creators = Vec::new();
    for property in config.properties.iter().filter(|it| it.value.trim().eq_ignore_ascii_case("true")) {
        let switch = property.name.ends_with(".enabled").then(|| catalog::resolve(&property.name)).flatten();
        let switch = switch.filter(|it| [&queue::AUTO_CREATE, &queue::AUTO_CREATE_FLEXIBLE].contains(&it.setting));
        creators.extend(switch.and_then(|switch| switch.queue));
    }
    if creators.is_empty() {
        return None;
    }
    let mut sorted: Vec<&Property> = config.properties.iter().collect();
    headroom_scheduler::sort::by_key(&mut sorted, |property| &property.name);
    let (all, unheard) = (config.properties.clone(), &mut Problems::default());
    let mut speller = Speller { config: Config { properties: config.properties, problems: unheard }, sorted, all };
    for path in creators {
        let is_legacy = kind_of(&mut speller.config, path) != Some(CreationKind::Flexible);
        let depth = if is_legacy { 1 } else { speller.depth(path) };
        speller.plant(path, path, is_legacy, depth.min(limits::QUEUE_DEPTH as i64));
        if speller.is_full() {
            let problem = ProblemKind::BadInput.because("The templates make too many settings.");
            config.report(queue::AUTO_CREATE_FLEXIBLE.of_queue(path), problem);
            return None;
        }
    }
    Some(speller.all)
}

struct Speller<'a> {
    config: Config<'a>,
    sorted: Vec<&'a Property>,
    all: Properties,
}

impl<'a> Speller<'a> {
    /// Each with the rest of its name.
    fn under(&self, prefix: &str) -> Vec<(&'a str, &'a Property)> {
        let from = self.sorted.partition_point(|property| property.name.as_str() < prefix);
        self.sorted[from..].iter().map_while(|&it| Some((it.name.strip_prefix(prefix)?, it))).collect()
    }

    fn is_full(&self) -> bool {
        self.all.iter().len() > 2 * limits::PROPERTIES
    }

    fn depth(&mut self, path: &str) -> i64 {
        let own = self.config.of_queue(&queue::CREATION_DEPTH, path, Setting::whole);
        own.unwrap_or_else(|| self.config.int(&scheduler::CREATION_DEPTH).into())
    }

    /// Gives a parent its blueprints, `depth` levels deep. `written` is its path without the marks.
    fn plant(&mut self, path: &str, written: &str, is_legacy: bool, depth: i64) {
        let mut segments = Vec::new();
        for name in self.names_under(written) {
            for mark in [LEAF, PARENT].into_iter().take(depth.max(0) as usize) {
                let segment = [name, if name.is_empty() { "" } else { " " }, mark].concat();
                let (child, own) = ([path, ".", &segment].concat(), [written, ".", name].concat());
                if self.is_full() {
                    return;
                }
                self.fill(&child, &own, written, is_legacy, mark == LEAF);
                if mark == PARENT {
                    self.plant(&child, &own, false, depth - 1);
                }
                segments.push(segment);
            }
        }
        self.all.set_if_absent(prefix(path) + BLUEPRINTS, segments.join("."), None);
    }

    /// The empty name, and those that have settings of their own but no queue.
    fn names_under(&self, parent: &str) -> Vec<&'a str> {
        let listed = self.config.text(&queue::CHILDREN.of_queue(parent)).unwrap_or_default();
        let listed = crate::order::set_of(listed.split(',').map(str::trim).chain(["*"]));
        let mut names = vec![""];
        for (rest, property) in self.under(&prefix(parent)) {
            let name = rest.split('.').next().unwrap_or(rest);
            let is_new = names.last() != Some(&name) && !listed.contains(name);
            if is_new && catalog::resolve(&property.name).is_some_and(|it| it.queue != Some(parent)) {
                names.push(name);
            }
        }
        names
    }

    /// The first value that a key is given counts.
    fn fill(&mut self, child: &str, own: &str, parent: &str, is_legacy: bool, is_leaf: bool) {
        let specific = if is_leaf { &queue::LEAF_TEMPLATE } else { &queue::PARENT_TEMPLATE };
        let of = |template: &Setting, path: &str| prefix(path) + template.key.trim_end_matches('*');
        let mut sources = vec![of(if is_legacy { &queue::LEGACY_TEMPLATE } else { specific }, parent)];
        if !is_legacy {
            let mut parts: Vec<&str> = parent.split('.').collect();
            let (mut patterns, levels) = (vec![parent.to_owned()], self.depth(parent).max(0) as usize);
            for part in (1..parts.len()).rev().take(levels) {
                parts[part] = "*";
                patterns.push(parts.join("."));
            }
            sources =
                [specific, &queue::TEMPLATE].iter().flat_map(|it| patterns.iter().map(|path| of(it, path))).collect();
        }
        let templates: Vec<_> = sources.iter().flat_map(|source| self.under(source)).collect();
        // In 3.3 a leaf reads nothing but the template, not even the scheduler's values for all queues.
        let is_alone = self.config.release() == Release::V3_3;
        let explicit = if is_alone { Vec::new() } else { self.under(&prefix(own)) };

        // Hadoop sizes the labels of the parent's plain template, or else those written for the queue itself.
        let label = |key: &'a str| key.strip_prefix("accessible-node-labels.")?.split('.').next();
        let plain = self.under(&of(if is_legacy { &queue::LEGACY_TEMPLATE } else { &queue::TEMPLATE }, parent));
        let sized = if plain.iter().any(|(key, _)| label(key).is_some()) { &plain } else { &explicit };
        let counts = |key: &'a str, is_template: bool| match label(key) {
            Some(name) => sized.iter().any(|(other, _)| label(other) == Some(name)),
            None if key.starts_with("user-settings.") => is_template == is_alone,
            None if [queue::SUBMIT_ACL.key, queue::ADMINISTER_ACL.key].contains(&key) => is_template,
            None => {
                ![&queue::CHILDREN, &queue::AUTO_CREATE, &queue::AUTO_CREATE_FLEXIBLE].iter().any(|it| it.key == key)
            }
        };
        // A flexible leaf has these unless a template gives them, and even then if they are written for its path.
        let lifted = [(queue::USER_LIMIT_FACTOR.key, "-1"), (queue::MAXIMUM_AM_SHARE.key, "1")];
        let lifted = if is_leaf && !is_legacy { &lifted[..] } else { &[] };
        let all = &mut self.all;
        let mut give = |key: &str, value: &str, span| all.set_if_absent(prefix(child) + key, value.into(), span);
        lifted.iter().filter(|it| explicit.iter().any(|(key, _)| *key == it.0)).for_each(|it| give(it.0, it.1, None));
        for is_template in [is_legacy, !is_legacy] {
            for &(key, property) in if is_template { &templates } else { &explicit } {
                if counts(key, is_template) {
                    give(
                        key,
                        if is_alone { without_amounts(key, &property.value) } else { &property.value },
                        property.value_span.clone(),
                    );
                }
            }
        }
        lifted.iter().for_each(|(key, value)| give(key, value, None));
        if is_alone {
            give(queue::MAXIMUM_AM_SHARE.key, "0.1", None);
            give(queue::PARALLEL_APPS.key, &i32::MAX.to_string(), None);
            give(queue::SORTING_POLICY.key, "", None);
        }
        if !is_legacy {
            give(queue::AUTO_CREATE_FLEXIBLE.key, if is_leaf { "false" } else { "true" }, None);
        }
    }
}

/// Hadoop 3.3 does not read a template's absolute amounts.
fn without_amounts<'a>(key: &str, value: &'a str) -> &'a str {
    match key.ends_with(queue::CAPACITY.key) && amounts::is_absolute(value) {
        true if key.ends_with(queue::MAXIMUM_CAPACITY.key) => "100",
        true => "0",
        false => value,
    }
}

/// How a queue creates others, without the blueprints, and the names of those.
pub(in crate::hadoop) fn creation<'a>(config: &mut Config<'a>, path: &str) -> Option<(Creation, Vec<&'a str>)> {
    let kind = kind_of(config, path)?;
    let limit = if kind == CreationKind::Flexible { &queue::MOST_FLEXIBLE_QUEUES } else { &queue::MOST_CREATED_QUEUES };
    let most_queues = config.read(limit, limit.of_queue(path), Setting::whole);
    let most_queues = most_queues.unwrap_or_else(|| crate::hadoop::config::default_of(limit, Setting::whole)) as i32;
    let names = config.text(&Field::property(prefix(path) + BLUEPRINTS)).unwrap_or_default();
    Some((Creation { kind, most_queues, blueprints: Vec::new() }, names.split_terminator('.').collect()))
}

/// What a blueprint's share is where its template is silent.
pub(in crate::hadoop) fn settle(share: &mut Share, kind: CreationKind) {
    if !share.is_written || share.capacity == Capacity::Absolute {
        return;
    }
    if kind != CreationKind::Flexible {
        share.vector = share.vector.or(Share::of(Capacity::Percent(0.0)).vector);
    } else if share.vector.is_none() {
        // Outside legacy mode, the default weight brings a maximum of 100% with it, which may round down.
        share.capacity = Capacity::Weight(1.0);
        share.vector = Share::of(share.capacity).vector;
        share.maximum_vector = Share::of(Capacity::Percent(100.0)).vector;
    }
}

/// Puts back the problems found before a blueprint was read, and adds its own. Tells whether any was an error.
///
/// Hadoop reads a template only when it creates a queue, so an error is a mere warning. The capacities of a legacy
/// template are the exception.
pub(in crate::hadoop) fn excuse(config: &mut Config<'_>, earlier: Problems, kind: CreationKind) -> bool {
    let found = std::mem::replace(config.problems, earlier);
    let is_faulty = found.errors() > 0;
    for problem in
        found.finish().into_iter().filter(|problem| !config.problems.has_one_at(&problem.span)).collect::<Vec<_>>()
    {
        let source = config.properties.iter().find(|it| it.value_span.is_some() && it.value_span == problem.span);
        let field = source.map(|source| Field::property(&source.name));
        let template = queue::LEGACY_TEMPLATE.key.trim_end_matches('*');
        let is_capacity = source.is_some_and(|it| it.name.contains(template) && it.name.ends_with(queue::CAPACITY.key));
        let problem = match problem.kind == ProblemKind::Refused && (kind == CreationKind::Flexible || !is_capacity) {
            true => Problem { kind: ProblemKind::Doubtful, ..problem }
                .with_hint("Hadoop starts, but can create no such queue.".to_owned()),
            false => problem,
        };
        let message = without_marks(&problem.message);
        config.problems.push(Problem { field, message, ..problem });
    }
    is_faulty
}

/// A blueprint's path reads `root.users.*`, or `root.users.ann`.
fn without_marks(message: &str) -> String {
    let unmark = |text: String, mark| text.replace(&[" ", mark].concat(), "").replace(mark, "*");
    [LEAF, PARENT].into_iter().fold(message.into(), unmark)
}

/// A legacy template may size only labels that its parent has, and absolute amounts only under a parent with such.
pub(in crate::hadoop) fn check_legacy(
    config: &mut Config<'_>,
    parent: &str,
    ground: &Ground<'_>,
    has_label: &dyn Fn(&str) -> bool,
    is_absolute: bool,
) {
    let template = [parent, ".", queue::LEGACY_TEMPLATE.key.trim_end_matches(".*")].concat();
    for label in [""].into_iter().chain(ground.labels.get(template.as_str()).into_iter().flatten().copied()) {
        let field = capacity_field(&template, label);
        let amounts = config.text(&field).and_then(|text| amounts::absolute(text, ground.resources).ok());
        let has_amounts = amounts.is_some_and(|amounts| amounts != Default::default());
        let is_old = config.release() == Release::V3_3;
        if is_old && has_amounts {
            let message = "Hadoop 3.3 does not read a template’s absolute amounts, so its leaves have no guarantee.";
            config.report(field.clone(), ProblemKind::Doubtful.because(message));
        }
        let message = match has_amounts && !is_absolute && !is_old {
            true => format!("The template has absolute amounts, so {} must have them too.", quoted(parent)),
            false if label.is_empty() || has_label(label) => continue,
            false => format!("The template names the label {}, which {} lacks.", quoted(label), quoted(parent)),
        };
        config.report(field, ProblemKind::Refused.because(message));
    }
}

/// What a blueprint's capacities must be like under its parent. It then loses its mark.
pub(super) fn finish(config: &mut Config<'_>, path: &str, blueprint: &mut QueueSettings, kind: CreationKind) {
    let is_legacy_mode = config.flag(&scheduler::LEGACY_MODE);
    let is_sized = |share: &Share| share.fraction() > 0.0 || share.absolute != Default::default();
    if kind == CreationKind::Flexible && is_legacy_mode && blueprint.shares.iter().any(is_sized) {
        let message = format!("In legacy mode, {} must have a weight, such as `2w`.", quoted(path));
        config.report(queue::CAPACITY.of_queue(path), ProblemKind::Refused.because(message));
    }
    blueprint.admission.expires = config.of_queue(&queue::EXPIRES, path, Setting::flag) != Some(false);
    blueprint.name = blueprint.name.trim_end_matches(LEAF).trim_end_matches(PARENT).trim_end().into();
}
