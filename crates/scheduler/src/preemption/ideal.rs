//! Ideal shares: dividing a parent's share among its children, the least satisfied first.

use std::cmp::Ordering;
use std::marker::PhantomData;

use super::trace::{Fill, Tracer};
use super::{Claim, Debt};
use crate::calculator::{Counting, Scale};
use crate::resources::KINDS;
use crate::settings::Calculator;
use crate::tie_order::Heap;
use crate::{PartitionId, QueueId, Release, Resources, Table};

/// How a selector wants ideal shares worked out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    /// A reservation is use already. This counts it as pending too.
    pub count_reserved_as_pending: bool,
    /// Lets a leaf's ideal share rise above both its guarantee and its use (YARN-8379).
    pub balance: bool,
    pub release: Release,
}

/// The division of one parent's ideal share.
pub(super) struct Division<'a, C> {
    pub counting: PhantomData<C>,
    pub calculator: Calculator,
    pub whole: Resources,
    pub terms: Terms,
    pub claims: &'a Table<QueueId, Claim>,
    pub debts: &'a mut Table<QueueId, Debt>,
    pub is_leaf: &'a dyn Fn(QueueId) -> bool,
    pub wanting: &'a mut Wanting,
    pub partition: PartitionId,
    pub trace: &'a mut Tracer,
}

/// The queues that have come up for more, in the order in which they first did.
pub(super) struct Wanting {
    pub queues: Vec<QueueId>,
    is_listed: Table<QueueId, bool>,
}

impl Wanting {
    pub fn new(queues: usize) -> Self {
        Self { queues: Vec::new(), is_listed: (0..queues).map(|_| false).collect() }
    }

    #[inline]
    fn insert(&mut self, queue: QueueId) {
        if !std::mem::replace(&mut self.is_listed[queue], true) {
            self.queues.push(queue);
        }
    }
}

#[derive(Clone, Copy)]
struct Need {
    queue: QueueId,
    /// Its ideal share so far, as a fraction of its guarantee.
    satisfaction: f32,
    priority: i32,
}

/// Priority decides between two queues on the same side of their guarantees.
fn by_need(a: Need, b: Need) -> Ordering {
    let same_side = a.satisfaction < 1.0 && b.satisfaction < 1.0 || a.satisfaction >= 1.0 && b.satisfaction >= 1.0;
    let by_priority = if same_side { b.priority.cmp(&a.priority) } else { Ordering::Equal };
    by_priority.then(a.satisfaction.total_cmp(&b.satisfaction))
}

