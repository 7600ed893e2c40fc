//! `cargo xtask`: the commands that build, serve and test Headroom. Each installs the tools that it lacks.

mod dist;
mod fuzz;
mod package;
mod proof;
mod serve;
mod test;
mod tools;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use xshell::Shell;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [TRUNK OPTIONS]     serve the page at http://127.0.0.1:8080
  dist [TRUNK OPTIONS]      build the page into dist/, for any static host
  package npm               pack the JavaScript API into target/npm
  package crates            pack the crates, the command's with the built page, into target/package
  test [rust|browser]       run every check and test, or one half of them
  fuzz [TARGET] [--seconds N]  feed the readers damaged input, for ten minutes a target
  study TABLE [OPTIONS]     reproduce a table of docs/preset.md
  generate SEED             print a random scenario
  replay FOLDER             compare again with the logs that `compare --keep` has stored
  compare [OPTIONS]         run fresh random scenarios on Hadoop too, and shrink any that differ
  record NAME [OPTIONS]     store random scenarios with Hadoop's logs
  compare-node [OPTIONS]    as compare, with scripts for one node's queue
  record-node [OPTIONS]     as record, with such scripts
  compare-queues [OPTIONS]  give random configurations to Hadoop and to `headroom check`
  record-queues [OPTIONS]   store such configurations with Hadoop's verdicts
  bench [OPTIONS]           time the command beside Hadoop, the JavaScript API and the page

The last seven need Java 17 and Maven, and take --help.";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["serve", options @ ..] => in_workspace(|shell| serve::run(shell, options)),
        ["dist", options @ ..] => in_workspace(|shell| dist::run(shell, options)),
        ["package", "npm"] => in_workspace(package::npm),
        ["package", "crates", options @ ..] => in_workspace(|shell| package::crates(shell, options)),
        ["pack"] => in_workspace(dist::pack),
        ["test"] => in_workspace(|shell| test::rust(shell).and_then(|()| test::browser(shell))),
        ["test", "rust"] => in_workspace(test::rust),
        ["test", "browser"] => in_workspace(test::browser),
        [
            "compare" | "replay" | "record" | "compare-node" | "record-node" | "compare-queues" | "record-queues"
            | "generate",
            ..,
        ] => in_workspace(|shell| proof::run(shell, &arguments)),
        ["fuzz", options @ ..] => in_workspace(|shell| fuzz::run(shell, options)),
        ["study", options @ ..] => in_workspace(|shell| proof::study(shell, options)),
        ["bench-api", columns] => in_workspace(|shell| proof::bench_api(shell, columns)),
        ["bench-page", options @ ..] => in_workspace(|shell| proof::bench_page(shell, options)),
        ["bench", options @ ..] => in_workspace(|shell| proof::bench(shell, options)),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Runs a command from the workspace's root, with the tools that we installed first on its `PATH`.
fn in_workspace(command: impl FnOnce(&Shell) -> Result<()>) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("xtask is outside its workspace")?;
    let shell = Shell::new()?;
    shell.change_dir(root);
    tools::add_to_path(&shell)?;
    command(&shell)
}
