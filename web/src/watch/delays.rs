//! A gauge for each request that waits for a near node: its missed opportunities against both thresholds.

use headroom_analysis::units::grouped;
use headroom_analysis::view::{Delay, Locality};
use yew::prelude::*;

use super::cluster::signal;
use super::percent;
use super::phrase::phrase;
use super::player::Action;

pub fn delays(delays: &[Delay], act: &Callback<Action>) -> Html {
    html! {
        if !delays.is_empty() {
            <section>
                <h3>{"Waiting for a near node "}<span class="muted">{"in missed opportunities"}</span></h3>
                {for delays.iter().map(|delay| gauge(delay, act))}
            </section>
        }
    }
}

fn gauge(&Delay { ref request, missed, rack_local, off_switch }: &Delay, act: &Callback<Action>) -> Html {
    let full = f64::from(missed.max(rack_local.max(off_switch).unwrap_or(0)).max(1));
    let threshold = |locality: Locality, after: Option<u32>| {
        let text = match after {
            None => "never".to_owned(),
            Some(0) => "at once".to_owned(),
            Some(after) => format!("after {}", grouped(after.into())),
        };
        html! {
            <div class={classes!(after.is_some_and(|after| missed >= after).then_some("reached"))}>
                <dt>{signal(locality)}{locality.title()}</dt>
                <dd>
                    <span class="track" aria-hidden="true">
                        <i style={format!("width:{}", percent(missed.into(), full))} />
                        if let Some(after) = after { <b style={format!("left:{}", percent(after.into(), full))} /> }
                    </span>
                    {text}
                </dd>
            </div>
        }
    };
    html! {
        <div class="delay figures">
            <p><span>{phrase(request, act)}</span>{" "}<b>{format!("{} missed", grouped(missed.into()))}</b></p>
            <dl>{threshold(Locality::RackLocal, rack_local)}{threshold(Locality::OffSwitch, off_switch)}</dl>
        </div>
    }
}
