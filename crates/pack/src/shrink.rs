//! Takes out of the first files what no browser needs.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, ensure};
use regex::{Regex, bytes};
use xshell::Shell;
use zopfli::{Format, Options};

use crate::{BINDINGS, FIRST_MODULE as MODULE, LOADER, fill_in};

const DEFLATED_MODULE: &str = "headroom-web.bin";
const STYLES: &str = "page.css";

pub fn shrink(shell: &Shell, site: &Path) -> Result<()> {
    join_styles(shell, site)?;
    shorten_imports(shell, site)?;
    deflate_module(shell, site)?;
    for script in [BINDINGS, LOADER, "boot.js", "worker.js"].map(|name| site.join(name)) {
        shell.write_file(&script, code_of(&shell.read_file(&script)?))?;
    }
    Ok(())
}

/// Without comments and indentation. The script must have no string of several lines.
pub fn code_of(script: &str) -> String {
    let is_code = |line: &&str| !line.is_empty() && !["//", "/*", "* ", "*/"].iter().any(|it| line.starts_with(it));
    script.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join("\n")
}

/// Together they compress by a third more.
fn join_styles(shell: &Shell, site: &Path) -> Result<()> {
    let link = Regex::new(r"<link href=\./([\w-]+\.css) rel=stylesheet>")?;
    let (page, mut styles) = (shell.read_file(site.join("index.html"))?, String::new());
    for found in link.captures_iter(&page) {
        styles += &shell.read_file(site.join(&found[1]))?;
        shell.remove_path(site.join(&found[1]))?;
    }
    ensure!(!styles.is_empty(), "index.html does not link its styles as expected");
    shell.write_file(site.join(STYLES), styles)?;
    let mut joined = Some(format!("<link href=./{STYLES} rel=stylesheet>"));
    let page = link.replace_all(&page, |_: &regex::Captures<'_>| joined.take().unwrap_or_default());
    Ok(shell.write_file(site.join("index.html"), &*page)?)
}

/// Each import ends in 16 random digits, which do not compress. Zeros do, and leave every length in the module as it is.
fn shorten_imports(shell: &Shell, site: &Path) -> Result<()> {
    let import = bytes::Regex::new(r"(?-u)(__wbg_\w+?_[0-9a-f]{3})[0-9a-f]{13}")?;
    let mut originals = BTreeMap::new();
    for file in [BINDINGS, MODULE].map(|name| site.join(name)) {
        let content = shell.read_binary_file(&file)?;
        let shortened = import.replace_all(&content, |found: &bytes::Captures<'_>| {
            let short = [&found[1], &[b'0'; 13]].concat();
            // Of two that would get the same name, the second keeps its own.
            let owner = originals.entry(short.clone()).or_insert_with(|| found[0].to_vec());
            if *owner == found[0] { short } else { found[0].to_vec() }
        });
        shell.write_file(file, shortened)?;
    }
    Ok(())
}

/// Zopfli packs 5% tighter than a host's gzip. boot.js inflates the module as it arrives.
fn deflate_module(shell: &Shell, site: &Path) -> Result<()> {
    let rounds = NonZero::new(3).expect("3 is not 0");
    let options = Options { iteration_count: rounds, maximum_block_splits: 60, ..Options::default() };
    let mut deflated = Vec::new();
    zopfli::compress(options, Format::Zlib, &*shell.read_binary_file(site.join(MODULE))?, &mut deflated)?;
    shell.write_file(site.join(DEFLATED_MODULE), deflated)?;
    shell.remove_path(site.join(MODULE))?;

    let preload = format!("{MODULE} rel=preload type=application/wasm");
    fill_in(shell, &site.join("index.html"), &preload, &format!("{DEFLATED_MODULE} rel=preload"))
}
