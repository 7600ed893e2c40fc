//! The coloured copy of the lines on screen, with their numbers and problems.

use std::ops::Range;
use std::rc::Rc;

use headroom_scenario::{Problem, Severity};
use yew::prelude::*;

use super::fold::Folded;
use super::highlight::roles;

/// In pixels. It is `--row` in editor.css.
pub const ROW_HEIGHT: i32 = 18;
/// Enough for the tallest screen.
const ROWS: usize = 130;
/// A longer line is left plain, since each token costs an element.
const LONGEST_COLOURED: usize = 1000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub shown: Rc<Folded>,
    /// Left and top.
    pub scroll: (i32, i32),
}

/// The class of a problem that needs attention.
pub fn flag(problem: &Problem) -> Option<&'static str> {
    match problem.severity() {
        Severity::Error => Some("error"),
        Severity::Warning => Some("warning"),
        Severity::Note => None,
    }
}

#[component]
pub fn Lines(Props { shown, scroll: (left, top) }: &Props) -> Html {
    let first = (*top).max(0) / ROW_HEIGHT;
    let lines =
        shown.text.split('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)));
    let rows = lines.enumerate().skip(first as usize).take(ROWS).map(|(index, (start, line))| {
        // Errors come first among the problems.
        let problem = shown.problems.iter().find_map(|problem| {
            let span = problem.span.as_ref().filter(|span| (start..=start + line.len()).contains(&span.start))?;
            Some((flag(problem)?, span.start - start..span.end.saturating_sub(start), &problem.message))
        });
        let flagged = problem.as_ref().map_or(0..0, |(_, span, _)| span.clone());
        html! {
            <div key={index} class={classes!("editor-line", problem.as_ref().map(|(flag, ..)| *flag))}>
                <span class="number">{shown.line_number(index)}</span>
                <span class="code">
                    {coloured(line.trim_end_matches('\r'), &flagged)}
                    if let Some((.., remark)) = problem { <span class="remark">{remark.replace('`', "")}</span> }
                </span>
            </div>
        }
    });
    let style = format!("translate: 0 {}px; --shift: {}px", first * ROW_HEIGHT - top, -left);
    html! { <div class="editor-lines" aria-hidden="true" {style}>{for rows}</div> }
}

fn coloured(line: &str, flagged: &Range<usize>) -> Html {
    if line.len() > LONGEST_COLOURED {
        return html!({ line });
    }
    let tokens = roles(line).into_iter().map(|(token, role)| {
        let is_flagged = token.start < flagged.end && flagged.start < token.end;
        html! { <span class={classes!(role.class(), is_flagged.then_some("flagged"))}>{line.get(token)}</span> }
    });
    tokens.collect()
}
