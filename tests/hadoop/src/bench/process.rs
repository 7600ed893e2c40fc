//! Measuring the whole `headroom` process.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

const MOST_RUNS: usize = 9;
/// A slow command is run only until it has had this long.
const ENOUGH_SECONDS: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Headroom<'a>(pub &'a Path);

impl Headroom<'_> {
    /// The median run.
    pub fn seconds(self, arguments: &[impl AsRef<OsStr>]) -> Result<f64> {
        let mut times = Vec::new();
        while times.len() < MOST_RUNS && times.iter().sum::<f64>() < ENOUGH_SECONDS {
            let started = Instant::now();
            output(Command::new(self.0).args(arguments))?;
            times.push(started.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    }

    pub fn run_seconds(self, file: &Path) -> Result<f64> {
        self.seconds(&[OsStr::new("run"), file.as_os_str()])
    }

    pub fn run_megabytes(self, file: &Path) -> Result<f64> {
        self.megabytes(0, &[OsStr::new("run"), file.as_os_str()])
    }

    /// The seconds and megabytes of one call that must end with the status for bad input.
    pub fn refusal(self, arguments: &[&OsStr]) -> Result<(f64, f64)> {
        let started = Instant::now();
        let megabytes = self.megabytes(2, arguments)?;
        Ok((started.elapsed().as_secs_f64(), megabytes))
    }

    /// A child's peak starts at its parent's, so a fresh copy of this program starts it.
    fn megabytes(self, status: i32, arguments: &[&OsStr]) -> Result<f64> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["peak-memory", &status.to_string(), "--"]).arg(self.0).args(arguments);
        Ok(output(&mut command)?.trim().parse::<f64>()? / 1e6)
    }

    pub fn log(self, file: &Path) -> Result<String> {
        output(Command::new(self.0).arg("run").arg(file).args(["--log", "-"]))
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a program that must end with `status`, and prints the most bytes that it had resident.
pub fn print_peak_memory(status: i32, program: &Path, arguments: &[OsString]) -> Result<()> {
    let outcome = Command::new(program).args(arguments).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(outcome.status.code() == Some(status), "{} ended with {}", program.display(), outcome.status);
    println!("{}", outcome.rusage.maxrss);
    Ok(())
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}
