//! An app whose queue a refresh has taken away.

use headroom_scheduler::App;

use super::Cause;
use crate::phrase;
use crate::why::Explanation;
use crate::why::case::Case;

impl Case<'_> {
    pub(super) fn left_behind(self, app: &App) -> Cause {
        let answer =
            phrase!["A refresh removed its queue ", self.words.queue(app.queue), ", so it is offered no node."];
        let told = Explanation::new("removed-queue", answer).note(
            "Hadoop lets a queue go, or become a parent, as soon as its own state is STOPPED, even with apps in it. \
             They keep what they have and get no more. Stop the queue first, and wait for its last app to end.",
        );
        Cause::new("its queue is gone", told)
    }
}
