//! A queue refresh, which is judged against the queues as they are at that moment.
//!
//! Hadoop changes one queue after another, and may come upon a reason to refuse at any of them. It then loads the
//! old file in the same way, which can fail too. Nothing else undoes a change.

use std::sync::Arc;

use super::{Objection, Veto};
use crate::settings::{QueueSettings, QueueState, Settings};
use crate::{QueueId, Scheduler};

impl Scheduler {
    /// Queues keep their apps and their place among their siblings.
    ///
    /// `settings` must have the same calculator, resources and minimum allocation.
    pub fn handle_refresh(&mut self, settings: &Settings) {
        let old = Arc::clone(&self.settings);
        let refusal = self.load(Arc::new(settings.clone())).err();
        if refusal.is_some() {
            self.take_back(old);
        } else {
            if !settings.preemption.enabled {
                self.stop_monitor();
            }
            self.run_all_parked();
        }
        Arc::make_mut(&mut self.refreshes).push(refusal);
    }

    /// A refresh to a file that Hadoop cannot read. `reloads` tells whether it can still read the old one.
    pub fn handle_bad_refresh(&mut self, reloads: bool) {
        if reloads {
            self.take_back(Arc::clone(&self.settings));
        }
        Arc::make_mut(&mut self.refreshes).push(Some(Veto::File));
    }

    /// For each refresh so far, why it was refused, if it was.
    pub fn refreshes(&self) -> &[Option<Veto>] {
        &self.refreshes
    }

    /// Whether a refused refresh could not be taken back, so that some queues are set up but not sized.
    pub fn is_half_refreshed(&self) -> bool {
        self.is_half_refreshed
    }

    fn take_back(&mut self, old: Arc<Settings>) {
        let (is_by_itself, maximum_allocation) = (old.release.reloads_by_itself(), self.settings.maximum_allocation);
        if self.load(old).is_ok() {
            if !is_by_itself {
                self.run_all_parked();
            }
            return;
        }
        if is_by_itself {
            Arc::make_mut(&mut self.settings).maximum_allocation = maximum_allocation;
        }
        for queue in self.queues.iter_mut().filter(|queue| !queue.configured_by.preemption.enabled) {
            Arc::make_mut(&mut queue.settings).preemption_disabled |= self.settings.preemption.enabled;
        }
    }

    fn load(&mut self, file: Arc<Settings>) -> Result<(), Veto> {
        self.settings = Arc::clone(&file);
        let mut listed: Vec<_> = file.root.walk().collect();
        crate::sort::by(&mut listed, |a, b| a.0.cmp(&b.0));
        let new_of = |path: &str| listed.binary_search_by(|it| it.0.as_str().cmp(path)).ok().map(|at| listed[at].1);
        for (id, queue) in self.queues.entries().filter(|(_, queue)| queue.is_named) {
            self.check_fate(id, new_of(&queue.path)).map_err(|objection| Veto::Queue(id, objection))?;
        }
        // Names go before the tree changes. A legacy parent's leaves keep theirs even without it.
        for id in self.queues.ids() {
            let queue = &self.queues[id];
            let is_kept = |parent: QueueId| self.queues[parent].is_named || queue.is_managed_leaf();
            let stays = new_of(&queue.path).is_some() || queue.created.and(queue.parent).is_some_and(is_kept);
            self.queues[id].is_named &= stays;
        }
        self.name_queues();

        let outcome = self.reconfigure(QueueId::ROOT, Some(&file.root));
        self.name_queues();
        self.add_strays(QueueId::ROOT, &file.root);
        self.name_queues();
        self.is_half_refreshed = outcome.is_err();
        if outcome.is_err() {
            for parent in self.subtree(QueueId::ROOT) {
                self.partitions.ids().for_each(|partition| self.rank_children(parent, partition));
            }
            (self.changes, self.resizes) = (self.changes + 1, self.resizes + 1);
            return outcome;
        }
        self.register_queues();
        self.resize_queues();
        self.check_mappings()
    }

