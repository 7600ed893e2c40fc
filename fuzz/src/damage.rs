//! Changes to a text that mostly leave its syntax whole, and so reach what lies behind the parser.

use headroom_scenario::dice::{Dice, Seed};

const SIGNS: &str =
    "||\n|\t| |\"|'|.|,|=|:|[|]|[]|[1]|{}|(|)|<|/>|-|*|%|\\|${|é|İ|\u{a0}|\u{feff}|true|false|null|root|w";
/// The edges of each type and limit.
const NUMBERS: &str = "0 1 2 3 7 50 100 101 1000 -1 -0 0.5 0.001 1e-40 1e15 1e99 nan inf 0x7f 1000000 16777216 \
    2147483647 -2147483648 4294967296 315360000000 999999999999999 9223372036854775807 -9223372036854775808 \
    18446744073709551615";

/// The text with one or two words, numbers or lines changed. Those of `words` that end a line are put in as lines.
pub fn damage(text: &str, words: &[String], seed: u64) -> String {
    let mut dice = Seed(seed).dice();
    let once = change(text, words, &mut dice);
    if dice.fraction() < 0.3 { change(&once, words, &mut dice) } else { once }
}

fn change(text: &str, words: &[String], dice: &mut Dice) -> String {
    let word = dice.pick(words).map_or("", String::as_str);
    let (roll, mut below) = (dice.fraction(), |count: usize| (dice.fraction() * count as f64) as usize);
    let mut one_of = |list: &'static str, separator| list.split(separator).nth(below(list.split(separator).count()));
    let (sign, number) = (one_of(SIGNS, '|').unwrap_or_default(), one_of(NUMBERS, ' ').unwrap_or_default());
    let mut pieces: Vec<_> = if roll < 0.4 { text.split_inclusive('\n').collect() } else { tokens(text) };
    if pieces.is_empty() {
        return word.into();
    }
    let (here, there) = (below(pieces.len()), below(pieces.len()));
    // From `here` on, and round again.
    let next = |is_wanted: fn(char) -> bool, from: usize| {
        (from..pieces.len()).chain(0..from).find(|&at| pieces[at].starts_with(is_wanted)).unwrap_or(from)
    };
    let [name, other_name] = [here, there].map(|from| next(char::is_alphabetic, from));
    let figure = next(|first| first.is_ascii_digit(), here);
    match roll {
        ..0.07 => _ = pieces.remove(here),
        ..0.14 => pieces.insert(there, pieces[here]),
        ..0.2 => _ = pieces.splice(there..there, pieces[here..].iter().copied().take(2 + below(6)).collect::<Vec<_>>()),
        ..0.4 => pieces.insert(here, word),
        ..0.7 => pieces[figure] = number,
        ..0.8 => pieces[name] = pieces[other_name],
        ..0.88 => pieces[name] = word.trim_end(),
        ..0.94 => pieces[here] = sign,
        _ => pieces.insert(here, sign),
    }
    pieces.concat()
}

/// Each word, each run of digits, and each other character.
pub(crate) fn tokens(text: &str) -> Vec<&str> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'_') || !byte.is_ascii();
    let belong =
        |one: &u8, next: &u8| is_letter(one) && is_letter(next) || one.is_ascii_digit() && next.is_ascii_digit();
    text.as_bytes().chunk_by(belong).filter_map(|token| str::from_utf8(token).ok()).collect()
}
