//! What is to be compared, and how.

use std::fmt;
use std::sync::Arc;

use headroom_scenario::catalog::workload;
use headroom_scenario::edit::Document;
use headroom_scenario::{App, Problem, ProblemKind, Scenario, did_you_mean, quoted};
use serde::{Deserialize, Serialize};

use crate::tables::fault;
use crate::trial::runnable;
use crate::{Metric, Outcome, Trial, Variant, variants};

/// Steps between two reports of progress.
const SLICE: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// A and B.
    pub sides: [Side; 2],
    /// It runs seeds 1 to this. With none, it runs the sides once, as written.
    pub seeds: u32,
    /// What the verdict goes by. Empty for the usual ones.
    pub metrics: Vec<Metric>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub name: String,
    /// A valid scenario.
    pub text: String,
}

impl Side {
    /// A scenario whose plain run is that of this seed.
    pub fn with_seed(&self, seed: Option<u32>) -> String {
        let seeded = seed.and_then(|seed| {
            let mut document = Document::parse(&self.text).ok()?;
            document.set(&workload::SEED.field(), &seed.to_string()).ok()?;
            Some(document.to_string())
        });
        seeded.unwrap_or_else(|| self.text.clone())
    }
}

/// Both sides' runs of one seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// `None` for the sides as written.
    pub seed: Option<u32>,
    pub outcomes: [Outcome; 2],
    pub has_same_jobs: bool,
}

/// What a scenario offers to compare: itself as written, and then each of its variants.
pub fn sides(text: &str) -> Result<Vec<Variant>, Problem> {
    Ok([vec![Variant { name: "As written".into(), ..Variant::default() }], variants(text)?].concat())
}

/// A scenario's `measures`.
pub fn stated_metrics(text: &str) -> Result<Vec<Metric>, Problem> {
    if !text.contains(workload::MEASURES.key) {
        return Ok(Vec::new());
    }
    let metric = |name: &String| {
        name.parse().map_err(|cause: String| {
            let span = text.find(&format!("\"{name}\"")).map(|start| start..start + name.len() + 2);
            fault(cause, span)
        })
    };
    Document::parse(text)?.get_list(&workload::MEASURES.field()).iter().map(metric).collect()
}

/// What the page's Compare view shows. A link holds it as its selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// Positions in [`sides`].
    pub sides: [usize; 2],
    /// Whose runs are side by side.
    pub seed: Option<u32>,
}

impl View {
    /// What such a selection starts with.
    pub const WORD: &str = "compare";

    /// The first two variants, or the only one against the scenario as written. `offered` counts the [`sides`].
    pub fn first(offered: usize) -> Self {
        Self { sides: if offered > 2 { [1, 2] } else { [0, offered.saturating_sub(1)] }, seed: None }
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.strip_prefix(Self::WORD)?.split_whitespace().map(|number| number.parse::<u32>().ok());
        Some(Self { sides: [numbers.next()?? as usize, numbers.next()?? as usize], seed: numbers.next().flatten() })
    }

    /// Chooses sides by name. Where only one is named, the other is the first that is left.
    pub fn named(text: &str, names: [Option<&str>; 2]) -> Result<Self, Problem> {
        let offered = sides(text)?;
        if offered.len() == 1 {
            let hint = "Give a second file, or add [[variants]] with a `name` and `set.KEY = VALUE`.".to_owned();
            return Err(ProblemKind::BadInput.because("This scenario has no variants to compare.").with_hint(hint));
        }
        let find = |name: &str| {
            offered.iter().rposition(|side| side.name == name).ok_or_else(|| {
                let known = || offered.iter().map(|side| side.name.as_str());
                let all = || format!("There are {}.", known().map(quoted).collect::<Vec<_>>().join(", "));
                let problem = ProblemKind::BadInput.because(format!("There is no variant {}.", quoted(name)));
                problem.with_hint(did_you_mean(name, known()).unwrap_or_else(all))
            })
        };
        let [first, second] = Self::first(offered.len()).sides;
        let other_than = |taken| if taken == first { second } else { first };
        let sides = match (names[0].map(find).transpose()?, names[1].map(find).transpose()?) {
            (Some(a), b) => [a, b.unwrap_or(other_than(a))],
            (None, Some(b)) => [other_than(b), b],
            (None, None) => [first, second],
        };
        Ok(Self { sides, seed: None })
    }
}

