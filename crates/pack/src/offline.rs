//! Tells the service worker which files make up this release.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use xshell::Shell;

const SCRIPT: &str = "offline.js";
const BLANK: &str = r#"{ name: "unpacked", files: {} }"#;

pub fn list_files(shell: &Shell, site: &Path) -> Result<()> {
    let digest = |bytes: &[u8]| format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(bytes)));
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(site) {
        let entry = entry?;
        let name = entry.path().strip_prefix(site)?.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_file() && name != SCRIPT {
            // Some hosts redirect from index.html, and a redirected answer cannot be kept for a page.
            let address = if name == "index.html" { "./".into() } else { name };
            files.insert(address, digest(&shell.read_binary_file(entry.path())?));
        }
    }
    ensure!(files.contains_key("./"), "index.html is not built yet");
    let release = json!({ "name": digest(&serde_json::to_vec(&files)?), "files": files });
    crate::fill_in(shell, &site.join(SCRIPT), BLANK, &release.to_string())
}
