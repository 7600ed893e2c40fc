use std::env;

fn main() {
    let is = |name, value| env::var(name).as_deref() == Ok(value);
    println!("cargo::rustc-check-cfg=cfg(split)");
    if is("CARGO_CFG_TARGET_FAMILY", "wasm") && is("PROFILE", "release") && !is("CARGO_FEATURE_FAST_ENGINE", "1") {
        println!("cargo::rustc-cfg=split");
        // crates/pack needs them to tell which code only a part reaches.
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
