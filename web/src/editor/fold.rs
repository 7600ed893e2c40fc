//! The text as the editor shows it. A browser takes seconds to lay out a long trace, so one line stands for its rows.

use std::ops::Range;

use headroom_analysis::units::grouped;
use headroom_scenario::Problem;
use yew::AttrValue;

const ROWS_SHOWN: usize = 20;
const MOST_ROWS: usize = 2000;

#[derive(Default, PartialEq)]
pub struct Folded {
    pub text: AttrValue,
    /// Their spans are in `text`.
    pub problems: Vec<Problem>,
    whole: AttrValue,
    hidden: Range<usize>,
    /// It has the form of a row without a name, so a copy or a change of it is a mistake and not a job.
    stand_in: String,
    /// The position of its line, and how many lines it hides beyond one.
    lines: (usize, usize),
}

impl Folded {
    pub fn of(whole: AttrValue, problems: &[Problem]) -> Self {
        let start = |problem: &Problem| problem.span.as_ref().map(|span| span.start);
        let is_sound = |rows: &Range<usize>| !problems.iter().filter_map(start).any(|at| rows.contains(&at));
        let hidden = rows_of_trace(&whole).filter(is_sound).unwrap_or_default();
        let count = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count();
        let rows = count(&whole[hidden.clone()]);
        if rows <= MOST_ROWS {
            return Self { text: whole, problems: problems.to_vec(), ..Self::default() };
        }
        let stand_in = format!("|… {} more rows\n", grouped(rows as u64));
        let shift = |at: usize| if at < hidden.end { at.min(hidden.start) } else { at + stand_in.len() - hidden.len() };
        let moved =
            |it: &Problem| Problem { span: it.span.clone().map(|at| shift(at.start)..shift(at.end)), ..it.clone() };
        Self {
            text: [&whole[..hidden.start], &stand_in, &whole[hidden.end..]].concat().into(),
            problems: problems.iter().map(moved).collect(),
            lines: (count(&whole[..hidden.start]), rows - 1),
            whole,
            hidden,
            stand_in,
        }
    }

    /// The whole text, after an edit of the one shown.
    pub fn unfold(&self, edited: &str) -> String {
        edited.replacen(&self.stand_in, &self.whole[self.hidden.clone()], 1)
    }

    /// In the whole text, from 1.
    pub fn line_number(&self, shown: usize) -> usize {
        1 + shown + if shown > self.lines.0 { self.lines.1 } else { 0 }
    }
}

/// All but the first few.
fn rows_of_trace(text: &str) -> Option<Range<usize>> {
    let table = text.find("[[traces]]")?;
    let start = table + text[table..].find("'''")? + 3;
    let rows = &text[start..start + text[start..].find("'''")?];
    Some(start + rows.match_indices('\n').nth(ROWS_SHOWN + 1)?.0 + 1..start + rows.rfind('\n')? + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_hidden_and_kept() {
        let rows: String = (0..3000).map(|job| format!("job{job}|1s\n")).collect();
        let text = format!("[[traces]]\njobs = '''\nname|submit\n{rows}'''\n[[nodes]]\ncuont = 1\n");
        let folded = Folded::of(text.clone().into(), &headroom_scenario::load(&text).problems);
        assert!(folded.text.contains("job19|1s\n|… 2,980 more rows\n'''"));
        assert_eq!(folded.unfold(&folded.text.replace("cuont", "count")), text.replace("cuont", "count"));
        let line = folded.problems[0].line(&folded.text).unwrap();
        assert_eq!(folded.line_number(line - 1), 3006);

        let mistaken = text.replace("job2000|1s", "job2000|soon");
        assert_eq!(Folded::of(mistaken.clone().into(), &headroom_scenario::load(&mistaken).problems).text, mistaken);
    }
}
