//! A node's real use, drawn as a column beside what is allocated, with the two thresholds across it.

use headroom_analysis::units::percent as in_words;
use headroom_analysis::view::Meter;
use yew::prelude::*;

use crate::watch::percent;

/// Use above the node's size is cut off here, in the sky.
const HIGHEST_DRAWN: f64 = 1.25;

pub fn is_too_high(meter: &Meter) -> bool {
    meter.used > meter.thresholds.map_or(1.0, |thresholds| thresholds.preemption)
}

pub fn describe(meter: &Meter) -> String {
    let used = format!("{} really used", in_words(meter.used));
    match meter.thresholds {
        Some(it) => {
            format!("{used}, starts more below {}, evicts above {}", in_words(it.allocation), in_words(it.preemption))
        }
        None => used,
    }
}

pub fn draw(meter: &Meter) -> Html {
    let at = |share: f64| format!("bottom:{}", percent(share, 1.0));
    html! {
        <div class="meter" title={describe(meter)} aria-hidden="true">
            <i class="used" style={format!("height:{:.1}%", 100.0 * meter.used.min(HIGHEST_DRAWN))} />
            if let Some(thresholds) = meter.thresholds {
                <i class="start-below" style={at(thresholds.allocation)} />
                <i class="evict-above" style={at(thresholds.preemption)} />
            }
        </div>
    }
}