impl<C: Counting> Division<'_, C> {
    #[inline]
    fn scale(&self) -> Scale {
        C::of(self.calculator).against(self.whole)
    }

    /// Queues without a guarantee share what the others leave.
    pub fn divide(&mut self, children: &[QueueId]) {
        let left = self.fill(children, true, self.whole);
        if self.scale().is_positive(left) {
            self.fill(children, false, left);
        }
    }

    /// Hands out `supply` to the children with a guarantee, or to those without.
    ///
    /// What it returns as left is what Hadoop takes to be: the supply after the starting shares and one more portion.
    fn fill(&mut self, children: &[QueueId], guaranteed: bool, mut supply: Resources) -> Resources {
        let mut needy = Heap::new();
        for &queue in children {
            let claim = &self.claims[queue];
            if self.scale().is_positive(claim.guarantee) != guaranteed {
                continue;
            }
            let is_over = self.scale().greater(claim.used, claim.guarantee);
            let start = if is_over { claim.guarantee.each_min(claim.used) + claim.protected } else { claim.used };
            self.debts[queue].ideal = start;
            let fill = Fill { partition: self.partition, queue, offered: None, taken: start, supply };
            self.trace.reckon(|reckoning| reckoning.fills.push(fill));
            supply -= start;
            if self.scale().less(start, claim.used + claim.pending) {
                needy.push(self.need(queue), by_need);
            }
        }

        let (mut left, mut turn, mut weights) = (None, Vec::new(), Weights::default());
        while !needy.items().is_empty() && self.scale().is_positive(supply) {
            // They change only when a queue drops out, but a sum of floats goes by the order too.
            if weights.queues != needy.items().len() || weights.bases.contains(&Basis::Capacity) {
                weights = Weights::of(needy.items(), self.claims, guaranteed, self.terms.release);
            }
            let on_offer = supply;
            self.take_neediest(&mut needy, &mut turn);
            for &queue in &turn {
                if !C::of(self.calculator).any_positive(supply) {
                    break;
                }
                let fraction = |kind| weights.fraction(&self.claims[queue], kind);
                let portion = C::of(self.calculator).portion(on_offer, fraction).each_min(supply);
                let taken = self.take(queue, portion);
                let fill = Fill { partition: self.partition, queue, offered: Some(portion), taken, supply };
                self.trace.reckon(|reckoning| reckoning.fills.push(fill));
                if self.scale().is_positive(taken) {
                    needy.push(self.need(queue), by_need);
                }
                left.get_or_insert(supply - taken);
                supply = (supply - taken).non_negative();
            }
        }
        std::iter::from_fn(|| needy.pop(by_need)).for_each(|need| self.wanting.insert(need.queue));
        left.unwrap_or(supply)
    }

    #[inline]
    fn need(&self, queue: QueueId) -> Need {
        let claim = &self.claims[queue];
        let satisfaction = match self.scale().is_positive(claim.guarantee) {
            true => self.scale().divide(self.debts[queue].ideal, claim.guarantee),
            false => i32::MAX as f32,
        };
        Need { queue, satisfaction, priority: claim.priority }
    }

    /// Moves the neediest queue into `turn`, with all that tie with it.
    fn take_neediest(&mut self, needy: &mut Heap<Need>, turn: &mut Vec<QueueId>) {
        turn.clear();
        while let Some(need) = needy.pop(by_need) {
            turn.push(need.queue);
            if needy.items().first().is_none_or(|&next| by_need(need, next).is_lt()) {
                break;
            }
        }
        turn.iter().chain(needy.items().first().map(|next| &next.queue)).for_each(|&queue| self.wanting.insert(queue));
    }

    /// Adds to a queue's ideal share as much of `portion` as it can use.
    fn take(&mut self, queue: QueueId, portion: Resources) -> Resources {
        let (claim, ideal, scale) = (&self.claims[queue], self.debts[queue].ideal, self.scale());
        let pending = if self.terms.count_reserved_as_pending { claim.pending } else { claim.unreserved_pending };
        let mut taken =
            scale.min(portion, claim.used + pending - ideal).each_min((claim.maximum - ideal).non_negative());
        if !self.terms.balance && (self.is_leaf)(queue) {
            taken = scale.min(taken, scale.max(scale.max(claim.used, claim.guarantee) - ideal, Resources::NONE));
        }
        let taken = taken.non_negative().each_min(portion);
        self.debts[queue].ideal += taken;
        taken
    }
}

/// How each resource is split among the queues that still want more.
#[derive(Default)]
struct Weights {
    bases: [Basis; KINDS],
    queues: usize,
    guarantee: Resources,
    capacity: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Basis {
    #[default]
    Guarantee,
    /// The configured fraction, since some queue's guarantee of this resource has rounded to nothing.
    Capacity,
    Even,
}

impl Weights {
    fn of(needy: &[Need], claims: &Table<QueueId, Claim>, guaranteed: bool, release: Release) -> Self {
        let (mut guarantee, mut capacity) = (Resources::NONE, 0.0_f32);
        for claim in needy.iter().map(|need| &claims[need.queue]) {
            (guarantee, capacity) = (guarantee + claim.guarantee, capacity + claim.capacity);
        }
        let has_none = |kind: usize| {
            let mut claims = needy.iter().map(|need| &claims[need.queue]);
            claims.any(|claim| claim.guarantee.amounts()[kind] == 0 && claim.capacity != 0.0)
        };
        let basis = |kind: usize| {
            if guaranteed && !release.divides_scarce_resources() {
                Basis::Guarantee
            } else if !guaranteed || guarantee.amounts()[kind] == 0 || capacity == 0.0 {
                Basis::Even
            } else if has_none(kind) {
                Basis::Capacity
            } else {
                Basis::Guarantee
            }
        };
        Self { bases: [basis(0), basis(1), basis(2), basis(3)], queues: needy.len(), guarantee, capacity }
    }

    #[inline]
    fn fraction(&self, claim: &Claim, kind: usize) -> f32 {
        match self.bases[kind] {
            Basis::Guarantee => claim.guarantee.amounts()[kind] as f32 / self.guarantee.amounts()[kind].max(1) as f32,
            Basis::Capacity => claim.capacity / self.capacity,
            Basis::Even => 1.0 / self.queues as f32,
        }
    }
}
