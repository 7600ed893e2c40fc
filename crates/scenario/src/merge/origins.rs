//! Where each field of a merged scenario came from.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use toml_edit::Item;

use crate::edit::{properties, tree};
use crate::{Field, Section};

#[derive(Clone, Debug)]
pub struct Origin {
    pub source: usize,
    pub key: Range<usize>,
    pub value: Range<usize>,
}

/// What one step of a merge contributed.
#[derive(Clone, Debug)]
pub(super) enum Layer {
    /// From an imported file or an override.
    Fields(HashMap<Field, Origin>),
    Scenario {
        source: usize,
        text: String,
        /// With its spans, once a problem needs them.
        parsed: OnceLock<Option<Box<toml_edit::Document<String>>>>,
        /// How many node groups, apps, events, workloads and variants came before its own.
        after: [usize; 5],
    },
}

impl Layer {
    pub fn find(&self, field: &Field) -> Option<Origin> {
        match self {
            Self::Fields(origins) => {
                let entry = match field.section {
                    Section::Tasks(app, _) => Section::App(app),
                    ref other => other.clone(),
                };
                origins.get(field).or_else(|| origins.get(&Field::new(entry, ""))).cloned()
            }
            Self::Scenario { source, text, parsed, after } => {
                let toml =
                    parsed.get_or_init(|| toml_edit::Document::parse(text.clone()).ok().map(Box::new)).as_ref()?;
                let span = span_in(toml.as_item(), field, *after)?;
                Some(Origin { source: *source, key: span.clone(), value: span })
            }
        }
    }
}

fn span_in(root: &Item, field: &Field, [nodes, apps, events, classes, variants]: [usize; 5]) -> Option<Range<usize>> {
    let section = match field.section {
        Section::Hadoop => return properties::find(root, &field.key)?.span(),
        Section::Top => return root.get(&field.key)?.span(),
        Section::Label(_) | Section::Policy => field.section.clone(),
        Section::Workload(index) => Section::Workload(index.checked_sub(classes)?),
        Section::WorkloadTasks(class, index) => Section::WorkloadTasks(class.checked_sub(classes)?, index),
        Section::Variant(index) => Section::Variant(index.checked_sub(variants)?),
        Section::Nodes(index) => Section::Nodes(index.checked_sub(nodes)?),
        Section::App(index) => Section::App(index.checked_sub(apps)?),
        Section::Tasks(app, index) => Section::Tasks(app.checked_sub(apps)?, index),
        Section::Event(index) => Section::Event(index.checked_sub(events)?),
    };
    let section = tree::section(root, &section)?;
    tree::descend(section, &field.key.split('.').collect::<Vec<_>>()).and_then(Item::span).or(section.span())
}
