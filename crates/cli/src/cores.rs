//! Many runs at once. Progress is drawn on standard error, and only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// The results keep the order of the items.
pub fn map<T: Send, R: Send>(items: Vec<T>, noun: &str, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let bar = bar(items.len() as u64, noun);
    let results = items.into_par_iter().map(&work).inspect(|_| bar.inc(1)).collect();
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

fn bar(length: u64, noun: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}} of {{len}} {noun}, {{eta}} left"));
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}
