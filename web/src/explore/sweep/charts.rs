//! A curve or a heat map for each measure, and the first two against each other.

use headroom_review::sweep::Survey;
use headroom_review::{Better, Unit};
use yew::prelude::*;

use super::plot::{Scale, plot, points, style};
use crate::sharing::{Chart, use_chart};
use crate::watch::ByPointer;

const MOST_TICKS: usize = 6;
/// Of ink in the worst cell, so that its figure can still be read.
const DEEPEST_PERCENT: f64 = 34.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub survey: ByPointer<Survey>,
    pub selected: usize,
    pub select: Callback<usize>,
}

#[component]
pub fn Charts(props: &Props) -> Html {
    let sweep = &props.survey.0.sweep;
    let survey = props.survey.0.clone();
    use_chart(Callback::from(move |title| Chart { table: rows(&survey), ..trade(&survey, title) }));
    let is_grid = sweep.axes.len() > 1;
    html! {
        <>
            <div class={classes!("charts", (is_grid && sweep.axes[0].values.len() > 5).then_some("broad"))}>
                {props.frontier()}
                for (metric, named) in sweep.metrics.iter().enumerate() {
                    <figure>
                        <figcaption>{named.title().to_string()}{props.direction(metric)}</figcaption>
                        if is_grid { {props.heat_map(metric)} } else { {props.curve(metric)} }
                    </figure>
                }
            </div>
            <p class="key muted">
                <span><i class="dot frontier" />{"on the frontier: nothing else is better on both"}</span>
                <span><i class="dot" />{"beaten"}</span>
                if is_grid {
                    <span><i class="band" />{"a stronger shade is worse"}</span>
                } else if sweep.seeds > 1 {
                    <span><i class="band" />{"95% interval"}</span>
                }
            </p>
            {props.table()}
        </>
    }
}

/// The scales of the first two measures, and where a point stands on them.
fn placer(survey: &Survey) -> ([Scale; 2], impl Fn(usize) -> Option<[f64; 2]>) {
    let means = |point: usize| Some([survey.points[point].mean(0)?, survey.points[point].mean(1)?]);
    let scales = [0, 1].map(|metric| Scale::covering((0..survey.points.len()).filter_map(means).map(|it| it[metric])));
    (scales, move |point| means(point).map(|means| [0, 1].map(|metric| scales[metric].place(means[metric]))))
}

/// The first two measures against each other, without a table.
fn trade(survey: &Survey, title: String) -> Chart {
    let ((scales, place), metrics) = (placer(survey), &survey.sweep.metrics);
    Chart {
        title,
        notes: [survey.summary(), survey.basis()],
        axes: [0, 1].map(|it| metrics[it].title().to_string()),
        ticks: [0, 1].map(|it| scales[it].ticks(metrics[it].measure.describe().unit)),
        dots: (0..survey.points.len()).filter_map(&place).collect(),
        line: survey.frontier().into_iter().filter_map(&place).collect(),
        table: Vec::new(),
    }
}

/// The headings, and then each point.
fn rows(survey: &Survey) -> Vec<Vec<String>> {
    let (axes, metrics) = (&survey.sweep.axes, &survey.sweep.metrics);
    let titles = axes.iter().map(|axis| axis.title()).chain(metrics.iter().map(|it| it.title().to_string()));
    let row = |point: usize| {
        let values = survey.sweep.values(point).into_iter().map(String::from);
        let verdict = if survey.points[point].is_on_frontier { "yes" } else { "no" };
        values.chain((0..metrics.len()).map(|metric| survey.figure(point, metric).0)).chain([verdict.into()]).collect()
    };
    [titles.chain(["On the frontier".into()]).collect()].into_iter().chain((0..survey.points.len()).map(row)).collect()
}

impl Props {
    fn unit(&self, metric: usize) -> Unit {
        self.survey.0.sweep.metrics[metric].measure.describe().unit
    }

    fn direction(&self, metric: usize) -> Html {
        match self.survey.0.sweep.metrics[metric].measure.describe().better {
            Better::Lower => html! { <span class="muted">{"lower is better"}</span> },
            Better::Higher => html! { <span class="muted">{"higher is better"}</span> },
            Better::Neither => Html::default(),
        }
    }

    fn button(&self, point: usize, class: &'static str, style: String, metrics: &[usize], content: Html) -> Html {
        let survey = &self.survey.0;
        let figures: Vec<_> = metrics.iter().map(|&metric| survey.figure(point, metric).0).collect();
        let label = format!("{}: {}", survey.name(point), figures.join(" and "));
        html! {
            <button class={classes!(class, survey.points[point].is_on_frontier.then_some("frontier"))} {style}
                aria-label={label.clone()} title={label} aria-pressed={(point == self.selected).to_string()}
                onclick={self.select.reform(move |_| point)}>
                {content}
            </button>
        }
    }

