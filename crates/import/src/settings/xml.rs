//! One of Hadoop's XML configuration files, or some `<property>` elements out of one.

use std::ops::Range;

use headroom_scenario::merge::concerns_scheduling;
use headroom_scenario::{Problem, ProblemKind, quoted};
use roxmltree::Node;

use super::Entry;
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::tree::markup::{self, text_of};

pub(crate) const FORMAT: Format = Format {
    name: "Hadoop XML",
    stage: Stage::Settings,
    recognises: |file| matches!(file.root_element(), Some("configuration" | "property")),
    read,
};

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let (entries, doubts) = entries(file.text)?;
    doubts.into_iter().for_each(|doubt| found.report(doubt));
    let is_whole = file.root_element() == Some("configuration");
    found.settings.has_scheduler_file |= is_whole && super::is_scheduler_file(file.name, &entries);
    super::add(file, entries, found)
}

/// The properties, and warnings about them.
pub(crate) fn entries(text: &str) -> Result<(Vec<Entry>, Vec<Problem>), Problem> {
    const OPENING: &str = "<configuration>";
    if markup::root_name(text) != Some("property") || text.trim_start().starts_with("<?xml") {
        return of_document(text);
    }
    let back = |span: Range<usize>| {
        let [start, end] = [span.start, span.end].map(|at| at.saturating_sub(OPENING.len()).min(text.len()));
        start..end
    };
    let moved = |problem: Problem| Problem { span: problem.span.map(back), ..problem };
    let (mut entries, doubts) = of_document(&format!("{OPENING}{text}</configuration>")).map_err(moved)?;
    for entry in &mut entries {
        (entry.name_span, entry.value_span) = (back(entry.name_span.clone()), back(entry.value_span.clone()));
    }
    Ok((entries, doubts.into_iter().map(moved).collect()))
}

fn of_document(text: &str) -> Result<(Vec<Entry>, Vec<Problem>), Problem> {
    let document = markup::parse(text)?;
    let (mut entries, mut doubts) = (Vec::new(), Vec::new());
    for node in elements(document.root_element()) {
        if node.tag_name().name() == "include" {
            let doubt = ProblemKind::Doubtful.because("This file includes another, which Headroom does not open.");
            doubts.push(doubt.with_hint("Give that file too.".to_owned()).at(opening(node)));
        } else if let Some(entry) = entry(node) {
            let is_template = parts(node, "value").any(|value| value.first_element_child().is_some());
            if is_template && concerns_scheduling(&entry.name) {
                let fault = "has an element in its value, as a template does. Only the text counts.";
                let doubt = ProblemKind::Doubtful.because(format!("{} {fault}", quoted(&entry.name)));
                doubts.push(doubt.at(entry.value_span.clone()));
            }
            entries.push(entry);
        }
    }
    Ok((entries, doubts))
}

/// Each `<property>` and each `<include>`, in order.
pub(crate) fn elements<'a, 'x>(root: Node<'a, 'x>) -> Vec<Node<'a, 'x>> {
    let (mut found, mut stack) = (Vec::new(), vec![root]);
    while let Some(node) = stack.pop() {
        match node.tag_name().name() {
            "property" | "include" => found.push(node),
            _ => stack.extend(node.children().rev().filter(Node::is_element)),
        }
    }
    found
}

pub(crate) fn parts<'a, 'x>(property: Node<'a, 'x>, part: &str) -> impl DoubleEndedIterator<Item = Node<'a, 'x>> {
    property.children().filter(move |child| child.tag_name().name() == part)
}

/// Each part may be an attribute or an element, and the last element that has text wins.
pub(crate) fn entry(property: Node<'_, '_>) -> Option<Entry> {
    let part = |part: &'static str| {
        let texts = parts(property, part).map(|element| (text_of(element), element.range()));
        let attribute = property.attribute_node(part).map(|it| (it.value().to_owned(), it.range()));
        attribute.into_iter().chain(texts.filter(|(text, _)| !text.is_empty())).next_back()
    };
    let (name, name_span) = part("name")?;
    let (value, value_span) = part("value").unzip();
    Some(Entry {
        name: name.trim().into(),
        value,
        is_final: part("final").is_some_and(|(text, _)| text == "true"),
        value_span: value_span.unwrap_or(name_span.clone()),
        name_span,
    })
}

/// The `<` that opens an element.
fn opening(node: Node<'_, '_>) -> Range<usize> {
    node.range().start..node.range().start + 1
}
