//! Dates and times of day as spreadsheets write them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::columns::Unit;

const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];
/// Two-digit years go first, since `%Y` would take them too.
const DAY_FIRST: [&str; 2] = ["%d/%m/%y", "%d/%m/%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%y", "%m/%d/%Y"];
const SPELT: [&str; 5] = ["%d/%b/%y", "%d/%b/%Y", "%d %B %Y", "%B %d, %Y", "%B %d %Y"];

/// As `1:02:03` is, which may be a length of time or a time of day.
pub(super) fn clock(cell: &str) -> Option<f64> {
    let parts: Vec<_> = cell.splitn(4, ':').map(|part| part.replace(',', ".").parse::<f64>().ok()).collect();
    match parts[..] {
        [Some(hours), Some(minutes), Some(seconds)] => Some(((hours * 60.0 + minutes) * 60.0 + seconds) * 1e3),
        _ => None,
    }
    .filter(|time| time.is_finite())
}

pub(super) fn time_of_day(cell: &str) -> Option<f64> {
    let cell = cell.replace(',', ".");
    let time = CLOCKS.iter().find_map(|form| NaiveTime::parse_from_str(&cell, form).ok())?;
    Some(f64::from(time.num_seconds_from_midnight()) * 1e3 + f64::from(time.nanosecond()) / 1e6)
}

/// Such a date has only one order.
pub(super) fn is_year_first(cell: &str) -> bool {
    cell.find(['/', '-', '.']) == Some(4)
}

/// In ms since 1970. Without a zone it counts as UTC, which is right for the gaps between jobs.
pub(super) fn date(cell: &str, order: Unit) -> Option<f64> {
    if let Ok(zoned) = DateTime::parse_from_rfc3339(cell) {
        return Some(zoned.timestamp_millis() as f64);
    }
    let cell = cell.trim_end_matches(" UTC").trim_end_matches('Z');
    // The time of day starts with the digits before the first colon.
    let split =
        cell.find(':').map_or(cell.len(), |colon| cell[..colon].trim_end_matches(|it: char| it.is_ascii_digit()).len());
    let (day, time) = (cell[..split].trim_end_matches([' ', ',', 'T']).replace(['-', '.'], "/"), &cell[split..]);
    let numeric: &[_] = match order {
        _ if is_year_first(cell) => &["%Y/%m/%d"],
        Unit::MonthFirst => &MONTH_FIRST,
        _ => &DAY_FIRST,
    };
    let day = numeric.iter().chain(&SPELT).find_map(|form| NaiveDate::parse_from_str(&day, form).ok())?;
    let midnight = NaiveDateTime::from(day).and_utc().timestamp_millis() as f64;
    Some(midnight + if time.is_empty() { 0.0 } else { time_of_day(time)? })
}

/// Which way round these dates are. `None` if both ways fit, and give other gaps between them.
pub(super) fn order<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Unit> {
    let (mut shift, mut matters) = (None, false);
    for cell in cells {
        match (date(cell, Unit::DayFirst), date(cell, Unit::MonthFirst)) {
            (Some(_), None) => return Some(Unit::DayFirst),
            (None, Some(_)) => return Some(Unit::MonthFirst),
            // Nobody puts the month first with dots.
            (Some(_), _) if cell.split(' ').next().is_some_and(|day| day.contains('.')) => return Some(Unit::DayFirst),
            (Some(one), Some(other)) => matters |= (*shift.get_or_insert(one - other) - (one - other)).abs() > 1.0,
            (None, None) => {}
        }
    }
    (!matters).then_some(Unit::DayFirst)
}
