//! Each target on its seeds, whole and damaged.

use headroom_fuzz::{TARGETS, damage};

const DAMAGED: u64 = 300;

#[test]
fn no_target_finds_a_fault() {
    for target in &TARGETS {
        let (seeds, words) = ((target.seeds)(), (target.words)());
        assert!(seeds.len() > 10, "{} has lost its seeds", target.name);
        let damaged = (0..DAMAGED).zip(seeds.iter().cycle()).map(|(turn, seed)| damage(seed, &words, turn));
        for input in seeds.iter().step_by(5).cloned().chain(damaged) {
            assert!(std::panic::catch_unwind(|| (target.run)(&input)).is_ok(), "{} fails on:\n{input}", target.name);
        }
    }
}
