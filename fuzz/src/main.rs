//! One binary for all targets, so that it is built and linked once. `HEADROOM_FUZZ` names the one to run.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, io};

use headroom_fuzz::{TARGETS, Target, damage};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("HEADROOM_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("HEADROOM_FUZZ names a target")
});
static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| (TARGET.words)());

fuzz_target!(init: prepare().expect("the folder can be written"), |input: &[u8]| {
    (TARGET.run)(&String::from_utf8_lossy(input));
});

// Changing bytes mostly breaks the syntax, so most changes are to whole words and lines.
fuzz_mutator!(|input: &mut [u8], length: usize, room: usize, seed: u32| {
    if seed.is_multiple_of(4) {
        return fuzzer_mutate(input, length, room);
    }
    let damaged = damage(&String::from_utf8_lossy(&input[..length]), &WORDS, seed.into());
    let length = damaged.len().min(room);
    input[..length].copy_from_slice(&damaged.as_bytes()[..length]);
    length
});

/// Writes the seeds and the dictionary into `HEADROOM_FUZZ_FOLDER`, unless an earlier process of this run has.
fn prepare() -> io::Result<()> {
    let Some(folder) = env::var_os("HEADROOM_FUZZ_FOLDER") else { return Ok(()) };
    let (corpus, dictionary) = (Path::new(&folder).join("corpus"), Path::new(&folder).join("dictionary"));
    if dictionary.exists() {
        return Ok(());
    }
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed)?;
    }
    let escaped = |word: &String| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    // libFuzzer takes no longer word.
    let words = WORDS.iter().filter(|word| (1..=64).contains(&word.len()));
    fs::write(dictionary, words.map(|word| format!("\"{}\"\n", escaped(word))).collect::<String>())
}
