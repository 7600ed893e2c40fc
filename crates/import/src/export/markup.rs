//! Changing the properties of an XML file, and nothing else in it.

use std::collections::HashMap;
use std::ops::Range;

use headroom_scenario::Problem;
use roxmltree::Node;

use super::Change;
use crate::settings::{Entry, xml};
use crate::tree::markup::parse;

pub(super) fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    // XML has no way to write the other control characters.
    text.replace(|next: char| next.is_control() && !matches!(next, '\t' | '\n'), " ")
}

/// A new file.
pub(super) fn configuration(settings: &[(String, String)]) -> String {
    let layout = Layout::usual("\n");
    let properties: String = settings.iter().map(|(name, value)| layout.property(name, value)).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration>{properties}\n</configuration>\n")
}

/// An export is written in UTF-8, whatever the original was.
pub(super) fn declared_utf8(text: &str) -> String {
    let declaration = text
        .split_once("?>")
        .map(|(start, _)| start)
        .filter(|it| it.trim_start_matches('\u{feff}').starts_with("<?xml"));
    let encoding = declaration.and_then(|it| it.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    let is_wrong = |name: &&str| {
        let name = name.to_ascii_uppercase();
        name.starts_with("UTF-16") || name != "UTF-8" && !text.is_ascii()
    };
    encoding.filter(is_wrong).map_or_else(|| text.into(), |name| text.replacen(name, "UTF-8", 1))
}

/// The white space before `<property>`, before each of its parts, and before its end.
struct Layout(String, String, String);

impl Layout {
    fn usual(end: &str) -> Self {
        Self(format!("{end}  "), format!("{end}    "), format!("{end}  "))
    }

    fn of(property: Node<'_, '_>, text: &str) -> Self {
        let before = |at: usize| text[text[..at].trim_end().len()..at].to_owned();
        let last_line = |space: String| match space.rfind('\n') {
            Some(end) => space[end - usize::from(space[..end].ends_with('\r'))..].to_owned(),
            None => space,
        };
        let part = property.first_element_child().map(|part| last_line(before(part.range().start)));
        let closing = part.as_ref().and(text[..property.range().end].rfind('<')).map(|at| last_line(before(at)));
        Self(before(property.range().start), part.unwrap_or_default(), closing.unwrap_or_default())
    }

    fn property(&self, name: &str, value: &str) -> String {
        let (Self(outer, inner, closing), name, value) = (self, escaped(name), escaped(value));
        format!("{outer}<property>{inner}<name>{name}</name>{inner}<value>{value}</value>{closing}</property>")
    }
}

/// A new property goes after the last of those whose names are most like its own.
pub(super) fn apply(text: &str, changes: &[&Change]) -> Result<String, Problem> {
    let document = parse(text)?;
    let root = document.root_element();
    let properties: Vec<_> =
        xml::elements(root).into_iter().filter_map(|node| Some((xml::entry(node)?, node))).collect();
    let (mut by_name, mut last_under) = (HashMap::<&str, Vec<_>>::new(), HashMap::new());
    for (entry, node) in &properties {
        by_name.entry(&entry.name).or_default().push((entry, *node));
        last_under.extend(prefixes(&entry.name).map(|prefix| (prefix, *node)));
    }

    let mut splices: Vec<(Range<usize>, String)> = Vec::new();
    for Change { name, new, .. } in changes {
        let written = by_name.get(&**name).map_or(&[][..], Vec::as_slice);
        let counting = written.iter().find(|(entry, _)| entry.is_final).or(written.last());
        match (new, counting) {
            (None, _) => {
                splices.extend(written.iter().map(|(_, node)| (with_its_space(node.range(), text), String::new())))
            }
            (Some(value), Some(&(entry, node))) => splices.push(revalue(entry, node, value, text)),
            (Some(value), None) => splices.push(match prefixes(name).rev().find_map(|prefix| last_under.get(prefix)) {
                Some(&like) => (after(like, text)..after(like, text), Layout::of(like, text).property(name, value)),
                None => into_empty(root, text, name, value),
            }),
        }
    }
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut done) = (String::new(), 0);
    if !splices.is_empty() && properties.is_empty() && text[root.range()].ends_with("/>") {
        let end = root.range().end;
        return apply(&[&text[..end - 2], ">\n</configuration>", &text[end..]].concat(), changes);
    }
    for (span, new) in splices {
        result.extend([&text[done..span.start.max(done)], &new]);
        done = done.max(span.end);
    }
    Ok(result + &text[done..])
}

/// The shortest first, starting with the empty one.
fn prefixes(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    [""].into_iter().chain(name.match_indices('.').map(|(dot, _)| &name[..dot]))
}

/// With the line's end and the indent before it, if it starts its line.
fn with_its_space(span: Range<usize>, text: &str) -> Range<usize> {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let Some(mut before) = before.strip_suffix('\n').map(|it| it.trim_end_matches('\r')) else { return span };
    let is_followed_by_gap = text[span.end..].lines().take(2).filter(|line| line.trim().is_empty()).count() == 2;
    if let Some(earlier) = before.trim_end_matches([' ', '\t']).strip_suffix('\n').filter(|_| is_followed_by_gap) {
        before = earlier.trim_end_matches('\r');
    }
    before.len()..span.end
}

/// Its end, or that of a comment about it on the same line.
fn after(property: Node<'_, '_>, text: &str) -> usize {
    let end = property.range().end;
    let comment = property.next_siblings().skip(1).find(|node| !node.is_text()).filter(Node::is_comment);
    comment.map(|it| it.range()).filter(|it| !text[end..it.start].contains('\n')).map_or(end, |it| it.end)
}

fn revalue(entry: &Entry, property: Node<'_, '_>, value: &str, text: &str) -> (Range<usize>, String) {
    let element = format!("<value>{}</value>", escaped(value));
    let (span, empty) = (entry.value_span.clone(), xml::parts(property, "value").next_back());
    match (&entry.value, empty) {
        (Some(_), _) if text[span.clone()].starts_with('<') => (span, element),
        (Some(_), _) => (span, format!("value=\"{}\"", escaped(value))),
        (None, Some(empty)) => (empty.range(), element),
        (None, None) if text[span.clone()].starts_with('<') => {
            (span.end..span.end, Layout::of(property, text).1 + &element)
        }
        (None, None) => (span.end..span.end, format!(" value=\"{}\"", escaped(value))),
    }
}

fn into_empty(root: Node<'_, '_>, text: &str, name: &str, value: &str) -> (Range<usize>, String) {
    let closing = text[..root.range().end].rfind('<').unwrap_or_default();
    let at = text[..closing].trim_end().len();
    (at..at, Layout::usual(if text.contains("\r\n") { "\r\n" } else { "\n" }).property(name, value))
}
