//! One of Hadoop's XML configuration files, as a list of properties.

use std::ops::Range;

use headroom_scenario::merge::concerns_scheduling;
use headroom_scenario::{Problem, ProblemKind, quoted};
use roxmltree::{Document, Error, Node, ParsingOptions};

use super::Entry;
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;

pub(crate) const FORMAT: Format =
    Format { name: "Hadoop XML", stage: Stage::Settings, recognises: |file| file.is_xml(), read };

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let text = file.text;
    // Entities can make a small file enormous, so a document type is welcome only without them.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| malformed(text, &error))?;
    let root = document.root_element();
    let foreign = |message: String| ProblemKind::BadInput.because(message).at(opening(root));
    match root.tag_name().name() {
        "configuration" => {}
        "allocations" => {
            let problem =
                foreign("This is a Fair Scheduler allocation file. Headroom runs the Capacity Scheduler.".into());
            return Err(problem.with_hint("Hadoop's `yarn fs2cs` converts it.".to_owned()));
        }
        other => {
            return Err(foreign(format!("This XML is {}, not a Hadoop `configuration`.", quoted(other))));
        }
    }

    let mut entries = Vec::new();
    let mut stack = vec![root];
    while let Some(node) = stack.pop() {
        match node.tag_name().name() {
            "property" => entries.extend(property(node, found)),
            "include" => found.report(
                ProblemKind::Doubtful
                    .because("This file includes another, which Headroom does not open.")
                    .with_hint("Give that file too.".to_owned())
                    .at(opening(node)),
            ),
            _ => stack.extend(node.children().rev().filter(Node::is_element)),
        }
    }
    let of_hadoop_1 = entries.iter().find(|property| property.name.starts_with("mapred.capacity-scheduler."));
    match of_hadoop_1.filter(|_| !entries.iter().any(|property| property.name.starts_with("yarn."))) {
        Some(property) => Err(ProblemKind::BadInput
            .because("This file is for the scheduler of Hadoop 1 (MRv1), not for YARN.")
            .with_hint("YARN's keys start with `yarn.scheduler.capacity.`".to_owned())
            .at(property.name_span.clone())),
        None => super::add(file, entries, found),
    }
}

/// Each part may be an attribute or an element, and the last element that has text wins.
fn property(node: Node<'_, '_>, found: &mut Found) -> Option<Entry> {
    let elements = |part: &'static str| node.children().filter(move |child| child.tag_name().name() == part);
    let part = |part: &'static str| {
        let texts = elements(part).map(|element| (text_of(element), element.range()));
        let attribute = node.attribute(part).map(|text| (text.to_owned(), opening(node)));
        attribute.into_iter().chain(texts.filter(|(text, _)| !text.is_empty())).next_back()
    };
    let (name, name_span) = part("name")?;
    let (value, value_span) = part("value").unzip();
    let template = elements("value").find(|value| value.first_element_child().is_some());
    if let Some(template) = template.filter(|_| concerns_scheduling(name.trim())) {
        let message = "has an element in its value, as a template does. Only the text counts.";
        found.report(ProblemKind::Doubtful.because(format!("{} {message}", quoted(name.trim()))).at(template.range()));
    }
    Some(Entry {
        name: name.trim().into(),
        value,
        is_final: part("final").is_some_and(|(text, _)| text == "true"),
        value_span: value_span.unwrap_or(name_span.clone()),
        name_span,
    })
}

fn text_of(element: Node<'_, '_>) -> String {
    element.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// The `<` that opens an element.
fn opening(node: Node<'_, '_>) -> Range<usize> {
    node.range().start..node.range().start + 1
}

fn malformed(text: &str, error: &Error) -> Problem {
    let end = text.trim_end().len();
    let (message, start) = match error {
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            ("This XML is cut short: it ends before its closing `</configuration>`.".to_owned(), end)
        }
        Error::DtdDetected => (
            "This XML declares entities, which Headroom does not expand.".to_owned(),
            text.find("<!ENTITY").unwrap_or(0),
        ),
        _ => (format!("This is not well-formed XML: {error}."), offset(text, error.pos()).min(end)),
    };
    ProblemKind::BadInput.because(message).at(start..start)
}

fn offset(text: &str, position: roxmltree::TextPos) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    line + text[line..].chars().take(position.col as usize - 1).map(char::len_utf8).sum::<usize>()
}
