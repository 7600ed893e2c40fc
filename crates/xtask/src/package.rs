//! `cargo xtask package`, which makes what could be published, and publishes nothing.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::dist;
use crate::tools::{self, NPM, WASM_TARGET};

/// The folders of `crates/` that the command is built from.
const CRATES: [&str; 8] = ["analysis", "cli", "import", "lessons", "review", "scenario", "scheduler", "sim"];

pub fn npm(shell: &Shell) -> Result<()> {
    tools::node(shell)?;
    tools::page_builders(shell)?;
    cmd!(shell, "cargo build --locked --package headroom-wasm --bin api --target {WASM_TARGET} --profile web --config .cargo/fast.toml")
        .run()?;
    let (wasm, folder) =
        (tools::target(shell).join(WASM_TARGET).join("web/api.wasm"), tools::target(shell).join("npm"));
    shell.remove_path(&folder)?;
    cmd!(shell, "wasm-bindgen --target web --remove-name-section --out-dir {folder} {wasm}").run()?;
    for file in shell.read_dir("crates/wasm/npm")?.into_iter().chain(["LICENSE".into()]) {
        shell.copy_file(file, &folder)?;
    }
    shell.copy_file("docs/javascript.md", folder.join("README.md"))?;
    let _in_package = shell.push_dir(folder);
    let version = env!("CARGO_PKG_VERSION");
    cmd!(shell, "{NPM} pkg set version={version}").run()?;
    Ok(cmd!(shell, "{NPM} pack --loglevel=warn").run()?)
}

/// Packs a copy of the checkout, since a package needs what Git's folders lack: the licence, the page and the profile.
pub fn crates(shell: &Shell, options: &[&str]) -> Result<()> {
    let target = tools::target(shell);
    let copy = target.join("package-source");
    copy_checkout(shell, &copy)?;
    for name in CRATES {
        shell.copy_file("LICENSE", copy.join("crates").join(name))?;
    }
    let command = copy.join("crates/cli");
    dist::run(shell, &["--dist", &command.join("page").to_string_lossy()])?;

    // `cargo package` drops the workspace's profiles. In the copy, Cargo warns that it ignores this one.
    let (workspace, manifest) = (shell.read_file("Cargo.toml")?, command.join("Cargo.toml"));
    let profile = release_profile(&workspace).context("Cargo.toml has no [profile.release]")?;
    shell.write_file(&manifest, format!("{}\n{profile}\n", shell.read_file(&manifest)?))?;

    let _in_copy = shell.push_dir(copy);
    let packages = CRATES.map(|name| format!("--package=headroom-{name}"));
    Ok(cmd!(shell, "cargo package --locked --allow-dirty --target-dir {target} {packages...} {options...}").run()?)
}

fn copy_checkout(shell: &Shell, copy: &Path) -> Result<()> {
    shell.remove_path(copy)?;
    let files = cmd!(shell, "git ls-files -z --cached --others --exclude-standard").read()?;
    for file in files.split_terminator('\0').filter(|file| shell.path_exists(file)) {
        shell.write_file(copy.join(file), shell.read_binary_file(file)?)?;
    }
    Ok(())
}

/// The table as it is written, up to the next blank line.
fn release_profile(manifest: &str) -> Option<String> {
    let from_header = manifest.lines().skip_while(|line| *line != "[profile.release]");
    let table: Vec<&str> = from_header.take_while(|line| !line.is_empty()).collect();
    (!table.is_empty()).then(|| table.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packaged_command_is_optimised_as_in_the_workspace() {
        let profile = release_profile(include_str!("../../../Cargo.toml")).unwrap();
        assert!(profile.contains("lto = true"), "{profile}");
        assert_eq!(profile.matches('[').count(), 1, "{profile}");
    }

    #[test]
    fn every_crate_that_the_command_needs_is_packed() {
        let manifest = include_str!("../../cli/Cargo.toml");
        for name in manifest.lines().filter_map(|line| line.strip_prefix("headroom-")?.split('.').next()) {
            assert!(CRATES.contains(&name), "{name}");
        }
    }
}
