//! What the queue mappings made of an app.

use headroom_scenario::catalog::{scheduler, yarn};
use headroom_scheduler::settings::{Mapping, Matcher};
use headroom_scheduler::{AppEvent, AppId, Arrival, QueueId, RuleOutcome};

use crate::why::case::Case;
use crate::why::explanation::line;
use crate::why::keys::{Knob, quoted};
use crate::why::waiting::Cause;
use crate::why::{Change, Explanation, Key, Mark, Table};
use crate::{phrase, wording};

/// Of the rules that do not match, no more than the last so many are listed.
const MOST_MISSES: usize = 6;
const MOST_TARGETS: usize = 3;

fn in_legacy_form(rule: &Mapping) -> String {
    match rule.matcher {
        Matcher::Everyone => format!("u:%user:{}", rule.target),
        Matcher::User => format!("u:{}:{}", rule.name, rule.target),
        Matcher::Group => format!("g:{}:{}", rule.name, rule.target),
        Matcher::App => format!("{}:{}", rule.name, rule.target),
    }
}

impl Case<'_> {
    /// The case is the cluster at the app's submission.
    pub(in crate::why) fn explain_arrival(self, app: AppId, arrival: Arrival) -> Explanation {
        let event = AppEvent::Submit(Arrival { parked_by: None, ..arrival });
        let told = Explanation::new("mapped", phrase!["It ", self.words.app_event(event, app), "."]);
        self.with_mappings(app, told.asking("Why is it in this queue?"))
    }

    /// Adds the rules that were tried, if any were.
    pub(in crate::why) fn with_mappings(self, app: AppId, told: Explanation) -> Explanation {
        let (settings, mut tried) = (&self.settings().admission, Vec::new());
        let submission = self.words.scenario.submission(app);
        _ = self.scheduler.map_app(&submission, &mut |rule, outcome| tried.push((rule, outcome.clone())));
        let Some(&(last, _)) = tried.last() else { return told };
        tried.retain(|(rule, outcome)| *outcome != RuleOutcome::NoMatch || rule + MOST_MISSES > last);
        let row = |(at, (rule, outcome)): (usize, &(usize, RuleOutcome))| {
            let (mark, text) = match outcome {
                RuleOutcome::NoMatch => (Mark::Faint, "does not match".into()),
                RuleOutcome::SetsDefault(queue) => (Mark::Plain, format!("makes {queue} the default")),
                RuleOutcome::Places(path) => (Mark::Passes, path.clone()),
                RuleOutcome::Unusable(path, fault) => (Mark::Refuses, format!("“{path}” {fault}")),
                RuleOutcome::Rejects => (Mark::Binds, "rejects it".into()),
            };
            match at > 0 && tried[at - 1].0 == *rule {
                true => line(mark, "Its fallback", text),
                false => line(mark, format!("{}. {}", rule + 1, wording::mapping(&settings.mappings[*rule])), text),
            }
        };
        let rows = tried.iter().enumerate().map(row).collect();
        let told = match submission.queue {
            "default" => {
                told.note(format!("It names no queue but default, so the mappings apply. {}", self.membership(app)))
            }
            _ => told.note(self.membership(app)).key(Knob::of(&scheduler::MAPPINGS_OVERRIDE).is(true)),
        };
        told.key(self.rule_key(last)).tables([Table { is_foremost: true, ..Table::new("The mappings, in turn", rows) }])
    }

    fn rule_key(self, position: usize) -> Key {
        let (settings, rule) = (&self.settings().admission, &self.settings().admission.mappings[position]);
        match rule.matcher {
            _ if settings.mappings_are_json => {
                Knob::of(&scheduler::JSON_MAPPINGS).is(format!("… rule {} …", position + 1))
            }
            Matcher::App => Knob::of(&yarn::APP_NAME_MAPPINGS).is(in_legacy_form(rule)),
            _ => Knob::of(&scheduler::MAPPINGS).is(in_legacy_form(rule)),
        }
    }

    /// For an app that a mapping has overruled.
    pub(in crate::why) fn keep_own_queue(self, app: AppId) -> Option<Change> {
        let named = &self.words.scenario.apps[app].queue;
        let is_overruled = named != "default" && self.settings().admission.mappings_override;
        is_overruled
            .then(|| Knob::of(&scheduler::MAPPINGS_OVERRIDE).to(false, "Let apps keep the queue that they name"))
    }

    /// A rule before all others that sends the app's user to a leaf. Rules in JSON are not rewritten.
    pub(super) fn mapping_to(self, app: AppId, leaf: QueueId) -> Option<Change> {
        let (settings, user) = (&self.settings().admission, self.user(app));
        let others = settings.mappings.iter().filter(|rule| rule.matcher != Matcher::App).map(in_legacy_form);
        let rules: Vec<_> = [format!("u:{user}:{}", self.path(leaf))].into_iter().chain(others).collect();
        let title = format!("Map {user} to {}", self.path(leaf));
        (!settings.mappings_are_json).then(|| Knob::of(&scheduler::MAPPINGS).to(quoted(&rules.join(",")), title))
    }

    pub(in crate::why) fn unmapped(self, app: AppId, told: Explanation) -> Cause {
        let submission = self.words.scenario.submission(app);
        let is_open = |&leaf: &QueueId| self.scheduler.check_access(self.path(leaf), &submission).is_ok();
        let leaves: Vec<_> = self.leaves().filter(is_open).take(MOST_TARGETS).collect();
        let send = |&leaf: &QueueId| {
            self.app_change(app, "queue", quoted(self.path(leaf)), format!("Submit it to {}", self.path(leaf)))
        };
        Cause::new("", told)
            .lead(leaves.iter().filter_map(|&leaf| self.mapping_to(app, leaf)))
            .lead(leaves.iter().map(send))
    }
}
