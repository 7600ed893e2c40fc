//! `cargo xtask package`, which makes what could be published, and publishes nothing.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::dist;
use crate::tools::{self, NPM, WASM_TARGET};

/// The command's crate carries the built page here. Git does not know the folder.
const PAGE_IN_CRATE: &str = "crates/cli/page";

pub fn npm(shell: &Shell) -> Result<()> {
    tools::node(shell)?;
    tools::page_builders(shell)?;
    cmd!(shell, "cargo build --locked --package headroom-wasm --bin api --target {WASM_TARGET} --profile web").run()?;
    let (wasm, folder) =
        (tools::target(shell).join(WASM_TARGET).join("web/api.wasm"), tools::target(shell).join("npm"));
    shell.remove_path(&folder)?;
    cmd!(shell, "wasm-bindgen --target web --out-dir {folder} {wasm}").run()?;
    for file in shell.read_dir("crates/wasm/npm")?.into_iter().chain(["LICENSE".into()]) {
        shell.copy_file(file, &folder)?;
    }
    shell.copy_file("docs/javascript.md", folder.join("README.md"))?;
    let _in_package = shell.push_dir(folder);
    let version = env!("CARGO_PKG_VERSION");
    cmd!(shell, "{NPM} pkg set version={version}").run()?;
    Ok(cmd!(shell, "{NPM} pack --loglevel=warn").run()?)
}

pub fn crates(shell: &Shell, options: &[&str]) -> Result<()> {
    dist::run(shell, &["--dist", PAGE_IN_CRATE])?;
    // The page is what makes the folder dirty.
    let packed = cmd!(shell, "cargo package --locked --allow-dirty --workspace {options...}")
        .args(
            ["headroom-pack", "headroom-proof", "headroom-study", "headroom-web", "xtask"]
                .map(|name| format!("--exclude={name}")),
        )
        .run();
    shell.remove_path(PAGE_IN_CRATE)?;
    Ok(packed?)
}
