//! Splits a release of the page into its first file and its parts. Trunk runs it, through `cargo xtask pack`.

mod arrange;
mod offline;
mod shrink;

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use wasm_encoder::{Module, RawSection, SectionId};
use wasm_split_cli_support::{Options, transform};
use wasmparser::Parser;
use xshell::{Shell, cmd};

/// The script that fetches the parts.
const LOADER: &str = "./parts.js";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("this program is for Trunk to run")?);
    let this_program = env::current_exe()?;
    let target = this_program.ancestors().nth(2).context("this program is outside Cargo's target folder")?;
    let whole = shell.read_binary_file(target.join("wasm32-unknown-unknown/web/headroom-web.wasm"))?;

    let parts = split(&shell, &whole, &site)?;
    let first = site.join("headroom-web_bg.wasm");
    shell.write_file(&first, arrange::arranged(&without_names(&shell.read_binary_file(&first)?)?)?)?;

    // A part fits only its own build, so a tab from before a new release must fail to find it.
    let mut build = DefaultHasher::new();
    whole.hash(&mut build);
    let folder = format!("parts/{:08x}", build.finish() as u32);
    let mut loader = shell.read_file(site.join(LOADER))?;
    for part in parts {
        let name = part.file_name().context("a part has no name")?.to_string_lossy();
        shell.write_file(site.join(&folder).join(&*name), without_names(&shell.read_binary_file(&part)?)?)?;
        loader = loader.replace(&format!("\"./{name}\""), &format!("\"./{folder}/{name}\""));
        shell.remove_path(&part)?;
    }
    shell.write_file(site.join(LOADER), loader)?;
    shrink::shrink(&shell, &site, LOADER)?;
    offline::list_files(&shell, &site)
}

/// Replaces Trunk's module and its bindings, and gives the paths of the parts.
fn split(shell: &Shell, whole: &[u8], site: &Path) -> Result<Vec<PathBuf>> {
    let scratch = shell.create_temp_dir()?;
    let first = scratch.path().join("headroom-web.wasm");
    let mut options = Options::new(whole);
    options.output_dir = site;
    options.main_out_path = &first;
    options.main_module = "./headroom-web.js";
    options.link_name = LOADER;
    let parts = transform(options).map_err(|cause| anyhow!("the page could not be split: {cause:#}"))?.split_modules;

    // Splitting must come before wasm-bindgen, which loses the linker's relocations.
    cmd!(shell, "wasm-bindgen {first} --out-dir {site} --target web --no-typescript --keep-lld-exports --no-demangle")
        .run()?;
    Ok(parts)
}

/// Drops the custom sections, which hold names and notes for tools.
fn without_names(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        if let Some((id, range)) = payload?.as_section().filter(|(id, _)| *id != SectionId::Custom as u8) {
            module.section(&RawSection { id, data: &wasm[range.start as usize..range.end as usize] });
        }
    }
    Ok(module.finish())
}
