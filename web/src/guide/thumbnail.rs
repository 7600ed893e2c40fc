//! A run in small: each queue's memory over time, stacked, and the kills.

use headroom_analysis::view::{Axis, Timeline};
use headroom_analysis::{Recording, Tint};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

const WIDTH: f32 = 240.0;
const HEIGHT: f32 = 72.0;
/// Above the bands, for the kills.
const SKY: f32 = 14.0;

#[derive(Serialize, Deserialize)]
pub struct Sketch {
    pub number: usize,
    pub text: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Thumbnail {
    /// Its [`Sketch`]'s.
    pub number: usize,
    pub summary: String,
    /// SVG paths, from the back to the front.
    bands: Vec<(Tint, String)>,
    kills: String,
}

impl Job for Sketch {
    type Output = Result<Thumbnail, String>;

    fn run(self, _: Context<'_>) -> Self::Output {
        let scenario = headroom_scenario::load(&self.text).scenario.ok_or("An example has a mistake.")?;
        let nodes = scenario.nodes.len() as u64;
        let mut recording = Recording::new(scenario.into());
        while !recording.extend(10_000) {}
        Ok(Thumbnail::of(self.number, nodes, &recording.timeline()))
    }
}

impl Thumbnail {
    fn of(number: usize, nodes: u64, run: &Timeline) -> Self {
        use headroom_analysis::units::{count, span};

        let lanes = || run.lanes.iter().map(|lane| (lane.tint, lane.samples(Axis::Memory)));
        let length = lanes().map(|(_, samples)| samples.len()).max().unwrap_or(0);
        let height_at = |index: usize| {
            let samples = || lanes().filter_map(move |(_, samples)| samples.get(index));
            samples().map(|it| it.used).sum::<f32>().max(samples().map(|it| it.guarantee).sum())
        };
        let full = (0..length).map(height_at).fold(1.0, f32::max);
        let x = |at: u64| (at as f32 / run.end.max(1) as f32).min(1.0) * WIDTH;

        let mut stacked = vec![0.0_f32; length];
        let band = |(tint, samples): (Tint, &[headroom_analysis::view::Sample])| {
            stacked.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample.used);
            let (mut path, mut level) = (format!("M0 {HEIGHT}"), HEIGHT);
            for (index, sum) in (0_u64..).zip(&stacked) {
                let y = (HEIGHT - sum / full * (HEIGHT - SKY)).round();
                if std::mem::replace(&mut level, y) != y {
                    path += &format!("H{}V{y}", x(index * run.step).round());
                }
            }
            (tint, format!("{path}H{WIDTH}V{HEIGHT}z"))
        };
        let mut bands: Vec<_> = lanes().map(band).collect();
        bands.reverse();

        let losses = || run.kills.iter().chain(&run.evictions);
        let cross = |at| format!("M{} 4l6 6m0-6l-6 6", (x(at) - 3.0).clamp(1.0, WIDTH - 7.0).round());
        let counted = [(&run.kills, "kill"), (&run.evictions, "eviction")].into_iter().filter(|(it, _)| !it.is_empty());
        let counted = counted.map(|(bursts, noun)| count(bursts.iter().map(|it| u64::from(it.count)).sum(), noun));
        let summary: Vec<_> = [count(nodes, "node"), span(run.end)].into_iter().chain(counted).collect();
        Self { number, summary: summary.join(", "), bands, kills: losses().map(|it| cross(it.first.at)).collect() }
    }
}

/// It keeps its place while the run is awaited.
pub fn draw(thumbnail: Option<&Thumbnail>) -> Html {
    html! {
        <svg class="thumbnail" viewBox={format!("0 0 {WIDTH} {HEIGHT}")} aria-hidden="true">
            if let Some(Thumbnail { bands, kills, .. }) = thumbnail {
                for (tint, path) in bands { <path class={tint.class()} d={path.clone()} /> }
                <path class="kills" d={kills.clone()} />
            }
        </svg>
    }
}
