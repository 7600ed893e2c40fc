//! What a text turns out to hold.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use headroom_analysis::Palette;
use headroom_scenario::edit::{Document, EditError};
use headroom_scenario::{Field, Problem, Scenario, Section, Severity, Supplied, advise, catalog};
use headroom_scheduler::{Lineup, Scheduler};

use super::Text;

/// A text, with or without mistakes.
#[derive(Clone)]
pub struct Checked {
    pub text: Text,
    pub problems: Vec<Problem>,
    parsed: Rc<OnceCell<Parsed>>,
    supplied: Supplied,
}

/// A text as the forms read it, which is worked out once for all of them and for the next edit.
struct Parsed {
    written: Result<Document, String>,
    /// With all that was supplied, if anything was.
    completed: Option<Document>,
    queues: OnceCell<Rc<[String]>>,
}

/// A text without mistakes, and what it describes.
pub struct Cluster {
    pub text: Text,
    pub scenario: Arc<Scenario>,
    pub palette: Palette,
    scheduler: OnceCell<Scheduler>,
}

impl Cluster {
    /// As it is just before time 0, which tells what each queue comes to.
    pub fn scheduler(&self) -> &Scheduler {
        self.scheduler.get_or_init(|| self.scenario.scheduler_with(Lineup::BASIC))
    }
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
    pub fn of(text: Text) -> (Rc<Self>, Option<Rc<Cluster>>) {
        let loaded = headroom_scenario::load(&text);
        let cluster = loaded.scenario.map(|scenario| {
            let palette = Palette::of(&scenario);
            Rc::new(Cluster { text: text.clone(), palette, scenario: scenario.into(), scheduler: OnceCell::new() })
        });
        (Rc::new(Self { text, problems: loaded.problems, parsed: Rc::default(), supplied: loaded.supplied }), cluster)
    }

    /// What the forms show: the text and all that was supplied. `None` if the text is not TOML.
    pub fn values(&self) -> Option<&Document> {
        self.parsed().completed.as_ref().or(self.parsed().written.as_ref().ok())
    }

    /// The paths of those values' queues, root first and each parent before its children.
    pub fn queues(&self) -> Rc<[String]> {
        self.parsed().queues.get_or_init(|| self.values().map(Document::queues).unwrap_or_default().into()).clone()
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let written = Document::parse(&self.text).map_err(|problem| problem.to_string());
            let Supplied { nodes, queues, apps } = &self.supplied;
            let mut completed = written.as_ref().ok().filter(|_| [nodes, queues, apps] != [&None; 3]).cloned();
            completed.iter_mut().for_each(|document| document.write_supplied(&self.supplied));
            Parsed { written, completed, queues: OnceCell::new() }
        })
    }

    /// With the warnings that loading leaves out. `cluster` is the last one without mistakes.
    pub fn advised(self: &Rc<Self>, cluster: &Cluster) -> Rc<Self> {
        let Some(values) = self.values().filter(|_| cluster.text == self.text) else { return self.clone() };
        let (advice, mut advised) = (advise(&self.text, values, cluster.scheduler()), Self::clone(self));
        let notes = self.problems.partition_point(|problem| problem.severity() < Severity::Note);
        advised.problems.splice(notes..notes, advice);
        advised.into()
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The text after an edit of `part`, or the reason why it cannot be made.
    pub fn edited(&self, part: Part, change: Change) -> Result<String, String> {
        let mut document = self.parsed().written.clone()?;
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

// All else follows from the text, and from whether it has been advised.
impl PartialEq for Checked {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text && self.problems.len() == other.problems.len()
    }
}

impl PartialEq for Cluster {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}
