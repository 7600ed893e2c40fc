//! Typed indices, so that a node's id cannot be passed as a queue's.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl Id for $name {
            #[inline]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

/// A position in a [`Table`].
pub trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

ids! {
    /// Nodes count from 0 in file order, so `NodeId(0)` is `n1`.
    NodeId,
    RackId,
    /// Queues count from the root, parents before their children; one added by a refresh comes last.
    QueueId,
    /// Apps count from 0 by submit time, then file order.
    AppId,
    UserId,
    /// The nodes that share a label.
    PartitionId,
    /// The nodes that have the same attributes.
    AttributesId,
    /// Where the scheduler keeps a container. It is reused once the container's node has let go of it.
    Slot,
}

impl QueueId {
    pub const ROOT: Self = Self(0);
}

impl PartitionId {
    /// The nodes without a label.
    pub const DEFAULT: Self = Self(0);
}

/// A container as Hadoop names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContainerId {
    pub app: AppId,
    /// From 1.
    pub attempt: u32,
    /// From 1 within the attempt.
    pub number: u32,
}

/// A vector that only one kind of id can index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::at(self.0.len() - 1)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I, T> DerefMut for Table<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
