//! Queue mappings: the rules that choose an app's queue in place of the one that it names.

use crate::settings::{Fallback, Mapping, MappingAction, Matcher};
use crate::{Rejection, Scheduler, Submission};

/// An app that names this queue counts as naming none.
pub(super) const UNSPECIFIED: &str = "default";
const DEFAULT: &str = "%default";
const SECONDARY_GROUP: &str = "%secondary_group";
/// The longest first, the order in which they are filled into a name.
const VARIABLES: [&str; 6] = [SECONDARY_GROUP, "%primary_group", "%application", "%specified", DEFAULT, "%user"];

/// What one rule made of an app.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleOutcome {
    NoMatch,
    SetsDefault(String),
    Places(String),
    /// The rule's fallback follows, as a further outcome unless that is the next rule.
    Unusable(String, BadTarget),
    Rejects,
}

/// Why no app can go to the queue that a rule names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadTarget {
    EmptyPart,
    Missing,
    Ambiguous,
    Parent,
    /// A leaf has a variable below it.
    UnderLeaf,
    /// It could be created, but not by this rule.
    NotCreated,
}

/// Follows the target and "which".
impl std::fmt::Display for BadTarget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::EmptyPart => "has an empty name in it",
            Self::Missing => "does not exist and cannot be created",
            Self::Ambiguous => "starts with a name that several queues have",
            Self::Parent => "is a parent queue",
            Self::UnderLeaf => "is below a leaf",
            Self::NotCreated => "does not exist, and this rule may not create it",
        })
    }
}

/// The values of [`VARIABLES`]. One that has none stays as it is written.
struct Variables<'a> {
    values: [Option<String>; 6],
    groups: &'a [String],
}

impl<'a> Variables<'a> {
    fn of(submission: &Submission<'a>) -> Self {
        let groups = submission.groups;
        let values = [
            (groups.len() == 1).then(String::new),
            groups.first().map(|group| undotted(group)),
            Some(submission.name.into()),
            Some(if submission.queue == UNSPECIFIED { "" } else { submission.queue }.into()),
            Some("root.default".into()),
            Some(undotted(submission.user_name)),
        ];
        Self { values, groups }
    }

    fn value(&mut self, name: &str) -> Option<&mut String> {
        self.values[VARIABLES.iter().position(|&known| known == name)?].as_mut()
    }

    fn fill_name(&self, name: &str) -> String {
        let known = VARIABLES.iter().zip(&self.values).filter(|_| name.contains('%'));
        known.fold(name.into(), |name, (variable, value)| name.replace(variable, value.as_deref().unwrap_or(variable)))
    }
}

fn undotted(name: &str) -> String {
    name.replace('.', "_dot_")
}

impl Scheduler {
    /// The position of the rule that places an app, and its queue's path. `told` hears of each rule that is tried.
    pub fn map_app(
        &self,
        submission: &Submission<'_>,
        told: &mut dyn FnMut(usize, &RuleOutcome),
    ) -> Result<Option<(usize, String)>, Rejection> {
        let settings = &self.settings.admission;
        if !self.settings.release.has_mapping_rules() {
            return self.map_app_as_before(submission, told);
        }
        if settings.mappings.is_empty() || submission.queue != UNSPECIFIED && !settings.mappings_override {
            return Ok(None);
        }
        let mut variables = Variables::of(submission);
        for (position, rule) in settings.mappings.iter().enumerate() {
            let mut outcome = self.apply_rule(rule, submission, &mut variables);
            told(position, &outcome);
            if matches!(outcome, RuleOutcome::Unusable(..)) && rule.fallback != Fallback::NextRule {
                outcome = match rule.fallback {
                    Fallback::DefaultQueue => self.try_target(DEFAULT, false, &mut variables),
                    _ => RuleOutcome::Rejects,
                };
                told(position, &outcome);
            }
            match outcome {
                RuleOutcome::Places(path) => return Ok(Some((position, path))),
                RuleOutcome::Unusable(..) if rule.fallback == Fallback::NextRule => {}
                RuleOutcome::Unusable(..) | RuleOutcome::Rejects => return Err(Rejection::ByMapping(position as u32)),
                RuleOutcome::NoMatch | RuleOutcome::SetsDefault(_) => {}
            }
        }
        Ok(None)
    }

