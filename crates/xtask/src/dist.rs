//! `cargo xtask dist`

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

pub fn run(shell: &Shell) -> Result<()> {
    tools::page_builders(shell)?;
    cmd!(shell, "trunk build --release --locked").run()?;
    eprintln!("The page is in dist/. Serve that folder from any host, under any path.");
    Ok(())
}
