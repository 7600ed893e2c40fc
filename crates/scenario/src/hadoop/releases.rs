//! What a release does not know, or refuses, although another takes it.

use headroom_scheduler::settings::{Capacity, LoadMeasure, QueueSettings, Settings};
use headroom_scheduler::{PartitionId, Release};

use super::{Config, Properties, amounts};
use crate::catalog::{queue, releases, scheduler, yarn};
use crate::edit::maximum_field;
use crate::problem::quoted;
use crate::{Partition, Problem, ProblemKind};

pub(crate) fn too_new(release: Release, property: &str, value: &str) -> Option<Problem> {
    let since = releases::lacked_by(release, property).filter(|setting| !setting.is_default(value))?.since().name();
    let message = format!("Hadoop {} ignores {}, which came with {since}.", release.name(), quoted(property));
    Some(ProblemKind::Doubtful.because(message))
}

pub(crate) fn asynchronous_by_default(properties: &Properties) -> Option<Problem> {
    let (setting, release) = (&scheduler::ASYNCHRONOUS, properties.release);
    (properties.get(&setting.property()).is_none() && setting.default_under(release, "") == Some("true")).then(|| {
        let message = format!(
            "Hadoop {} schedules asynchronously by default. This run allocates at node heartbeats.",
            release.name()
        );
        let hint = format!("A cluster does the same with `{}` set to false.", setting.key);
        ProblemKind::Unmodelled.because(message).with_hint(hint)
    })
}

pub(super) fn check_capacity(release: Release, text: &str) -> Result<(), Problem> {
    match release {
        Release::V3_3 if text.split([',', ']']).any(|part| part.trim().ends_with('w')) => Err(refusal("weights")),
        Release::V3_3 if amounts::is_vector(text) && text.contains('%') => Err(refusal("percentages in brackets")),
        _ => Ok(()),
    }
}

/// Reports the other values that 3.3 does not start with.
pub(super) fn check_values(config: &mut Config<'_>, settings: &Settings, partitions: &[Partition]) {
    if settings.release > Release::V3_3 {
        return;
    }
    if settings.placement.load == LoadMeasure::LengthThenResources {
        config.report(yarn::LOAD_MEASURE.field(), refusal("this measure of load"));
    }
    for (path, own) in settings.root.walk() {
        let percent = queue::MINIMUM_USER_LIMIT.of_queue(&path);
        if own.children.is_empty() && config.text(&percent).is_some_and(|text| text.trim().parse::<i32>().is_err()) {
            config.report(percent, refusal("decimals in this percentage"));
        }
        if own.children.is_empty() && own.user_limit_factor < 0.0 {
            let message =
                format!("In Hadoop 3.3 a factor of -1 is no special value, so {} rejects every app.", quoted(&path));
            config.report(queue::USER_LIMIT_FACTOR.of_queue(&path), ProblemKind::Doubtful.because(message));
        }
    }
    for (partition, Partition { label, .. }) in (0..).map(PartitionId).zip(partitions) {
        check_maxima(config, ("root", &settings.root), (partition, label), (1.0, 1.0));
    }
}

/// `above` has the parent's guarantee and maximum, as fractions of the partition.
fn check_maxima(
    config: &mut Config<'_>,
    (path, own): (&str, &QueueSettings),
    of: (PartitionId, &str),
    above: (f32, f32),
) {
    let share = &own.shares[of.0];
    let Capacity::Percent(percent) = share.capacity else { return };
    let (capacity, maximum) = (percent / 100.0 * above.0, share.maximum_percent / 100.0 * above.1);
    if capacity > maximum {
        let field = maximum_field(path, of.1);
        return config.report(field, refusal("a maximum below the guarantee"));
    }
    for child in &own.children {
        check_maxima(config, (&[path, ".", &child.name].concat(), child), of, (capacity, maximum));
    }
    if let Some(template) = own.admission.creation.as_ref().and_then(|creation| creation.blueprint("", true)) {
        let path = [path, ".", queue::LEGACY_TEMPLATE.key.trim_end_matches(".*")].concat();
        check_maxima(config, (&path, template), of, (capacity, maximum));
    }
}

fn refusal(what: &str) -> Problem {
    ProblemKind::Refused.because(format!("Hadoop 3.3 does not take {what}. That came with 3.4."))
}
