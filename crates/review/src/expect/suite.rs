//! A scenario's `[[expect]]` tables, and the runs that check them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use headroom_analysis::units::count;
use headroom_scenario::catalog::workload;
use headroom_scenario::{EXPECT, Problem, did_you_mean, limits, load_with_seed, quoted};
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Value};

use super::{Claim, Verdict, judge_quickly};
use crate::tables::{allow_only, fault, read_seeds};
use crate::{Side, Variant, variants};

const KEYS: [&str; 4] = ["that", "name", "variant", "seeds"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub claim: Claim,
    pub name: Option<String>,
    /// It is about this variant, and not the scenario as written.
    pub variant: Option<String>,
    /// It must hold on seeds 1 to this as well.
    pub seeds: u32,
    /// Where the claim is written.
    pub span: Option<Range<usize>>,
}

impl Expectation {
    /// In the text that it was read from, counted from 1.
    pub fn line(&self, text: &str) -> Option<usize> {
        fault(String::new(), self.span.clone()).line(text)
    }
}

impl Claim {
    /// To append to a scenario.
    pub(crate) fn as_table(&self, variant: Option<&str>) -> String {
        let variant = variant.map(|name| format!("variant = {}\n", Value::from(name))).unwrap_or_default();
        format!("\n[[{EXPECT}]]\nthat = {}\n{variant}", Value::from(self.to_string()))
    }
}

impl From<Claim> for Expectation {
    fn from(claim: Claim) -> Self {
        Self { claim, name: None, variant: None, seeds: 0, span: None }
    }
}

/// One for each claim, in file order. Text that is not TOML has none: it is for `load` to say why.
pub fn expectations(text: &str) -> Result<Vec<Expectation>, Vec<Problem>> {
    let parsed = (text.contains(EXPECT) && headroom_scenario::check_syntax(text).is_ok()).then_some(text);
    let Some(toml) = parsed.and_then(|text| toml_edit::Document::parse(text).ok()) else { return Ok(Vec::new()) };
    let Some(list) = toml.get(EXPECT) else { return Ok(Vec::new()) };
    let (mut all, mut problems) = (Vec::new(), Vec::new());
    if !list.is_array_of_tables() && !list.is_array() {
        problems.push(fault("Write each expectation under `[[expect]]`, with two brackets.", list.span()));
    }
    for entry in (0..).map_while(|index: usize| list.get(index)) {
        match read(entry) {
            Ok(read) => all.extend(read),
            Err(problem) if problems.len() < limits::PROBLEMS => problems.push(problem),
            Err(_) => break,
        }
    }
    if let Some(extra) = all.get(limits::CLAIMS) {
        problems.push(limits::too_many(limits::CLAIMS, "expectations").at(extra.span.clone()));
    }
    if problems.is_empty() { Ok(all) } else { Err(problems) }
}

fn read(entry: &Item) -> Result<Vec<Expectation>, Problem> {
    let incomplete = || fault("An `[[expect]]` table needs a claim, as in `that = \"kills = 0\"`.", entry.span());
    let table = entry.as_table_like().ok_or_else(incomplete)?;
    allow_only(table, &KEYS)?;
    let text = |key| {
        let text = |item: &Item| item.as_str().map(String::from).ok_or(fault(format!("`{key}` is text."), item.span()));
        table.get(key).map(text).transpose()
    };
    let (name, variant) = (text("name")?, text("variant")?);
    let seeds = table.get("seeds").map_or(Ok(0), read_seeds)?;
    let claims = match table.get("that").and_then(Item::as_value).ok_or_else(incomplete)? {
        Value::Array(claims) if claims.is_empty() => return Err(incomplete()),
        Value::Array(claims) => claims.iter().collect(),
        claim => vec![claim],
    };
    let expectation = |value: &Value| {
        let claim = value.as_str().ok_or_else(|| "A claim is text, as in \"kills = 0\".".into()).and_then(str::parse);
        let claim = claim.map_err(|cause| fault(cause, value.span()))?;
        Ok(Expectation { claim, name: name.clone(), variant: variant.clone(), seeds, span: value.span() })
    };
    claims.into_iter().map(expectation).collect()
}

/// Expectations, and the scenarios that they are about. Its [`Run`]s can be taken in any order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    pub expectations: Vec<Expectation>,
    /// The scenario as written, and then each variant that is named.
    pub sides: Vec<Side>,
    /// For each expectation.
    side_of: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Run {
    /// A position in [`Suite::sides`].
    pub side: usize,
    /// `None` for the scenario's own.
    pub seed: Option<u32>,
}

/// What came of one expectation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub expectation: Expectation,
    /// Of the first run that breaks it, or else of the first of all.
    pub verdict: Verdict,
    pub run: Run,
    pub broken_runs: u32,
}

impl Suite {
    /// Of a valid scenario's own expectations.
    pub fn of(text: &str) -> Result<Self, Vec<Problem>> {
        Self::new(text, expectations(text)?)
    }

