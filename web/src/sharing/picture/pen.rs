//! The marks that every saved picture is made of.

use super::{Area, Picture, Shape, WIDTH};

pub const MARGIN: f64 = 24.0;
pub const ROW: f64 = 16.0;
const HATCH_PITCH: f64 = 7.0;
/// Of a letter, on the wide side, as a share of the type's size. A saved SVG cannot know its reader's fonts.
const LETTER: f64 = 0.56;

impl Picture {
    pub(super) fn titled(title: &str, is_dark: bool) -> Self {
        let mut picture = Self { description: format!("{title}."), height: 20.0, is_dark, shapes: Vec::new() };
        picture.paragraph(title, 18, 600, "ink");
        picture
    }

    /// With a background, now that its height is known.
    pub(super) fn backed(mut self) -> Self {
        self.height = self.height.ceil();
        let area = Area { x: 0.0, y: 0.0, width: WIDTH, height: self.height };
        self.shapes.insert(0, Shape::Box { area, fill: Some("bg".into()), edge: None, is_dashed: false });
        self
    }

    pub(super) fn rectangle(&mut self, area: Area, fill: Option<&str>, edge: Option<&str>, is_dashed: bool) {
        if area.width > 0.0 && area.height > 0.0 {
            self.shapes.push(Shape::Box { area, fill: fill.map(Into::into), edge: edge.map(Into::into), is_dashed });
        }
    }

    pub(super) fn hatch(&mut self, area @ Area { x, y, width, height }: Area) {
        self.rectangle(area, None, Some("ink"), false);
        let reaches = (1..).map(|line| f64::from(line) * HATCH_PITCH);
        for reach in reaches.take_while(|&reach| reach < width + height && width.min(height) > 0.0) {
            let from = (x + (reach - height).max(0.0), y + reach.min(height));
            let to = (x + reach.min(width), y + (reach - width).max(0.0));
            self.shapes.push(Shape::Line { from, to, colour: "edge" });
        }
    }

    /// Cut to fit `width`.
    pub(super) fn label(&mut self, at: (f64, f64), width: f64, words: &str, weight: u16, colour: &str) {
        let room = (width / (11.0 * LETTER)) as usize;
        let words = match words.chars().count() > room {
            true => words.chars().take(room.saturating_sub(1)).chain(['…']).collect(),
            false => words.to_owned(),
        };
        if room > 1 && !words.is_empty() {
            self.shapes.push(Shape::Text { at, words, size: 11, weight, colour: colour.into() });
        }
    }

    pub(super) fn paragraph(&mut self, text: &str, size: u8, weight: u16, colour: &str) {
        let room = ((WIDTH - 2.0 * MARGIN) / (f64::from(size) * LETTER)) as usize;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < room) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.chars().take(room).collect()),
            }
        }
        for words in lines {
            self.height += f64::from(size) * 1.5;
            self.shapes.push(Shape::Text { at: (MARGIN, self.height), words, size, weight, colour: colour.into() });
        }
    }
}
