//! A report in GitHub's Markdown.

use super::{Block, Table};
use crate::text::{Span, Text};

pub(super) fn write(blocks: &[Block<'_>]) -> String {
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn block(block: &Block<'_>) -> Option<String> {
    Some(match block {
        Block::Title(text) => format!("## {}", inline(text)),
        Block::Heading(words) => format!("### {words}"),
        Block::Lead(text) => format!("> {}", inline(text)),
        Block::Paragraph(text) => inline(text),
        Block::List(items) => items.iter().map(|item| format!("- {}", inline(item))).collect::<Vec<_>>().join("\n"),
        Block::Table(rows) | Block::Measures(rows, ..) => table(rows),
        Block::Timelines(_) => return None,
        Block::Folded(title, inner) => format!("<details><summary>{title}</summary>\n\n{}\n</details>", write(inner)),
    })
}

fn table(Table { columns, rows }: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let headings = columns.iter().map(|(heading, _)| heading.clone()).collect();
    let rules = columns.iter().map(|&(_, has_figures)| if has_figures { "--:" } else { "---" }.into()).collect();
    // A bar ends a cell even inside a code span.
    let rows = rows.iter().map(|row| row.iter().map(|cell| inline(cell).replace('|', "\\|")).collect());
    [headings, rules].into_iter().chain(rows).map(line).collect::<Vec<_>>().join("\n")
}

fn inline(text: &Text) -> String {
    let mut line = String::new();
    for span in &text.0 {
        match span {
            Span::Plain(words) => line += &escaped(words),
            Span::Strong(words) => line += &format!("**{}**", escaped(words)),
            Span::Literal(_) | Span::Of(_) => line += &code(span.words()),
            Span::Link { label, address } => {
                let gap = if line.is_empty() { "" } else { " " };
                let address = address.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
                line += &format!("{gap}[{}]({address})", escaped(label));
            }
        }
    }
    line.trim_end().into()
}

/// Inside a code span nothing is markup, a link or a mention.
fn code(words: &str) -> String {
    let longest_run = words.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 || words.is_empty() { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", words.replace(char::is_control, " "))
}

/// An explanation may have a name among its own words.
fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for character in words.chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => escaped.extend(['\\', character]),
            // A backslash does not keep these from mentioning a person or an issue, but a word joiner does.
            '@' | '#' => escaped.extend([character, '\u{2060}']),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped.replace("://", ":\u{2060}//").replace("www.", "www\u{2060}.")
}
