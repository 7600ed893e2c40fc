//! `cargo xtask dist`

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

pub fn run(shell: &Shell, options: &[&str]) -> Result<()> {
    tools::page_builders(shell)?;
    cmd!(shell, "trunk build --release --locked {options...}").run()?;
    if options.is_empty() {
        eprintln!("The page is in dist/. Serve that folder from any host, under any path.");
    }
    Ok(())
}

/// Trunk's hook after each build. The packer is a crate of its own, so that no other command waits for it to compile.
pub fn pack(shell: &Shell) -> Result<()> {
    if shell.var("TRUNK_PROFILE")? == "release" {
        tools::page_builders(shell)?;
        cmd!(shell, "cargo run --locked --package headroom-pack").run()?;
    }
    Ok(())
}
