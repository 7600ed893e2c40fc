//! How much a scenario may hold. Each limit is far above real use; together they keep every sum inside `i64`.

/// The newest format that this release reads.
pub const VERSION: i64 = 1;

pub const FILE_BYTES: usize = 16 << 20;
/// The scenario inside a link, once inflated.
pub const LINK_BYTES: usize = 4 << 20;
/// The `[`, `{` and `.` in a scenario. Each may open a table, which costs the parser a thousand times its byte.
pub const TABLE_MARKS: usize = 800_000;
pub const PROPERTIES: usize = 250_000;
pub const NAME_BYTES: usize = 255;

pub const NODES: usize = 100_000;
pub const LABELS: usize = 100;
pub const QUEUES: usize = 20_000;
/// Levels below the root.
pub const QUEUE_DEPTH: usize = 32;
pub const APPS: usize = 100_000;
pub const TASKS_IN_GROUP: i64 = 10_000_000;
pub const TASKS: u64 = 1_000_000_000;
/// The steps of one `memory-use` or `cpu-use`, and the highest percentage in one.
pub const PROFILE_STEPS: usize = 100;
pub const USE_PERCENT: u16 = 1000;
/// Entries of `[[workloads]]`, and the values that one of their keys may choose from.
pub const WORKLOADS: usize = 1000;
pub const CHOICES: usize = 100;
/// The values that are drawn or copied to make all generated jobs. A table counts as twenty.
pub const DRAWS: usize = 20_000_000;
pub const VARIANTS: usize = 100;
/// Of one comparison.
pub const SEEDS: i64 = 2000;
pub const EVENTS: usize = 100_000;
/// Queues × partitions × `set` events, since each refresh holds a whole queue tree.
pub const REFRESHED_QUEUES: usize = 250_000;

/// Of one node or container: 16 TB.
pub const MEMORY_MB: i64 = 16 << 20;
pub const VCORES: i64 = 1_000_000;
/// Ten years.
pub const TIME_MS: i64 = 3650 * 24 * 3_600_000;
/// Of any fraction, factor or percentage.
pub const FACTOR: f64 = 1_000_000.0;
/// Of a task away from its data.
pub const SLOWDOWN: f64 = 1000.0;

/// Of a typed victim order, which is worked out for every candidate in every round.
pub const RULE_BYTES: usize = 500;
/// Its brackets within brackets.
pub const RULE_DEPTH: usize = 16;

/// Errors reported for one input, and as many warnings.
pub const PROBLEMS: usize = 100;
