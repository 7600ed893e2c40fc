//! YAML as a tree. An alias is not followed, so a small file cannot grow into a large one.

use std::borrow::Cow;

use headroom_scenario::limits::{FILE_DEPTH, FILE_VALUES};
use headroom_scenario::{Problem, ProblemKind};
use saphyr_parser::{Event, Parser};

use super::{Tree, too_deep, too_many};
use crate::file::File;

/// A mapping or a list that has not ended yet.
#[derive(Default)]
struct Open<'a> {
    tree: Tree<'a>,
    is_mapping: bool,
    /// The key that waits for its value.
    key: Option<Cow<'a, str>>,
}

pub(super) fn read<'a>(file: &File<'a>) -> Result<Vec<Tree<'a>>, Problem> {
    let lines: Vec<_> = [0].into_iter().chain(file.text.match_indices('\n').map(|(end, _)| end + 1)).collect();
    let start_of = |line: usize| lines[line.clamp(1, lines.len()) - 1];
    let (mut open, mut outer) = (Open::default(), Vec::new());
    for (count, event) in Parser::new_from_str(&with_quotes_indented(file.text)).enumerate() {
        let (event, span) = event.map_err(|error| {
            let at = start_of(error.marker().line());
            // What follows a colon or a quote may be the file's own text.
            let cause = error.info().split([':', '`', '\'']).next().unwrap_or_default();
            ProblemKind::BadInput.because(format!("This is not valid YAML: {}.", cause.trim_end())).at(at..at)
        })?;
        let at = start_of(span.start.line());
        if outer.len() > FILE_DEPTH || count > FILE_VALUES {
            return Err(if count > FILE_VALUES { too_many() } else { too_deep() }.at(at..at));
        }
        match event {
            Event::Scalar(key, ..) if open.is_mapping && open.key.is_none() => open.key = Some(key.into_owned().into()),
            Event::Scalar(text, _, _, tag) if tag.as_ref().is_none_or(|tag| tag.is_yaml_core_schema()) => {
                open.add(Tree { at, text: Some(text.into_owned().into()), ..Tree::default() });
            }
            // In JSON too, a template's function is an object in the place of a value.
            Event::Scalar(..) | Event::Alias(_) => {
                open.add(Tree { at, children: vec![Tree::default()], ..Tree::default() });
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                let inner = Open { tree: Tree { at, ..Tree::default() }, is_mapping, key: None };
                outer.push(std::mem::replace(&mut open, inner));
            }
            Event::MappingEnd | Event::SequenceEnd => {
                let ended = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                if ended.is_mapping { open.add(ended.tree) } else { open.add_all(ended.tree.children) }
            }
            _ => {}
        }
    }
    Ok(open.tree.children)
}

/// CloudFormation lets a quoted value go on at the margin, and the standard does not. The lines keep their numbers.
fn with_quotes_indented(text: &str) -> String {
    let (mut indented, mut depth) = (String::new(), None);
    for line in text.split_inclusive('\n') {
        indented.extend(std::iter::repeat_n(' ', depth.unwrap_or(0)).chain(line.chars()));
        if (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1 {
            let opens = depth.is_none() && !line.trim_start().starts_with('#');
            depth = line.find(": \"").filter(|&at| opens && at < FILE_DEPTH);
        }
    }
    indented
}

impl<'a> Open<'a> {
    fn add(&mut self, tree: Tree<'a>) {
        self.tree.children.push(Tree { key: self.key.take().unwrap_or_default(), ..tree });
    }

    fn add_all(&mut self, items: Vec<Tree<'a>>) {
        // Each item gets a copy, and no key that matters is long.
        let key = self.key.take().filter(|key| key.len() < 256).unwrap_or_default();
        self.tree.children.extend(items.into_iter().map(|item| Tree { key: key.clone(), ..item }));
    }
}
