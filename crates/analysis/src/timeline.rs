//! Builds a [`Timeline`] while the run is computed. When it gets too long, neighbouring steps are merged.

use headroom_scheduler::{Eviction, Millis, NodeEvent, Resources};

use crate::Tint;
use crate::view::{Axis, Burst, Moment, Sample};

/// A timeline has between half this many steps and this many, unless the run is very short.
const MOST_STEPS: u64 = 1024;

/// What a lane shows at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Level {
    pub used: Resources,
    pub killable: Resources,
    pub guarantee: Resources,
}

impl Level {
    fn numbers(self) -> [[i64; Axis::MOST]; 3] {
        [self.used, self.killable, self.guarantee].map(Axis::amounts)
    }
}

#[derive(Clone, Default)]
struct Step {
    /// By hue, each of a level's numbers on each axis, multiplied by the time for which it held.
    areas: [[[f64; Axis::MOST]; 3]; Tint::HUES],
    marks: Option<Burst>,
    kills: Option<Burst>,
    evictions: Option<Burst>,
    pauses: Option<Burst>,
}

pub struct Sampler {
    step: Millis,
    steps: Vec<Step>,
    /// The areas reach up to this time, and `levels` hold from it on.
    until: Millis,
    levels: [Level; Tint::HUES],
}

impl Sampler {
    pub fn new() -> Self {
        Self { step: 1, steps: Vec::new(), until: 0, levels: Default::default() }
    }

    pub fn set_levels(&mut self, now: Millis, levels: [Level; Tint::HUES]) {
        if levels != self.levels {
            self.advance(now);
            self.levels = levels;
        }
    }

    pub fn count_mark(&mut self, moment: Moment) {
        add(&mut self.step_at(moment.at).marks, Some(Burst { first: moment, last_at: moment.at, count: 1 }));
    }

    pub fn count_kill(&mut self, moment: Moment) {
        let kills = &mut self.step_at(moment.at).kills;
        add(kills, Some(Burst { first: moment, last_at: moment.at, count: 1 }));
        // An allocation's kills read as one decision, so a link must not stop between them.
        kills.iter_mut().filter(|kills| kills.first.at == moment.at).for_each(|kills| kills.first = moment);
    }

    pub fn count_on_node(&mut self, moment: Moment, event: NodeEvent) {
        let (step, one) = (self.step_at(moment.at), Some(Burst { first: moment, last_at: moment.at, count: 1 }));
        match event {
            // These make room for nobody, so each stands alone.
            NodeEvent::Evict(Eviction::Overuse(_) | Eviction::OutOfMemory(_)) => return add(&mut step.evictions, one),
            NodeEvent::Evict(_) => add(&mut step.evictions, one),
            NodeEvent::Pause { is_ignored: false, .. } => add(&mut step.pauses, one),
            NodeEvent::Enqueue | NodeEvent::Refuse(_) => return,
            _ => {}
        }
        // The victims and the start that they make room for read as one decision.
        let previous = Moment { decisions: moment.decisions - 1, ..moment };
        let bursts = step.evictions.iter_mut().chain(&mut step.pauses);
        bursts.filter(|burst| burst.first == previous).for_each(|burst| burst.first = moment);
    }

    pub fn advance(&mut self, now: Millis) {
        self.step_at(now);
        while self.until < now {
            let index = self.until / self.step;
            let to = now.min((index + 1) * self.step);
            for (areas, level) in self.steps[index as usize].areas.iter_mut().zip(self.levels) {
                let numbers = level.numbers();
                for (area, number) in areas.as_flattened_mut().iter_mut().zip(numbers.as_flattened()) {
                    *area += *number as f64 * (to - self.until) as f64;
                }
            }
            self.until = to;
        }
    }

    pub fn step(&self) -> Millis {
        self.step
    }

    pub fn samples(&self, hue: usize, axis: Axis) -> Vec<Sample> {
        let starts = (0..).map(|index| index * self.step).take_while(|&start| start < self.until);
        let sample = |(start, step): (Millis, &Step)| {
            let length = self.step.min(self.until - start) as f64;
            let [used, killable, guarantee] = step.areas[hue].map(|areas| (areas[axis.index()] / length) as f32);
            Sample { used, killable, guarantee }
        };
        starts.zip(&self.steps).map(sample).collect()
    }

    pub fn marks(&self) -> Vec<Burst> {
        self.steps.iter().filter_map(|step| step.marks).collect()
    }

    pub fn kills(&self) -> Vec<Burst> {
        self.steps.iter().filter_map(|step| step.kills).collect()
    }

    pub fn evictions(&self) -> Vec<Burst> {
        self.steps.iter().filter_map(|step| step.evictions).collect()
    }

    pub fn pauses(&self) -> Vec<Burst> {
        self.steps.iter().filter_map(|step| step.pauses).collect()
    }

    fn step_at(&mut self, at: Millis) -> &mut Step {
        while at / self.step >= MOST_STEPS {
            self.step *= 2;
            self.steps = self.steps.chunks(2).map(merge).collect();
        }
        let index = (at / self.step) as usize;
        self.steps.resize_with(self.steps.len().max(index + 1), Step::default);
        &mut self.steps[index]
    }
}

fn merge(steps: &[Step]) -> Step {
    let mut merged = Step::default();
    for step in steps {
        let sums = merged.areas.as_flattened_mut().as_flattened_mut();
        sums.iter_mut().zip(step.areas.as_flattened().as_flattened()).for_each(|(sum, area)| *sum += area);
        add(&mut merged.marks, step.marks);
        add(&mut merged.kills, step.kills);
        add(&mut merged.evictions, step.evictions);
        add(&mut merged.pauses, step.pauses);
    }
    merged
}

fn add(sum: &mut Option<Burst>, later: Option<Burst>) {
    *sum = match (*sum, later) {
        (Some(sum), Some(later)) => {
            Some(Burst { first: sum.first, count: sum.count.saturating_add(later.count), ..later })
        }
        (sum, later) => sum.or(later),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_year_fits_the_same_steps_and_loses_no_use_and_no_kill() {
        const HOUR: Millis = 3_600_000;
        let mut sampler = Sampler::new();
        for hour in 0..8760 {
            let used = Resources::new(1024 * (hour % 3) as i64, 0);
            sampler.set_levels(hour * HOUR, [Level { used, ..Level::default() }; Tint::HUES]);
            sampler.count_kill(Moment { at: hour * HOUR, decisions: 1 });
        }
        sampler.advance(8760 * HOUR);

        let samples = sampler.samples(0, Axis::Memory);
        assert!((512..=1024).contains(&samples.len()));
        let mean = samples.iter().map(|sample| sample.used).sum::<f32>() / samples.len() as f32;
        assert!((mean - 1024.0).abs() < 1.0, "{mean}");
        assert_eq!(sampler.kills().iter().map(|burst| burst.count).sum::<u32>(), 8760);
    }
}
