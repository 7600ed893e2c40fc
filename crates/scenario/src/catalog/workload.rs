//! Seeds, generated workloads and variants.

use super::Kind::{Choice, List, Number, Text, Time, Whole};
use super::{Scope, Setting, Support};
use crate::limits;

settings! {
    Modelled in Top {
        SEED "seed" "Seed": Whole { min: 0, max: u32::MAX as i64 } => "0",
            "Draws the `[[workloads]]`. Any but 0 also varies the written apps.";
        VARY "vary" "Vary by, %": Number { min: 0.0, max: 100.0 } => "25",
            "How far a seed varies written task counts, durations and gaps between submissions, in percent.";
        SEEDS "seeds" "Seeds": Whole { min: 0, max: limits::SEEDS } => "0", "How many seeds a comparison runs.";
        MEASURES "measures" "Measures": List, "What a comparison is judged by, as in `wait of queue adhoc`.";
    }
    Modelled in Workload {
        PRESET "preset" "Preset": Choice(&["batch", "interactive", "ml", "mixed"]),
            "A class of jobs to start from. Other keys replace its own.";
        JOBS "jobs" "Jobs": Whole { min: 0, max: limits::APPS as i64 }, "Exactly this many jobs arrive.";
        PER_HOUR "per-hour" "Jobs an hour": Number { min: 0.0, max: limits::FACTOR }, "Jobs arrive at this mean rate.";
        LOAD "load" "Load": Number { min: 0.0, max: 1000.0 } => "0.9",
            "Without those two, jobs arrive fast enough for their tasks to fill this share of the cluster's memory.";
        SIZED_FOR "sized-for-gb" "Sized for, GB": Whole { min: 1, max: limits::MEMORY_MB << 7 },
            "The memory that `load` is a share of, in place of the cluster's.";
        FROM "from" "From": Time => "0s", "When jobs start to arrive.";
        UNTIL "until" "Until": Time, "When they stop. Without it, at the end of the run.";
        BURST "burst" "Burst": Whole { min: 1, max: 10_000 } => "1", "How many jobs arrive together.";
        BURST_GAP "burst-gap" "Gap in a burst": Time => "1s", "The time between the jobs of a burst.";
        DAILY_SWING "daily-swing" "Daily swing": Number { min: 0.0, max: 1.0 } => "0",
            "The share by which the rate rises and falls over a day.";
        DAILY_PEAK "daily-peak" "Daily peak": Time => "14h", "When the rate is highest.";
    }
    Modelled in Trace {
        TRACE_JOBS "jobs" "Jobs": Text, "A row for each task group, under a row that names the columns.";
    }
    Modelled in Variant {
        VARIANT_NAME "name" "Name": Text, "Required, and different for each variant.";
        VARIANT_SET "set" "Set": Text, "Its overrides, with the keys that `--set` takes.";
    }
}
