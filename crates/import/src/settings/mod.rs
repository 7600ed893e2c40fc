//! Configuration files in any form, as the one configuration that Hadoop makes of them.

pub(crate) mod lines;
mod placing;
mod variables;
pub(crate) mod wrapped;
pub(crate) mod xml;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use headroom_scenario::catalog::{self, SCHEDULER_PREFIX, queue};
use headroom_scenario::merge::{Origin, Placed, concerns_scheduling};
use headroom_scenario::{Field, Problem, ProblemKind, limits, quoted};

pub(crate) use self::placing::is_scheduler_file;
pub(crate) use self::variables::is_public;
use crate::file::File;
use crate::found::Found;

/// A property as one file has it.
pub(crate) struct Entry {
    pub name: String,
    /// Hadoop takes an empty value for none.
    pub value: Option<String>,
    /// Later files cannot replace it.
    pub is_final: bool,
    pub name_span: Range<usize>,
    pub value_span: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Configuration {
    /// Files that wait for their turn, each with whether it is the scheduler's own.
    unsettled: Vec<(bool, usize, Vec<Entry>)>,
    names: Vec<String>,
    values: HashMap<String, (String, Origin)>,
    finals: HashSet<String>,
    pub has_scheduler_file: bool,
    /// A file whose settings go on top of the capacity-scheduler.xml that Hadoop ships.
    pub overlay: Option<usize>,
}

/// Adds a file's properties, and says how many count.
fn add(file: &File<'_>, entries: Vec<Entry>, found: &mut Found) -> Result<String, Problem> {
    if entries.len() > limits::PROPERTIES {
        return Err(limits::too_many_in("A file", limits::PROPERTIES, "properties"));
    }
    if !entries.is_empty() && !entries.iter().any(|entry| entry.name.starts_with("yarn.")) {
        return Err(match entries.iter().find(|entry| entry.name.starts_with("mapred.capacity-scheduler.")) {
            Some(entry) => ProblemKind::BadInput
                .because("This file is for the scheduler of Hadoop 1 (MRv1), not for YARN.")
                .with_hint("YARN's keys start with `yarn.scheduler.capacity.`".to_owned())
                .at(entry.name_span.clone()),
            None => nothing_of_yarn(),
        });
    }
    placing::doubts(file.name, &entries).into_iter().for_each(|doubt| found.report(doubt));
    let (mut taken, mut queues) = (0, 0);
    for entry in entries.iter().filter(|entry| concerns_scheduling(&entry.name)) {
        let setting = catalog::resolve(&entry.name).map(|known| known.setting);
        found.quote(entry.name_span.clone());
        if setting.is_some_and(|setting| !setting.key.ends_with('*')) {
            found.quote(entry.value_span.clone());
        }
        taken += 1;
        if setting == Some(&queue::CHILDREN) {
            queues += entry.value.iter().flat_map(|list| list.split(',')).filter(|it| !it.trim().is_empty()).count();
        }
        if queues > limits::QUEUES {
            return Err(limits::too_many(limits::QUEUES, "queues").at(entry.name_span.clone()));
        }
    }
    let read = format!("Settings that bear on scheduling: {taken} of {}.", entries.len());
    found.settings.unsettled.push((is_scheduler_file(file.name, &entries), found.source, entries));
    Ok(if queues > 0 { format!("{read} Queues listed: {queues}.") } else { read })
}

fn nothing_of_yarn() -> Problem {
    let problem = ProblemKind::BadInput.because("This Hadoop configuration holds no setting of YARN.");
    problem.with_hint("Headroom reads what is in capacity-scheduler.xml and yarn-site.xml.".to_owned())
}

impl Configuration {
    /// capacity-scheduler.xml is read last, and so wins, as it does in Hadoop.
    pub fn settle(&mut self) -> Vec<Placed> {
        let mut files = std::mem::take(&mut self.unsettled);
        files.sort_by_key(|&(is_scheduler_file, ..)| is_scheduler_file);
        let mut doubts = Vec::new();
        for (_, source, entries) in files {
            let problems = entries.into_iter().filter_map(|entry| self.set(source, entry));
            doubts.extend(problems.map(|problem| Placed { source: Some(source), problem }));
        }
        doubts
    }

