//! Numbers as spreadsheets write them, with either decimal mark and with thousands set apart.

const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// How one table writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numbers {
    /// `None` if nothing shows it. A mark before three digits then sets thousands apart.
    pub decimal_mark: Option<char>,
}

impl Numbers {
    pub const WHOLE: Self = Self { decimal_mark: None };

    /// By the first cell that can be read only one way.
    pub fn shown_by<'a>(mut cells: impl Iterator<Item = &'a str>) -> Self {
        Self { decimal_mark: cells.find_map(|cell| decimal_mark(split_unit(cell).0)) }
    }

    pub fn read(self, cell: &str) -> Option<f64> {
        if cell.bytes().all(|byte| byte.is_ascii_digit()) {
            return cell.parse().ok();
        }
        let mark = decimal_mark(cell).or(self.decimal_mark);
        let (whole, fraction) = mark.and_then(|mark| cell.split_once(mark)).unwrap_or((cell, ""));
        let groups: Vec<_> = whole.split(|next| matches!(next, ',' | '.') || SPACES.contains(&next)).collect();
        // Indian grouping has pairs before the last three digits.
        let is_grouped =
            groups[1..].iter().rev().zip(0..).all(|(group, place)| group.len() == 3 || place > 0 && group.len() == 2);
        let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        plain.parse().ok().filter(|number: &f64| is_grouped && number.is_finite())
    }

    /// Whether it could be a thousand times more or less, as `1.024` could.
    pub fn is_ambiguous(self, cell: &str) -> bool {
        self.decimal_mark.is_none() && cell.contains([',', '.']) && decimal_mark(cell).is_none()
    }
}

/// From `1.5 GB` to its number and its unit.
pub(super) fn split_unit(cell: &str) -> (&str, &str) {
    let number = cell.trim_end_matches(char::is_alphabetic);
    (number.trim_end(), &cell[number.len()..])
}

/// The decimal mark that a number shows, even by having only the other.
fn decimal_mark(number: &str) -> Option<char> {
    let is_numeric = |next: char| next.is_ascii_digit() || ",.+-eE".contains(next) || SPACES.contains(&next);
    let at = number.rfind([',', '.']).filter(|_| number.chars().all(is_numeric))?;
    let (before, mark, after) = (&number[..at], char::from(number.as_bytes()[at]), &number[at + 1..]);
    let may_group = after.len() == 3 && after.bytes().all(|byte| byte.is_ascii_digit());
    if before.contains(mark) {
        may_group.then_some(if mark == ',' { '.' } else { ',' })
    } else {
        let lead = before.trim_start_matches(['+', '-']);
        (!may_group || !(1..=3).contains(&lead.len()) || lead.starts_with('0')).then_some(mark)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_spreadsheets_write() {
        let cases =
            [("1,5", 1.5), ("0.125", 0.125), ("1.234,5", 1234.5), ("1 024", 1024.0), ("1,234,567", 1_234_567.0)];
        for (cell, number) in cases.into_iter().chain([("5.31E+10", 5.31e10), ("1,024", 1024.0), ("-3", -3.0)]) {
            assert_eq!(Numbers::WHOLE.read(cell), Some(number), "{cell}");
        }
        for cell in ["", "1.2.3", "1 2", "inf", "NaN", "12:30", "n/a"] {
            assert_eq!(Numbers::WHOLE.read(cell), None, "{cell}");
        }
        assert_eq!(Numbers::shown_by(["2", "1,5 GB"].into_iter()).read("1,024"), Some(1.024));
    }
}
