//! Cuts the parts out of the module, and decides which files they travel in.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::json;
use wasm_split_cli_support::{Options, transform};
use xshell::{Shell, cmd};

use crate::merge::merged;
use crate::{LOADER, keeps_names, stripped};

/// wasm-split makes a module for each set of parts that share some code, which is hundreds.
const MOST_SHARED_FILES: usize = 12;

/// Modules that travel as one file, and the parts that need any of them.
struct Bundle<'a> {
    modules: Vec<&'a str>,
    users: BTreeSet<&'a str>,
    bytes: usize,
}

/// Replaces Trunk's module and its bindings, and puts the parts into `folder`. Gives the loader's line for each.
pub fn split(shell: &Shell, whole: &[u8], site: &Path, folder: &Path) -> Result<String> {
    let scratch = shell.create_temp_dir()?;
    let (first, loader) = (scratch.path().join("headroom-web.wasm"), format!("./{LOADER}"));
    let mut options = Options::new(whole);
    options.output_dir = scratch.path();
    options.main_out_path = &first;
    options.link_name = &loader;
    let needs = transform(options).map_err(|cause| anyhow!("the page could not be split: {cause:#}"))?.prefetch_map;
    // Splitting must come before wasm-bindgen, which loses the linker's relocations.
    cmd!(shell, "wasm-bindgen {first} --out-dir {site} --target web --no-typescript --keep-lld-exports --no-demangle")
        .run()?;

    let read = |module: &str| stripped(&shell.read_binary_file(scratch.path().join(format!("{module}.wasm")))?);
    let parts: BTreeSet<&str> = needs.keys().map(String::as_str).collect();
    let modules: BTreeSet<&str> = needs.values().flatten().map(String::as_str).collect();
    let mut bundles = Vec::new();
    for module in modules {
        let users = parts.iter().copied().filter(|&part| needs[part].iter().any(|it| it == module)).collect();
        bundles.push(Bundle { modules: vec![module], users, bytes: read(module)?.len() });
    }
    // Each has the same table of types, which a bundle holds once.
    let overhead = bundles.iter().map(|bundle| bundle.bytes).min().unwrap_or(0);
    bundles.iter_mut().for_each(|bundle| bundle.bytes -= overhead);
    let (own, mut shared): (Vec<_>, Vec<_>) = bundles.into_iter().partition(|bundle| bundle.users.len() == 1);
    // Merging loses the functions' names.
    if !keeps_names() {
        gather(&mut shared, MOST_SHARED_FILES);
    }

    let own = own.into_iter().map(|bundle| (bundle.modules[0].to_owned(), bundle));
    let shared = shared.into_iter().enumerate().map(|(index, bundle)| (format!("shared_{index}"), bundle));
    let files: Vec<_> = own.chain(shared).collect();
    for (name, bundle) in &files {
        let mut modules = bundle.modules.iter().map(|module| read(module)).collect::<Result<Vec<_>>>()?;
        let module = if modules.len() == 1 { modules.remove(0) } else { merged(&modules)? };
        shell.write_file(folder.join(format!("{name}.wasm")), module)?;
    }
    let line = |part: &&str| {
        let needed: Vec<_> = files.iter().filter(|(_, it)| it.users.contains(part)).map(|(name, _)| name).collect();
        format!("export const __wasm_split_load_{part} = part({});\n", json!(needed))
    };
    Ok(parts.iter().map(line).collect())
}

/// Joins the two bundles that make their users fetch the fewest bytes in vain, until few enough are left.
fn gather(bundles: &mut Vec<Bundle<'_>>, most: usize) {
    let waste = |own: &Bundle<'_>, other: &Bundle<'_>| own.bytes * other.users.difference(&own.users).count();
    while bundles.len() > most {
        let pairs = (0..bundles.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let best = pairs.min_by_key(|&(a, b)| waste(&bundles[a], &bundles[b]) + waste(&bundles[b], &bundles[a]));
        let Some((a, b)) = best else { return };
        let Bundle { modules, users, bytes } = bundles.remove(b);
        bundles[a].modules.extend(modules);
        bundles[a].users.extend(users);
        bundles[a].bytes += bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_module_joins_the_bundle_that_its_users_need_anyway() {
        let bundle = |module, users: &[_], bytes| Bundle {
            modules: vec![module],
            users: users.iter().copied().collect(),
            bytes,
        };
        let mut bundles = vec![
            bundle("forms", &["editing", "tools"], 900),
            bundle("statistics", &["exploring", "reviewing", "teaching"], 900),
            bundle("mean", &["exploring", "reviewing"], 10),
        ];
        gather(&mut bundles, 2);
        assert_eq!(bundles[1].modules, ["statistics", "mean"]);
    }
}
