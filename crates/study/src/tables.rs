//! The tables that compare variants by a review's measures.

use anyhow::Result;
use headroom_review::Measure::{FinishedTasks, LostWork, Marks, OtherLostWork, Starvation, Utilisation};
use headroom_review::{Figures, Measure};
use headroom_scenario::catalog::policy;

use crate::ratio::{Ratio, values};
use crate::workload::{Seeds, Workload};

pub const PRESET: &str = "policy.preset=headroom";
const LAZY: &str = "scheduler.lazy-preemption-enabled=true";
const FACTOR: &str = "preemption.natural_termination_factor=1";
const BUDGET: &str = "preemption.total_preemption_per_round=1";
const DEAD_ZONE: &str = "preemption.max_ignored_over_capacity=0";
const INTERVAL: &str = "preemption.monitoring_interval=500";
/// Every combination of these is tried.
const GRID: [&str; 7] = [
    LAZY,
    FACTOR,
    BUDGET,
    DEAD_ZONE,
    INTERVAL,
    "preemption.select_based_on_reserved_containers=true",
    "preemption.additional_res_balance_based_on_reserved_containers=true",
];
/// The grid's best are chosen on these, and measured on others.
const GRID_SEEDS: Seeds = 1..21;
const COLUMNS: [&str; 5] = ["Lost work", "Starvation", "Warnings", "Finished tasks", "Utilisation"];

pub fn print_head(cells: &[&str]) {
    println!("\n| {} |\n|---|{}", cells.join(" | "), "--:|".repeat(cells.len() - 1));
}

pub fn print_row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

fn cell(measure: Measure, a: &[Figures], b: &[Figures], write: fn(&Ratio) -> String) -> String {
    Ratio::of(measure, a, b).as_ref().map_or_else(|| format!("0 → {:.0}", mean(measure, b)), write)
}

fn mean(measure: Measure, runs: &[Figures]) -> f64 {
    values(measure, runs).iter().sum::<f64>() / runs.len() as f64
}

fn compared(a: &[Figures], b: &[Figures]) -> impl Iterator<Item = String> {
    let costs = [LostWork, Starvation, Marks].map(|measure| cell(measure, a, b, Ratio::as_multiple));
    costs.into_iter().chain([FinishedTasks, Utilisation].map(|measure| cell(measure, a, b, Ratio::as_change)))
}

pub fn goal(workloads: &[Workload], seeds: &Seeds) -> Result<()> {
    print_head(&[&["Workload", "Seeds", "Eager defaults, 1,000 GB·s"], &COLUMNS[..], &["Other lost work"]].concat());
    for workload in workloads {
        let (a, b) = (workload.run(&[], seeds)?, workload.run(&[PRESET], seeds)?);
        let base = format!("{:.0} lost, {:.0} starved", mean(LostWork, &a) / 1e3, mean(Starvation, &a) / 1e3);
        let other = cell(OtherLostWork, &a, &b, Ratio::as_multiple);
        print_row(&workload.name, [seeds.len().to_string(), base].into_iter().chain(compared(&a, &b)).chain([other]));
    }
    Ok(())
}

pub fn parts(workload: &Workload, seeds: &Seeds) -> Result<()> {
    let whole = workload.run(&[PRESET], seeds)?;
    print_head(&[&format!("{} without", workload.name), "Lost work", "Starvation", "Warnings", "Utilisation"]);
    for (setting, _) in &policy::HEADROOM {
        let undone = format!("policy.{}={}", setting.key, setting.default.unwrap_or_default());
        let without = workload.run(&[PRESET, &undone], seeds)?;
        let cells = [LostWork, Starvation, Marks, Utilisation].map(|it| cell(it, &whole, &without, Ratio::as_change));
        print_row(&format!("`{}`", setting.key), cells);
    }
    Ok(())
}

fn against_defaults(workload: &Workload, seeds: &Seeds, variants: &[(&str, &[&str])]) -> Result<()> {
    let defaults = workload.run(&[], seeds)?;
    print_head(&[&[workload.name.as_str()], &COLUMNS[..]].concat());
    for (name, variant) in variants {
        print_row(name, compared(&defaults, &workload.run(variant, seeds)?));
    }
    Ok(())
}

pub fn floor(workload: &Workload, seeds: &Seeds) -> Result<()> {
    let oracle = [PRESET, "preemption.max_wait_before_kill=0", "preemption.monitoring_interval=250"];
    let ruthless = [&oracle[..], &["policy.spare-after=0s", "policy.await-turnover=0s"]].concat();
    let thrifty = [&oracle[..], &["policy.keep-free=25"]].concat();
    let variants: [(&str, &[&str]); 5] = [
        ("The preset", &[PRESET]),
        ("The oracle: no warning", &oracle),
        ("The oracle, sparing no one", &ruthless),
        ("The oracle, keeping 25% free", &thrifty),
        ("The preset, keeping 50% free", &[PRESET, "policy.keep-free=50"]),
    ];
    against_defaults(workload, seeds, &variants)
}

pub fn hadoop(workload: &Workload, seeds: &Seeds) -> Result<()> {
    let defaults = workload.run(&[], &GRID_SEEDS)?;
    let mut grid = Vec::new();
    for choice in 0..1 << GRID.len() {
        let variant: Vec<_> = (0..).zip(GRID).filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, key)| key).collect();
        let runs = workload.run(&variant, &GRID_SEEDS)?;
        grid.push((
            [LostWork, Starvation].map(|it| Ratio::of(it, &defaults, &runs).map_or(1.0, |it| it.value)),
            variant,
        ));
    }
    let best = |cost: fn([f64; 2]) -> f64| {
        let (_, variant) = grid.iter().min_by(|a, b| cost(a.0).total_cmp(&cost(b.0))).expect("the grid is not empty");
        variant.as_slice()
    };
    let chosen = [
        ("Best on the worse of the two", best(|[lost, starved]| lost.max(starved))),
        ("Least starvation, losing no more", best(|[lost, starved]| if lost <= 1.0 { starved } else { f64::MAX })),
        ("Least starvation", best(|[_, starved]| starved)),
    ];
    let usual: [(&str, &[&str]); 4] = [
        ("Preemption off", &["preemption.enabled=false"]),
        ("Lazy defaults", &[LAZY]),
        ("Eager, factor 1", &[FACTOR]),
        ("Eager, every key at its hardest", &[FACTOR, BUDGET, DEAD_ZONE, INTERVAL]),
    ];
    against_defaults(workload, seeds, &[&usual[..], &chosen].concat())?;
    println!();
    chosen.iter().for_each(|(name, variant)| println!("- {name}: `{}`", variant.join("`, `")));
    Ok(())
}
