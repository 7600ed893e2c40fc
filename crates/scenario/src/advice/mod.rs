//! Warnings about a configuration that Hadoop loads without a word.
//!
//! They are kept apart from [`load`](crate::load), since no run needs them and the page fetches them later.

mod amounts;
mod dead_ends;

use headroom_scheduler::{QueueId, Scheduler};

use crate::edit::Document;
use crate::problem::Problems;
use crate::{Field, Problem, ProblemKind};

/// `document` is `text` parsed, and `scheduler` is its scenario's at the start.
pub fn advise(text: &str, document: &Document, scheduler: &Scheduler) -> Vec<Problem> {
    let mut adviser = Adviser { document, scheduler, found: Vec::new() };
    for queue in scheduler.subtree(QueueId::ROOT) {
        // What a value fails to say explains a dead end better than the dead end does.
        if !adviser.check_values(queue) && scheduler.queues()[queue].is_leaf() {
            adviser.check_leaf(queue);
        }
        adviser.check_children(queue);
    }
    if adviser.found.is_empty() {
        return Vec::new();
    }
    let (properties, mut problems) = (crate::load::properties_of(text), Problems::default());
    for problem in adviser.found {
        let written = problem.field.as_ref().and_then(|field| properties.get(&field.key));
        problems.push(problem.at(written.and_then(|property| property.value_span.clone())));
    }
    problems.finish()
}

struct Adviser<'a> {
    document: &'a Document,
    scheduler: &'a Scheduler,
    found: Vec<Problem>,
}

impl<'a> Adviser<'a> {
    fn path(&self, queue: QueueId) -> &'a str {
        &self.scheduler.queues()[queue].path
    }

    fn warn(&mut self, field: Field, message: String, hint: impl Into<String>) {
        self.found.push(ProblemKind::Doubtful.because(message).with_hint(hint.into()).about(field));
    }
}
