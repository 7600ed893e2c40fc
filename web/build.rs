use std::env;

fn main() {
    // crates/pack needs them to tell which code only a part reaches.
    if env::var("CARGO_CFG_TARGET_FAMILY").as_deref() == Ok("wasm") && env::var("PROFILE").as_deref() == Ok("release") {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
