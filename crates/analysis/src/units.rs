//! How times, sizes and counts are written.

use headroom_scenario::quoted;
use headroom_scenario::units::parse_time;
pub use headroom_scenario::units::{count, grouped};
use headroom_scheduler::Millis;

/// An instant, with as many decimals as it needs: `2:06.8`, `0:40`, `1:00:00`.
pub fn clock(at: Millis) -> String {
    let (hours, minutes, seconds) = (at / 3_600_000, at / 60_000 % 60, at / 1000 % 60);
    let fraction = decimals(at % 1000, 3);
    match hours {
        0 => format!("{minutes}:{seconds:02}{fraction}"),
        _ => format!("{hours}:{minutes:02}:{seconds:02}{fraction}"),
    }
}

/// Reads what [`clock`] writes, or a time with a unit such as `90s`.
pub fn parse_instant(text: &str) -> Result<Millis, String> {
    let is_number = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_ascii_digit() || it == '.');
    let parts: Vec<_> = text.trim().split(':').collect();
    let spelt = match parts[..] {
        [only] => only.to_owned(),
        _ if !parts.iter().all(|part| is_number(part)) => String::new(),
        [minutes, seconds] => format!("{minutes}m {seconds}s"),
        [hours, minutes, seconds] => format!("{hours}h {minutes}m {seconds}s"),
        _ => String::new(),
    };
    parse_time(&spelt).map(i64::unsigned_abs).map_err(|_| not_an_instant(text))
}

/// The error for the user.
pub fn not_an_instant(text: &str) -> String {
    format!("{} is not a time such as `90s`, `2m` or `2:06.8`.", quoted(text))
}

/// A length of time: `250 ms`, `14.5 s`, `1 min 16 s`, `2 h 5 min`.
pub fn span(length: Millis) -> String {
    let two_units = |large, large_unit, small, small_unit| match small {
        0 => format!("{large} {large_unit}"),
        _ => format!("{large} {large_unit} {small} {small_unit}"),
    };
    let seconds = length / 1000;
    match length {
        1..1000 => format!("{length} ms"),
        0..60_000 => format!("{seconds}{} s", decimals(length % 1000 / 100, 1)),
        60_000..3_600_000 => two_units(seconds / 60, "min", seconds % 60, "s"),
        _ => two_units(seconds / 3600, "h", seconds / 60 % 60, "min"),
    }
}

/// Memory in the unit that suits it: `512 MB`, `1.5 GB`, `12 TB`.
pub fn memory(megabytes: i64) -> String {
    let unit = Unit::for_memory(megabytes);
    format!("{} {}", unit.number(megabytes), unit.name)
}

/// A share of the whole: `75%`.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0 + 0.5) as u64)
}

/// The unit that a column of figures or an axis shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit<'a> {
    pub name: &'a str,
    /// In MB, or 1 for what is counted.
    pub size: i64,
}

impl Unit<'_> {
    pub fn for_memory(megabytes: i64) -> Self {
        match megabytes.unsigned_abs() {
            1..1024 => Self { name: "MB", size: 1 },
            0..10_240_000 => Self { name: "GB", size: 1024 },
            _ => Self { name: "TB", size: 1024 * 1024 },
        }
    }

    /// `amount` in this unit, to two decimals below 10, one below 100, and none above.
    pub fn number(self, amount: i64) -> String {
        let (magnitude, size) = (u128::from(amount.unsigned_abs()), self.size as u128);
        let places = match magnitude / size {
            0..10 => 2,
            10..100 => 1,
            _ => 0,
        };
        let scale = 10_u128.pow(places);
        let scaled = (magnitude * scale + size / 2) / size;
        let sign = if amount < 0 && scaled > 0 { "−" } else { "" };
        format!("{sign}{}{}", grouped((scaled / scale) as u64), decimals((scaled % scale) as u64, places as usize))
    }
}

fn decimals(digits: u64, places: usize) -> String {
    format!(".{digits:0places$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instants_carry_only_the_decimals_they_need() {
        assert_eq!(
            [0, 40_000, 126_800, 1_005, 3_600_000].map(clock),
            ["0:00", "0:40", "2:06.8", "0:01.005", "1:00:00"]
        );
    }

    #[test]
    fn an_instant_is_read_as_it_is_written() {
        for at in [0, 40_000, 126_800, 1_005, 3_723_000] {
            assert_eq!(parse_instant(&clock(at)), Ok(at));
        }
        assert_eq!(parse_instant("90s"), Ok(90_000));
        for text in ["", "1:x", "1:5m", ":30", "1:-5", "1:2:3:4"] {
            assert!(parse_instant(text).is_err(), "{text}");
        }
    }

    #[test]
    fn spans_use_at_most_two_units() {
        let expected = ["0 s", "250 ms", "14.5 s", "1 min", "1 min 16 s", "2 h 5 min"];
        assert_eq!([0, 250, 14_560, 60_000, 76_800, 7_530_000].map(span), expected);
    }

    #[test]
    fn memory_picks_its_unit() {
        let expected = ["0 GB", "512 MB", "1.5 GB", "448 GB", "−2 GB", "1,280 GB", "20 TB"];
        assert_eq!([0, 512, 1536, 458_751, -2048, 1_310_720, 20 << 20].map(memory), expected);
    }
}
