//! What a column of a table of jobs can mean, and how its header tells that.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Ignored,
    Name,
    Queue,
    User,
    Submit,
    Start,
    End,
    Duration,
    Count,
    Memory,
    Vcores,
    Stage,
    Priority,
    MasterMemory,
    Label,
}

/// What a bare number counts, or which way round a date is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Milliseconds,
    Seconds,
    Minutes,
    Hours,
    Days,
    DayFirst,
    MonthFirst,
    Megabytes,
    Gigabytes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meaning {
    pub role: Role,
    /// Without it, the values decide.
    pub unit: Option<Unit>,
}

/// Each with its key, its title, and the headers that mean it, the surest first.
const ROLES: [(Role, &str, &str, &str); 15] = [
    (Role::Ignored, "ignore", "Not used", ""),
    (
        Role::Name,
        "name",
        "Job name",
        "jobid applicationid appid id job name jobname app appname application applicationname",
    ),
    (Role::Queue, "queue", "Queue", "queue queuename queuepath jobqueue pool"),
    (Role::User, "user", "User", "user username jobuser owner submitter submittedby"),
    (
        Role::Submit,
        "submit",
        "Submit time",
        "submit submittime submitted submittedat submission submissiontime submitdate arrival arrivaltime timestamp date",
    ),
    (Role::Start, "start", "Start time", "start starttime started startedtime startedat launchtime"),
    (Role::End, "end", "End time", "end endtime ended finish finishtime finished finishedtime finishedat completed"),
    (Role::Duration, "duration", "Task duration", "taskduration tasktime duration runtime elapsed elapsedtime length"),
    (
        Role::Count,
        "count",
        "Number of tasks",
        "count tasks taskcount numtasks numberoftasks containers containercount numcontainers executors numexecutors instances",
    ),
    (
        Role::Memory,
        "memory",
        "Task memory",
        "taskmemory containermemory executormemory memorypertask memorypercontainer memory mem ram",
    ),
    (
        Role::Vcores,
        "vcores",
        "Task vcores",
        "taskvcores containervcores executorcores vcorespertask vcores vcore cores cpus cpu",
    ),
    (Role::Stage, "stage", "Stage", "stage phase"),
    (Role::Priority, "priority", "Job priority", "priority jobpriority"),
    (Role::MasterMemory, "am-memory", "AM memory", "ammemory drivermemory"),
    (Role::Label, "label", "Node label", "label nodelabel"),
];

/// Each with its title, its worth in ms or MB, and its spellings, of which the first is its key.
const UNITS: [(Unit, &str, f64, &str); 9] = [
    (Unit::Milliseconds, "milliseconds", 1.0, "ms millis milliseconds msec"),
    (Unit::Seconds, "seconds", 1e3, "s sec secs second seconds"),
    (Unit::Minutes, "minutes", 6e4, "min m mins minute minutes"),
    (Unit::Hours, "hours", 3.6e6, "h hr hrs hour hours"),
    (Unit::Days, "days", 8.64e7, "days d day"),
    (Unit::DayFirst, "dates, day first", 1.0, "day-first"),
    (Unit::MonthFirst, "dates, month first", 1.0, "month-first"),
    (Unit::Megabytes, "MB", 1.0, "mb m mib mi"),
    (Unit::Gigabytes, "GB", 1024.0, "gb g gib gi"),
];

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        ROLES.iter().map(|row| row.0)
    }

    pub fn key(self) -> &'static str {
        ROLES[self as usize].1
    }

    pub fn title(self) -> &'static str {
        ROLES[self as usize].2
    }

    pub fn units(self) -> impl Iterator<Item = Unit> {
        let range = match self {
            Self::Submit | Self::Start | Self::End => 0..7,
            Self::Duration => 0..5,
            Self::Memory | Self::MasterMemory => 7..9,
            _ => 0..0,
        };
        UNITS[range].iter().map(|row| row.0)
    }

    pub(super) fn unit_named(self, word: &str) -> Option<Unit> {
        self.units().find(|&unit| UNITS[unit as usize].3.split(' ').any(|its| its.eq_ignore_ascii_case(word)))
    }
}

impl Unit {
    pub fn key(self) -> &'static str {
        UNITS[self as usize].3.split(' ').next().unwrap_or_default()
    }

    pub fn title(self) -> &'static str {
        UNITS[self as usize].1
    }

    pub(super) fn worth(self) -> f64 {
        UNITS[self as usize].2
    }
}

/// What a header such as `Memory (GB)` means, and how far down its role's list it stands.
pub(super) fn guess(header: &str) -> Option<(Meaning, usize)> {
    let plain: String = header.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    ROLES[1..].iter().find_map(|&(role, _, _, headers)| {
        headers.split(' ').zip(0..).find_map(|(known, rank)| {
            let unit = match plain.strip_prefix(known)? {
                // The ResourceManager's name for it.
                "" if known == "elapsedtime" => Some(Unit::Milliseconds),
                "" | "utc" | "hhmmss" | "hmmss" => None,
                rest => Some(role.unit_named(rest.strip_prefix("in").unwrap_or(rest))?),
            };
            Some((Meaning { role, unit }, rank))
        })
    })
}

/// As in `memory` or `memory:gb`.
impl FromStr for Meaning {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (role, unit) = text.split_once(':').map_or((text, None), |(role, unit)| (role, Some(unit.trim())));
        let role = Role::all().find(|known| known.key().eq_ignore_ascii_case(role.trim()));
        let role = role.ok_or_else(|| format!("a column is one of {}", ROLES.map(|row| row.1).join(", ")))?;
        let refusal = || match role.units().map(Unit::key).collect::<Vec<_>>().join(", ") {
            units if units.is_empty() => format!("{} has no unit", role.key()),
            units => format!("the units of {} are {units}", role.key()),
        };
        Ok(Self { role, unit: unit.map(|unit| role.unit_named(unit).ok_or_else(refusal)).transpose()? })
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.role.key())?;
        self.unit.iter().try_for_each(|unit| write!(f, ":{}", unit.key()))
    }
}
