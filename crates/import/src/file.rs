//! A file as a reader gets it, with what helps to tell its format and to point into it.

use std::ops::Range;

use headroom_scenario::merge::{Source, opens_as_scenario};
use headroom_scenario::{Problem, ProblemKind};

use crate::Options;
use crate::tree::markup;

#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub name: &'a str,
    /// Without a byte order mark. Spans count from its start.
    pub text: &'a str,
    pub options: &'a Options,
}

impl<'a> File<'a> {
    pub fn new(source: &'a Source, options: &'a Options) -> Self {
        Self { name: &source.name, text: source.text.trim_start_matches('\u{feff}'), options }
    }

    pub fn is_xml(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }

    /// Whether it opens as an object does, or a list of them.
    pub fn is_json(&self) -> bool {
        self.text.trim_start_matches(|next: char| next.is_whitespace() || next == '[').starts_with('{')
    }

    /// Whether it is JSON and has this key at any depth.
    pub fn has_key(&self, key: &str) -> bool {
        let quoted = format!("\"{key}\"");
        self.is_json() && self.text.split(&quoted).skip(1).any(|rest| rest.trim_start().starts_with(':'))
    }

    /// Whether a line that starts at the margin opens a mapping.
    pub fn is_yaml(&self) -> bool {
        let opens = |line: &str| {
            let key = line
                .trim_start_matches("- ")
                .split_once(':')
                .filter(|(_, rest)| rest.is_empty() || rest.starts_with(' '));
            key.is_some_and(|(key, _)| {
                key.starts_with(char::is_alphabetic) && !key.contains([' ', '=', ',', '\t', ';'])
            })
        };
        let is_fenced = self.text.trim_start().starts_with("```");
        !self.is_xml() && !self.is_json() && !is_fenced && !self.has_table_of_scenario() && self.text.lines().any(opens)
    }

    pub fn has_table_of_scenario(&self) -> bool {
        self.text.lines().any(|line| line.starts_with('[') && opens_as_scenario(line))
    }

    /// The name of the outermost element, if it is XML.
    pub fn root_element(&self) -> Option<&'a str> {
        self.is_xml().then(|| markup::root_name(self.text)).flatten()
    }

    /// The key that it opens with, if it is a JSON object.
    pub fn first_key(&self) -> Option<&'a str> {
        self.text.trim_start().strip_prefix('{')?.trim_start().strip_prefix('"')?.split('"').next()
    }

    /// All that follows that key.
    pub fn first_value(&self) -> &'a str {
        self.first_key().and(self.text.split_once(':')).map_or("", |(_, rest)| rest.trim_start())
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, its)| its.eq_ignore_ascii_case(extension))
    }

    /// A line without its end. The first is 1.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let start = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }

    /// The text with spaces in place of all but these parts, and so with the same lines and offsets.
    pub fn showing_only(&self, spans: impl Iterator<Item = Range<usize>>) -> String {
        let mut shown: Vec<u8> = self.text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
        for (span, part) in spans.filter_map(|span| Some((span.clone(), self.text.get(span)?))) {
            shown[span].copy_from_slice(part.as_bytes());
        }
        String::from_utf8(shown).unwrap_or_default()
    }

    pub fn bad_json(&self, error: &serde_json::Error) -> Problem {
        let line = self.line_span(error.line());
        let at = (line.start + error.column().saturating_sub(1)).min(line.end).min(self.text.trim_end().len());
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        let message = match error.classify() {
            serde_json::error::Category::Eof => {
                "This JSON is cut short: it ends before its last bracket closes.".into()
            }
            serde_json::error::Category::Data => format!("This JSON has an unexpected shape: {cause}."),
            _ => format!("This is not valid JSON: {cause}."),
        };
        ProblemKind::BadInput.because(message).at(at..at)
    }
}
