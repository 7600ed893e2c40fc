//! The `headroom` command. docs/command-line.md is its manual.

mod check;
mod compare;
mod cores;
mod expand;
mod export;

mod fork;
mod import;
mod input;
mod link;
#[cfg(feature = "page")]
mod open;
mod problems;
mod run;
mod schema;
mod search;
mod sweep;
mod terminal;
mod test;
mod why;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Hadoop YARN's Capacity Scheduler, without a cluster.
#[derive(Parser)]
#[command(name = "headroom", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the scenario, and sum up what was decided
    Run(run::Run),
    /// Report every problem, and the size that each queue comes to
    Check(check::Check),
    /// Say why an app waits or a container died, and what would fix it
    Why(why::Why),
    /// Say whether B is better than A, for whom, and how surely
    Compare(compare::Compare),
    /// Check the expectations of scenarios, or of folders of them
    Test(test::Test),
    /// Find a small scenario that breaks an expectation, or in which B is worse than A
    Search(search::Hunt),
    /// Vary one or two settings, and find the values that meet some goals
    Sweep(sweep::MakeSweep),
    /// Print the scenario with its generated workloads written out as apps
    Expand(expand::Expand),
    /// Print the files as one scenario
    Import(import::Import),
    /// Write the settings for a cluster: as XML, a patch, or the body of a REST call
    Export(export::Export),
    /// Act on the running cluster, and print the forked scenario
    Fork(fork::Fork),
    /// Print a link that opens the scenario on the page
    Link(link::MakeLink),
    /// Serve the page to this machine, and open it in a browser
    #[cfg(feature = "page")]
    Open(open::Open),
    /// Print the JSON Schema of scenarios, with which an editor completes them
    Schema,
    /// Print a script with which a shell completes this command
    Completions { shell: clap_complete::Shell },
}

/// Why a command did not succeed. For the first two, the reasons have been printed.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("a check failed")]
    CheckFailed,
    #[error("bad input")]
    BadInput,
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match Arguments::parse().command {
        Command::Run(command) => command.run(&mut out),
        Command::Check(command) => command.run(&mut out),
        Command::Why(command) => command.run(&mut out),
        Command::Compare(command) => command.run(&mut out),
        Command::Test(command) => command.run(&mut out),
        Command::Search(command) => command.run(&mut out),
        Command::Sweep(command) => command.run(&mut out),
        Command::Expand(command) => command.run(&mut out),
        Command::Import(command) => command.run(&mut out),
        Command::Export(command) => command.run(&mut out),
        Command::Fork(command) => command.run(&mut out),
        Command::Link(command) => command.run(&mut out),
        #[cfg(feature = "page")]
        Command::Open(command) => command.run(&mut out),
        Command::Schema => writeln!(out, "{:#}", schema::schema()).map_err(Failure::from),
        Command::Completions { shell } => out.write_all(&completions(shell)).map_err(Failure::from),
    };
    let flushed = out.flush().map_err(Failure::from);
    match outcome.and(flushed) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::CheckFailed) => ExitCode::from(1),
        Err(Failure::BadInput) => ExitCode::from(2),
        // A reader such as `head` has seen all that it wanted.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            _ = writeln!(io::stderr(), "error: {failure}");
            ExitCode::from(2)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "headroom", &mut script);
    script
}
