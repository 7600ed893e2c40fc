//! A few words for each decision, as a line of something's history.

use headroom_scheduler::{ContainerEvent, Decision, ReleaseCause};

use super::Wording;
use crate::journal::Record;
use crate::phrase;
use crate::view::{Phrase, Subject};

impl Wording<'_> {
    /// Leaves out what goes without saying in the history of `subject`.
    pub(crate) fn happening(self, record: &Record, subject: Subject) -> Phrase {
        let (event, container) = match record.decision {
            Decision::App(event, app) => return phrase![self.app(app), " ", self.app_event(event, app)],
            Decision::Container(event, container) => (event, container),
        };
        let size = self.portion(container.size);
        let place = match subject {
            Subject::Node(_) => Phrase::default(),
            _ => phrase![" on ", self.node(container.node)],
        };
        let deed = match event {
            ContainerEvent::Allocate { .. } if container.is_master => phrase!["gets ", size, place, ", as the AM"],
            ContainerEvent::Allocate { .. } if container.is_opportunistic() => {
                phrase!["is placed", place, ", opportunistic"]
            }
            ContainerEvent::Allocate { .. } if container.request.promotes.is_some() => {
                phrase!["gets ", size, place, ", to promote ", self.promoted_by(&container).unwrap_or_default()]
            }
            ContainerEvent::Node(event) => self.node_deed(event, place),
            ContainerEvent::Promote => phrase!["is promoted"],
            ContainerEvent::Release(ReleaseCause::TurnedOut) => phrase!["is reported gone"],
            ContainerEvent::Release(ReleaseCause::StoodIn) => phrase!["is released, as a stand-in"],
            ContainerEvent::Allocate { locality, .. } => {
                phrase!["gets ", size, place, self.nearness(&container, locality)]
            }
            ContainerEvent::Reserve if record.beating_node().is_none() => {
                phrase!["is moved, and reserves ", size, place]
            }
            ContainerEvent::Reserve => phrase!["reserves ", size, place],
            ContainerEvent::Unreserve => phrase!["gives up its reservation", place],
            ContainerEvent::Mark { selector, .. } => phrase!["is marked", self.motive(selector, &container)],
            ContainerEvent::Killable => phrase!["becomes killable"],
            ContainerEvent::Unmark => phrase!["is spared: its mark is withdrawn"],
            ContainerEvent::Kill(cause) => phrase!["is ", self.death(cause)],
            ContainerEvent::Finish => phrase!["finishes"],
            ContainerEvent::Release(ReleaseCause::AttemptEnded) => phrase!["is released as its attempt ends"],
            ContainerEvent::Release(ReleaseCause::HandedBack) => phrase!["is handed back by its AM"],
            ContainerEvent::Release(ReleaseCause::NodeLost) => phrase!["is lost with its node"],
        };
        let name = if subject == container.id.into() { phrase!["It"] } else { self.container(container.id) };
        phrase![name, " ", deed]
    }
}