    fn curve(&self, metric: usize) -> Html {
        let (survey, axis) = (&self.survey.0, &self.survey.0.sweep.axes[0]);
        let (count, positions) = (axis.values.len(), axis.positions());
        let x = |point: usize| 100.0 * positions.as_ref().map_or((point as f64 + 0.5) / count as f64, |all| all[point]);
        let known: Vec<_> = (0..count).filter_map(|at| Some((at, survey.points[at].estimates[metric]?))).collect();
        let ends = |it: &headroom_review::Estimate| it.interval.unwrap_or([it.mean; 2]).map(|end| end.max(0.0));
        let scale = Scale::covering(known.iter().flat_map(|(_, estimate)| ends(estimate)));
        let edge = |end: usize| known.iter().map(|(at, it)| [x(*at), scale.place(ends(it)[end])]).collect::<Vec<_>>();
        let means = || known.iter().map(|(at, estimate)| [x(*at), scale.place(estimate.mean)]);
        // Values without an order are not joined.
        let lines = html! {
            if positions.is_some() {
                <polygon points={points(edge(0).into_iter().chain(edge(1).into_iter().rev()))} />
                <polyline points={points(means())} />
            } else {
                for (low, high) in edge(0).into_iter().zip(edge(1)) { <polyline class="whisker" points={points([low, high].into_iter())} /> }
            }
        };
        let dot =
            |((at, _), place): (&(usize, _), _)| self.button(*at, "dot", style(place), &[metric], Html::default());
        let mut ticks: Vec<(f64, String)> = Vec::new();
        for point in 0..count {
            if ticks.last().is_none_or(|(last, _)| x(point) - last >= 100.0 / MOST_TICKS as f64 - 0.1) {
                ticks.push((x(point), axis.values[point].clone()));
            }
        }
        plot(
            [ticks, scale.ticks(self.unit(metric))],
            &axis.title(),
            lines,
            known.iter().zip(means()).map(dot).collect(),
        )
    }

    fn heat_map(&self, metric: usize) -> Html {
        let (survey, axes) = (&self.survey.0, &self.survey.0.sweep.axes);
        let costs = || (0..survey.points.len()).filter_map(|point| survey.cost(point, metric));
        let (best, worst) = (costs().fold(f64::MAX, f64::min), costs().fold(f64::MIN, f64::max));
        let cell = |point: usize| {
            let depth =
                survey.cost(point, metric).filter(|_| worst > best).map_or(0.0, |it| (it - best) / (worst - best));
            let style = format!("--depth:{}%", (depth * DEEPEST_PERCENT).round());
            html! { <td>{self.button(point, "cell", style, &[metric], survey.figure(point, metric).0.into())}</td> }
        };
        let width = axes[0].values.len();
        html! {
            <>
                <p class="down muted">{axes[1].title()}</p>
                <div class="heat figures">
                    <table>
                        for (row, value) in axes[1].values.iter().enumerate().rev() {
                            <tr><th scope="row">{value}</th>{for (row * width..(row + 1) * width).map(cell)}</tr>
                        }
                        <tr><td />for value in &axes[0].values { <th scope="col">{value}</th> }</tr>
                    </table>
                </div>
                <p class="across muted">{axes[0].title()}</p>
            </>
        }
    }

    fn table(&self) -> Html {
        let (rows, axes) = (rows(&self.survey.0), self.survey.0.sweep.axes.len());
        let row = |row: &Vec<String>| {
            html! { <tr>for value in &row[..axes] { <th scope="row">{value}</th> } for cell in &row[axes..] { <td>{cell}</td> }</tr> }
        };
        html! {
            <details class="points">
                <summary>{"The charts as a table"}</summary>
                <div role="group" aria-label="Every point" tabindex="0">
                    <table class="figures">
                        <thead><tr>for title in &rows[0] { <th scope="col">{title}</th> }</tr></thead>
                        <tbody>{for rows[1..].iter().map(row)}</tbody>
                    </table>
                </div>
            </details>
        }
    }

    fn frontier(&self) -> Html {
        let survey = &self.survey.0;
        let trade = trade(survey, String::new());
        let place = placer(survey).1;
        let line = html! { <polyline points={points(trade.line.into_iter())} /> };
        let dot = |point| {
            let place = place(point)?;
            let class = classes!((place[0] > 70.0).then_some("leftward"));
            let label =
                html! { if point == self.selected { <span {class}>{survey.sweep.values(point).join(", ")}</span> } };
            Some(self.button(point, "dot", style(place), &[0, 1], label))
        };
        let [across, up] = trade.axes;
        html! {
            <figure class="trade">
                <figcaption>{"The trade"}</figcaption>
                <p class="down muted">{up}</p>
                {plot(trade.ticks, &across, line, (0..survey.points.len()).filter_map(dot).collect())}
            </figure>
        }
    }
}
