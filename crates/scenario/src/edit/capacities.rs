//! Keeping the capacities of siblings in balance, for each label. The empty label is the default partition.

use super::queues::prefix_of;
use super::{Document, EditError, properties};
use crate::Field;
use crate::catalog::{parse_float, queue};

pub fn capacity_field(path: &str, label: &str) -> Field {
    if label.is_empty() { queue::CAPACITY.of_queue(path) } else { queue::LABEL_CAPACITY.of_label(path, label) }
}

pub fn maximum_field(path: &str, label: &str) -> Field {
    if label.is_empty() { queue::MAXIMUM_CAPACITY.of_queue(path) } else { queue::LABEL_MAXIMUM.of_label(path, label) }
}

impl Document {
    /// Gives every queue an equal part of its parent's share of a label. Absolute queues divide `whole`, in brackets.
    pub fn share_label(&mut self, label: &str, whole: &str) -> Result<(), EditError> {
        for parent in self.queues() {
            let children = self.children(&parent);
            let above = if parent == "root" { Some(whole.into()) } else { self.get(&capacity_field(&parent, label)) };
            match above.filter(|it| it.contains('[') && children.iter().all(|child| self.has_amounts(child, ""))) {
                Some(amounts) => self.divide_amounts(&amounts, &children, label)?,
                None => self.share_equally(&children, label)?,
            }
        }
        Ok(())
    }

    /// Turns the percentages of a parent's children into weights, or their weights into percentages.
    pub fn switch_weights(&mut self, parent: &str) -> Result<(), EditError> {
        let children = self.children(parent);
        let had_weights = self.have_weights(&children);
        let mut labels = vec![String::new()];
        for label in children.iter().flat_map(|child| self.labels_shared_by(child)) {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        for label in &labels {
            for field in children.iter().map(|child| capacity_field(child, label)) {
                if let Some(written) = self.get(&field).filter(|written| !written.contains('[')) {
                    self.set(&field, &[written.trim_end_matches('w'), if had_weights { "" } else { "w" }].concat())?;
                }
            }
            self.rebalance(&children, label, None)?;
        }
        Ok(())
    }

    pub fn have_weights(&self, queues: &[String]) -> bool {
        queues.iter().any(|path| self.get(&queue::CAPACITY.of_queue(path)).is_some_and(|text| text.ends_with('w')))
    }

    fn have_brackets(&self, queues: &[String]) -> bool {
        queues.iter().any(|path| self.has_brackets(&queue::CAPACITY.of_queue(path)))
    }

    /// The labels of which a queue has amounts, or a percentage or a weight above zero.
    pub(super) fn labels_shared_by(&self, path: &str) -> Vec<String> {
        let prefix = [&prefix_of(path), queue::LABELS.key, "."].concat();
        let label = |name: &str| Some(name.strip_prefix(&prefix)?.strip_suffix(".capacity")?.to_owned());
        let labels = properties::all(self.root()).into_iter().filter_map(|(name, _)| label(&name));
        labels.filter(|label| self.has_share(path, label)).collect()
    }

    /// A label that some sibling has nothing of is set aside for the others, so a new queue gets none of it either.
    pub(super) fn give_shares(&mut self, parent: &str, siblings: &[String], new: &String) -> Result<(), EditError> {
        let mut labels = self.labels_shared_by(siblings.first().map_or(parent, String::as_str));
        labels.retain(|label| siblings.iter().all(|sibling| self.has_share(sibling, label)));
        for label in labels.iter().map(String::as_str).chain([""]) {
            let all_have_amounts = |queues: &[String]| queues.iter().all(|path| self.has_amounts(path, label));
            if siblings.is_empty() && parent != "root" && all_have_amounts(&[parent.into()]) {
                self.set(&capacity_field(new, label), &self.get(&capacity_field(parent, label)).unwrap_or_default())?;
            } else if !siblings.is_empty() && all_have_amounts(siblings) {
                self.carve_amounts(siblings, label, new)?;
            } else if self.have_weights(siblings) || self.have_brackets(siblings) {
                self.set(&capacity_field(new, label), "1w")?;
            } else if parent != "root" && !self.has_share(parent, label) && !self.have_weights(&[parent.into()]) {
                self.set(&capacity_field(new, label), "0")?;
            } else {
                let total: f64 = siblings.iter().map(|sibling| self.percent(sibling, label)).sum();
                let share = if total > 0.0 { total / siblings.len() as f64 } else { 100.0 };
                self.rebalance(siblings, label, Some((new, share)))?;
            }
        }
        Ok(())
    }

    /// After a sibling with a share of these labels has gone.
    pub(super) fn hand_on_shares(&mut self, siblings: &[String], labels: &[String]) -> Result<(), EditError> {
        // Amounts stay as they are, and so do the percentages of what amounts leave.
        if self.have_brackets(siblings) {
            return Ok(());
        }
        for label in labels {
            match siblings.iter().any(|sibling| self.has_share(sibling, label)) {
                true => self.rebalance(siblings, label, None)?,
                false => self.share_equally(siblings, label)?,
            }
        }
        self.rebalance(siblings, "", None)
    }

    fn share_equally(&mut self, siblings: &[String], label: &str) -> Result<(), EditError> {
        let one = if self.have_weights(siblings) { "1w" } else { "1" };
        siblings.iter().try_for_each(|sibling| self.set(&capacity_field(sibling, label), one))?;
        self.rebalance(siblings, label, None)
    }

    fn has_share(&self, path: &str, label: &str) -> bool {
        let written = self.get(&capacity_field(path, label)).unwrap_or_default();
        written.contains('[')
            || parse_float::<f64>(written.trim_end_matches('w')).is_some_and(|size| size.is_finite() && size > 0.0)
    }

    /// 0 for a weight.
    pub(super) fn percent(&self, path: &str, label: &str) -> f64 {
        let written = self.get(&capacity_field(path, label)).and_then(|text| parse_float::<f64>(&text));
        written.filter(|percent| percent.is_finite()).unwrap_or(0.0).max(0.0)
    }

    /// Scales percentages to add up to 100: in whole numbers if they were, and none is lost that way.
    pub(super) fn rebalance(
        &mut self,
        queues: &[String],
        label: &str,
        new: Option<(&String, f64)>,
    ) -> Result<(), EditError> {
        let old = queues.iter().map(|path| (path, self.percent(path, label))).filter(|&(_, percent)| percent > 0.0);
        let were_whole = old.clone().all(|(_, percent)| percent.fract() == 0.0);
        let shares: Vec<_> = old.chain(new).collect();
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        let steps = if were_whole && shares.iter().all(|(_, share)| share * 100.0 >= total) { 100.0 } else { 1e6 };
        let (mut sum, mut given) = (0.0, 0.0);
        for (path, share) in shares {
            sum += share;
            let own = (sum / total * steps).round() - given;
            given += own;
            self.set(&capacity_field(path, label), &(own * 100.0 / steps).to_string())?;
        }
        Ok(())
    }
}
