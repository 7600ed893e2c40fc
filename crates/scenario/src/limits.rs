//! How much any input may hold. Each limit is far above real use; together they keep every sum inside `i64`.

use crate::units::{format_size, grouped};
use crate::{Problem, ProblemKind};

/// Declares a constant for each row, and the table of docs/limits.md.
macro_rules! limits {
    ($($group:literal {$($name:ident: $type:ty = $value:expr, $shown:ident, $what:literal;)*})*) => {
        $($(
            #[doc = $what]
            pub const $name: $type = $value;
        )*)*

        /// In Markdown.
        pub fn table() -> String {
            let mut table = String::from("| What | Most |\n|---|--:|\n");
            $(
                table += concat!("| **", $group, "** | |\n");
                $(table += &format!("| {} | {} |\n", $what, $shown($name as u64));)*
            )*
            table
        }
    };
}

limits! {
    "Any file" {
        FILE_BYTES: usize = 16 << 20, bytes, "Its size, and that of the scenario which several files make";
        TABLE_MARKS: usize = 800_000, grouped, "The `[`, `{` and `.` of TOML, or the `{` of a trace in JSON: each may open a table";
        FILE_VALUES: usize = 2_000_000, grouped, "Its lines; in TOML, with the commas; and the elements or values of any other format";
        PROPERTIES: usize = 250_000, grouped, "Hadoop properties";
        NAME_BYTES: usize = 255, grouped, "Bytes of a name";
        PROBLEMS: usize = 100, grouped, "Errors that are reported, and as many warnings";
    }
    "A link" {
        LINK_BYTES: usize = 4 << 20, bytes, "Its scenario, once inflated";
        ADDRESS_BYTES: usize = 1_000_000, grouped, "Characters of one that Headroom writes, since Firefox opens no more";
    }
    "A cluster" {
        NODES: usize = 100_000, grouped, "Nodes";
        LABELS: usize = 100, grouped, "Labels";
        CUSTOM_RESOURCES: usize = headroom_scheduler::CUSTOM_KINDS, grouped, "Custom resources";
        QUEUES: usize = 20_000, grouped, "Queues";
        QUEUE_DEPTH: usize = 32, grouped, "Levels of queues below the root";
        QUEUE_SHARES: usize = 250_000, grouped, "Queues × partitions, and the same summed over all `set` events";
        MEMORY_MB: i64 = 16 << 20, megabytes, "Memory of a node or container";
        VCORES: i64 = 1_000_000, grouped, "Its vcores, and its amount of a custom resource";
        FACTOR: f64 = 1_000_000.0, grouped, "A fraction, factor or percentage";
        MAPPING_DEPTH: usize = 32, grouped, "Levels of brackets in `mapping-rule-json`";
        RULE_BYTES: usize = 500, grouped, "Bytes of a typed victim rule";
        RULE_DEPTH: usize = 16, grouped, "Levels of brackets in it";
    }
    "A workload" {
        APPS: usize = 100_000, grouped, "Apps";
        GROUPED_USERS: usize = 20_000, grouped, "Users whose groups are given";
        TASK_GROUPS: usize = 500_000, grouped, "Task groups";
        TASKS_IN_GROUP: i64 = 10_000_000, grouped, "Tasks in a group";
        TASKS: u64 = 1_000_000_000, grouped, "Tasks in all";
        SLOWDOWN: f64 = 1000.0, grouped, "A task's slowdown away from its data";
        PROFILE_STEPS: usize = 100, grouped, "Steps of a `memory-use` or `cpu-use`";
        USE_PERCENT: u16 = 1000, grouped, "The percentage of a step";
        WORKLOADS: usize = 1000, grouped, "Entries of `[[workloads]]`, and of `[[traces]]`";
        CHOICES: usize = 100, grouped, "Values that a key of a workload chooses from";
        DRAWS: usize = 20_000_000, grouped, "Values that are drawn or copied for all generated jobs, where a table counts as 20";
        EVENTS: usize = 100_000, grouped, "Events";
    }
    "A run" {
        TIME_MS: i64 = 3650 * 24 * 3_600_000, days, "Any time";
        FRUITLESS_STEPS: u64 = 100_000_000, grouped, "Steps that it [would take with no task ending](#runs-that-never-end)";
    }
    "Many runs" {
        VARIANTS: usize = 100, grouped, "Variants";
        SEEDS: i64 = 2000, grouped, "Seeds of a comparison, sweep or expectation";
        CLAIMS: usize = 1000, grouped, "Expectations";
        SWEEP_AXES: usize = 2, grouped, "Settings that a sweep varies";
        SWEEP_VALUES: usize = 50, grouped, "Values of each";
        RUNS: usize = 100_000, grouped, "Runs of a sweep, or of a scenario's expectations";
        ATTEMPTS: u32 = 1_000_000, grouped, "Attempts at a counterexample";
    }
    "An imported file" {
        FILE_DEPTH: usize = 120, grouped, "Levels of elements or brackets";
        ATTRIBUTES: usize = 100, grouped, "Attributes of an XML element";
        TABLE_ROWS: usize = 400_000, grouped, "Rows of a table of jobs";
        TABLE_COLUMNS: usize = 200, grouped, "Its columns";
        TRACE_NUMBER: f64 = 1e15, grouped, "A number in a trace";
        TRACE_HOSTS: usize = 2_000_000, grouped, "Hosts that a trace's task groups prefer, in all";
        SYNTH_TASKS: usize = 20, grouped, "Entries of `tasks` in a SYNTH job class";
    }
    "A lesson" {
        LESSON_ENTRIES: usize = 20, grouped, "Entries of any list";
        LESSON_TEXT_BYTES: usize = 2000, grouped, "Bytes of a text";
        LESSON_NODES: usize = 100, grouped, "Nodes";
        LESSON_TIME_MS: u64 = 3_600_000, hours, "Duration";
        LESSON_ANSWERS: usize = 2000, grouped, "Ways to set the controls of a goal";
    }
}

/// The newest format that this release reads.
pub const VERSION: i64 = 1;

/// Says that a scenario has more of these `things` than it may.
pub fn too_many(most: usize, things: &str) -> Problem {
    too_many_in("A scenario", most, things)
}

/// The same for any other `holder`, such as "A table".
pub fn too_many_in(holder: &str, most: usize, things: &str) -> Problem {
    ProblemKind::BadInput.because(format!("{holder} may have at most {} {things}.", grouped(most as u64)))
}

fn bytes(bytes: u64) -> String {
    megabytes(bytes >> 20)
}

fn megabytes(megabytes: u64) -> String {
    format_size(megabytes as i64)
}

fn hours(time: u64) -> String {
    crate::units::count(time / 3_600_000, "hour")
}

fn days(time: u64) -> String {
    crate::units::count(time / (24 * 3_600_000), "day")
}
