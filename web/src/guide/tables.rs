//! The cluster and the timeline as tables, for those who cannot see the pictures. The queue bars are one already.

use headroom_analysis::units::{clock, percent, span};
use headroom_analysis::view::{Axis, Block, BlockState, Burst, Frame, Load, Node, Subject, Timeline};
use yew::prelude::*;

use super::{Props, Sheet};
use crate::sharing::Exhibit;

const MOST_PERIODS: usize = 24;

#[component]
pub fn Tables(Props { desk, open }: &Props) -> Html {
    let exhibits = use_memo((), |()| desk.exhibits());
    use_effect_with((), {
        let exhibits = exhibits.clone();
        move |()| exhibits.iter().for_each(|it| it.run.pause())
    });
    let tables = |Exhibit { name, run }: &Exhibit| {
        let (frame, timeline) = run.frame().zip(run.timeline())?;
        Some(html! {
            <>
                if !name.is_empty() { <h3>{*name}</h3> }
                <p>{format!("{} {}", clock(frame.caption.at), frame.caption.text)}</p>
                {loads(frame, timeline)}
                {nodes(frame)}
                {periods(timeline, frame.axis, run.horizon().unwrap_or(u64::MAX))}
            </>
        })
    };
    let all: Vec<_> = exhibits.iter().filter_map(tables).collect();
    html! {
        <Sheet title="The picture as tables" class="tables" {open}>
            if all.is_empty() { <p>{"No run is on screen. Open the workbench, a lesson or a review first."}</p> }
            <>{for all}</>
        </Sheet>
    }
}

