//! Queue mappings, in the legacy notation or in JSON.

use headroom_scheduler::settings::{Fallback, Mapping, MappingAction, Matcher, Settings};
use headroom_scheduler::{BadTarget, Lineup, Queue, QueueId, Scheduler, Table};

use super::access::list;
use super::json::Json;
use crate::catalog::{Setting, scheduler, yarn};
use crate::hadoop::Config;
use crate::problem::{did_you_mean, quoted};
use crate::{Partition, Problem, ProblemKind};

/// The policies of a JSON rule that name a queue under its `parentQueue`, with the end of its target.
const UNDER_PARENT: [(&str, &str); 6] = [
    ("user", "%user"),
    ("primaryGroup", "%primary_group"),
    ("secondaryGroup", "%secondary_group"),
    ("primaryGroupUser", "%primary_group.%user"),
    ("secondaryGroupUser", "%secondary_group.%user"),
    ("applicationName", "%application"),
];
const OTHER_POLICIES: [&str; 5] = ["specified", "defaultQueue", "custom", "setDefaultQueue", "reject"];

pub(super) fn read(config: &mut Config<'_>) -> Vec<Mapping> {
    let (format, plug_ins) = (scheduler::MAPPINGS_FORMAT.field(), yarn::PLACEMENT_RULES.field());
    let names: Vec<_> = config.text(&plug_ins).unwrap_or_default().split(',').filter(|it| !it.is_empty()).collect();
    if let Some(other) = names.iter().find(|name| !["user-group", "app-name"].contains(name)) {
        let message = format!("Not modelled: the placement rule {}. This run leaves it out.", quoted(other));
        config.report(plug_ins, ProblemKind::Unmodelled.because(message));
    } else if names.len() > super::access::distinct(names.iter().copied()).len() {
        config.report(plug_ins, ProblemKind::Refused.because("A placement rule may be listed only once."));
    }
    let mut rules = Vec::new();
    match config.text(&format).unwrap_or("legacy") {
        "json" => {
            let text = config.text(&scheduler::JSON_MAPPINGS.field()).filter(|text| !text.is_empty());
            if let Some(Err(problem)) = text.map(|text| from_json(text, &mut rules)) {
                config.report(scheduler::JSON_MAPPINGS.field(), problem);
            }
        }
        "legacy" => {
            for setting in legacy_lists(config, &names) {
                for entry in list(config.text(&setting.field()).unwrap_or_default()) {
                    rules.extend(legacy(setting, &entry).map_err(|problem| config.report(setting.field(), problem)));
                }
            }
        }
        other => {
            let message =
                format!("`{}` must be `legacy` or `json`, not {}.", scheduler::MAPPINGS_FORMAT.key, quoted(other));
            config.report(format, ProblemKind::Refused.because(message));
        }
    }
    rules
}