    /// `text` is a valid scenario. Each problem has the span of its expectation.
    pub fn new(text: &str, expectations: Vec<Expectation>) -> Result<Self, Vec<Problem>> {
        let (mut sides, mut side_of) = (vec![Side { name: String::new(), text: text.into() }], Vec::new());
        for Expectation { variant, span, .. } in &expectations {
            let name = variant.as_deref().unwrap_or_default();
            side_of.push(sides.iter().position(|side| side.name == name).unwrap_or(sides.len()));
            if side_of.last() == Some(&sides.len()) {
                let applied =
                    variant_named(text, name).and_then(|it| it.apply(text).map_err(|mut all| all.swap_remove(0)));
                let text = applied.map_err(|problem| vec![Problem { span: span.clone(), ..problem }])?;
                sides.push(Side { name: name.into(), text });
            }
        }
        let mut seeds = vec![0; sides.len()];
        expectations.iter().zip(&side_of).for_each(|(it, &side)| seeds[side] = seeds[side].max(it.seeds as usize));
        if sides.len() + seeds.iter().sum::<usize>() > limits::RUNS {
            return Err(vec![limits::too_many_in("A scenario's expectations", limits::RUNS, "runs")]);
        }
        Ok(Self { expectations, sides, side_of })
    }

    pub fn runs(&self) -> Vec<Run> {
        let runs = self.expectations.iter().zip(&self.side_of).flat_map(|(expectation, &side)| {
            [None].into_iter().chain((1..=expectation.seeds).map(Some)).map(move |seed| Run { side, seed })
        });
        runs.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn checked_by(&self, run: Run) -> impl Iterator<Item = usize> {
        let is_checked =
            move |&it: &usize| self.side_of[it] == run.side && run.seed <= Some(self.expectations[it].seeds);
        (0..self.expectations.len()).filter(is_checked)
    }

    /// `progress` hears how much of this run is done, from 0 to 1.
    pub fn run(&self, run: Run, progress: &dyn Fn(f64)) -> Result<Vec<Verdict>, Problem> {
        let checked: Vec<_> = self.checked_by(run).map(|position| &self.expectations[position]).collect();
        let fault_of = |position: usize, cause: String| {
            let with_seed = run.seed.map(|seed| format!("With seed {seed}: ")).unwrap_or_default();
            fault(with_seed + &cause, checked[position].span.clone())
        };
        let scenario = load_with_seed(&self.sides[run.side].text, run.seed).into_result();
        let scenario = Arc::new(scenario.map_err(|problems| fault_of(0, problems[0].to_string()))?);
        let claims: Vec<_> = checked.iter().map(|expectation| expectation.claim.clone()).collect();
        let mut verdicts = judge_quickly(&scenario, &claims, progress).map_err(|(at, cause)| fault_of(at, cause))?;
        for (claim, verdict) in claims.iter().zip(&mut verdicts).filter(|(_, it)| run.seed.is_none() || !it.is_met) {
            verdict.locate(claim, &scenario, &|| progress(1.0));
        }
        Ok(verdicts)
    }

    /// `verdicts` are those of all [`Self::runs`], in order.
    pub fn conclude(&self, verdicts: Vec<Vec<Verdict>>) -> Vec<Checked> {
        let mut all: Vec<Option<Checked>> = vec![None; self.expectations.len()];
        for (run, verdicts) in self.runs().into_iter().zip(verdicts) {
            for (position, verdict) in self.checked_by(run).zip(verdicts) {
                let broken_runs = u32::from(!verdict.is_met);
                match &mut all[position] {
                    Some(checked) if verdict.is_met || checked.broken_runs > 0 => checked.broken_runs += broken_runs,
                    place => {
                        *place = Some(Checked {
                            expectation: self.expectations[position].clone(),
                            verdict,
                            run,
                            broken_runs,
                        })
                    }
                }
            }
        }
        all.into_iter().flatten().collect()
    }

    /// The run that a verdict is about, as a scenario of its own that states only that claim.
    pub fn scenario_of(&self, Checked { expectation, run, .. }: &Checked) -> String {
        let mut document: DocumentMut = self.sides[run.side].text.parse().unwrap_or_default();
        document.remove(EXPECT);
        run.seed.into_iter().for_each(|seed| document[workload::SEED.key] = i64::from(seed).into());
        document.to_string() + &expectation.claim.as_table(None)
    }

    /// Every run, one after another.
    pub fn check(&self) -> Result<Vec<Checked>, Problem> {
        Ok(self.conclude(self.runs().into_iter().map(|run| self.run(run, &|_| ())).collect::<Result<_, _>>()?))
    }
}

pub fn variant_named(text: &str, name: &str) -> Result<Variant, Problem> {
    let offered = variants(text)?;
    offered.iter().find(|variant| variant.name == name).cloned().ok_or_else(|| {
        let hint = did_you_mean(name, offered.iter().map(|variant| variant.name.as_str()));
        fault(format!("There is no variant {}.", quoted(name)), None).with_hint(hint)
    })
}

impl Checked {
    /// Which runs the verdict speaks of. Empty if there is only the scenario as written.
    pub fn setting(&self) -> String {
        let Expectation { variant, seeds, .. } = &self.expectation;
        let first = self.run.seed.map_or("as written".into(), |seed| format!("with seed {seed}"));
        let runs = match (*seeds, self.broken_runs) {
            (0, _) => None,
            (seeds, 0) => Some(format!("Met as written and with {}.", count(seeds.into(), "seed"))),
            (seeds, broken) => Some(format!("Broken in {broken} of {} runs, first {first}.", seeds + 1)),
        };
        let variant = variant.as_ref().map(|name| format!("In the variant {name}."));
        variant.into_iter().chain(runs).collect::<Vec<_>>().join(" ")
    }
}
