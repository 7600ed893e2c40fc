//! The cluster and its queues at one moment, or a chart, as plain shapes that any program can show.

mod chart;
mod layout;
mod pen;

use std::fmt::Write;

use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

pub use self::chart::Chart;
pub use self::layout::draw;
use crate::document::{save_as, save_blob};

const WIDTH: f64 = 960.0;
const FONT: &str = "Inter, system-ui, Helvetica, Arial, sans-serif";
const PIXELS_PER_POINT: f64 = 2.0;
const DASH: [f64; 2] = [4.0, 3.0];
const TOKENS: &str = include_str!("../../../styles/tokens.css");

pub struct Picture {
    description: String,
    height: f64,
    is_dark: bool,
    shapes: Vec<Shape>,
}

/// Colours are the names of tokens.
enum Shape {
    Box { area: Area, fill: Option<String>, edge: Option<String>, is_dashed: bool },
    Line { from: (f64, f64), to: (f64, f64), colour: &'static str },
    Text { at: (f64, f64), words: String, size: u8, weight: u16, colour: String },
}

#[derive(Clone, Copy)]
struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Picture {
    /// From a declaration such as `--ink: light-dark(#16181d, #f1f3f6)`.
    fn colour(&self, token: &str) -> &'static str {
        let declared = TOKENS.split_once(&format!("--{token}:")).and_then(|(_, rest)| rest.split_once('('));
        let both = declared.and_then(|(_, rest)| rest.split_once(')')?.0.split_once(", "));
        let (light, dark) = both.expect("the picture uses only colours that tokens.css declares");
        if self.is_dark { dark } else { light }
    }

    fn svg(&self) -> String {
        let paint = |token: &Option<String>| token.as_ref().map_or("none", |token| self.colour(token));
        let height = self.height;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="{FONT}" role="img"><title>{}</title>"#,
            as_text(&self.description)
        );
        for shape in &self.shapes {
            _ = match shape {
                Shape::Box { area: Area { x, y, width, height }, fill, edge, is_dashed } => writeln!(
                    svg,
                    r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{}" stroke="{}"{}/>"#,
                    paint(fill),
                    paint(edge),
                    if *is_dashed { format!(r#" stroke-dasharray="{} {}""#, DASH[0], DASH[1]) } else { String::new() }
                ),
                Shape::Line { from: (x1, y1), to: (x2, y2), colour } => {
                    writeln!(svg, r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{}"/>"#, self.colour(colour))
                }
                Shape::Text { at: (x, y), words, size, weight, colour } => writeln!(
                    svg,
                    r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" font-weight="{weight}" fill="{}">{}</text>"#,
                    self.colour(colour),
                    as_text(words)
                ),
            };
        }
        svg + "</svg>\n"
    }

    /// The page's policy lets no SVG of its own making load as an image, so the shapes are painted again.
    fn canvas(&self) -> Option<HtmlCanvasElement> {
        let canvas: HtmlCanvasElement = gloo::utils::document().create_element("canvas").ok()?.unchecked_into();
        canvas.set_width((WIDTH * PIXELS_PER_POINT) as u32);
        canvas.set_height((self.height * PIXELS_PER_POINT) as u32);
        let pen: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        pen.scale(PIXELS_PER_POINT, PIXELS_PER_POINT).ok()?;
        for shape in &self.shapes {
            let dash = if matches!(shape, Shape::Box { is_dashed: true, .. }) { &DASH[..] } else { &[] };
            pen.set_line_dash(&dash.iter().copied().map(JsValue::from).collect::<js_sys::Array>()).ok()?;
            match shape {
                Shape::Box { area, fill, edge, .. } => {
                    if let Some(fill) = fill {
                        pen.set_fill_style_str(self.colour(fill));
                        pen.fill_rect(area.x, area.y, area.width, area.height);
                    }
                    if let Some(edge) = edge {
                        pen.set_stroke_style_str(self.colour(edge));
                        pen.stroke_rect(area.x, area.y, area.width, area.height);
                    }
                }
                Shape::Line { from, to, colour } => {
                    pen.set_stroke_style_str(self.colour(colour));
                    pen.begin_path();
                    pen.move_to(from.0, from.1);
                    pen.line_to(to.0, to.1);
                    pen.stroke();
                }
                Shape::Text { at, words, size, weight, colour } => {
                    pen.set_font(&format!("{weight} {size}px {FONT}"));
                    pen.set_fill_style_str(self.colour(colour));
                    pen.fill_text(words, at.0, at.1).ok()?;
                }
            }
        }
        Some(canvas)
    }
}

/// XML has no way at all to write these characters.
fn as_text(words: &str) -> String {
    let is_unwritable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_text(&words.replace(is_unwritable, " ")).into_owned()
}

pub fn save_svg(picture: &Picture, stem: &str) {
    save_as(&format!("{stem}.svg"), "image/svg+xml", &picture.svg());
}

pub fn save_png(picture: &Picture, stem: &str) {
    let name = format!("{stem}.png");
    let save =
        Closure::once_into_js(move |png: Option<web_sys::Blob>| png.into_iter().for_each(|png| save_blob(&name, png)));
    picture.canvas().and_then(|canvas| canvas.to_blob(save.unchecked_ref()).ok());
}

#[cfg(test)]
mod tests {
    use headroom_analysis::Recording;
    use headroom_analysis::view::{Moment, Query};

    use super::*;

    #[test]
    fn every_example_is_drawn_within_its_picture() {
        let large = ["[[nodes]]\ncount = 100", "[[nodes]]\ncount = 300", "nodes = []"];
        for text in crate::examples::GROUPS.iter().flat_map(|group| group.examples).chain(&large) {
            let mut recording = Recording::new(headroom_scenario::load(text).into_result().unwrap().into());
            recording.extend(300);
            let frame = recording.frame(Query { moment: Moment::end_of(u64::MAX), ..Query::default() });
            let picture = draw(&[("", &frame), ("Again", &frame)], "<a> & \0", true);
            assert!(picture.svg().contains("&lt;a&gt; &amp;  <"));
            for shape in &picture.shapes {
                if let Shape::Box { area: Area { x, y, width, height }, .. } = *shape {
                    let is_within = x + width <= WIDTH && y + height <= picture.height;
                    assert!(is_within && [x, y, width, height].iter().all(|&it| it >= 0.0), "{text}");
                }
            }
        }
    }
}
