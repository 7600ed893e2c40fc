//! Paints one rack's columns.

use gloo::utils::window;
use headroom_analysis::Tint;
use headroom_analysis::view::{Amount, Column, Load, Locality};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d as Context, Element, HtmlCanvasElement};

/// The classes of the elements whose colours [`Inks::read`] takes, in its order.
pub const PROBES: [&str; Tint::HUES + 4] = ["q1", "q2", "q3", "q4", "q5", "ink", "loss", "sunken", "edge"];
/// The strip above the columns that holds their flags.
const FLAG_HEIGHT: f64 = 14.0;
/// The strip below them that holds their lines, if they have any, and how many dashes fit in it.
const LINE_HEIGHT: f64 = 16.0;
const MOST_DASHES: u32 = 5;
const HATCH_PITCH: usize = 4;

#[derive(PartialEq)]
pub struct Inks {
    hues: [String; Tint::HUES],
    ink: String,
    loss: String,
    sunken: String,
    edge: String,
}

impl Inks {
    pub fn read(probes: &Element) -> Option<Self> {
        let colours = std::iter::successors(probes.first_element_child(), Element::next_element_sibling)
            .map(|probe| window().get_computed_style(&probe).ok()??.get_property_value("color").ok());
        let colours: [String; PROBES.len()] = colours.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let [hues @ .., ink, loss, sunken, edge] = colours;
        Some(Self { hues, ink, loss, sunken, edge })
    }
}

pub fn paint(
    canvas: &HtmlCanvasElement,
    (width, height): (f64, f64),
    columns: &[Column],
    tallest: Amount,
    has_lines: bool,
    inks: &Inks,
) {
    let Some(context) = blank(canvas, width, height) else { return };
    let height = if has_lines { height - LINE_HEIGHT } else { height };
    let pitch = width / columns.len() as f64;
    let scale = (height - FLAG_HEIGHT) / tallest as f64;
    for (index, column) in columns.iter().enumerate() {
        let brush = Brush { context: &context, inks, left: index as f64 * pitch + 1.0, width: pitch - 2.0 };
        let top = height - column.load.size as f64 * scale;
        if column.load.absent_nodes > 0 {
            brush.outline(&inks.edge, top, height);
            continue;
        }
        brush.fill(&inks.sunken, top, height);
        let mut bottom = height;
        for (colour, used) in inks.hues.iter().zip(column.load.used).filter(|(_, used)| *used > 0) {
            brush.fill(colour, bottom - used as f64 * scale, bottom);
            bottom -= used as f64 * scale;
        }
        if column.load.killable > 0 {
            brush.hatch(bottom - column.load.killable as f64 * scale, bottom);
        }
        bottom -= column.load.killable as f64 * scale;
        for (colour, used) in inks.hues.iter().zip(column.load.opportunistic).filter(|(_, used)| *used > 0) {
            brush.capsule(colour, bottom - used as f64 * scale, bottom);
            bottom -= used as f64 * scale;
        }
        if let Some(share) = column.load.real_use {
            let level = height - (share * column.load.size as f64).min(tallest as f64) * scale;
            brush.fill(if share > 1.0 { &inks.loss } else { &inks.ink }, level - 1.0, level + 1.0);
        }
        brush.line(column.load.waiting, height);
        if let Some(locality) = column.farthest {
            brush.signal(locality, bottom.max(top + FLAG_HEIGHT) - 3.0);
        }
        if column.is_promised {
            brush.dots(top, height);
        }
        if column.is_beating {
            brush.outline(&inks.ink, top, height);
        }
        brush.flag(&column.load, column.load.real_use.map_or(top, |_| top.min(bottom)) - FLAG_HEIGHT / 2.0);
    }
}

pub fn blank(canvas: &HtmlCanvasElement, width: f64, height: f64) -> Option<Context> {
    let ratio = window().device_pixel_ratio();
    let pixels = ((width * ratio) as u32, (height * ratio) as u32);
    if pixels != (canvas.width(), canvas.height()) {
        canvas.set_width(pixels.0);
        canvas.set_height(pixels.1);
    }
    let context: Context = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_transform(ratio, 0.0, 0.0, ratio, 0.0, 0.0).ok()?;
    context.clear_rect(0.0, 0.0, width, height);
    Some(context)
}

/// Paints within one column.
struct Brush<'a> {
    context: &'a Context,
    inks: &'a Inks,
    left: f64,
    width: f64,
}

