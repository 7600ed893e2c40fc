//! `[policy]`: behaviour that Hadoop has no property for.

use toml::de::DeTable;

use super::entries::Entries;
use crate::catalog::{Scope, own};
use crate::{Executor, Policy, Section};

pub(super) fn read(top: &mut Entries<'_, '_>) -> Policy {
    match top.get("policy").and_then(|table| Entries::of(table, Section::Policy, top.problems)) {
        Some(written) => policy(written),
        None => policy(Entries::new(&DeTable::new(), 0..0, Section::Policy, top.problems)),
    }
}

fn policy(mut entries: Entries<'_, '_>) -> Policy {
    entries.allow_only(Scope::Policy, &[]);
    Policy {
        executor: match entries.choice(&own::EXECUTOR) {
            "pausing" => Executor::Pausing,
            _ => Executor::Stock,
        },
    }
}
