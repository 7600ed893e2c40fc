//! What other queues must give when an override changes a percentage.

use std::collections::BTreeMap;

use super::{Document, Override};
use crate::catalog::{self, parse_float, queue};

impl Document {
    /// The overrides, followed by those that scale the siblings of each queue whose percentage they set to the rest of 100.
    pub fn with_siblings(&self, overrides: &[String]) -> Vec<String> {
        let share = |text: &String| {
            let name = Override::parse(text).ok()?.property(&[])?;
            let path = catalog::resolve(&name).filter(|it| it.key == queue::CAPACITY.key)?.queue?.to_owned();
            Some((path, parse_float::<f64>(text.rsplit('=').next()?.trim())?))
        };
        let set: BTreeMap<_, _> = overrides.iter().filter_map(share).collect();
        let mut all = overrides.to_vec();
        for parent in self.queues().iter().filter(|&it| set.keys().any(|path| path.starts_with(it))) {
            let (changed, others): (Vec<_>, Vec<_>) =
                self.children(parent).into_iter().partition(|it| set.contains_key(it));
            let rest = 100.0 - changed.iter().map(|path| set[path]).sum::<f64>();
            let total: f64 = others.iter().map(|path| self.percent(path, "")).sum();
            if changed.is_empty() || rest < 0.0 || total == 0.0 {
                continue;
            }
            let (mut sum, mut given) = (0.0, 0.0);
            for path in others {
                sum += self.percent(&path, "");
                let hundredths = (sum / total * rest * 100.0).round() - given;
                given += hundredths;
                all.push(format!("queues.{}.capacity={}", toml_edit::Key::new(path), hundredths / 100.0));
            }
        }
        all
    }
}
