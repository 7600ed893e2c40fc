//! The Scheduler Load Simulator's nodes: its topology file, and what sls-runner.xml and its traces say of them.

use std::collections::{BTreeSet, HashSet};

use headroom_scenario::catalog::yarn;
use headroom_scenario::{Problem, ProblemKind, limits, quoted};

use super::counted;
use super::json::{self, Object};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{Node, NodeKind};

pub(crate) const FORMAT: Format = Format { name: "SLS nodes", stage: Stage::Nodes, recognises, read };

/// The keys of sls-runner.xml for memory and vcores, each with its default.
pub(super) type Size = [(&'static str, i64); 2];
pub(super) const NODE: Size = [("yarn.sls.nm.memory.mb", 10_240), ("yarn.sls.nm.vcores", 10)];
pub(super) const CONTAINER: Size = [("yarn.sls.container.memory.mb", 1024), ("yarn.sls.container.vcores", 1)];
pub(super) const MASTER: Size = [("yarn.sls.am.container.memory", 1024), ("yarn.sls.am.container.vcores", 1)];

pub(super) fn size(found: &Found, keys: Size) -> Result<(i64, i64), Problem> {
    let [memory, vcores] = keys.map(|(key, default)| whole_setting(found, key).map(|set| set.unwrap_or(default)));
    Ok((memory?, vcores?))
}

pub(super) fn whole_setting(found: &Found, key: &str) -> Result<Option<i64>, Problem> {
    let read = |text: String| {
        let refusal = || format!("`{key}` must be a whole number, not {}.", quoted(&text));
        text.trim().parse::<u32>().map(i64::from).map_err(|_| ProblemKind::BadInput.because(refusal()))
    };
    found.setting(key).map(read).transpose()
}

/// SLS reads only the resources that the configuration declares. One past the limit is enough to have them refused.
pub(super) fn declared_resources(found: &Found) -> Vec<String> {
    let declared = found.setting(yarn::RESOURCE_TYPES.key).unwrap_or_default();
    let names = declared.split(',').map(str::trim).filter(|name| (1..=limits::NAME_BYTES).contains(&name.len()));
    names.take(limits::CUSTOM_RESOURCES + 1).map(String::from).collect()
}

pub(super) fn custom_resources(
    declared: &[String],
    entry: Object<'_>,
    prefix: &str,
) -> Result<Vec<(String, i64)>, Problem> {
    let amount = |name: &String| Ok(entry.amount(&[prefix, name].concat())?.map(|amount| (name.clone(), amount)));
    declared.iter().filter_map(|name| amount(name).transpose()).collect()
}

/// From `/rack/host` to the two.
pub(super) fn split_host(path: &str) -> (&str, &str) {
    let (rack, host) = path.rsplit_once('/').unwrap_or(("", path));
    (Some(rack.trim_start_matches('/')).filter(|rack| !rack.is_empty()).unwrap_or("default-rack"), host)
}

/// Collects the nodes that a trace implies.
#[derive(Default)]
pub(super) struct Implied {
    /// Each rack with a host in it.
    places: BTreeSet<(String, String)>,
    generated: i64,
}

impl Implied {
    /// Returns the host's name.
    pub fn add(&mut self, path: &str) -> String {
        let (rack, host) = split_host(path);
        self.places.insert((rack.into(), host.into()));
        host.into()
    }

    /// SLS deals them out over the racks in turn.
    pub fn generate(&mut self, nodes: i64, racks: i64, entry: Object<'_>) -> Result<(), Problem> {
        self.generated += nodes;
        if self.generated > limits::NODES as i64 {
            return Err(limits::too_many(limits::NODES, "nodes").at(entry.at..entry.at));
        }
        (0..nodes).for_each(|node| _ = self.add(&format!("rack{}/node{node}", node % racks.max(1))));
        Ok(())
    }

    pub fn keep(self, found: &mut Found) -> Result<(), Problem> {
        let (memory, vcores) = size(found, NODE)?;
        let known: HashSet<_> = found.traces.nodes.iter().map(|node| node.host.clone()).collect();
        found.traces.nodes.extend(self.places.into_iter().filter(|(_, host)| !known.contains(host)).map(
            |(rack, host)| Node {
                host,
                kind: NodeKind { rack: Some(rack), memory, vcores, ..NodeKind::default() },
                at: 0,
            },
        ));
        Ok(())
    }
}

/// The ResourceManager's reply about nodes has the same three keys, but its `nodes` is no list.
fn recognises(file: &File<'_>) -> bool {
    let lists_nodes = || {
        let text = file.text.to_ascii_lowercase();
        text.split("\"nodes\"")
            .skip(1)
            .any(|rest| rest.trim_start_matches([' ', '\t', '\r', '\n', ':']).starts_with('['))
    };
    json::has_any_key(file, &["rack"]) && lists_nodes()
}

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let (memory, vcores) = size(found, NODE)?;
    let declared = declared_resources(found);
    let (mut nodes, mut seen, mut shared) = (Vec::new(), HashSet::new(), BTreeSet::new());
    let (mut racks, mut unsized_nodes, mut overlabelled) = (HashSet::new(), 0, 0);
    json::each(file, |entry| {
        let rack = entry.text("rack").ok_or_else(|| entry.fault("`rack` is missing."))?;
        let rack = rack.trim_start_matches('/');
        racks.insert(rack.to_owned());
        for node in entry.objects("nodes")? {
            // SLS makes a node of an entry without a name too.
            let host = node.text("node").unwrap_or_default();
            if !seen.insert((rack.to_owned(), host.clone())) {
                continue;
            }
            let label = match &labels(&node.text("labels").unwrap_or_default())[..] {
                [] => None,
                [(label, is_exclusive)] => {
                    shared.extend((!is_exclusive).then(|| label.clone()));
                    Some(label.clone())
                }
                _ => {
                    overlabelled += 1;
                    None
                }
            };
            unsized_nodes += u64::from(node.get("memory-mb").is_none());
            let kind = NodeKind {
                rack: Some(rack.into()),
                memory: node.amount("memory-mb")?.unwrap_or(memory),
                vcores: node.amount("vcores")?.unwrap_or(vcores),
                resources: custom_resources(&declared, node, "")?,
                label,
            };
            nodes.push(Node { host, kind, at: entry.at });
            if nodes.len() > limits::NODES {
                return Err(limits::too_many(limits::NODES, "nodes").at(entry.at..entry.at));
            }
        }
        Ok(())
    })?;
    if nodes.is_empty() {
        return Err(ProblemKind::BadInput.because("These racks hold no node."));
    }
    if unsized_nodes > 0 && found.setting(NODE[0].0).is_none() {
        found.assume(format!(
            "No size is given for {}, so each has SLS's default of 10 GB and 10 vcores. Add sls-runner.xml for another.",
            counted(unsized_nodes, "node")
        ));
    }
    if overlabelled > 0 {
        let nodes = counted(overlabelled, "node");
        let message = format!("Hadoop refuses more than one label on a node, so the labels of {nodes} are left out.");
        found.report(ProblemKind::Doubtful.because(message));
    }
    found.shared_labels.append(&mut shared);
    let read = format!("{} in {}.", counted(nodes.len() as u64, "node"), counted(racks.len() as u64, "rack"));
    found.nodes.extend(nodes);
    Ok(read)
}

/// From `a, b(exclusive=false)` to each name, and whether it is exclusive.
fn labels(text: &str) -> Vec<(String, bool)> {
    let read = |label: &str| {
        let (name, options) = label.split_once('(').unwrap_or((label, ""));
        (name.trim().to_owned(), !options.to_ascii_lowercase().contains("false"))
    };
    text.split(',').map(read).filter(|(name, _)| !name.is_empty()).collect()
}
