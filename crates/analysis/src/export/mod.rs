//! A run's decisions as a file for other tools. docs/timeline.md describes each format.

mod table;
mod trace;

use headroom_scenario::Scenario;
use headroom_sim::log::Log;
use headroom_sim::{Entry, Observer, State};
use serde::{Deserialize, Serialize};

use self::table::Table;
pub use self::table::as_text;
use self::trace::Trace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// The JSON trace events that Perfetto opens.
    Perfetto,
    Jsonl,
    Csv,
}

/// Writes as it watches a run, so that a file of any size can go out in pieces.
pub struct Export(Writer);

enum Writer {
    Trace(Box<Trace>),
    Log(Log),
    Table(Box<Table>),
}

impl Export {
    pub fn new(scenario: &Scenario, format: Format) -> Self {
        Self(match format {
            Format::Perfetto => Writer::Trace(Box::new(Trace::new(scenario))),
            Format::Jsonl => Writer::Log(Log::new(scenario)),
            Format::Csv => Writer::Table(Box::new(Table::new())),
        })
    }

    /// Writes the end of the file. Call it once, when the run is over.
    pub fn finish(&mut self, state: State<'_>) {
        if let Writer::Trace(trace) = &mut self.0 {
            trace.finish(state);
        }
    }

    /// Hands over what has been written since the last call.
    pub fn drain<T>(&mut self, take: impl FnOnce(&str) -> T) -> T {
        match &mut self.0 {
            Writer::Trace(trace) => take(trace.text.drain(..).as_str()),
            Writer::Log(log) => take(log.text.drain(..).as_str()),
            Writer::Table(table) => take(&table.take()),
        }
    }
}

impl Observer for Export {
    #[inline]
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        match &mut self.0 {
            Writer::Trace(trace) => trace.record(state, entry),
            Writer::Log(log) => log.record(state, entry),
            Writer::Table(table) => table.record(state, entry),
        }
    }
}