impl fmt::Display for View {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", Self::WORD, self.sides[0], self.sides[1])?;
        self.seed.iter().try_for_each(|seed| write!(out, " {seed}"))
    }
}

impl Plan {
    /// Two of a scenario's [`sides`], by position. The problems point into `text`.
    pub fn of_variants(text: &str, chosen: [usize; 2]) -> Result<Self, Vec<Problem>> {
        let offered = stated_metrics(text).and(sides(text)).map_err(|problem| vec![problem])?;
        let [a, b] = chosen.map(|position| {
            let variant = offered.get(position).unwrap_or(&offered[0]);
            variant.apply(text).map(|text| Side { name: variant.name.clone(), text })
        });
        Self::of([a?, b?]).map_err(|problem| vec![problem])
    }

    /// The seeds and measures are those that A states.
    pub fn of(mut sides: [Side; 2]) -> Result<Self, Problem> {
        let document = Document::parse(&sides[0].text)?;
        let seeds = document.get(&workload::SEEDS.field()).and_then(|seeds| seeds.parse().ok()).unwrap_or(0);
        let metrics = stated_metrics(&sides[0].text)?;
        // Without these keys, a side's text changes only if its runs do.
        for side in &mut sides {
            let mut document = Document::parse(&side.text)?;
            [&workload::SEEDS, &workload::MEASURES].iter().for_each(|setting| document.unset(&setting.field()));
            side.text = document.to_string();
        }
        Ok(Self { sides, seeds, metrics })
    }

    /// What [`Self::run`] must be given, in order.
    pub fn runs(&self) -> Vec<Option<u32>> {
        if self.seeds == 0 { vec![None] } else { (1..=self.seeds).map(Some).collect() }
    }

    /// The error is for the user: a seed can draw more than a limit allows.
    pub fn scenarios(&self, seed: Option<u32>) -> Result<[Arc<Scenario>; 2], String> {
        let [a, b] = self.sides.each_ref().map(|Side { name, text }| {
            runnable(text, seed).map_err(|problems| {
                let with_seed = seed.map(|seed| format!(" with seed {seed}")).unwrap_or_default();
                format!("{} cannot be run{with_seed}. {}", quoted(name), problems[0])
            })
        });
        Ok([a?, b?])
    }

    /// `progress` hears how much is done, from 0 to 1.
    pub fn run(&self, seed: Option<u32>, progress: &dyn Fn(f64)) -> Result<Pair, String> {
        let finish = |(done_before, mut trial): (f64, Trial)| {
            let duration = trial.state().scenario.duration.max(1) as f64;
            while !trial.advance(SLICE) {
                progress(done_before + trial.state().now as f64 / duration / 2.0);
            }
            trial.outcome()
        };
        self.run_by(seed, |[a, b]| [(0.0, a), (0.5, b)].map(finish))
    }

    /// Like [`Self::run`], for a caller that can finish both sides at once.
    pub fn run_by(&self, seed: Option<u32>, finish: impl FnOnce([Trial; 2]) -> [Outcome; 2]) -> Result<Pair, String> {
        let [a, b] = self.scenarios(seed)?;
        let has_same_jobs = a.apps.len() == b.apps.len() && a.apps.iter().zip(b.apps.iter()).all(is_same_job);
        Ok(Pair { seed, outcomes: finish([a, b].map(Trial::new)), has_same_jobs })
    }
}

/// How a job asks for its containers is fair to change. How much work it brings, and when, is not.
fn is_same_job((a, b): (&App, &App)) -> bool {
    let work = |app: &App| app.tasks.iter().map(|it| (it.count, it.size.memory, it.duration)).collect::<Vec<_>>();
    a.name == b.name && a.submit == b.submit && work(a) == work(b)
}
