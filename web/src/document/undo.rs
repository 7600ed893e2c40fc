//! A value with a past and a future.

use std::collections::VecDeque;

const LONGEST_PAST: usize = 500;

/// Changes in a row with the same gesture, such as the steps of a drag, are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(u32);

impl Gesture {
    /// One that differs from all before it.
    pub fn begin() -> Self {
        use std::sync::atomic::{AtomicU32, Ordering};
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone)]
pub struct Undoable<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
    gesture: Option<Gesture>,
}

impl<T> Undoable<T> {
    pub fn new(present: T) -> Self {
        Self { past: VecDeque::new(), present, future: Vec::new(), gesture: None }
    }

    pub fn present(&self) -> &T {
        &self.present
    }

    /// For a change that is no step of its own.
    pub fn amend(&mut self) -> &mut T {
        &mut self.present
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn change(&mut self, next: T, gesture: Option<Gesture>) {
        let previous = std::mem::replace(&mut self.present, next);
        if gesture.is_none() || gesture != self.gesture {
            if self.past.len() == LONGEST_PAST {
                self.past.pop_front();
            }
            self.past.push_back(previous);
        }
        self.future.clear();
        self.gesture = gesture;
    }

    pub fn undo(&mut self) {
        if let Some(previous) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, previous));
            self.gesture = None;
        }
    }

    pub fn redo(&mut self) {
        if let Some(next) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, next));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gesture_is_one_step() {
        let (mut value, drag) = (Undoable::new(0), Some(Gesture::begin()));
        value.change(1, None);
        value.change(2, drag);
        value.change(3, drag);
        value.undo();
        assert_eq!(*value.present(), 1);
        value.redo();
        assert_eq!(*value.present(), 3);
    }

    #[test]
    fn a_gesture_that_goes_on_after_an_undo_is_a_new_step() {
        let (mut value, typing) = (Undoable::new(0), Some(Gesture::begin()));
        value.change(1, typing);
        value.undo();
        value.change(2, typing);
        assert!(!value.can_redo());
        value.undo();
        assert_eq!(*value.present(), 0);
        assert!(!value.can_undo());
    }
}
