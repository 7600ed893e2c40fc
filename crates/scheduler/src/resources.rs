//! Amounts of memory and CPU.

/// An amount of every resource. Differences may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// In MB.
    pub memory: i64,
    pub vcores: i64,
}

impl Resources {
    pub const NONE: Self = Self::new(0, 0);

    pub const fn new(memory: i64, vcores: i64) -> Self {
        Self { memory, vcores }
    }
}
