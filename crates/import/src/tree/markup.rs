//! XML within limits, and what to say when it is broken. No message repeats the file, which may hold passwords.

use headroom_scenario::limits::{self, ATTRIBUTES, FILE_DEPTH, FILE_VALUES};
use headroom_scenario::{Problem, ProblemKind};
use roxmltree::{Document, Error, Node, ParsingOptions};

use super::{Tree, too_deep, too_many};

pub(crate) fn parse(text: &str) -> Result<Document<'_>, Problem> {
    check_limits(text)?;
    // Entities can make a small file enormous, so a document type is welcome only without them.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| malformed(text, &error))
}

/// The name of the first element, without parsing.
pub(crate) fn root_name(text: &str) -> Option<&str> {
    let (_, tag) = tags(text).next()?;
    tag.split(|next: char| next.is_whitespace() || matches!(next, '/' | '>')).next()
}

/// Attributes count as children.
pub(super) fn tree<'a>(element: Node<'_, 'a>) -> Tree<'a> {
    let at = element.range().start;
    let attributes = element.attributes().map(|attribute| Tree {
        key: attribute.name().into(),
        at,
        text: Some(attribute.value().to_owned().into()),
        children: Vec::new(),
    });
    Tree {
        key: element.tag_name().name().into(),
        at,
        text: element.first_element_child().is_none().then(|| text_of(element).into()),
        children: attributes.chain(element.children().filter(Node::is_element).map(tree)).collect(),
    }
}

pub(crate) fn text_of(element: Node<'_, '_>) -> String {
    element.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// The parser calls itself for each level, so the depth must be known before it starts.
fn check_limits(text: &str) -> Result<(), Problem> {
    let (mut depth, mut elements) = (0_usize, 0);
    for (at, tag) in tags(text) {
        elements += usize::from(!tag.starts_with('/'));
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!tag.ends_with("/>")) };
        if depth > FILE_DEPTH {
            return Err(too_deep().at(at..at));
        } else if elements > FILE_VALUES {
            return Err(too_many().at(at..at));
        } else if tag.len() > ATTRIBUTES && tag.matches(['"', '\'']).count() > 2 * ATTRIBUTES {
            // The parser compares each with all the others.
            return Err(limits::too_many_in("An element", ATTRIBUTES, "attributes").at(at..at));
        }
    }
    Ok(())
}

/// Where each opening or closing tag starts, and what follows its `<`.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const SKIPPED: [(&str, &str); 4] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", "")];
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.split_once('<')?.1;
            if let Some((opening, closing)) = SKIPPED.iter().find(|(opening, _)| rest.starts_with(opening)) {
                rest = rest[opening.len()..].split_once(closing)?.1;
                continue;
            }
            let mut quote = None;
            let end = rest.bytes().position(|byte| {
                if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                    quote = quote.xor(Some(byte));
                }
                byte == b'<' || byte == b'>' && quote.is_none()
            });
            let end = end.map_or(rest.len(), |end| end + usize::from(rest.as_bytes()[end] == b'>'));
            let (at, tag) = (text.len() - rest.len() - 1, &rest[..end]);
            rest = &rest[end..];
            return Some((at, tag));
        }
    })
}

fn malformed(text: &str, error: &Error) -> Problem {
    let end = text.trim_end().len();
    let at = offset(text, error.pos()).min(end);
    let is_unclosed =
        root_name(text).is_some_and(|root| !text.contains(&format!("</{root}>")) && !text[..end].ends_with("/>"));
    let cause = match error {
        _ if is_unclosed || matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream) => {
            let message = "This XML is cut short: it ends before its last closing tag.";
            return ProblemKind::BadInput.because(message).at(end..end);
        }
        Error::DtdDetected => {
            let at = text.find("<!ENTITY").unwrap_or(0);
            return ProblemKind::BadInput
                .because("This XML declares entities, which Headroom does not expand.")
                .at(at..at);
        }
        Error::UnexpectedCloseTag(open, ..) => {
            match ["configuration", "property", "name", "value", "description", "final"].contains(&&**open) {
                true => format!("a `<{open}>` is still open at this closing tag"),
                false => "this closing tag is not that of the open element".into(),
            }
        }
        Error::UnknownEntityReference(..) | Error::MalformedEntityReference(_) => {
            "a `&` must be written `&amp;`".into()
        }
        Error::UnexpectedDeclaration(_) => "nothing may come before `<?xml`, not even a space".into(),
        Error::InvalidComment(_) => "a comment holds `--`".into(),
        Error::NonXmlChar(..) => "this line holds a control character".into(),
        Error::UnknownNamespace(..) => "a prefix has no `xmlns`".into(),
        Error::NoRootNode => "it has no element".into(),
        Error::UnknownToken(_) => "something stands outside its outermost element, or a `<` opens no tag".into(),
        _ => "a tag on this line is broken".into(),
    };
    ProblemKind::BadInput.because(format!("This is not well-formed XML: {cause}.")).at(at..at)
}

fn offset(text: &str, position: roxmltree::TextPos) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    line + text[line..].chars().take(position.col as usize - 1).map(char::len_utf8).sum::<usize>()
}
