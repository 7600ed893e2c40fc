//! The `headroom` command as a shell sees it.

mod completions;
mod files;
mod limits;
mod reviews;
mod runs;
mod why;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

const SCHEDULER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/files/capacity-scheduler.xml");
const SITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/files/yarn-site.xml");
const SCENARIO: &str = "# Mine\n[[nodes]]\ncount = 2\n\n[queues.\"root.a\"]\ncapacity = 100\n";

struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
    command.args(arguments).env("NO_COLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs in a folder that holds only the file `in`.
fn headroom(arguments: &[&str], file: impl AsRef<[u8]>) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), file).unwrap();
    let output = command(arguments).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

const STALE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hadoop/debates/4108-stale-mark.toml");
