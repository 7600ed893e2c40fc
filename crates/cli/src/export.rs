//! `headroom export`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use headroom_import::export::{Exported, Form, export};
use headroom_scenario::merge::Source;
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid, source_of};

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    input: Input,
    /// What to write
    #[arg(long = "as", value_name = "FORM", default_value = "xml")]
    form: Choice,
    /// A file of the cluster as it is now, which is not merged in. Without any, those among FILE
    #[arg(long, value_name = "FILE")]
    onto: Vec<PathBuf>,
    /// Write the files into this folder, not to standard output. No input is ever overwritten
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Whole configuration files, with the originals' comments and order
    Xml,
    /// The changes to the original XML, for `patch -p1`
    Patch,
    /// The body of a PUT to /ws/v1/cluster/scheduler-conf
    Rest,
    /// The scheduler's settings as key=value lines
    Properties,
    /// The apps and nodes, for Hadoop's Scheduler Load Simulator
    Sls,
}

impl Export {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let reading = self.input.read();
        let mut originals = reading.originals.clone();
        let Valid { text, problems, .. } = self.input.accept(reading, out)?;
        if !self.onto.is_empty() {
            originals = self.read_onto().map_err(|message| self.input.fail(out, message))?;
        }
        let form = match self.form {
            Choice::Xml => Form::Xml,
            Choice::Patch => Form::Patch,
            Choice::Rest => Form::Rest,
            Choice::Properties => Form::Properties,
            Choice::Sls => Form::Sls,
        };
        let Exported { files, changes, mut notes } =
            export(&text, &originals, form).map_err(|problem| self.input.fail(out, problem.to_string()))?;
        if let Some(folder) = &self.out {
            self.save(folder, &files).map_err(|message| self.input.fail(out, message))?;
            notes.extend(files.iter().map(|file| format!("Wrote {}.", folder.join(&file.name).display())));
        }
        if self.input.json {
            let reply = json!({ "ok": true, "problems": problems, "files": files, "changes": changes, "notes": notes });
            return Ok(writeln!(out, "{reply}")?);
        }
        match (&files[..], &self.out) {
            ([], _) => notes.push("There is no change to write.".into()),
            ([only], None) => out.write_all(only.text.as_bytes())?,
            (several, None) => {
                let names = several.iter().map(|file| &*file.name).collect::<Vec<_>>().join(" and ");
                return Err(self
                    .input
                    .fail(out, format!("This makes {names}. Give `--out FOLDER` to write them all.")));
            }
            (_, Some(_)) => {}
        }
        notes.iter().for_each(|note| _ = writeln!(anstream::stderr(), "note: {note}"));
        Ok(())
    }

    fn read_onto(&self) -> Result<Vec<Source>, String> {
        let read = |path: &PathBuf| {
            let (source, _, problems) = source_of(path);
            match problems.iter().find(|problem| problem.is_error()) {
                Some(problem) => Err(problem.to_string()),
                None if headroom_import::is_scenario(&source) => {
                    Err(format!("`--onto` takes a cluster's own file, and {} is a scenario.", source.name))
                }
                None => Ok(source),
            }
        };
        self.onto.iter().map(read).collect()
    }

    fn save(&self, folder: &Path, files: &[Source]) -> Result<(), String> {
        let paths: Vec<_> = files.iter().map(|file| folder.join(&file.name)).collect();
        let is_input = |path: &Path| {
            self.input.files.iter().chain(&self.onto).any(|input| same_file::is_same_file(input, path).unwrap_or(false))
        };
        for (index, path) in paths.iter().enumerate() {
            if is_input(path) {
                return Err(format!("{} is an input. Choose another folder, or apply a patch.", path.display()));
            } else if paths[..index].contains(path) {
                return Err(format!("Two of the files would be {}.", path.display()));
            }
        }
        let failed = |path: &Path, error| format!("Cannot write {}: {error}.", path.display());
        fs::create_dir_all(folder).map_err(|error| failed(folder, error))?;
        paths
            .iter()
            .zip(files)
            .try_for_each(|(path, file)| fs::write(path, &file.text).map_err(|error| failed(path, error)))
    }
}
