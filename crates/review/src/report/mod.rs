//! A review to hand on: as Markdown, HTML, CSV or JSON.
//!
//! [`Report::blocks`] says what is in it, once. Each medium only decides how that looks, and keeps names as text.

mod contents;
mod data;
mod html;
mod markdown;
mod stand_ins;

use headroom_analysis::Recording;
use headroom_analysis::view::{Moment, Timeline};
use headroom_scenario::catalog::workload;
use headroom_scenario::edit::Document;
use headroom_scenario::link::{self, Link};
use serde::{Deserialize, Serialize};

pub use self::data::{csv, json};
pub use self::stand_ins::Material;
use crate::parting::{Parting, Setback};
use crate::text::Text;
use crate::{Plan, Review, Row, View};

/// A pull request's comment holds about 65,000 characters.
const LONGEST_LINK: usize = 12_000;

pub struct Report<'a> {
    pub review: &'a Review,
    pub evidence: &'a Evidence,
    /// The address of the page.
    pub base: &'a str,
    /// The scenario whose variants are compared, and which they are. Two files have none.
    pub source: Option<(&'a str, View)>,
}

/// What a report needs beyond the measures. It takes a few more runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// These two are of the sides as written. Only HTML draws the timelines.
    pub parting: Parting,
    pub timelines: Option<[Timeline; 2]>,
    /// The seed in which the app that is hurt most fares worst.
    pub setback: Option<(Option<u32>, Setback)>,
}

/// An app, and a seed in which to look into it.
pub type Suspect = (String, Option<u32>);

impl Review {
    pub fn suspect(&self) -> Option<Suspect> {
        let row = self.most_hurt()?;
        Some((row.metric.scope.name().into(), row.worst_seeds().first()?.0))
    }
}

impl Evidence {
    /// For a report in any format.
    pub fn gather(plan: &Plan, suspect: Option<Suspect>) -> Result<Self, String> {
        let timelines = plan.scenarios(None)?.map(|scenario| {
            let mut recording = Recording::new(scenario);
            while !recording.extend(u64::MAX) {}
            recording.timeline()
        });
        Ok(Self { timelines: Some(timelines), ..Self::for_text(plan, suspect)? })
    }

    /// Saves the two runs that only a report in HTML needs.
    pub fn for_text(plan: &Plan, suspect: Option<Suspect>) -> Result<Self, String> {
        let as_written = suspect.as_ref().filter(|(_, seed)| seed.is_none()).map(|(app, _)| app.as_str());
        let parting = Parting::of(plan.scenarios(None)?, as_written, &|_| ());
        let setback = match suspect {
            Some((app, seed @ Some(_))) => Setback::of(plan.scenarios(seed)?, &app).map(|setback| (seed, setback)),
            _ => parting.setback.clone().map(|setback| (None, setback)),
        };
        Ok(Self { parting, timelines: None, setback })
    }
}

pub enum Block<'a> {
    Title(Text),
    Heading(&'static str),
    /// The verdict.
    Lead(Text),
    Paragraph(Text),
    List(Vec<Text>),
    Table(Table),
    /// A table of rows, which HTML draws as well. The flag says that they share a unit.
    Measures(Table, Vec<&'a Row>, bool),
    /// Only HTML has them.
    Timelines(&'a [Timeline; 2]),
    /// What a reader opens if they want more. A terminal leaves it out.
    Folded(&'static str, Vec<Block<'a>>),
}

pub struct Table {
    /// Each heading, and whether its column holds figures.
    pub columns: Vec<(String, bool)>,
    pub rows: Vec<Vec<Text>>,
}

impl Report<'_> {
    pub fn markdown(&self) -> String {
        markdown::write(&self.blocks())
    }

    /// One file, which fetches and runs nothing.
    pub fn html(&self) -> String {
        html::write(&self.blocks())
    }

    /// To the whole review on the page.
    fn review_link(&self) -> Option<String> {
        let ((text, view), plan) = (self.source?, &self.review.plan);
        let metrics: Vec<_> = plan.metrics.iter().map(ToString::to_string).collect();
        let mut document = Document::parse(text).ok()?;
        document.set(&workload::SEEDS.field(), &plan.seeds.to_string()).ok()?;
        document.set_list(&workload::MEASURES.field(), &metrics).ok()?;
        self.link(Link { scenario: document.to_string(), moment: None, selection: Some(view.to_string()) })
    }

    /// To one side's run, on the workbench.
    fn run_link(&self, side: usize, seed: Option<u32>, moment: Moment, selection: Option<String>) -> Option<String> {
        let scenario = self.review.plan.sides[side].with_seed(seed);
        self.link(Link { scenario, moment: Some((moment.at, moment.decisions)), selection })
    }

    fn link(&self, link: Link) -> Option<String> {
        link::address(self.base, &link).ok().filter(|link| link.len() <= LONGEST_LINK)
    }
}
