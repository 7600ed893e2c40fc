//! Axes and marks for a chart of any width. Positions are percentages, from the left and from the bottom.

use headroom_review::Unit;
use headroom_review::wording::figure;
use yew::prelude::*;

const ABOUT_TICKS: f64 = 5.0;

/// From one round figure to another.
#[derive(Clone, Copy)]
pub struct Scale {
    low: f64,
    step: f64,
    steps: u32,
}

impl Scale {
    /// It starts from 0 unless all values lie far from that. No measure is negative.
    pub fn covering(values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = values.fold((f64::MAX, 0.0_f64), |(least, most), it| (least.min(it), most.max(it)));
        let least = if least > most / 2.0 && least < most { least } else { 0.0 };
        let wanted = if most > 0.0 { (most - least) / ABOUT_TICKS } else { 1.0 };
        let powers = std::iter::successors(Some(0.001), |power| Some(power * 10.0)).take(30);
        let mut round = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let step = round.find(|&step| step >= wanted).unwrap_or(wanted);
        let low = (least / step).floor() * step;
        Self { low, step, steps: (((most - low) / step).ceil() as u32).max(1) }
    }

    pub fn place(&self, value: f64) -> f64 {
        (100.0 * (value - self.low) / self.step / f64::from(self.steps)).clamp(0.0, 100.0)
    }

    pub fn ticks(&self, unit: Unit) -> Vec<(f64, String)> {
        let values = (0..=self.steps).map(|count| self.low + f64::from(count) * self.step);
        values.map(|value| (self.place(value), figure((value * 1000.0).round() / 1000.0, unit))).collect()
    }
}

/// For a `polyline` or `polygon`.
pub fn points(places: impl Iterator<Item = [f64; 2]>) -> String {
    places.map(|[x, y]| format!("{},{} ", tenths(x), tenths(100.0 - y))).collect()
}

pub fn style([x, y]: [f64; 2]) -> String {
    format!("left:{}%;bottom:{}%", tenths(x), tenths(y))
}

fn tenths(percent: f64) -> f64 {
    (percent * 10.0).round() / 10.0
}

/// `lines` are SVG in a square of 100, and `marks` are placed by [`style`].
pub fn plot(ticks: [Vec<(f64, String)>; 2], across: &str, lines: Html, marks: Html) -> Html {
    let [x_ticks, y_ticks] = ticks;
    html! {
        <>
            <div class="graph figures">
                for (y, label) in y_ticks { <div class="rule" aria-hidden="true" style={style([0.0, y])}><span>{label}</span></div> }
                for (x, label) in x_ticks { <span class="tick" aria-hidden="true" style={style([x, 0.0])}>{label}</span> }
                <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">{lines}</svg>
                {marks}
            </div>
            <p class="across muted">{across}</p>
        </>
    }
}
