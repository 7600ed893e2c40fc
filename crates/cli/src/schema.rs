//! `headroom schema`: the catalog as a JSON Schema, for editors.
//!
//! It knows the keys and their kinds. What depends on other values is left to `headroom check`.

use headroom_scenario::catalog::{self, Kind, Scope, Setting, Support, own, workload};
use serde_json::{Value, json};

const PLAIN: [&str; 4] = ["string", "number", "boolean", "array"];

pub fn schema() -> Value {
    let tasks = |is_drawn| list("Groups of equal tasks.", closed(&[Scope::Tasks], is_drawn));
    let mut app = closed(&[Scope::App], false);
    app["properties"]["tasks"] = tasks(false);
    let mut class = closed(&[Scope::App, Scope::Workload], true);
    class["properties"]["tasks"] = tasks(true);

    let queue = open(&[Scope::Queue, Scope::Parent, Scope::Leaf]);
    let settings = json!({
        "hadoop": described("Hadoop's properties, by their full names.", open(&[Scope::Hadoop])),
        "scheduler": described("The Capacity Scheduler's properties.", open(&[Scope::Scheduler])),
        "preemption": described("The preemption monitor's properties.", open(&[Scope::Preemption])),
        "queues": { "description": "A table for each queue, named by its quoted path.", "additionalProperties": queue },
        "policy": described("Behaviour that Hadoop has no property for.", closed(&[Scope::Policy], false)),
    });
    let mut definitions = settings.clone();
    definitions["nodes"] = closed(&[Scope::Nodes], false);
    let reference = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let names = settings.as_object().into_iter().flatten().map(|(name, _)| name);
    let set = json!({ "type": "object", "properties": Value::from_iter(names.map(|name| (name, reference(name)))) });

    let mut event = closed(&[Scope::Event], false);
    event["properties"][own::SET.key] = described(own::SET.meaning, set.clone());
    event["properties"][own::ADD_NODE.key] = reference("nodes");
    let mut variant = closed(&[Scope::Variant], false);
    variant["properties"][workload::VARIANT_SET.key] = described(workload::VARIANT_SET.meaning, set.clone());

    let mut top = closed(&[Scope::Top], false);
    let tables = json!({
        "nodes": list("Groups of equal nodes.", reference("nodes")),
        "labels": { "description": "A table for each node label.", "additionalProperties": closed(&[Scope::Label], false) },
        "apps": list("Applications.", app),
        "workloads": list("Classes of jobs, drawn from a seed. A value may be a range or a distribution.", class),
        "events": list("What happens to the cluster. Each has a time and one action.", event),
        "variants": list("Changes to compare.", variant),
        "expect": { "description": "What must hold in a run." },
        "sweep": { "description": "The settings to vary, and the goals to meet." },
        "lesson": { "description": "Makes the scenario a lesson." },
        "ghost": { "description": "What a fork replaced." },
    });
    for (name, table) in [&set["properties"], &tables].into_iter().filter_map(Value::as_object).flatten() {
        top["properties"][name] = table.clone();
    }
    top["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    top["title"] = "Headroom scenario".into();
    top["definitions"] = definitions;
    top
}

fn described(description: &str, mut schema: Value) -> Value {
    schema["description"] = description.into();
    schema
}

fn list(description: &str, item: Value) -> Value {
    json!({ "description": description, "type": "array", "items": item })
}

/// A table of the scenario's own keys, which takes no others. `is_drawn` allows distributions in place of values.
fn closed(scopes: &[Scope], is_drawn: bool) -> Value {
    let mut table = table(scopes, is_drawn);
    table["additionalProperties"] = false.into();
    table
}

/// A table of Hadoop's properties, of which there are more than the catalog holds.
fn open(scopes: &[Scope]) -> Value {
    table(scopes, false)
}

fn table(scopes: &[Scope], is_drawn: bool) -> Value {
    let mut table = json!({ "type": "object", "properties": {} });
    let settings = scopes.iter().flat_map(|&scope| catalog::in_scope(scope));
    let mut settings: Vec<_> = settings.filter(|it| it.support == Support::Modelled && !it.key.contains('*')).collect();
    // A key such as `am` must be there before `am.memory` goes into it.
    settings.sort_by_key(|setting| setting.key);
    for setting in settings {
        // TOML reads a dotted key as nested tables, unless it is quoted.
        let nested = setting.key.split('.').fold(&mut table, |table, part| {
            if let Some(Value::Array(types)) = table.get_mut("type")
                && !types.contains(&"object".into())
            {
                types.push("object".into());
            }
            &mut table["properties"][part]
        });
        *nested = value(setting, is_drawn);
        table["properties"][setting.key] = value(setting, is_drawn);
    }
    table
}

fn value(setting: &Setting, is_drawn: bool) -> Value {
    let types: &[&str] = match setting.kind {
        Kind::List => &["string", "number", "array", "object"],
        _ if is_drawn => &PLAIN,
        Kind::Flag => &["boolean", "string"],
        Kind::Choice(_) | Kind::Word(_) | Kind::Rule(_) => &["string"],
        Kind::Text => &PLAIN,
        _ => &["number", "string"],
    };
    let mut value = json!({ "title": setting.title, "description": setting.meaning, "type": types });
    if let Some(default) = setting.default {
        value["default"] = serde_json::from_str(default).unwrap_or_else(|_| default.into());
    }
    match setting.kind {
        _ if is_drawn => {}
        Kind::Whole { min, max } => (value["minimum"], value["maximum"]) = (min.into(), max.into()),
        Kind::Number { min, max } => (value["minimum"], value["maximum"]) = (min.into(), max.into()),
        _ => {}
    }
    if !setting.choices().is_empty() {
        // Editors offer the first alternative's values, and the second admits other letter case and rules.
        value["anyOf"] = json!([{ "enum": setting.choices() }, {}]);
    }
    value
}
