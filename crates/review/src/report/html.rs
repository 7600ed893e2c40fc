//! A report as one HTML file, with its charts in SVG.

use headroom_analysis::units::clock;
use headroom_analysis::view::{Axis, Burst, Lane, Timeline};

use super::{Block, Table};
use crate::text::{Span, Text};
use crate::{Row, Scale, Strip};

const STYLE: &str = include_str!("report.css");
/// The size of a timeline's own coordinates.
const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 100.0;

pub(super) fn write(blocks: &[Block<'_>]) -> String {
    let title = blocks.iter().find_map(|it| if let Block::Title(text) = it { Some(text.to_string()) } else { None });
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n<main>\n{}</main>\n</html>\n",
        escaped(&title.unwrap_or_default()),
        each(blocks, block)
    )
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect()
}

fn block(block: &Block<'_>) -> String {
    match block {
        Block::Title(text) => format!("<h1>{}</h1>\n", inline(text)),
        Block::Heading(words) => format!("<h2>{words}</h2>\n"),
        Block::Lead(text) => format!("<p class=\"verdict\">{}</p>\n", inline(text)),
        Block::Paragraph(text) => format!("<p>{}</p>\n", inline(text)),
        Block::List(items) => format!("<ul>{}</ul>\n", each(items, |item| format!("<li>{}</li>", inline(item)))),
        Block::Table(rows) => table(rows, "", |_| Default::default()),
        Block::Measures(figures, rows, share_unit) => measures(figures, rows, *share_unit),
        Block::Timelines(timelines) => use_over_time(timelines),
        Block::Folded(title, inner) => {
            format!("<details><summary>{title}</summary>\n{}</details>\n", each(inner, self::block))
        }
    }
}

/// `extra` gives a row's class and its last cell.
fn table(
    Table { columns, rows }: &Table,
    last_heading: &str,
    extra: impl Fn(usize) -> (&'static str, String),
) -> String {
    let class = |column: usize| if columns[column].1 { " class=\"figure\"" } else { "" };
    let headings =
        each(columns.iter().enumerate(), |(at, (heading, _))| format!("<th{}>{}</th>", class(at), escaped(heading)));
    let rows = each(rows.iter().enumerate(), |(index, row)| {
        let cells = each(row.iter().enumerate(), |(at, cell)| format!("<td{}>{}</td>", class(at), inline(cell)));
        let (row_class, last) = extra(index);
        format!("<tr class=\"{row_class}\">{cells}{last}</tr>\n")
    });
    format!("<div class=\"table\" tabindex=\"0\"><table>\n<tr>{headings}{last_heading}</tr>\n{rows}</table></div>\n")
}

fn measures(figures: &Table, rows: &[&Row], share_unit: bool) -> String {
    let rows: Vec<Row> = rows.iter().copied().cloned().collect();
    let scale = if share_unit { Scale::absolute(&rows) } else { Scale::relative(&rows) };
    let [low, high] = if share_unit { ["sooner".into(), "later".into()] } else { scale.labels() };
    let heading = format!("<th><div class=\"axis\"><span>{low}</span><span>0</span><span>{high}</span></div></th>");
    let drawn = table(figures, &heading, |index| (rows[index].judgement.class(), strip(&scale.strip(&rows[index]))));
    let relative = if share_unit { "" } else { ", relative to A" };
    format!("{drawn}<p class=\"key\">A dot is one run of each. The bar is the mean and its interval{relative}.</p>\n")
}

fn strip(Strip { dots, mean, interval }: &Strip) -> String {
    let dots = each(dots, |[x, y]| format!("<circle cx=\"{x}%\" cy=\"{y}%\" r=\"1.5\"/>"));
    let bar = each(interval, |[low, high]| {
        format!("<line class=\"mean\" x1=\"{low}%\" x2=\"{high}%\" y1=\"50%\" y2=\"50%\"/>")
    });
    format!(
        "<td class=\"strip\"><svg aria-hidden=\"true\"><line x1=\"50%\" x2=\"50%\" y2=\"100%\"/>{dots}{bar}\
         <circle class=\"mean\" cx=\"{mean}%\" cy=\"50%\" r=\"3.5\"/></svg></td>"
    )
}

/// Each side's memory in use, stacked by queue, on one clock and one scale.
fn use_over_time(timelines: &[Timeline; 2]) -> String {
    let end = timelines[0].end.max(timelines[1].end).max(1);
    let stacks = timelines.each_ref().map(|timeline| stacked(&timeline.lanes));
    let peak = stacks.iter().flatten().flatten().copied().fold(1.0, f64::max);
    let x = |at: u64| (at.min(end) as f64 / end as f64 * WIDTH).round();
    let charts = each(["A", "B"].into_iter().zip(timelines).zip(&stacks), |((name, timeline), stack)| {
        let areas = each(timeline.lanes.iter().zip(stack).rev(), |(lane, levels)| {
            let steps = each(levels.iter().zip(1..), |(level, step)| {
                format!("V{}H{}", (HEIGHT - level / peak * HEIGHT).round(), x((step * timeline.step).min(timeline.end)))
            });
            format!("<path class=\"q{}\" d=\"M0 {HEIGHT}{steps}V{HEIGHT}Z\"/>", lane.tint.hue + 1)
        });
        let deaths = timeline.kills.iter().chain(&timeline.evictions);
        let ticks = each(deaths, |Burst { first, .. }| format!("M{} {}v8", x(first.at), HEIGHT + 3.0));
        format!(
            "<div class=\"run\"><b>{name}</b><svg viewBox=\"0 0 {WIDTH} {}\" preserveAspectRatio=\"none\" role=\"img\" \
             aria-label=\"Memory in use under {name}\">{areas}<path class=\"deaths\" d=\"{ticks}\"/></svg></div>\n",
            HEIGHT + 12.0
        )
    });
    let times = each(0..=4, |quarter| format!("<span>{}</span>", clock(end * quarter / 4 / 1000 * 1000)));
    let names =
        each(&timelines[0].lanes, |lane| format!(" <i class=\"q{}\"></i>{}", lane.tint.hue + 1, escaped(&lane.name)));
    format!(
        "<figure>\n{charts}<div class=\"axis clock\">{times}</div>\n<figcaption class=\"key\">Memory in use, as written:{names}. \
         A red tick is a kill or an eviction.</figcaption>\n</figure>\n"
    )
}

/// For each lane, its use plus that of the lanes before it.
fn stacked(lanes: &[Lane]) -> Vec<Vec<f64>> {
    let mut below = Vec::new();
    let levels = lanes.iter().map(|lane| {
        let samples = lane.samples(Axis::Memory);
        below.resize(samples.len(), 0.0);
        below.iter_mut().zip(samples).for_each(|(level, sample)| *level += f64::from(sample.used));
        below.clone()
    });
    levels.collect()
}

fn inline(text: &Text) -> String {
    each(&text.0, |span| {
        let words = escaped(span.words());
        match span {
            Span::Plain(_) => words,
            Span::Strong(_) => format!("<strong>{words}</strong>"),
            Span::Literal(_) => format!("<code>{words}</code>"),
            Span::Of(_) => format!("<b>{words}</b>"),
            Span::Link { address, .. } => format!(" <a href=\"{}\">{words}</a>", escaped(address)),
        }
    })
}

fn escaped(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
