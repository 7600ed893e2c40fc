//! One request: so many containers of one size, and where they are wanted.

use crate::store::Store;
use crate::{Constraint, ContainerId, NodeId, PartitionId, Proximity, QueueId, RackId, RequestKey, Resources, Slot};

#[derive(Clone, Debug)]
pub struct Request {
    pub key: RequestKey,
    /// Its app's.
    pub(crate) leaf: QueueId,
    /// As rounded.
    pub size: Resources,
    pub partition: PartitionId,
    /// A reservation does not lower this.
    pub pending: u32,
    pub places: Places,
    pub constraints: Vec<Constraint>,
    /// Whether it keeps its app asking. One with constraints stays open when it has been served.
    pub(crate) is_open: bool,
    /// Opportunities missed since the last local grant. They are counted only for a request that names places, and
    /// only as far as a threshold can lie.
    pub missed: u32,
    /// Oldest first.
    pub reservations: Vec<Slot>,
    /// Renewals since a reservation was last made or dropped. Enough of them earn one more reservation.
    pub renewals: u64,
    /// Offers since the last grant on an unlabelled node; one for each node lets it borrow a labelled one.
    pub(crate) missed_anywhere: u32,
    /// By number. Ended containers are weeded out now and then, which is cheaper than finding each.
    granted: Vec<(ContainerId, Slot)>,
    live: usize,
}

/// The hosts and racks that a request names. They stay for the life of an attempt.
#[derive(Clone, Debug)]
pub struct Places {
    hosts: Vec<Wish<NodeId>>,
    racks: Vec<Wish<RackId>>,
    /// Whether any other node will do.
    pub anywhere: bool,
    /// How many hosts and racks still want a container.
    open: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wish<P> {
    place: P,
    pub count: u32,
    /// False for a rack that is named only as the rack of a host to which the request is tied.
    pub will_do: bool,
}

impl Places {
    pub(super) fn new(hosts: &[(NodeId, RackId)], racks: &[RackId], relax: bool) -> Self {
        let named = racks.iter().map(|&rack| (rack, true));
        let implied = hosts.iter().map(|&(_, rack)| (rack, relax));
        Self {
            hosts: wishes(hosts.iter().map(|&(host, _)| (host, true))),
            racks: wishes(named.chain(implied)),
            anywhere: relax,
            open: 0,
        }
    }

    #[inline]
    pub fn are_named(&self) -> bool {
        !self.racks.is_empty()
    }

    /// How many hosts and racks still want a container.
    #[inline]
    pub fn open(&self) -> u32 {
        self.open
    }

    #[inline]
    pub(crate) fn wants_host(&self, host: NodeId) -> bool {
        find(&self.hosts, host).is_some_and(|at| self.hosts[at].count > 0)
    }

    /// The rack's entry, if it still wants a container.
    #[inline]
    pub(crate) fn wanted_rack(&self, rack: RackId) -> Option<Wish<RackId>> {
        find(&self.racks, rack).map(|at| self.racks[at]).filter(|wish| wish.count > 0)
    }

    /// Adds a host, and its rack as one that will not do in its place.
    pub(super) fn tie_to(&mut self, host: NodeId, rack: RackId) {
        include(&mut self.hosts, host, true);
        include(&mut self.racks, rack, false);
    }

    pub(super) fn want_everywhere(&mut self, count: u32) {
        self.hosts.iter_mut().for_each(|wish| wish.count = count);
        self.racks.iter_mut().for_each(|wish| wish.count = count);
        self.open = if count == 0 { 0 } else { (self.hosts.len() + self.racks.len()) as u32 };
    }

    /// Changes the entries that a container at this proximity counts against. Narrower ones are left standing.
    #[inline]
    pub(crate) fn adjust(&mut self, host: NodeId, rack: RackId, proximity: Proximity, by: i32) {
        if proximity == Proximity::OffSwitch {
            return;
        }
        let host = if proximity == Proximity::NodeLocal { find(&self.hosts, host) } else { None };
        let rack = find(&self.racks, rack);
        let counts = [host.map(|at| &mut self.hosts[at].count), rack.map(|at| &mut self.racks[at].count)];
        for count in counts.into_iter().flatten() {
            self.open -= u32::from(*count > 0);
            *count = count.saturating_add_signed(by);
            self.open += u32::from(*count > 0);
        }
    }
}

/// Sorted by place; of two entries for one place, the first stays.
fn wishes<P: Ord + Copy>(entries: impl Iterator<Item = (P, bool)>) -> Vec<Wish<P>> {
    let mut wishes: Vec<_> = entries.map(|(place, will_do)| Wish { place, count: 0, will_do }).collect();
    crate::sort::by_key(&mut wishes, |wish| wish.place);
    wishes.dedup_by_key(|wish| wish.place);
    wishes
}

fn include<P: Ord + Copy>(wishes: &mut Vec<Wish<P>>, place: P, will_do: bool) {
    if let Err(at) = wishes.binary_search_by_key(&place, |wish| wish.place) {
        wishes.insert(at, Wish { place, count: 0, will_do });
    }
}

#[inline]
fn find<P: Ord + Copy>(wishes: &[Wish<P>], place: P) -> Option<usize> {
    wishes.binary_search_by_key(&place, |wish| wish.place).ok()
}

impl Request {
    pub(super) fn new(key: RequestKey, leaf: QueueId, places: Places, constraints: Vec<Constraint>) -> Self {
        Self {
            key,
            leaf,
            size: Resources::NONE,
            partition: PartitionId::DEFAULT,
            pending: 0,
            places,
            constraints,
            is_open: false,
            missed: 0,
            reservations: Vec::new(),
            renewals: 0,
            missed_anywhere: 0,
            granted: Vec::new(),
            live: 0,
        }
    }

    /// Hadoop takes such a request by another way, which validates nothing and never lowers the amounts pending.
    #[inline]
    pub fn is_constrained(&self) -> bool {
        !self.constraints.is_empty()
    }

    /// How many of its containers are live.
    pub fn running(&self) -> usize {
        self.live
    }

    /// Its live containers, by number.
    pub(crate) fn containers(&self, all: &Store) -> impl DoubleEndedIterator<Item = Slot> {
        self.granted.iter().filter(|&&(id, slot)| all.stage_of(id, slot).is_live()).map(|&(_, slot)| slot)
    }

    /// Where one of its containers was last seen.
    pub(crate) fn find(&self, id: ContainerId) -> Option<Slot> {
        self.granted.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| self.granted[at].1)
    }

    #[inline]
    pub(crate) fn add_container(&mut self, id: ContainerId, slot: Slot) {
        // Only a container that was reserved first can come out of turn.
        let later = self.granted.iter().rev().take_while(|(other, _)| other.number > id.number).count();
        self.granted.insert(self.granted.len() - later, (id, slot));
        self.live += 1;
    }

    #[inline]
    pub(crate) fn count_ended_container(&mut self, all: &Store) {
        self.live -= 1;
        if self.granted.len() > 4 * self.live + 16 {
            self.granted.retain(|&(id, slot)| all.stage_of(id, slot).is_live());
        }
    }
}
