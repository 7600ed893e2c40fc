//! The cells of one column as numbers.

use headroom_scenario::{Problem, limits, quoted, units};

use super::columns::{Meaning, Role, Unit};
use super::numbers::{Numbers, split_unit};
use super::rows::Row;
use super::times;

/// No task is this small in MB, and few are larger in GB.
const MOST_GIGABYTES: f64 = 127.0;
/// A count of ms from 1970 is above this, and one of seconds below it.
pub(crate) const EPOCH_MS: f64 = 1e11;
/// The days from a spreadsheet's day 0 to the years 2000 and 2064.
const SERIAL_DAYS: std::ops::Range<f64> = 36_526.0..60_000.0;

pub(super) struct Reader<'a> {
    pub position: usize,
    pub header: &'a str,
    pub meaning: Meaning,
    pub numbers: Numbers,
}

impl Role {
    pub(super) fn is_moment(self) -> bool {
        matches!(self, Self::Submit | Self::Start | Self::End)
    }

    pub(super) fn is_numeric(self) -> bool {
        !matches!(self, Self::Ignored | Self::Name | Self::Queue | Self::User | Self::Label)
    }
}

impl Reader<'_> {
    /// What its bare numbers most likely count, if it has any.
    pub fn likely_unit(&self, rows: &[Row]) -> Option<Unit> {
        let bare: Vec<_> = rows.iter().filter_map(|row| self.numbers.read(row.cell(self.position))).collect();
        let largest = bare.iter().copied().reduce(f64::max)?;
        let are_serial =
            || bare.iter().all(|it| SERIAL_DAYS.contains(it)) && bare.iter().any(|it| (it * 1e3).fract() > 1e-3);
        Some(match self.meaning.role {
            Role::Memory | Role::MasterMemory if largest <= MOST_GIGABYTES => Unit::Gigabytes,
            Role::Memory | Role::MasterMemory => Unit::Megabytes,
            role if role.is_moment() && largest >= EPOCH_MS => Unit::Milliseconds,
            role if role.is_moment() && are_serial() => Unit::Days,
            role if role.is_moment() || role == Role::Duration => Unit::Seconds,
            _ => return None,
        })
    }

    /// In ms or MB, if it is a time or a size. `None` for an empty cell.
    pub fn read(&self, row: &Row) -> Result<Option<i64>, Problem> {
        let (cell, role) = (row.cell(self.position), self.meaning.role);
        if cell.is_empty() {
            return Ok(None);
        }
        let fault = |what: &str| row.fault(format!("{} under {} {what}.", quoted(cell), quoted(self.header)));
        let (number, word) = split_unit(cell);
        let unit = if word.is_empty() { self.meaning.unit } else { role.unit_named(word) };
        let scaled = self.numbers.read(number).filter(|_| word.is_empty() || unit.is_some());
        let is_whole = unit.is_none_or(|unit| matches!(unit, Unit::Megabytes | Unit::Milliseconds));
        if scaled.is_some() && !is_whole && self.numbers.is_ambiguous(number) {
            let hint = "Write it without a separator of thousands, or with another number of decimals.";
            return Err(fault("could have decimals or thousands").with_hint(hint.to_owned()));
        }
        let scaled = scaled.map(|number| number * unit.map_or(1.0, Unit::worth));
        let written = || units::parse_time(cell).ok().map(|time| time as f64).or_else(|| times::clock(cell));
        let (value, expected) = match role {
            Role::Duration => (scaled.or_else(written), "is not a length of time, such as 90s or 0:01:30"),
            Role::Memory | Role::MasterMemory => (scaled, "is not a size, such as 2GB"),
            _ if role.is_moment() => {
                let date = || times::date(cell, self.meaning.unit.unwrap_or(Unit::DayFirst));
                // Dates are the most usual, and no other form looks like one.
                (
                    scaled.or_else(date).or_else(written).or_else(|| times::time_of_day(cell)),
                    "is not a time, such as 90s or 2024-03-01 09:30:00",
                )
            }
            _ => (scaled.filter(|number| number.fract() == 0.0), "is not a whole number"),
        };
        match value.ok_or_else(|| fault(expected))? {
            value if value < 0.0 && role != Role::Priority => Err(fault("is negative")),
            value if value.abs() > if role.units().count() > 0 { limits::TRACE_NUMBER } else { i32::MAX.into() } => {
                Err(fault("is too large"))
            }
            value => Ok(Some(value.round() as i64)),
        }
    }
}
