//! How time and memory grow with a scenario.

use anyhow::Result;

use super::Shape;
use super::process::{Headroom, duration};

/// Each figure is also given as a multiple of the first shape's.
pub fn print(headroom: Headroom<'_>, shapes: &[Shape]) -> Result<()> {
    println!("\n| Shape | Decisions | Time | Memory |\n|---|--:|--:|--:|");
    let mut first = None;
    for (name, file) in shapes {
        let decisions = headroom.log(file)?.lines().count() as f64;
        let (seconds, megabytes) = (headroom.run_seconds(file)?, headroom.run_megabytes(file)?);
        let base = *first.get_or_insert((decisions, seconds, megabytes));
        println!(
            "| {name} | {decisions} ({:.1}×) | {} ({:.1}×) | {megabytes:.0} MB ({:.1}×) |",
            decisions / base.0,
            duration(seconds),
            seconds / base.1,
            megabytes / base.2
        );
    }
    Ok(())
}