/// In the order in which they are tried. Hadoop 3.3 reads only those that `plug_ins` names.
fn legacy_lists(config: &Config<'_>, plug_ins: &[&str]) -> Vec<&'static Setting> {
    let lists = [("user-group", &scheduler::MAPPINGS), ("app-name", &yarn::APP_NAME_MAPPINGS)];
    match plug_ins {
        _ if config.release().has_mapping_rules() => vec![lists[0].1, lists[1].1],
        [] => vec![lists[0].1],
        _ => plug_ins.iter().filter_map(|name| Some(lists.iter().find(|list| list.0 == *name)?.1)).collect(),
    }
}

fn legacy(setting: &Setting, entry: &str) -> Result<Mapping, Problem> {
    let parts: Vec<_> = entry.split(':').map(str::trim).filter(|part| !part.is_empty()).collect();
    let (matcher, name, target) = match (setting == &scheduler::MAPPINGS, &parts[..]) {
        (true, &["u", "%user", target]) => (Matcher::Everyone, "", target),
        (true, &["u", user, target]) => (Matcher::User, user, target),
        (true, &["g", group, target]) => (Matcher::Group, group, target),
        (false, &[app, target]) => (Matcher::App, app, target),
        (of_people, _) => {
            let form = if of_people { "`u:USER:QUEUE` or `g:GROUP:QUEUE`" } else { "`APP:QUEUE`" };
            return Err(ProblemKind::Refused.because(format!("A mapping is {form}, not {}.", quoted(entry))));
        }
    };
    let (action, fallback) = (MappingAction::PlaceOrCreate, Fallback::DefaultQueue);
    Ok(Mapping { matcher, name: name.into(), action, target: target.into(), fallback })
}

fn from_json(text: &str, rules: &mut Vec<Mapping>) -> Result<(), Problem> {
    let json = Json::parse(text).map_err(|at| {
        let place = if at < text.len() { quoted(&text[at..]) } else { "their end".into() };
        ProblemKind::Refused.because(format!("The mapping rules are not JSON at {place}."))
    })?;
    let written = match (&json, json.get("rules")) {
        (_, Some(Json::List(written))) => written,
        (Json::Object(members), None) if members.iter().all(|(key, _)| key != "rules") => return Ok(()),
        _ => return Err(ProblemKind::Refused.because("The mapping rules must be an object with a list of `rules`.")),
    };
    for rule in written {
        let in_rule =
            |it: Problem| Problem { message: format!("Mapping rule {} {}.", rules.len() + 1, it.message), ..it };
        rules.push(json_rule(rule).map_err(in_rule)?);
    }
    Ok(())
}

fn json_rule(rule: &Json) -> Result<Mapping, Problem> {
    let refusal = |message: String| ProblemKind::Refused.because(message);
    let optional = |key: &str| match rule.get(key) {
        Some(Json::Scalar(text)) => Ok(Some(text.as_str())),
        Some(_) => Err(refusal(format!("must have one value for `{key}`"))),
        None => Ok(None),
    };
    let required = |key: &str| optional(key)?.ok_or_else(|| refusal(format!("needs `{key}`")));
    let unknown = |key: &str, value: &str, known: &[&str]| {
        let hint =
            did_you_mean(value, known.iter().copied()).unwrap_or_else(|| format!("Hadoop has {}.", known.join(", ")));
        refusal(format!("has the unknown `{key}` {}", quoted(value))).with_hint(hint)
    };
    let name = required("matches")?;
    let matcher = match (required("type")?, name) {
        (_, "") => return Err(refusal("matches nothing".into())),
        ("user", "*") => Matcher::Everyone,
        ("user", _) => Matcher::User,
        ("group", "*") => return Err(refusal("cannot match every group with `*`".into())),
        ("group", _) => Matcher::Group,
        ("application", _) => Matcher::App,
        (other, _) => return Err(unknown("type", other, &["user", "group", "application"])),
    };
    let place = match optional("create")? {
        None | Some("true") => MappingAction::PlaceOrCreate,
        Some("false") => MappingAction::Place,
        Some(other) => return Err(unknown("create", other, &["true", "false"])),
    };
    let (action, target) = match required("policy")? {
        "specified" => (place, "%specified".into()),
        "defaultQueue" => (MappingAction::Place, "%default".into()),
        "custom" => (place, required("customPlacement")?.into()),
        "setDefaultQueue" => (MappingAction::SetDefault, required("value")?.into()),
        "reject" => (MappingAction::Reject, String::new()),
        policy => match UNDER_PARENT.iter().find(|(known, _)| *known == policy) {
            Some(&(_, end)) => {
                (place, optional("parentQueue")?.map_or(end.into(), |parent| [parent, ".", end].concat()))
            }
            None => {
                return Err(unknown("policy", policy, &[&UNDER_PARENT.map(|it| it.0)[..], &OTHER_POLICIES].concat()));
            }
        },
    };
    let fallback = match optional("fallbackResult")? {
        None | Some("skip") => Fallback::NextRule,
        Some("placeDefault") => Fallback::DefaultQueue,
        Some("reject") => Fallback::Reject,
        Some(other) => return Err(unknown("fallbackResult", other, &["skip", "placeDefault", "reject"])),
    };
    Ok(Mapping { matcher, name: name.into(), action, target, fallback })
}

/// Hadoop refuses a rule whose target can be seen to be wrong.
pub(crate) fn check_targets(config: &mut Config<'_>, partitions: &[Partition], settings: &Settings) {
    if settings.admission.mappings.is_empty() || config.problems.errors() > 0 {
        return;
    }
    let partitions = partitions.iter().cloned().collect();
    let queues = Scheduler::new(settings, &partitions, &Table::default(), &[], Lineup::BASIC);
    for (position, rule) in settings.admission.mappings.iter().enumerate() {
        if let Err(fault) = queues.check_mapping(rule) {
            report_target(config, settings, queues.queues(), position, fault);
        }
    }
}

pub(crate) fn report_target(
    config: &mut Config<'_>,
    settings: &Settings,
    queues: &Table<QueueId, Queue>,
    position: usize,
    fault: BadTarget,
) {
    let rule = &settings.admission.mappings[position];
    let paths = queues.iter().flat_map(|queue| [&*queue.path, queue.name()]).filter(|path| **path != rule.target);
    let hint = (fault == BadTarget::Missing).then(|| config.problems.suggest(&rule.target, paths)).flatten();
    let problem = ProblemKind::Refused.because(bad_target(settings, position, fault));
    config.report(source_of(settings, rule).field(), problem.with_hint(hint));
}

pub(crate) fn bad_target(settings: &Settings, position: usize, fault: BadTarget) -> String {
    let target = quoted(&settings.admission.mappings[position].target);
    format!("Mapping rule {} sends apps to {target}, which {fault}.", position + 1)
}

fn source_of(settings: &Settings, rule: &Mapping) -> &'static Setting {
    match rule.matcher {
        _ if settings.admission.mappings_are_json => &scheduler::JSON_MAPPINGS,
        Matcher::App => &yarn::APP_NAME_MAPPINGS,
        _ => &scheduler::MAPPINGS,
    }
}
