//! Replacing names for a link changes no decision.

use headroom_proof::{amended, generator, load};
use headroom_scenario::edit::privacy::for_sharing;
use headroom_sim::{Entry, Simulation};

/// For the generator's names, in another order than theirs. `a` and `b` are groups and queues at once already.
const SECRETS: [(&str, &str); 9] = [
    ("u1", "zSecret"),
    ("u2", "mSecret.x"),
    ("u3", "b"),
    ("u4", "aSecret"),
    ("g1", "Secret-ops"),
    ("g2", "zSecret"),
    ("r2", "Secret/rack"),
    ("app1", "zzSecret"),
    ("app2", "app10"),
];

fn with_secrets(text: &str) -> String {
    let is_break = |next: char| !next.is_ascii_alphanumeric();
    let pieces = text.split_inclusive(is_break).map(|piece| {
        let word = piece.trim_end_matches(is_break);
        SECRETS.iter().find(|(plain, _)| *plain == word).map_or(word, |(_, secret)| secret).to_owned()
            + &piece[word.len()..]
    });
    pieces.collect()
}

/// Entries name everything by position.
fn log(text: &str) -> Vec<Entry> {
    let mut log = Vec::new();
    Simulation::new(load(text).unwrap_or_else(|error| panic!("{error}\n{text}"))).run(&mut log);
    log
}

#[test]
fn the_run_stays_the_same_and_no_name_stays() {
    let seeds = std::env::var("SEEDS").map_or(64, |seeds| seeds.parse().unwrap());
    let mut tried = 0;
    for seed in 0..seeds {
        let marked = ["imported-names=replace".to_owned(), format!("seed={}", seed % 3)];
        let text = amended(&with_secrets(&generator::scenario(seed)), &marked).unwrap();
        // Two of the generator's names may have become one.
        if load(&text).is_err() {
            continue;
        }
        let shared = for_sharing(&text);
        // A word that stands only in a queue's path is nobody's name.
        let is_someone = |word: &str| text.lines().any(|line| line.contains(word) && !line.starts_with("queue = "));
        for (_, secret) in SECRETS.iter().filter(|(_, secret)| secret.contains("Secret") && is_someone(secret)) {
            assert!(!shared.contains(secret), "seed {seed}: {secret}\n{shared}");
        }
        assert!(log(&text) == log(&shared), "seed {seed}\n{text}\n{shared}");
        tried += 1;
    }
    assert!(10 * tried >= 9 * seeds, "only {tried} were valid");
}
