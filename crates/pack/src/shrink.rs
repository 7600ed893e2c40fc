//! Takes out of the first files what no browser needs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use regex::{Regex, bytes};
use xshell::Shell;

const BINDINGS: &str = "headroom-web.js";
const MODULE: &str = "headroom-web_bg.wasm";
const STYLES: &str = "page.css";

pub fn shrink(shell: &Shell, site: &Path, loader: &str) -> Result<()> {
    join_styles(shell, site)?;
    shorten_imports(shell, site)?;
    for script in [BINDINGS, loader].map(|name| site.join(name)) {
        // Both are generated, and neither has a string of several lines.
        let text = shell.read_file(&script)?;
        let is_code = |line: &&str| !["//", "/**", "* ", "*/"].iter().any(|start| line.starts_with(start));
        shell.write_file(script, text.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(())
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