    fn apply_rule(&self, rule: &Mapping, submission: &Submission<'_>, variables: &mut Variables<'_>) -> RuleOutcome {
        let matches = match rule.matcher {
            Matcher::Everyone => true,
            Matcher::User => variables.fill_name(&rule.name) == submission.user_name,
            Matcher::Group => variables.groups.contains(&variables.fill_name(&rule.name)),
            Matcher::App => variables.fill_name(&rule.name) == submission.name,
        };
        match rule.action {
            _ if !matches => RuleOutcome::NoMatch,
            MappingAction::Reject => RuleOutcome::Rejects,
            MappingAction::SetDefault => {
                let queue = variables.fill_name(&rule.target);
                variables.value(DEFAULT).into_iter().for_each(|default| default.clone_from(&queue));
                RuleOutcome::SetsDefault(queue)
            }
            action => self.try_target(&rule.target, action == MappingAction::PlaceOrCreate, variables),
        }
    }

    fn try_target(&self, target: &str, may_create: bool, variables: &mut Variables<'_>) -> RuleOutcome {
        let mut path = String::new();
        for part in target.trim_end_matches('.').split('.') {
            if let Some(value) = variables.value(part) {
                path += value;
            } else if part == SECONDARY_GROUP && !variables.groups.is_empty() {
                // It stands for the first further group that has a queue in this place.
                let mut names = variables.groups[1..].iter().map(|group| undotted(group));
                path += &names.find(|name| self.find_queue(&[&*path, name].concat()).is_ok()).unwrap_or_default();
            } else {
                path += part;
            }
            path.push('.');
        }
        path.pop();
        match self.resolve_target(&path, may_create) {
            Ok(path) => RuleOutcome::Places(path),
            Err(fault) => RuleOutcome::Unusable(path, fault),
        }
    }

    /// The full path of a leaf that exists, or looks as if it could be created.
    fn resolve_target(&self, target: &str, may_create: bool) -> Result<String, BadTarget> {
        let path = self.full_path(target)?;
        match self.find_queue(&path) {
            Ok(queue) if self.queues[queue].is_leaf() => Ok(path),
            Ok(_) => Err(BadTarget::Parent),
            Err(_) if !self.seems_creatable(&path) => Err(BadTarget::Missing),
            Err(_) => may_create.then_some(path).ok_or(BadTarget::NotCreated),
        }
    }

    /// A target may start with a short name.
    fn full_path(&self, target: &str) -> Result<String, BadTarget> {
        if target.split('.').any(str::is_empty) {
            return Err(BadTarget::EmptyPart);
        }
        let (first, rest) = target.split_at(target.find('.').unwrap_or(target.len()));
        match self.find_queue(first) {
            Ok(queue) => Ok([&self.queues[queue].path, rest].concat()),
            Err(Rejection::AmbiguousQueue) => Err(BadTarget::Ambiguous),
            Err(_) => Err(BadTarget::Missing),
        }
    }

    /// Whether Hadoop would load a rule. Of a target with variables it checks only what comes before the first.
    pub fn check_mapping(&self, rule: &Mapping) -> Result<(), BadTarget> {
        if !self.settings.release.has_mapping_rules() {
            return self.check_old_mapping(rule);
        }
        if matches!(rule.action, MappingAction::Reject | MappingAction::SetDefault) {
            return Ok(());
        }
        let parts: Vec<&str> = rule.target.trim_end_matches('.').split('.').collect();
        let fixed = match parts.iter().position(|part| VARIABLES.contains(part)) {
            None => return self.resolve_target(&parts.join("."), true).map(drop),
            Some(0) => return Ok(()),
            Some(variable) => self.full_path(&parts[..variable].join("."))?,
        };
        match self.find_queue(&fixed) {
            Ok(queue) if self.queues[queue].is_leaf() => Err(BadTarget::UnderLeaf),
            Err(_) if self.creator_above(&fixed).is_none() => Err(BadTarget::Missing),
            _ => Ok(()),
        }
    }
}
