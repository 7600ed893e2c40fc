//! One scenario from several files: Hadoop's XML, other scenarios, and overrides on top.
//!
//! Only settings that concern scheduling are taken from XML, so addresses and passwords stay behind.

mod configuration;
mod origins;
mod xml;

use serde::{Deserialize, Serialize};

use self::configuration::Configuration;
use self::origins::{Layer, Origin};
use self::xml::XmlProperty;
use crate::catalog::SCHEDULER_PREFIX;
use crate::edit::{Document, List, Override};
use crate::problem::Problems;
use crate::{Field, Problem, ProblemKind, Section, Supplied, limits, load};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// For messages, and to tell capacity-scheduler.xml from yarn-site.xml.
    pub name: String,
    pub text: String,
}

/// A problem whose span is in one of the sources.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placed {
    /// An index into [`Merged::sources`].
    pub source: Option<usize>,
    pub problem: Problem,
}

#[derive(Clone, Debug, Default)]
pub struct Merged {
    /// The scenario, still to be [loaded](load). `None` if a source could not be read.
    pub text: Option<String>,
    /// Those found while reading. `load` finds the rest.
    pub problems: Vec<Placed>,
    /// What was taken from XML and what was left, in a sentence.
    pub summary: Option<String>,
    /// The files, then the overrides.
    pub sources: Vec<Source>,
    /// Whether a source is a capacity-scheduler.xml, in which Hadoop needs a queue tree.
    pub has_scheduler_file: bool,
    /// Empty while the text is that of the only source.
    layers: Vec<Layer>,
}

/// Whether a text is XML, and so must go through [`merge`].
pub fn is_importable(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('<') && !crate::link::is_link(text)
}

/// Later values replace earlier ones, and later lists are appended.
///
/// The XML files make one configuration, in which capacity-scheduler.xml wins as it does in Hadoop. That takes its turn
/// where the last of them stands.
pub fn merge(sources: &[Source]) -> Merged {
    let mut merged = Merged { sources: sources.to_vec(), ..Merged::default() };
    for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.text.trim().is_empty()) {
        // An empty scenario is valid, but an empty XML file stops a ResourceManager.
        let is_xml = source.name.to_ascii_lowercase().ends_with(".xml");
        merged.report(
            index,
            if is_xml { ProblemKind::BadInput } else { ProblemKind::Doubtful }.because("This file is empty."),
        );
    }
    let text = match sources {
        [only] if !is_importable(&only.text) => only.text.clone(),
        _ => merged.combine(sources).to_string(),
    };
    merged.text = Some(text).filter(|_| !merged.has_errors());
    merged
}

impl Merged {
    /// Points a problem that `load` found in the merged text at the source that it came from.
    pub fn place(&self, problem: Problem) -> Placed {
        if self.layers.is_empty() {
            return Placed { source: problem.span.as_ref().map(|_| 0), problem };
        }
        let origin =
            problem.field.as_ref().and_then(|field| self.layers.iter().rev().find_map(|layer| layer.find(field)));
        let (source, span) = origin.map(|at| (at.source, if problem.is_error() { at.value } else { at.key })).unzip();
        Placed { source, problem: problem.at(span) }
    }

    /// Applies each `KEY=VALUE` in turn. One that names a supplied part has that part written out first.
    pub fn apply_overrides(&mut self, overrides: &[String]) {
        let Some(text) = self.text.take_if(|_| !overrides.is_empty()) else { return };
        let parsed = if self.layers.is_empty() { self.read_scenario(0, None) } else { Document::parse(&text).ok() };
        let Some(mut document) = parsed else { return };
        for text in overrides {
            let (source, span) = (self.sources.len(), 0..text.len());
            self.sources.push(Source { name: "--set".into(), text: text.clone() });
            let applied = Override::parse(text).and_then(|change| {
                self.supply(&mut document, change.part());
                document.apply(&change)
            });
            match applied {
                Ok(fields) => {
                    let origin = Origin { source, key: span.clone(), value: span };
                    self.layers.push(Layer::Fields(fields.into_iter().map(|field| (field, origin.clone())).collect()));
                }
                Err(error) => self.report(source, ProblemKind::BadInput.because(error.to_string()).at(span)),
            }
        }
        self.text = Some(document.to_string()).filter(|_| !self.has_errors());
    }

    fn has_errors(&self) -> bool {
        self.problems.iter().any(|placed| placed.problem.is_error())
    }

    fn report(&mut self, source: usize, problem: Problem) {
        self.problems.push(Placed { source: Some(source), problem });
    }

