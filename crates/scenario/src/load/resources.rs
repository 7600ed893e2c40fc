//! Custom resources, such as GPUs: which there are, and how much of them a node has or a task asks for.

use headroom_scheduler::Resources;

use super::entries::Entries;
use crate::catalog::{Setting, own, yarn};
use crate::problem::{Problems, quoted};
use crate::{Problem, ProblemKind, limits};

#[derive(Default)]
pub(super) struct CustomResources {
    pub names: Vec<String>,
    /// `yarn.resource-types` lists them, so no node can bring another.
    is_declared: bool,
}

impl CustomResources {
    pub fn declared(list: Option<&str>, problems: &mut Problems) -> Self {
        let mut resources = Self::default();
        for name in list.unwrap_or_default().split(',').map(str::trim).filter(|name| !name.is_empty()) {
            if let Err(problem) = resources.introduce(name) {
                problems.push(problem.about(yarn::RESOURCE_TYPES.field()));
            }
        }
        Self { is_declared: list.is_some(), ..resources }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    fn introduce(&mut self, name: &str) -> Result<usize, Problem> {
        if let Some(kind) = self.find(name) {
            Ok(kind)
        } else if matches!(name, "memory" | "memory-mb" | "vcores") {
            Err(ProblemKind::Refused.because(format!("{} cannot be a custom resource.", quoted(name))))
        } else if self.names.len() == limits::CUSTOM_RESOURCES {
            Err(limits::too_many(limits::CUSTOM_RESOURCES, "custom resources"))
        } else {
            self.names.push(name.into());
            Ok(self.names.len() - 1)
        }
    }

    /// `size` with the custom resources that `setting` lists.
    pub fn read(&mut self, entries: &mut Entries<'_, '_>, setting: &Setting, mut size: Resources) -> Resources {
        let may_introduce = !self.is_declared && std::ptr::eq(setting, &own::NODE_RESOURCES);
        for term in entries.terms(setting) {
            let kind = match self.find(&term.name) {
                Some(kind) => Ok(kind),
                None if may_introduce => self.introduce(&term.name),
                None => Err(self.unknown(&term.name, entries.problems)),
            };
            let amount =
                term.value.parse().ok().filter(|amount| (0..=limits::VCORES).contains(amount)).ok_or_else(|| {
                    let (name, most) = (quoted(&term.name), limits::VCORES);
                    ProblemKind::BadInput
                        .because(format!("The amount of {name} must be a whole number from 0 to {most}."))
                });
            match kind.and_then(|kind| Ok((kind, amount?))) {
                Ok((kind, amount)) => size.custom[kind] = amount,
                Err(problem) => entries.report(setting.key, problem),
            }
        }
        size
    }

    fn unknown(&self, name: &str, problems: &Problems) -> Problem {
        let message = match self.is_declared {
            true => format!("`{}` does not list the resource {}.", yarn::RESOURCE_TYPES.key, quoted(name)),
            false => format!("No node has the resource {}.", quoted(name)),
        };
        ProblemKind::BadInput.because(message).with_hint(problems.suggest(name, self.names.iter().map(String::as_str)))
    }
}
