//! One scenario from several sources with overrides on top, and the way back from a problem to its source.

mod origins;
mod settings;

use std::collections::HashMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use self::origins::Layer;
pub use self::origins::Origin;
pub use self::settings::concerns_scheduling;
use crate::edit::{Document, List, Override};
use crate::load::{beyond_mending, check_toml_size};
use crate::{Field, Problem, ProblemKind, Section, Supplied, load};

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
    /// The files, then the overrides.
    pub sources: Vec<Source>,
    /// Empty while the text is that of the only source.
    layers: Vec<Layer>,
}

/// Whether a text is a scenario by its first line that says anything. For any other, the importer decides.
pub fn opens_as_scenario(text: &str) -> bool {
    const OPENINGS: &str = "version duration release nodes apps events queues labels workloads variants policy";
    const TABLES: &str = "hadoop scheduler preemption traces expect sweep lesson ghost";
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start);
    lines.find(|line| !line.is_empty() && !line.starts_with('#')).is_none_or(|line| {
        let key = line.trim_start_matches('[').split(['.', ']', '=']).next().unwrap_or_default().trim();
        let is_among = |keys: &str| keys.split(' ').any(|known| known == key);
        is_among(OPENINGS) || line.starts_with('[') && is_among(TABLES)
    })
}

impl Merged {
    /// Nothing is merged yet.
    pub fn of(sources: &[Source]) -> Self {
        Self { sources: sources.to_vec(), ..Self::default() }
    }

    /// One scenario, ready for overrides.
    pub fn of_scenario(text: &str) -> Self {
        Self { text: Some(text.into()), ..Self::of(&[Source { name: String::new(), text: text.into() }]) }
    }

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
        self.finish(document.to_string());
    }

    fn has_errors(&self) -> bool {
        self.problems.iter().any(|placed| placed.problem.is_error())
    }

    pub fn report(&mut self, source: usize, problem: Problem) {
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

    /// Merges one of the sources into `document`, or makes it that.
    pub fn add_scenario(&mut self, source: usize, document: &mut Option<Document>) {
        match (self.read_scenario(source, document.as_ref()), document) {
            (Some(next), Some(document)) => document.merge(next),
            (next, document @ None) => *document = next,
            (None, _) => {}
        }
    }

    /// Notes where fields that were written into the scenario came from. An empty key stands for a whole entry.
    pub fn add_origins(&mut self, origins: HashMap<Field, Origin>) {
        self.layers.push(Layer::Fields(origins));
    }

    /// Takes this for the scenario, unless a source could not be read or it is too large.
    pub fn finish(&mut self, text: String) {
        if let Err(problem) = check_toml_size(&text) {
            let message = format!("The scenario that this input makes is too large. {}", problem.message);
            self.problems.push(Placed { source: None, problem: Problem { message, ..problem } });
        }
        self.text = Some(text).filter(|_| !self.has_errors());
    }

    fn read_scenario(&mut self, source: usize, earlier: Option<&Document>) -> Option<Document> {
        let text = self.sources[source].text.clone();
        if let Some(errors) = beyond_mending(&text) {
            errors.into_iter().for_each(|error| self.report(source, error));
            return None;
        }
        let document = Document::parse(&text).map_err(|problem| self.report(source, problem)).ok()?;
        let after = [List::Nodes, List::Apps, List::Events, List::Workloads, List::Variants]
            .map(|list| earlier.map_or(0, |earlier| earlier.count(list)));
        self.layers.push(Layer::Scenario { source, text, parsed: OnceLock::new(), after });
        Some(document)
    }
}
