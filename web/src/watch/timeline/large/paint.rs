//! Paints the chart's lanes and bars.

use gloo::utils::window;
use headroom_analysis::Tint;
use headroom_analysis::chart::{Bar, Drawing, DrawnLane, HEAD_HEIGHT, ROW_HEIGHT, Viewport};
use headroom_analysis::view::{Phase, Subject};
use headroom_scheduler::Millis;
use js_sys::Array;
use web_sys::{CanvasRenderingContext2d as Context, Element, HtmlCanvasElement};
use yew::prelude::*;

use crate::watch::cluster::blank;

const NEUTRALS: [&str; 6] = ["ink", "ink-3", "loss", "sunken", "line", "on-solid"];
const BAR_HEIGHT: f64 = ROW_HEIGHT as f64 - 2.0;
/// The part of a lane's head that its curves take.
const CURVE_HEIGHT: f64 = HEAD_HEIGHT as f64 - 8.0;
const LETTER_WIDTH: f64 = 6.2;
const HATCH_PITCH: usize = 5;

/// Elements from which [`paint`] reads the theme's colours.
pub fn probes() -> Html {
    let hues = (1..=Tint::HUES).flat_map(|hue| ["", "-a", "-b"].map(|shade| format!("q{hue}{shade}")));
    NEUTRALS
        .map(String::from)
        .into_iter()
        .chain(hues)
        .map(|name| html!(<i style={format!("color:var(--{name})")} />))
        .collect()
}

struct Painter<'a> {
    context: Context,
    neutrals: &'a [String; NEUTRALS.len()],
    hues: &'a [[String; 3]],
    /// What was drawn, which lags behind `span` during a move.
    view: &'a Viewport,
    span: (Millis, Millis),
    selection: Option<Subject>,
}

pub fn paint(
    (canvas, probes): (HtmlCanvasElement, Element),
    (view, drawing): (&Viewport, &Drawing),
    span: (Millis, Millis),
    selection: Option<Subject>,
) -> Option<()> {
    let style = |element: &Element, name| window().get_computed_style(element).ok()??.get_property_value(name).ok();
    let all = std::iter::successors(probes.first_element_child(), Element::next_element_sibling);
    let colours: Vec<String> = all.map(|probe| style(&probe, "color")).collect::<Option<_>>()?;
    let (neutrals, hues) = colours.split_first_chunk()?;
    let context = blank(&canvas, view.width.into(), view.height.into())?;
    context.set_font(&format!("11px {}", style(&probes, "font-family")?));
    let painter = Painter { context, neutrals, hues: hues.as_chunks().0, view, span, selection };
    drawing.lanes.iter().for_each(|lane| painter.lane(lane));
    drawing.bars.iter().for_each(|bar| painter.bar(bar));
    Some(())
}

