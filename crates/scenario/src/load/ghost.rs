//! `[ghost]`: the values that settings had before an act changed them from the start. It has no effect on the run.

use super::entries::Entries;
use crate::problem::quoted;
use crate::{Field, ProblemKind, Section, catalog};

pub(crate) const GHOST: &str = "ghost";

/// What a key of the table stands for.
pub(crate) fn ghost_field(name: &str) -> Field {
    name.strip_prefix("policy.").map_or_else(|| Field::property(name), |key| Field::new(Section::Policy, key))
}

pub(super) fn check(top: &mut Entries<'_, '_>) {
    let Some(notes) = top.get(GHOST) else { return };
    let Some(notes) = notes.get_ref().as_table() else {
        return top.report(GHOST, ProblemKind::BadInput.because("`ghost` must be a table of settings."));
    };
    for name in notes.keys().map(|key| key.get_ref()).filter(|name| catalog::describe(&ghost_field(name)).is_none()) {
        let message = format!("{} is not a setting’s full name in quotes, as in \"policy.revoke\".", quoted(name));
        top.report(GHOST, ProblemKind::Doubtful.because(message));
    }
}
