//! A scenario's title, notes and tour. They are among its leading comments, so links, files and drafts all carry them.

use headroom_analysis::units::{clock, parse_instant};
use headroom_analysis::view::{Moment, Subject};

use crate::examples::{LONGEST_TITLE, UNTITLED, title, written_title};

/// Further ones stay in the text, and are not shown.
pub const MOST_STOPS: usize = 50;
const NOTE: &str = "Note:";
const STOP: &str = "Stop at ";

#[derive(Clone, Debug, PartialEq)]
pub struct Preface {
    pub title: String,
    pub notes: String,
    pub stops: Vec<Stop>,
}

/// Written as `Stop at 2:06.8 after 3 on c3.1.3: words`, where `after` counts that millisecond's decisions.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub moment: Moment,
    pub selection: Option<Subject>,
    pub words: String,
}

impl Stop {
    fn parse(line: &str) -> Option<Self> {
        let line = line.strip_prefix(STOP)?;
        let (place, words) = line.split_once(": ").unwrap_or((line, ""));
        let (place, selection) = match place.split_once(" on ") {
            Some((place, subject)) => (place, Some(Subject::parse(subject)?)),
            None => (place, None),
        };
        let (at, decisions) = match place.split_once(" after ") {
            Some((at, decisions)) => (at, decisions.parse().ok()?),
            None => (place, u32::MAX),
        };
        Some(Self { moment: Moment { at: parse_instant(at).ok()?, decisions }, selection, words: words.to_owned() })
    }

    fn line(&self) -> String {
        let Moment { at, decisions } = self.moment;
        let after = if decisions == u32::MAX { String::new() } else { format!(" after {decisions}") };
        let on = self.selection.map(|subject| format!(" on {subject}")).unwrap_or_default();
        let colon = if self.words.trim().is_empty() { "" } else { ": " };
        format!("{STOP}{}{after}{on}{colon}{}", clock(at), self.words)
    }
}

impl Preface {
    pub fn of(text: &str) -> Self {
        let lines = split(text).0.into_iter().map(words_of);
        let notes: Vec<_> = lines.clone().filter_map(|line| line.strip_prefix(NOTE)).map(str::trim).collect();
        Self { title: title(text).to_owned(), notes: notes.join("\n"), stops: lines.filter_map(Stop::parse).collect() }
    }

    /// `text` with this preface in place of its own. All other comments stay.
    pub fn written_into(&self, text: &str) -> String {
        let (mut others, body) = split(text);
        others.retain(|line| !words_of(line).starts_with(NOTE) && Stop::parse(words_of(line)).is_none());
        let notes = self.notes.trim().lines().map(|line| format!("{NOTE} {line}"));
        let added: Vec<_> = notes.chain(self.stops.iter().map(Stop::line)).collect();
        // An empty comment ends the description.
        let is_apart = added.is_empty() || others.iter().any(|line| words_of(line).is_empty());

        let title: String = self.title.trim().chars().take(LONGEST_TITLE).collect();
        let mut written = comment(if title.is_empty() { UNTITLED } else { &title });
        written.extend(others.iter().flat_map(|line| [line.trim_end(), "\n"]));
        written += if is_apart { "" } else { "#\n" };
        written.extend(added.iter().map(|line| comment(line)));
        written + body
    }
}

/// The leading comments but for the title, and the rest.
fn split(text: &str) -> (Vec<&str>, &str) {
    let mut lines: Vec<_> = text.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
    let body = &text[lines.iter().map(|line| line.len()).sum()..];
    if written_title(text).is_some() {
        lines.remove(0);
    }
    (lines, body)
}

fn words_of(comment: &str) -> &str {
    comment[1..].trim()
}

/// A control character would end the comment, or make the text unreadable as TOML.
fn comment(words: &str) -> String {
    format!("# {}\n", words.replace(char::is_control, " ").trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::{GROUPS, description};

    fn sample() -> Preface {
        let stops = vec![
            Stop { moment: Moment::end_of(30_000), selection: None, words: String::new() },
            Stop {
                moment: Moment { at: 3_726_800, decisions: 3 },
                selection: Some(Subject::Node(1)),
                words: "Look: it waits on n2 after all.".into(),
            },
        ];
        Preface { title: "Note: why".into(), notes: "First\n\n<b>Stop at 0:01</b>".into(), stops }
    }

    #[test]
    fn a_preface_is_read_as_written_and_leaves_the_rest_alone() {
        let examples = GROUPS.iter().flat_map(|group| group.examples).copied();
        for text in examples.chain(["", "version = 1", "# Only a title", "# Title\r\n# More\r\nversion = 1\r\n"]) {
            let written = sample().written_into(text);
            assert_eq!(Preface::of(&written), sample());
            assert_eq!(sample().written_into(&written), written);
            assert_eq!(description(&written), description(text));
            assert_eq!(split(&written).1, split(text).1);
        }
    }

    #[test]
    fn words_cannot_leave_their_comment() {
        let words = "a\nduration = 1\r\0\u{7f}";
        let stops = vec![Stop { moment: Moment::default(), selection: None, words: words.into() }];
        let written = Preface { title: words.into(), notes: words.into(), stops }.written_into("");
        assert!(written.lines().all(|line| line.starts_with('#')), "{written}");
        assert!(headroom_scenario::check_syntax(&written).is_ok());
    }

    #[test]
    fn a_comment_that_only_resembles_a_stop_stays() {
        let text = "# Title\n#\n# Stop at nothing: really\n";
        assert_eq!(Preface::of(text).stops, []);
        assert_eq!(Preface::of(text).written_into(text), text);
    }
}