impl Painter<'_> {
    /// Kept near the canvas, since a long life may reach millions of pixels beyond it.
    fn x(&self, at: f64) -> f64 {
        let (from, to, width) = (self.span.0 as f64, self.span.1 as f64, f64::from(self.view.width));
        ((at - from) / (to - from) * width).clamp(-8.0, width + 8.0)
    }

    fn y(&self, top: u32) -> f64 {
        f64::from(top) - f64::from(self.view.top)
    }

    fn fill(&self, colour: &str, [x, y, width, height]: [f64; 4]) {
        self.context.set_fill_style_str(colour);
        self.context.fill_rect(x, y, width, height);
    }

    /// Draws the present path.
    fn stroke(&self, colour: &str, width: f64, dashes: &[f64]) {
        self.context
            .set_line_dash(&dashes.iter().map(|&dash| wasm_bindgen::JsValue::from(dash)).collect::<Array>())
            .ok();
        self.context.set_stroke_style_str(colour);
        self.context.set_line_width(width);
        self.context.stroke();
    }

    fn outline(&self, colour: &str, dashes: &[f64], [x, y, width, height]: [f64; 4]) {
        self.context.begin_path();
        self.context.rect(x + 0.5, y + 0.5, width - 1.0, height - 1.0);
        self.stroke(colour, 1.0, dashes);
    }

    fn lane(&self, lane: &DrawnLane) {
        let ([ink, faint, loss, sunken, line, _], [hue, _, fill]) =
            (self.neutrals, &self.hues[usize::from(lane.tint.hue)]);
        let (top, width) = (self.y(lane.top), f64::from(self.view.width));
        let floor = top + f64::from(HEAD_HEIGHT) - 3.0;
        self.fill(line, [0.0, top, width, 1.0]);
        self.area(&lane.guarantee, floor, sunken);
        self.area(&lane.used, floor, fill);
        self.trace(&lane.guarantee, 0, floor);
        self.stroke(faint, 1.0, &[1.0, 3.0]);
        self.trace(&lane.used, 0, floor);
        self.stroke(hue, 1.0, &[]);
        let shared = lane.ghost.iter().zip(&lane.used).take_while(|(ghost, used)| ghost == used).count();
        self.trace(&lane.ghost, shared, floor);
        self.stroke(ink, 1.25, &[4.0, 3.0]);
        self.context.begin_path();
        for x in lane.marks.iter().map(|&at| self.x(at as f64)) {
            self.context.move_to(x + 2.5, floor - 14.0);
            self.context.arc(x, floor - 14.0, 2.5, 0.0, std::f64::consts::TAU).ok();
        }
        self.stroke(ink, 1.25, &[]);
        self.context.begin_path();
        lane.kills.iter().for_each(|&at| self.cross(self.x(at as f64), floor - 6.0));
        self.stroke(loss, 1.75, &[]);
    }

    fn cross(&self, x: f64, y: f64) {
        for slope in [-3.0, 3.0] {
            self.context.move_to(x - 3.0, y - slope);
            self.context.line_to(x + 3.0, y + slope);
        }
    }

    /// Makes a curve the present path, but for its first values.
    fn trace(&self, curve: &[u8], skipped: usize, floor: f64) {
        let (from, length, mut done) = (self.view.from as f64, (self.view.to - self.view.from) as f64, skipped);
        let x = |grain: usize| self.x(from + length * grain as f64 / curve.len() as f64);
        self.context.begin_path();
        for level in curve[skipped..].chunk_by(u8::eq) {
            let y = floor - f64::from(level[0]) / 255.0 * CURVE_HEIGHT;
            self.context.line_to(x(done), y);
            done += level.len();
            self.context.line_to(x(done), y);
        }
    }

    fn area(&self, curve: &[u8], floor: f64, colour: &str) {
        self.trace(curve, 0, floor);
        [self.view.to, self.view.from].into_iter().for_each(|at| self.context.line_to(self.x(at as f64), floor));
        self.context.set_fill_style_str(colour);
        self.context.fill();
    }

    fn bar(&self, bar: &Bar) {
        let ([ink, _, loss, sunken, _, on_solid], [hue, pale, strong]) =
            (self.neutrals, &self.hues[usize::from(bar.tint.hue)]);
        let top = self.y(bar.top);
        let bounds = |from: Millis, to: Millis| {
            let left = self.x(from as f64).round();
            [left, top, (self.x(to as f64).round() - left - 1.0).max(2.0), BAR_HEIGHT]
        };
        let whole @ [left, _, width, _] = bounds(bar.from, bar.to);
        let fill = if bar.tint.is_strong || bar.subject.is_none() { strong } else { pale };
        self.fill(if bar.is_master { hue } else { fill }, whole);
        for stretch in &bar.stretches {
            let part = bounds(stretch.from, stretch.to);
            match stretch.phase {
                Phase::Reserved | Phase::Waiting => {
                    self.fill(sunken, part);
                    self.outline(hue, if stretch.phase == Phase::Reserved { &[4.0, 3.0] } else { &[1.0, 2.0] }, part);
                }
                Phase::Marked => self.outline(ink, &[], part),
                Phase::Killable => self.hatch(part),
                Phase::Running => {}
            }
        }
        // A label keeps to the bar's plain part, where it can be read.
        let plain_from = bar.stretches.iter().take_while(|it| matches!(it.phase, Phase::Reserved | Phase::Waiting));
        let start = plain_from.last().filter(|_| bar.is_master).map_or(left, |it| self.x(it.to as f64)).max(0.0) + 4.0;
        let hatched = bar.stretches.iter().find(|it| it.phase == Phase::Killable);
        let room = hatched.map_or(left + width, |it| self.x(it.from as f64)) - start;
        let labels = [bar.label.as_str(), bar.label.rsplit_once(',').map_or("", |(name, _)| name)];
        if let Some(label) = labels.into_iter().find(|it| !it.is_empty() && it.len() as f64 * LETTER_WIDTH < room) {
            self.context.set_fill_style_str(if bar.is_master { on_solid } else { ink });
            self.context.fill_text(label, start, top + BAR_HEIGHT - 2.0).ok();
        }
        if bar.is_killed {
            self.context.begin_path();
            self.cross(left + width - 3.0, top + BAR_HEIGHT / 2.0);
            self.stroke(on_solid, 4.0, &[]);
            self.stroke(loss, 1.75, &[]);
        }
        if bar.subject.is_some() && bar.subject == self.selection {
            self.context.begin_path();
            self.context.rect(left - 1.0, top - 1.0, width + 2.0, BAR_HEIGHT + 2.0);
            self.stroke(ink, 2.0, &[]);
        }
    }

    fn hatch(&self, bounds @ [left, top, width, height]: [f64; 4]) {
        let ink = &self.neutrals[0];
        self.context.save();
        self.outline(ink, &[], bounds);
        self.context.clip();
        self.context.begin_path();
        for x in (0..(width + height) as usize).step_by(HATCH_PITCH).map(|offset| left + offset as f64) {
            self.context.move_to(x, top);
            self.context.line_to(x - height, top + height);
        }
        self.stroke(ink, 0.75, &[]);
        self.context.restore();
    }
}
