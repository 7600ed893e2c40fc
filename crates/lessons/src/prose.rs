//! A lesson's text: paragraphs of plain words, with terms, names and figures among them.

use headroom_analysis::Tint;
use headroom_review::expect::Claim;
use headroom_scenario::{Problem, quoted};
use serde::{Deserialize, Serialize};
use toml_edit::Item;

use crate::lesson::{Place, Stated};
use crate::table;

const MARKS: [(&str, &str); 4] = [("**", "**"), ("`", "`"), ("[", "]"), ("{", "}")];

/// Paragraphs.
pub type Prose = Vec<Vec<Span>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Span {
    Plain(String),
    Term(String),
    Code(String),
    /// Of a queue or an app.
    Name(String, Tint),
    /// From the run.
    Figure(String),
}

/// Prose that waits for a run.
#[derive(Debug, Default)]
pub(crate) struct Template {
    pub paragraphs: Vec<Vec<Piece>>,
    pub place: Place,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Ready(Span),
    Name(String),
    Figure(Figure),
}

#[derive(Debug)]
pub(crate) struct Figure {
    pub stated: Stated,
    /// It is when the claim is decided, and not how much it finds.
    pub is_time: bool,
    /// It is of the run that the step began with, whatever the reader has changed since.
    pub is_before: bool,
}

impl Template {
    pub fn read(item: &Item) -> Result<Self, Problem> {
        let place = item.span();
        let paragraphs = table::parsed(item, |text| {
            let lines: Vec<_> = text.lines().map(str::trim).collect();
            let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
            paragraphs.map(|lines| pieces(&lines.join(" "), &place)).collect()
        })?;
        Ok(Self { paragraphs, place })
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.paragraphs.iter().flatten().filter_map(|piece| if let Piece::Figure(it) = piece { Some(it) } else { None })
    }
}

fn pieces(mut text: &str, place: &Place) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let plain = |text: &str| (!text.is_empty()).then(|| Piece::Ready(Span::Plain(text.into())));
    while let Some((at, (open, close))) = MARKS.iter().filter_map(|&mark| Some((text.find(mark.0)?, mark))).min() {
        let unclosed = || format!("Nothing closes {}.", quoted(&text[at..]));
        let (inside, rest) = text[at + open.len()..].split_once(close).ok_or_else(unclosed)?;
        pieces.extend(plain(&text[..at]));
        pieces.push(match open {
            "**" => Piece::Ready(Span::Term(inside.into())),
            "`" => Piece::Ready(Span::Code(inside.into())),
            "[" => Piece::Name(inside.into()),
            _ => Piece::Figure(figure(inside, place)?),
        });
        text = rest;
    }
    pieces.extend(plain(text));
    Ok(pieces)
}

fn figure(text: &str, place: &Place) -> Result<Figure, String> {
    fn strip<'a>(text: &'a str, word: &str) -> (bool, &'a str) {
        text.trim().strip_prefix(word).map_or((false, text.trim()), |rest| (true, rest.trim()))
    }
    let (is_before, text) = strip(text, "before:");
    let (is_time, text) = strip(text, "time:");
    let claim = if is_time && text.contains(['<', '=', '>']) { text.parse() } else { Claim::figure(text) }?;
    Ok(Figure { stated: Stated { claim, place: place.clone() }, is_time, is_before })
}
