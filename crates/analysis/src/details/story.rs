//! Histories, from the decisions around the current moment.

use headroom_scheduler::{ContainerEvent, Millis, NodeEvent};

use crate::journal::Record;
use crate::scene::Scene;
use crate::units::clock;
use crate::view::{Happening, Phase, Story, Stretch, Subject};

const MOST_PAST: usize = 8;
const MOST_FUTURE: usize = 5;

impl Scene<'_> {
    pub(super) fn story(&self, subject: Subject, concerns: impl Fn(&Record) -> bool) -> Option<Story> {
        let (records, made) = (self.excerpt.records, self.excerpt.made);
        let is_told = |&index: &usize| concerns(&records[index]) && !records[index].is_reminder();
        // One more than fits, to learn whether any are left out.
        let mut past: Vec<usize> = (0..made).rev().filter(is_told).take(MOST_PAST + 1).collect();
        let mut future: Vec<usize> = (made..records.len()).filter(is_told).take(MOST_FUTURE + 1).collect();
        let is_cut = past.len() > MOST_PAST || future.len() > MOST_FUTURE;
        past.truncate(MOST_PAST);
        future.truncate(MOST_FUTURE);

        let happening = |index: usize| Happening {
            moment: self.excerpt.completion(index),
            is_future: index >= made,
            text: self.words.happening(&records[index], subject),
        };
        let happenings: Vec<Happening> = past.into_iter().rev().chain(future).map(happening).collect();
        let note = match records {
            _ if is_cut => "around this moment".to_owned(),
            [first, .., last] if !self.excerpt.is_whole => {
                format!("only from {} to {}", clock(first.moment.at), clock(last.moment.at))
            }
            _ => String::new(),
        };
        (!happenings.is_empty()).then_some(Story { note, happenings })
    }

    /// The life of one container, or of a task's containers in turn. `under_way` is a phase that may have begun
    /// before the decisions at hand.
    pub(super) fn life(&self, under_way: Option<(Millis, Phase)>, concerns: impl Fn(&Record) -> bool) -> Vec<Stretch> {
        let records = self.excerpt.records;
        let earlier = under_way.filter(|&(since, _)| records.first().is_some_and(|first| since < first.moment.at));
        let change = |record: &Record| {
            let phase = match record.container()?.0 {
                ContainerEvent::Reserve => Some(Phase::Reserved),
                ContainerEvent::Allocate { .. } | ContainerEvent::Node(NodeEvent::Start | NodeEvent::Resume) => {
                    Some(Phase::Running)
                }
                ContainerEvent::Node(NodeEvent::Enqueue | NodeEvent::Pause { is_ignored: false, .. }) => {
                    Some(Phase::Waiting)
                }
                ContainerEvent::Promote | ContainerEvent::Node(NodeEvent::Pause { .. }) => return None,
                ContainerEvent::Mark { .. } | ContainerEvent::Killable | ContainerEvent::Unmark
                    if record.container()?.1.is_reservation =>
                {
                    return None;
                }
                ContainerEvent::Mark { .. } => Some(Phase::Marked),
                ContainerEvent::Unmark => Some(Phase::Running),
                ContainerEvent::Killable => Some(Phase::Killable),
                _ => None,
            };
            Some((record.moment.at, phase))
        };
        let changes = records.iter().filter(|record| !record.is_reminder() && concerns(record)).filter_map(change);
        let known_until = records.last().filter(|_| !self.excerpt.is_whole).map(|last| last.moment.at);
        let end = (known_until.unwrap_or(self.run.computed_until), None);
        let changes: Vec<_> =
            earlier.map(|(since, phase)| (since, Some(phase))).into_iter().chain(changes).chain([end]).collect();
        changes
            .windows(2)
            .filter(|pair| pair[0].0 < pair[1].0 || pair[1].1.is_none())
            .filter_map(|pair| Some(Stretch { from: pair[0].0, to: pair[1].0, phase: pair[0].1? }))
            .collect()
    }
}
