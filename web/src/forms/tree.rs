//! The queues' paths, and the settings that each queue has.

use std::rc::Rc;

use headroom_scenario::catalog::{self, Kind, Scope, Setting, Support};
use headroom_scenario::{Action, Field, Section};

use super::amounts::Stake;
use super::fields::Described;
use super::{Form, admission};

/// The paths of the queues as written, root first and each parent before its children.
#[derive(PartialEq)]
pub struct Tree(pub Rc<[String]>);

impl Tree {
    pub fn of(form: &Form) -> Self {
        Self(form.checked.queues())
    }

    /// With the queues that refreshes add.
    pub fn with_additions(form: &Form) -> Self {
        let scenario = &form.cluster.scenario;
        let refreshes = scenario.events.iter().filter_map(|event| match &event.action {
            Action::Refresh(Ok(settings)) => Some((event.at, settings)),
            _ => None,
        });
        let last = refreshes.max_by_key(|&(at, _)| at);
        let paths: Vec<_> = last.iter().flat_map(|(_, settings)| settings.root.walk()).map(|(path, _)| path).collect();
        let written = Self::of(form);
        if paths.len() > written.0.len() { Self(paths.into()) } else { written }
    }

    pub(super) fn descendants(&self, index: usize) -> impl Iterator<Item = &String> {
        let depth = depth(&self.0[index]);
        self.0[index + 1..].iter().take_while(move |path| self::depth(path) > depth)
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        index > 0 && self.descendants(index).next().is_none()
    }

    pub(super) fn takes_apps(&self, form: &Form, index: usize) -> bool {
        self.is_leaf(index) && !admission::creates_queues(form, &self.0[index])
    }

    pub(super) fn children(&self, index: usize) -> Vec<String> {
        self.descendants(index).filter(|path| depth(path) == depth(&self.0[index]) + 1).cloned().collect()
    }

    pub fn has_weight(&self, form: &Form, index: usize) -> bool {
        form.checked.values().is_some_and(|values| values.have_weights(&self.0[index..=index]))
    }

    /// The modelled settings of one queue, with those of a label once for each label.
    pub fn fields(&self, form: &Form, index: usize) -> Vec<(String, Described)> {
        let (path, own_scope) =
            (&self.0[index], if self.takes_apps(form, index) { Scope::Leaf } else { Scope::Parent });
        let settings = catalog::in_scope(own_scope).chain(catalog::in_scope(Scope::Queue));
        let has_weight = self.has_weight(form, index);
        let has_amounts = Stake { form, path, label: "" }.has_amounts();
        let by_kind = |setting: &Setting, title: String| match setting.kind {
            Kind::Capacity if has_amounts => title.replace(" (%)", ""),
            Kind::Capacity if !setting.title.starts_with("Capacity") => title,
            Kind::Capacity if has_weight => title.replace("Capacity", "Weight").replace(" (%)", ""),
            _ => title,
        };
        let mut fields = Vec::new();
        for setting in settings.filter(|setting| setting.support == Support::Modelled) {
            if setting.key.starts_with("accessible-node-labels.*") {
                let labels = form.cluster.scenario.partitions.iter().skip(1).map(|partition| &partition.label);
                let title = |label| by_kind(setting, setting.title.replace("the label", label));
                fields.extend(labels.map(|label| (title(label), (setting, setting.of_label(path, label)))));
            } else if !setting.key.contains('*') {
                fields.push((by_kind(setting, setting.title.to_owned()), (setting, setting.of_queue(path))));
            }
        }
        fields
    }
}

pub fn depth(path: &str) -> usize {
    path.matches('.').count()
}

pub fn short_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The path of the queue that a field belongs to.
pub fn queue_of(field: &Field) -> Option<&str> {
    catalog::resolve(&field.key).filter(|_| field.section == Section::Hadoop)?.queue
}
