//! A misspelt property is only a warning in a scenario. In an experiment it would pass for a change without effect.

use headroom_scenario::catalog::{self, Support};
use headroom_scenario::edit::Document;
use headroom_scenario::{Problem, ProblemKind, load, quoted};

use crate::Variant;

/// Refuses an override of a property that no run reads.
pub(crate) fn check_keys(overrides: &[String]) -> Result<(), Problem> {
    let changes = Variant { overrides: overrides.to_vec(), ..Variant::default() }.changes();
    let is_unread = |field: &_| catalog::describe(field).is_none_or(|setting| setting.support != Support::Modelled);
    let Some((field, change)) = changes.iter().find_map(|it| Some((it.field.clone().filter(is_unread)?, it))) else {
        return Ok(());
    };
    // The loader knows what was probably meant.
    let mut alone = Document::default();
    _ = alone.set(&field, &change.value);
    let hint = load(&alone.to_string())
        .problems
        .into_iter()
        .filter(|it| it.field.as_ref() == Some(&field))
        .find_map(|it| it.hint);
    Err(ProblemKind::BadInput
        .because(format!("No run reads {}, so changing it would show nothing.", quoted(&change.key)))
        .with_hint(hint))
}