    fn supply(&mut self, document: &mut Document, part: &str) {
        let is_written = match part {
            "nodes" => document.count(List::Nodes) > 0,
            "apps" => document.count(List::Apps) > 0,
            "queues" => document.queues().len() > 1,
            _ => true,
        };
        if is_written {
            return;
        }
        let loaded = load(&document.to_string());
        let Supplied { nodes, queues, apps } = loaded.supplied;
        document.write_supplied(&Supplied {
            nodes: nodes.filter(|_| part == "nodes"),
            queues: queues.filter(|_| part == "queues"),
            apps: apps.filter(|_| part == "apps"),
        });
        let notices = loaded.problems.into_iter().filter(|problem| {
            problem.kind == ProblemKind::Supplied && problem.field == Some(Field::new(Section::Top, part))
        });
        self.problems.extend(notices.map(|problem| Placed { source: None, problem }));
    }

    fn combine(&mut self, sources: &[Source]) -> Document {
        let last_xml = sources.iter().rposition(|source| is_importable(&source.text));
        let mut document: Option<Document> = None;
        for (index, source) in sources.iter().enumerate() {
            if Some(index) == last_xml {
                let empty = || Document::parse(&format!("version = {}\n", limits::VERSION)).unwrap_or_default();
                self.import_xml(sources, document.get_or_insert_with(empty));
            } else if !is_importable(&source.text) {
                match (self.read_scenario(index, document.as_ref()), &mut document) {
                    (Some(next), Some(document)) => document.merge(next),
                    (next, None) => document = next,
                    (None, _) => {}
                }
            }
        }
        document.unwrap_or_default()
    }

    fn read_scenario(&mut self, source: usize, earlier: Option<&Document>) -> Option<Document> {
        let text = self.sources[source].text.clone();
        let document = Document::parse(&text).map_err(|problem| self.report(source, problem)).ok()?;
        let after = [List::Nodes, List::Apps, List::Events, List::Workloads, List::Variants]
            .map(|list| earlier.map_or(0, |earlier| earlier.count(list)));
        self.layers.extend(toml_edit::Document::parse(text).map(Box::new).map(|toml| Layer::Scenario {
            source,
            toml,
            after,
        }));
        Some(document)
    }

    fn import_xml(&mut self, sources: &[Source], document: &mut Document) {
        let mut files = Vec::new();
        for (index, source) in sources.iter().enumerate().filter(|(_, source)| is_importable(&source.text)) {
            match xml::read(&source.text) {
                Ok(file) => files.push((is_scheduler_file(&source.name, &file.properties), index, file)),
                Err(problem) => self.report(index, problem),
            }
        }
        let names =
            || files.iter().flat_map(|(_, index, file)| file.properties.iter().map(move |it| (*index, &it.name)));
        if let Some((index, _)) = names().next().filter(|_| !names().any(|(_, name)| name.starts_with("yarn."))) {
            let problem = ProblemKind::BadInput.because("This Hadoop configuration holds no setting of YARN.");
            self.report(
                index,
                problem.with_hint("Headroom reads capacity-scheduler.xml and yarn-site.xml.".to_owned()),
            );
        }

        files.sort_by_key(|&(is_scheduler_file, ..)| is_scheduler_file);
        let mut configuration = Configuration::default();
        for (is_scheduler_file, index, file) in files {
            self.has_scheduler_file |= is_scheduler_file;
            let mut problems = Problems::default();
            file.warnings.into_iter().for_each(|warning| problems.push(warning));
            configuration.add(index, file.properties, &mut problems);
            problems.finish().into_iter().for_each(|problem| self.report(index, problem));
        }
        let mut problems = Problems::default();
        self.summary = Some(configuration.write(document, &mut problems));
        self.layers.push(Layer::Fields(configuration.origins));
        for problem in problems.finish() {
            self.problems.push(self.place(problem));
        }
    }
}

/// A yarn-site.xml may hold some of the scheduler's keys too, so the name helps where the content is thin.
fn is_scheduler_file(name: &str, properties: &[XmlProperty]) -> bool {
    let own = || properties.iter().filter_map(|property| property.name.strip_prefix(SCHEDULER_PREFIX));
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    match (file_name.contains("capacity-scheduler"), file_name.contains("yarn-site")) {
        (false, false) => own().any(|key| key.starts_with("root.")) && 2 * own().count() > properties.len(),
        (is_named_so, _) => is_named_so,
    }
}
