//! A queue's own largest container.

use headroom_scheduler::Resources;

use super::capacities::Ground;
use super::{Config, amounts};
use crate::ProblemKind;
use crate::catalog::{Setting, queue};
use crate::problem::quoted;

/// It may be above its parent's, but not above the cluster's.
pub(super) fn maximum_allocation(
    config: &mut Config<'_>,
    ground: &Ground<'_>,
    path: &str,
    inherited: Resources,
) -> Resources {
    let field = queue::MAXIMUM_ALLOCATION.of_queue(path);
    let check = |config: &mut Config<'_>, field, own: Resources| {
        if own.is_within(ground.maximum_allocation) {
            return own;
        }
        let (path, own, most) = (quoted(path), ground.write(own), ground.write(ground.maximum_allocation));
        let message = format!("The largest container of {path} is {own}, above the cluster's {most}.");
        config.report(field, ProblemKind::Refused.because(message));
        inherited
    };
    if let Some(text) = config.text(&field).filter(|text| !text.is_empty()) {
        let own = amounts::allocation(text, ground.resources).map_err(|problem| config.report(field.clone(), problem));
        return check(config, field, own.unwrap_or(inherited));
    }
    let mut amounts = inherited.amounts();
    for (kind, setting) in [&queue::MAXIMUM_MEMORY, &queue::MAXIMUM_VCORES].into_iter().enumerate() {
        if let Some(own) = config.of_queue(setting, path, Setting::whole).filter(|&own| own != -1) {
            amounts[kind] = own;
            amounts = check(config, setting.of_queue(path), Resources::from_fn(|kind| amounts[kind])).amounts();
        }
    }
    Resources::from_fn(|kind| amounts[kind])
}

/// The key by which a queue or one above it sets its largest container, if any does.
pub(super) fn source(config: &Config<'_>, path: &str) -> Option<crate::Field> {
    let paths = std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0));
    let settings = [&queue::MAXIMUM_ALLOCATION, &queue::MAXIMUM_MEMORY, &queue::MAXIMUM_VCORES];
    paths.flat_map(|path| settings.map(|setting| setting.of_queue(path))).find(|field| config.text(field).is_some())
}
