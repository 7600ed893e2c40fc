//! `cargo xtask serve`

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

/// Serves an optimised page from a folder of its own, so that a finished `dist/` stays as it is.
pub fn run(shell: &Shell, options: &[&str]) -> Result<()> {
    tools::page_builders(shell)?;
    cmd!(shell, "trunk serve --release --dist target/serve {options...}").run()?;
    Ok(())
}
