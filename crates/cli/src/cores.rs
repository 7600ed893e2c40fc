//! Many runs at once. Progress is drawn on standard error, and only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// The results keep the order of the items.
pub fn map<T: Send, R: Send>(items: Vec<T>, noun: &str, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let count = items.len();
    collect(items.into_par_iter().map(&work), count, noun)
}

/// `count` is how many results there will be.
pub fn collect<R: Send>(results: impl ParallelIterator<Item = R>, count: usize, noun: &str) -> Vec<R> {
    let bar = bar(count as u64, noun);
    let results = results.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    results
}

/// What the lowest number below `count` gives, if any gives something.
pub fn find_first<R: Send>(count: u32, noun: &str, work: impl Fn(u32) -> Option<R> + Sync) -> Option<R> {
    let bar = bar(count.into(), noun);
    let tried = (0..count).into_par_iter().by_exponential_blocks().inspect(|_| bar.inc(1));
    let found = tried.find_map_first(&work);
    bar.finish_and_clear();
    found
}

/// For work of unknown length.
pub fn spin<R>(doing: &'static str, work: impl FnOnce() -> R) -> R {
    let spinner = ProgressBar::new_spinner().with_message(doing);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}

/// For one run, whose position is its time.
pub fn run_bar(duration: u64) -> ProgressBar {
    styled(duration, "{wide_bar} {percent}% of the duration, {eta} left")
}

fn bar(length: u64, noun: &str) -> ProgressBar {
    styled(length, &format!("{{wide_bar}} {{pos}} of {{len}} {noun}, {{eta}} left"))
}

fn styled(length: u64, template: &str) -> ProgressBar {
    ProgressBar::new(length).with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}
