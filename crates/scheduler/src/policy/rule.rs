//! A victim order that a user wrote: arithmetic on facts about a container. It has no loops and reads nothing else.

use serde::{Deserialize, Serialize};

use crate::{Container, Millis, Resources, Scheduler};

/// Containers go lowest key first; each later key breaks the ties of those before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// Each in postfix order.
    pub keys: Vec<Vec<Term>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Term {
    Number(f64),
    Fact(Fact),
    /// Replaces the last two values.
    Operator(Operator),
}

/// Times are in seconds, and amounts in GB of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fact {
    Age,
    Size,
    Vcores,
    Priority,
    Number,
    AppAge,
    AppPriority,
    AppUse,
    AppDemand,
    AttemptsLost,
    QueueUse,
    QueueDemand,
    QueueGuarantee,
    QueuePriority,
}

/// Truth is 1 and falsehood 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

impl Operator {
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::And => (a != 0.0 && b != 0.0).into(),
            Self::Or => (a != 0.0 || b != 0.0).into(),
        }
    }
}

impl Rule {
    /// Appends a live container's keys to `keys`. One that has no value, such as 0 / 0, is infinite.
    pub fn evaluate(&self, scheduler: &Scheduler, now: Millis, container: &Container, keys: &mut Vec<f64>) {
        for terms in &self.keys {
            for &term in terms {
                let value = match term {
                    Term::Number(number) => number,
                    Term::Fact(fact) => fact.of(scheduler, now, container),
                    Term::Operator(operator) => {
                        let (b, a) = (keys.pop().unwrap_or_default(), keys.pop().unwrap_or_default());
                        operator.apply(a, b)
                    }
                };
                // The sign of a NaN or of a zero can depend on the processor. Adding zero drops the latter.
                keys.push(if value.is_nan() { f64::INFINITY } else { value + 0.0 });
            }
        }
    }
}

impl Fact {
    fn of(self, scheduler: &Scheduler, now: Millis, container: &Container) -> f64 {
        let (app, queue) = (scheduler.live_app(container.id.app), &scheduler.queues[container.queue]);
        let gigabytes = |amount: Resources| amount.memory as f64 / 1024.0;
        let seconds_since = |time: Millis| now.saturating_sub(time) as f64 / 1000.0;
        match self {
            Self::Age => seconds_since(container.since),
            Self::Size => gigabytes(container.size),
            Self::Vcores => container.size.vcores as f64,
            Self::Priority => container.request.priority.into(),
            Self::Number => container.id.number.into(),
            Self::AppAge => seconds_since(app.submitted),
            Self::AppPriority => app.priority.into(),
            Self::AppUse => gigabytes(app.attempt.total(|holding| holding.used)),
            Self::AppDemand => gigabytes(app.attempt.demand()),
            Self::AttemptsLost => (app.attempt.number - 1).into(),
            Self::QueueUse => gigabytes(queue.total(|holding| holding.used)),
            Self::QueueDemand => gigabytes(queue.total(|holding| holding.used - holding.reserved + holding.pending)),
            Self::QueueGuarantee => gigabytes(queue.total(|holding| holding.guarantee)),
            Self::QueuePriority => queue.settings.priority.into(),
        }
    }
}