/// A row's first cell is its heading. A column with nothing in it is left out.
fn table(caption: String, headings: &[&str], rows: Vec<Vec<String>>) -> Html {
    let columns: Vec<_> = (1..headings.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    html! {
        if !rows.is_empty() {
            <div role="group" aria-label={caption.clone()} tabindex="0">
                <table class="figures">
                    <caption>{caption}</caption>
                    <thead><tr>for at in [0].iter().chain(&columns) { <th scope="col">{headings[*at]}</th> }</tr></thead>
                    <tbody>
                        for row in &rows {
                            <tr><th scope="row">{&row[0]}</th>for at in &columns { <td>{&row[*at]}</td> }</tr>
                        }
                    </tbody>
                </table>
            </div>
        }
    }
}

fn nodes(frame: &Frame) -> Html {
    let axis = frame.axis;
    let list = |blocks: &[Block]| blocks.iter().map(|block| describe(block, axis)).collect::<Vec<_>>().join("; ");
    let line = |node: &Node| match &node.line {
        Some(line) if line.more > 0 => format!("{}; and {} more", list(&line.first), line.more),
        line => line.as_ref().map(|line| list(&line.first)).unwrap_or_default(),
    };
    let row = |node: &Node| {
        vec![
            Subject::Node(node.id).to_string(),
            node.rack.clone(),
            node.label.clone(),
            node.absence.clone().unwrap_or_else(|| axis.write(node.size)),
            axis.write(node.free),
            axis.write(node.free + node.killable),
            node.meter.map(|meter| percent(meter.used)).unwrap_or_default(),
            list(&node.containers),
            list(node.reservation.as_slice()),
            line(node),
            node.just_killed.iter().map(|block| describe_gone(block, axis)).collect::<Vec<_>>().join("; "),
        ]
    };
    let headings =
        ["Node", "Rack", "Label", "Size", "Free", "Room", "Real use", "Containers", "Reserved", "In line", "Just gone"];
    table(format!("Nodes at {}", clock(frame.moment.at)), &headings, frame.cluster.nodes.iter().map(row).collect())
}

fn describe(block: &Block, axis: Axis) -> String {
    let kind = if block.is_master {
        "ApplicationMaster"
    } else if block.is_opportunistic {
        "opportunistic"
    } else {
        ""
    };
    let state = match block.state {
        BlockState::Running | BlockState::Waiting => "",
        BlockState::New => "just granted",
        BlockState::Marked { .. } => "marked",
        BlockState::Killable => "killable",
        BlockState::Spared => "just spared",
        BlockState::HandedBack => "handed back",
        BlockState::Arriving => "on its way",
        BlockState::Paused => "paused",
        BlockState::Evicted => "evicted",
        BlockState::Shed => "shed",
        BlockState::Refused => "refused",
    };
    let words = [&block.name(), &axis.write(block.size), kind, state];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(", ")
}

/// A preempted container still has the state in which it died.
fn describe_gone(block: &Block, axis: Axis) -> String {
    match block.state {
        BlockState::HandedBack | BlockState::Evicted | BlockState::Shed | BlockState::Refused => describe(block, axis),
        _ => describe(&Block { state: BlockState::Running, ..block.clone() }, axis) + ", killed",
    }
}

fn some(number: u32) -> String {
    if number == 0 { String::new() } else { number.to_string() }
}

fn loads(frame: &Frame, timeline: &Timeline) -> Html {
    let (axis, cluster) = (frame.axis, &frame.cluster);
    let row = |name: String, load: &Load| {
        let by_queue = timeline.lanes.iter().map(|lane| axis.write(load.used[usize::from(lane.tint.hue)]));
        let opportunistic = Some(load.opportunistic.iter().sum()).filter(|&amount| amount > 0);
        let amounts = [axis.write(load.killable), opportunistic.map(|it| axis.write(it)).unwrap_or_default()];
        let counts = [load.marks, load.kills, load.reservations, load.waiting].map(some);
        [name, axis.write(load.size)].into_iter().chain(by_queue).chain(amounts).chain(counts).collect()
    };
    let others = ["Killable", "Opportunistic", "Marks", "Just killed", "Reservations", "In line"];
    let headings =
        |first| [first, "Size"].into_iter().chain(timeline.lanes.iter().map(|lane| &*lane.name)).chain(others);
    let tiles = cluster.tiles.iter().map(|tile| row(tile.name.clone(), &tile.load));
    let columns = cluster.racks.iter().flat_map(|rack| &rack.columns);
    let columns = columns.map(|column| row(Subject::Node(column.id).to_string(), &column.load));
    html! {
        <>
            {table("Use by rack and queue".into(), &headings("Rack").collect::<Vec<_>>(), tiles.collect())}
            {table("Use by node and queue".into(), &headings("Node").collect::<Vec<_>>(), columns.collect())}
        </>
    }
}

/// It tells of nothing after `horizon`.
fn periods(timeline: &Timeline, axis: Axis, horizon: u64) -> Html {
    let length = timeline.lanes.iter().map(|lane| lane.samples(axis).len()).max().unwrap_or(0);
    let length = (length as u64).min(horizon / timeline.step) as usize;
    let stride = length.div_ceil(MOST_PERIODS).max(1);
    let period = stride as u64 * timeline.step;
    let row = |first: usize| {
        let from = first as u64 * timeline.step;
        let used = timeline.lanes.iter().map(|lane| {
            let samples = lane.samples(axis).iter().take(length).skip(first).take(stride);
            let mean = samples.clone().map(|sample| sample.used).sum::<f32>() / samples.count().max(1) as f32;
            axis.write(mean.round() as i64)
        });
        let within = |bursts: &Vec<Burst>| {
            let is_within = |it: &&Burst| (from..from + period).contains(&it.first.at) && it.last_at <= horizon;
            some(bursts.iter().filter(is_within).map(|it| it.count).sum())
        };
        let counts = [&timeline.marks, &timeline.kills, &timeline.evictions, &timeline.pauses].map(within);
        [clock(from)].into_iter().chain(used).chain(counts).collect()
    };
    let queues = timeline.lanes.iter().map(|lane| &*lane.name);
    let headings: Vec<_> =
        ["From"].into_iter().chain(queues).chain(["Marks", "Kills", "Evictions", "Pauses"]).collect();
    let caption = format!("The run: each queue's mean use over {}", span(period));
    table(caption, &headings, (0..length).step_by(stride).map(row).collect())
}
