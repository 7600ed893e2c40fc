//! The files that `headroom run` writes as it goes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use headroom_analysis::export::{Export, Format};
use headroom_scenario::Scenario;
use headroom_sim::{Entry, Observer, State};

#[derive(clap::Args)]
pub struct Destinations {
    /// Write the decision log to PATH as JSON Lines, or with - print only that
    #[arg(long, value_name = "PATH")]
    log: Option<PathBuf>,
    /// The same as CSV
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// The same as a trace that Perfetto opens
    #[arg(long, value_name = "PATH")]
    perfetto: Option<PathBuf>,
}

pub struct Exports(Vec<Outlet>);

struct Outlet {
    export: Export,
    name: &'static str,
    path: PathBuf,
    /// `None` for standard output.
    file: Option<File>,
}

pub enum Unwritten {
    File(String),
    StandardOutput(io::Error),
}

fn refusal(name: &str, path: &Path, reason: impl ToString) -> String {
    format!("cannot write the {name} to {}: {}", path.display(), reason.to_string())
}

impl Destinations {
    pub fn open(&self, scenario: &Scenario, inputs: &[PathBuf]) -> Result<Exports, String> {
        let all = [
            (&self.log, Format::Jsonl, "log"),
            (&self.csv, Format::Csv, "CSV"),
            (&self.perfetto, Format::Perfetto, "trace"),
        ];
        let mut outlets: Vec<Outlet> = Vec::new();
        for (path, format, name) in all {
            let Some(path) = path else { continue };
            let is_same = |other: &Path| same_file::is_same_file(other, path).unwrap_or(false);
            if outlets.iter().any(|outlet| outlet.path == *path || is_same(&outlet.path)) {
                return Err(refusal(name, path, "another export goes there"));
            }
            if path != "-" && inputs.iter().any(|input| is_same(input)) {
                return Err(refusal(name, path, "it is one of the input files"));
            }
            let open = || File::options().write(true).create(true).truncate(false).open(path);
            let file = (path != "-").then(open).transpose().map_err(|error| refusal(name, path, error))?;
            outlets.push(Outlet { export: Export::new(scenario, format), name, path: path.clone(), file });
        }
        // No file loses what it held until all are accepted.
        for Outlet { name, path, file, .. } in &outlets {
            let regular = file.as_ref().filter(|_| path.is_file());
            regular.map_or(Ok(()), |file| file.set_len(0)).map_err(|error| refusal(name, path, error))?;
        }
        Ok(Exports(outlets))
    }
}

impl Exports {
    pub fn has_standard_output(&self) -> bool {
        self.0.iter().any(|outlet| outlet.file.is_none())
    }

    #[inline]
    pub fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.0.iter_mut().for_each(|outlet| outlet.export.record(state, entry));
    }

    pub fn flush(&mut self, out: &mut impl Write) -> Result<(), Unwritten> {
        self.0.iter_mut().try_for_each(|Outlet { export, name, path, file }| {
            export.drain(|text| match file {
                Some(file) => {
                    file.write_all(text.as_bytes()).map_err(|error| Unwritten::File(refusal(name, path, error)))
                }
                None => out.write_all(text.as_bytes()).map_err(Unwritten::StandardOutput),
            })
        })
    }

    pub fn finish(mut self, state: State<'_>, out: &mut impl Write) -> Result<(), Unwritten> {
        self.0.iter_mut().for_each(|outlet| outlet.export.finish(state));
        self.flush(out)
    }
}
