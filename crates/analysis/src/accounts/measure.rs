//! The measures, each described once.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count,
    Seconds,
    GbSeconds,
    Percent,
    /// From 0 to 1.
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Lower,
    Higher,
    Neither,
}

#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub key: &'static str,
    pub title: &'static str,
    pub unit: Unit,
    pub better: Better,
    pub meaning: &'static str,
}

macro_rules! measures {
    ($($name:ident $key:literal $title:literal: $unit:ident $better:ident, $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Measure {
            $(#[doc = $meaning] $name,)*
        }

        impl Measure {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn describe(self) -> &'static Description {
                static ROWS: &[Description] = &[$(Description {
                    key: $key,
                    title: $title,
                    unit: Unit::$unit,
                    better: Better::$better,
                    meaning: $meaning,
                },)*];
                &ROWS[self as usize]
            }
        }
    };
}

measures! {
    LostWork "lost-work" "Lost work": GbSeconds Lower,
        "Over preempted containers, memory × time since allocation.";
    OtherLostWork "other-lost-work" "Other lost work": GbSeconds Lower,
        "The same over containers evicted by their node, handed back when warned, or released with a preempted AM.";
    Starvation "starvation" "Starvation": GbSeconds Lower,
        "Over leaves and time, what use lacks of the smaller of demand and guarantee. A leaf's apps share its starvation by what each lacks of its demand.";
    LongestStarvation "longest-starvation" "Longest starvation": Seconds Lower,
        "The longest unbroken time for which a leaf starves. Only the cluster and queues have it.";
    TimeToGuarantee "time-to-guarantee" "Time to guarantee": Seconds Lower,
        "The mean time from an app's submission until its leaf does not starve, or the app ends.";
    TimeToGuaranteeMax "time-to-guarantee-max" "Longest time to guarantee": Seconds Lower, "The longest of those.";
    Kills "kills" "Containers killed": Count Lower, "Containers that were preempted.";
    WastedKills "wasted-kills" "Wasted kills": Count Lower,
        "Kills after which, by the node's second heartbeat, no app that preemption was serving has been granted a container there.";
    MasterKills "am-kills" "AMs killed": Count Lower, "ApplicationMasters that were preempted.";
    Marks "marks" "Marks": Count Lower, "Warnings that a container will be preempted.";
    NeverKilled "never-killed" "Killable, never killed": Count Neither, "Containers that became killable, and lived.";
    Evictions "evictions" "Evictions": Count Lower, "Containers that their node killed or shed.";
    Start "start" "Wait for first task": Seconds Lower,
        "The mean time from an app's submission until one of its tasks gets a container.";
    Wait "wait" "Mean task wait": Seconds Lower,
        "The mean time from when a task's stage is its app's lowest unfinished one until the task first gets a container.";
    WaitMedian "wait-median" "Median task wait": Seconds Lower, "The median of those.";
    WaitP95 "wait-p95" "Task wait, p95": Seconds Lower, "Their 95th percentile.";
    Turnaround "turnaround" "Mean turnaround": Seconds Lower, "The mean time from an app's submission to its end.";
    TurnaroundMedian "turnaround-median" "Median turnaround": Seconds Lower, "The median of those.";
    TurnaroundP95 "turnaround-p95" "Turnaround, p95": Seconds Lower, "Their 95th percentile.";
    Makespan "makespan" "Time to finish all": Seconds Lower, "When the last app ends.";
    UnfinishedApps "unfinished-apps" "Unfinished apps": Count Lower,
        "Apps that were rejected, failed, or still run at the end.";
    FinishedTasks "finished-tasks" "Tasks finished": Count Higher, "Tasks that ran to their end.";
    Allocations "allocations" "Allocations": Count Neither, "Containers granted.";
    Utilisation "utilisation" "Utilisation": Percent Higher,
        "The memory of guaranteed containers and of running opportunistic ones, as a share of the cluster's over the run.";
    UsefulUtilisation "useful-utilisation" "Useful utilisation": Percent Higher, "The same, less both kinds of lost work.";
    Locality "locality" "Local tasks": Percent Higher,
        "Of the containers of tasks that name places, the share on a host that they name, or in a rack if they name no host.";
    OffSwitch "off-switch" "Off-switch tasks": Percent Lower, "The share of them outside all their racks.";
    Fairness "fairness" "Fairness": Index Higher,
        "Jain's index over apps, of the share of its demand that each held over its life. 1 means equal shares.";
}

impl Measure {
    pub fn key(self) -> &'static str {
        self.describe().key
    }

    pub fn find(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|measure| measure.key() == key)
    }
}

/// Every measure of some apps, each in its [`Unit`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figures([f64; Measure::ALL.len()]);

impl Figures {
    pub(super) fn of(figure: impl Fn(Measure) -> f64) -> Self {
        Self(std::array::from_fn(|index| figure(Measure::ALL[index])))
    }

    pub(super) fn set(&mut self, measure: Measure, value: f64) {
        self.0[measure as usize] = value;
    }

    /// `None` for a mean or share of nothing, such as the locality of tasks that name no place.
    pub fn get(&self, measure: Measure) -> Option<f64> {
        Some(self.0[measure as usize]).filter(|value| !value.is_nan())
    }
}

impl PartialEq for Figures {
    fn eq(&self, other: &Self) -> bool {
        Measure::ALL.iter().all(|&measure| self.get(measure) == other.get(measure))
    }
}
