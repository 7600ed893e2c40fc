//! The span of time that the chart shows.

use std::rc::Rc;

use headroom_scheduler::Millis;
use yew::Reducible;

const SHORTEST: f64 = 100.0;

/// Its start and length; `None` for the whole run, however long that becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Window(Option<(f64, f64)>);

/// Places and distances are shares of the chart's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Pan(f64),
    /// The time at `around` stays where it is.
    Zoom {
        factor: f64,
        around: f64,
    },
    /// Brings a time into view, if it is not.
    Reveal(Millis),
    Fit,
}

impl Window {
    fn within(self, end: Millis) -> (f64, f64) {
        let whole = (end as f64).max(SHORTEST);
        let (from, length) = self.0.unwrap_or((0.0, whole));
        let length = length.clamp(SHORTEST, whole);
        (from.clamp(0.0, whole - length), length)
    }

    /// From when to when, in a run that ends at `end`.
    pub fn span(self, end: Millis) -> (Millis, Millis) {
        let (from, length) = self.within(end);
        (from.round() as Millis, (from + length).round() as Millis)
    }

    fn moved(self, end: Millis, how: Move) -> Self {
        let (from, length) = self.within(end);
        let (from, length) = match how {
            Move::Pan(share) => (from + share * length, length),
            Move::Zoom { factor, around } => {
                let zoomed = (length / factor).max(SHORTEST);
                (from + around * (length - zoomed), zoomed)
            }
            Move::Reveal(at) if (from..=from + length).contains(&(at as f64)) => return self,
            Move::Reveal(at) => (at as f64 - length / 4.0, length),
            Move::Fit => return Self(None),
        };
        Self((length < end as f64).then(|| Self(Some((from, length))).within(end)))
    }
}

impl Reducible for Window {
    type Action = (Millis, Move);

    fn reduce(self: Rc<Self>, (end, how): Self::Action) -> Rc<Self> {
        self.moved(end, how).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_time_under_the_pointer_and_panning_stays_in_the_run() {
        let close = Window::default().moved(8000, Move::Zoom { factor: 4.0, around: 0.25 });
        assert_eq!(close.span(8000), (1500, 3500));
        assert_eq!(
            [-9.0, 0.5, 9.0].map(|by| close.moved(8000, Move::Pan(by)).span(8000)),
            [(0, 2000), (2500, 4500), (6000, 8000)]
        );
        assert_eq!(close.moved(8000, Move::Reveal(6000)).span(8000), (5500, 7500));
        assert_eq!(close.moved(8000, Move::Zoom { factor: 0.1, around: 0.5 }), Window::default());
        assert_eq!(close.span(1000), (0, 1000));
    }
}