impl Brush<'_> {
    fn fill(&self, colour: &str, top: f64, bottom: f64) {
        self.context.set_fill_style_str(colour);
        self.context.fill_rect(self.left, top.round(), self.width, bottom.round() - top.round());
    }

    fn outline(&self, colour: &str, top: f64, bottom: f64) {
        let (top, bottom) = (top.round(), bottom.round());
        self.stroke(colour, 1.0, |path| path.rect(self.left + 0.5, top + 0.5, self.width - 1.0, bottom - top - 1.0));
    }

    /// Narrower than the column, and round at both ends.
    fn capsule(&self, colour: &str, top: f64, bottom: f64) {
        let (x, radius) = (self.left + self.width / 2.0, (self.width * 0.3).min((bottom - top) / 2.0));
        self.context.set_line_cap("round");
        self.stroke(colour, 2.0 * radius, |path| {
            path.move_to(x, top + radius);
            path.line_to(x, bottom - radius + 0.01);
        });
        self.context.set_line_cap("butt");
    }

    /// A dash for each container that waits, as far as they fit.
    fn line(&self, waiting: u32, top: f64) {
        self.context.set_fill_style_str(&self.inks.ink);
        for place in 0..waiting.min(MOST_DASHES) {
            let y = top.round() + 2.0 + 3.0 * f64::from(place);
            self.context.fill_rect((self.left + self.width / 2.0).round() - 2.0, y, 4.0, 2.0);
        }
    }

    /// The same three bars as on a container.
    fn signal(&self, locality: Locality, bottom: f64) {
        let left = (self.left + self.width / 2.0 - 5.5).round();
        self.context.set_fill_style_str(&self.inks.ink);
        for (bar, height) in [4.0, 6.5, 9.0].into_iter().enumerate() {
            self.context.set_global_alpha(if bar < super::badges::strength(locality) { 1.0 } else { 0.22 });
            self.context.fill_rect(left + 4.0 * bar as f64, bottom.round() - height, 3.0, height);
        }
        self.context.set_global_alpha(1.0);
    }

    fn dots(&self, top: f64, bottom: f64) {
        self.context.set_fill_style_str(&self.inks.ink);
        for y in (top as usize..bottom as usize).step_by(HATCH_PITCH) {
            for x in [self.left, self.left + self.width - 2.0] {
                self.context.fill_rect(x, y as f64, 2.0, 2.0);
            }
        }
    }

    fn hatch(&self, top: f64, bottom: f64) {
        self.context.save();
        self.outline(&self.inks.ink, top, bottom);
        self.context.clip();
        self.stroke(&self.inks.ink, 0.75, |path| {
            for y in (top as usize..(bottom + self.width) as usize).step_by(HATCH_PITCH) {
                path.move_to(self.left, y as f64);
                path.line_to(self.left + self.width, y as f64 - self.width);
            }
        });
        self.context.restore();
    }

    /// There is room for one flag, so the gravest shows. A reservation's dash fits beneath it.
    fn flag(&self, load: &Load, y: f64) {
        let x = self.left + self.width / 2.0;
        if load.kills > 0 {
            self.stroke(&self.inks.loss, 1.75, |path| {
                for slope in [-3.0, 3.0] {
                    path.move_to(x - 3.0, y - 2.0 - slope);
                    path.line_to(x + 3.0, y - 2.0 + slope);
                }
            });
        } else if load.evictions > 0 {
            self.stroke(&self.inks.loss, 2.5, |path| {
                [(0.0, -3.5), (2.0, 0.0), (-2.0, 0.0)].into_iter().for_each(|(dx, dy)| path.line_to(x + dx, y + dy));
                path.close_path();
            });
        } else if load.marks > 0 {
            self.stroke(&self.inks.ink, 1.25, |path| drop(path.arc(x, y - 2.0, 2.5, 0.0, std::f64::consts::TAU)));
        }
        if load.reservations > 0 {
            self.context.set_fill_style_str(&self.inks.ink);
            self.context.fill_rect(x - 4.0, (y + 3.0).round(), 8.0, 2.0);
        }
    }

    fn stroke(&self, colour: &str, width: f64, trace: impl FnOnce(&Context)) {
        self.context.begin_path();
        trace(self.context);
        self.context.set_stroke_style_str(colour);
        self.context.set_line_width(width);
        self.context.stroke();
    }
}
