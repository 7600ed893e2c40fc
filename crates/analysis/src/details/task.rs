//! A task, through all the containers that it has.

use headroom_scheduler::{ContainerEvent, NodeEvent};
use headroom_sim::TaskId;

use super::{figure, row, section};
use crate::journal::Record;
use crate::phrase;
use crate::scene::Scene;
use crate::units::span;
use crate::view::{Details, Phase, Phrase};
use crate::wording::{constraints, time};

impl Scene<'_> {
    pub(super) fn task_details(&self, task: TaskId) -> Details {
        let app = &self.words.scenario.apps[task.app];
        let group = &app.tasks[task.group as usize];
        let is_about = |record: &Record| record.task == Some(task);
        let past = || self.excerpt.past().iter().filter(|record| is_about(record));
        let live = self.selected;
        let (status, headline) =
            match (live, past().next_back().and_then(|last| Some((last.moment, last.container()?)))) {
                (Some(live), _) if self.phase(live) != headroom_sim::Phase::Running => {
                    let node = self.words.node(live.node);
                    ("Not running", phrase!["It has ", self.words.container(live.id), " on ", node, "."])
                }
                (Some(live), _) => (
                    "Running",
                    phrase!["It runs in ", self.words.container(live.id), " on ", self.words.node(live.node), "."],
                ),
                (None, Some((moment, (ContainerEvent::Finish, _)))) => {
                    ("Finished", phrase!["It finished at ", time(moment), "."])
                }
                (None, Some((moment, (_, lost)))) if self.words.keeps_work(lost) => (
                    "No container",
                    phrase![
                        "It lost ",
                        self.words.container(lost.id),
                        " at ",
                        time(moment),
                        ", but the pool keeps its work."
                    ],
                ),
                (None, Some((moment, (_, lost)))) => (
                    "No container",
                    phrase!["It lost ", self.words.container(lost.id), " at ", time(moment), ", and with it its work."],
                ),
                (None, None) if self.excerpt.is_whole => ("No container", phrase!["It has not had a container yet."]),
                (None, None) => ("No container", phrase!["It has no container at this moment."]),
            };
        let lost = past().filter_map(|record| Some(record.moment.at - record.killed()?.since));
        let evictions = past().filter(|record| matches!(record.on_node(), Some(NodeEvent::Evict(_)))).count();
        let places = group.hosts.iter().map(|&host| self.words.node(host));
        let racks = group.racks.iter().map(|&rack| phrase![format!("rack {}", self.words.scenario.racks[rack])]);
        let places: Vec<Phrase> = places.chain(racks).collect();
        let rows = [
            Some(row("App", self.words.app(task.app))),
            Some(row("Asks for", self.words.full_size(group.size))),
            Some(row("Takes", group.duration.map_or("for ever".into(), span))),
            self.words.scenario.is_opportunistic(group).then(|| row("Execution", "opportunistic")),
            (evictions > 0 && self.excerpt.is_whole).then(|| row("Times evicted", evictions.to_string())),
            Some(row("Stage and priority", format!("{}, {}", group.stage, group.priority))),
            (!places.is_empty())
                .then(|| row(if group.relax_locality { "Prefers" } else { "Only on" }, Phrase::list(places))),
            (!group.constraints.is_empty()).then(|| row("Constraints", constraints(&group.constraints))),
            group.label.as_deref().filter(|label| !label.is_empty()).map(|label| row("Label", label)),
        ];
        let figures =
            [figure(lost.clone().count().to_string(), "times killed"), figure(span(lost.sum()), "of work lost")];
        Details {
            title: app.name.clone(),
            subtitle: self.words.task_name(task),
            tint: Some(self.words.palette.app(task.app)),
            status: Some(status.into()),
            headline,
            figures: figures.into_iter().filter(|_| self.excerpt.is_whole).collect(),
            sections: vec![section("Task", rows.into_iter().flatten())],
            history: self.story(task.into(), is_about),
            life: self.life(live.map(|live| (live.since, Phase::Running)), is_about),
            ..Details::default()
        }
    }
}
