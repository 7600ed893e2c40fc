//! The page's views, over scenarios that mix every feature.

use headroom_analysis::Recording;
use headroom_analysis::view::{Axis, Direction, Frame, Link, Query, Stride, Subject};
use headroom_proof::generator;

/// Whatever a viewer could click on next.
fn subjects(frame: &Frame) -> Vec<Subject> {
    let nodes = frame.cluster.nodes.iter();
    let blocks = nodes.flat_map(|node| node.containers.iter().chain(&node.reservation).chain(&node.just_killed));
    let bars = frame.partitions.iter().flat_map(|partition| &partition.bars);
    let rows = frame.details.sections.iter().flat_map(|section| &section.rows);
    let phrases = rows.flat_map(|row| [&row.label, &row.value]).chain([&frame.caption.text]);
    let links = phrases.flat_map(|phrase| &phrase.0).filter_map(|words| match words.link? {
        Link::Select(subject) => Some(subject),
        Link::Seek(_) => None,
    });
    blocks.map(|block| block.subject).chain(bars.map(|bar| bar.subject)).chain(links).collect()
}

#[test]
fn a_viewer_who_steps_and_follows_links_is_always_told_something() {
    let strides = [Stride::Decision, Stride::Decision, Stride::Heartbeat, Stride::Decision, Stride::Round];
    for seed in 0..80 {
        let scenario = headroom_scenario::load(&generator::scenario(seed)).into_result().unwrap();
        let mut recording = Recording::new(scenario.into());
        while !recording.extend(10_000) {}
        let mut query = Query { axis: [Axis::Memory, Axis::Vcores][seed as usize % 2], ..Query::default() };
        for (turn, stride) in strides.into_iter().cycle().take(200).enumerate() {
            let Some(moment) = recording.step(query, stride, Direction::Forward) else { continue };
            assert!(moment > query.moment, "seed {seed}: {stride:?} from {query:?}");
            query.moment = moment;
            let frame = recording.frame(query);
            assert_eq!((frame.moment, frame.selection), (moment, query.selection), "seed {seed}");
            for sentence in [&frame.caption.text, &frame.details.headline] {
                assert!(sentence.to_string().ends_with('.'), "seed {seed}: {sentence}");
            }
            let subjects = subjects(&frame);
            query.selection = subjects.get(turn * 7 % (subjects.len() + 1)).copied();
        }
    }
}
