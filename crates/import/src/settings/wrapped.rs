//! Properties inside JSON or YAML. Tools nest them in many ways, but spell each property in one of a few.

use headroom_scenario::catalog::{self, Scope};
use headroom_scenario::merge::concerns_scheduling;
use headroom_scenario::{Problem, ProblemKind, quoted};

use super::{Entry, lines, xml};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::tree::Tree;

const fn format(name: &'static str, recognises: fn(&File<'_>) -> bool) -> Format {
    Format { name, stage: Stage::Settings, recognises, read }
}

pub(crate) const EMR: Format = format("EMR configuration", |file| {
    (file.is_json() || file.is_yaml()) && file.text.contains("Classification") && file.text.contains("Properties")
});
pub(crate) const CLOUDERA: Format = format("Cloudera configuration", |file| {
    file.has_key("roleConfigGroups") || file.has_key("items") && file.text.contains("\"yarn_")
});
pub(crate) const AMBARI: Format = format("Ambari configuration", |file| {
    file.has_key("properties") && ["\"capacity-scheduler\"", "\"yarn-site\""].iter().any(|it| file.text.contains(it))
});
pub(crate) const SCHEDULER_CONF: Format =
    format("REST scheduler-conf", |file| file.first_key().is_some_and(|key| key == "property"));
pub(crate) const JSON: Format = format("Settings in JSON", |file| file.is_json() && mentions_yarn(file));
pub(crate) const YAML: Format = format("Settings in YAML", |file| file.is_yaml() && mentions_yarn(file));

fn mentions_yarn(file: &File<'_>) -> bool {
    ["yarn.scheduler.", "yarn.resourcemanager.", "yarn.nodemanager.", "YARN_CONF_"]
        .iter()
        .any(|it| file.text.contains(it))
}

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let mut search = Search { entries: Vec::new(), found };
    search.visit(&Tree::read(file)?)?;
    let entries = search.entries;
    if entries.is_empty() {
        return Err(super::nothing_of_yarn());
    }
    if ["Classification", "_CONF_", ".XML_"].iter().any(|sign| file.text.contains(sign)) {
        found.settings.overlay = Some(found.source);
    }
    super::add(file, entries, found)
}

struct Search<'f> {
    entries: Vec<Entry>,
    found: &'f mut Found,
}

impl Search<'_> {
    fn visit(&mut self, tree: &Tree<'_>) -> Result<(), Problem> {
        // Ambari repeats keys there, with `true` for a value.
        if tree.key == "properties_attributes" {
            return Ok(());
        }
        let named = tree.text("name").or(tree.text("key")).zip(tree.get("value"));
        if let Some((name, value)) = named.and_then(|(name, value)| Some((property(name)?, value))) {
            self.add(name, value, tree.flag("isFinal") == Some(true));
            return Ok(());
        }
        for child in &tree.children {
            match (property(&child.key), child.text.as_deref()) {
                (Some(name), text) if text.is_some() || concerns_scheduling(&name) => self.add(name, child, false),
                (_, Some(text)) => self.unwrap(text, child)?,
                (_, None) => self.visit(child)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, value: &Tree<'_>, is_final: bool) {
        if !value.children.is_empty() && concerns_scheduling(&name) {
            let message = format!("{} is left out: its value is worked out by the template.", quoted(&name));
            self.found.report(ProblemKind::Doubtful.because(message).at(value.span()));
        }
        let text = value.text.as_deref().filter(|text| !text.is_empty()).map(String::from);
        self.entries.push(Entry { name, value: text, is_final, name_span: value.span(), value_span: value.span() });
    }

    /// A string may hold a whole file.
    fn unwrap(&mut self, text: &str, holder: &Tree<'_>) -> Result<(), Problem> {
        let inner = if text.trim_start().starts_with('<') && text.contains("<property") && text.contains("yarn.") {
            xml::entries(text.trim_start()).map_err(|problem| problem.at(holder.span()))?.0
        } else {
            lines::entries(text).0.into_iter().filter(|entry| entry.name.starts_with("yarn.")).collect()
        };
        let placed = |entry| Entry { name_span: holder.span(), value_span: holder.span(), ..entry };
        self.entries.extend(inner.into_iter().map(placed));
        Ok(())
    }
}

/// The property that a key stands for, if it may be one.
fn property(key: &str) -> Option<String> {
    // Dataproc puts the file first, as in `capacity-scheduler:yarn.…`.
    let key = key.split_once(':').map_or(key, |(_, key)| key).trim();
    let is_dotted = key.matches('.').count() >= 2 && !key.contains(' ');
    lines::from_docker(key).or_else(|| is_dotted.then(|| key.into())).or_else(|| from_cloudera(key))
}

/// Cloudera Manager writes `_` for every dot and hyphen.
fn from_cloudera(key: &str) -> Option<String> {
    key.strip_prefix("yarn_")?;
    let settings = [Scope::Hadoop, Scope::Scheduler, Scope::Preemption].into_iter().flat_map(catalog::in_scope);
    settings
        .map(|setting| setting.property())
        .find(|name| name.len() == key.len() && name.replace(['.', '-'], "_") == key)
}
