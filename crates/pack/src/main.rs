//! Splits a release of the page into its first file and its parts. Trunk runs it, through `cargo xtask pack`.

mod arrange;
mod fast;
mod merge;
mod offline;
mod parts;
mod shrink;

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use wasm_encoder::{Module, RawSection, SectionId};
use wasmparser::Parser;
use xshell::Shell;

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const FIRST_MODULE: &str = "headroom-web_bg.wasm";
const BINDINGS: &str = "headroom-web.js";
/// The script that fetches the parts.
const LOADER: &str = "parts.js";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("this program is for Trunk to run")?);
    let this_program = env::current_exe()?;
    let target = this_program.ancestors().nth(2).context("this program is outside Cargo's target folder")?;
    let whole = shell.read_binary_file(target.join(WASM_TARGET).join("web/headroom-web.wasm"))?;

    // A part fits only its own build, so a tab from before a new release must fail to find it.
    let mut build = DefaultHasher::new();
    whole.hash(&mut build);
    let folder = format!("parts/{:08x}", build.finish() as u32);

    let parts = parts::split(&shell, &whole, &site, &site.join(&folder))?;
    let is_fast = env::var_os("HEADROOM_NO_FAST_ENGINE").is_none();
    if is_fast {
        fast::build(&shell, target, &site.join(&folder))?;
    }
    let first = site.join(FIRST_MODULE);
    if !keeps_names() {
        shell.write_file(&first, arrange::arranged(&stripped(&shell.read_binary_file(&first)?)?)?)?;
    }
    let release = json!({ "folder": folder, "hasFastEngine": is_fast });
    fill_in(&shell, &site.join(LOADER), r#"{ folder: "", hasFastEngine: false }"#, &release.to_string())?;
    shell.write_file(site.join(LOADER), shell.read_file(site.join(LOADER))? + &parts)?;
    shrink::shrink(&shell, &site)?;
    offline::list_files(&shell, &site)
}

/// A profiler needs the functions' names.
fn keeps_names() -> bool {
    env::var_os("HEADROOM_KEEP_NAMES").is_some()
}

/// Drops the custom sections, which hold names and notes for tools.
fn stripped(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    let is_kept = |id| id != SectionId::Custom as u8 || keeps_names();
    for payload in Parser::new(0).parse_all(wasm) {
        if let Some((id, range)) = payload?.as_section().filter(|&(id, _)| is_kept(id)) {
            module.section(&RawSection { id, data: &wasm[range.start as usize..range.end as usize] });
        }
    }
    Ok(module.finish())
}

/// Replaces what a file is known to hold.
fn fill_in(shell: &Shell, file: &Path, blank: &str, value: &str) -> Result<()> {
    let text = shell.read_file(file)?;
    anyhow::ensure!(text.contains(blank), "{} does not hold `{blank}`", file.display());
    Ok(shell.write_file(file, text.replace(blank, value))?)
}