    fn set(&mut self, source: usize, entry: Entry) -> Option<Problem> {
        let Entry { name, value, is_final, name_span, value_span } = entry;
        let is_fixed = self.finals.contains(&name);
        if is_final {
            self.finals.insert(name.clone());
        }
        let (value, earlier) = (value?, self.values.get(&name));
        let differs = earlier.is_some_and(|(earlier, _)| earlier.trim() != value.trim());
        let doubt = ((differs || is_fixed && earlier.is_none()) && concerns_scheduling(&name)).then(|| {
            let fate = match is_fixed {
                true => "was set earlier and marked final, so this value has no effect.",
                false => "was set earlier too. This value replaces that one.",
            };
            ProblemKind::Doubtful.because(format!("{} {fate}", quoted(&name))).at(value_span.clone())
        });
        if !is_fixed {
            self.names.extend(earlier.is_none().then(|| name.clone()));
            self.values.insert(name, (value, Origin { source, key: name_span, value: value_span }));
        }
        doubt
    }

    /// Sets what no configuration file has set, from what a file implies at some offset. Tells whether it did.
    pub fn infer(&mut self, name: String, value: impl ToString, (source, at): (usize, usize)) -> bool {
        let is_free = !self.values.contains_key(&name);
        let (value, name_span, value_span) = (Some(value.to_string()), at..at, at..at);
        is_free && self.set(source, Entry { name, value, is_final: false, name_span, value_span }).is_none()
    }

    pub fn has_queues(&self) -> bool {
        self.values.contains_key(&queue::CHILDREN.of_queue("root").key)
    }

    /// Fills in the one queue that Hadoop ships, as far as an overlay builds on it. Returns that file if it did.
    pub fn complete_overlay(&mut self) -> Option<usize> {
        let (source, root) = (self.overlay?, format!("{SCHEDULER_PREFIX}root."));
        self.names.iter().find(|name| name.starts_with(&root))?;
        let children = queue::CHILDREN.of_queue("root").key;
        self.infer(children.clone(), "default", (source, 0));
        self.get(&children)?.split(',').find(|name| name.trim() == "default")?;
        self.infer(queue::CAPACITY.of_queue("root.default").key, 100, (source, 0)).then_some(source)
    }

    pub fn get(&self, name: &str) -> Option<String> {
        Some(self.expand(name, &self.values.get(name)?.0, &mut { limits::FILE_BYTES }).0)
    }

    /// Every property as it is written, with its file, in the order in which they were first set.
    fn written(&self) -> impl Iterator<Item = (&str, &str, &Origin)> {
        self.names.iter().map(|name| (name, &self.values[name])).map(|(name, (value, at))| (&**name, &**value, at))
    }

    /// The properties that concern scheduling, with their `${variables}` filled in, and where each was written.
    pub fn scheduling(&self, problems: &mut Vec<Problem>) -> (Vec<(String, String)>, HashMap<Field, Origin>) {
        let (mut kept, mut origins) = (Vec::new(), HashMap::new());
        let mut room = limits::FILE_BYTES;
        for (name, written, origin) in self.written().filter(|(name, ..)| concerns_scheduling(name)) {
            let (value, problem) = self.expand(name, written, &mut room);
            let problem = problem
                .filter(|it| problems.len() < limits::PROBLEMS && (it.is_error() || catalog::resolve(name).is_some()));
            problems.extend(problem.map(|problem| problem.about(Field::property(name))));
            origins.insert(Field::property(name), origin.clone());
            kept.push((name.into(), value));
        }
        (kept, origins)
    }

    fn expand(&self, name: &str, written: &str, room: &mut usize) -> (String, Option<Problem>) {
        variables::expand(name, written, |variable| Some(self.values.get(variable)?.0.as_str()), room)
    }
}
