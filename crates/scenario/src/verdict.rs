//! What a ResourceManager would make of a configuration, beyond what loading it tells.

use headroom_scheduler::{PartitionId, QueueId};
use serde::Serialize;

use crate::{Field, Problem, ProblemKind, Scenario, Section, Supplied};

/// What a queue comes to on the nodes without a label.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct QueueSize {
    pub path: String,
    pub guaranteed_mb: i64,
    pub maximum_mb: i64,
}

impl Scenario {
    /// Root first, and each parent before its children.
    pub fn queue_sizes(&self) -> Vec<QueueSize> {
        let scheduler = self.scheduler();
        let queues = scheduler.subtree(QueueId::ROOT).into_iter().map(|id| &scheduler.queues()[id]);
        let mut sizes = Vec::new();
        for queue in queues {
            let holding = &queue.holdings[PartitionId::DEFAULT];
            let size =
                |path| QueueSize { path, guaranteed_mb: holding.guarantee.memory, maximum_mb: holding.maximum.memory };
            sizes.push(size(queue.path.to_string()));
            // Hadoop gives it a child, which has all of it until someone books.
            sizes
                .extend(queue.settings.is_reservable.then(|| size(format!("{}.{}-default", queue.path, queue.name()))));
        }
        sizes
    }
}

impl Supplied {
    /// Fails if queues were supplied, as a ResourceManager would not.
    pub fn refuse_queues(&self) -> Result<(), Problem> {
        let message = "`yarn.scheduler.capacity.root.queues` is not set, so there are no queues.";
        match self.queues {
            Some(_) => Err(ProblemKind::Refused.because(message).about(Field::new(Section::Top, "queues"))),
            None => Ok(()),
        }
    }
}
