//! The catalog as docs/settings.md.

use headroom_scheduler::Release;

use super::releases::{CHANGED, VENDORS};
use super::{Kind, PREEMPTION_PREFIX, SCHEDULER_PREFIX, Scope, Setting, Support, all, in_scope};

const SCOPES: [(Scope, &str, &str); 16] = [
    (Scope::Top, "The top of the file", ""),
    (Scope::Nodes, "`[[nodes]]`", ""),
    (Scope::Label, "`[labels.NAME]`", ""),
    (Scope::App, "`[[apps]]`", ""),
    (Scope::Tasks, "`[[apps.tasks]]`", ""),
    (Scope::Workload, "`[[workloads]]`", ""),
    (Scope::Trace, "`[[traces]]`", ""),
    (Scope::Variant, "`[[variants]]`", ""),
    (Scope::Event, "`[[events]]`", ""),
    (Scope::Policy, "`[policy]`", ""),
    (Scope::Hadoop, "`[hadoop]`", ""),
    (Scope::Scheduler, "`[scheduler]`", SCHEDULER_PREFIX),
    (Scope::Preemption, "`[preemption]`", PREEMPTION_PREFIX),
    (Scope::Queue, "`[queues.\"PATH\"]`", "yarn.scheduler.capacity.PATH."),
    (Scope::Parent, "`[queues.\"PATH\"]`, for a parent", ""),
    (Scope::Leaf, "`[queues.\"PATH\"]`, for a leaf", ""),
];

/// The reference page, in Markdown.
pub fn reference_page() -> String {
    let mut page = String::from(
        "<!-- Generated from crates/scenario/src/catalog by `UPDATE=1 cargo test -p headroom-scenario`. -->\n\
         # Settings\n\n\
         Every key of a [scenario](scenario-format.md). The defaults of Hadoop's properties are those built into \
         Hadoop, and the same in each [release](releases.md) unless noted. A `*` in a key stands for a name. A leaf takes its user limits and AM share from \
         `[scheduler]` if they are set there, and never from its parent.\n",
    );
    for (scope, heading, prefix) in SCOPES {
        page += &format!("\n## {heading}\n\n");
        if !prefix.is_empty() {
            page += &format!("Hadoop's prefix is `{prefix}`\n\n");
        }
        page += "| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
        for setting in in_scope(scope).filter(|setting| setting.support == Support::Modelled) {
            let default = setting.default.map(|default| format!("`{default}`")).unwrap_or_default();
            page += &format!("| `{}` | {} | {default} | {} |\n", setting.key, type_of(setting), meaning(setting));
        }
    }
    page += "\n## Vendors' defaults\n\n| `vendor` | Property | Value |\n|---|---|---|\n";
    for vendor in VENDORS {
        for (setting, value) in vendor.defaults {
            page += &format!("| `{}` | `{}` | `{value}` |\n", vendor.name, setting.property());
        }
    }
    page += "\n## Not modelled\n\nThese would change a real cluster's decisions. Headroom warns when one is set, and \
             runs without it.\n\n";
    page += &list(Support::Unmodelled);
    page += "\n## Without effect\n\nThese change no decision of a run, or only tune something above. Headroom accepts \
             them in silence, and leaves them out of an import.\n\n";
    page + &list(Support::Irrelevant)
}

fn meaning(setting: &Setting) -> String {
    let mut meaning = setting.meaning.to_owned();
    if setting.since() > Release::V3_3 {
        meaning += &format!(" Since {}.", setting.since().name());
    }
    for (_, since, default) in CHANGED.iter().filter(|(changed, ..)| *changed == setting) {
        meaning += &format!(" The default is `{default}` since {}.", since.name());
    }
    meaning
}

fn list(support: Support) -> String {
    let rows = all().filter(|setting| setting.support == support).map(|setting| {
        let table = match setting.scope {
            Scope::Hadoop => "hadoop",
            Scope::Scheduler => "scheduler",
            Scope::Preemption => "preemption",
            _ => "queues",
        };
        format!("| `{table}` | `{}` | {} |\n", setting.key, meaning(setting))
    });
    "| Table | Key | Meaning |\n|---|---|---|\n".to_owned() + &rows.collect::<String>()
}

fn type_of(setting: &Setting) -> String {
    match setting.kind {
        Kind::Flag => "true or false".into(),
        Kind::Whole { .. } => "whole number".into(),
        Kind::Number { .. } => "number".into(),
        Kind::Size { .. } => "size".into(),
        Kind::Time => "time".into(),
        Kind::Capacity => "number, weight or amounts".into(),
        Kind::Choice(choices) | Kind::Word(choices) => format!("`{}`", choices.join("` or `")),
        Kind::Rule(orders) => format!("`{}` or a rule", orders.join("` or `")),
        Kind::List => "list".into(),
        Kind::Text if setting.key == super::own::SET.key => "table".into(),
        Kind::Text => "text".into(),
    }
}
