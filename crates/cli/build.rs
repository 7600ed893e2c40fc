//! Tells `headroom open` where the built page is, and builds it if it must.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let (packaged, workspace) =
        (variable("CARGO_MANIFEST_DIR").join("page"), variable("CARGO_MANIFEST_DIR").join("../.."));
    let page = if packaged.is_dir() || !cfg!(feature = "page") {
        packaged
    } else if env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        // A debug build reads the folder as it runs.
        workspace.join("dist")
    } else {
        build_page(workspace, variable("OUT_DIR"))
    };
    println!("cargo::rustc-env=HEADROOM_PAGE={}", page.display());
}

fn build_page(workspace: PathBuf, out: PathBuf) -> PathBuf {
    for source in ["index.html", "web", "crates", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }
    let page = out.join("page");
    let status = Command::new(env!("CARGO"))
        .args(["xtask", "dist", "--dist"])
        .arg(&page)
        .current_dir(workspace)
        // The outer build holds the lock of its own folder, and its flags are not those of wasm.
        .env("CARGO_TARGET_DIR", out.join("target"))
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "The page could not be built. With `--no-default-features` you get every command but `open`."
    );
    page
}
