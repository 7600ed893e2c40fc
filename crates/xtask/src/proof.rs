//! `cargo xtask compare`, `record` and `bench`, which the crate in tests/hadoop carries out, and `study`.

use std::env::consts::EXE_SUFFIX;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{package, test, tools};

pub fn run(shell: &Shell, arguments: &[&str]) -> Result<()> {
    Ok(cmd!(shell, "cargo run --locked --profile proof --package headroom-proof -- {arguments...}").quiet().run()?)
}

pub fn study(shell: &Shell, options: &[&str]) -> Result<()> {
    Ok(cmd!(shell, "cargo run --locked --release --package headroom-study -- {options...}").quiet().run()?)
}

/// The benchmark asks for this table once it has written its scenarios.
pub fn bench_api(shell: &Shell, columns: &str) -> Result<()> {
    package::npm(shell)?;
    let package = tools::target(shell).join("npm");
    Ok(cmd!(shell, "node tests/browser/bench/api.mjs {package} {columns}").quiet().run()?)
}

/// And likewise for this one.
pub fn bench_page(shell: &Shell, options: &[&str]) -> Result<()> {
    test::prepare_browser(shell)?;
    Ok(cmd!(shell, "node tests/browser/bench/main.mjs {options...}").quiet().run()?)
}

pub fn bench(shell: &Shell, options: &[&str]) -> Result<()> {
    cmd!(shell, "cargo build --locked --release --package headroom-cli --no-default-features").run()?;
    let binary = tools::target(shell).join(format!("release/headroom{EXE_SUFFIX}"));
    run(shell, &[&["bench", "--binary", &binary.to_string_lossy()], options].concat())
}
