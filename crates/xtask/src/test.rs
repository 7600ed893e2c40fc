//! `cargo xtask test`

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::dist;
use crate::tools::{self, NPM, WASM_TARGET};

/// The packages that run in a browser. Clippy checks what they use of the workspace with them.
const WASM_PACKAGES: [&str; 2] = ["--package=headroom-web", "--package=headroom-wasm"];

pub fn rust(shell: &Shell) -> Result<()> {
    tools::linters(shell)?;
    tools::wasm_target(shell)?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --locked --target {WASM_TARGET} {WASM_PACKAGES...} -- -D warnings").run()?;
    cmd!(shell, "cargo test --locked --workspace").run()?;
    cmd!(shell, "cargo doc --locked --workspace --lib --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    Ok(())
}

/// Builds the page, and installs what drives it.
pub fn prepare_browser(shell: &Shell) -> Result<()> {
    tools::node(shell)?;
    dist::run(shell, &[])?;
    let _in_tests = shell.push_dir("tests/browser");
    cmd!(shell, "{NPM} ci --no-audit --no-fund").run()?;
    tools::chromium(shell)
}

pub fn browser(shell: &Shell) -> Result<()> {
    prepare_browser(shell)?;
    let _in_tests = shell.push_dir("tests/browser");
    cmd!(shell, "{NPM} run check").run()?;
    cmd!(shell, "{NPM} test").run()?;
    Ok(())
}
