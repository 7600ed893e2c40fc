//! What a text turns out to hold.

use std::cell::{LazyCell, OnceCell};
use std::rc::Rc;

use headroom_analysis::Palette;
use headroom_scenario::edit::{Document, EditError};
use headroom_scenario::{Field, Problem, Scenario, Section, Severity, Supplied, advise, catalog};
use headroom_scheduler::{Lineup, Scheduler};
use headroom_wasm::Parcel;

use super::Text;

/// A text, with or without mistakes.
#[derive(Clone)]
pub struct Checked {
    pub text: Text,
    pub problems: Vec<Problem>,
    /// A worker is still loading it. Until that is done, what is known of it is that of an earlier text.
    pub is_pending: bool,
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
    pub scenario: Scenario,
    /// The same, for workers.
    pub parcel: Rc<Parcel>,
    pub palette: Palette,
    scheduler: OnceCell<Scheduler>,
}

/// A text, and its cluster unless it has mistakes.
pub type Loaded = (Rc<Checked>, Option<Rc<Cluster>>);

impl Cluster {
    pub(super) fn new(text: Text, scenario: Scenario, parcel: Parcel, palette: Palette) -> Rc<Self> {
        Rc::new(Self { text, scenario, parcel: parcel.into(), palette, scheduler: OnceCell::new() })
    }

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
    pub fn of(text: Text) -> Loaded {
        let loaded = headroom_scenario::load(&text);
        let cluster = loaded.scenario.map(|mut scenario| {
            let (parcel, palette) = (Parcel::of(&mut scenario), Palette::of(&scenario));
            Cluster::new(text.clone(), scenario, parcel, palette)
        });
        (Self::new(text, loaded.problems, loaded.supplied).into(), cluster)
    }

    pub(super) fn new(text: Text, problems: Vec<Problem>, supplied: Supplied) -> Self {
        Self { text, problems, is_pending: false, parsed: Rc::default(), supplied }
    }

    /// The next text, while a worker loads it.
    pub(super) fn followed_by(&self, text: Text) -> Rc<Self> {
        Rc::new(Self { is_pending: true, ..Self::new(text, Vec::new(), self.supplied.clone()) })
    }

    /// What the worker has found of this text. It need not be parsed for the forms again.
    pub(super) fn settled_as(&self, found: Rc<Self>) -> Rc<Self> {
        if found.supplied == self.supplied {
            Self { parsed: self.parsed.clone(), ..Self::clone(&found) }.into()
        } else {
            found
        }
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
    ///
    /// A pending text keeps the problems of the one `shown` before it, or they would blink with each key.
    pub fn advised(self: &Rc<Self>, cluster: &Cluster, shown: &Self) -> Rc<Self> {
        if self.is_pending {
            return Self { problems: shown.problems_in(&self.text), ..Self::clone(self) }.into();
        }
        let Some(values) = self.values().filter(|_| cluster.text == self.text) else { return self.clone() };
        let (advice, mut advised) = (advise(&self.text, values, cluster.scheduler()), Self::clone(self));
        let notes = self.problems.partition_point(|problem| problem.severity() < Severity::Note);
        advised.problems.splice(notes..notes, advice);
        advised.into()
    }

    /// At their places in a text that differs by one stretch.
    fn problems_in(&self, edited: &str) -> Vec<Problem> {
        let kept = LazyCell::new(|| self.text.bytes().zip(edited.bytes()).take_while(|(old, new)| old == new).count());
        let place =
            |at: usize| if at <= *kept { at } else { (at + edited.len()).saturating_sub(self.text.len()).max(*kept) };
        let moved = |it: &Problem| it.clone().at(it.span.as_ref().map(|span| place(span.start)..place(span.end)));
        self.problems.iter().map(moved).collect()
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

// All else follows from the text, and from whether it has been loaded and advised.
impl PartialEq for Checked {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.text == other.text
                && (self.is_pending, self.problems.len()) == (other.is_pending, other.problems.len())
    }
}

impl PartialEq for Cluster {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}
