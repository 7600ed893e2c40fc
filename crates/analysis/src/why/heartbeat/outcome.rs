//! What a heartbeat came to, in one sentence.

use headroom_scheduler::{Container, ContainerEvent};

use super::Walk;
use crate::phrase;
use crate::view::Phrase;
use crate::why::case::many;

impl Walk<'_> {
    /// Follows the node's name.
    pub(super) fn outcome(&self) -> Phrase {
        let (words, node) = (self.case.words, &self.case.scheduler.nodes()[self.node]);
        let those = |wanted: fn(ContainerEvent) -> bool| -> Vec<&Container> {
            self.deeds.iter().filter(|(event, _)| wanted(*event)).map(|(_, it)| it).collect()
        };
        let (granted, killed) = (
            those(|it| matches!(it, ContainerEvent::Allocate { .. })),
            those(|it| matches!(it, ContainerEvent::Kill(_))),
        );
        let kills = if killed.is_empty() {
            String::new()
        } else {
            format!(", killing {} for it", many(killed.len(), "container"))
        };
        let reservation = node.reservation.map(|slot| self.case.scheduler.container(slot));
        let (is_multi_node, offered) =
            (self.case.settings().multi_node.is_some(), "offered every node of its partition");
        match (granted.as_slice(), those(|it| it == ContainerEvent::Reserve).first(), reservation) {
            ([first, ..], ..) if is_multi_node => phrase![
                format!("{offered}, and placed {}, the first for ", many(granted.len(), "container")),
                words.app(first.id.app),
                " on ",
                words.node(first.node),
                kills
            ],
            (_, Some(new), _) if is_multi_node => {
                phrase![
                    format!("{offered}, and reserved the last, "),
                    words.node(new.node),
                    ", for ",
                    words.app(new.id.app)
                ]
            }
            _ if is_multi_node => match self.refusal.clone() {
                Some(refusal) => phrase![format!("{offered}, but placed nothing: "), refusal],
                None => phrase![format!("{offered}, but placed nothing")],
            },
            ([only], ..) => phrase!["gave ", words.portion(only.size), " to ", words.app(only.id.app), kills],
            ([first, ..], ..) => phrase![
                "handed out ",
                many(granted.len(), "container"),
                ", the first to ",
                words.app(first.id.app),
                kills
            ],
            (_, Some(new), _) => phrase![
                "had too little room for ",
                words.app(new.id.app),
                ", which came first, and was reserved for it"
            ],
            _ if !node.promises.is_empty() => {
                phrase!["was kept for ", words.app(node.promises[0].app), ", to which preemption has promised it"]
            }
            (.., Some(old)) if !self.deeds.is_empty() => {
                phrase!["dropped the reservation ", words.container(old.id), ", which was no longer wanted"]
            }
            (.., Some(old)) => {
                phrase!["stayed reserved for ", words.app(old.id.app), ", and was offered to no one else"]
            }
            _ if self.has_room == Some(false) => phrase!["had no room for even the smallest container"],
            _ => match self.refusal.clone() {
                Some(refusal) => phrase!["had room, but placed nothing: ", refusal],
                None => phrase!["had room, but no running app was asking for a node like it"],
            },
        }
    }
}
