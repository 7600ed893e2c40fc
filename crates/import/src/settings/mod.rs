//! Configuration files in any form, as the one configuration that Hadoop makes of them.

pub(crate) mod xml;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use headroom_scenario::catalog::SCHEDULER_PREFIX;
use headroom_scenario::merge::{Origin, Placed, concerns_scheduling};
use headroom_scenario::{Field, Problem, ProblemKind, limits, quoted};

use crate::file::File;
use crate::found::Found;

/// Hadoop gives up on a value after this many.
const SUBSTITUTIONS: usize = 20;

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
}

/// Adds a file's properties, and says how many count.
pub(crate) fn add(file: &File<'_>, entries: Vec<Entry>, found: &mut Found) -> Result<String, Problem> {
    if !entries.is_empty() && !entries.iter().any(|entry| entry.name.starts_with("yarn.")) {
        let problem = ProblemKind::BadInput.because("This Hadoop configuration holds no setting of YARN.");
        return Err(problem.with_hint("Headroom reads capacity-scheduler.xml and yarn-site.xml.".to_owned()));
    }
    let (all, taken) = (entries.len(), entries.iter().filter(|entry| concerns_scheduling(&entry.name)).count());
    found.settings.unsettled.push((is_scheduler_file(file.name, &entries), found.source, entries));
    Ok(format!("Settings that bear on scheduling: {taken} of {all}."))
}

/// A yarn-site.xml may hold some of the scheduler's keys too, so the name helps where the content is thin.
fn is_scheduler_file(name: &str, entries: &[Entry]) -> bool {
    let own = || entries.iter().filter_map(|entry| entry.name.strip_prefix(SCHEDULER_PREFIX));
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    match (file_name.contains("capacity-scheduler"), file_name.contains("yarn-site")) {
        (false, false) => own().any(|key| key.starts_with("root.")) && 2 * own().count() > entries.len(),
        (is_named_so, _) => is_named_so,
    }
}

impl Configuration {
    /// capacity-scheduler.xml is read last, and so wins, as it does in Hadoop.
    pub fn settle(&mut self) -> Vec<Placed> {
        let mut files = std::mem::take(&mut self.unsettled);
        files.sort_by_key(|&(is_scheduler_file, ..)| is_scheduler_file);
        let mut doubts = Vec::new();
        for (is_scheduler_file, source, entries) in files {
            self.has_scheduler_file |= is_scheduler_file;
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
        let doubt = (differs && concerns_scheduling(&name)).then(|| {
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

    pub fn get(&self, name: &str) -> Option<String> {
        self.expand(&self.values.get(name)?.0, &mut { limits::FILE_BYTES })
    }

    /// The properties that concern scheduling, with their `${variables}` filled in, and where each was written.
    pub fn scheduling(&self, problems: &mut Vec<Problem>) -> (Vec<(String, String)>, HashMap<Field, Origin>) {
        let (mut kept, mut origins) = (Vec::new(), HashMap::new());
        let mut room = limits::FILE_BYTES;
        for name in self.names.iter().filter(|name| concerns_scheduling(name)) {
            let (written, origin) = &self.values[name];
            origins.insert(Field::property(name), origin.clone());
            match self.expand(written, &mut room) {
                Some(value) => kept.push((name.clone(), value)),
                None if problems.len() < limits::PROBLEMS => {
                    let message = format!("The variables in {} nest too deeply, or are too long.", quoted(name));
                    problems.push(ProblemKind::BadInput.because(message).about(Field::property(name)));
                }
                None => {}
            }
        }
        (kept, origins)
    }

    /// As in Hadoop, an unknown variable stays as it is. The ResourceManager's environment counts as empty.
    fn expand(&self, written: &str, room: &mut usize) -> Option<String> {
        let mut value = written.to_owned();
        for _ in 0..SUBSTITUTIONS {
            let Some((start, name)) = first_variable(&value) else { return Some(value) };
            let fallback =
                name.strip_prefix("env.").and_then(|name| name.split_once('-')).map(|(_, fallback)| fallback);
            let replacement = fallback.or_else(|| Some(self.values.get(name)?.0.as_str()));
            let Some(replacement) = replacement else { return Some(value) };
            if replacement.contains(&format!("${{{name}}}")) {
                return Some(written.into());
            }
            *room = room.checked_sub(replacement.len())?;
            value = [&value[..start], replacement, &value[start + name.len() + "${}".len()..]].concat();
        }
        None
    }
}

/// Where the first innermost `${name}` starts, and the name.
fn first_variable(value: &str) -> Option<(usize, &str)> {
    value.match_indices("${").find_map(|(start, opening)| {
        let rest = &value[start + opening.len()..];
        let end = rest.find(['}', '$', ' ']).filter(|&end| end > 0 && rest[end..].starts_with('}'))?;
        Some((start, &rest[..end]))
    })
}