    /// A queue and all below it. One that the file does not list was created, and takes its template again.
    pub(crate) fn reconfigure(&mut self, id: QueueId, listed: Option<&QueueSettings>) -> Result<(), Veto> {
        let refuse = |objection| Veto::Queue(id, objection);
        let (is_leaf, is_managed) = (self.queues[id].is_leaf(), self.is_managed_parent(id));
        let own = listed.map_or_else(|| self.settings_by_template(id), QueueSettings::without_children);
        if listed.is_some() {
            self.queues[id].created = None;
            if is_leaf && !self.queues[id].settings.maximum_allocation.is_within(own.maximum_allocation) {
                return Err(refuse(Objection::LowerAllocation));
            }
        }
        if is_managed {
            self.renew_template(id, &own).map_err(refuse)?;
        }
        self.change_settings(id, own).map_err(refuse)?;
        match listed.map_or(&[][..], |listed| &listed.children) {
            _ if is_leaf => Ok(()),
            _ if is_managed => self.entitle_afresh(id),
            children => self.reconfigure_children(id, children),
        }
    }

    /// A queue keeps its state unless that is written. Stopping it stops all below it.
    fn change_settings(&mut self, id: QueueId, mut own: QueueSettings) -> Result<(), Objection> {
        let is_stopped = |queue: QueueId| self.queues[queue].settings.state == QueueState::Stopped;
        let (was_stopped, is_held) = (is_stopped(id), self.queues[id].parent.is_some_and(is_stopped));
        let (written, is_faulty) = (own.admission.written_state, own.admission.is_faulty);
        let is_blocked = was_stopped && is_held && written == Some(QueueState::Running);
        own.state = written.filter(|_| !is_blocked).unwrap_or(self.queues[id].settings.state);
        if !was_stopped && own.state == QueueState::Stopped {
            for below in self.subtree(id) {
                Arc::make_mut(&mut self.queues[below].settings).state = QueueState::Stopped;
            }
        }
        self.queues[id].settings = Arc::new(own);
        self.set_up(id);
        if is_blocked || is_faulty {
            return Err(if is_blocked { Objection::StoppedParent } else { Objection::Template });
        }
        if self.settings.release.activates_before_resizing() {
            self.activate_apps(id);
        }
        Ok(())
    }

    /// Children come and go only once all of them are done.
    fn reconfigure_children(&mut self, parent: QueueId, listed: &[QueueSettings]) -> Result<(), Veto> {
        let mut children = self.queues[parent].children.clone();
        let mut places: Vec<_> = children.iter().map(|&it| Arc::clone(&self.queues[it].settings)).zip(0..).collect();
        crate::sort::by(&mut places, |a, b| a.0.name.cmp(&b.0.name));
        let place_of = |new: &QueueSettings| places.binary_search_by(|it| it.0.name.cmp(&new.name)).ok();
        let places: Vec<Option<usize>> = listed.iter().map(|new| Some(places[place_of(new)?].1)).collect();
        let mut stays = vec![false; children.len()];
        places.iter().flatten().for_each(|&place| stays[place] = true);
        for (&child, stays) in children.iter().zip(&mut stays) {
            if !*stays && self.queues[child].created.is_some() {
                *stays = true;
                self.reconfigure(child, None)?;
            }
        }

        for (new, place) in listed.iter().zip(places) {
            let Some(place) = place else {
                children.push(self.plant(new, Some(parent)));
                continue;
            };
            let old = &self.queues[children[place]];
            if old.is_leaf() == new.is_leaf() || old.created.is_some() && !old.children.is_empty() {
                self.reconfigure(children[place], Some(new))?;
                continue;
            }
            // A leaf that becomes a parent, or the other way round, is a new queue in the old one's place.
            if let Ok(namesake) = self.find_queue(&old.path) {
                self.queues[namesake].is_named = false;
            }
            children[place] = self.plant(new, Some(parent));
            self.queues[children[place]].is_named = true;
        }
        let mut stays = stays.into_iter();
        children.retain(|_| stays.next().unwrap_or(true));
        if self.settings.release.creates_flexibly() {
            self.check_kinds(parent, &children).map_err(|objection| Veto::Queue(parent, objection))?;
        }
        self.replace_children(parent, children);
        Ok(())
    }

    /// Every queue in the file gets its name, even one that has found no place in the tree.
    fn add_strays(&mut self, parent: QueueId, listed: &QueueSettings) {
        for new in &listed.children {
            match self.find_queue(&[&self.queues[parent].path, ".", &new.name].concat()) {
                Ok(child) => self.add_strays(child, new),
                Err(_) => _ = self.plant(new, Some(parent)),
            }
        }
    }
}
