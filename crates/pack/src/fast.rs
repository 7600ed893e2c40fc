//! The fast engine: the workers' half of the page once more, built for speed and in one file.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{WASM_TARGET, shrink, stripped};

/// Makes its bindings a worker's script, which does what worker.js does.
const START: &str = r#"addEventListener("message", ({ data }) => initSync({ module: data }), { once: true });"#;

pub fn build(shell: &Shell, target: &Path, folder: &Path) -> Result<()> {
    cmd!(shell, "cargo build --locked --package headroom-web --target {WASM_TARGET} --profile web")
        .args(["--config", ".cargo/fast.toml", "--features", "fast-engine"])
        .run()?;
    let built = target.join(WASM_TARGET).join("web/headroom-web.wasm");
    cmd!(shell, "wasm-bindgen {built} --out-dir {folder} --out-name fast --target web --no-typescript").run()?;
    let (module, script) = (folder.join("fast_bg.wasm"), folder.join("fast.js"));
    shell.write_file(&module, stripped(&shell.read_binary_file(&module)?)?)?;
    Ok(shell.write_file(&script, shrink::code_of(&shell.read_file(&script)?) + "\n" + START)?)
}
