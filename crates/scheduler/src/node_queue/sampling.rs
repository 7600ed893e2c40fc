//! Oversubscription, as on the YARN-1011 branch: a node samples what its containers really use, starts more of them
//! while that is below one threshold, and takes opportunistic ones back once it is above another.

use super::{Load, NodeQueue, Orders};
use crate::settings::Oversubscription;
use crate::{Execution, Overuse, Reason, Resources, Usage};

/// What a node knows of its use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauge {
    /// The last one. Nothing that has started or ended since is in it.
    pub sample: Usage,
    pub allocation_threshold: Usage,
    pub preemption_threshold: Usage,
    /// The number of the first of an unbroken run of samples with CPU above the preemption threshold.
    hot_since: Option<u64>,
    settings: Oversubscription,
}

impl Gauge {
    pub(super) fn new(settings: Oversubscription, size: Resources) -> Self {
        Self {
            sample: Usage::default(),
            allocation_threshold: Usage::at(settings.allocation, size),
            preemption_threshold: Usage::at(settings.preemption, size),
            hot_since: None,
            settings,
        }
    }

    /// What the last sample leaves below the allocation threshold. Virtual memory plays no part.
    pub fn slack(&self) -> Load {
        let slack = (self.allocation_threshold - self.sample).rounded();
        Load { memory: slack.memory, virtual_memory: 0, vcores: slack.vcores }
    }

    /// Whether the sample with this number may act on CPU. The count starts afresh each time that one does.
    fn is_cpu_due(&self, number: u64) -> bool {
        let period = u64::from(self.settings.cpu_count) + 1;
        self.hot_since.is_some_and(|first| (number + 1 - first).is_multiple_of(period))
    }
}

impl<K: Copy + PartialEq> NodeQueue<K> {
    /// `None` unless the node oversubscribes.
    pub fn gauge(&self) -> Option<&Gauge> {
        self.gauge.as_ref()
    }

    /// Takes the sample with this number. One that would read as the last did may be left out, unless
    /// [`Self::awaits_sample`] or the queue has changed since.
    pub fn handle_sample(&mut self, number: u64, usage: Usage, orders: &mut Orders<K>) {
        let Some(gauge) = &mut self.gauge else { return };
        gauge.sample = Usage { millicores: usage.millicores.min(self.capacity.vcores * 1000), ..usage };
        let is_hot = gauge.sample.millicores > gauge.preemption_threshold.millicores;
        gauge.hot_since = is_hot.then(|| gauge.hot_since.unwrap_or(number));

        let (slack, is_cpu_due) = (gauge.slack(), gauge.is_cpu_due(number));
        // The branch looks only at the opportunistic line, even while a guaranteed container waits.
        if gauge.settings.guaranteed_first && !self.guaranteed.is_empty() {
            self.start_what_fits(orders);
            self.reclaim_for_line(orders);
        } else if slack.memory > 0 && slack.vcores > 0 {
            self.start_line(Execution::Opportunistic, Some(slack), orders);
        }
        if let Some((excess, overuse)) = self.excess(is_cpu_due) {
            self.reclaim(excess, Reason::Overuse(overuse), orders);
        }
    }

    /// Whether another sample like the last could have an effect, which it can while CPU is being counted.
    pub fn awaits_sample(&self) -> bool {
        let is_hot = self.gauge.is_some_and(|gauge| gauge.hot_since.is_some());
        is_hot && self.excess(true).is_some() && self.running.iter().any(|tenant| tenant.is_fair_game())
    }

    /// What must be taken back, and why. A node that is not over-allocated may run at 100%.
    fn excess(&self, counts_cpu: bool) -> Option<(Load, Overuse)> {
        let gauge = self.gauge.as_ref()?;
        let (above, beyond) = ((gauge.sample - gauge.preemption_threshold).rounded(), self.allocated - self.capacity);
        let vcores = if counts_cpu { above.vcores.min(beyond.vcores) } else { 0 };
        let excess = Load { memory: above.memory.min(beyond.memory), virtual_memory: 0, vcores };
        if excess.memory > 0 {
            Some((excess, Overuse::Memory { percent: self.percent_of_memory(gauge.sample.memory) }))
        } else {
            let percent =
                || ((gauge.sample.millicores + 5 * self.capacity.vcores) / (10 * self.capacity.vcores)) as u16;
            (vcores > 0).then(|| (excess, Overuse::Cpu { percent: percent() }))
        }
    }

    pub(super) fn percent_of_memory(&self, used: i64) -> u16 {
        u16::try_from((100 * used as u64).div_ceil(self.capacity.memory as u64)).unwrap_or(u16::MAX)
    }
}
