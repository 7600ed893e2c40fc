//! Sizes and times as a scenario writes them, and counts as a message does.

use headroom_scheduler::Millis;

use crate::problem::quoted;

/// Largest first. The first spelling is the one that Headroom writes.
type Units = [(i64, &'static [&'static str])];

const SIZES: &Units =
    &[(1 << 20, &["TB", "T", "TiB", "Ti"]), (1 << 10, &["GB", "G", "GiB", "Gi"]), (1, &["MB", "M", "MiB", "Mi"])];

const TIMES: &Units = &[
    (3_600_000, &["h", "hr", "hour", "hours"]),
    (60_000, &["m", "min", "mins", "minute", "minutes"]),
    (1000, &["s", "sec", "secs", "second", "seconds"]),
    (1, &["ms"]),
];

/// Reads `512MB`, `1.5GB` or a bare number, as MB.
pub fn parse_size(text: &str) -> Result<i64, String> {
    parse(text, SIZES).map_err(|fault| fault.explain(text, "a size such as \"512MB\" or \"8GB\"", "MB"))
}

/// Reads `250ms`, `1h 30m` or a bare number, as milliseconds.
pub fn parse_time(text: &str) -> Result<i64, String> {
    parse(text, TIMES).map_err(|fault| fault.explain(text, "a time such as \"20s\" or \"1h 30m\"", "milliseconds"))
}

/// In the largest unit that divides it: `8GB`, `1536MB`.
pub fn format_size(megabytes: i64) -> String {
    let whole = SIZES.iter().find(|(factor, _)| megabytes != 0 && megabytes % factor == 0);
    whole.map_or_else(|| "0MB".into(), |(factor, names)| format!("{}{}", megabytes / factor, names[0]))
}

/// The same in a sentence: `8 GB`.
pub fn spell_size(megabytes: i64) -> String {
    let mut size = format_size(megabytes);
    size.insert(size.len() - "MB".len(), ' ');
    size
}

/// As in `1m 30s`.
pub fn format_time(mut time: Millis) -> String {
    let mut parts = Vec::new();
    for &(factor, names) in TIMES {
        let factor = factor.unsigned_abs();
        if time >= factor {
            parts.push(format!("{}{}", time / factor, names[0]));
            time %= factor;
        }
    }
    if parts.is_empty() { "0s".into() } else { parts.join(" ") }
}

/// `1 kill`, `1,200 kills`. For nouns whose plural takes an s.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `12,345`
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

enum Fault {
    Unreadable,
    Negative,
    Fractional,
    Huge,
}

impl Fault {
    fn explain(self, text: &str, expected: &str, smallest_unit: &str) -> String {
        let text = quoted(text);
        match self {
            Self::Unreadable => format!("{text} is not {expected}"),
            Self::Negative => format!("{text} is negative"),
            Self::Fractional => format!("{text} is not a whole number of {smallest_unit}"),
            Self::Huge => format!("{text} has too many digits"),
        }
    }
}

fn parse(text: &str, units: &Units) -> Result<i64, Fault> {
    // By bytes, since a trace has a hundred thousand of these, and the page reads them after every edit.
    let run =
        |text: &str, is_numeric| text.bytes().take_while(|it| matches!(it, b'0'..=b'9' | b'.') == is_numeric).count();
    let mut rest = text.trim();
    if rest.starts_with('-') {
        return Err(Fault::Negative);
    }
    if run(rest, true) == rest.len() {
        return scale(rest, 1);
    }
    let mut total = 0_i64;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(run(rest, true));
        let (unit, after) = after.split_at(run(after, false));
        let unit = unit.trim();
        let is_spelt = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(unit));
        let usual = units.iter().find(|(_, names)| is_spelt(&names[..1]));
        let unit = usual.or_else(|| units.iter().find(|(_, names)| is_spelt(names)));
        total = total.checked_add(scale(number, unit.ok_or(Fault::Unreadable)?.0)?).ok_or(Fault::Huge)?;
        rest = after;
    }
    Ok(total)
}

/// Exact, so that `0.1s` is 100 ms and `0.1GB` is refused.
fn scale(decimal: &str, factor: i64) -> Result<i64, Fault> {
    let mut pieces = decimal.as_bytes().split(|&byte| byte == b'.');
    let (whole, fraction) = (pieces.next().unwrap_or_default(), pieces.next().unwrap_or_default());
    if pieces.next().is_some() || whole.len() + fraction.len() == 0 {
        return Err(Fault::Unreadable);
    }
    let append = |sum: i64, digit: u8| sum.checked_mul(10)?.checked_add(i64::from(digit - b'0'));
    let digits = whole.iter().chain(fraction).copied().try_fold(0, append);
    let scaled = digits.and_then(|digits| digits.checked_mul(factor)).ok_or(Fault::Huge)?;
    let divisor = 10_i64.checked_pow(fraction.len() as u32).ok_or(Fault::Huge)?;
    if scaled % divisor == 0 { Ok(scaled / divisor) } else { Err(Fault::Fractional) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type() {
        for (text, megabytes) in [("1.5GB", 1536), ("8 gb", 8192), ("512", 512), ("2Gi", 2048), ("1TB", 1 << 20)] {
            assert_eq!(parse_size(text), Ok(megabytes), "{text}");
        }
        for (text, time) in [("1h 30m", 5_400_000), ("0.1s", 100), ("2min5s", 125_000), ("250", 250)] {
            assert_eq!(parse_time(text), Ok(time), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_ambiguous() {
        for text in ["", ".", "GB", "0.1GB", "1,5GB", "1.2.3GB", "-1", "1GB 5", "8 000MB", "99999999999999999999"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_back_what_it_writes() {
        for amount in [0, 1, 1000, 1536, 8192, 90_000, 3 << 20, 86_400_001] {
            assert_eq!(parse_size(&format_size(amount)), Ok(amount));
            assert_eq!(parse_time(&format_time(amount as Millis)), Ok(amount));
        }
    }
}
