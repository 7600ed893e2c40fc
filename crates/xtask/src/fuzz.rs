//! `cargo xtask fuzz`

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::tools;

/// Those of `headroom_fuzz::TARGETS`.
const TARGETS: [&str; 5] = ["scenario", "edits", "grammars", "configuration", "traces"];
/// A hang, or more than 1 GB, is a fault too. Each fault ends only one of the fork's jobs.
const LIBFUZZER: &str = "-fork=1 -ignore_crashes=1 -timeout=20 -rss_limit_mb=1024 -max_len=8000 -len_control=0 \
    -entropic_scale_per_exec_time=1";

pub fn run(shell: &Shell, options: &[&str]) -> Result<()> {
    let (names, seconds) = match options {
        [names @ .., "--seconds", seconds] => (names, seconds.parse::<u32>().context("--seconds takes a number")?),
        names => (names, 600),
    };
    if let Some(unknown) = names.iter().find(|name| !TARGETS.contains(name)) {
        bail!("there is no target `{unknown}`. There are {}", TARGETS.join(", "));
    }
    tools::fuzzer(shell)?;
    let (home, mut faults) = (tools::target(shell).join("fuzz"), Vec::new());
    for name in if names.is_empty() { &TARGETS } else { names } {
        let folder = home.join(name);
        let [corpus, found, dictionary] = ["corpus", "faults", "dictionary"].map(|part| folder.join(part));
        shell.remove_path(&dictionary)?;
        shell.create_dir(&corpus)?;
        shell.create_dir(&found)?;
        // No crate has unsafe code, so a sanitizer would only cost time. The `dev` profile checks every overflow.
        cmd!(shell, "cargo fuzz run fuzz --dev --sanitizer none --features libfuzzer --target-dir {home} {corpus} --")
            .args(LIBFUZZER.split(' '))
            .arg(format!("-max_total_time={seconds}"))
            .arg(format!("-dict={}", dictionary.display()))
            .arg(format!("-artifact_prefix={}/", found.display()))
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "1")
            .env("HEADROOM_FUZZ", name)
            .env("HEADROOM_FUZZ_FOLDER", &folder)
            .run()?;
        faults.extend(shell.read_dir(found)?.iter().map(|path| path.display().to_string()));
    }
    ensure!(faults.is_empty(), "these inputs show faults. Delete each once it is mended:\n{}", faults.join("\n"));
    Ok(())
}
