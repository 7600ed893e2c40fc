//! The unit in which a box shows its number. Typing another unit works too.

use headroom_scenario::catalog::{Kind, Setting};
use headroom_scenario::units::parse_time;

use crate::controls::is_bare_number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// The number is written as it is typed, and this word only follows it on screen.
    Plain(&'static str),
    Gigabytes,
    Seconds,
    /// For a Hadoop property in milliseconds.
    MillisAsSeconds,
    FractionAsPercent,
}

impl Unit {
    pub fn of(setting: &Setting) -> Self {
        match setting.kind {
            Kind::Size { .. } => Self::Gigabytes,
            Kind::Time => Self::Seconds,
            _ => Self::Plain(""),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain(name) => name,
            Self::Gigabytes => "GB",
            Self::Seconds | Self::MillisAsSeconds => "s",
            Self::FractionAsPercent => "%",
        }
    }

    pub fn show(self, written: &str) -> String {
        let without_unit = |bare_unit| match written.strip_suffix(self.name()).map(str::trim) {
            Some(number) if number.parse::<f64>().is_ok() => number.to_owned(),
            _ if is_bare_number(written) => format!("{written}{bare_unit}"),
            _ => written.to_owned(),
        };
        match self {
            Self::Plain(_) => written.to_owned(),
            Self::Gigabytes => without_unit("MB"),
            // A time in several units would not fit its box.
            Self::Seconds => match parse_time(written) {
                Ok(millis) if written.contains(' ') => scaled(&millis.to_string(), 0.001),
                _ => without_unit("ms"),
            },
            Self::MillisAsSeconds => scaled(written, 0.001),
            Self::FractionAsPercent => scaled(written, 100.0),
        }
    }

    /// What cannot be converted is written as typed, so that the scenario's own message explains it.
    pub fn write(self, typed: &str) -> String {
        let typed = typed.trim();
        match self {
            Self::Plain(name) => typed.strip_suffix(name).unwrap_or(typed).trim_end().to_owned(),
            Self::Gigabytes | Self::Seconds if is_bare_number(typed) => [typed, self.name()].concat(),
            Self::Gigabytes | Self::Seconds => typed.to_owned(),
            Self::MillisAsSeconds => {
                let time = Self::Seconds.write(typed);
                parse_time(&time).map_or(time, |millis| millis.to_string())
            }
            Self::FractionAsPercent => scaled(&Self::Plain("%").write(typed), 0.01),
        }
    }
}

fn scaled(number: &str, factor: f64) -> String {
    number.parse().map_or_else(|_| number.to_owned(), |number: f64| tidy(number * factor).to_string())
}

/// Without the last digits that binary arithmetic leaves, as in 7.000000000000001.
pub fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shown_is_written_back_unchanged() {
        for (unit, written, shown) in [
            (Unit::Gigabytes, "1.5GB", "1.5"),
            (Unit::Gigabytes, "512MB", "512MB"),
            (Unit::Seconds, "200s", "200"),
            (Unit::Seconds, "15m", "15m"),
            (Unit::Seconds, "250ms", "250ms"),
            (Unit::MillisAsSeconds, "1500", "1.5"),
            (Unit::FractionAsPercent, "0.07", "7"),
        ] {
            assert_eq!(unit.show(written), shown);
            assert_eq!(unit.write(shown), written);
        }
    }

    #[test]
    fn a_bare_number_in_the_file_is_not_shown_in_the_larger_unit() {
        assert_eq!(Unit::Gigabytes.show("8192"), "8192MB");
        assert_eq!(Unit::Seconds.show("250"), "250ms");
    }

    #[test]
    fn a_time_in_several_units_is_shown_in_seconds() {
        assert_eq!(Unit::Seconds.show("2m 6s 800ms"), "126.8");
    }

    #[test]
    fn a_typed_unit_is_understood() {
        assert_eq!(Unit::Plain("%").write("60 %"), "60");
        assert_eq!(Unit::FractionAsPercent.write("25%"), "0.25");
        assert_eq!(Unit::MillisAsSeconds.write("2m"), "120000");
    }
}
