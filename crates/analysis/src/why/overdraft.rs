//! Why are a node's free vcores negative?

use headroom_scenario::catalog::scheduler;
use headroom_scheduler::NodeId;
use headroom_scheduler::settings::Calculator;

use super::Explanation;
use super::case::{Case, sum, write};
use super::keys::{Knob, quoted};
use super::waiting::Cause;
use super::{Aim, Goal};
use crate::phrase;
use crate::view::Axis;

impl Case<'_> {
    /// `None` unless the node has handed out more vcores than it has.
    pub fn explain_overdraft(self, id: NodeId) -> Option<Explanation> {
        let (node, settings) = (&self.scheduler.nodes()[id], self.settings());
        // A node that is overfull in memory too has a worse trouble to tell of.
        if node.free.vcores >= 0 || node.vacant().memory < 0 || settings.calculator != Calculator::Memory {
            return None;
        }
        let (size, used) = (node.spec.size, node.spec.size - node.free);
        let answer = phrase![
            self.words.node(id),
            format!(
                " has handed out {} and has only {}, because the default calculator counts memory alone.",
                write(Axis::Vcores, used),
                size.vcores
            )
        ];
        let figures = sum(Axis::Vcores, &[(used, "handed out")], (size, "on the node"));
        let knob = Knob::of(&scheduler::CALCULATOR);
        let told = Explanation::new("negative-vcores", answer)
            .with_figures(figures)
            .note(
                "Every container is booked as one vcore, whatever it asked for, and none is ever refused for lack of \
                 vcores. The dominant calculator books what is asked for, and stops at whichever resource runs out \
                 first.",
            )
            .key(knob.is("DefaultResourceCalculator"));
        let change = knob.to(quoted(scheduler::DOMINANT_CALCULATOR), "Count vcores as well as memory");
        let app = self.scheduler.containers_on(id).last()?.id.app;
        let goal = Goal { app, at: self.now, aim: Aim::WithinVcores };
        Some(Cause::new("", told).lead([change]).pursuing(goal).asking("Why are its free vcores negative?"))
    }
}
