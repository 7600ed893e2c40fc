//! What a text turns out to hold.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use headroom_analysis::Palette;
use headroom_scenario::edit::{Document, EditError};
use headroom_scenario::{Field, Problem, Scenario, Section, Supplied, catalog};
use yew::AttrValue;

/// A text, with or without mistakes.
pub struct Checked {
    pub text: AttrValue,
    pub problems: Vec<Problem>,
    values: OnceCell<Option<Document>>,
    supplied: Supplied,
}

/// A text without mistakes, and what it describes.
pub struct Cluster {
    pub text: AttrValue,
    pub scenario: Arc<Scenario>,
    pub palette: Palette,
}

/// The part of a scenario that an edit touches. If that part was supplied, it must be written down first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Nodes,
    Queues,
    Apps,
    Other,
}

impl Part {
    pub fn of(field: &Field) -> Self {
        match field.section {
            Section::Nodes(_) => Self::Nodes,
            Section::App(_) | Section::Tasks(..) => Self::Apps,
            Section::Hadoop if catalog::resolve(&field.key).is_some_and(|found| found.queue.is_some()) => Self::Queues,
            _ => Self::Other,
        }
    }
}

type Change = Box<dyn FnOnce(&mut Document) -> Result<(), EditError>>;

impl Checked {
    pub fn of(text: AttrValue) -> (Rc<Self>, Option<Rc<Cluster>>) {
        let loaded = headroom_scenario::load(&text);
        let cluster = loaded.scenario.map(|scenario| {
            Rc::new(Cluster { text: text.clone(), palette: Palette::of(&scenario), scenario: scenario.into() })
        });
        (Rc::new(Self { text, problems: loaded.problems, values: OnceCell::new(), supplied: loaded.supplied }), cluster)
    }

    /// What the forms show: the text and all that was supplied. `None` if the text is not TOML.
    pub fn values(&self) -> Option<&Document> {
        let read = || {
            let mut values = Document::parse(&self.text).ok()?;
            values.write_supplied(&self.supplied);
            Some(values)
        };
        self.values.get_or_init(read).as_ref()
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The text after an edit of `part`, or the reason why it cannot be made.
    pub fn edited(&self, part: Part, change: Change) -> Result<String, String> {
        let mut document = Document::parse(&self.text).map_err(|problem| problem.to_string())?;
        let if_touched = |which, supplied: &Option<String>| supplied.clone().filter(|_| part == which);
        document.write_supplied(&Supplied {
            nodes: if_touched(Part::Nodes, &self.supplied.nodes),
            queues: if_touched(Part::Queues, &self.supplied.queues),
            apps: if_touched(Part::Apps, &self.supplied.apps),
        });
        change(&mut document).map_err(|refusal| refusal.to_string())?;
        Ok(document.to_string())
    }
}

// All else follows from the text.
impl PartialEq for Checked {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}

impl PartialEq for Cluster {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}
