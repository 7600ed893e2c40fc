//! What it costs to refuse the worst input that is known.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::process::{Headroom, duration};

const ENDLESS: &str = include_str!("../../../../crates/cli/tests/endless.toml");

pub fn print(headroom: Headroom<'_>, folder: &Path) -> Result<()> {
    let lines = |count: usize, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let toml = |text: String| ("refused.toml", format!("version = 1\n{text}"));
    let dated = |job| format!("job{job},2024-01-01 00:00:00,5\n");
    let inputs = [
        ("1,300,000 unknown keys", toml(lines(1_300_000, |key| format!("k{key}=1\n")))),
        ("790,000 unknown tables", toml(lines(790_000, |table| format!("[t{table}]\n")))),
        ("790,000 apps", toml(format!("apps = [{}]", "{a=1},".repeat(790_000)))),
        ("200,000 listed queues", toml(format!("queues.root.queues = '{}'", lines(200_000, |it| format!("q{it},"))))),
        ("16,000,000 blank lines", ("refused.txt", "\n".repeat(16_000_000) + "x")),
        ("399,000 jobs with dates", ("refused.csv", format!("name,submit,duration\n{}", lines(399_000, dated)))),
        ("A run that never ends", toml(ENDLESS.into())),
    ];
    println!("\n| Refused, with an override | Time | Memory |\n|---|--:|--:|");
    for (what, (name, text)) in inputs {
        let file = folder.join(name);
        fs::write(&file, text)?;
        let (seconds, megabytes) = headroom.refusal(&["run".as_ref(), file.as_os_str(), "--set=seed=0".as_ref()])?;
        println!("| {what} | {} | {megabytes:.0} MB |", duration(seconds));
        fs::remove_file(file)?;
    }
    Ok(())
}
