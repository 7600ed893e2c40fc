//! Which known name a slip was meant to be.

use crate::limits;

/// A hint that names the nearest of `known`, if one is near.
pub fn did_you_mean<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(written, known).map(|name| format!("Did you mean `{name}`?"))
}

/// The known name that `written` is most likely a slip for.
pub(crate) fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(written, &mut known.into_iter())
}

/// One copy serves every kind of list.
fn nearest_of<'a>(written: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = written.len().div_ceil(4).min(3);
    let is_close = |name: &&str| {
        name.len() <= limits::NAME_BYTES
            && name.len().abs_diff(written.len()) <= tolerance
            && unshared_letters(written, name) <= 2 * tolerance
    };
    let spelt = |name: &str| name.to_ascii_lowercase().replace('_', "-");
    let distances = known.filter(is_close).map(|name| (strsim::osa_distance(&spelt(written), &spelt(name)), name));
    distances.filter(|&(distance, _)| distance <= tolerance).min().map(|(_, name)| name)
}

/// At most twice the distance between the two, and far cheaper to find.
fn unshared_letters(one: &str, other: &str) -> usize {
    let mut surplus = [0_i16; 32];
    for (name, weight) in [(one, 1), (other, -1)] {
        // The low bits are the same in either letter case.
        name.bytes().filter(u8::is_ascii_alphanumeric).for_each(|byte| surplus[usize::from(byte % 32)] += weight);
    }
    surplus.iter().map(|count| usize::from(count.unsigned_abs())).sum()
}
