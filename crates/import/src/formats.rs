//! Every format that can be imported, and how a file's is told from its content.

use headroom_scenario::merge::opens_as_scenario;
use headroom_scenario::{Problem, ProblemKind};

use crate::file::File;
use crate::found::Found;
use crate::settings::{lines, wrapped, xml};
use crate::{foreign, rest, workloads};

pub(crate) struct Format {
    /// For the report.
    pub name: &'static str,
    pub stage: Stage,
    /// Should hold for a broken file of this format too, so that its reader can say what is wrong.
    pub recognises: fn(&File<'_>) -> bool,
    /// Returns what it read, in a sentence.
    pub read: fn(&File<'_>, &mut Found) -> Result<String, Problem>,
}

/// Files are read in this order, so that a reader can use what earlier stages found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Settings,
    Nodes,
    Apps,
}

/// The first that recognises a file reads it.
static FORMATS: &[Format] = &[
    xml::FORMAT,
    rest::SCHEDULER,
    rest::NODES,
    rest::APPS,
    wrapped::SCHEDULER_CONF,
    wrapped::EMR,
    wrapped::CLOUDERA,
    wrapped::AMBARI,
    workloads::sls_jobs::FORMAT,
    workloads::synth::FORMAT,
    workloads::rumen::FORMAT,
    workloads::dynoyarn::FORMAT,
    workloads::sls_nodes::FORMAT,
    // A trace in JSON may mention properties too, so these come after the traces.
    wrapped::JSON,
    wrapped::YAML,
    lines::DOCKER,
    lines::PROPERTIES,
    // Any text with commas could be a table, so these come last.
    workloads::swim::FORMAT,
    workloads::table::FORMAT,
];

/// `None` for a scenario.
pub(crate) fn of(file: &File<'_>) -> Result<Option<&'static Format>, Problem> {
    if file.text.trim().is_empty()
        && "xml json jsonl yaml yml txt properties csv tsv".split(' ').any(|it| file.has_extension(it))
    {
        // An empty scenario is valid, but an empty XML file stops a ResourceManager, and an empty reply failed.
        return Err(ProblemKind::BadInput.because("This file is empty."));
    }
    if opens_as_scenario(file.text) {
        return Ok(None);
    }
    match FORMATS.iter().find(|format| (format.recognises)(file)) {
        None => foreign::refuse(file).map(|()| None),
        format => Ok(format),
    }
}
