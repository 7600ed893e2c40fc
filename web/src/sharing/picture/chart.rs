//! A scatter chart with its table, for a sweep.

use super::pen::{MARGIN, ROW};
use super::{Area, Picture, Shape, WIDTH};

const PLOT: Area = Area { x: 100.0, y: 0.0, width: WIDTH - 160.0, height: 280.0 };
const DOT: f64 = 8.0;

/// Places are percentages, from the left and from the bottom.
pub struct Chart {
    pub title: String,
    pub notes: [String; 2],
    /// These two are across, and then up.
    pub axes: [String; 2],
    pub ticks: [Vec<(f64, String)>; 2],
    pub dots: Vec<[f64; 2]>,
    /// The dots to fill and join.
    pub line: Vec<[f64; 2]>,
    /// Its first row is the headings.
    pub table: Vec<Vec<String>>,
}

impl Chart {
    pub fn draw(&self, is_dark: bool) -> Picture {
        let mut picture = Picture::titled(&self.title, is_dark);
        for note in &self.notes {
            picture.description += &format!(" {note}");
            picture.paragraph(note, 14, 400, "ink-2");
        }
        picture.height += ROW;
        picture.paragraph(&self.axes[1], 11, 600, "ink-2");
        let top = picture.height + ROW;
        let at = |[x, y]: [f64; 2]| (PLOT.x + PLOT.width * x / 100.0, top + PLOT.height * (1.0 - y / 100.0));
        for (y, label) in &self.ticks[1] {
            picture.shapes.push(Shape::Line { from: at([0.0, *y]), to: at([100.0, *y]), colour: "line" });
            picture.label((MARGIN, at([0.0, *y]).1 + 4.0), PLOT.x - MARGIN, label, 400, "ink-3");
        }
        picture.height = top + PLOT.height + ROW;
        for (x, label) in &self.ticks[0] {
            picture.label((at([*x, 0.0]).0 - DOT, picture.height), 2.0 * PLOT.x / 3.0, label, 400, "ink-3");
        }
        picture.height += ROW;
        picture.label(
            (PLOT.x + PLOT.width / 2.0 - 40.0, picture.height),
            PLOT.width / 2.0,
            &self.axes[0],
            600,
            "ink-2",
        );
        let legs = self.line.windows(2).map(|leg| Shape::Line { from: at(leg[0]), to: at(leg[1]), colour: "ink-2" });
        picture.shapes.extend(legs);
        for (dots, fill, edge) in [(&self.dots, "bg", "edge"), (&self.line, "gain", "gain")] {
            for (x, y) in dots.iter().copied().map(at) {
                let area = Area { x: x - DOT / 2.0, y: y - DOT / 2.0, width: DOT, height: DOT };
                picture.rectangle(area, Some(fill), Some(edge), false);
            }
        }
        picture.height += ROW;
        for (index, row) in self.table.iter().enumerate() {
            picture.height += ROW;
            let width = (WIDTH - 2.0 * MARGIN) / row.len() as f64;
            for (column, words) in row.iter().enumerate() {
                let at = (MARGIN + width * column as f64, picture.height);
                picture.label(at, width, words, if index == 0 { 600 } else { 400 }, "ink");
            }
        }
        picture.height += MARGIN;
        picture.backed()
    }
}
