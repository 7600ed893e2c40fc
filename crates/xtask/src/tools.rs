//! Finds each tool that a command needs, and installs it if it is missing or of the wrong version.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

const TRUNK_VERSION: &str = "0.21.14";
const FUZZER_VERSION: &str = "0.13.2";
const OLDEST_NODE: u32 = 20;

/// Cargo's folder for what it builds.
pub fn target(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

fn folder(shell: &Shell) -> PathBuf {
    target(shell).join("tools")
}

pub fn add_to_path(shell: &Shell) -> Result<()> {
    let ours = [folder(shell).join("bin"), folder(shell).join("node").join("bin")];
    let inherited = env::var_os("PATH").unwrap_or_default();
    shell.set_var("PATH", env::join_paths(ours.into_iter().chain(env::split_paths(&inherited)))?);
    Ok(())
}

/// What a command prints, or nothing if it is missing or fails.
fn output(command: Cmd<'_>) -> Option<String> {
    command.quiet().ignore_stderr().read().ok()
}

pub fn wasm_target(shell: &Shell) -> Result<()> {
    let libraries = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !shell.path_exists(libraries) {
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
    }
    Ok(())
}

pub fn linters(shell: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if output(cmd!(shell, "cargo {subcommand} --version")).is_none() {
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

/// Everything that turns the sources into a page. It all comes from rustup and crates.io.
pub fn page_builders(shell: &Shell) -> Result<()> {
    wasm_target(shell)?;
    hide_own_paths(shell)?;
    cargo_tool(shell, "trunk", "trunk", TRUNK_VERSION)?;
    // The program and the library that Cargo.lock names must have one version.
    let library = cmd!(shell, "cargo pkgid wasm-bindgen").read()?;
    let (_, version) = library.rsplit_once('@').context("Cargo.lock has no wasm-bindgen")?;
    cargo_tool(shell, "wasm-bindgen", "wasm-bindgen-cli", version)
}

pub fn fuzzer(shell: &Shell) -> Result<()> {
    if output(cmd!(shell, "c++ --version")).is_none() {
        ensure!(may_use_apt(shell), "libFuzzer needs a C++ compiler. Install g++ or clang");
        apt_install(shell, &["g++"])?;
    }
    cargo_tool(shell, "cargo-fuzz", "cargo-fuzz", FUZZER_VERSION)
}

/// A panic's location would otherwise name the folders of this machine that the libraries' sources are in.
fn hide_own_paths(shell: &Shell) -> Result<()> {
    let cargo = shell.var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let mut folders = cargo.and_then(|cargo| shell.read_dir(cargo.join("registry/src")).ok()).unwrap_or_default();
    folders.push(cmd!(shell, "rustc --print sysroot").read()?.into());
    // Cargo splits the flags at spaces.
    let folders = folders.iter().filter_map(|folder| folder.to_str()).filter(|folder| !folder.contains(' '));
    let flags: Vec<_> = folders.map(|folder| format!("--remap-path-prefix={folder}=")).collect();
    shell.set_var("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", flags.join(" "));
    Ok(())
}

fn cargo_tool(shell: &Shell, program: &str, package: &str, version: &str) -> Result<()> {
    let found = output(cmd!(shell, "{program} --version")).unwrap_or_default();
    if found.split_whitespace().nth(1) == Some(version) {
        return Ok(());
    }
    eprintln!("Installing {program} {version} into target/tools. This takes a few minutes, once.");
    let root = folder(shell);
    cmd!(shell, "cargo install {package} --version {version} --bin {program} --root {root}")
        .args(["--locked", "--no-default-features", "--force"])
        // A light optimisation builds in far less time, and runs nearly as fast.
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")
        .run()?;
    Ok(())
}

pub fn node(shell: &Shell) -> Result<()> {
    if has_node(shell) {
        return Ok(());
    }
    let mut managers = ["micromamba", "mamba", "conda"].into_iter();
    if let Some(conda) = managers.find(|conda| output(cmd!(shell, "{conda} --version")).is_some()) {
        let prefix = folder(shell).join("node");
        let package = format!("nodejs>={OLDEST_NODE}");
        cmd!(shell, "{conda} create --yes --prefix {prefix} --channel conda-forge {package}").run()?;
    } else if may_use_apt(shell) {
        apt_install(shell, &["nodejs", "npm"])?;
    }
    ensure!(
        has_node(shell),
        "the browser tests need Node.js {OLDEST_NODE} or later, with npm. Install it from https://nodejs.org, \
         or run `cargo xtask test rust` for the other tests"
    );
    Ok(())
}

fn has_node(shell: &Shell) -> bool {
    let version = output(cmd!(shell, "node --version")).unwrap_or_default();
    let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
    major.is_some_and(|major| major >= OLDEST_NODE) && output(cmd!(shell, "{NPM} --version")).is_some()
}

/// Runs in tests/browser, whose `chromium.mjs` is what finds the browser.
pub fn chromium(shell: &Shell) -> Result<()> {
    let is_found = || output(cmd!(shell, "node chromium.mjs")).is_some();
    // Some systems have no such package, or only a stub; Playwright's own build serves there.
    if is_found() || (may_use_apt(shell) && apt_install(shell, &["chromium"]).is_ok() && is_found()) {
        return Ok(());
    }
    cmd!(shell, "{NPM} exec playwright install chromium")
        .run()
        .context("the browser tests need Chromium. Install it or Chrome, or set CHROMIUM to the program's path")
}

/// True for root on Debian and its relatives, as in a CI container. We never ask for a password.
fn may_use_apt(shell: &Shell) -> bool {
    output(cmd!(shell, "id -u")).as_deref() == Some("0") && output(cmd!(shell, "apt-get --version")).is_some()
}

fn apt_install(shell: &Shell, packages: &[&str]) -> Result<()> {
    cmd!(shell, "apt-get update").run()?;
    cmd!(shell, "apt-get install --yes --no-install-recommends {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?;
    Ok(())
}
