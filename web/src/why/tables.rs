//! An answer's detail: checks with their verdicts, ledgers and lists.

use headroom_analysis::view::Phrase;
use headroom_analysis::why::{Line, Mark, Table};
use yew::prelude::*;

use super::filling::Shares;
use crate::watch::Run;

pub fn table(table: &Table, run: &Run) -> Html {
    let paragraph = |text: &Phrase| html! { if !text.0.is_empty() { <p class="note">{run.phrase(text)}</p> } };
    let width = table.rows.iter().map(|line| line.cells.len()).max().unwrap_or(1);
    let has_verdicts = table.rows.iter().any(|line| verdict(line.mark).is_some());
    let kinds = [(!table.columns.is_empty()).then_some("ledger"), has_verdicts.then_some("checks")];
    let class = classes!("working", "figures", kinds[0], kinds[1]);
    let body = html! {
        <>
            {paragraph(&table.lead)}
            if table.filling.is_some() {
                <Shares table={table.clone()} run={run.clone()} />
            } else if !table.rows.is_empty() {
                <table {class}>
                    if !table.columns.is_empty() {
                        <thead><tr>for column in &table.columns { <th scope="col">{column}</th> }</tr></thead>
                    }
                    <tbody>{for table.rows.iter().map(|line| row(line, width, run))}</tbody>
                </table>
            }
            {paragraph(&table.foot)}
        </>
    };
    html! {
        <section class="detail">
            if table.is_folded {
                <details><summary><h3>{&table.title}</h3></summary>{body}</details>
            } else {
                <h3>{&table.title}{" "}<span class="muted figures">{run.phrase(&table.aside)}</span></h3>
                {body}
            }
        </section>
    }
}

fn verdict(mark: Mark) -> Option<(&'static str, &'static str)> {
    match mark {
        Mark::Passes => Some(("passes", "M3.5 8.5l3 3 6-7")),
        Mark::Refuses | Mark::Binds => Some(("refuses", "M4.5 4.5l7 7m0-7l-7 7")),
        _ => None,
    }
}

fn row(line: &Line, width: usize, run: &Run) -> Html {
    let class = match line.mark {
        Mark::Binds => "binds",
        Mark::Stressed => "stressed",
        Mark::Faint => "faint",
        Mark::Divider => "divider",
        Mark::Plain | Mark::Passes | Mark::Refuses => "",
    };
    let Some((first, rest)) = line.cells.split_first() else { return Html::default() };
    if line.mark == Mark::Divider {
        return html! { <tr {class}><td colspan={width.to_string()}><span>{run.phrase(first)}</span></td></tr> };
    }
    let is_brief = first.to_string().chars().count() <= if width > 3 { 14 } else { 20 };
    html! {
        <tr {class}>
            <th scope="row" class={classes!(is_brief.then_some("brief"))} style={format!("--depth: {}", line.depth)}>
                if let Some((word, d)) = verdict(line.mark) {
                    <svg class={classes!("icon", word)} viewBox="0 0 16 16" role="img" aria-label={word}>
                        <path {d} />
                    </svg>
                }
                {run.phrase(first)}
                if line.mark == Mark::Binds { {" "}<span class="state">{"binds"}</span> }
            </th>
            for cell in rest { <td>{run.phrase(cell)}</td> }
        </tr>
    }
}
