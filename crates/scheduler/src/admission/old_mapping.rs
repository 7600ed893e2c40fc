//! Queue mappings as Hadoop 3.3 has them. Rules for people and rules for apps are two lists, and in each the first match decides.

use super::mapping::UNSPECIFIED;
use crate::settings::{Mapping, Matcher};
use crate::{BadTarget, Rejection, RuleOutcome, Scheduler, Submission};

const USER: &str = "%user";
const APPLICATION: &str = "%application";
const PRIMARY_GROUP: &str = "%primary_group";
const SECONDARY_GROUP: &str = "%secondary_group";

/// A target's parent, if it names one, and its leaf.
fn split(target: &str) -> (Option<&str>, &str) {
    target.rsplit_once('.').map_or((None, target), |(parent, leaf)| (Some(parent), leaf))
}

impl Scheduler {
    /// Like [`Self::map_app`]. A rule also applies to an app that names its leaf.
    pub(super) fn map_app_as_before(
        &self,
        submission: &Submission<'_>,
        told: &mut dyn FnMut(usize, &RuleOutcome),
    ) -> Result<Option<(usize, String)>, Rejection> {
        let (settings, mut decided) = (&self.settings.admission, [false; 2]);
        for (position, rule) in settings.mappings.iter().enumerate() {
            let list = usize::from(rule.matcher == Matcher::App);
            if decided[list] {
                continue;
            }
            let outcome = self.apply_old_rule(rule, submission);
            told(position, &outcome);
            decided[list] = outcome != RuleOutcome::NoMatch;
            let applies =
                |path| settings.mappings_override || [UNSPECIFIED, self.split_path(path).1].contains(&submission.queue);
            match &outcome {
                RuleOutcome::Rejects => return Err(Rejection::ByMapping(position as u32)),
                RuleOutcome::Places(path) if applies(path) => return Ok(Some((position, path.clone()))),
                _ => {}
            }
        }
        Ok(None)
    }

    /// A path's parent and short name. In Hadoop 3.3, the name of a created leaf may hold dots.
    pub(crate) fn split_path<'a>(&self, path: &'a str) -> (Option<&'a str>, &'a str) {
        let is_creator = |dot: usize| self.find_queue(&path[..dot]).is_ok_and(|it| self.is_managed_parent(it));
        let mut dots = path.match_indices('.').filter(|_| !self.settings.release.has_mapping_rules());
        dots.find(|&(dot, _)| is_creator(dot)).map_or(split(path), |(dot, _)| (Some(&path[..dot]), &path[dot + 1..]))
    }

    fn apply_old_rule(&self, rule: &Mapping, submission: &Submission<'_>) -> RuleOutcome {
        let (user, (parent, leaf)) = (submission.user_name, split(&rule.target));
        let groups = self.settings.admission.groups.get(user);
        // It is `None` if the user has no groups to look up, which rejects the app.
        let group = |variable: &str| match variable {
            PRIMARY_GROUP => groups?.first().map(String::as_str),
            _ => Some(groups?.iter().skip(1).find(|group| self.find_queue(group).is_ok()).map_or("", String::as_str)),
        };
        let outcome = match (rule.matcher, parent, leaf) {
            (Matcher::App, ..) if rule.name != APPLICATION && rule.name != submission.name => {
                Some(RuleOutcome::NoMatch)
            }
            (Matcher::App, None, _) if self.find_queue(leaf) == Err(Rejection::AmbiguousQueue) => None,
            (Matcher::App, Some(parent), APPLICATION) if rule.name == APPLICATION => {
                Some(RuleOutcome::Places([parent, ".", submission.name].concat()))
            }
            (Matcher::App, ..) => Some(RuleOutcome::Places(rule.target.clone())),
            (Matcher::User, ..) if rule.name != user => Some(RuleOutcome::NoMatch),
            (Matcher::Group, ..) if groups.is_none_or(|groups| !groups.contains(&rule.name)) => {
                groups.map(|_| RuleOutcome::NoMatch)
            }
            (Matcher::Everyone, Some(variable @ (PRIMARY_GROUP | SECONDARY_GROUP)), USER) => {
                group(variable).and_then(|group| self.place_under_group(group, user))
            }
            (Matcher::Everyone | Matcher::Group, _, USER) => self.place_as_before(parent, user),
            (Matcher::Everyone | Matcher::User, _, PRIMARY_GROUP | SECONDARY_GROUP) => {
                group(leaf).and_then(|group| self.place_as_before(parent, group))
            }
            _ => self.place_as_before(parent, leaf),
        };
        outcome.unwrap_or(RuleOutcome::Rejects)
    }

    /// A group that has a queue must have one for the user below it, or be able to create it.
    fn place_under_group(&self, group: &str, user: &str) -> Option<RuleOutcome> {
        let Ok(parent) = self.find_queue(group) else {
            return Some(RuleOutcome::Unusable([group, ".", user].concat(), BadTarget::Missing));
        };
        let path = [&self.queues[parent].path, ".", user].concat();
        let is_there = self.find_queue(&path).is_ok_and(|leaf| self.queues[leaf].is_leaf());
        (is_there || self.is_managed_parent(parent)).then_some(RuleOutcome::Places(path))
    }

    /// `None` if the name is ambiguous.
    fn place_as_before(&self, parent: Option<&str>, leaf: &str) -> Option<RuleOutcome> {
        let found = match parent.map(|parent| self.find_queue(parent)) {
            None if self.find_queue(leaf) == Err(Rejection::AmbiguousQueue) => return None,
            None => self.find_queue(leaf).ok().map(|queue| self.queues[queue].path.to_string()),
            Some(parent) => parent.ok().and_then(|parent| {
                let path = [&self.queues[parent].path, ".", leaf].concat();
                (self.find_queue(&path).is_ok() || self.is_managed_parent(parent) && !leaf.is_empty()).then_some(path)
            }),
        };
        let written = || parent.map_or(leaf.into(), |parent| [parent, ".", leaf].concat());
        Some(found.map_or_else(|| RuleOutcome::Unusable(written(), BadTarget::Missing), RuleOutcome::Places))
    }

    /// Like [`Self::check_mapping`]. A parent above a variable must be one that creates leaves.
    pub(super) fn check_old_mapping(&self, rule: &Mapping) -> Result<(), BadTarget> {
        let (parent, leaf) = split(&rule.target);
        let has_variable = [USER, PRIMARY_GROUP, SECONDARY_GROUP].iter().any(|variable| leaf.contains(variable));
        match (self.find_queue(&rule.target), parent) {
            (Ok(queue), _) if !has_variable => self.queues[queue].is_leaf().then_some(()).ok_or(BadTarget::Parent),
            (_, None) if has_variable => Ok(()),
            (Err(Rejection::AmbiguousQueue), _) => Err(BadTarget::Ambiguous),
            (_, Some(PRIMARY_GROUP | SECONDARY_GROUP)) if rule.matcher != Matcher::App => Ok(()),
            (_, Some(parent)) if self.find_queue(parent).is_ok_and(|parent| self.is_managed_parent(parent)) => Ok(()),
            _ => Err(BadTarget::Missing),
        }
    }
}
